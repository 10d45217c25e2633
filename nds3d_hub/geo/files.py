"""Finding and opening raster files, and what their headers say."""

import os
import tempfile
import threading
import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeGuard

import numpy as np
import pyproj
import rasterio
import rasterio.shutil
from affine import Affine
from numpy.typing import NDArray
from rasterio._err import CPLE_BaseError
from rasterio.crs import CRS
from rasterio.enums import MaskFlags
from rasterio.errors import NotGeoreferencedWarning, RasterioError

from nds3d_hub.errors import InputError
from nds3d_hub.geo.grid import Box, Flags, Floats, Grid
from nds3d_hub.outputs import PathLike

Source = PathLike | Sequence[PathLike]

SUFFIXES = {
    ".tif",
    ".tiff",
    ".jp2",
    ".jpg",
    ".jpeg",
    ".png",
    ".img",
    ".asc",
    ".xyz",
    ".flt",
    ".bil",
}
PIXEL_COORDINATES = Affine(1, 0, 0, 0, -1, 0)
GDAL_CACHE_BYTES = 80 * 2**20
_GDAL_OPTIONS = {
    "GDAL_CACHEMAX": GDAL_CACHE_BYTES,
    "GDAL_ERROR_ON_LIBJPEG_WARNING": True,
    # Ask for each world file by name. Listing a folder of thousands of tiles is slow, and
    # TorchGeo's command sets EMPTY_DIR, which would hide them.
    "GDAL_DISABLE_READDIR_ON_OPEN": "TRUE",
}
# Wider strips outgrow GDAL's cache, and every window would decode them anew.
MAX_STRIP_BYTES = 24_000

_COPIES: dict[tuple[Path, int], tempfile.TemporaryDirectory[str]] = {}
MAX_COPIES = 32
_OPENING, _COPYING = threading.Lock(), threading.Lock()


@lru_cache(maxsize=32)
def _handle(path: Path, modified_ns: int, process: int, thread: int) -> rasterio.DatasetReader:
    # An open file keeps its decoded blocks, but belongs to one thread of one process.
    with _OPENING, warnings.catch_warnings():
        warnings.simplefilter("ignore", NotGeoreferencedWarning)
        return rasterio.open(path)


@contextmanager
def opened(path: Path) -> Iterator[rasterio.DatasetReader]:
    """Yield the open file, and turn GDAL's failures into a refusal."""
    try:
        with rasterio.Env(**_GDAL_OPTIONS):
            yield _handle(path, path.stat().st_mtime_ns, os.getpid(), threading.get_ident())
    except (RasterioError, CPLE_BaseError, OSError) as error:
        raise InputError(
            f"{path} cannot be read: it is truncated, damaged or not a raster "
            f"({error.__cause__ or error})."
        ) from error


def _tiled_copy(path: Path) -> Path:
    with _COPYING, opened(path) as file:
        key = path.resolve(), path.stat().st_mtime_ns
        if key not in _COPIES:
            folder = tempfile.TemporaryDirectory(prefix="nds3d-")
            options = {"tiled": True, "compress": "zstd", "zstd_level": 1, "bigtiff": "yes"}
            rasterio.shutil.copy(file, Path(folder.name, "tiled.tif"), "GTiff", **options)
            _COPIES[key] = folder
        _COPIES[key] = _COPIES.pop(key)  # The last is the most recently used.
        if len(_COPIES) > MAX_COPIES:
            _COPIES.pop(next(iter(_COPIES))).cleanup()
        return Path(_COPIES[key].name, "tiled.tif")


def close_files() -> None:
    """Let go of the files that reading has left open, and of their temporary copies."""
    _handle.cache_clear()
    while _COPIES:
        _COPIES.popitem()[1].cleanup()


