"""Other people's networks in the hub."""

import json
import pickle
import warnings
from types import SimpleNamespace

import numpy as np
import onnxruntime
import pytest
import segmentation_models_pytorch as smp
import torch
from builders import CLASSES, IRRG, LITE, read, untrained, write
from torch import nn

import nds3d_hub
from nds3d_hub.datasets import City
from nds3d_hub.errors import CheckpointError, InputError
from nds3d_hub.inference.engine import Engine
from nds3d_hub.models import registry
from nds3d_hub.tasks import HubSegmentationTask

INPUTS = {"bands": IRRG, "height": "ndsm", "gsd": 0.27}
TWO = ["background", "building"]


class Tied(nn.Module):
    """A float32 constant, a view, tied weights, and a dict as its result."""

    def __init__(self, in_channels, num_classes, width=5):
        super().__init__()
        self.first = nn.Conv2d(in_channels, width, 3, padding=1)
        self.middle = self.again = nn.Conv2d(width, width, 1)
        self.last = nn.Conv2d(width, num_classes, 1)
        self.gain = torch.full((1, width, 1, 1), 2.0)

    def forward(self, x):
        x = self.first(x) * self.gain
        return {"out": self.last(self.again(self.middle(x.view(len(x), -1).view(x.shape))))}


nds3d_hub.register_model("tied")(Tied)


class Tall(nn.Module):
    def forward(self, x):
        return torch.cat([3 - x[:, 3:], x[:, 3:] - 3], dim=1)


def test_a_wrapped_module_gets_metres(clean, town, tmp_path):
    model = nds3d_hub.wrap(Tall(), **INPUTS, classes=TWO)
    tall = town.dsm - town.dtm > 3
    result = nds3d_hub.predict(model, image=clean.image, ndsm=clean.ndsm, out=tmp_path / "c.tif")
    assert (read(result) == tall).mean() > 0.999
    labels = write(tmp_path / "l.tif", tall.astype("u1"))
    assert nds3d_hub.evaluate(model, City(clean.image, labels, ndsm=clean.ndsm)).mean_iou > 0.99
    session = onnxruntime.InferenceSession(nds3d_hub.export(model, tmp_path / "m.onnx"))
    image = np.random.default_rng(0).uniform(0, 6, (1, 4, 5, 9)).astype("f4")
    np.testing.assert_allclose(session.run(None, {"image": image})[0][:, 1], image[:, 3] - 3)
    with pytest.raises(InputError, match="register_model"):
        nds3d_hub.save(model, tmp_path / "saved")
    assert not (tmp_path / "saved").exists()


def test_a_bare_or_wrong_module_is_refused(clean, tmp_path):
    files = {"image": clean.image, "ndsm": clean.ndsm, "out": tmp_path / "c.tif"}
    for call in (lambda m: nds3d_hub.predict(m, **files), HubSegmentationTask):
        with pytest.raises(InputError, match=r"nds3d_hub\.wrap"):
            call(smp.DeepLabV3Plus("resnet18", encoder_weights=None))
    with pytest.raises(InputError, match="each of its 6 classes"):
        nds3d_hub.predict(nds3d_hub.wrap(Tall(), **INPUTS, classes=CLASSES), **files)


def test_a_registered_network_saves_whole(tmp_path, monkeypatch):
    model = nds3d_hub.create_model("tied", **INPUTS, classes=TWO, width=7)
    loaded = nds3d_hub.load(nds3d_hub.save(model, tmp_path, name="mine"))
    image = torch.rand(1, 4, 20, 33) * 50
    for each in (loaded, pickle.loads(pickle.dumps(loaded))):
        torch.testing.assert_close(each(image), model(image), rtol=0, atol=0)
    assert (loaded.spec.name, loaded.spec.options) == ("mine", {"width": 7})
    with pytest.raises(InputError, match="no option depth"):
        nds3d_hub.create_model("tied", **INPUTS, classes=TWO, depth=2)

    monkeypatch.delitem(registry._ARCHITECTURES, "tied")
    with pytest.raises(CheckpointError, match="register_model"):
        nds3d_hub.load(tmp_path)
    point = SimpleNamespace(load=lambda: Tied)
    monkeypatch.setattr(registry, "entry_points", lambda **_: [point])
    torch.testing.assert_close(nds3d_hub.load(tmp_path)(image), model(image))


