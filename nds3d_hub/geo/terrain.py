"""The ground under a lone DSM, estimated by dsm2dtm in tiles."""

import ctypes
import platform
import threading

import numpy as np
from dsm2dtm.algorithm import dsm_to_dtm
from dsm2dtm.tiling import halo_pixels
from scipy import ndimage

from nds3d_hub.geo.blocks import TERRAIN_CACHE, Blocks
from nds3d_hub.geo.grid import Box, Floats, Grid
from nds3d_hub.geo.layer import Layer
from nds3d_hub.geo.resample import resample
from nds3d_hub.spec import Terrain

TILE_PX = 1024
# An estimate needs a few hundred megabytes for a moment, so threads take turns.
_TURN = threading.Lock()


def _give_back_memory() -> None:
    """glibc keeps what each thread has freed, and the estimate would come on top of that."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)


class EstimatedTerrain:
    """Reads like a DTM. The tiles are fixed to the DSM, whatever image or window is mapped."""

    def __init__(self, dsm: Layer, settings: Terrain) -> None:
        self.dsm = dsm
        self.settings = settings
        self.grid = dsm.grid.upright(settings.gsd_m)
        self._blocks = Blocks(self.grid.box, TILE_PX, channels=1, cache=TERRAIN_CACHE)

    def read(self, grid: Grid) -> Floats:
        box = grid.box_in(self.grid).grown(2).clipped(self.grid.box)
        if box.empty:
            return np.full((1, *grid.shape), np.nan, np.float32)
        return resample(self._blocks.read(box, self._estimate), self.grid.cut(box), grid)

    def _estimate(self, tile: Box) -> Floats:
        gsd_m, radius_m = self.settings.gsd_m, self.settings.radius_m
        box = tile.grown(halo_pixels(gsd_m, radius_m)).clipped(self.grid.box)
        # dsm2dtm would shrink its window to fit a small raster.
        box = box._replace(right=max(box.right, box.left + int(2 * radius_m / gsd_m) + 2))
        surface = self.dsm.read(self.grid.cut(box))[0]
        if not np.isnan(surface).all():
            with _TURN:
                _give_back_memory()
                slope = self.settings.slope
                surface = dsm_to_dtm(surface, (gsd_m, gsd_m), radius_m, slope, nodata=np.nan)
                _give_back_memory()
            nearest = ndimage.distance_transform_edt(
                np.isnan(surface), return_distances=False, return_indices=True
            )
            surface = surface[tuple(nearest)]
        return np.asarray(surface[None, *tile.within(box)], np.float32)
