"""How footprints fit the roofs that the parent sees."""

from typing import NamedTuple

import numpy as np
from scipy import ndimage, signal

from nds3d_hub.geo.grid import Flags, Floats
from nds3d_hub.training.targets import SURE

_REACH_M, _MIN_AREA_M2 = 3, 15
# Less than this is the parent's own error.
MIN_OFFSET_M = 0.75
# A footprint shows an offset only if some shift puts it wholly on a roof, and gains this much.
_WHOLLY, _MIN_GAIN = 0.93, 0.05
_MIN_FOOTPRINTS = 3


class LabelFit(NamedTuple):
    """From windows round some of the footprints.

    Attributes:
        offset_m: How far most footprints lie off their roofs at most, or 0 if that is not far.
        drawn_share: Of what the parent is sure is roof, the share that has a footprint.
    """

    offset_m: float
    drawn_share: float


def _offset_px(footprint: Flags, roof: Flags, reach_px: int) -> float | None:
    """The shortest shift that is about as good as the best. None if none is good."""
    cover = signal.correlate(roof.astype(float), footprint / footprint.sum(), "valid", "fft")
    if cover.max() < _WHOLLY:
        return None
    distance = np.hypot(*(np.indices(cover.shape) - reach_px))
    if cover.max() - cover[reach_px, reach_px] < _MIN_GAIN:
        return 0
    return float(distance[cover >= cover.max() - _MIN_GAIN / 5].min())


def measure_fit(footprints: Flags, roofs: Floats, gsd_m: float) -> LabelFit:
    """From N windows of labels, and the parent's probability of a building in them."""
    reach_px, offsets = min(round(_REACH_M / gsd_m), roofs.shape[-1] // 4), []
    for marked, roof in zip(footprints, roofs > 0.5, strict=True):
        inner = marked[reach_px:-reach_px, reach_px:-reach_px] if reach_px else marked
        numbers, _ = ndimage.label(inner)
        for number, (rows, columns) in enumerate(ndimage.find_objects(numbers), start=1):
            footprint = numbers[rows, columns] == number
            if footprint.sum() * gsd_m**2 >= _MIN_AREA_M2:
                around = (slice(each.start, each.stop + 2 * reach_px) for each in (rows, columns))
                offsets.append(_offset_px(footprint, roof[*around], reach_px))
    known_m = [offset * gsd_m for offset in offsets if offset is not None]
    lie_off = len(known_m) >= _MIN_FOOTPRINTS and np.median(known_m) >= MIN_OFFSET_M
    sure = roofs > SURE
    drawn_share = float(footprints[sure].mean()) if sure.any() else 1
    return LabelFit(float(np.quantile(known_m, 0.8)) if lie_off else 0, drawn_share)
