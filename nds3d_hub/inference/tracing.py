"""Buildings as polygons, traced from the pieces of a map and joined across their borders."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import shapely
from affine import Affine
from numpy.typing import NDArray
from rasterio.features import shapes
from scipy import ndimage, sparse

from nds3d_hub.geo.grid import Box, Flags, Floats, Grid

MIN_AREA_M2 = 4.0
HEIGHT_STEP_M = 0.05

Counts = NDArray[np.int64]


@dataclass(frozen=True)
class Building:
    """Building pixels that share edges.

    Attributes:
        outline: In the map's pixel coordinates.
        confidence: Summed over the pixels.
        heights: Two rows: heights in steps of ``HEIGHT_STEP_M``, and how many pixels have each.
    """

    outline: shapely.Geometry
    confidence: float
    heights: Counts

    def height_m(self, share: float) -> float:
        """The height below which this share of the roof lies; NaN if none was measured."""
        steps, counts = self.heights[:, self.heights[0].argsort()]
        if not len(steps):
            return np.nan
        return float(steps[np.searchsorted(counts.cumsum(), share * counts.sum())] * HEIGHT_STEP_M)


def _joined(parts: Sequence[Building]) -> Building:
    if len(parts) == 1:
        return parts[0]
    steps, counts = np.concatenate([part.heights for part in parts], axis=1)
    distinct, where = np.unique(steps, return_inverse=True)
    return Building(
        shapely.union_all([part.outline for part in parts]),
        sum(part.confidence for part in parts),
        np.stack([distinct, np.bincount(where, counts, len(distinct)).astype(np.int64)]),
    )


class Tracer:
    """Gives each building once it is whole. It keeps only those along the borders still open."""

    def __init__(self, grid: Grid) -> None:
        self._min_px = MIN_AREA_M2 / grid.gsd_m**2
        self._open: list[Building] = []
        self._settled_row: float = 0

    def add(
        self,
        box: Box,
        mask: Flags,
        settled_row: int,
        confidence: Floats | None = None,
        height_m: Floats | None = None,
    ) -> list[Building]:
        """Take a window's building pixels. No later window may reach above ``settled_row``."""
        whole = self._settle(settled_row) if settled_row > self._settled_row else []
        numbers, _ = ndimage.label(mask)
        windows = ndimage.find_objects(numbers)
        place = Affine.translation(box.left, box.top)
        for geometry, value in shapes(numbers, mask, connectivity=4, transform=place):
            outline = shapely.geometry.shape(geometry)
            left, top, right, bottom = outline.bounds
            inside = box.left < left and box.top < top and right < box.right and bottom < box.bottom
            if inside and outline.area < self._min_px:
                continue
            window = windows[int(value) - 1]
            own = numbers[window] == value
            metres = np.empty(0) if height_m is None else height_m[window][own]
            steps = np.round(metres[np.isfinite(metres)].clip(0) / HEIGHT_STEP_M).astype(np.int64)
            building = Building(
                shapely.make_valid(outline),
                0.0 if confidence is None else float(confidence[window][own].sum(dtype=np.float64)),
                np.stack(np.unique(steps, return_counts=True)),
            )
            (whole if inside else self._open).append(building)
        return whole

    def finish(self) -> list[Building]:
        """The buildings that are left."""
        return self._settle(np.inf)

    def _settle(self, row: float) -> list[Building]:
        self._settled_row = row
        outlines = np.array([part.outline for part in self._open], object)
        pairs = shapely.STRtree(outlines).query(outlines, "touches")
        # Parts that meet only at a corner stay apart, as they do inside a piece.
        first, second = pairs[:, shapely.length(shapely.intersection(*outlines[pairs])) > 0]
        links = sparse.coo_array((np.ones(len(first)), (first, second)), (len(outlines),) * 2)
        groups: dict[int, list[Building]] = {}
        for group, part in zip(
            sparse.csgraph.connected_components(links)[1], self._open, strict=True
        ):
            groups.setdefault(group, []).append(part)
        joined = [_joined(parts) for parts in groups.values()]
        self._open = [each for each in joined if each.outline.bounds[3] >= row]
        return [
            each
            for each in joined
            if each.outline.bounds[3] < row and each.outline.area >= self._min_px
        ]
