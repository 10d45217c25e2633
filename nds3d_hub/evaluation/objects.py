"""Buildings as objects: precision, recall and F1."""

import numpy as np
import shapely

from nds3d_hub.geo.grid import Box, Flags, Grid
from nds3d_hub.inference.tracing import Building, Tracer
from nds3d_hub.spec import BuildingScore

MIN_IOU = 0.5


class BuildingMatcher:
    """Pairs the true and the predicted buildings of one scene. Houses that touch count as one."""

    def __init__(self, grid: Grid) -> None:
        self._tracers = Tracer(grid), Tracer(grid)
        self._found: tuple[list[Building], list[Building]] = [], []

    def add(self, box: Box, settled_row: int, true: Flags, predicted: Flags) -> None:
        for tracer, found, mask in zip(self._tracers, self._found, (true, predicted), strict=True):
            found += tracer.add(box, mask, settled_row)

    def counts(self) -> tuple[int, int, int]:
        """Matched, predicted and true buildings."""
        true, predicted = (
            np.array([each.outline for each in found + tracer.finish()], object)
            for tracer, found in zip(self._tracers, self._found, strict=True)
        )
        own, other = shapely.STRtree(predicted).query(true, "intersects")
        shared = shapely.area(shapely.intersection(true[own], predicted[other]))
        union = shapely.area(true[own]) + shapely.area(predicted[other]) - shared
        # Above a half, no building can match twice.
        return int((shared / union > MIN_IOU).sum()), len(predicted), len(true)


def building_score(matched: int, predicted: int, true: int) -> BuildingScore:
    return BuildingScore(
        matched=matched,
        predicted=predicted,
        true=true,
        precision=matched / predicted if predicted else None,
        recall=matched / true if true else None,
        f1=2 * matched / (predicted + true) if predicted + true else None,
    )
