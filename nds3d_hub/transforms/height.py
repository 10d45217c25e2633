"""The two ways of turning a surface model into a network's input."""

from torch import Tensor, cat, nn

from nds3d_hub.spec import ABSENT

MIN_DEVIATION_M = 0.5


def present(values: Tensor) -> Tensor:
    """Where values are not ``ABSENT``, nor plainly mixed with it by an interpolation."""
    return values > ABSENT / 20


def standardise(height_m: Tensor, min_deviation_m: float = MIN_DEVIATION_M) -> Tensor:
    """Return (height - mean) / deviation over the last two axes.

    The floor under the deviation keeps the noise of a flat window from being blown up.
    """
    centred = height_m - height_m.mean(dim=(-2, -1), keepdim=True)
    deviation = centred.square().mean(dim=(-2, -1), keepdim=True).sqrt()
    return centred / deviation.clamp(min=min_deviation_m)


class NDSM(nn.Module):
    """Replace the last two channels, DSM and DTM, by the height above ground in metres.

    Takes a tensor (C x H x W, or a batch) or a sample with the key ``image``, and returns
    the same kind. Heights below the ground, and heights that are not finite, become 0.
    """

    def forward(self, data: Tensor | dict[str, Tensor]) -> Tensor | dict[str, Tensor]:
        if isinstance(data, dict):
            return {**data, "image": self(data["image"])}
        height_m = data[..., -2:-1, :, :] - data[..., -1:, :, :]
        height_m = height_m.nan_to_num(0.0, 0.0, 0.0).clamp(min=0)
        return cat([data[..., :-2, :, :], height_m], dim=-3)


class SDSM(nn.Module):
    """Standardise the last channel by the mean and deviation of its own window.

    Takes a tensor (C x H x W, or a batch) or a sample with the key ``image``, and returns
    the same kind. Hub models do this inside: give them metres.

    Args:
        min_deviation_m: A flatter window is divided by this, so that its noise stays small.
    """

    def __init__(self, min_deviation_m: float = MIN_DEVIATION_M) -> None:
        super().__init__()
        self.min_deviation_m = min_deviation_m

    def forward(self, data: Tensor | dict[str, Tensor]) -> Tensor | dict[str, Tensor]:
        if isinstance(data, dict):
            return {**data, "image": self(data["image"])}
        height = standardise(data[..., -1:, :, :], self.min_deviation_m)
        return cat([data[..., :-1, :, :], height], dim=-3)
