"""Peak memory of `nds3d predict` on a fully covered, generated scene with a lone DSM.

The files are stored in strips, which is GDAL's default and the harder case.

python benchmarks/memory.py [SIDE_PX]
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import rasterio

from nds3d_hub.geo.grid import Box
from nds3d_hub.geo.town import generate_town

MODEL = "segnet-lite-isprs-ndsm-irrg"
TOWN_PX = 1024


def write_scene(folder: Path, side_px: int) -> None:
    """One town, mirrored from tile to tile so that the ground has no steps."""
    town = generate_town(TOWN_PX, TOWN_PX)
    for name, values in (("image.tif", town.image[:3]), ("dsm.tif", town.dsm[None])):
        shape = side_px, side_px, len(values)
        profile = town.crs, town.transform, values.dtype
        with (
            rasterio.Env(GDAL_CACHEMAX=2**28),
            rasterio.open(folder / name, "w", "GTiff", *shape, *profile) as file,
        ):
            for box in Box(0, 0, side_px, side_px).tiles(TOWN_PX):
                axes = [axis for axis, start in enumerate(box[:2], 1) if start // TOWN_PX % 2]
                rows, columns = box.shape
                file.write(np.flip(values, tuple(axes))[:, :rows, :columns], window=box.ranges)


def main(side_px: int = 20_000) -> None:
    with tempfile.TemporaryDirectory() as folder:
        write_scene(Path(folder), side_px)
        command = [sys.executable, "-m", "nds3d_hub", "predict", MODEL, "--bands", "nir,red,green"]
        command += ["--image", "image.tif", "--dsm", "dsm.tif", "--out", "classes.tif"]
        started = time.monotonic()
        process = subprocess.Popen([*command, "--preview", "preview.png"], cwd=folder)
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit("predict failed")
    peak_bytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    print(
        f"{side_px} x {side_px} px: peak {peak_bytes / 1e9:.2f} GB, "
        f"{time.monotonic() - started:.0f} s, {usage.ru_utime + usage.ru_stime:.0f} s of CPU"
    )


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
