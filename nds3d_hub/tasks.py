"""Any network of the hub as a TorchGeo task."""

from typing import Any, get_args

import torch
import torchgeo
from pydantic import Field
from torch import Tensor

from nds3d_hub.errors import InputError
from nds3d_hub.hub.checkpoint import load
from nds3d_hub.models import HubModel, build
from nds3d_hub.models.svm import SVM5x5
from nds3d_hub.spec import NO_DATA, Architecture, Encoder, HeightKind, Inputs, ModelSpec, Record
from nds3d_hub.training.adapt import adapt_head

if tuple(map(int, torchgeo.__version__.split(".")[:2])) >= (0, 10):
    from torchgeo.tasks import SemanticSegmentation as _Task  # type: ignore[import-not-found, unused-ignore]
else:
    from torchgeo.trainers import SemanticSegmentationTask as _Task

__all__ = ["HubSegmentationTask"]


class _Blueprint(Record):
    """Enough to build the network again, so that a Lightning checkpoint needs no other file."""

    architecture: Architecture
    encoder: Encoder | None
    height: HeightKind | None
    in_channels: int = Field(ge=1, le=33)
    num_classes: int = Field(ge=2, le=NO_DATA)
    spec: ModelSpec | None = None

    def build(self, pretrained: bool = False) -> HubModel:
        inputs = Inputs(bands=("",) * (self.in_channels - bool(self.height)), height=self.height)
        network = build(self.architecture, inputs, self.num_classes, 1, self.encoder, pretrained)
        if self.spec:
            network.spec = self.spec
        return network


class HubSegmentationTask(_Task):  # type: ignore[misc, unused-ignore]
    """TorchGeo's segmentation task around a network that takes bands from 0 to 255, and metres.

    Its other arguments, such as ``lr``, ``loss`` and ``class_weights``, are TorchGeo's.

    Args:
        model: A network, whatever :func:`~nds3d_hub.load` takes, or to start untrained one of
            ``segnet``, ``segnet-lite``, ``fcdensenet56``, ``fcdensenet56-multitask`` and ``unet``.
        in_channels: For an untrained network. The last of any number but 3 is the height.
        num_classes: A network with another number gets a new last layer.
        backbone: An untrained U-Net's encoder, by its name in timm.
        weights: Whether that encoder starts from its ImageNet weights, which are downloaded.
        blueprint: Set by the task itself, for reloading.
    """

    criterion: torch.nn.Module

    def __init__(
        self,
        model: str | HubModel = "segnet-lite-isprs-ndsm-irrg",
        in_channels: int | None = None,
        num_classes: int | None = None,
        backbone: str = "resnet18",
        weights: bool = False,
        ignore_index: int | None = NO_DATA,
        blueprint: str | None = None,
        **kwargs: Any,
    ) -> None:
        if blueprint:
            network = _Blueprint.model_validate_json(blueprint).build()
        else:
            network = _network(model, in_channels, num_classes, backbone, weights)
        if isinstance(network, SVM5x5):
            raise InputError("An SVM does not learn by gradients. Use nds3d_hub.finetune for it.")
        if kwargs.get("freeze_backbone") or kwargs.get("freeze_decoder"):
            raise InputError("Freeze layers with requires_grad_(False) on parts of task.model.")
        # Lightning records these variables as they are now, and a network must not be among them.
        model = model if isinstance(model, str) else network.architecture
        in_channels, num_classes = network.in_channels, network.num_classes
        blueprint = _Blueprint(
            architecture=network.architecture,
            encoder=network.encoder_name,
            height=network.height,
            in_channels=in_channels,
            num_classes=num_classes,
            spec=getattr(network, "spec", None),
        ).model_dump_json()
        self.__dict__["_settled"] = network, blueprint
        super().__init__(ignore_index=ignore_index, **kwargs)

    def configure_models(self) -> None:
        network, blueprint = self.__dict__["_settled"]
        self.model = network.train()
        sizes = {"in_channels": network.in_channels, "num_classes": network.num_classes}
        self.hparams.update(sizes, blueprint=blueprint)

    def configure_losses(self) -> None:
        super().configure_losses()
        if self.hparams["loss"] == "jaccard":
            self.criterion = _Labelled(self.criterion)


class _Labelled(torch.nn.Module):
    """A loss on the labelled pixels alone. TorchGeo's Jaccard loss cannot ignore any."""

    def __init__(self, loss: torch.nn.Module) -> None:
        super().__init__()
        self.loss = loss

    def forward(self, scores: Tensor, mask: Tensor) -> Tensor:
        labelled = mask != NO_DATA
        pixels = scores.movedim(1, 0)[:, labelled].contiguous()
        loss: Tensor = self.loss(pixels[None], mask[labelled][None])
        return loss


def _network(
    model: str | HubModel,
    in_channels: int | None,
    num_classes: int | None,
    encoder: str,
    pretrained: bool,
) -> HubModel:
    if model in get_args(Architecture):
        channels = in_channels or (3 if model == "fcdensenet56-multitask" else 4)
        kinds = {"fcdensenet56": "sdsm", "fcdensenet56-multitask": None}
        fields = {"architecture": model, "encoder": encoder if model == "unet" else None}
        fields |= {"height": None if channels == 3 else kinds.get(str(model), "ndsm")}
        sizes = {"in_channels": channels, "num_classes": num_classes or 6}
        return _Blueprint.model_validate(fields | sizes).build(pretrained)
    network = model if isinstance(model, HubModel) else load(model)
    if in_channels not in (None, network.in_channels):
        raise InputError(
            f"The model takes {network.in_channels} channels, not {in_channels}. Give the "
            "datamodule like=, with the model's name or spec."
        )
    if num_classes not in (None, network.num_classes) and not isinstance(network, SVM5x5):
        assert num_classes is not None
        spec = network.__dict__.pop("spec", None)  # It would name the old classes.
        old = spec.classes if spec else [f"old {n}" for n in range(network.num_classes)]
        unlearnt = spec.training.unlearnt_classes if spec else ()
        adapt_head(network, old, unlearnt, [f"new {n}" for n in range(num_classes)])
    return network
