"""Writing a raster window by window, into a Cloud-Optimised GeoTIFF."""

import os
import threading
import warnings
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import numpy as np
import rasterio
import rasterio.shutil
from numpy.typing import NDArray
from rasterio._err import CPLE_BaseError
from rasterio.errors import NotGeoreferencedWarning, RasterioError

from nds3d_hub.classes import Colours
from nds3d_hub.errors import OutputError
from nds3d_hub.geo.files import GDAL_CACHE_BYTES, PIXEL_COORDINATES
from nds3d_hub.geo.grid import Box, Grid
from nds3d_hub.spec import NO_DATA

_STDERR_LOCK = threading.Lock()


def sidecar(path: Path) -> Path:
    """Where GDAL keeps what a GeoTIFF has no tag for."""
    return path.with_name(f"{path.name}.aux.xml")


def forget_sidecars(path: Path) -> None:
    """Delete what a GIS saved for the file that is being replaced, and would apply to the new one.

    That is a raster's statistics and overviews, and a GeoPackage's journal.
    """
    for ending in (".aux.xml", ".ovr", "-wal", "-shm", "-journal"):
        path.with_name(path.name + ending).unlink(missing_ok=True)


def category_names(classes: Sequence[str]) -> bytes:
    """The content of a sidecar from which a GIS takes the names for its legend."""
    root = ElementTree.Element("PAMDataset")
    band = ElementTree.SubElement(root, "PAMRasterBand", band="1")
    categories = ElementTree.SubElement(band, "CategoryNames")
    for name in classes:
        ElementTree.SubElement(categories, "Category").text = name
    return bytes(ElementTree.tostring(root, encoding="utf-8"))


@contextmanager
def _libtiff_muted() -> Iterator[None]:
    """libtiff prints a line for every block that it fails to write, past all of GDAL's handlers."""
    with _STDERR_LOCK, Path(os.devnull).open("wb") as nowhere:
        stderr = os.dup(2)
        try:
            os.dup2(nowhere.fileno(), 2)
            yield
        finally:
            os.dup2(stderr, 2)
            os.close(stderr)


@contextmanager
def _writing(name: str) -> Iterator[None]:
    try:
        with (
            rasterio.Env(GDAL_CACHEMAX=GDAL_CACHE_BYTES),
            warnings.catch_warnings(),
            _libtiff_muted(),
        ):
            warnings.simplefilter("ignore", NotGeoreferencedWarning)
            yield
    except (RasterioError, CPLE_BaseError) as error:
        raise OutputError(
            f"Cannot write {name}. Is the disk full? ({error.__cause__ or error})"
        ) from error


class CogWriter:
    """Collects windows in a tiled file beside ``path``, and on a clean exit makes the COG of it.

    GDAL's COG driver cannot take windows. What is never written has no data.

    Args:
        path: A path in a scratch folder.
        bands: A description for each band.
        palette: Names and colours, for a uint8 class map. Any other raster is float32.
    """

    def __init__(
        self,
        path: Path,
        grid: Grid,
        bands: Sequence[str],
        palette: tuple[Sequence[str], Colours] | None = None,
        unit: str | None = None,
        **tags: str,
    ) -> None:
        self.path = path
        self._draft = path.with_name(f"tiled-{path.name}")
        self._classes = palette is not None
        self._checksums: list[tuple[Box, int]] = []
        placed = grid.crs is not None or grid.transform != PIXEL_COORDINATES
        with _writing(path.name):
            self._file = rasterio.open(
                self._draft,
                "w",
                driver="GTiff",
                height=grid.height,
                width=grid.width,
                count=len(bands),
                dtype="uint8" if palette else "float32",
                nodata=NO_DATA if palette else np.nan,
                crs=grid.crs,
                transform=grid.transform if placed else None,
                tiled=True,
                compress="zstd",
                zstd_level=1,
                sparse_ok=True,
                bigtiff="yes",
            )
            self._file.descriptions = tuple(bands)
            self._file.update_tags(**tags)
            if unit:
                self._file.units = (unit,) * len(bands)
            if palette:
                names, colours = palette
                self._file.write_colormap(1, dict(enumerate(colours)))
                self._file.update_tags(1, **{f"CLASS_{i}": name for i, name in enumerate(names)})

    def write(self, box: Box, values: NDArray[Any]) -> None:
        """Write bands x rows x columns."""
        values = np.ascontiguousarray(values, self._file.dtypes[0])
        with _writing(self.path.name):
            self._file.write(values, window=box.ranges)
        self._checksums.append((box, _checksum(values)))

    def tag(self, **tags: str) -> None:
        self._file.update_tags(**tags)

    def __enter__(self) -> "CogWriter":
        return self

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        with _writing(self.path.name):
            self._file.close()
            if failure:
                return
            rasterio.shutil.copy(
                self._draft,
                self.path,
                driver="COG",
                compress="deflate",
                predictor="no" if self._classes else "yes",
                # Any other method invents classes.
                resampling="nearest" if self._classes else "average",
                bigtiff="if_safer",
            )
            self._draft.unlink()
            # GDAL does not report every failed write, so the result is read back.
            with rasterio.open(self.path) as result:
                for box, checksum in self._checksums:
                    if _checksum(result.read(window=box.ranges)) != checksum:
                        raise OutputError(f"Cannot write {self.path.name}. Is the disk full?")


def _checksum(values: NDArray[Any]) -> int:
    if values.dtype.kind == "f":
        values = np.where(np.isnan(values), -np.inf, values)
    return zlib.crc32(values.data)
