"""Other libraries' colour transforms, kept away from the height."""

from collections.abc import Callable

from torch import Tensor, cat, nn


class OnBands(nn.Module):
    """Apply a colour transform that expects 0 to 1 to the first ``bands`` channels alone.

    Given the whole tensor, Kornia's ``RandomBrightness`` would cut every band, and every height,
    down to 1. Takes a tensor (C x H x W, or a batch) or a sample with the key ``image``, and
    returns the same kind.

    Args:
        transform: From a tensor of colours to one of the same size.
        bands: How many of the channels are colours.
    """

    def __init__(self, transform: Callable[[Tensor], Tensor], bands: int = 3) -> None:
        super().__init__()
        self.transform = transform
        self.bands = bands

    def forward(self, data: Tensor | dict[str, Tensor]) -> Tensor | dict[str, Tensor]:
        if isinstance(data, dict):
            return {**data, "image": self(data["image"])}
        colours, heights = data[..., : self.bands, :, :], data[..., self.bands :, :, :]
        return cat([255 * self.transform(colours / 255).reshape(colours.shape), heights], dim=-3)
