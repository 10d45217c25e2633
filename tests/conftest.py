import os
import sys
import threading
from pathlib import Path
from types import SimpleNamespace

import builders
import pytest
import torch
from huggingface_hub import constants
from hypothesis import settings
from mock_hub import TOKEN, Hub

import nds3d_hub
from nds3d_hub.cli.main import main
from nds3d_hub.models import Network
from nds3d_hub.models.segnet import SegNetLite
from nds3d_hub.training.finetune import refit
from nds3d_hub.training.finetune import run as finetuning

if os.environ.get("PYTEST_XDIST_WORKER"):
    # Each worker has a core, and so have the processes that it starts.
    torch.set_num_threads(1)
    os.environ["OMP_NUM_THREADS"] = "1"

settings.register_profile("seeded", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def town():
    return builders.town(256, 288)


@pytest.fixture(scope="session")
def clean(town, tmp_path_factory):
    """The town's layers as tidy files."""
    folder = tmp_path_factory.mktemp("clean")
    names = {"descriptions": builders.IRRG}
    return SimpleNamespace(
        image=builders.write(folder / "image.tif", town.image[:3], edit=names),
        dsm=builders.write(folder / "dsm.tif", town.dsm),
        dtm=builders.write(folder / "dtm.tif", town.dtm),
        ndsm=builders.write(folder / "ndsm.tif", (town.dsm - town.dtm).clip(0)),
    )


@pytest.fixture(scope="session")
def lite():
    return nds3d_hub.load(builders.LITE)


@pytest.fixture(scope="session")
def generated(tmp_path_factory):
    """A folder for each dataset, generated in the official layouts."""
    root = tmp_path_factory.mktemp("generated")
    builders.make_vaihingen(root / "vaihingen")
    builders.make_potsdam(root / "potsdam")
    builders.make_urban3d(root / "urban3d")
    builders.make_flair(root / "flair")
    return root


@pytest.fixture(scope="session")
def data():
    """The excerpts of the real benchmarks."""
    if not os.environ.get("NDS3D_DATA"):
        pytest.skip("NDS3D_DATA is not set")
    return Path(os.environ["NDS3D_DATA"])


@pytest.fixture
def nds3d(monkeypatch, capsys):
    """Run the command in this process."""

    def run(*arguments, entry=main):
        monkeypatch.setattr(sys, "argv", ["nds3d", *map(str, arguments)])
        monkeypatch.setattr("signal.signal", lambda *_: None)
        capsys.readouterr()
        with pytest.raises(SystemExit) as stop:
            entry()
        out, err = capsys.readouterr()
        return SimpleNamespace(code=stop.value.code, out=out, err=err)

    return run


@pytest.fixture
def hub(monkeypatch, tmp_path):
    with Hub() as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        template = server.url + "/{repo_id}/resolve/{revision}/{filename}"
        monkeypatch.setattr(constants, "ENDPOINT", server.url)
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "cache"))
        monkeypatch.setattr(constants, "HF_TOKEN_PATH", str(tmp_path / "token"))
        monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
        monkeypatch.setattr(constants, "HF_HUB_DISABLE_TELEMETRY", True)
        monkeypatch.setenv("HF_TOKEN", TOKEN)
        yield server
        server.shutdown()


@pytest.fixture
def small_batches(monkeypatch):
    small = finetuning.SETTINGS.model_copy(update={"batch_size": 4})
    monkeypatch.setattr(finetuning, "SETTINGS", small)
    monkeypatch.setattr(refit, "SVM_PIXELS", (1000,))
    for kind in (Network, SegNetLite):
        monkeypatch.setattr(kind, "tuning_batch", (4, 64))
