"""From stored values to colours, with NaN for every kind of no data."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from scipy import ndimage

from nds3d_hub.geo.bands import colour_bands
from nds3d_hub.geo.files import RasterFile
from nds3d_hub.geo.grid import Box, Flags, Floats
from nds3d_hub.geo.locations import Location

UNTAGGED_NODATA = (-99999, -32768, -32767, -9999)
COLLAR_PX = 15

Names = Mapping[Location, tuple[str, ...]]


@dataclass(frozen=True)
class ImageDecoder:
    """Picks ``wanted`` from files whose bands are named as in ``names``."""

    names: Names
    wanted: tuple[str, ...]

    def __call__(self, file: RasterFile, box: Box) -> Floats:
        names = self.names[file.path]
        colours = [band for band, name in enumerate(names) if name in colour_bands(names)]
        picked = [colours.index(names.index(name)) for name in self.wanted] or [0]
        stored = file.read(colours, box)
        # One band at the nodata value is a dark or a bright pixel. A hole has all of them there.
        hole = file.is_nodata(stored).all(axis=0) | file.hidden(box)
        if "alpha" in names:
            hole |= file.read([names.index("alpha")], box)[0] == 0
        elif file.nodata is None and not file.masked and not stored.any(axis=0).all():
            hole |= self._collar(file, colours, box)
        with np.errstate(over="ignore"):
            values = stored[picked].astype(np.float32)
        if stored.dtype.kind != "u":
            hole |= ~((values > max(UNTAGGED_NODATA)) & (values < 1e30)).all(axis=0)
        if hole.any():
            values[:, hole] = np.nan
        if stored.dtype != np.uint8:
            for channel, band in zip(values, (colours[i] for i in picked), strict=True):
                channel *= file.scales[band]
                channel += file.offsets[band]
        return values

    @staticmethod
    def _collar(file: RasterFile, colours: list[int], box: Box) -> Flags:
        """Wide areas of pure black, which is how many mosaics end without saying so."""
        around = box.grown(COLLAR_PX).clipped(file.grid.box)
        black = ~file.read(colours, around).any(axis=0)
        wide = ndimage.maximum_filter(ndimage.minimum_filter(black, COLLAR_PX), COLLAR_PX)
        return np.asarray(wide[box.within(around)])
