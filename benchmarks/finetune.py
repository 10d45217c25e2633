"""Five minutes of fine-tuning against the same training from scratch, on ground that neither saw.

NDS3D_DATA=data python benchmarks/finetune.py [MINUTES]
NDS3D_DATA=data python benchmarks/finetune.py seeds
"""

import itertools
import os
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import geopandas as gpd
import rasterio
from joblib import Parallel, delayed
from rasterio.features import shapes
from shapely.geometry import shape

import nds3d_hub
from nds3d_hub.datasets import City, Flair, Potsdam, SceneDataset
from nds3d_hub.formatting import figure, table

PARENT = "segnet-lite-isprs-ndsm-irrg"


def flair_footprints(patches: Flair, every: int) -> City:
    """Some patches as an analyst would have them: RGB, an nDSM and nothing but footprints."""
    images, houses = [], []
    for scene in list(patches.scenes)[::every]:
        image, mask = scene.paths
        images.append(image)
        with rasterio.open(mask) as file:
            codes = file.read(1)
            houses += [
                shape(each) for each, _ in shapes(codes, codes == 1, transform=file.transform)
            ]
    footprints = gpd.GeoDataFrame(geometry=houses, crs="EPSG:2154")
    return City(images, footprints, bands="red,green,blue,unused,ndsm", height_unit=0.2)


def measure(title: str, train: SceneDataset, test: SceneDataset, **options: Any) -> list[Any]:
    with tempfile.TemporaryDirectory() as folder:
        began = time.monotonic()
        model = nds3d_hub.finetune(PARENT, train, out=folder, **options)
        took_s = time.monotonic() - began
    score = nds3d_hub.evaluate(model, test)
    start = ["scratch", "-"] if "from_scratch" in options else ["parent", f"{took_s:.0f}"]
    figures = map(figure, (score.overall_accuracy, score.classes["building"].iou))
    row = [title, *start, model.spec.provenance.recipe["steps"], *figures]
    print(row, file=sys.stderr)
    return row


def potsdam_case() -> tuple[str, SceneDataset, SceneDataset]:
    root = Path(os.environ["NDS3D_DATA"], "potsdam")
    return "Potsdam", Potsdam(root, tiles="6_9,7_8"), Potsdam(root, tiles="6_7,6_8,6_10,7_7,7_9")


def flair_case() -> tuple[str, SceneDataset, SceneDataset]:
    root = Path(os.environ["NDS3D_DATA"], "flair")
    return "FLAIR", flair_footprints(Flair(root, zones="Z0"), 8), Flair(root, zones="Z5")


def seeds() -> None:
    """FLAIR with other seeds, for the steps of five minutes and of one."""
    flair = flair_case()
    runs = list(itertools.product((1700, 340), (1, 2, 3), ({}, {"from_scratch": True})))
    rows = Parallel(2)(
        delayed(measure)(*flair, steps=steps, minutes=600, seed=seed, **start)
        for steps, seed, start in runs
    )
    header = "Steps", "Start", "Seed", "Building IoU"
    lines = [
        [steps, row[1], seed, row[-1]] for (steps, seed, _), row in zip(runs, rows, strict=True)
    ]
    print(table(header, sorted(lines)))


def main(minutes: float = 5) -> None:
    cases = [potsdam_case(), flair_case()]
    tuned = [measure(*case, minutes=minutes) for case in cases]
    # The same steps, however long they take, so these may share the machine.
    scratch = Parallel(2)(
        delayed(measure)(*case, steps=row[3], minutes=600, from_scratch=True)
        for case, row in zip(cases, tuned, strict=True)
    )
    header = "City", "Start", "Seconds", "Steps", "Overall accuracy", "Building IoU"
    print(table(header, sorted(tuned + scratch)))


if __name__ == "__main__":
    if sys.argv[1:] == ["seeds"]:
        seeds()
    else:
        main(*map(float, sys.argv[1:]))
