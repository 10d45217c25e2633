"""Files in to GeoTIFF out: `predict` against a TorchGeo baseline, each in a process of its own.

python benchmarks/speed.py [SIDE_PX]    (on Linux)
"""

import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import rasterio
import torch
from scenes import cut, write_scene
from torch.utils.flop_counter import FlopCounterMode

import nds3d_hub
from nds3d_hub.formatting import table
from nds3d_hub.inference.tuning import fast_dtype

MODELS = {"Lite": "segnet-lite-isprs-ndsm-irrg", "U-Net": "unet-isprs-ndsm-irrg"}
LAYOUT: dict[str, Any] = {"tiled": True, "compress": "deflate", "zlevel": 1}
GSD_M = 0.27


def job(way: str, name: str, image: str, ndsm: str, out: str) -> None:
    """One measurement. Imports and loading the model are start-up, and the rest is the job."""
    model = nds3d_hub.load(name)
    if way == "baseline":
        import baseline

        began = time.monotonic()
        baseline.predict(model, len(model.spec.classes), Path(image), Path(ndsm), Path(out))
    else:
        predict = nds3d_hub.predict
        began = time.monotonic()
        predict(model, image=image, bands="nir,red,green", ndsm=ndsm, out=out, exact=way == "exact")
    # getrusage would count the memory of the process that started this one.
    peak = 1024 * int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0])
    print(json.dumps([time.monotonic() - began, peak]))


def matmul_rate(dtype: torch.dtype) -> float:
    """FLOP/s, the best of BLAS and oneDNN: on AMD processors they differ twofold."""
    side = 2048
    a, b = torch.rand(side, side, dtype=dtype), torch.rand(side, side, dtype=dtype)
    pixels = a.view(1, 32, 64, side).permute(0, 3, 1, 2)
    times = []
    for work in [lambda: a @ b, lambda: torch.conv2d(pixels, b[..., None, None])] * 6:
        began = time.perf_counter()
        work()  # type: ignore[no-untyped-call]
        times.append(time.perf_counter() - began)
    return 2 * side**3 / min(times)


def flops_a_pixel(model: torch.nn.Module) -> float:
    with FlopCounterMode(display=False) as counter, torch.no_grad():
        model(torch.zeros(1, 4, 128, 128))
    return float(counter.get_total_flops()) / 128**2


def main(side_px: int = 5120) -> None:
    rows = []
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        sides = {"small": side_px, "large": round(side_px * 10**0.5)}
        for scene, side in sides.items():
            write_scene(folder / scene, side, **LAYOUT)
        write_scene(folder / "fine", side_px * 2, 0.1, **LAYOUT)
        for layer, size_px in (("image", 500), ("ndsm", 1300)):
            cut(folder / f"small/{layer}.tif", folder / f"tiles/{layer}.tif", size_px)
        areas_km2 = {scene: (side * GSD_M / 1000) ** 2 for scene, side in sides.items()}
        areas_km2 |= {"fine": (side_px * 0.2 / 1000) ** 2, "tiles": areas_km2["small"]}
        runs = [
            ("baseline", "small"),
            ("default", "small"),
            ("exact", "small"),
            ("default", "large"),
        ]
        for title, name in MODELS.items():
            model = nds3d_hub.load(name)
            others = [("default", "fine"), ("default", "tiles")] if title == "Lite" else []
            for way, scene in runs + others:
                out = folder / f"{title}-{way}-{scene}{'' if scene == 'tiles' else '.tif'}"
                files = [folder / scene / "image.tif", folder / scene / "ndsm.tif", out]
                command = [sys.executable, __file__, way, name, *map(str, files)]
                began = time.monotonic()
                seconds, peak = json.loads(
                    subprocess.check_output(command, stderr=subprocess.DEVNULL)
                )
                start_s, speed = time.monotonic() - began - seconds, 60 * areas_km2[scene] / seconds
                dtype = (
                    fast_dtype(model, torch.device("cpu")) if way == "default" else torch.float32
                )
                useful = flops_a_pixel(model) * areas_km2[scene] * 1e6 / GSD_M**2 / seconds
                if way == "baseline":
                    usual, reference = speed, out
                same = "-"
                if scene == "small":
                    with rasterio.open(out) as ours, rasterio.open(reference) as theirs:
                        same = f"{(ours.read() == theirs.read()).mean():.1%}"
                rate = matmul_rate(dtype)
                rows.append([
                    title, way, f"{scene}, {areas_km2[scene]:.1f} km²", f"{seconds:.1f}",
                    f"{speed:.1f}", f"{speed / usual:.1f}", f"{peak / 1e9:.2f}", f"{start_s:.1f}",
                    f"{useful / rate:.0%} of {rate / 1e9:.0f}", same,
                ])  # fmt: skip
                print(rows[-1], file=sys.stderr)
    header = "Model", "Way", "Scene", "Seconds", "km²/min", "x baseline", "Peak GB", "Start-up s"
    print(table((*header, "Share of GFLOP/s", "Same as baseline"), rows))


if __name__ == "__main__":
    job(*sys.argv[1:]) if len(sys.argv) > 2 else main(*map(int, sys.argv[1:]))
