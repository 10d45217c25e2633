"""The height of a scene: checked, above ground where asked, and without holes."""

import math

import numpy as np
from rasterio.features import geometry_mask
from rasterio.fill import fillnodata

from nds3d_hub.errors import InputError
from nds3d_hub.geo.files import RasterFile
from nds3d_hub.geo.grid import Box, Flags, Floats, Grid
from nds3d_hub.geo.height_checks import check_ndsm, check_pair, checked_sample, joined
from nds3d_hub.geo.height_decode import HeightDecoder
from nds3d_hub.geo.layer import Layer
from nds3d_hub.geo.resample import resample
from nds3d_hub.geo.survey import Survey
from nds3d_hub.geo.terrain import EstimatedTerrain
from nds3d_hub.geo.units import height_units_m
from nds3d_hub.spec import HeightKind, Terrain

# A hole in the surface is filled from its rim, as far as a roof is likely to go on.
FILL_REACH_M = 10
# Terrain models often have holes under whole buildings. Those are bridged on a coarse grid.
BRIDGE_CELL_M, BRIDGE_REACH_M = 4, 240
# Height files often end a pixel or two short of the image.
EDGE_REACH_M = 2


def height_band(file: RasterFile) -> int:
    """The band of a height file that holds the height."""
    if file.count > 2 or (file.count == 2 and file.tags[1] != "alpha"):
        raise InputError(
            f"{file.path} has {file.count} bands, and a height file has one. If the height is a "
            "band of the image, name that band ndsm in --bands."
        )
    return 0


def open_heights(
    bands: dict[str, list[tuple[RasterFile, int]]], height_unit: str | float | None
) -> dict[str, Layer]:
    """A layer in metres for each of ``ndsm``, ``dsm`` and ``dtm`` that is given."""
    units_m = height_units_m([pair for pairs in bands.values() for pair in pairs], height_unit)
    return {
        role: Layer(
            [file for file, _ in pairs],
            HeightDecoder({file.path: (band, units_m[file.path, band]) for file, band in pairs}),
            channels=1,
        )
        for role, pairs in bands.items()
    }


class Heights:
    """One channel in metres, from an nDSM, a DSM with its DTM, or a DSM alone.

    Attributes:
        source: Where the channel comes from, in words.
    """

    def __init__(
        self,
        layers: dict[str, Layer],
        kind: HeightKind,
        terrain: Terrain,
        grid: Grid,
        survey: Survey,
        check_roles: bool,
    ) -> None:
        self.kind = kind
        self.grid = grid
        self.layers = layers
        samples = {role: checked_sample(role, layer, survey) for role, layer in layers.items()}
        self.surface = layers.get("ndsm") or layers["dsm"]
        self.ground: Layer | EstimatedTerrain | None = None
        self.level_m = 0.0
        if "ndsm" in layers:
            self.source = "nDSM as given"
        elif kind == "sdsm":
            self.source = "DSM as given"
            self.level_m = float(np.nanmedian(joined(samples["dsm"])))
        elif "dtm" in layers:
            self.source, self.ground = "DSM minus DTM", layers["dtm"]
        else:
            self.source = "DSM minus estimated terrain"
            self.ground = EstimatedTerrain(self.surface, terrain)
        if check_roles and "ndsm" in layers:
            check_ndsm(self.surface, samples["ndsm"])
        if check_roles and "dtm" in layers:
            check_pair(self.surface, layers["dtm"], joined(samples["dsm"]) - joined(samples["dtm"]))

    def read(self, box: Box) -> tuple[Floats, Flags]:
        """The heights, and where they are measured or filled from close by."""
        reach_px = math.ceil(FILL_REACH_M / self.grid.gsd_m)
        metres = self.measured(self.grid.cut(box))
        if np.isnan(metres).any():
            around = box.grown(reach_px).clipped(self.grid.box)
            metres = _filled(self.measured(self.grid.cut(around)), reach_px)[box.within(around)]
        known = ~np.isnan(metres)
        if self.kind == "sdsm" and not known.all():
            metres = np.where(known, metres, self._bridged(self.surface, self.grid.cut(box)))
        if not known.all():
            metres = np.nan_to_num(metres, nan=self.level_m)
        return (np.maximum(metres, 0) if self.kind == "ndsm" else metres), known

    def covers(self, grid: Grid) -> Flags:
        """Where ``grid`` lies within the height files. Beyond them there is nothing to fill."""
        covered = np.ones(grid.shape, bool)
        for layer in self.layers.values():
            reach_px = math.ceil(max(EDGE_REACH_M, layer.grid.gsd_m) / grid.gsd_m)
            outlines = [
                layer.files[number].grid.outline(grid).buffer(reach_px, join_style="mitre")
                for number in layer.files_near(grid, reach_px)
            ]
            if not outlines:
                return ~np.ones(grid.shape, bool)
            whole = grid.outline(grid)
            if not any(outline.contains(whole) for outline in outlines):
                covered &= geometry_mask(outlines, grid.shape, (1, 0, 0, 0, 1, 0), invert=True)
        return covered

    def measured(self, grid: Grid) -> Floats:
        """The heights on any grid, with NaN in the holes of the surface."""
        metres: Floats = self.surface.read(grid)[0]
        if self.ground is None or np.isnan(metres).all():
            return metres
        ground = self.ground.read(grid)[0]
        if isinstance(self.ground, Layer) and (np.isnan(ground) & ~np.isnan(metres)).any():
            ground = np.where(np.isnan(ground), self._bridged(self.ground, grid), ground)
        metres -= ground
        return metres

    def _bridged(self, layer: Layer, fine: Grid) -> Floats:
        coarse = self.grid.upright(BRIDGE_CELL_M)
        reach_px = BRIDGE_REACH_M // BRIDGE_CELL_M
        around = coarse.cut(fine.box_in(coarse).grown(reach_px))
        bridged: Floats = resample(_filled(layer.read(around)[0], reach_px)[None], around, fine)[0]
        return bridged


def _filled(metres: Floats, reach_px: int) -> Floats:
    return np.asarray(fillnodata(metres, ~np.isnan(metres), max_search_distance=reach_px))
