"""Fine-tuning from labels as people have them, scored on ground that played no part.

NDS3D_DATA=data python benchmarks/finetune.py timed --seeds 0 1 2
NDS3D_DATA=data python benchmarks/finetune.py few --seeds 0 1 2 --starts untuned parent scratch
NDS3D_DATA=data python benchmarks/finetune.py curve
NDS3D_DATA=data python benchmarks/finetune.py validation

`validation` has such cases on Vaihingen's training areas and on Florida, where settings are chosen.
Each run has its minutes, unless --steps is given: the same work then repeats on any --device.
`few` needs the folder `auckland` of prepare_open.py for its last row.
"""

import argparse
import json
import os
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from statistics import fmean
from typing import Any

import geopandas as gpd
import numpy as np
import rasterio
import shapely
from joblib import Parallel, delayed
from rasterio import features
from scipy import ndimage

import nds3d_hub
from nds3d_hub.datasets import Auckland, City, Drone, Potsdam, SceneDataset, TileDataset, Vaihingen
from nds3d_hub.formatting import figure, table
from nds3d_hub.hub.catalogue import DEFAULT_MODEL

DATA = Path(os.environ["NDS3D_DATA"])
POTSDAM = ("6_7", "6_8", "6_9", "6_10", "7_7", "7_8", "7_9")
OTHER_CLASSES = ("impervious surface", "low vegetation", "tree")
CORRECTED = ("sealed surface", "building", "low vegetation", "tree")
GSD_M = {Potsdam: 0.5, Vaihingen: 0.27, "brazil": 0.35, "florida": 0.5}
COUNTS = (10, 30, 100, 300)
STARTS = ("untuned", "parent", "scratch")


@dataclass(frozen=True)
class Case:
    """Labels to learn from, made from a seed and a scratch folder, and the ground to test on."""

    title: str
    labels: Callable[[int, Path], SceneDataset]
    test: Callable[[], SceneDataset]
    inputs: tuple[str, ...] | None = None
    minutes: float = 5


def isprs(*tiles: str) -> TileDataset:
    kind = Potsdam if tiles[0] in POTSDAM else Vaihingen
    return kind(DATA / kind.name.lower(), tiles=tiles, gsd=GSD_M[kind])


def others(*tiles: str) -> Callable[[], TileDataset]:
    return partial(isprs, *(tile for tile in POTSDAM if tile not in tiles))


def rasters(tiles: Sequence[str], folder: Path) -> dict[str, Any]:
    """Tiles as an analyst has them. The excerpts' all have one origin, so they are moved."""
    files: dict[str, Any] = {"image": [], "ndsm": [], "bands": "nir,red,green"}
    for number, tile in enumerate(tiles):
        patch, place = isprs(tile).scenes[0].read(), _place(tile, number)
        layers: dict[str, np.ndarray] = {
            "image": patch.image[:3].astype(np.uint8),
            "ndsm": patch.image[3:],
        }
        for role, values in layers.items():
            files[role].append(_write(folder / f"{role}{number}.tif", values, place, patch.valid))
    return files


def city(tiles: Sequence[str], labels: Any, folder: Path, height: bool = True, **more: Any) -> City:
    files = rasters(tiles, folder)
    files["ndsm"] = files["ndsm"] if height else None
    return City(labels=labels, **files, **more)


def _place(tile: str, number: int = 0) -> rasterio.Affine:
    gsd_m = GSD_M[Potsdam if tile in POTSDAM else Vaihingen]
    return rasterio.Affine(gsd_m, 0, 367_000 + 1200 * gsd_m * number, 0, -gsd_m, 5_808_000)


def _write(path: Path, values: np.ndarray, place: rasterio.Affine, valid: Any = True) -> Path:
    count, rows, columns = values.shape
    profile = "GTiff", columns, rows, count, "EPSG:32633", place, values.dtype
    with rasterio.open(path, "w", *profile) as file:
        file.write(values)
        file.write_mask(valid)
    return path


def _labels(tile: str) -> np.ndarray:
    return isprs(tile)[0]["mask"].numpy()


def footprints(tiles: Sequence[str], count: int, seed: int) -> gpd.GeoSeries:
    """So many of the tiles' buildings of over 10 m², at random."""
    found = []
    for number, tile in enumerate(tiles):
        labels = _labels(tile)
        roofs = labels == 1
        if tile in POTSDAM:  # Its labels have lost about a pixel to erosion.
            roofs = ndimage.binary_dilation(roofs, mask=labels == 255)
        traced = features.shapes(roofs.view(np.uint8), roofs, transform=_place(tile, number))
        found += [shapely.geometry.shape(shape) for shape, _ in traced]
    houses = gpd.GeoSeries(found, crs="EPSG:32633").pipe(lambda each: each[each.area > 10])
    return houses.sample(min(count, len(houses)), random_state=seed)


