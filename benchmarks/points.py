"""Peak memory and time of `nds3d ndsm` on one generated point cloud, at 10 points a square metre.

The points are in random order, which is the harder case. It needs 2 GB of temporary space.

python benchmarks/points.py [MILLIONS [laz|las]]
"""

import multiprocessing
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import laspy
import numpy as np
import pyproj

DENSITY = 10


def write_cloud(path: Path, millions: int) -> None:
    """Houses of 12 m on rolling ground."""
    side_m, rng = (millions * 1e6 / DENSITY) ** 0.5, np.random.default_rng(0)
    header = laspy.LasHeader(point_format=6, version="1.4")
    header.scales, header.offsets = [0.01] * 3, [500_000, 5_400_000, 0]
    header.add_crs(pyproj.CRS(25832))
    with laspy.open(path, "w", header=header) as file:
        for _ in range(millions):
            east_m, north_m = rng.random((2, 10**6)) * side_m
            house = (east_m % 30 < 12) & (north_m % 25 < 12)
            points = laspy.ScaleAwarePointRecord.zeros(len(house), header=header)
            points.x, points.y = east_m + 500_000, north_m + 5_400_000
            points.z = 250 + 8 * np.sin(east_m / 150) + 5 * np.cos(north_m / 90) + 7 * house
            points.classification = np.where(house, 6, 2)
            file.write_points(points)


def main(millions: str = "100", ending: str = "laz") -> None:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, f"cloud.{ending}")
        # In a process of its own, or the command would inherit its peak.
        writer = multiprocessing.Process(target=write_cloud, args=(path, int(millions)))
        writer.start()
        writer.join()
        command = [
            sys.executable,
            "-m",
            "nds3d_hub",
            "ndsm",
            "--dsm",
            path.name,
            "--out",
            "ndsm.tif",
        ]
        started = time.monotonic()
        _, status, usage = os.wait4(subprocess.Popen(command, cwd=folder).pid, 0)
    if status:
        sys.exit("ndsm failed")
    peak_bytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    print(
        f"{millions} million points: peak {peak_bytes / 1e9:.2f} GB, "
        f"{time.monotonic() - started:.0f} s, {usage.ru_utime + usage.ru_stime:.0f} s of CPU"
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
