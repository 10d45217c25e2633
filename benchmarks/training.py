"""The share of its time that `train` waits for the next batch.

NDS3D_DATA=data python benchmarks/training.py [STEPS]
"""

import os
import sys
import tempfile
import time
from collections.abc import Iterator
from unittest import mock

import nds3d_hub
from nds3d_hub.datasets.scenes import Sample
from nds3d_hub.formatting import table
from nds3d_hub.training.batches import Batches

RECIPES = ("segnet-lite-isprs-ndsm-irrg", "unet-flair-ndsm-rgb")


def measure(recipe: str, steps: int) -> list[str]:
    waits: list[tuple[float, float]] = []
    plain = Batches.__iter__

    def timed(batches: Batches) -> Iterator[Sample]:
        asked = time.perf_counter()
        for batch in plain(batches):
            waits.append((asked, time.perf_counter()))
            yield batch
            asked = time.perf_counter()

    changes = {"network.steps": steps, "test": [], "pretrained": False}
    with tempfile.TemporaryDirectory() as out, mock.patch.object(Batches, "__iter__", timed):
        nds3d_hub.train(recipe, root=os.environ["NDS3D_DATA"], out=out, changes=changes)
    total_s = waits[-1][1] - waits[0][0]
    waited_s = sum(got - asked for asked, got in waits)
    return [recipe, f"{len(waits) / total_s:.1f}", f"{waited_s / total_s:.1%}"]


def main(steps: int = 100) -> None:
    print(
        table(("Recipe", "Steps a second", "Waiting"), [measure(name, steps) for name in RECIPES])
    )


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
