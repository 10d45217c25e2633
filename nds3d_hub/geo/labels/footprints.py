"""The background around footprints, when nobody has said where they are complete.

A house without a footprint must not be taught as background. So background is only the ground near
footprints that is unlike the labelled roofs: too low, too green or too rough.
"""

import logging
import math

import numpy as np
import shapely
from numpy.typing import NDArray
from scipy import ndimage

from nds3d_hub.geo.blocks import Blocks
from nds3d_hub.geo.grid import Box, Flags, Floats, Grid
from nds3d_hub.geo.layer import LabelSource
from nds3d_hub.geo.resample import resample
from nds3d_hub.geo.scene import Scene
from nds3d_hub.geo.survey import covered_cells

logger = logging.getLogger(__name__)

GSD_M = 0.5
REACH_M = 50
# Without a height, ground that is not green is told from a roof by its colour, and only this near.
YARD_M = 10
RAISED_M = 2.0
SMALLEST_HOUSE_M, EAVES_M = 2.5, 1.0
# Roofs are rarely this green, so greener ground is plants however few roofs are labelled.
_GREEN = {"nir": (0.15, 0.35), "rgb": (0.04, 0.12)}
_ROUGH_M = (0.5, 1.0)
_SAMPLE_PX, _SAMPLES, _LEVELS = 128, 48, 12


class Footprints:
    """1 in a footprint, 0 on what is surely no building, and no label elsewhere.

    Args:
        marked: Has a value in the footprints, and none outside.
        scene: The user's files at about ``GSD_M``, so that no model changes the labels.
    """

    def __init__(self, marked: LabelSource, scene: Scene) -> None:
        self.marked, self.scene = marked, scene
        self.grid, self.name = marked.grid, marked.name
        self._blocks = Blocks(scene.grid.box, 512, 1)
        bands = set(scene.inputs.bands)
        self._index = "rgb" if {"red", "green", "blue"} <= bands else None
        if {"nir", "red"} <= bands:
            self._index = "nir"
        self._learn_roofs()

    def outlines(self, frame: Grid) -> list[shapely.Polygon]:
        reach_px = REACH_M / frame.gsd_m
        bounds = shapely.bounds(self.marked.outlines(frame)) + np.array([-1, -1, 1, 1]) * reach_px
        return list(shapely.box(*bounds.T))

    def read(self, grid: Grid, nearest: bool = True) -> Floats:
        own = self.scene.grid
        box = grid.box_in(own).grown(1)
        values = resample(self._blocks.read(box, self._background), own.cut(box), grid, True)
        values[~np.isnan(self.marked.read(grid, True))] = 1
        return values

    def _px(self, metres: float) -> int:
        return math.ceil(metres / self.scene.grid.gsd_m)

    def _inside(self, box: Box) -> Flags:
        return np.asarray(~np.isnan(self.marked.read(self.scene.grid.cut(box), True)[0]))

    def _looks(self, image: Floats) -> Floats:
        """Greenness, roughness and the number of the colour. What the files lack is 0."""
        band = dict(zip(self.scene.inputs.bands, image, strict=False))
        size = self._px(SMALLEST_HOUSE_M)
        looks = np.zeros((3, *image.shape[1:]), np.float32)
        if self._index == "nir":
            looks[0] = (band["nir"] - band["red"]) / (band["nir"] + band["red"] + 1)
        elif self._index:
            total = band["red"] + band["green"] + band["blue"]
            looks[0] = (3 * band["green"] - total) / (total + 1)
        looks[0] = ndimage.uniform_filter(looks[0], size)
        if self.scene.inputs.height and self._index != "nir":
            # Infrared tells trees better. The median is blind to ridges and eaves, which are lines.
            bumps = np.abs(image[-1] - ndimage.uniform_filter(image[-1], 3))
            looks[1] = 4 * ndimage.median_filter(bumps, size)
        for values in list(band.values())[:3]:
            looks[2] = looks[2] * _LEVELS + ndimage.uniform_filter(values, 3) * _LEVELS // 256
        return looks

    def _learn_roofs(self) -> None:
        cells = covered_cells(self.marked, self.scene.grid, _SAMPLE_PX)
        roofs, yards = [np.empty((4, 0), np.float32)], [np.empty(0, np.float32)]
        for number in np.random.default_rng(0).permutation(len(cells)):
            inside = self._inside(cells[number])
            if inside.any():
                patch = self.scene.read(cells[number])
                looks = np.concatenate([self._looks(patch.image), patch.image[-1:]])
                away_m = ndimage.distance_transform_edt(~inside) * self.scene.grid.gsd_m
                roof = ndimage.binary_erosion(inside, iterations=self._px(1))
                roofs.append(looks[:, roof & patch.valid])
                yards.append(looks[2, (away_m > 1) & (away_m < YARD_M) & patch.valid])
            if len(roofs) > _SAMPLES:
                break
        green, rough, colours, heights = np.concatenate(roofs, axis=1)
        self._green = np.clip(np.percentile([*green, 0], 95), *_GREEN[self._index or "rgb"])
        self._rough = np.clip(np.percentile([*rough, 0], 95), *_ROUGH_M)
        self._roof_colours = _shares(colours) >= _shares(np.concatenate(yards))
        if self.scene.inputs.height and len(heights) and np.median(heights) < 1:
            logger.warning(
                "Most ground under the footprints of %s is not raised. Check that they lie on the "
                "roofs, and that the height shows the buildings.",
                self.name,
            )

    def _background(self, box: Box) -> Floats:
        wide, near = box.grown(self._px(REACH_M)), box.grown(self._px(6 * SMALLEST_HOUSE_M))
        inside = self._inside(wide)
        if not inside.any():
            return np.full((1, *box.shape), np.nan, np.float32)
        away_m = ndimage.distance_transform_edt(~inside)[near.within(wide)] * self.scene.grid.gsd_m
        patch = self.scene.read(near)
        image = patch.image
        green, rough, colours = self._looks(image)
        bare, too_far = (green <= self._green) & (away_m > 0), away_m > REACH_M
        too_far |= ~patch.valid
        if self.scene.inputs.height:
            could_be = (image[-1] > RAISED_M) & (away_m > 0)
            like_a_roof = could_be & bare & (rough <= self._rough)
        else:
            too_far |= bare & (away_m > YARD_M)
            like_a_roof = could_be = bare & self._roof_colours[colours.astype(int)]
        house_px = self._px(SMALLEST_HOUSE_M) | 1
        roofs = ndimage.maximum_filter(ndimage.minimum_filter(like_a_roof, house_px), house_px)
        # A roof's corners and dormers are rough, and its eaves blur into the ground.
        roofs = ndimage.binary_dilation(roofs, iterations=self._px(1.5), mask=could_be)
        doubtful = ndimage.maximum_filter(roofs, 2 * self._px(EAVES_M) + 1) | too_far
        return np.where(doubtful, np.nan, 0).astype(np.float32)[None, *box.within(near)]


def _shares(colours: Floats) -> NDArray[np.float64]:
    return np.bincount(colours.astype(int), minlength=_LEVELS**3) / max(len(colours), 1)
