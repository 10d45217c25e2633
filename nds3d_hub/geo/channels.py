"""Image and height on one grid, as the channels of a model's input."""

import logging

import numpy as np
import shapely

from nds3d_hub.errors import InputError
from nds3d_hub.geo import colour
from nds3d_hub.geo.blocks import BlockCache, Blocks
from nds3d_hub.geo.grid import Box, Flags, Floats, Grid
from nds3d_hub.geo.heights import Heights
from nds3d_hub.geo.layer import Layer
from nds3d_hub.geo.survey import check_size, survey
from nds3d_hub.spec import Inputs

logger = logging.getLogger(__name__)

BLOCK_PX = 512
# How many times the model's pixel the files' may be. A model with optional inputs has learnt more.
MAX_COARSENESS, MAX_OPTIONAL_COARSENESS = 4, 5
# National surface models come in up to this size, and still show houses.
USUAL_HEIGHT_GSD_M = 2.5


class Channels:
    """The pixels of a scene for one kind of input, before colour matching.

    Args:
        image: The image's layer, and the name of each of its channels.
        heights: A layer in metres for each of ``ndsm``, ``dsm`` and ``dtm`` that is used.

    Attributes:
        lead: The layer whose ground is the scene's: the image, or else the surface.
        bands: Those bands of ``inputs`` that the image has.
        histogram: Of each band of ``inputs``. It is empty for one that is absent.
    """

    def __init__(
        self,
        inputs: Inputs,
        image: tuple[Layer, tuple[str, ...]] | None,
        heights: dict[str, Layer],
        check_roles: bool,
        max_side_px: int,
    ) -> None:
        self.inputs = inputs
        self.image, self.bands = image or (None, ())
        self.lead = self.image or heights.get("ndsm") or heights["dsm"]
        self.grid = self.lead.grid.upright(inputs.gsd_m)
        self._check_sharpness(heights)
        check_size(self.lead, self.grid, max_side_px)
        for layer in heights.values():
            if (share := self.overlap(layer)) < 0.95 and check_roles:
                logger.warning("%s covers %.0f %% of %s.", layer.name, 100 * share, self.lead.name)
        sample = survey(self.lead, self.grid)
        if not sample.cells:
            raise InputError(f"{self.lead.name} holds no data: every pixel is nodata.")
        self.heights = None
        if inputs.height and heights:
            self.heights = Heights(
                heights, inputs.height, inputs.terrain, self.grid, sample, check_roles
            )

        self._numbers = [inputs.bands.index(name) for name in self.bands]
        self._to_255 = 1.0
        self.histogram = colour.empty_histogram(len(inputs.bands))
        if self.bands:
            if self.lead.files[0].dtype != "uint8":
                self._to_255 = 255 / colour.full_scale(sample.pixels)
            counts = colour.histogram(sample.pixels * self._to_255, sample.weight)
            self.histogram[self._numbers] = counts
        self._blocks = Blocks(self.grid.box, BLOCK_PX, inputs.channels + 1)

    def overlap(self, layer: Layer) -> float:
        """The share of the scene that a layer's files cover. None at all is refused."""
        ground = shapely.union_all(self.lead.outlines(self.grid))
        shared = ground.intersection(shapely.union_all(layer.outlines(self.grid))).area
        if shared < 1:
            raise InputError(
                f"{layer.name} and {self.lead.name} do not overlap. Check that they show the "
                "same place, and that each has the right CRS."
            )
        return float(shared / ground.area)

    def read(self, box: Box, cache: BlockCache) -> tuple[Floats, Flags, Flags]:
        """The channels in a window of ``grid``, where the image has data, and where the height has.

        Without an image, or without a height, that one has data nowhere.
        """
        values = self._blocks.read(box, self._read_block, cache)
        state = values[-1]
        return values[:-1], (state == 1) | (state == 3), state >= 2

    def _read_block(self, box: Box) -> Floats:
        """The channels, and one more with 1 for image, 2 for height, and 3 for both."""
        grid = self.grid.cut(box)
        values = np.zeros((self.inputs.channels + 1, *box.shape), np.float32)
        if self.image:
            stored = self.image.read(grid)
            values[-1] = seen = ~np.isnan(stored[0])
            for number, band in zip(self._numbers, stored, strict=False):
                np.multiply(band, self._to_255, out=values[number], where=seen)
        wanted_alone = not self.image or self.inputs.optional or self.inputs.height == "sdsm"
        if self.heights and (wanted_alone or values[-1].any()):
            values[-2], known = self.heights.read(box)
            values[-1] += 2 * (self.height_on(grid) & (known | self._fills_wide_holes))
        return values

    @property
    def _fills_wide_holes(self) -> bool:
        return self.image is not None and not self.inputs.optional

    def height_on(self, grid: Grid) -> Flags:
        """Where the height is known, on any grid."""
        return self.heights.covers(grid) if self.heights else np.zeros(grid.shape, bool)

    def _check_sharpness(self, heights: dict[str, Layer]) -> None:
        if not self.inputs.gsd_m:
            return
        times = MAX_OPTIONAL_COARSENESS if self.inputs.optional else MAX_COARSENESS
        limit_m = times * self.inputs.gsd_m
        limits_m = [(self.image, limit_m)] if self.image and self.bands else []
        if surface := heights.get("ndsm") or heights.get("dsm"):
            limits_m.append((surface, max(limit_m, USUAL_HEIGHT_GSD_M)))
        for layer, most_m in limits_m:
            if (own_m := max(file.grid.gsd_m for file in layer.files)) > most_m * 1.001:
                raise InputError(
                    f"{layer.name} has pixels of {own_m:.3g} m, over "
                    f"{most_m / self.inputs.gsd_m:.2g} times coarser than the model's "
                    f"{self.inputs.gsd_m:g} m. Use data of {most_m:.3g} m or finer."
                )
