"""Moving an array from one grid to another. NaN stands for no data."""

import math
import warnings

import numpy as np
from affine import Affine
from rasterio.crs import CRS
from rasterio.errors import NotGeoreferencedWarning
from rasterio.warp import Resampling, reproject
from scipy import sparse

from nds3d_hub.geo.grid import Floats, Grid

# Within one CRS only the relation between the grids matters. GDAL still wants a CRS, and takes a
# transform that is close to the identity for none at all.
_ANY_CRS = CRS.from_epsg(3857)
_ANY_TRANSFORM = Affine(2, 0, 1000, 0, -2, 1000)

# rasterio mutes this for its own scratch arrays, which fails when two threads do so at once.
warnings.filterwarnings("ignore", category=NotGeoreferencedWarning, module=r"rasterio\.warp")


def _spread(count: int, scale: float, offset: float, length: int) -> sparse.csr_array:
    """Targets x sources along one axis: how much of each source pixel a target pixel covers."""
    edges = np.arange(count + 1) * scale + offset
    low, high = (
        np.minimum(edges[:-1], edges[1:])[:, None],
        np.maximum(edges[:-1], edges[1:])[:, None],
    )
    sources = np.floor(low) + np.arange(math.ceil(abs(scale)) + 1)
    shares = np.minimum(high, sources + 1) - np.maximum(low, sources)
    # What is left of a neighbour by rounding must not make a hole valid.
    kept = (shares > 1e-4) & (sources >= 0) & (sources < length)
    places = kept.nonzero()[0], sources[kept].astype(int)
    return sparse.csr_array((shares[kept].astype(np.float32), places), (count, length))


def _averaged(values: Floats, move: Affine, shape: tuple[int, int]) -> Floats:
    """GDAL's average for grids along the same axes, many times as fast."""
    down = _spread(shape[0], move.e, move.f, values.shape[1])
    across = _spread(shape[1], move.a, move.c, values.shape[2])
    known = ~np.isnan(values[0])
    if known.all():
        weights = np.outer(down.sum(axis=1), across.sum(axis=1))
    else:
        weights = (across @ (down @ known.astype(np.float32)).T).T
        values = np.where(known, values, np.float32(0))
    with np.errstate(invalid="ignore"):
        return np.stack([(across @ (down @ layer).T).T / weights for layer in values])


def _between(count: int, scale: float, offset: float, length: int) -> sparse.csr_array:
    """Targets x sources along one axis: the share of the two source pixels around each target."""
    places = ((np.arange(count) + 0.5) * scale + offset - 0.5)[:, None]
    sources = np.floor(places) + np.arange(2)
    shares = 1 - np.abs(places - sources)
    return sparse.csr_array(
        (shares.astype(np.float32).ravel(), sources.astype(int).ravel(), np.arange(count + 1) * 2),
        (count, length),
    )


def _interpolated(values: Floats, move: Affine, shape: tuple[int, int]) -> Floats | None:
    """GDAL's bilinear for grids along the same axes, many times as fast, where none is missing."""
    (left, top), (right, bottom) = move @ (0.5, 0.5), move @ (shape[1] - 0.5, shape[0] - 0.5)
    rows, columns = values.shape[1:]
    inside = all(0.501 < y < rows - 0.501 for y in (top, bottom))
    inside &= all(0.501 < x < columns - 0.501 for x in (left, right))
    if not inside or np.isnan(values).any():
        return None
    down = _between(shape[0], move.e, move.f, rows)
    across = _between(shape[1], move.a, move.c, columns)
    return np.stack([down @ (across @ layer.T).T for layer in values])


def resample(values: Floats, source: Grid, target: Grid, nearest: bool = False) -> Floats:
    """Average where the target is coarser, and interpolate where it is not."""
    if source.shares_crs(target):
        crs = _ANY_CRS, _ANY_CRS
        transforms = _ANY_TRANSFORM, _ANY_TRANSFORM @ ~source.transform @ target.transform
    else:
        crs = source.crs, target.crs
        transforms = source.transform, target.transform
    if nearest:
        method = Resampling.nearest
    elif target.outline(source).area > 1.2 * target.height * target.width:
        method, move = Resampling.average, ~source.transform @ target.transform
        if source.shares_crs(target) and move.b == move.d == 0:
            return _averaged(values, move, target.shape)
    else:
        method, move = Resampling.bilinear, ~source.transform @ target.transform
        aligned = source.shares_crs(target) and move.b == move.d == 0
        if aligned and (quick := _interpolated(values, move, target.shape)) is not None:
            return quick
    result = np.full((len(values), *target.shape), np.nan, np.float32)
    reproject(
        values,
        result,
        src_transform=transforms[0],
        dst_transform=transforms[1],
        src_crs=crs[0],
        dst_crs=crs[1],
        src_nodata=np.nan,
        dst_nodata=np.nan,
        resampling=method,
        # Left alone, GDAL sizes its kernel by the window that is read.
        XSCALE=1,
        YSCALE=1,
    )
    return result
