"""Opening a raster with GDAL, and saying truly why that failed."""

import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager

import rasterio
from rasterio._err import CPLE_BaseError
from rasterio.errors import NotGeoreferencedWarning, RasterioError

from nds3d_hub.errors import InputError
from nds3d_hub.geo.locations import Location
from nds3d_hub.outputs import PathLike

GDAL_CACHE_BYTES = 80 * 2**20
GDAL_ERRORS = (RasterioError, CPLE_BaseError, OSError)
_GDAL_OPTIONS = {
    "GDAL_CACHEMAX": GDAL_CACHE_BYTES,
    "GDAL_ERROR_ON_LIBJPEG_WARNING": True,
    # Ask for each world file by name. Listing a folder of thousands of tiles is slow, and
    # TorchGeo's command sets EMPTY_DIR, which would hide them.
    "GDAL_DISABLE_READDIR_ON_OPEN": "TRUE",
}
# Python's warning filters are the process's.
_MUTING = threading.Lock()


def open_dataset(address: str) -> rasterio.DatasetReader:
    """Call it within :func:`reading`."""
    with _MUTING, warnings.catch_warnings():
        warnings.simplefilter("ignore", NotGeoreferencedWarning)
        return rasterio.open(address)


@contextmanager
def reading(location: Location) -> Iterator[None]:
    """Set GDAL up for this file, and turn its failures into a refusal."""
    try:
        with rasterio.Env(**_GDAL_OPTIONS):
            yield
    except GDAL_ERRORS as error:
        raise InputError(
            f"{location} cannot be read: it is truncated, damaged or not a raster "
            f"({error.__cause__ or error})."
        ) from error


@contextmanager
def opened(path: PathLike | Location) -> Iterator[rasterio.DatasetReader]:
    """Yield the open file, and close it."""
    location = Location.of(path)
    with reading(location), open_dataset(location.address) as dataset:
        yield dataset
