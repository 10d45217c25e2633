"""Each feature on generated inputs, beside what one would use instead, in one table.

python benchmarks/speed.py [GROUP ...] [--scale 10] [--seed 1]

It runs on Linux, and needs the extras `benchmarks`, `dask` and `onnx`, and `pdal` on the path.
"""

import argparse
import json
import math
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import chdir
from dataclasses import dataclass
from functools import partial
from multiprocessing import Process
from pathlib import Path
from typing import Any

from nds3d_hub.formatting import table
from nds3d_hub.hub.catalogue import DEFAULT_MODEL, read_spec

MODELS = {"open model": DEFAULT_MODEL, "Lite": "segnet-lite-isprs-ndsm-irrg"}
BANDS = "nir,red,green"
JOBS = Path(__file__).resolve().with_name("jobs.py")
# What takes less is run twice, and the better run counts.
SHORT_S = 4


@dataclass(frozen=True)
class Timing:
    """Seconds of a whole process and of the call within one, as far as they were measured."""

    process_s: float | None
    call_s: float | None
    peak_gb: float


Row = tuple[str, Timing, str, Timing | None]


def _once(command: list[str]) -> tuple[float, str, float]:
    """Its seconds, its last word and its peak. This process is kept small, since that counts."""
    with tempfile.TemporaryDirectory(dir=".") as out, tempfile.TemporaryFile("w+") as log:
        command, began = [word.replace("OUT", out) for word in command], time.perf_counter()
        _, status, usage = os.wait4(subprocess.Popen(command, stdout=log, stderr=log).pid, 0)
        seconds = time.perf_counter() - began
        log.seek(0)
        if status:
            sys.exit(f"{command} failed:\n{log.read()}")
        return seconds, log.read(), usage.ru_maxrss * 1024 / 1e9


def _runs(*command: str) -> list[tuple[float, str, float]]:
    first = _once([sys.executable, *command])
    return [first, *(_once([sys.executable, *command]) for _ in range(first[0] < SHORT_S))]


def job(name: str, whole: bool = True, /, **options: Any) -> Timing:
    """One of jobs.py. ``whole`` says that its process does nothing that a user's would not."""
    seconds, logs, peaks = zip(*_runs(str(JOBS), name, json.dumps(options)), strict=True)
    call_s = min(float(log.split("Seconds:")[1].split()[0]) for log in logs)
    return Timing(min(seconds) if whole else None, call_s, max(peaks))


def command(*words: str, **options: Any) -> Timing:
    flags = [f"--{name}" + f"={value}" * (value is not True) for name, value in options.items()]
    seconds, _, peaks = zip(*_runs("-m", "nds3d_hub", *words, *flags), strict=True)
    return Timing(min(seconds), None, max(peaks))


def both(by_command: Timing, in_python: Timing) -> Timing:
    peak_gb = max(by_command.peak_gb, in_python.peak_gb)
    return Timing(by_command.process_s, in_python.call_s, peak_gb)


def predict(model: str, **options: Any) -> Timing:
    options = {"bands": BANDS, "out": "OUT/map.tif"} | options
    in_python = job("call", function="predict", model=model, **options)
    return both(command("predict", model, **options), in_python)


def _call(name: str, arguments: tuple[Any, ...], options: dict[str, Any]) -> None:
    import scenes

    getattr(scenes, name)(*arguments, **options)


def generate(name: str, *arguments: Any, **options: Any) -> None:
    """Run a function of scenes.py in another process."""
    writer = Process(target=_call, args=(name, arguments, options))
    writer.start()
    writer.join()
    if writer.exitcode:
        sys.exit(f"{name} failed")


def scene(folder: str, side_m: float, model: str, seed: int, finer: int = 1) -> dict[str, str]:
    """At the model's resolution."""
    gsd_m = read_spec(model).gsd_m or 1
    layout = {"tiled": True, "compress": "deflate", "zlevel": 1}
    generate("write_scene", Path(folder), round(side_m / gsd_m), gsd_m, seed, finer, **layout)
    return {layer: f"{folder}/{layer}.tif" for layer in ("image", "ndsm")}


def tiles(files: dict[str, str], size_px: int) -> dict[str, str]:
    folders = {layer: path.replace(".tif", f"-{size_px}") for layer, path in files.items()}
    for layer, path in files.items():
        generate("cut", Path(path), Path(folders[layer]), size_px)
    return folders | {"out": "OUT/maps"}


def mapping(title: str, scale: float, seed: int) -> Iterator[Row]:
    model, side_m, imports = MODELS[title], 700 * scale**0.5, job("imports")
    small = scene(f"{model}/small", 100, model, seed)
    ours, work = predict(model, **small), f"`predict`, {title}, 1 ha"
    yield work, ours, "TorchGeo", job("torchgeo_pipeline", model=model, **small)
    yield work, ours, "`import torch, rasterio`", Timing(imports.process_s, None, 0)
    options = {"function": "predict", "again": True, "bands": BANDS, "out": "OUT/map.tif"}
    again = job("call", False, model=model, **options, **small)
    side_px = round(100 / (read_spec(model).gsd_m or 1))
    alone = job("network", False, model=model, engine="ours", side_px=side_px)
    yield "The same call again", again, "Its network alone", alone

    large = scene(f"{model}/large", side_m, model, seed)
    plain, rival = predict(model, **large), job("torchgeo_pipeline", model=model, **large)
    yield f"`predict`, {title}, {side_m**2 / 1e6:.2g} km²", plain, "TorchGeo", rival
    if "avx512_bf16" in Path("/proc/cpuinfo").read_text():
        yield "With `--exact`", predict(model, **large, exact=True), "TorchGeo", rival
    finer = scene(f"{model}/finer", side_m, model, seed, 3)
    variants: dict[str, dict[str, Any]] = {
        "With an image three times as fine": {"image": finer["image"]},
        "As a folder of 500 px tiles": tiles(large, 500),
        "With a lone DSM": {"ndsm": None, "dsm": f"{model}/large/dsm.tif"},
        "With `--buildings`": {"buildings": "OUT/houses.gpkg"},
    }
    for work, changes in variants.items():
        files: dict[str, Any] = {name: x for name, x in (large | changes).items() if x}
        yield work, predict(model, **files), "One file", plain


