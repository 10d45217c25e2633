"""The architectures. Each takes the same tensor, and registers itself by name."""

from nds3d_hub.models import dino_unet, smp
from nds3d_hub.models.base import HubModel, Network
from nds3d_hub.models.fcdensenet import fcdensenet56, fcdensenet56_multitask
from nds3d_hub.models.registry import (
    build,
    create_model,
    list_architectures,
    register_model,
    wrap,
)
from nds3d_hub.models.segnet import segnet
from nds3d_hub.models.svm import svm5x5
from nds3d_hub.models.unet import unet

__all__ = [
    "HubModel",
    "Network",
    "build",
    "create_model",
    "dino_unet",
    "fcdensenet56",
    "fcdensenet56_multitask",
    "list_architectures",
    "register_model",
    "segnet",
    "smp",
    "svm5x5",
    "unet",
    "wrap",
]
