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

from scenes import write_scene

MODEL = "segnet-lite-isprs-ndsm-irrg"


def main(side_px: int = 20_000) -> None:
    with tempfile.TemporaryDirectory() as folder:
        write_scene(Path(folder), side_px, 0.27)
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
