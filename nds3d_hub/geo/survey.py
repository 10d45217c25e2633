"""A fixed sample of a scene, from which everything that needs the whole scene is settled."""

import math
import os
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np

from nds3d_hub.errors import InputError
from nds3d_hub.geo.grid import Box, Floats, Grid
from nds3d_hub.geo.layer import LabelSource, Layer

MAX_SIDE_PX = 200_000
# For a map that is written tile by tile.
MAX_TILED_SIDE_PX = 4_000_000
MAX_CELLS = 2**16
CELL_PX = 128
ENOUGH_PX = 192 * CELL_PX**2


@dataclass(frozen=True)
class Survey:
    """Cells of the scene that hold data, and the leading layer's pixels in them.

    Attributes:
        pixels: Channels x N, without holes.
        weight: The pixels of the scene that one sampled pixel stands for.
    """

    cells: list[Grid]
    pixels: Floats
    weight: float

    def sample(self, layer: Layer) -> list[Floats]:
        """A one-channel layer in each cell, with NaN for no data."""
        return [values[0] for values in _read(layer, self.cells)]


def _read(layer: Layer, cells: list[Grid]) -> list[Floats]:
    """Most of the time goes into decoding, for which GDAL lets other threads run."""
    if len(cells) < 64:
        return [layer.read(cell) for cell in cells]
    with ThreadPoolExecutor(min(4, os.cpu_count() or 1)) as pool:
        return list(pool.map(layer.read, cells))


def check_size(layer: Layer, grid: Grid, limit_px: int = MAX_SIDE_PX) -> None:
    """Refuse a layer that is past the limit, on its own grid or on ``grid``."""
    if (side := max(*grid.shape, *layer.grid.shape)) > limit_px:
        raise InputError(
            f"{layer.name} spans {side:,} px, and the limit is {limit_px:,} a side. "
            "Map it in parts or into a folder, or check that all tiles belong to one place."
        )


def covered_cells(layer: LabelSource, grid: Grid, size_px: int) -> list[Box]:
    """The squares of ``grid`` that the layer's files or polygons reach into, row by row."""
    cells: set[Box] = set()
    for outline in layer.outlines(grid):
        box = Box.around(outline).clipped(grid.box)
        if not box.empty:
            cells.update(box.snapped(size_px).clipped(grid.box).tiles(size_px))
    return sorted(cells)


def survey(layer: Layer, grid: Grid) -> Survey:
    """Read cells in a seeded order until there are enough pixels; a small scene whole."""
    rng = np.random.default_rng(0)
    # In a very large scene, one cell stands for each square of so many a side.
    across = math.ceil(
        math.sqrt(sum(each.area for each in layer.outlines(grid)) / CELL_PX**2 / MAX_CELLS)
    )
    boxes = covered_cells(layer, grid, CELL_PX * across)
    order = rng.permutation(len(boxes))

    def pick(square: Box) -> Grid:
        top, left = (
            square[:2] + rng.integers(np.maximum(np.subtract(square.shape, CELL_PX), 0) + 1)
        ).tolist()
        return grid.cut(Box(top, left, top + CELL_PX, left + CELL_PX).clipped(square))

    cells, parts, visited = [], [np.empty((layer.channels, 0), np.float32)], 0
    while visited < len(order) and sum(part.shape[1] for part in parts) < ENOUGH_PX:
        # Each round goes from top to bottom, which is kind to files that are stored in strips.
        batch = [pick(boxes[number]) for number in np.sort(order[visited : visited + 256])]
        for cell, values in zip(batch, _read(layer, batch), strict=True):
            valid = ~np.isnan(values[0])
            if valid.any():
                cells.append(cell)
                parts.append(values.reshape(len(values), -1).compress(valid.ravel(), axis=1))
            visited += 1
    return Survey(cells, np.concatenate(parts, axis=1), across**2 * len(boxes) / max(visited, 1))
