"""Windows served from blocks at fixed places, so that no value depends on the window asked for."""

import threading
import uuid
from collections.abc import Callable

import numpy as np
from cachetools import LRUCache

from nds3d_hub.geo.grid import Box, Floats

# Memory is bounded for the process, not for each scene. Terrain is costly to redo and has its own.
_POOLS: dict[str, LRUCache[tuple[uuid.UUID, Box], Floats]] = {
    name: LRUCache(megabytes * 2**20, getsizeof=lambda block: block.nbytes)
    for name, megabytes in {"pixels": 128, "terrain": 96}.items()
}
_LOCK = threading.Lock()


class Blocks:
    """A raster over ``extent`` whose blocks are computed on demand, and kept for a while."""

    def __init__(self, extent: Box, size_px: int, channels: int, pool: str = "pixels") -> None:
        self.extent = extent
        self.size_px = size_px
        self.channels = channels
        self.pool = pool
        self._key = uuid.uuid4()

    def read(self, box: Box, compute: Callable[[Box], Floats]) -> Floats:
        """Any window, with NaN outside the extent."""
        result = np.full((self.channels, *box.shape), np.nan, np.float32)
        inside = box.clipped(self.extent)
        if inside.empty:
            return result
        for block in inside.snapped(self.size_px).clipped(self.extent).tiles(self.size_px):
            with _LOCK:
                values = _POOLS[self.pool].get((self._key, block))
            if values is None:
                values = np.ascontiguousarray(compute(block))
                with _LOCK:
                    _POOLS[self.pool][self._key, block] = values
            part = block.clipped(box)
            result[:, *part.within(box)] = values[:, *part.within(block)]
        return result
