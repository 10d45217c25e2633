"""What all models share: the tensor contract."""

from typing import Literal

import torch
from torch import Tensor, nn
from torch.nn import functional

from nds3d_hub.errors import InputError
from nds3d_hub.spec import Architecture, HeightKind, ModelSpec
from nds3d_hub.transforms.height import standardise

HeightChoice = HeightKind | Literal["auto"] | None

# Saved weights depend on these constants.
BAND_CENTRE, BAND_SPREAD = 100.0, 64.0


class HubModel(nn.Module):
    """Takes N x C x H x W of any size, bands from 0 to 255 and then metres, and gives class scores.

    Args:
        height: What the last channel is. ``auto`` takes three channels for bands alone, and the
            last of any other number for an nDSM.

    Attributes:
        spec: The record of a loaded checkpoint. An untrained model has none.
        stride_px: Windows give the same result as the whole only on multiples of this.
        halo_px: The context that a tile needs on each side.
        tile_px: The tile that is mapped at once.
    """

    spec: ModelSpec
    architecture: Architecture
    encoder_name: str | None = None
    stride_px = 32
    compute_dtype = torch.float32
    halo_px: int
    tile_px: int

    def __init__(self, in_channels: int, num_classes: int, height: HeightChoice) -> None:
        super().__init__()
        self.in_channels = in_channels
        self.num_classes = num_classes
        if height == "auto":
            height = None if in_channels == 3 else "ndsm"
        self.height: HeightKind | None = height

    @property
    def first_layer(self) -> nn.Conv2d:
        """A network's convolution on the input channels."""
        return next(layer for layer in self.modules() if isinstance(layer, nn.Conv2d))

    @property
    def last_layer(self) -> nn.Conv2d:
        """A network's convolution that gives the class scores."""
        head = self.get_submodule("head")
        return [layer for layer in head.modules() if isinstance(layer, nn.Conv2d)][-1]

    def normalise(self, image: Tensor) -> Tensor:
        """Bring every channel to a spread of about 1."""
        if image.ndim != 4 or image.shape[1] != self.in_channels:
            raise InputError(
                f"The model takes N x {self.in_channels} x H x W, not {tuple(image.shape)}. "
                "A dataset gives the right channels with like=model.spec."
            )
        if self.height is None:
            return (image - BAND_CENTRE) / BAND_SPREAD
        bands, metres = image[:, :-1], image[:, -1:]
        # The logarithm tells a car from the road, and keeps a tower close to a tall house.
        height = (
            standardise(metres) if self.height == "sdsm" else (metres.clamp(min=0) + 1).log() - 1
        )
        return torch.cat([(bands - BAND_CENTRE) / BAND_SPREAD, height], dim=1)

    def prepare(self, image: Tensor) -> Tensor:
        """Normalise, and pad to a multiple of the stride by repeating the edge."""
        rows, columns = image.shape[-2:]
        padding = (0, -columns % self.stride_px, 0, -rows % self.stride_px)
        padded = functional.pad(self.normalise(image), padding, mode="replicate")
        return padded.to(self.compute_dtype).contiguous(memory_format=torch.channels_last)

    def scores(self, prepared: Tensor) -> Tensor:
        """The network itself."""
        raise NotImplementedError

    def scores_in(self, image: Tensor, window: tuple[slice, slice]) -> Tensor:
        """The scores in a window of the image. A network may skip work that they do not need."""
        return self.forward(image)[..., *window]

    def forward(self, image: Tensor) -> Tensor:
        return self.scores(self.prepare(image))[..., : image.shape[-2], : image.shape[-1]]
