"""Moving an array from one grid to another. NaN stands for no data."""

import numpy as np
from affine import Affine
from rasterio.crs import CRS
from rasterio.warp import Resampling, reproject

from nds3d_hub.geo.grid import Floats, Grid

# Within one CRS only the relation between the grids matters. GDAL still wants a CRS, and takes a
# transform that is close to the identity for none at all.
_ANY_CRS = CRS.from_epsg(3857)
_ANY_TRANSFORM = Affine(2, 0, 1000, 0, -2, 1000)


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
        method = Resampling.average
    else:
        method = Resampling.bilinear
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
