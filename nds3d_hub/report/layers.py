"""The report of a layer, such as changes or zones, over the class map if there is one."""

import math
from collections.abc import Mapping, Sequence

import numpy as np
from affine import Affine
from geopandas import GeoDataFrame
from rasterio.crs import CRS

from nds3d_hub.classes import Colours
from nds3d_hub.geo.files import RasterFile
from nds3d_hub.geo.grid import Grid
from nds3d_hub.geo.resample import resample
from nds3d_hub.report.maps import map_of
from nds3d_hub.report.overview import ZOOM_PX, Picture, thinned
from nds3d_hub.report.render import render
from nds3d_hub.spec import NO_DATA


def layers_page(
    title: str,
    layers: Mapping[str, GeoDataFrame],
    class_map: tuple[RasterFile, Sequence[str], Colours] | None,
    reading: Sequence[tuple[str, str]] = (),
) -> bytes:
    """``layers`` go from the top down, by the names that choose their styles."""
    file, classes, colours = class_map or (None, (), ())
    picture = _picture(file) if file else Picture.blank((), _around(*layers.values()), 0)
    maps = [map_of("", picture, colours, layers)]
    return render("page.html", maps, classes, colours, title=title, reading=reading)


def _picture(file: RasterFile) -> Picture:
    _, grid = thinned(file.grid.upright(), ZOOM_PX)
    rows, columns = thinned(file.grid, ZOOM_PX)[1].shape
    with file.dataset() as dataset:  # GDAL takes a small picture from the overviews.
        values = dataset.read([1], out_shape=(1, rows, columns), masked=True, out_dtype="float32")
    scale = Affine.scale(file.grid.width / columns, file.grid.height / rows)
    small = Grid(file.grid.crs, file.grid.transform @ scale, rows, columns)
    picture = Picture.blank((), grid, 0)
    moved = resample(values.filled(np.nan), small, grid, nearest=True)[0]
    picture.classes[:] = np.nan_to_num(moved, nan=NO_DATA)
    return picture


def _around(*frames: GeoDataFrame) -> Grid:
    """A small grid over the first layer that lies anywhere."""
    for frame in frames:
        left, bottom, right, top = frame.total_bounds
        if math.isfinite(left) and right > left and top > bottom:
            crs = CRS.from_user_input(frame.crs.to_2d()) if frame.crs else None
            place = Affine((right - left) / 100, 0, left, 0, (bottom - top) / 100, top)
            return Grid(crs, place, 100, 100).upright()
    return Grid(None, Affine.scale(1, -1), 100, 100)
