"""From stored values to metres, with NaN for every kind of no data."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from nds3d_hub.geo.files import RasterFile
from nds3d_hub.geo.grid import Box, Floats

UNTAGGED_NODATA = (-99999, -32768, -32767, -9999)
# Heights outside the Earth's, which takes in the limits of the number formats.
LOWEST_M, HIGHEST_M = -500, 9000


@dataclass(frozen=True)
class HeightDecoder:
    """Reads one band of each file in metres.

    Attributes:
        bands: For each file, the band and the metres in one of its units.
        zero_is_nodata: For a surface that lies far above 0 but for untagged holes.
    """

    bands: Mapping[Path, tuple[int, float]]
    zero_is_nodata: bool = False

    def __call__(self, file: RasterFile, box: Box) -> Floats:
        band, unit_m = self.bands[file.path]
        stored = file.read([band], box)
        hole = file.hidden(box)[None]
        if file.count > 1 and stored.dtype == np.uint8:
            # Among colours the tag is shared, and a height of 0 is the ground.
            hole |= file.is_nodata(file.read(range(file.count), box)).all(axis=0)
        else:
            hole |= file.is_nodata(stored)
        if stored.dtype.itemsize > 1:
            low = stored <= max(UNTAGGED_NODATA)
            hole[low] |= np.isin(stored[low], UNTAGGED_NODATA)
        if stored.dtype.kind in "iu" and stored.dtype.itemsize > 1:
            hole |= stored == np.iinfo(stored.dtype).max
        if self.zero_is_nodata:
            hole |= stored == 0
        if file.count == 2 and file.tags[1] == "alpha":
            hole |= file.read([1], box) == 0
        with np.errstate(over="ignore", invalid="ignore"):
            metres = (stored.astype(np.float32) * file.scales[band] + file.offsets[band]) * unit_m
        metres[hole | ~((metres > LOWEST_M) & (metres < HIGHEST_M))] = np.nan
        return np.asarray(metres, np.float32)
