"""Windows served from blocks at fixed places, so that no value depends on the window asked for."""

import threading
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from weakref import WeakValueDictionary

import numpy as np
from cachetools import LRUCache

from nds3d_hub.geo.grid import Box, Floats


def _pool(megabytes: int) -> LRUCache[tuple[uuid.UUID, Box], Floats]:
    return LRUCache(megabytes * 2**20, getsizeof=lambda block: block.nbytes)


# Memory is bounded for the process, not for each scene. Terrain is costly to redo and has its own.
_POOLS = {"pixels": _pool(128), "terrain": _pool(64)}
_LOCK = threading.Lock()
_TURNS: "WeakValueDictionary[tuple[uuid.UUID, Box], threading.Lock]" = WeakValueDictionary()


@contextmanager
def roomy() -> Iterator[None]:
    """Keep up to 2 GB of blocks for a while. Training comes back to each one again and again."""
    usual = _POOLS["pixels"]
    if usual.maxsize < 2**31:
        _POOLS["pixels"] = _pool(2048)
    try:
        yield
    finally:
        _POOLS["pixels"] = usual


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
            part = block.clipped(box)
            result[:, *part.within(box)] = self._block(block, compute)[:, *part.within(block)]
        return result

    def _block(self, block: Box, compute: Callable[[Box], Floats]) -> Floats:
        key = self._key, block
        with _LOCK:
            turn = _TURNS.setdefault(key, threading.Lock())
        # Neighbouring tiles want the same blocks at the same time.
        with turn:
            with _LOCK:
                values = _POOLS[self.pool].get(key)
            if values is None:
                values = np.ascontiguousarray(compute(block))
                with _LOCK:
                    _POOLS[self.pool][key] = values
        return values