def some_footprints(tiles: Sequence[str], count: int, seed: int, folder: Path, **more: Any) -> City:
    return city(tiles, footprints(tiles, count, seed), folder, **more)


def incomplete_mask(tile: str, off_m: float, seed: int, folder: Path) -> City:
    angle, place = np.random.default_rng(seed).uniform(0, 2 * np.pi), _place(tile)
    houses = footprints([tile], 30, seed).iloc[::3]
    houses = houses.translate(off_m * np.cos(angle), off_m * np.sin(angle))
    mask = features.rasterize(houses, _labels(tile).shape, transform=place, dtype="uint8")
    return city([tile], _write(folder / "mask.tif", mask[None], place), folder)


def small_polygons(tile: str, seed: int, folder: Path) -> City:
    """Five squares of 4 m within each of four classes."""
    labels, rng, place, rows = _labels(tile), np.random.default_rng(seed), _place(tile), []
    for number, name in enumerate(Potsdam.classes[:4]):
        inner = np.argwhere(ndimage.minimum_filter(labels == number, round(4 / place.a) + 1))
        for row, column in rng.choice(inner, 5, replace=False):
            square = shapely.Point(place @ (column, row)).buffer(2, cap_style="square")
            rows.append({"class": name, "geometry": square})
    return city([tile], gpd.GeoDataFrame(rows, crs="EPSG:32633"), folder)


def drone_block(tile: str, area: str | None, seed: int, folder: Path) -> City:
    place, block = tile.split("/")
    image = DATA / "drone" / place / "image" / f"{block}.tif"
    return City(image, image.parents[1] / "footprints.gpkg", labelled_area=area, name=place)


def corrections(tile: str, seed: int, folder: Path) -> City:
    """The 40 largest patches in which the first map is wrong, each with its true class."""
    labels, files = _labels(tile), rasters([tile], folder)
    with rasterio.open(nds3d_hub.predict(**files, out=folder / "first.tif")) as first:
        names = np.array(nds3d_hub.load(DEFAULT_MODEL).spec.classes)[first.read(1).clip(max=5)]
    true = np.array(CORRECTED)[labels.clip(max=3)]
    wrong = ndimage.binary_opening((labels < 4) & (names != true), np.ones((3, 3)))
    traced = features.shapes(labels.astype(np.uint8), wrong, transform=_place(tile))
    rows = [{"class": CORRECTED[int(n)], "geometry": shapely.geometry.shape(x)} for x, n in traced]
    patches = gpd.GeoDataFrame(rows, crs="EPSG:32633")
    return city([tile], patches.loc[patches.area.nlargest(40).index], folder)


def cars(tile: str, seed: int, folder: Path) -> City:
    marked = _labels(tile) == 4
    traced = features.shapes(marked.view(np.uint8), marked, transform=_place(tile))
    rows = [{"class": "car", "geometry": shapely.geometry.shape(shape)} for shape, _ in traced]
    return city([tile], gpd.GeoDataFrame(rows, crs="EPSG:32633"), folder)


def town(name: str, tiles: Sequence[int], *_: object, **more: Any) -> City:
    """Tiles by their place in the order of the names."""
    images = [sorted(DATA.glob(f"towns/{name}/*/image.tif"))[number] for number in tiles]
    return City(images, [x.with_name("mask.tif") for x in images], gsd=GSD_M[name], **more)


def lidar_labels(tile: str, *_: object) -> City:
    """The image alone, and the classes of the top points."""
    image, labels = (DATA / "auckland" / Auckland.file_name(x, tile) for x in ("image", "labels"))
    return City(image, labels, classes=Auckland.classes, labelled_area="all")


def _few_labels(tile: str, test: Callable[[], SceneDataset]) -> Iterator[Case]:
    yield Case(f"30 footprints of tile {tile}", partial(some_footprints, [tile], 30), test)
    yield Case("A third of them, as a mask", partial(incomplete_mask, tile, 0), test)
    yield Case("That mask, 1.5 m off", partial(incomplete_mask, tile, 1.5), test)
    yield Case("20 small polygons of four classes", partial(small_polygons, tile), test)
    yield Case("40 corrections of the first map", partial(corrections, tile), test)


def timed_cases() -> Iterator[Case]:
    learnt = "6_9", "7_8"
    for minutes in (1, 5):
        title = f"Potsdam 6_9 and 7_8, {minutes} min"
        yield Case(title, lambda *_: isprs(*learnt), others(*learnt), minutes=minutes)
    two, four = (partial(town, "brazil", tiles) for tiles in ((0, 1), (2, 3, 4, 5)))
    yield Case("Two masks of Brazil, 1 min", two, four, minutes=1)
    block, test = "catanduanes/block2", partial(Drone, DATA / "drone", tiles=["catanduanes/block1"])
    yield Case("The footprints of Catanduanes' block 2", partial(drone_block, block, None), test)
    yield Case("Those, said to be complete", partial(drone_block, block, "all"), test)


