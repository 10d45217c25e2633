"""A copy of a model that gives the same map sooner."""

from itertools import pairwise
from typing import TypeVar

import torch
from torch import nn
from torch.nn.utils import fuse_conv_bn_eval

from nds3d_hub.inference.device import has_bfloat16
from nds3d_hub.models import HubModel, backbones

Model = TypeVar("Model", bound=HubModel)

_RESNETS = backbones.__name__, "timm.models.resnet", "timm.models._features"


def fast_dtype(model: HubModel, device: torch.device) -> torch.dtype:
    """Half precision where the hardware has it."""
    if not model.allows_half_precision:
        return torch.float32
    if device.type == "cuda":
        return torch.float16
    return torch.bfloat16 if has_bfloat16(device) else torch.float32


def tuned(model: Model, device: torch.device, dtype: torch.dtype) -> Model:
    model = model.sharing(model.parameters()).eval().float().requires_grad_(False)
    if not model.allows_half_precision:
        return model.to(device)
    for parent in list(model.modules()):
        _fold_batch_norm(parent)
    model.compute_dtype = dtype
    model.to(device, dtype, memory_format=torch.channels_last)  # type: ignore[call-overload]
    return model


def _fold_batch_norm(parent: nn.Module) -> None:
    # Only where it is certain that the one follows the other.
    if isinstance(parent, nn.Sequential):
        pairs = list(pairwise(name for name, _ in parent.named_children()))
    elif type(parent).__module__ in _RESNETS:
        pairs = [(f"conv{n}", f"bn{n}") for n in (1, 2, 3)]
    else:
        return
    for first, second in pairs:
        convolution, norm = getattr(parent, first, None), getattr(parent, second, None)
        if type(convolution) is nn.Conv2d and type(norm) is nn.BatchNorm2d:
            setattr(parent, first, fuse_conv_bn_eval(convolution, norm))
            setattr(parent, second, nn.Identity())
