"""Peak memory of `nds3d predict` or `finetune` on a fully covered, generated scene with a lone DSM.

The files are stored in strips, which is GDAL's default and the harder case.

python benchmarks/memory.py [SIDE_PX [finetune]]
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from scenes import write_labels, write_scene

COMMANDS = {
    "predict": "predict segnet-lite-isprs-ndsm-irrg --out classes.tif --preview preview.png",
    "finetune": "finetune --labels labels.tif --classes isprs --steps 200 --out tuned",
}


def main(side_px: int, task: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        write_scene(Path(folder), side_px, 0.27)
        if task == "finetune":
            write_labels(Path(folder), side_px, 0.27)
        command = [sys.executable, "-m", "nds3d_hub", *COMMANDS[task].split()]
        command += ["--image", "image.tif", "--bands", "nir,red,green", "--dsm", "dsm.tif"]
        started = time.monotonic()
        process = subprocess.Popen(command, cwd=folder)
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{task} failed")
    peak_bytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    print(
        f"{side_px} x {side_px} px: peak {peak_bytes / 1e9:.2f} GB, "
        f"{time.monotonic() - started:.0f} s, {usage.ru_utime + usage.ru_stime:.0f} s of CPU"
    )


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 20_000, sys.argv[2] if sys.argv[2:] else "predict")
