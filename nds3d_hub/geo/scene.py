"""The one way from raster files to a model's input."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import shapely

from nds3d_hub.errors import InputError, MissingInputError
from nds3d_hub.geo import colour
from nds3d_hub.geo.bands import name_bands, parse_bands
from nds3d_hub.geo.blocks import Blocks
from nds3d_hub.geo.files import RasterFile, Source, describe, list_files
from nds3d_hub.geo.grid import Box, Flags, Floats, Grid, Labels
from nds3d_hub.geo.heights import Heights, height_band, open_heights
from nds3d_hub.geo.imagery import open_image
from nds3d_hub.geo.layer import Decoder, LabelSource, Layer
from nds3d_hub.geo.placement import place
from nds3d_hub.geo.resample import resample
from nds3d_hub.geo.survey import MAX_SIDE_PX, check_size, survey
from nds3d_hub.spec import NO_DATA, Inputs

logger = logging.getLogger(__name__)

BLOCK_PX = 512
MAX_COARSENESS = 4


@dataclass(frozen=True)
class Patch:
    """A window of a scene.

    Attributes:
        image: Channels x rows x columns: bands from 0 to 255, then height in metres. Never NaN.
        valid: Where the scene has data. Elsewhere the bands and an nDSM are 0.
    """

    image: Floats
    valid: Flags


def _class_numbers(file: RasterFile, box: Box) -> Floats:
    numbers = file.numbers(box)
    numbers[numbers == NO_DATA] = np.nan
    return numbers


class Scene:
    """An image, heights and labels on any grids, read as windows of one grid.

    What a pixel holds does not depend on the window that it is read in.

    Args:
        image: A file, a list of files or a folder of tiles, as is every other layer.
        bands: A name for each band of the image, in the file's order. One may be ``ndsm``.
        dsm: The surface. Without ``dtm``, the terrain under it is estimated.
        dtm: The terrain.
        ndsm: The height above ground.
        labels: Class numbers, or whatever ``decode_labels`` turns into them.
        gsd: The pixel size in metres, for files without a CRS.
        height_unit: ``m``, ``dm``, ``cm``, ``ft``, ``us-ft`` or metres per unit, for files that
            do not say.
        like: What to give, usually ``model.spec``. By default all bands and the nDSM, with the
            files' own colours and resolution.
        match_colours: Whether to match the bands to the reference colours of ``like``.
        check_roles: Whether to refuse an nDSM without ground near 0, and a DSM that does not
            rest on its DTM, and to warn of a height that covers only part of the image. A tile
            of nothing but forest or water can look like either fault.
        max_side_px: A larger scene is refused.

    Attributes:
        grid: The north-up grid with square pixels that windows are read on.
        source_grid: The image's own grid, or without an image the height's.
        inputs: What the channels hold.
        colour_match: The correction that reading applies, if any.
    """

    def __init__(
        self,
        image: Source | None = None,
        *,
        bands: str | Sequence[str] | None = None,
        dsm: Source | None = None,
        dtm: Source | None = None,
        ndsm: Source | None = None,
        labels: Source | LabelSource | None = None,
        decode_labels: Decoder = _class_numbers,
        gsd: float | None = None,
        height_unit: str | float | None = None,
        like: Inputs | None = None,
        match_colours: bool = True,
        check_roles: bool = True,
        max_side_px: int = MAX_SIDE_PX,
    ) -> None:
        given = {"image": image, "ndsm": ndsm, "dsm": dsm, "dtm": dtm}
        self.labels: LabelSource | None = None
        if isinstance(labels, LabelSource):
            self.labels = labels
        else:
            given["labels"] = labels
        paths = {role: list_files(source) for role, source in given.items() if source is not None}
        self.paths: list[Path] = [path for group in paths.values() for path in group]
        if like and like.height is None:
            paths = {role: paths[role] for role in ("image", "labels") if role in paths}
        if not paths.keys() & {"image", "ndsm", "dsm"}:
            raise MissingInputError(
                "The model needs an image."
                if like and like.bands
                else "Give an image or a height.",
                height=dsm is not None or ndsm is not None,
            )
        files = place({role: list(map(describe, group)) for role, group in paths.items()}, gsd)
        named = parse_bands(bands) if bands else None
        names = {file.path: name_bands(file, named) for file in files.get("image", [])}
        height_bands = _height_bands(files, names)

        self.image: Layer | None = None
        held: tuple[str, ...] = ()
        if "image" in files:
            wanted = like.bands if like else None
            has_height = bool(height_bands) or dsm is not None or ndsm is not None
            self.image, held = open_image(files["image"], names, wanted, has_height, max_side_px)
        self.inputs = like or Inputs(bands=held, height="ndsm" if height_bands else None)
        if self.inputs.bands and not self.image:
            raise MissingInputError("The model needs an image.", height=True)
        if self.inputs.height and not height_bands:
            raise MissingInputError(
                "The model needs a height: give ndsm, dsm with dtm, or dsm alone.", held
            )
        heights = open_heights(height_bands, height_unit) if self.inputs.height else {}
        if "labels" in files:
            self.labels = Layer(files["labels"], decode_labels, 1)

        self.lead = self.image or heights.get("ndsm") or heights["dsm"]
        self.source_grid = self.lead.grid
        self.grid = self.source_grid.upright(self.inputs.gsd_m)
        self._check_grids(heights, max_side_px, check_roles)
        sample = survey(self.lead, self.grid)
        if not sample.cells:
            raise InputError(f"{self.lead.name} holds no data: every pixel is nodata.")
        self.heights = None
        if kind := self.inputs.height:
            self.heights = Heights(
                heights, kind, self.inputs.terrain, self.grid, sample, check_roles
            )

        self._to_255 = 1.0
        self.histogram: colour.Histogram = np.zeros((0, 1))
        self.colour_match: colour.ColourMatch | None = None
        if self.inputs.bands:
            if self.lead.files[0].dtype != "uint8":
                self._to_255 = 255 / colour.full_scale(sample.pixels)
            self.histogram = colour.histogram(sample.pixels * self._to_255, sample.weight)
        if match_colours and (reference := self.inputs.reference_colours):
            own = colour.percentiles([self.histogram])
            self.colour_match = colour.ColourMatch.between(own, reference)
        self._pixels = Blocks(self.grid.box, BLOCK_PX, self.inputs.channels + 1)
        self._labels = Blocks(self.grid.box, BLOCK_PX, 1)

    def read(self, box: Box | None = None) -> Patch:
        """A window of ``grid``, by default all of it. What lies past the edges has no data."""
        box = box or self.grid.box
        values = self._pixels.read(box, self._read_block)
        image, valid = values[:-1], values[-1] == 1
        bands = image[: len(self.inputs.bands)]
        if self.colour_match:
            self.colour_match.apply(bands)
        np.clip(bands, 0, 255, out=bands)
        if self.inputs.height == "sdsm":
            # Zeros beside a surface 250 m above the sea would be a cliff.
            bands[:, ~valid] = 0
            image[-1] = _extended(image[-1], box, self.grid.box)
        elif not valid.all():
            image[:, ~valid] = 0
        return Patch(image, valid)

    def read_labels(self, box: Box | None = None) -> Labels:
        """The labels in a window of ``grid``, with 255 where there are none."""
        values = self._labels.read(
            box or self.grid.box, lambda block: self.label_layer.read(self.grid.cut(block), True)
        )
        return np.asarray(np.nan_to_num(values[0], nan=NO_DATA), np.uint8)

    def labels_on(self, grid: Grid) -> Labels:
        """The labels on any grid, usually their own."""
        values = self.label_layer.read(grid, nearest=True)[0]
        return np.asarray(np.nan_to_num(values, nan=NO_DATA), np.uint8)

    def valid_on(self, grid: Grid) -> Flags:
        """Where the scene has data, on any grid."""
        if box := grid.aligned_box(self.grid):
            return np.asarray(self._pixels.read(box, self._read_block)[-1] == 1)
        if self.image is None:
            box = grid.box_in(self.grid).grown(1)
            known = self._pixels.read(box, self._read_block)[-1:]
            return np.asarray(resample(known, self.grid.cut(box), grid, nearest=True)[0] == 1)
        valid: Flags = ~np.isnan(self.image.read(grid, nearest=True)[0])
        return valid & self.heights.covers(grid) if self.heights else valid

    @property
    def label_layer(self) -> LabelSource:
        if self.labels is None:
            raise InputError(f"{self.lead.name} has no labels.")
        return self.labels

    def _read_block(self, box: Box) -> Floats:
        """The channels before colour matching, and validity as one more."""
        grid = self.grid.cut(box)
        values = np.zeros((self.inputs.channels + 1, *box.shape), np.float32)
        valid = None
        if self.image:
            stored = self.image.read(grid)
            valid = ~np.isnan(stored[0])
            count = len(self.inputs.bands)
            np.multiply(stored[:count], self._to_255, out=values[:count], where=valid)
        if self.heights and (valid is None or valid.any() or self.inputs.height == "sdsm"):
            values[-2], known = self.heights.read(box)
            valid = (known if valid is None else valid) & self.heights.covers(grid)
        values[-1] = valid
        return values

    def _check_grids(self, heights: dict[str, Layer], max_side_px: int, warn: bool) -> None:
        sharp = [self.image if self.inputs.bands else None, heights.get("ndsm"), heights.get("dsm")]
        for layer in filter(None, sharp):
            own_m = max(file.grid.gsd_m for file in layer.files)
            if self.inputs.gsd_m and own_m > MAX_COARSENESS * self.inputs.gsd_m * 1.001:
                raise InputError(
                    f"{layer.name} has pixels of {own_m:.3g} m, over {MAX_COARSENESS} times "
                    f"coarser than the model's {self.inputs.gsd_m:g} m. Use finer data."
                )
        check_size(self.lead, self.grid, max_side_px)
        ground = shapely.union_all(self.lead.outlines(self.grid))
        rasters = [layer for layer in (*heights.values(), self.labels) if isinstance(layer, Layer)]
        for layer in rasters:
            shared = ground.intersection(shapely.union_all(layer.outlines(self.grid))).area
            if shared < 1:
                raise InputError(
                    f"{layer.name} and {self.lead.name} do not overlap. Check that they show the "
                    "same place, and that each has the right CRS."
                )
            if warn and layer is not self.labels and shared < 0.95 * ground.area:
                logger.warning(
                    "%s covers %.0f %% of %s. The rest has no data.",
                    *(layer.name, 100 * shared / ground.area, self.lead.name),
                )


def _height_bands(
    files: dict[str, list[RasterFile]], names: dict[Path, tuple[str, ...]]
) -> dict[str, list[tuple[RasterFile, int]]]:
    """The file and band of each height that is given."""
    if "dtm" in files and "dsm" not in files:
        raise InputError("A DTM is of use only with a DSM. Give dsm too, or leave dtm out.")
    if "ndsm" in files and "dsm" in files:
        raise InputError("Both ndsm and dsm are given. Give one of them.")
    bands = {
        role: [(file, height_band(file)) for file in files[role]]
        for role in files
        if role in ("ndsm", "dsm", "dtm")
    }
    inside = [
        (file, names[file.path].index("ndsm"))
        for file in files.get("image", [])
        if "ndsm" in names[file.path]
    ]
    return bands or ({"ndsm": inside} if inside else {})


def _extended(values: Floats, box: Box, extent: Box) -> Floats:
    """Repeat the edge of ``extent`` over the part of ``box`` that lies outside it."""
    inside = box.clipped(extent)
    if inside.empty:
        return np.zeros_like(values)
    top, left, bottom, right = inside.relative_to(box)
    margins = (top, box.shape[0] - bottom), (left, box.shape[1] - right)
    return np.pad(values[top:bottom, left:right], margins, mode="edge")