def test_the_hubs_own_names_are_kept():
    with pytest.raises(InputError, match="another name"):
        nds3d_hub.register_model("unet")(Tied)


@pytest.mark.usefixtures("small_batches")
@pytest.mark.parametrize(
    ("architecture", "encoder"),
    [("tied", None), ("deeplabv3plus", "test_resnet"), ("unet", "test_convnext")],
)
def test_any_network_is_tuned_on_other_bands(architecture, encoder, clean, town, tmp_path):
    parent = untrained(tmp_path / "parent", architecture, encoder=encoder)
    files = {"image": write(tmp_path / "rgb.tif", town.image[1:]), "ndsm": clean.ndsm}
    labels = write(tmp_path / "l.tif", town.labels)
    tuned = nds3d_hub.finetune(
        parent, **files, labels=labels, classes=CLASSES, out=tmp_path / "out", steps=1
    )
    assert nds3d_hub.load(tmp_path / "out").spec == tuned.spec
    assert tuned.spec.bands == ("red", "green", "blue")


@pytest.mark.parametrize("name", nds3d_hub.models.smp.NAMES)
def test_smps_architectures_by_name(name):
    encoder = "test_vit" if name == "dpt" else "test_resnet"
    model = nds3d_hub.create_model(name, **INPUTS, classes=TWO, encoder=encoder).eval()
    image = torch.rand(1, 4, 40, 70) * 50
    expected = model(image).softmax(dim=1).detach()
    assert expected.shape == (1, 2, 40, 70)
    torch.testing.assert_close(
        Engine(model, exact=True).apply(image.numpy()), expected, atol=1e-3, rtol=0
    )


def test_a_tensor_off_the_contract():
    good = torch.rand(1, 4, 32, 32) * torch.tensor([255, 255, 255, 10.0]).view(4, 1, 1)
    raised = good + torch.tensor([0, 0, 0, 300.0]).view(4, 1, 1)
    for image, words in ((good / 255, "0 to 255"), (raised, "raw DSM")):
        model = nds3d_hub.load(LITE)
        with warnings.catch_warnings(record=True) as said:
            warnings.simplefilter("always")
            model(good), model(good * 0), model(image), model(image)
        assert [words in str(each.message) for each in said] == [True]
    with pytest.raises(InputError, match="NaN"):
        model(good / 0)


def test_a_full_device_shrinks_the_tile(lite, clean, monkeypatch):
    scene = nds3d_hub.Scene(clean.image, ndsm=clean.ndsm, like=lite.spec)
    engine = Engine(lite, exact=True)
    expected, outputs = engine.run(scene, scene.grid.box).argmax(dim=0), engine.model.outputs

    def small(image, window):
        if image[0, 0].numel() > 230**2:
            raise torch.OutOfMemoryError
        return outputs(image, window)

    monkeypatch.setattr(engine.model, "outputs", small)
    assert (engine.run(scene, scene.grid.box).argmax(dim=0) == expected).float().mean() > 0.99


def test_a_lightning_checkpoint_of_release_0_2_rebuilds_its_network():
    sizes = {"in_channels": 4, "num_classes": 3, "height": "ndsm", "spec": None}
    old = json.dumps({"architecture": "segnet-lite", "encoder": None, **sizes})
    task = HubSegmentationTask("segnet-lite", blueprint=old)
    task.model.load_state_dict(nds3d_hub.segnet(4, 3, lite=True).state_dict())
    assert task(torch.zeros(1, 4, 8, 8)).shape == (1, 3, 8, 8)
