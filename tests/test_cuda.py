"""What only a GPU can show. Without one, these are skipped."""

import subprocess
import sys

import pytest
import torch
from builders import CLASSES, LITE, read, write

import nds3d_hub
from nds3d_hub.hub.catalogue import DEFAULT_MODEL
from nds3d_hub.inference.engine import Engine

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="There is no CUDA GPU")
NAMES = [LITE, "svm5x5-isprs-ndsm-irrg", "fcdensenet56-multitask-isprs-irrg", "unet-flair-ndsm-rgb"]


@pytest.mark.parametrize("name", [*NAMES, DEFAULT_MODEL])
def test_the_gpu_gives_the_processors_map(name, clean, town, tmp_path):
    image = write(tmp_path / "i.tif", town.image)
    files = {"image": image, "bands": "nir,red,green,blue", "ndsm": clean.ndsm}

    def mapped(**options):
        return read(
            nds3d_hub.predict(name, **files, out=tmp_path / "c.tif", overwrite=True, **options)
        )

    expected = mapped(device="cpu", exact=True)
    assert (mapped(exact=True) == expected).mean() > 0.9999
    assert (mapped() == expected).mean() > 0.99
    assert torch.backends.cudnn.allow_tf32


def test_a_full_gpu_shrinks_the_tile(lite, town, tmp_path):
    image = write(tmp_path / "i.tif", town.image[:3].repeat(6, 1).repeat(6, 2))
    ndsm = write(tmp_path / "h.tif", (town.dsm - town.dtm).clip(0).repeat(6, 0).repeat(6, 1))
    scene = nds3d_hub.Scene(image, bands="nir,red,green", ndsm=ndsm, like=lite.spec)
    expected = Engine(lite, exact=True).run(scene, scene.grid.box).argmax(dim=0)
    torch.cuda.empty_cache()
    torch.cuda.set_per_process_memory_fraction(250e6 / torch.cuda.mem_get_info()[1])
    try:
        engine = Engine(lite, exact=True)
        found = engine.run(scene, scene.grid.box).argmax(dim=0)
    finally:
        torch.cuda.set_per_process_memory_fraction(1.0)
    assert engine._fitting_px < 1000
    assert (found == expected).float().mean() > 0.99


def test_a_script_without_a_main_guard_trains(generated, tmp_path):
    changes = {"train.tiles": [1, 3], "test": [], "network.steps": 6, "network.ema": True}
    (tmp_path / "script.py").write_text(
        "import multiprocessing, nds3d_hub\nmultiprocessing.set_start_method('spawn')\n"
        f"nds3d_hub.train({LITE!r}, root={str(generated)!r}, out='out', changes={changes!r})"
    )
    subprocess.run([sys.executable, "script.py"], cwd=tmp_path, check=True)
    assert nds3d_hub.load(tmp_path / "out").spec.name == LITE


def test_fine_tuning(clean, town, tmp_path):
    files = {
        "image": clean.image,
        "ndsm": clean.ndsm,
        "labels": write(tmp_path / "l.tif", town.labels),
    }
    tuned = nds3d_hub.finetune(LITE, **files, classes=CLASSES, out=tmp_path / "out", steps=20)
    assert tuned.spec.scores[0].overall_accuracy > 0.85
