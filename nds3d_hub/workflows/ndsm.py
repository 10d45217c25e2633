"""The height above ground, as a raster of its own."""

from pathlib import Path

import numpy as np

from nds3d_hub.geo.files import Source
from nds3d_hub.geo.scene import Scene
from nds3d_hub.geo.survey import covered_cells
from nds3d_hub.geo.writing import CogWriter
from nds3d_hub.outputs import GEOTIFF, PathLike, check_outputs, named_as, staged
from nds3d_hub.progress import progress


def write_ndsm(
    dsm: Source,
    *,
    out: PathLike,
    dtm: Source | None = None,
    gsd: float | None = None,
    height_unit: str | float | None = None,
    overwrite: bool = False,
) -> Path:
    """Write metres above ground as a Cloud-Optimised GeoTIFF on the DSM's grid.

    Without ``dtm`` the terrain is estimated. Where the DSM has no data, the result is NaN.
    """
    path = named_as(out, GEOTIFF)
    check_outputs([path], overwrite)
    scene = Scene(dsm=dsm, dtm=dtm, gsd=gsd, height_unit=height_unit)
    check_outputs([path], overwrite, scene.paths)
    grid, heights = scene.source_grid, scene.heights
    assert heights is not None
    with (
        staged(path) as draft,
        CogWriter(draft, grid, ["ndsm"], unit="metre", SOURCE=heights.source) as writer,
    ):
        for box in progress(covered_cells(scene.lead, grid, 1024), "nDSM", unit="tile"):
            metres = np.maximum(heights.measured(grid.cut(box)), 0)
            metres[~heights.covers(grid.cut(box))] = np.nan
            writer.write(box, metres[None])
    return path