def networks(scale: float, seed: int) -> Iterator[Row]:
    for title, model in (MODELS | {"U-Net": "unet-isprs-ndsm-irrg"}).items():
        _once([sys.executable, "-m", "nds3d_hub", "export", model, f"--out={model}.onnx"])
        timed = partial(job, "network", False, model=model, side_px=768)
        ours = timed(engine="ours")
        for engine in ("OpenVINO", "ONNX Runtime"):
            rival = timed(engine=engine.lower().replace(" ", ""))
            yield f"The network alone, {title}", ours, engine, rival


def folders(scale: float, seed: int) -> Iterator[Row]:
    model = MODELS["Lite"]
    files = scene("large", 0.27 * 3600 * scale**0.5, model, seed)
    many = predict(model, **tiles(files, round(80 * scale**0.5)))
    yield "`predict`, Lite, 2,025 tiles", many, "One file", predict(model, **files)
    timed = partial(job, "on_dask", False, model=model, bands=BANDS, **tiles(files, 500))
    yield "That ground in 500 px tiles, two Dask workers", timed(workers=2), "One", timed(workers=1)


def research(scale: float, seed: int) -> Iterator[Row]:
    areas = [1, 3, 7, 11, 13, 17, 23, 26]
    generate("write_vaihingen", areas, seed)
    generate("write_potsdam", potsdam := ["2_10", "2_11", "2_12", "3_10", "3_11"], seed)
    for dataset, names, count in (("Vaihingen", areas, 32), ("Potsdam", potsdam, 8)):
        ours, rival = (
            job("crops", library=library, dataset=dataset, tiles=names, count=round(count * scale))
            for library in ("ours", "torchgeo")
        )
        yield f"{round(count * scale)} training crops, {dataset}", ours, f"{dataset}2D", rival
    for title, model in MODELS.items():
        for some in (areas[:1], areas[:5]):
            tiles = ",".join(map(str, some))
            by_command = command("evaluate", model, dataset="vaihingen", root=".", tiles=tiles)
            ours = both(by_command, job("evaluate", model=model, areas=some))
            work = f"`evaluate`, {title}, {len(some)} of Vaihingen's size"
            yield work, ours, "`predict`", job("predict_areas", model=model, areas=some)


def points(scale: float, seed: int) -> Iterator[Row]:
    for count in (10**6, round(10e6 * scale)):
        generate("write_cloud", Path("cloud.laz"), count, seed)
        files = {"dsm": "cloud.laz", "out": "OUT/ndsm.tif"}
        ours = both(command("ndsm", **files), job("call", function="write_ndsm", **files))
        yield (
            f"`ndsm`, {count / 1e6:g} million points",
            ours,
            "PDAL",
            job("pdal", cloud="cloud.laz"),
        )


def polygons(scale: float, seed: int) -> Iterator[Row]:
    for across in (1, round(7 * math.sqrt(scale))):
        generate("write_quarters", across, seed)
        count, out = 100 * across**2, {"out": "OUT/result.gpkg"}
        rival = job("buildingregulariser", False)
        yield f"Outlines, {count:,} houses", job("outlines", False), "buildingregulariser", rival
        for name, subject, options in (
            ("zonal", "classes", {"zones": "parcels.gpkg"}),
            ("measure", "footprints", {"dsm": "dsm.tif", "dtm": "dtm.tif"}),
            ("compare", "buildings", {"register": "register.gpkg"}),
        ):
            source = "classes.tif" if name == "zonal" else "buildings.gpkg"
            in_python = job("call", function=name, **{subject: source} | options | out)
            ours = both(command(name, source, **options | out), in_python)
            for other in ("rasterstats", "exactextract") if name == "zonal" else ("",):
                yield f"`{name}`, {count:,} polygons", ours, other, job(other) if other else None


GROUPS: dict[str, Callable[[float, int], Iterator[Row]]] = {
    "open": partial(mapping, "open model"),
    "lite": partial(mapping, "Lite"),
    **{each.__name__: each for each in (networks, folders, research, points, polygons)},
}


def cells(work: str, ours: Timing, other: str, theirs: Timing | None) -> list[str]:
    figures = []
    for name in ("process_s", "call_s"):
        own_s, other_s = getattr(ours, name), getattr(theirs, name, None)
        shown = own_s and (other_s or not theirs)
        figures += [
            f"{own_s:.3g}" if shown else "",
            f"{own_s / other_s:.2f}" if shown and theirs else "",
        ]
    return [work, other, *figures, f"{ours.peak_gb:.1f}"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("groups", nargs="*", help=", ".join(GROUPS))
    parser.add_argument("--scale", type=float, default=1, help="Of the large inputs' area.")
    parser.add_argument("--seed", type=int, default=0)
    given, rows = parser.parse_args(), []
    for name in given.groups or GROUPS:
        with tempfile.TemporaryDirectory() as folder, chdir(folder):
            for row in GROUPS[name](given.scale, given.seed):
                rows.append(cells(*row))
                print(*rows[-1], sep=" | ", file=sys.stderr, flush=True)
    header = "Work", "Beside", "Command, s", "Ratio", "Python, s", "Ratio", "Peak GB"
    print(table(header, rows))


if __name__ == "__main__":
    main()
