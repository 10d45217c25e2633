"""The real client against a mock of the Hub."""

import json

import pytest
import torch
from builders import LITE, untrained
from huggingface_hub import ModelCard

import nds3d_hub
from nds3d_hub.errors import CheckpointError
from nds3d_hub.hub import catalogue

SVM = "svm5x5-isprs-ndsm"


def shipped(name=SVM, **fields):
    files = {path.name: path.read_bytes() for path in (catalogue.FOLDER / name).iterdir()}
    return files | {"config.json": json.dumps(json.loads(files["config.json"]) | fields).encode()}


def test_publish_then_load_online_and_offline(hub, nds3d, lite, monkeypatch):
    address = json.loads(nds3d("publish", LITE, "ann/lite", "--json").out)["address"]
    ((sha, files),) = hub.commits["ann/lite"].items()
    assert (address, hub.private["ann/lite"]) == (f"hf://ann/lite@{sha}", True)
    assert sorted(files) == ["LICENSE", "README.md", "config.json", "model.safetensors"]
    result = ModelCard(files["README.md"].decode()).data.eval_results[0]
    assert result.metric_value == pytest.approx(lite.spec.scores[0].overall_accuracy, abs=1e-4)

    assert "Vaihingen" in nds3d("info", "hf://ann/lite").out
    assert hub.downloads == ["config.json"]
    torch.testing.assert_close(nds3d_hub.load("hf://ann/lite").state_dict(), lite.state_dict())
    nds3d_hub.publish(SVM, "ann/lite")
    assert [nds3d_hub.load(each).spec.name for each in (address, "hf://ann/lite")] == [LITE, SVM]
    assert len(hub.downloads) == 4

    hub.shutdown()
    hub.server_close()
    assert [nds3d_hub.load(each).spec.name for each in (address, "hf://ann/lite")] == [LITE, SVM]
    with pytest.raises(CheckpointError, match="cannot be reached"):
        nds3d_hub.load("hf://ann/other")


def test_nothing_becomes_public_unasked(hub, nds3d):
    assert nds3d("publish", SVM, "ann/open", "--public").code == 0
    assert hub.private == {"ann/open": False}
    assert "exists and is public" in nds3d("publish", LITE, "ann/open").err
    assert len(hub.commits["ann/open"]) == 1


def test_training_pixels_stay_at_home(hub, nds3d, tmp_path):
    config = untrained(tmp_path / "svm", "svm5x5") / "config.json"
    config.write_text(config.read_text().replace('pixels": false', 'pixels": true'))
    assert "pixels of its training data" in nds3d("publish", config.parent, "ann/svm").err
    assert not hub.private
    assert nds3d("publish", config.parent, "ann/svm", "--allow-training-pixels").code == 0


def test_a_missing_or_wrong_token(hub, nds3d, monkeypatch):
    nds3d_hub.publish(SVM, "ann/secret")
    monkeypatch.setenv("HF_TOKEN", "hf_wrong")
    assert "HF_TOKEN" in nds3d("publish", SVM, "ann/b").err
    monkeypatch.delenv("HF_TOKEN")
    assert "needs a token" in nds3d("publish", SVM, "ann/b").err
    with pytest.raises(CheckpointError, match="If it is private, log in"):
        nds3d_hub.load("hf://ann/secret")


@pytest.mark.parametrize(
    ("address", "cause"),
    [
        ("hf://ann/none", "does not exist"),
        ("hf://ann/svm@v9", "no revision v9"),
        ("hf://ann/empty", "holds no checkpoint"),
        ("hf://ann", "Write hf://owner/name"),
    ],
)
def test_what_is_not_there(address, cause, hub):
    hub.commit("ann/svm", shipped())
    hub.commit("ann/empty", {})
    with pytest.raises(CheckpointError, match=cause):
        nds3d_hub.load(address)


def test_a_corrupted_download_is_not_kept(hub):
    hub.commit("ann/svm", shipped())
    hub.corrupt = 3
    with pytest.raises(CheckpointError, match=r"hf://ann/svm.*SHA-256"):
        nds3d_hub.load("hf://ann/svm")
    assert nds3d_hub.load("hf://ann/svm").spec.name == SVM
    assert hub.corrupt == 0


UNET = {"architecture": "unet", "basis": None}
MANY = {"classes": [str(n) for n in range(255)], "class_colours": [[0, 0, 0]] * 255}


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"format_version": 99}, "format version 99"),
        (UNET | {"encoder": "hf-hub:ann/svm"}, "encoder"),
        (UNET | {"encoder": "local_dir"}, "no encoder"),
        (MANY, "too many"),
        ({"basis": {"size": 10**6, "holds_training_pixels": False}, "bands": ["b"] * 32}, "GB"),
        ({"basis": {"size": 10**12, "holds_training_pixels": False}}, "basis.size"),
    ],
)
def test_a_strangers_config_is_refused_before_the_weights(fields, cause, hub):
    hub.commit("ann/odd", shipped(**fields))
    with pytest.raises(CheckpointError, match=cause):
        nds3d_hub.load("hf://ann/odd")
    assert set(hub.downloads) == {"config.json"}


def test_weights_larger_than_their_spec_are_not_downloaded(hub):
    hub.commit("ann/big", shipped() | {"model.safetensors": bytes(3 * 2**20)})
    with pytest.raises(CheckpointError, match="too many to be right"):
        nds3d_hub.load("hf://ann/big")
    assert hub.downloads == ["config.json"]
