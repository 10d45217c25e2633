"""What a model can give beside the classes. Each head brings its loss."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn import functional

from nds3d_hub.transforms.height import standardise

Batch = Mapping[str, Tensor]

# The rim of a footprint is two pixels wide: about half a metre.
RIM_PX = 2
# Where only a mask is known, there may be walls inside it that nobody drew.
UNDIVIDED_WEIGHT = 0.6


def _surface_error(predicted: Tensor, batch: Batch) -> Tensor:
    has_data = batch["image"].ne(0).any(dim=1, keepdim=True)
    errors = (predicted - standardise(batch["surface"])).square() * has_data
    return errors.sum() / has_data.sum().clamp(min=1)


def rims(instances: Tensor) -> Tensor:
    """The pixels of each building (N x H x W) that lie near its outline."""
    numbers = instances[:, None].float()
    differs = torch.zeros_like(numbers, dtype=torch.bool)
    # Two bars make a disc of this size.
    for size in ((3, 2 * RIM_PX + 1), (2 * RIM_PX + 1, 3)):
        padding = (size[0] // 2, size[1] // 2)
        highest, lowest = (
            s * functional.max_pool2d(s * numbers, size, 1, padding) for s in (1, -1)
        )
        differs |= highest != lowest
    return differs[:, 0] & (instances > 0)


def _wall_error(logits: Tensor, batch: Batch) -> Tensor:
    """``houses`` is 0 for no building, -1 for not known, 1 for a mask, and above that a number."""
    houses = batch["houses"]
    unknown = functional.max_pool2d((houses < 0)[:, None].float(), 2 * RIM_PX + 1, 1, RIM_PX)[:, 0]
    target = rims(houses).float()
    weights = torch.where((houses == 1) & (target == 0), UNDIVIDED_WEIGHT, 1.0) * (1 - unknown)
    # Only walls within the mapped buildings are ever used.
    weights = weights * torch.where(houses > 0, 1.0, 0.02)
    errors = functional.binary_cross_entropy_with_logits(
        logits[:, 0], target, weights, reduction="sum"
    )
    return errors / weights.sum().clamp(min=1)


@dataclass(frozen=True)
class Head:
    """One more channel of output.

    Attributes:
        target: The key of a batch that it learns from.
        activation: From the network's output to the value in a map.
    """

    target: str
    loss: Callable[[Tensor, Batch], Tensor]
    activation: Callable[[Tensor], Tensor]


HEADS = {
    "relative_height": Head("surface", _surface_error, lambda height: height),
    "walls": Head("houses", _wall_error, torch.sigmoid),
}
