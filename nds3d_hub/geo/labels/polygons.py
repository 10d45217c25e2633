"""Polygons as a layer of class numbers."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import geopandas as gpd
import numpy as np
import pandas as pd
import shapely
from affine import Affine
from numpy.typing import NDArray
from rasterio.features import rasterize

from nds3d_hub.classes import BUILDING, meaning, tidy
from nds3d_hub.errors import InputError
from nds3d_hub.geo.grid import Floats, Grid, moved
from nds3d_hub.geo.labels.columns import class_column
from nds3d_hub.geo.labels.vector_files import Layers, is_vector, polygon_layers
from nds3d_hub.geo.labels.vectors import in_pixels, read_polygons
from nds3d_hub.geo.layer import LabelSource, Layer
from nds3d_hub.spec import NO_DATA

logger = logging.getLogger(__name__)

Shapes = NDArray[np.object_]


def _moved(shapes: Shapes, transform: Affine) -> Shapes:
    return np.asarray(shapely.transform(shapes, lambda points: moved(points, transform)))


class Polygons:
    """Polygons in the pixel coordinates of ``grid``. A smaller one lies on top of a larger one."""

    def __init__(self, shapes: Shapes, numbers: NDArray[Any], grid: Grid, name: str) -> None:
        order = np.argsort(-shapely.area(shapes), kind="stable")
        self.shapes, self.numbers = shapes[order], numbers[order]
        self.grid, self.name = grid, name
        self._index = shapely.STRtree(self.shapes)

    def outlines(self, frame: Grid) -> list[shapely.Polygon]:
        return list(_moved(shapely.envelope(self.shapes), ~frame.transform @ self.grid.transform))

    def numbered(self, only: int | None = None) -> "Polygons":
        """All polygons, or those of one class, each with a number of its own from 1."""
        shapes = self.shapes if only is None else self.shapes[self.numbers == only]
        return Polygons(shapes, np.arange(len(shapes)) + 1, self.grid, self.name)

    def shapes_on(self, grid: Grid) -> Shapes:
        return _moved(self.shapes, ~grid.transform @ self.grid.transform)

    def read(self, grid: Grid, nearest: bool = True) -> Floats:
        near = np.sort(self._index.query(grid.outline(self.grid)))
        values = np.full((1, *grid.shape), np.nan, np.float32)
        if len(near):
            shapes = _moved(self.shapes[near], ~grid.transform @ self.grid.transform)
            rasterize(zip(shapes, self.numbers[near].tolist(), strict=True), out=values[0])
        return values


def no_labels(grid: Grid, name: str) -> Polygons:
    """Labels for an image that has none."""
    return Polygons(np.empty(0, object), np.empty(0), grid, name)


@dataclass(frozen=True)
class Bounded:
    """Labels within an area. What they leave open there is ``rest``."""

    labels: LabelSource
    area: Polygons
    rest: float

    @property
    def grid(self) -> Grid:
        return self.labels.grid

    @property
    def name(self) -> str:
        return self.labels.name

    def outlines(self, frame: Grid) -> list[shapely.Polygon]:
        return self.area.outlines(frame)

    def read(self, grid: Grid, nearest: bool = True) -> Floats:
        values = np.nan_to_num(self.labels.read(grid, True), nan=self.rest)
        values[np.isnan(self.area.read(grid))] = np.nan
        return values


def _on(image: Layer, features: gpd.GeoDataFrame, name: str) -> gpd.GeoDataFrame:
    shapes = features.geometry.to_numpy()
    tiles = np.array(image.outlines(image.grid))
    own, other = shapely.STRtree(tiles).query(shapes, "intersects")
    inside = np.unique(own[~shapely.touches(shapes[own], tiles[other])])
    if not len(inside):
        raise InputError(
            f"The polygons of {name} and {image.name} do not overlap. Check that they show the "
            "same place, and that each has the right CRS."
        )
    return features.iloc[inside]


def open_area(source: Any, image: Layer) -> Polygons:
    """Where labels are complete: a vector file, a GeoDataFrame, or ``all`` for the whole image."""
    name = "labelled_area"
    if isinstance(source, str) and source.lower() == "all":
        features = gpd.GeoDataFrame(geometry=image.outlines(image.grid))
    elif isinstance(source, gpd.GeoDataFrame | gpd.GeoSeries):
        features = in_pixels(source, image.grid)
    elif not is_vector(source):
        raise InputError(
            "labelled_area is all, one file of polygons such as a GeoPackage, or a GeoDataFrame."
        )
    else:
        path = Path(source).expanduser()
        others, areas = polygon_layers(path)
        if len(areas or others) > 1:
            raise InputError(
                f"{path} has the layers {', '.join(areas or others)}. Name one of them "
                "labelled_area, or save it in a file of its own."
            )
        (layer,) = (areas or others).values()
        name, features = str(path), read_polygons(layer, image.grid)
    shapes = _on(image, features, name).geometry.to_numpy()
    return Polygons(shapes, np.zeros(len(shapes)), image.grid, name)


def _chosen_layers(path: Path, wanted: Sequence[str]) -> Layers:
    layers, areas = polygon_layers(path)
    if not wanted and len(layers or areas) == 1:
        return layers or areas
    by_name = {tidy(name): (name, layer) for name, layer in (layers | areas).items()}
    if wanted and all(tidy(name) in by_name for name in wanted):
        return dict(by_name[tidy(name)] for name in wanted)
    raise InputError(
        f"{path} has polygons in the layers {', '.join(layers | areas)}. Choose one with --layer, "
        "or several with commas if each is a class."
    )


def open_polygons(
    sources: Sequence[Any], image: Layer, layers: Sequence[str], column: str | None
) -> tuple[Shapes, pd.Series, str]:
    """The polygons on an image, the class of each, and a name for messages."""
    tables, names = [], []
    for source in sources:
        if isinstance(source, gpd.GeoDataFrame | gpd.GeoSeries):
            names.append("labels")
            read = {"labels": in_pixels(source, image.grid)}
        else:
            path = Path(source).expanduser()
            names.append(str(path))
            chosen = _chosen_layers(path, layers)
            read = {name: read_polygons(layer, image.grid) for name, layer in chosen.items()}
        for layer, features in read.items():
            classes = class_column(features, column, names[-1]) if len(features) else None
            if classes is None:
                classes = tidy(layer) if len(read) > 1 else BUILDING
            tables.append(features[["geometry"]].assign(name=classes))
    name = ", ".join(names)
    features = _on(image, pd.concat(tables), name)
    if missing := features["name"].isna().sum():
        logger.warning("%d polygons of %s have no class, and stay unlabelled.", missing, name)
    # Of "tree" and "trees", the commoner spelling stands for both.
    spellings = features["name"].value_counts().index[::-1]
    common = {meaning(spelling): spelling for spelling in spellings}
    if not 0 < len(common) < NO_DATA - 1:
        raise InputError(
            f"The polygons of {name} have {len(common)} classes. Name the column that holds the "
            "class with --class-column, or pass --class-column none for plain footprints."
        )
    classes = features["name"].map({each: common[meaning(each)] for each in spellings})
    return features.geometry.to_numpy(), classes, name
