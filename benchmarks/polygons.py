"""Outlines, compare, measure and zonal on 10,000 and 100,000 generated houses and parcels.

Each job runs in a process of its own, from files to files. The outlines start from the pieces of
a map, so that no network is timed. rasterstats and exactextract do zonal's job for comparison.

python benchmarks/polygons.py [JOB ...]    (on Linux, with the extra `benchmarks`)
"""

import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import chdir
from pathlib import Path

import geopandas as gpd
import numpy as np
import rasterio
import shapely
from affine import Affine
from rasterio.features import rasterize
from scipy import ndimage
from shapely.affinity import rotate

from nds3d_hub import Scene, compare, measure, zonal
from nds3d_hub.formatting import table
from nds3d_hub.geo.grid import Box
from nds3d_hub.vectors.formats import write_layer

CRS, GSD_M, PLOT_M = "EPSG:25832", 0.5, 20
# A quarter has ten plots a side, and the towns so many quarters down and across.
QUARTER_PX, TOWNS = 400, {10_000: (10, 10), 100_000: (40, 25)}
ORIGIN = Affine(GSD_M, 0, 500_000, 0, -GSD_M, 5_420_000)
CLASSES = ("impervious surface", "building", "low vegetation", "tree", "bare ground", "water")


def write_town(down: int, across: int) -> None:
    rng = np.random.default_rng(0)
    plots = shapely.box(*(np.indices((10, 10)).reshape(2, -1)[[0, 1, 0, 1]] + [[0], [0], [1], [1]]))
    plots = shapely.transform(plots, lambda xy: xy * PLOT_M / GSD_M)
    houses = [rotate(plot.buffer(-rng.uniform(8, 12)), rng.uniform(0, 90)) for plot in plots]
    roofs = rasterize(houses, (QUARTER_PX,) * 2) > 0
    cover = ndimage.gaussian_filter(rng.normal(size=(6, *roofs.shape)), (0, 6, 6))
    cover[1] = np.where(roofs, 9, -9)
    layers = {
        "classes": cover.argmax(axis=0).astype("uint8"),
        "dsm": (200 + 7 * roofs).astype("f4"),
    }
    layers["dtm"] = np.full(roofs.shape, 200, "f4")
    extent = Box(0, 0, down * QUARTER_PX, across * QUARTER_PX)
    for name, values in layers.items():
        profile = extent.right, extent.bottom, 1, CRS, ORIGIN, values.dtype
        with rasterio.open(
            f"{name}.tif", "w", "GTiff", *profile, tiled=True, compress="zstd"
        ) as file:
            file.update_tags(1, **{f"CLASS_{n}": each for n, each in enumerate(CLASSES)})
            for box in extent.tiles(QUARTER_PX):
                file.write(values, 1, window=box.ranges)

    def repeated(shapes: object) -> gpd.GeoSeries:
        corners = [(box.left, box.top) for box in extent.tiles(QUARTER_PX)]
        every = np.concatenate(
            [shapely.transform(shapes, corner.__radd__) for corner in np.array(corners)]
        )
        return gpd.GeoSeries(every, crs=CRS).affine_transform(ORIGIN.to_shapely())

    (buildings := repeated(houses)).to_file("buildings.gpkg")
    buildings.sample(frac=0.98, random_state=0).translate(0.8, 0.6).to_file("register.gpkg")
    repeated([rotate(plot, 3) for plot in plots]).to_file("parcels.gpkg")


def outlines() -> None:
    from nds3d_hub.inference.buildings import BuildingLayer
    from nds3d_hub.inference.pieces import Piece

    scene = Scene(dsm="dsm.tif", dtm="dtm.tif")
    layer = BuildingLayer(scene.grid, 1, scene)
    with rasterio.Env(GDAL_CACHEMAX=2**26), rasterio.open("classes.tif") as file:
        for box in scene.grid.box.tiles(1024):
            classes, sure = file.read(1, window=box.ranges), np.ones(box.shape, "f4")
            layer.add(Piece(box, classes, sure, sure[None], {}, box.top))
    write_layer(layer.finish(scene), "buildings", *[Path("outlines.gpkg")] * 2)


def rasterstats() -> None:
    from rasterstats import zonal_stats

    zones = gpd.read_file("parcels.gpkg")
    counts = zonal_stats(zones, "classes.tif", categorical=True, nodata=255)
    zones.join(gpd.pd.DataFrame(counts).add_prefix("class_")).to_file("rasterstats.gpkg")


def exactextract() -> None:
    from exactextract import exact_extract

    zones = gpd.read_file("parcels.gpkg")
    found = exact_extract("classes.tif", zones, ["unique", "frac"], output="pandas")
    shares = gpd.pd.DataFrame(map(dict, map(zip, found["unique"], found["frac"])))
    zones.join(shares.add_prefix("class_")).to_file("exactextract.gpkg")


JOBS: dict[str, Callable[[], object]] = {
    "outlines": outlines,
    "compare": lambda: compare(
        "buildings.gpkg", "register.gpkg", classes="classes.tif", out="changes.gpkg"
    ),
    "measure": lambda: measure("buildings.gpkg", dsm="dsm.tif", dtm="dtm.tif", out="measured.gpkg"),
    "cityjson": lambda: measure("buildings.gpkg", dsm="dsm.tif", dtm="dtm.tif", out="a.city.json"),
    "zonal": lambda: zonal("classes.tif", "parcels.gpkg", out="shares.gpkg"),
    "rasterstats": rasterstats,
    "exactextract": exactextract,
}


def run(job: str) -> None:
    began = time.process_time()
    JOBS[job]()
    # getrusage would count the memory of the process that started this one.
    peak = 1024 * int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0])
    print(json.dumps([time.process_time() - began, peak]))


def main(jobs: list[str]) -> None:
    rows, script = {job: [job] for job in jobs}, Path(__file__).resolve()
    for count, quarters in TOWNS.items():
        with tempfile.TemporaryDirectory() as folder, chdir(folder):
            write_town(*quarters)
            for job in jobs:
                if job == "rasterstats" and count > min(TOWNS):  # It would take minutes.
                    rows[job] += ["-", "-"]
                    continue
                printed = subprocess.check_output([sys.executable, script, "--run", job])
                seconds, peak = json.loads(printed)
                rows[job] += [f"{seconds:.1f}", f"{peak / 1e9:.2f}"]
                print(count, rows[job], file=sys.stderr)
    header = [f"{count:,}: {figure}" for count in TOWNS for figure in ("CPU s", "peak GB")]
    print(table(("Job", *header), list(rows.values())))


if __name__ == "__main__":
    run(sys.argv[2]) if "--run" in sys.argv else main(sys.argv[1:] or list(JOBS))
