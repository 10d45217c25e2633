"""What speed.py times, ours and others'. Each job runs in a process of its own.

A job imports and loads what it needs, and returns the call to time.
"""

import json
import os
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

import nds3d_hub

Call = Callable[[], object]
CROP_PX = 256


def imports() -> Call:
    import rasterio  # noqa: F401
    import torch  # noqa: F401

    return lambda: None


def call(function: str, model: str | None = None, again: bool = False, **options: Any) -> Call:
    """A function of the package, or its second call."""
    loaded = [nds3d_hub.load(model)] if model else []
    work = partial(getattr(nds3d_hub, function), *loaded, **options, overwrite=True)
    if again:
        work()
    return work


def evaluate(model: str, areas: list[int]) -> Call:
    from nds3d_hub import evaluate
    from nds3d_hub.datasets import Vaihingen

    loaded = nds3d_hub.load(model)
    return lambda: evaluate(loaded, Vaihingen(".", tiles=areas))


def predict_areas(model: str, areas: list[int]) -> Call:
    predict = call("predict", model, out="map.tif", bands="nir,red,green")
    image, dsm = "top/top_mosaic_09cm_area{}.tif", "dsm/dsm_09cm_matching_area{}.tif"
    return lambda: [predict(image=image.format(n), dsm=dsm.format(n)) for n in areas]  # type: ignore[call-arg]


def torchgeo_pipeline(model: str, image: str, ndsm: str) -> Call:
    import baseline

    return partial(baseline.predict, nds3d_hub.load(model), Path(image), Path(ndsm), Path("b.tif"))


def network(model: str, engine: str, side_px: int) -> Call:
    """One tile at the precision that our engine chooses, after a first one."""
    import torch

    from nds3d_hub.inference.engine import Engine

    ours = Engine(loaded := nds3d_hub.load(model), "cpu")
    image = (100 * torch.rand(1, loaded.in_channels, side_px, side_px)).numpy()
    work: Call = partial(ours.apply, image)
    if engine == "onnxruntime":
        import onnxruntime

        session = onnxruntime.InferenceSession(f"{model}.onnx")
        work = partial(session.run, None, {"image": image})
    if engine == "openvino":
        sys.modules["openvino_telemetry"] = None  # type: ignore[assignment]  # It then sends nothing.
        import openvino

        graph = openvino.Core().read_model(f"{model}.onnx")
        graph.reshape(image.shape)
        precision = {"INFERENCE_PRECISION_HINT": "f32" if ours.dtype == torch.float32 else "bf16"}
        work = partial(openvino.compile_model(graph, "CPU", precision), image)
    work()
    return work


def on_dask(workers: int, **options: Any) -> Call:
    """Each worker has one thread, and has imported the package."""
    from distributed import LocalCluster

    os.environ["OMP_NUM_THREADS"] = "1"
    cluster: Any = LocalCluster(  # type: ignore[no-untyped-call]
        n_workers=workers,
        threads_per_worker=1,
        dashboard_address=None,
        preload=["nds3d_hub.workflows.predict"],
    )
    return call("predict", scheduler=cluster.scheduler_address, **options)


def crops(library: str, dataset: str, tiles: list[str], count: int) -> Call:
    """So many training crops, once the datamodule is set up."""
    import torchgeo.datamodules

    from nds3d_hub import datasets

    if library == "torchgeo":
        module = getattr(torchgeo.datamodules, f"{dataset}2DDataModule")(1, CROP_PX, root=".")
    else:
        kind = getattr(datasets, f"{dataset}DataModule")
        module = kind(1, CROP_PX, count, train_tiles=tiles, root=".")
    module.setup("fit")
    augment = module.train_aug or module.aug
    batches = (batch for _ in range(count) for batch in module.train_dataloader())
    return lambda: sum(len(augment(batch)["image"]) for batch in islice(batches, count))


def pdal(cloud: str) -> Call:
    """The highest point in each cell and the mean of the ground, with the gaps closed."""
    raster = {"type": "writers.gdal", "data_type": "float32", "binmode": True, "window_size": 3}
    stages = [
        cloud,
        raster | {"filename": "pdal-dsm.tif", "resolution": 0.25, "output_type": "max"},
        raster
        | {"filename": "pdal-dtm.tif", "resolution": 1, "output_type": "mean"}
        | {"where": "Classification == 2"},
    ]
    command = ["pdal", "pipeline", "--stdin"]
    return partial(subprocess.run, command, input=json.dumps(stages), text=True, check=True)


def outlines() -> Call:
    """From the pieces of a map, so that no network is timed."""
    import numpy as np
    import rasterio

    from nds3d_hub.inference.buildings import BuildingLayer
    from nds3d_hub.inference.pieces import NOTHING, Piece

    scene = nds3d_hub.Scene(dsm="dsm.tif", dtm="dtm.tif")

    def work() -> None:
        layer = BuildingLayer(scene.grid, 1, scene)
        with rasterio.open("classes.tif") as file:
            for box in scene.grid.box.tiles(1024):
                classes, sure = file.read(1, window=box.ranges), np.ones(box.shape, "f4")
                layer.add(Piece(box, classes, sure, NOTHING, {}, box.top))
        layer.finish(None).to_file("outlines.gpkg")

    return work


def buildingregulariser() -> Call:
    import geopandas as gpd
    import rasterio.features
    import shapely
    from buildingregulariser import regularize_geodataframe

    def work() -> None:
        with rasterio.open("classes.tif") as file:
            roofs = file.read(1) == 1
            traced = rasterio.features.shapes(roofs.view("u1"), roofs, transform=file.transform)
            houses = [shapely.geometry.shape(shape) for shape, _ in traced]
            frame = gpd.GeoDataFrame(geometry=houses, crs=file.crs)
        regularize_geodataframe(frame, simplify_tolerance=1.0).to_file("regular.gpkg")

    return work


def rasterstats() -> Call:
    import geopandas as gpd
    from rasterstats import zonal_stats

    def work() -> None:
        zones = gpd.read_file("parcels.gpkg")
        counts = zonal_stats(zones, "classes.tif", categorical=True, nodata=255)
        zones.join(gpd.pd.DataFrame(counts).add_prefix("class_")).to_file("rasterstats.gpkg")

    return work


def exactextract() -> Call:
    import geopandas as gpd
    from exactextract import exact_extract

    def work() -> None:
        zones = gpd.read_file("parcels.gpkg")
        found = exact_extract("classes.tif", zones, ["unique", "frac"], output="pandas")
        shares = gpd.pd.DataFrame(map(dict, map(zip, found["unique"], found["frac"])))
        zones.join(shares.add_prefix("class_")).to_file("exactextract.gpkg")

    return work


if __name__ == "__main__":
    timed = globals()[sys.argv[1]](**json.loads(sys.argv[2]))
    began = time.perf_counter()
    timed()
    print("Seconds:", time.perf_counter() - began)
