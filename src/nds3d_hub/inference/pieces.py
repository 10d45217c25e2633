"""From probabilities on the model's grid to a window of the map on any other."""

from dataclasses import dataclass

import numpy as np
import torch
from affine import Affine
from torch import Tensor
from torch.nn import functional

from nds3d_hub.geo.grid import Box, Floats, Grid, Labels


@dataclass(frozen=True)
class Piece:
    """A window of the result.

    Attributes:
        classes: With 255 where the scene has no data.
        confidence: The probability of each pixel's class.
        probabilities: Classes x rows x columns, with NaN for no data. Empty unless asked for.
        height: Likewise, the relative height (1 x rows x columns) of a multi-task model.
        settled_row: No later piece reaches above this row.
    """

    box: Box
    classes: Labels
    confidence: Floats
    probabilities: Floats
    height: Floats
    settled_row: int


def best(probabilities: Tensor) -> tuple[Labels, Floats]:
    """The first of the likeliest classes, and its probability. Torch's argmax is 5 times slower."""
    top = probabilities.amax(dim=0).cpu().numpy()
    layers = probabilities.cpu().numpy()
    classes, open_yet = np.zeros(top.shape, np.uint8), np.ones(top.shape, bool)
    for layer in layers[:-1]:
        open_yet &= layer < top
        classes += open_yet
    return classes, top


def _along(values: Tensor, axis: int, count: int, scale: float, offset: float) -> Tensor:
    centres = ((np.arange(count) + 0.5) * scale + offset - 0.5).clip(0, values.shape[axis] - 1)
    low = torch.from_numpy(centres.astype(np.int64)).to(values.device)
    high = (low + 1).clamp(max=values.shape[axis] - 1)
    share = torch.from_numpy(centres % 1).to(values).view(-1, *[1] * (values.ndim - 1 - axis))
    return values.index_select(axis, low).lerp_(values.index_select(axis, high), share)


def interpolate(values: Tensor, source: Grid, target: Grid) -> Tensor:
    """Channels x rows x columns, moved bilinearly to another grid in the same CRS."""
    box = target.aligned_box(source)
    if box and box == box.clipped(source.box):
        return values[:, *box.within(source.box)]
    move = ~source.transform @ target.transform
    if move.b == move.d == 0:
        rows = target.box_in(source).grown(1).clipped(source.box)
        wide = _along(values[:, rows.top : rows.bottom], 2, target.width, move.a, move.c)
        return _along(wide, 1, target.height, move.e, move.f - rows.top)
    # Torch addresses both grids from -1 to 1.
    from_unit = Affine.scale(target.width / 2, target.height / 2) @ Affine.translation(1, 1)
    to_unit = Affine.translation(-1, -1) @ Affine.scale(2 / source.width, 2 / source.height)
    theta = values.new_tensor(tuple(to_unit @ move @ from_unit)[:6]).view(1, 2, 3)
    places = functional.affine_grid(theta, [1, 1, *target.shape], align_corners=False)
    return functional.grid_sample(values[None], places, "bilinear", "border", False)[0]
