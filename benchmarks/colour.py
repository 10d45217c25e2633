"""What wrong colours cost on Vaihingen, and what matching costs where they were right.

NDS3D_DATA=data python benchmarks/colour.py [MODEL [AREA,AREA]]
"""

import os
import shutil
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import numpy as np
import rasterio
from numpy.typing import NDArray

import nds3d_hub
from nds3d_hub.datasets import Flair, Vaihingen
from nds3d_hub.formatting import table

Change = Callable[[NDArray[np.float64]], NDArray[np.float64]]


def gain(band: int, factor: float) -> Change:
    return lambda image: image * np.where(np.arange(3) == band, factor, 1)[:, None, None]


def gamma(power: float) -> Change:
    return lambda image: 255 * (image / 255) ** power


CHANGES: dict[str, Change] = {
    "none": gamma(1),
    **{
        f"{name} x {factor}": gain(band, factor)
        for band, name in enumerate(Vaihingen.default_bands)
        for factor in (0.7, 1.3)
    },
    **{f"gamma {power}": gamma(power) for power in (0.7, 1.4)},
}


def recoloured(dataset: Vaihingen, change: Change, folder: Path) -> Vaihingen:
    """A copy of the dataset's tiles with changed images. Holes stay holes."""
    for scene in dataset.scenes:
        for path in scene.paths:
            (folder / path.parent.name).mkdir(exist_ok=True)
            shutil.copyfile(path, folder / path.parent.name / path.name)
        with rasterio.open(folder / "top" / scene.paths[0].name, "r+") as file:
            image = file.read()
            file.write(
                (change(image.astype(float)).round().clip(1, 255) * (image > 0)).astype("u1")
            )
    return Vaihingen(folder, tiles=dataset.tiles)


def main(name: str = "segnet-lite-isprs-ndsm-irrg", areas: str = "5,11") -> None:
    model = nds3d_hub.load(name)
    dataset = Vaihingen(Path(os.environ["NDS3D_DATA"], "vaihingen"), tiles=areas.split(","))

    def row(title: str, tiles: Vaihingen) -> list[str]:
        scores = (nds3d_hub.evaluate(model, tiles, match_colours=on) for on in (True, False))
        return [title, *(f"{score.overall_accuracy:.3f}" for score in scores)]

    rows = []
    for title, change in CHANGES.items():
        with tempfile.TemporaryDirectory() as folder:
            rows.append(row(title, recoloured(dataset, change, Path(folder))))
    for tile in dataset.tiles:
        rows.append(row(f"none, area {tile} alone", Vaihingen(dataset.root, tiles=[tile])))
    print(table(("Change", "Matched", "Not matched"), rows))
    rural()


def rural(name: str = "unet-flair-rgb") -> None:
    """Woods, water and fields whose colours are right, each patch as a job of its own."""
    model, root = nds3d_hub.load(name), Path(os.environ["NDS3D_DATA"], "flair-more")
    numbers = [path.stem.removeprefix("MSK_") for path in sorted(root.rglob("MSK_*.tif"))]
    patches = (Flair(root, tiles=[number]) for number in numbers)
    accuracies = np.array(
        [
            [
                nds3d_hub.evaluate(model, patch, match_colours=on).overall_accuracy
                for on in (True, False)
            ]
            for patch in patches
        ]
    )
    matched, plain = accuracies.mean(axis=0)
    worst = (accuracies[:, 1] - accuracies[:, 0]).max()
    print(
        f"{len(numbers)} rural FLAIR patches: {matched:.3f} matched, {plain:.3f} not matched, "
        f"and the worst loses {worst:.3f}."
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
