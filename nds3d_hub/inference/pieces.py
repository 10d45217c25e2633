"""From probabilities on the model's grid to a window of the map on any other."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import torch
from affine import Affine
from scipy import sparse
from torch.nn import functional

from nds3d_hub.geo.grid import Box, Floats, Grid, Labels


@dataclass(frozen=True)
class Piece:
    """A window of the result.

    Attributes:
        classes: With 255 where the scene has no data.
        confidence: The probability of each pixel's class.
        probabilities: Classes x rows x columns, with NaN for no data. Empty unless asked for.
        heads: Rows x columns for each of the model's further heads, with NaN for no data.
        settled_row: No later piece reaches above this row.
    """

    box: Box
    classes: Labels
    confidence: Floats
    probabilities: Floats
    heads: Mapping[str, Floats]
    settled_row: int


def best(probabilities: Floats) -> tuple[Labels, Floats]:
    """The first of the likeliest classes, and its probability. argmax is five times slower."""
    top = probabilities.max(axis=0)
    classes, open_yet = np.zeros(top.shape, np.uint8), np.ones(top.shape, bool)
    for layer in probabilities[:-1]:
        open_yet &= layer < top
        classes += open_yet
    return classes, top


def _between(count: int, scale: float, offset: float, length: int) -> sparse.csr_array:
    """Targets x sources along one axis: linear interpolation, which stops at the edges."""
    centres = ((np.arange(count) + 0.5) * scale + offset - 0.5).clip(0, length - 1)
    sources = np.minimum(centres.astype(int)[:, None] + [0, 1], length - 1).ravel()
    shares = np.column_stack([1 - centres % 1, centres % 1]).astype(np.float32).ravel()
    return sparse.csr_array((shares, sources, np.arange(count + 1) * 2), (count, length))


def interpolate(values: Floats, source: Grid, target: Grid) -> Floats:
    """Channels x rows x columns, moved bilinearly to another grid in the same CRS."""
    box = target.aligned_box(source)
    if box and box == box.clipped(source.box):
        return values[:, *box.within(source.box)]
    box = target.box_in(source).grown(1).clipped(source.box)
    values, source = values[:, *box.within(source.box)], source.cut(box)
    move = ~source.transform @ target.transform
    if move.b == move.d == 0:
        down = _between(target.height, move.e, move.f, source.height)
        across = _between(target.width, move.a, move.c, source.width)
        return np.stack([down @ (across @ layer.T).T for layer in values])
    # Torch addresses both grids from -1 to 1.
    from_unit = Affine.scale(target.width / 2, target.height / 2) @ Affine.translation(1, 1)
    to_unit = Affine.translation(-1, -1) @ Affine.scale(2 / source.width, 2 / source.height)
    theta = torch.tensor(tuple(to_unit @ move @ from_unit)[:6]).view(1, 2, 3)
    places = functional.affine_grid(theta, [1, 1, *target.shape], align_corners=False)
    layers = torch.from_numpy(values)[None]
    return functional.grid_sample(layers, places, "bilinear", "border", False)[0].numpy()
