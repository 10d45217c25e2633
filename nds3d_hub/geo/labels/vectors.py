"""Polygons in any CRS and state, as valid ones in an image's pixels."""

from collections.abc import Sequence
from typing import Any

import geopandas as gpd
import numpy as np
import pyogrio
import pyproj
import shapely

from nds3d_hub.geo.grid import Grid, moved
from nds3d_hub.geo.labels.vector_files import VectorLayer, reading


def _true_crs(crs: Any, bounds: Sequence[float] | None) -> pyproj.CRS | None:
    """GeoJSON is taken for degrees unless it says otherwise, and often it does not say."""
    if not crs:
        return None
    crs = pyproj.CRS(crs).to_2d()
    not_degrees = crs.is_geographic and bounds is not None and np.abs(bounds).max() > 360
    return None if not_degrees or not (crs.is_geographic or crs.is_projected) else crs


def read_polygons(layer: VectorLayer, grid: Grid) -> gpd.GeoDataFrame:
    """The features of a layer that lie near ``grid``, as :func:`in_pixels` gives them."""
    with reading(layer.path):
        info = pyogrio.read_info(layer.address, layer=layer.name, force_total_bounds=True)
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
        features = pyogrio.read_dataframe(layer.address, layer.name, bbox=bbox, on_invalid="fix")
    return in_pixels(features, grid)


def in_pixels(features: gpd.GeoDataFrame | gpd.GeoSeries, grid: Grid) -> gpd.GeoDataFrame:
    """Valid single polygons, in the pixel coordinates of ``grid``. No CRS means the grid's."""
    if isinstance(features, gpd.GeoSeries):
        features = gpd.GeoDataFrame(geometry=features)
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
