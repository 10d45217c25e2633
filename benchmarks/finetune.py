"""Five minutes of fine-tuning against the same training from scratch, on ground that neither saw.

NDS3D_DATA=data python benchmarks/finetune.py [MINUTES]
"""

import os
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import geopandas as gpd
import rasterio
from rasterio.features import shapes
from shapely.geometry import shape

import nds3d_hub
from nds3d_hub.datasets import City, Flair, Potsdam, SceneDataset
from nds3d_hub.hub.card import figure, table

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


def compare(title: str, train: SceneDataset, test: SceneDataset, minutes: float) -> list[list[Any]]:
    rows = []
    for start in ("fine-tuned", "from scratch"):
        with tempfile.TemporaryDirectory() as folder:
            began = time.monotonic()
            options: dict[str, Any] = {"minutes": minutes, "from_scratch": start == "from scratch"}
            model = nds3d_hub.finetune(PARENT, train, out=folder, **options)
            took_s = time.monotonic() - began
        score = nds3d_hub.evaluate(model, test)
        figures = score.overall_accuracy, score.classes["building"].iou
        rows.append(
            [
                title,
                start,
                f"{took_s:.0f}",
                model.spec.training.recipe["steps"],
                *map(figure, figures),
            ]
        )
        print(rows[-1], file=sys.stderr)
    return rows


def main(minutes: float = 5) -> None:
    root = Path(os.environ["NDS3D_DATA"])
    labelled = Potsdam(root / "potsdam", tiles=["6_9", "7_8"])
    others = Potsdam(root / "potsdam", tiles=["6_7", "6_8", "6_10", "7_7", "7_9"])
    rows = compare("Potsdam", labelled, others, minutes)
    footprints = flair_footprints(Flair(root / "flair", zones="Z0"), 8)
    rows += compare("FLAIR", footprints, Flair(root / "flair", zones="Z5"), minutes)
    print(table(("City", "Start", "Seconds", "Steps", "Overall accuracy", "Building IoU"), rows))


if __name__ == "__main__":
    main(*map(float, sys.argv[1:]))
