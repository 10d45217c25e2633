"""A GeoPackage of buildings with their heights, written while the map is made."""

import warnings
from pathlib import Path

import numpy as np
import pyogrio.raw
import shapely
from pyogrio.errors import DataLayerError, DataSourceError

from nds3d_hub.errors import OutputError
from nds3d_hub.geo.grid import Grid
from nds3d_hub.geo.heights import Heights
from nds3d_hub.inference.pieces import Piece
from nds3d_hub.inference.tracing import MIN_AREA_M2, Building, Tracer

TOLERANCE_M = 0.4
# The highest pixel is often a chimney, a mast or a branch.
TOP_SHARE = 0.99
BATCH = 2000


class BuildingWriter:
    """Takes the pieces of a map on ``grid``, in which buildings have the class ``number``."""

    def __init__(self, path: Path, grid: Grid, number: int, heights: Heights | None) -> None:
        self.path, self.grid, self.number, self.heights = path, grid, number, heights
        self.count = 0
        self._tracer = Tracer(grid)
        self._waiting: list[Building] = []

    def add(self, piece: Piece) -> None:
        mask = piece.classes == self.number
        if not mask.any():
            return
        metres = self.heights.measured(self.grid.cut(piece.box)) if self.heights else None
        self._waiting += self._tracer.add(
            piece.box, mask, piece.settled_row, piece.confidence, metres
        )
        if len(self._waiting) >= BATCH:
            self._write()

    def close(self) -> None:
        self._waiting += self._tracer.finish()
        self._write()

    def _simplified(self, outline: shapely.Geometry) -> shapely.Polygon:
        gsd_m = self.grid.gsd_m
        # Where the pieces were cut must not decide which corners are kept.
        polygon = max(shapely.get_parts(outline), key=lambda part: part.area)
        polygon = polygon.normalize().simplify(0).normalize()
        yards = [
            ring
            for ring in polygon.interiors
            if shapely.Polygon(ring).area * gsd_m**2 >= MIN_AREA_M2
        ]
        polygon = shapely.Polygon(polygon.exterior, yards)
        for shape in (polygon.simplify(max(TOLERANCE_M / gsd_m, 0.9)), polygon):
            placed = shapely.affinity.affine_transform(shape, self.grid.transform.to_shapely())
            # A small building can lose a corner, and with it half its area.
            if placed.is_valid and abs(shape.area / polygon.area - 1) < 0.15:
                return placed
        # Rings that touch in a point can cross once they are rounded to map coordinates.
        return max(shapely.get_parts(placed.buffer(0)), key=lambda part: part.area)

    def _write(self) -> None:
        buildings, self._waiting = self._waiting, []
        polygons = np.array([self._simplified(each.outline) for each in buildings], object)
        columns = {
            "area_m2": (shapely.area(polygons) * np.prod(self.grid.units_m)).round(2),
            "height_median_m": np.round([each.height_m(0.5) for each in buildings], 2),
            "height_top_m": np.round([each.height_m(TOP_SHARE) for each in buildings], 2),
            "confidence": np.round([each.confidence / each.outline.area for each in buildings], 3),
        }
        try:
            with warnings.catch_warnings():
                warnings.filterwarnings("ignore", "'crs' was not provided")
                pyogrio.raw.write(
                    self.path,
                    shapely.to_wkb(polygons),
                    list(columns.values()),
                    list(columns),
                    layer="buildings",
                    driver="GPKG",
                    geometry_type="Polygon",
                    crs=self.grid.crs.wkt if self.grid.crs else None,
                    append=self.path.exists(),
                )
            self.count += len(buildings)
            whole = pyogrio.read_info(self.path)["features"] == self.count
        except (DataSourceError, DataLayerError):
            whole = False
        if not whole:
            raise OutputError(f"Cannot write {self.path.name}. Is the disk full?")
