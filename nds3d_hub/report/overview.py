"""A small picture of a map, gathered from its pieces so that its cost does not grow with it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from nds3d_hub.geo.grid import Box, Floats, Grid, Labels
from nds3d_hub.geo.scene import Scene
from nds3d_hub.inference.pieces import Piece
from nds3d_hub.spec import NO_DATA

SIDE_PX = 1200
GAP_PX = 4


@dataclass(frozen=True)
class Picture:
    """Layers of one size, north up, with NaN or 255 where they have no data.

    Attributes:
        image: The model's input: ``bands``, and then any height.
        relative_height: What a multi-task model predicts.
    """

    bands: tuple[str, ...]
    gsd_m: float
    image: Floats
    classes: Labels
    labels: Labels
    relative_height: Floats

    @classmethod
    def blank(cls, bands: tuple[str, ...], gsd_m: float, shape: tuple[int, int, int]) -> "Picture":
        image = np.full(shape, np.nan, np.float32)
        classes = np.full(shape[1:], NO_DATA, np.uint8)
        return cls(bands, gsd_m, image, classes, classes.copy(), image[0].copy())


class Overview:
    """Every nth pixel of a scene and of its map on ``grid``, within ``extent`` of that grid."""

    def __init__(self, scene: Scene, grid: Grid, extent: Box | None = None) -> None:
        self.scene, self.grid = scene, grid
        self.frame = grid.cut(extent or grid.box).box_in(scene.grid).clipped(scene.grid.box)
        self.step = math.ceil(max(self.frame.shape) / SIDE_PX)
        rows, columns = (math.ceil(side / self.step) for side in self.frame.shape)
        inputs, gsd_m = scene.inputs, self.step * scene.grid.gsd_m
        self.picture = Picture.blank(inputs.bands, gsd_m, (inputs.channels, rows, columns))

    def add(self, piece: Piece, labels: Labels | None = None) -> None:
        frame, target, picture = (
            self.scene.grid.cut(self.frame),
            self.grid.cut(piece.box),
            self.picture,
        )
        top, left, bottom, right = target.box_in(frame).snapped(self.step).clipped(frame.box)
        if bottom <= top or right <= left:
            return
        rows, columns = np.mgrid[top : bottom : self.step, left : right : self.step]
        xs, ys = np.floor((~target.transform @ frame.transform) @ (columns + 0.5, rows + 0.5))
        inside = (xs >= 0) & (ys >= 0) & (xs < target.width) & (ys < target.height)
        there = ys[inside].astype(int), xs[inside].astype(int)
        rows, columns = rows[inside], columns[inside]
        here = rows // self.step, columns // self.step
        picture.classes[here] = piece.classes[there]
        if labels is not None:
            picture.labels[here] = labels[there]
        if len(piece.height):
            picture.relative_height[here] = piece.height[0][there]
        patch = self.scene.read(frame.cut(Box(top, left, bottom, right)).box_in(self.scene.grid))
        values = patch.image[:, rows - top, columns - left]
        picture.image[:, *here] = np.where(piece.classes[there] == NO_DATA, np.nan, values)


def contact_sheet(pictures: Sequence[Picture]) -> Picture:
    """Small pictures side by side, as one."""
    cell = max(max(each.classes.shape) for each in pictures) + GAP_PX
    across = math.ceil(math.sqrt(1.5 * len(pictures)))
    shape = math.ceil(len(pictures) / across) * cell - GAP_PX, across * cell - GAP_PX
    sheet = Picture.blank(pictures[0].bands, pictures[0].gsd_m, (len(pictures[0].image), *shape))
    for number, each in enumerate(pictures):
        top, left = (cell * place for place in divmod(number, across))
        rows, columns = each.classes.shape
        window = slice(top, top + rows), slice(left, left + columns)
        sheet.image[:, *window] = each.image
        sheet.classes[window], sheet.labels[window] = each.classes, each.labels
    return sheet
