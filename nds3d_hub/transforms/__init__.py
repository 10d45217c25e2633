"""Transforms that treat height as height. Tensors in, tensors out."""

from nds3d_hub.recipe import Augmentation
from nds3d_hub.transforms.augment import Augment
from nds3d_hub.transforms.bands import OnBands
from nds3d_hub.transforms.height import NDSM, SDSM

__all__ = ["NDSM", "SDSM", "Augment", "Augmentation", "OnBands"]
