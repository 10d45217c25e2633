"""Polygons as a layer of class numbers."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import shapely
from numpy.typing import NDArray

from nds3d_hub.classes import BUILDING, meaning, tidy
from nds3d_hub.errors import InputError
from nds3d_hub.labels.columns import row_classes
from nds3d_hub.labels.names import Legend
from nds3d_hub.raster.arrays import rasterize
from nds3d_hub.raster.grid import Floats, Grid
from nds3d_hub.raster.layer import LabelSource, Layer
from nds3d_hub.raster.locations import is_path
from nds3d_hub.spec import NO_DATA
from nds3d_hub.vector.files import choose_layers
from nds3d_hub.vector.geometry import Shapes, transformed
from nds3d_hub.vector.reading import in_pixels, read_area, read_layer, read_near

LAYERS_HINT = ", or several with commas if each is a class"


class PolygonLabels:
    """Polygons in the pixel coordinates of ``grid``. A smaller one lies on top of a larger one."""

    def __init__(self, shapes: Shapes, numbers: NDArray[Any], grid: Grid, name: str) -> None:
        order = np.argsort(-shapely.area(shapes), kind="stable")
        self.shapes, self.numbers = shapes[order], numbers[order]
        self.grid, self.name = grid, name
        self._index = shapely.STRtree(self.shapes)

    def outlines(self, frame: Grid) -> list[shapely.Polygon]:
        return list(
            transformed(shapely.envelope(self.shapes), ~frame.transform @ self.grid.transform)
        )

    def numbered(self, only: int | None = None) -> "PolygonLabels":
        """All polygons, or those of one class, each with a number of its own from 1."""
        shapes = self.shapes if only is None else self.shapes[self.numbers == only]
        return PolygonLabels(shapes, np.arange(len(shapes)) + 1, self.grid, self.name)

    def shapes_on(self, grid: Grid) -> Shapes:
        return np.asarray(transformed(self.shapes, ~grid.transform @ self.grid.transform))

    def read(self, grid: Grid, nearest: bool = True) -> Floats:
        near = np.sort(self._index.query(grid.outline(self.grid)))
        values = np.full((1, *grid.shape), np.nan, np.float32)
        if len(near):
            shapes = transformed(self.shapes[near], ~grid.transform @ self.grid.transform)
            rasterize(zip(shapes, self.numbers[near].tolist(), strict=True), out=values[0])
        return values


def no_labels(grid: Grid, name: str) -> PolygonLabels:
    """Labels for an image that has none."""
    return PolygonLabels(np.empty(0, object), np.empty(0), grid, name)


@dataclass(frozen=True)
class Bounded:
    """Labels within an area. What they leave open there is ``rest``."""

    labels: LabelSource
    area: PolygonLabels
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


def _on(image: Layer, shapes: Shapes, name: str) -> NDArray[np.intp]:
    """Which of the shapes reach into the image."""
    tiles = np.array(image.outlines(image.grid))
    own, other = shapely.STRtree(tiles).query(shapes, "intersects")
    inside = np.unique(own[~shapely.touches(shapes[own], tiles[other])])
    if not len(inside):
        raise InputError(
            f"The polygons of {name} and {image.name} do not overlap. Check that they show the "
            "same place, and that each has the right CRS."
        )
    return np.asarray(inside)


def open_area(source: Any, image: Layer) -> PolygonLabels:
    """Where labels are complete: a vector file, a GeoDataFrame, or ``all`` for the whole image."""
    name = str(source) if is_path(source) else "labelled_area"
    if name.lower() == "all":
        shapes = np.array(image.outlines(image.grid))
    else:
        shapes, _ = in_pixels(read_area(source, labelled=True), image.grid)
    shapes = shapes[_on(image, shapes, name)]
    return PolygonLabels(shapes, np.zeros(len(shapes)), image.grid, name)


class Drawn(NamedTuple):
    """The polygons on an image, in its pixels.

    Attributes:
        classes: Of each polygon, or NaN for one that is no label.
        name: For messages.
        how: How the classes were found, without any folder's name.
    """

    shapes: Shapes
    classes: pd.Series
    name: str
    how: str


def _read(
    source: Any, grid: Grid, layers: list[str], column: str | None, legend: Legend
) -> list[Drawn]:
    """Each chosen layer of one file or GeoDataFrame."""
    if is_path(source):
        chosen = choose_layers(source, layers, LAYERS_HINT)
        if all(layer.empty for layer in chosen.values()):
            raise InputError(f"{source} holds no polygons.")
        frames = {title: read_near(layer, grid) for title, layer in chosen.items()}
        name = str(source)
    else:
        chosen, frames, name = {}, {"labels": read_layer(source)}, "labels"
    found = []
    for title, frame in frames.items():
        frame = frame.reset_index(drop=True)
        shapes, rows = in_pixels(frame, grid)
        table = pd.DataFrame(frame.drop(columns=frame.active_geometry_name)).loc[np.unique(rows)]
        rest = (legend.get(tidy(title)) or tidy(title)) if len(frames) > 1 else BUILDING
        unsure = title in chosen and chosen[title].lacks_cpg
        wanted = column if len(table) else None
        classes, how = row_classes(table, wanted, legend, name, rest, unsure)
        if passed := len(frame) - len(table):
            how += f"; {passed:,} rows without a polygon are passed over"
        kept = np.isin(rows, classes.index)
        found.append(Drawn(shapes[kept], classes.loc[rows[kept]], name, how))
    return found


def open_polygons(
    sources: Sequence[Any], image: Layer, layers: list[str], column: str | None, legend: Legend
) -> Drawn:
    """The polygons of all files and layers that lie on an image."""
    parts = [part for each in sources for part in _read(each, image.grid, layers, column, legend)]
    name = ", ".join(dict.fromkeys(part.name for part in parts))
    shapes = np.concatenate([part.shapes for part in parts])
    inside = _on(image, shapes, name)
    classes = pd.concat([part.classes for part in parts], ignore_index=True).iloc[inside]
    # Of "tree" and "trees", the commoner spelling stands for both.
    spellings = classes.value_counts().index[::-1]
    common = {meaning(spelling): spelling for spelling in spellings}
    if not 0 < len(common) < NO_DATA - 1:
        raise InputError(
            f"The polygons of {name} have {len(common)} classes. Name the column that holds the "
            "class with --class-column, or pass --class-column none for plain footprints."
        )
    classes = classes.map({each: common[meaning(each)] for each in spellings})
    files = [Path(each).name for each in sources if is_path(each)]
    count = f"{len(inside):,} polygon{'s' * (len(inside) != 1)}" + (
        f" of {', '.join(files)}" if files else ""
    )
    how = "; ".join(dict.fromkeys(part.how for part in parts))
    if blank := classes.isna().sum():
        how += f"; {blank:,} without a class are no label"
    return Drawn(shapes[inside], classes, name, f"{count}: {how}")
