"""Generated inputs of any size, for the other benchmarks."""

from pathlib import Path
from typing import Any

import geopandas as gpd
import laspy
import numpy as np
import pyproj
import rasterio
import shapely
from affine import Affine
from numpy.typing import NDArray
from rasterio.features import rasterize
from scipy import ndimage
from shapely.affinity import rotate

from nds3d_hub.classes import ISPRS
from nds3d_hub.raster.grid import Box
from nds3d_hub.town import Town, generate_town

TOWN_PX = 1024
COMPRESSED: dict[str, Any] = {"tiled": True, "compress": "deflate", "zlevel": 1}
POINTS_A_M2 = 10
# A quarter has ten plots a side.
QUARTER_PX, QUARTER_GSD_M, PLOT_M = 400, 0.5, 20
CLASSES = ("impervious surface", "building", "low vegetation", "tree", "bare ground", "water")


def _mirrored(path: Path, values: NDArray[Any], town: Town, side_px: int, **layout: Any) -> None:
    """One town again and again, mirrored so that the ground has no steps."""
    path.parent.mkdir(parents=True, exist_ok=True)
    profile = side_px, side_px, len(values), town.crs, town.transform, values.dtype
    step_px = values.shape[1]
    with (
        rasterio.Env(GDAL_CACHEMAX=2**28),
        rasterio.open(path, "w", "GTiff", *profile, **layout) as file,
    ):
        for box in Box(0, 0, side_px, side_px).tiles(step_px):
            axes = [axis for axis, start in enumerate(box[:2], 1) if start // step_px % 2]
            rows, columns = box.shape
            file.write(np.flip(values, tuple(axes))[:, :rows, :columns], window=box.ranges)


def write_scene(
    folder: Path, side_px: int, gsd_m: float, seed: int = 0, finer: int = 1, **layout: Any
) -> None:
    """Write image.tif, dsm.tif and ndsm.tif, or only an image that is so many times ``finer``."""
    town = generate_town(TOWN_PX * finer, TOWN_PX * finer, gsd_m / finer, seed)
    layers: dict[str, NDArray[Any]] = {"image": town.image[:3]}
    if finer == 1:
        layers |= {"dsm": town.dsm[None], "ndsm": (town.dsm - town.dtm).clip(0)[None]}
    for name, values in layers.items():
        _mirrored(folder / f"{name}.tif", values, town, side_px * finer, **layout)


def _coloured_labels(town: Town) -> NDArray[np.uint8]:
    colours: NDArray[np.uint8] = np.array([*ISPRS.values()], np.uint8)[town.labels]
    return colours.transpose(2, 0, 1)


def write_labels(folder: Path, side_px: int, gsd_m: float) -> None:
    """Write labels.tif for :func:`write_scene`, in the colours of ISPRS."""
    town = generate_town(TOWN_PX, TOWN_PX, gsd_m, 0)
    colours = _coloured_labels(town)
    _mirrored(folder / "labels.tif", colours, town, side_px, **COMPRESSED)


def cut(path: Path, folder: Path, size_px: int) -> None:
    """Save a raster as a folder of tiles."""
    folder.mkdir(parents=True)
    with rasterio.open(path) as file:
        for box in Box(0, 0, file.height, file.width).tiles(size_px):
            place = {"transform": file.transform @ Affine.translation(box.left, box.top)}
            profile = file.profile | place | dict(zip(("height", "width"), box.shape, strict=True))
            with rasterio.open(folder / f"{box.top}_{box.left}.tif", "w", **profile) as tile:
                tile.write(file.read(window=box.ranges))


def _write_tile(names: tuple[str, str, str], town: Town, bands: list[int], side_px: int) -> None:
    """In plain strips, as the ISPRS archives have them."""
    labels = _coloured_labels(town)
    layers: list[NDArray[Any]] = [town.image[bands], town.dsm[None], labels]
    for name, values in zip(names, layers, strict=True):
        _mirrored(Path(name), values, town, side_px)


def write_vaihingen(areas: list[int], seed: int) -> None:
    town = generate_town(TOWN_PX, TOWN_PX, 0.09, seed)
    for area in areas:
        name = f"top_mosaic_09cm_area{area}.tif"
        dsm = f"dsm/dsm_09cm_matching_area{area}.tif"
        _write_tile((f"top/{name}", dsm, name), town, [0, 1, 2], 2250)


def write_potsdam(tiles: list[str], seed: int) -> None:
    town = generate_town(2 * TOWN_PX, 2 * TOWN_PX, 0.05, seed)
    for tile in tiles:
        dsm = "1_DSM/dsm_potsdam_{:0>2}_{:0>2}.tif".format(*tile.split("_"))
        names = f"4_Ortho_RGBIR/top_potsdam_{tile}_RGBIR.tif", dsm, f"top_potsdam_{tile}_label.tif"
        _write_tile(names, town, [1, 2, 3, 0], 6000)


def write_cloud(path: Path, count: int, seed: int) -> None:
    """Houses of 12 m on rolling ground, in strips of a million points that have no order."""
    side_m, rng = (count / POINTS_A_M2) ** 0.5, np.random.default_rng(seed)
    header = laspy.LasHeader(point_format=6, version="1.4")
    header.scales, header.offsets = [0.01] * 3, [500_000, 5_400_000, 0]
    header.add_crs(pyproj.CRS(25832))
    strips = -(-count // 10**6)
    with laspy.open(path, "w", header=header) as file:
        for strip in range(strips):
            east_m, north_m = rng.random((2, count // strips)) * side_m
            north_m = (north_m + strip * side_m) / strips
            house = (east_m % 30 < 12) & (north_m % 25 < 12)
            points = laspy.ScaleAwarePointRecord.zeros(len(house), header=header)
            points.x, points.y = east_m + 500_000, north_m + 5_400_000
            points.z = 250 + 8 * np.sin(east_m / 150) + 5 * np.cos(north_m / 90) + 7 * house
            points.classification = np.where(house, 6, 2)
            points.return_number = points.number_of_returns = np.ones(len(house), np.uint8)
            file.write_points(points)


def write_quarters(across: int, seed: int) -> None:
    """A class map with 100 houses in each of so many quarters a side, their heights and plots."""
    rng, crs = np.random.default_rng(seed), "EPSG:25832"
    origin = Affine(QUARTER_GSD_M, 0, 500_000, 0, -QUARTER_GSD_M, 5_420_000)
    plots = shapely.box(*(np.indices((10, 10)).reshape(2, -1)[[0, 1, 0, 1]] + [[0], [0], [1], [1]]))
    plots = shapely.transform(plots, lambda xy: xy * PLOT_M / QUARTER_GSD_M)
    houses = [rotate(plot.buffer(-rng.uniform(8, 12)), rng.uniform(0, 90)) for plot in plots]
    roofs = rasterize(houses, (QUARTER_PX,) * 2) > 0
    cover = ndimage.gaussian_filter(rng.normal(size=(6, *roofs.shape)), (0, 6, 6))
    cover[1] = np.where(roofs, 9, -9)
    layers = {
        "classes": cover.argmax(axis=0).astype("uint8"),
        "dsm": (200 + 7 * roofs).astype("f4"),
        "dtm": np.full(roofs.shape, 200, "f4"),
    }
    extent = Box(0, 0, across * QUARTER_PX, across * QUARTER_PX)
    for name, values in layers.items():
        profile = extent.right, extent.bottom, 1, crs, origin, values.dtype
        with rasterio.open(f"{name}.tif", "w", "GTiff", *profile, **COMPRESSED) as file:
            file.update_tags(1, **{f"CLASS_{n}": each for n, each in enumerate(CLASSES)})
            for box in extent.tiles(QUARTER_PX):
                file.write(values, 1, window=box.ranges)

    def repeated(shapes: object) -> gpd.GeoSeries:
        corners = np.array([(box.left, box.top) for box in extent.tiles(QUARTER_PX)])
        every = np.concatenate([shapely.transform(shapes, corner.__radd__) for corner in corners])
        return gpd.GeoSeries(every, crs=crs).affine_transform(origin.to_shapely())

    (buildings := repeated(houses)).to_file("buildings.gpkg")
    buildings.sample(frac=0.98, random_state=0).translate(0.8, 0.6).to_file("register.gpkg")
    repeated([rotate(plot, 3) for plot in plots]).to_file("parcels.gpkg")
