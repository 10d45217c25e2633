"""A raster file: what its header says, and its stored values."""

import hashlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property, lru_cache, partial
from pathlib import Path
from typing import Any

import numpy as np
import pyproj
import rasterio
import rasterio.shutil
from affine import Affine
from numpy.typing import NDArray
from rasterio.crs import CRS
from rasterio.enums import MaskFlags

from nds3d_hub.errors import InputError
from nds3d_hub.geo.grid import Box, Flags, Floats, Grid
from nds3d_hub.geo.handles import Handles
from nds3d_hub.geo.locations import Location, Source, is_path, list_files
from nds3d_hub.geo.opening import GDAL_CACHE_BYTES, opened, reading
from nds3d_hub.outputs import PathLike

__all__ = [
    "GDAL_CACHE_BYTES",
    "PIXEL_COORDINATES",
    "RasterFile",
    "Source",
    "describe",
    "is_path",
    "list_files",
    "opened",
]

PIXEL_COORDINATES = Affine(1, 0, 0, 0, -1, 0)
# Wider strips outgrow GDAL's cache, and every window would decode them anew.
MAX_STRIP_BYTES = 24_000


@dataclass(frozen=True)
class RasterFile:
    """A file's header.

    Attributes:
        grid: Has the horizontal part of the CRS, and none for a local one.
        crs: The CRS as the file gives it.
        tags: Each band's colour interpretation.
        masked: Whether the file has a mask of its own, apart from nodata and alpha.
        handles: Keeps the file open between reads. Without one, each read opens and closes it.
        derive: Writes a tiled GeoTIFF on ``grid`` that is read in the file's place. It runs on the
            first read, and needs ``handles``.
        key: Tells that GeoTIFF from the others of ``handles``.
    """

    path: Location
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
    handles: Handles | None = field(default=None, compare=False)
    derive: Callable[[Path], None] | None = field(default=None, compare=False)
    key: str = ""

    @property
    def count(self) -> int:
        return len(self.tags)

    @cached_property
    def parts(self) -> tuple[Path, ...]:
        """Every local file that it is read from: itself, its sidecars, and what a VRT names."""
        return tuple(dict.fromkeys(_parts(self.path, set())))

    @property
    def stamp(self) -> str:
        """Changes when any of its parts does, and not when its folder is moved."""
        sizes = [(status.st_size, status.st_mtime_ns) for status in map(Path.stat, self.parts)]
        header = self.grid.transform[:6], self.grid.shape, self.crs and self.crs.wkt, self.nodata
        return hashlib.sha256(repr((sizes, header, self.scales)).encode()).hexdigest()[:32]

    @contextmanager
    def dataset(self) -> Iterator[rasterio.DatasetReader]:
        """Yield the open file that holds the pixels."""
        if self.handles is None:
            with opened(self.path) as file:
                yield file
        elif self.derive is None:
            with reading(self.path), self.handles.dataset(self.path.address) as file:
                yield file
        else:
            with (
                reading(self.path),
                self.handles.derived(self.key, self.derive) as copy,
                self.handles.dataset(str(copy)) as file,
            ):
                yield file

    def read(self, bands: Sequence[int], box: Box) -> NDArray[Any]:
        """Stored values. Bands count from 0."""
        with self.dataset() as file:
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
        with self.dataset() as file:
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


def _parts(location: Location, seen: set[str]) -> Iterator[Path]:
    seen.add(location.address)
    if location.local:
        yield location.local
    try:
        with opened(location) as file:
            named, nests = file.files, file.driver == "VRT"
    except InputError:  # A sidecar, or a point cloud.
        return
    for path in map(Path, named):
        if str(path) not in seen and path.is_file():
            yield from _parts(Location.of(path), seen) if nests else [path]


def _write_tiled(location: Location, target: Path) -> None:
    with opened(location) as file:
        options = {"tiled": True, "compress": "zstd", "zstd_level": 1, "bigtiff": "yes"}
        with rasterio.Env(GDAL_PAM_ENABLED=False, GDAL_TIFF_INTERNAL_MASK=True):
            rasterio.shutil.copy(file, target, "GTiff", **options)


def describe(path: PathLike | Location, handles: Handles | None = None) -> RasterFile:
    """Read a file's header."""
    location = Location.of(path)
    with reading(location), handles.dataset(location.address) if handles else opened(path) as file:
        if not file.count or file.transform.is_degenerate or "complex" in file.dtypes[0]:
            raise InputError(f"{location} holds no plain raster. Save its layer as a GeoTIFF.")
        georeferenced = not file.transform.is_identity
        crs = file.crs if file.crs and georeferenced else None
        horizontal, unit_m = _horizontal(crs.wkt) if crs else (None, 1.0)
        transform = file.transform if georeferenced else PIXEL_COORDINATES
        row_bytes = file.width * file.count * np.dtype(file.dtypes[0]).itemsize
        wide_strips = file.block_shapes[0][1] == file.width and row_bytes > MAX_STRIP_BYTES
        return RasterFile(
            path=location,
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
            handles=handles,
            derive=partial(_write_tiled, location) if wide_strips else None,
            key=location.address,
        )
