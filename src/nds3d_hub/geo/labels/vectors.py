"""Polygons from the vector files that people have."""

import os
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import geopandas as gpd
import numpy as np
import pyogrio
import pyproj
import shapely
from pyogrio.errors import DataLayerError, DataSourceError

from nds3d_hub.classes import tidy
from nds3d_hub.errors import InputError
from nds3d_hub.geo.grid import Grid, moved

SUFFIXES = {".gpkg", ".shp", ".geojson", ".json", ".fgb", ".zip"}
_AREA_LAYERS = {"labelled area", "labeled area", "aoi"}


def is_vector(source: object) -> bool:
    return isinstance(source, gpd.GeoDataFrame) or (
        isinstance(source, str | os.PathLike) and Path(source).suffix.lower() in SUFFIXES
    )


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    if not path.exists():
        raise InputError(f"{path} does not exist.")
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # GDAL's remarks on the geometries that we repair.
            yield
    except (DataSourceError, DataLayerError, pyogrio.errors.FeatureError) as error:
        raise InputError(f"{path} cannot be read as polygons: {error}") from error


def polygon_layers(path: Path) -> tuple[list[str], list[str]]:
    """The layers that may hold labels, and those that are named as the labelled area."""
    with _reading(path):
        names = [
            str(name)
            for name, kind in pyogrio.list_layers(path)
            if kind
            and not any(word in kind for word in ("Point", "LineString"))
            and pyogrio.read_info(path, layer=name)["features"]
        ]
    if not names:
        raise InputError(f"{path} holds no polygons.")
    areas = [name for name in names if tidy(name) in _AREA_LAYERS]
    return [name for name in names if name not in areas], areas


def _true_crs(crs: Any, bounds: Sequence[float] | None) -> pyproj.CRS | None:
    """GeoJSON is taken for degrees unless it says otherwise, and often it does not say."""
    if not crs:
        return None
    crs = pyproj.CRS(crs).to_2d()
    not_degrees = crs.is_geographic and bounds is not None and np.abs(bounds).max() > 360
    return None if not_degrees or not (crs.is_geographic or crs.is_projected) else crs


def read_polygons(path: Path, layer: str, grid: Grid) -> gpd.GeoDataFrame:
    """The features of a layer that lie near ``grid``, as :func:`in_pixels` gives them."""
    with _reading(path):
        info = pyogrio.read_info(path, layer=layer, force_total_bounds=True)
        crs = _true_crs(info["crs"], info["total_bounds"])
        xs, ys = grid.transform @ (
            np.array([0, 1, 0, 1]) * grid.width,
            np.array([0, 0, 1, 1]) * grid.height,
        )
        bounds = xs.min(), ys.min(), xs.max(), ys.max()
        if crs and grid.crs:
            to_file = pyproj.Transformer.from_crs(grid.crs.wkt, crs, always_xy=True)
            bounds = to_file.transform_bounds(*bounds)
        bbox = bounds if np.isfinite(bounds).all() and bounds[0] < bounds[2] else None
        return in_pixels(gpd.read_file(path, layer=layer, bbox=bbox, on_invalid="fix"), grid)


def in_pixels(features: gpd.GeoDataFrame, grid: Grid) -> gpd.GeoDataFrame:
    """Valid single polygons, in the pixel coordinates of ``grid``. No CRS means the grid's."""
    features = features[~shapely.is_missing(features.geometry) & ~features.geometry.is_empty]
    if len(features) and grid.crs and _true_crs(features.crs, features.total_bounds):
        features = features.to_crs(grid.crs.wkt)
    shapes = shapely.force_2d(features.geometry.to_numpy())
    shapes[~np.isfinite(shapely.bounds(shapes)).all(axis=1)] = None
    shapes = shapely.transform(shapes, lambda points: moved(points, ~grid.transform))
    # The default method would make a hole of the ground where two parts of a shape overlap.
    shapes = shapely.make_valid(shapes, method="structure", keep_collapsed=False)
    collected, outer = shapely.get_parts(shapes, return_index=True)
    parts, inner = shapely.get_parts(collected, return_index=True)
    kept = shapely.area(parts) > 0
    columns = features.drop(columns=features.geometry.name).iloc[outer[inner][kept]]
    return gpd.GeoDataFrame(columns.reset_index(drop=True), geometry=parts[kept])