@dataclass(frozen=True)
class RasterFile:
    """A file's header.

    Attributes:
        grid: Has the horizontal part of the CRS, and none for a local one.
        crs: The CRS as the file gives it.
        tags: Each band's colour interpretation.
        masked: Whether the file has a mask of its own, apart from nodata and alpha.
        wide_strips: Whether it is stored in rows so long that it is read through a tiled copy.
    """

    path: Path
    grid: Grid
    georeferenced: bool
    crs: CRS | None
    dtype: str
    descriptions: tuple[str | None, ...]
    tags: tuple[str, ...]
    units: tuple[str | None, ...]
    scales: tuple[float, ...]
    offsets: tuple[float, ...]
    nodata: float | None
    masked: bool
    wide_strips: bool

    @property
    def count(self) -> int:
        return len(self.tags)

    @property
    def _pixels(self) -> Path:
        return _tiled_copy(self.path) if self.wide_strips else self.path

    def read(self, bands: Sequence[int], box: Box) -> NDArray[Any]:
        """Stored values. Bands count from 0."""
        with opened(self._pixels) as file:
            return np.asarray(file.read([band + 1 for band in bands], window=box.ranges))

    def numbers(self, box: Box) -> Floats:
        """The first band, with NaN where it is nodata or hidden."""
        stored = self.read([0], box)
        hole = self.is_nodata(stored) | self.hidden(box)
        return np.where(hole, np.nan, stored).astype(np.float32)

    def hidden(self, box: Box) -> Flags:
        """Where the file's own mask hides pixels."""
        if not self.masked:
            return np.zeros(box.shape, bool)
        with opened(self._pixels) as file:
            return np.asarray(file.read_masks(1, window=box.ranges) == 0)

    def is_nodata(self, stored: NDArray[Any]) -> Flags:
        if self.nodata is None:
            return np.zeros(stored.shape, bool)
        with np.errstate(over="ignore"):
            return np.asarray(stored == self.nodata)


@lru_cache(maxsize=32)
def _horizontal(wkt: str) -> tuple[CRS | None, float]:
    crs = pyproj.CRS(wkt).to_2d()
    if crs.is_projected or crs.is_geographic:
        return CRS.from_wkt(crs.to_wkt()), 1.0
    return None, crs.axis_info[0].unit_conversion_factor if crs.axis_info else 1.0


def describe(path: Path) -> RasterFile:
    """Read a file's header."""
    with opened(path) as file:
        if not file.count or file.transform.is_degenerate or "complex" in file.dtypes[0]:
            raise InputError(f"{path} holds no plain raster. Save its layer as a GeoTIFF.")
        georeferenced = not file.transform.is_identity
        crs = file.crs if file.crs and georeferenced else None
        horizontal, unit_m = _horizontal(crs.wkt) if crs else (None, 1.0)
        transform = file.transform if georeferenced else PIXEL_COORDINATES
        row_bytes = file.width * file.count * np.dtype(file.dtypes[0]).itemsize
        return RasterFile(
            path=path,
            grid=Grid(horizontal, transform, file.height, file.width, unit_m),
            georeferenced=georeferenced,
            crs=crs,
            dtype=file.dtypes[0],
            descriptions=file.descriptions,
            tags=tuple(tag.name for tag in file.colorinterp),
            units=file.units,
            scales=file.scales,
            offsets=file.offsets,
            nodata=file.nodata,
            masked=file.mask_flag_enums[0] == [MaskFlags.per_dataset],
            wide_strips=file.block_shapes[0][1] == file.width and row_bytes > MAX_STRIP_BYTES,
        )


def is_path(source: object) -> TypeGuard[PathLike]:
    return isinstance(source, str | os.PathLike)


def list_files(source: Source) -> list[Path]:
    """The files that a path, a folder of tiles or a list of either stands for."""
    items = source if isinstance(source, Iterable) and not is_path(source) else [source]
    paths: list[Path] = []
    for item in items:
        if not is_path(item):
            raise InputError(
                f"An input is of type {type(item).__name__}. Give the path of a raster file or of "
                "a folder of tiles, or a list of such paths."
            )
        path = Path(item).expanduser()
        if not path.exists():
            raise InputError(f"{path} does not exist.")
        if path.is_dir():
            tiles = [
                tile
                for tile in sorted(path.iterdir())
                if tile.suffix.lower() in SUFFIXES and not tile.name.startswith(".")
            ]
            if not tiles:
                raise InputError(f"{path} holds no raster ({', '.join(sorted(SUFFIXES))}).")
            paths += tiles
        else:
            paths.append(path)
    if not paths:
        raise InputError("An input is an empty list. Give a file, files or a folder of tiles.")
    return list(dict.fromkeys(paths))
