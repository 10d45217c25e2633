"""Giving a trained network other bands, colours and classes, and keeping what it knows."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from nds3d_hub.classes import BACKGROUND, counterparts
from nds3d_hub.geo.colour import ColourMatch
from nds3d_hub.models import HubModel
from nds3d_hub.models.base import BAND_CENTRE, BAND_SPREAD

# What stands in for a band that the image lacks: the first mixture that it can give.
_STAND_INS: dict[str, list[dict[str, float]]] = {
    # Plants are bright in the infrared, so it is green plus the excess of green.
    "nir": [{"green": 3, "red": -1, "blue": -1}, {"green": 1}],
    "blue": [{"green": 1}],
    "green": [{"red": 0.5, "blue": 0.5}, {"red": 1}],
    "red": [{"green": 1}],
}


def band_mixture(old: Sequence[str], new: Sequence[str]) -> Tensor:
    """Old x new: each band that a network knows, as a mixture of those that it will get."""
    rows = []
    for band in old:
        choices = [{band: 1.0}, *_STAND_INS.get(band, []), dict.fromkeys(new, 1 / len(new))]
        mixture = next(each for each in choices if each.keys() <= set(new))
        rows.append([float(mixture.get(name, 0)) for name in new])
    return torch.tensor(rows)


@torch.no_grad()
def adapt_first_layer(model: HubModel, mixture: Tensor, match: ColourMatch) -> None:
    """Fold a change of bands, and after it a colour match, into the first convolution."""
    layer, (old, new) = model.first_layer, mixture.shape
    gains = torch.tensor(match.gains)[:, None] * mixture
    shift = (BAND_CENTRE * (gains.sum(dim=1) - 1) + torch.tensor(match.offsets)) / BAND_SPREAD
    colour, height = layer.weight[:, :old], layer.weight[:, old:]
    constant = colour.sum(dim=(2, 3)) @ shift
    if layer.bias is not None:
        layer.bias += constant
    else:
        norm = next(each for each in model.modules() if isinstance(each, nn.BatchNorm2d))
        assert norm.running_mean is not None
        norm.running_mean -= constant
    layer.weight = nn.Parameter(
        torch.cat([torch.einsum("oiyx,in->onyx", colour, gains), height], 1)
    )
    layer.in_channels = model.in_channels = new + height.shape[1]


@torch.no_grad()
def adapt_head(
    model: HubModel, old: Sequence[str], unlearnt: Sequence[str], new: Sequence[str]
) -> None:
    """A class keeps its kernel. Background starts as the mean of those that are dropped."""
    layer = model.last_layer
    assert layer.bias is not None
    learnt = [number for number, name in enumerate(old) if name not in unlearnt]
    matches = [number if number in learnt else None for number in counterparts(new, old)]
    dropped = [number for number in learnt if number not in matches]
    sources = [
        [match] if match is not None else dropped if name == BACKGROUND and dropped else learnt
        for name, match in zip(new, matches, strict=True)
    ]
    layer.weight = nn.Parameter(torch.stack([layer.weight[rows].mean(dim=0) for rows in sources]))
    layer.bias = nn.Parameter(torch.stack([layer.bias[rows].mean() for rows in sources]))
    layer.out_channels = model.num_classes = len(new)


@torch.no_grad()
def silence(model: HubModel, numbers: Sequence[int]) -> None:
    """Make a network never predict these classes."""
    layer = model.last_layer
    assert layer.bias is not None
    layer.weight[list(numbers)], layer.bias[list(numbers)] = 0, -100
