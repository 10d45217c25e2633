"""Generated scenes of any size, for the other benchmarks."""

from pathlib import Path
from typing import Any

import numpy as np
import rasterio
from affine import Affine

from nds3d_hub.geo.grid import Box
from nds3d_hub.town import generate_town

TOWN_PX = 1024


def write_scene(folder: Path, side_px: int, gsd_m: float = 0.27, **layout: Any) -> None:
    """Write image.tif, dsm.tif and ndsm.tif: one town, mirrored so that the ground has no steps."""
    town = generate_town(TOWN_PX, TOWN_PX, gsd_m)
    layers: dict[str, Any] = {"image": town.image[:3], "dsm": town.dsm[None]}
    layers["ndsm"] = (town.dsm - town.dtm).clip(0)[None]
    folder.mkdir(parents=True, exist_ok=True)
    for name, values in layers.items():
        profile = side_px, side_px, len(values), town.crs, town.transform, values.dtype
        with (
            rasterio.Env(GDAL_CACHEMAX=2**28),
            rasterio.open(folder / f"{name}.tif", "w", "GTiff", *profile, **layout) as file,
        ):
            for box in Box(0, 0, side_px, side_px).tiles(TOWN_PX):
                axes = [axis for axis, start in enumerate(box[:2], 1) if start // TOWN_PX % 2]
                rows, columns = box.shape
                file.write(np.flip(values, tuple(axes))[:, :rows, :columns], window=box.ranges)


def cut(path: Path, folder: Path, size_px: int) -> None:
    """Save a raster as a folder of tiles."""
    folder.mkdir(parents=True)
    with rasterio.open(path) as file:
        for box in Box(0, 0, file.height, file.width).tiles(size_px):
            place = {"transform": file.transform @ Affine.translation(box.left, box.top)}
            profile = file.profile | place | dict(zip(("height", "width"), box.shape, strict=True))
            with rasterio.open(folder / f"{box.top}_{box.left}.tif", "w", **profile) as tile:
                tile.write(file.read(window=box.ranges))