def few_cases() -> Iterator[Case]:
    yield from _few_labels("6_9", others("6_9"))
    yield Case("Auckland's lidar", partial(lidar_labels, "r2c0"), partial(lidar_labels, "r2c1"))


def validation_cases() -> Iterator[Case]:
    test, image = partial(isprs, "7", "13"), ("nir", "red", "green")
    every = partial(some_footprints, ["3"], 1000, height=False)
    yield Case("Vaihingen 1 and 3, all classes", lambda *_: isprs("1", "3"), test)
    yield Case("The cars of area 3", partial(cars, "3"), test)
    yield Case("Its footprints, without height", every, test, image)
    yield Case("Those, said to be complete", partial(every, labelled_area="all"), test, image)
    yield from _few_labels("3", test)
    two, six = (partial(town, "florida", tiles) for tiles in ((2, 5), (0, 1, 3, 4, 7, 9)))
    yield Case("Two masks of Florida", two, six)


def curve_cases() -> Iterator[Case]:
    tiles, test = ("1", "3", "7", "13"), partial(isprs, "5", "11")
    for height in (True, False):
        for count in COUNTS:
            there = len(footprints(tiles, count, 0))
            title = f"{there} footprints, {'with' if height else 'without'} height"
            labels = partial(some_footprints, tiles, count, height=height)
            yield Case(title, labels, test, None if height else ("nir", "red", "green"))


CASES = {
    "timed": timed_cases,
    "few": few_cases,
    "validation": validation_cases,
    "curve": curve_cases,
}


def figures(model: Any, case: Case, device: str | None) -> dict[str, float | None]:
    score = nds3d_hub.evaluate(model, case.test(), inputs=case.inputs, device=device)
    rest = [score.classes[name].iou or 0 for name in OTHER_CLASSES if name in score.classes]
    return {
        "Overall accuracy": score.overall_accuracy,
        "Building IoU": score.classes["building"].iou,
        "Mean IoU of sealed, low vegetation, tree": fmean(rest) if rest else None,
        "Car IoU": score.classes["car"].iou if "car" in score.classes else None,
        "Polygon F1": score.buildings.f1 if score.buildings else None,
    }


def run(case: Case, start: str, seed: int, given: argparse.Namespace) -> dict[str, Any]:
    row: dict[str, Any] = {"Labels": case.title, "Start": start, "seed": seed}
    model = given.parent
    if start != "untuned":
        limits = {"steps": given.steps} if given.steps else {"minutes": case.minutes}
        with tempfile.TemporaryDirectory() as folder:
            labels, began = case.labels(seed, Path(folder)), time.monotonic()
            options = {"seed": seed, "from_scratch": start == "scratch", "device": given.device}
            model = nds3d_hub.finetune(model, labels, out=Path(folder, "tuned"), **options | limits)
        assert model.spec.provenance is not None
        recipe = model.spec.provenance.recipe
        row |= {name: recipe[name] for name in ("steps", "kept_step")}
        row |= {"seconds": round(time.monotonic() - began)}
    row |= figures(model, case, given.device)
    print(json.dumps(row), file=sys.stderr, flush=True)
    return row


def summary(rows: list[dict[str, Any]]) -> str:
    """The mean over the seeds, and the lowest building IoU of any."""
    names = list(rows[0])[-5:]
    lines = []
    for key in dict.fromkeys((row["Labels"], row["Start"]) for row in rows):
        group = [row for row in rows if (row["Labels"], row["Start"]) == key]
        means = [None if group[0][n] is None else fmean(x[n] for x in group) for n in names]
        kept = ", ".join(str(row.get("kept_step", "-")) for row in group)
        lowest = min(row["Building IoU"] for row in group)
        lines.append([*key, kept, *map(figure, means), figure(lowest)])
    return table(("Labels", "Start", "Steps kept", *names, "Lowest building IoU"), lines)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=CASES)
    parser.add_argument("--parent", default=DEFAULT_MODEL)
    parser.add_argument("--cases", type=int, nargs="+", help="Only these rows, counted from 0.")
    parser.add_argument("--seeds", type=int, nargs="+", default=[0])
    parser.add_argument("--steps", type=int)
    parser.add_argument("--device")
    parser.add_argument("--jobs", type=int, default=1, help="Runs at once. Only with --steps.")
    parser.add_argument("--starts", nargs="+", choices=STARTS, default=STARTS[:2])
    given = parser.parse_args()
    cases = list(CASES[given.what]())
    rows = Parallel(given.jobs)(
        delayed(run)(cases[number], start, seed, given)
        for number in given.cases or range(len(cases))
        for start in given.starts
        for seed in ([0] if start == "untuned" else given.seeds)
    )
    print(summary(rows))


if __name__ == "__main__":
    main()
