"""How footprints fit the roofs that the parent sees."""

import math
from typing import NamedTuple

import numpy as np
from scipy import ndimage, signal

from nds3d_hub.raster.grid import Flags, Floats, Labels

# From this probability on, the parent is sure of a roof.
SURE_ROOF = 0.8
# Of the roofs that a parent is sure of in a new city, about this share are roofs.
SURE_PRECISION, MIN_ODDS = 0.9, 0.02
_REACH_M, _MIN_AREA_M2 = 3, 15
# Less than this is the parent's own error.
MIN_OFFSET_M = 0.75
# A footprint shows an offset only if some shift puts it wholly on a roof, and gains this much.
_WHOLLY, _MIN_GAIN = 0.93, 0.05
_MIN_FOOTPRINTS = 3


class LabelFit(NamedTuple):
    """From windows round some of the footprints.

    Attributes:
        building: Their number among the classes.
        offset_px: How far they lie off their roofs, or 0 if that is not far. So far from their
            edges they teach nothing.
        drawn_share: Of what the parent is sure is roof, the share that has a footprint: by
            area or by number, whichever is less.
    """

    building: int
    offset_px: int
    drawn_share: float

    @property
    def odds_undrawn(self) -> float:
        """What the lack of a footprint does to the odds of a building (Elkan and Noto 2008).

        Where most roofs have a footprint, it says much. Where few have, it says nothing.
        """
        return max(MIN_ODDS, 1 - self.drawn_share / SURE_PRECISION)


def _offset_px(footprint: Flags, roof: Flags, reach_px: int) -> float | None:
    """The shortest shift that is about as good as the best. None if none is good."""
    cover = signal.correlate(roof.astype(float), footprint / footprint.sum(), "valid", "fft")
    if cover.max() < _WHOLLY:
        return None
    distance = np.hypot(*(np.indices(cover.shape) - reach_px))
    if cover.max() - cover[reach_px, reach_px] < _MIN_GAIN:
        return 0
    return float(distance[cover >= cover.max() - _MIN_GAIN / 5].min())


def _drawn_share(footprints: Flags, sure: Flags, gsd_m: float) -> float:
    """By area, a few large blocks would hide many missing houses. By number, a terrace would."""
    if not sure.any():
        return 1
    numbers, _ = ndimage.label(sure, np.pad(np.ones((1, 3, 3)), ((1, 1), (0, 0), (0, 0))))
    pixels, drawn = np.bincount(numbers[sure]), np.bincount(numbers[sure], footprints[sure])
    houses = pixels * gsd_m**2 >= _MIN_AREA_M2
    by_number = (drawn[houses] > 0).mean() if houses.any() else 1
    return float(min(by_number, drawn.sum() / pixels.sum()))


def measure_fit(masks: Labels, building: int, roofs: Floats, gsd_m: float) -> LabelFit:
    """From N windows of labels, and the parent's probability of a building in them."""
    footprints = masks == building
    reach_px, offsets = min(round(_REACH_M / gsd_m), roofs.shape[-1] // 4), []
    for marked, roof in zip(footprints, roofs > 0.5, strict=True):
        inner = marked[reach_px:-reach_px, reach_px:-reach_px] if reach_px else marked
        numbers, _ = ndimage.label(inner)
        for number, (rows, columns) in enumerate(ndimage.find_objects(numbers), start=1):
            footprint = numbers[rows, columns] == number
            if footprint.sum() * gsd_m**2 >= _MIN_AREA_M2:
                around = (slice(each.start, each.stop + 2 * reach_px) for each in (rows, columns))
                offsets.append(_offset_px(footprint, roof[*around], reach_px))
    known = [offset for offset in offsets if offset is not None]
    # A parent that sees few of the roofs whole is no judge of their place.
    is_judge = len(known) >= max(_MIN_FOOTPRINTS, len(offsets) / 2)
    lie_off = is_judge and np.median(known) * gsd_m >= MIN_OFFSET_M
    offset_px = math.ceil(np.quantile(known, 0.8)) if lie_off else 0
    return LabelFit(building, offset_px, _drawn_share(footprints, roofs > SURE_ROOF, gsd_m))
