"""The architectures. Each takes the same tensor, and gives class scores."""

from nds3d_hub.models.base import HubModel
from nds3d_hub.models.fcdensenet import fcdensenet56, fcdensenet56_multitask
from nds3d_hub.models.segnet import segnet
from nds3d_hub.models.svm import svm5x5
from nds3d_hub.models.unet import unet
from nds3d_hub.spec import Architecture, Inputs

__all__ = [
    "HubModel",
    "build",
    "fcdensenet56",
    "fcdensenet56_multitask",
    "segnet",
    "svm5x5",
    "unet",
]


def build(
    architecture: Architecture,
    inputs: Inputs,
    num_classes: int,
    basis_size: int = 1,
    encoder: str | None = None,
    pretrained: bool = False,
) -> HubModel:
    """An untrained model, by the name that specs and recipes use."""
    channels, height = inputs.channels, inputs.height
    match architecture:
        case "segnet" | "segnet-lite":
            return segnet(channels, num_classes, lite=architecture == "segnet-lite", height=height)
        case "svm5x5":
            return svm5x5(channels, num_classes, height=height, basis_size=basis_size)
        case "fcdensenet56":
            return fcdensenet56(channels, num_classes, height=height)
        case "fcdensenet56-multitask":
            return fcdensenet56_multitask(channels, num_classes)
        case "unet":
            assert encoder is not None
            return unet(
                channels, num_classes, encoder=encoder, pretrained=pretrained, height=height
            )
