import json
import re
import shlex
from types import SimpleNamespace

import builders
import numpy as np
import pytest
import torch
from builders import CLASSES, LITE, houses, read, write
from PIL import Image

import nds3d_hub
from nds3d_hub.datasets import City, Potsdam
from nds3d_hub.errors import InputError
from nds3d_hub.training import adapt
from nds3d_hub.training.finetune import run as finetuning
from nds3d_hub.training.task import TrainingTask

RGB = ("red", "green", "blue")
pytestmark = pytest.mark.usefixtures("small_batches")


@pytest.fixture
def files(clean, town, tmp_path):
    houses(town).to_file(tmp_path / "houses.gpkg")
    image = write(tmp_path / "rgb.tif", town.image[1:])
    return {"image": image, "ndsm": clean.ndsm, "labels": tmp_path / "houses.gpkg"}


def test_rgb_and_footprints_from_an_infrared_model(nds3d, files, town, lite, tmp_path):
    options = [f"--{name}={path}" for name, path in files.items()]
    out = tmp_path / "Bad Tölz"
    result = nds3d("finetune", LITE, *options, "--out", out, "--steps", 4)
    assert result.code == 0
    spec = nds3d_hub.load(out).spec
    assert (spec.name, spec.bands) == ("segnet-lite-bad-tolz-ndsm-rgb", RGB)
    assert spec.classes == CLASSES
    before, after = spec.provenance.parents[0].score, spec.scores[0]
    recalls = [score.classes["building"].recall for score in (before, after)]
    assert re.search(r"Recall of building pixels +{:.3f} +{:.3f}".format(*recalls), result.out)
    assert recalls[1] > 0.9
    assert after.mean_iou is after.overall_accuracy is None
    assert "Mapped building area" in result.out and "--labelled-area" in result.out
    card = (out / "README.md").read_text(encoding="utf-8")
    for words in ("Bad Tölz", f"| Parent | {LITE}", "Research only", "held out"):
        assert words in card
    assert str(tmp_path) not in card + (out / "config.json").read_text(encoding="utf-8")
    assert shlex.split(spec.provenance.command)[:5] == [
        "nds3d",
        "finetune",
        LITE,
        "--image",
        "rgb.tif",
    ]

    other = builders.town(256, 256, seed=5)
    image, dsm = write(tmp_path / "i.tif", other.image[1:]), write(tmp_path / "h.tif", other.dsm)
    found = read(nds3d_hub.predict(out, image=image, dsm=dsm, out=tmp_path / "c.tif")) == 1
    assert (found & (other.labels == 1)).sum() / (found | (other.labels == 1)).sum() > 0.8
    assert "exists" in nds3d("finetune", LITE, *options, "--out", out).err


@pytest.mark.parametrize("name", nds3d_hub.list_models())
def test_every_shipped_model_can_be_tuned(name, files, tmp_path):
    parent = nds3d_hub.load(name)
    weights = {key: value.clone() for key, value in parent.state_dict().items()}
    tuned = nds3d_hub.finetune(parent, **files, out=tmp_path / "out", steps=2)
    assert nds3d_hub.load(tmp_path / "out").spec == tuned.spec
    assert tuned.spec.licence.name == parent.spec.licence.name
    assert tuned.spec.provenance.parents[-1].sha256 == parent.spec.sha256
    blind = parent.spec.basis and parent.spec.bands  # An SVM cannot read other bands than its own.
    assert tuned.spec.classes == (("background", "building") if blind else parent.spec.classes)
    assert tuned(torch.zeros(1, tuned.spec.channels, 8, 8)).shape[1] == len(tuned.spec.classes)
    torch.testing.assert_close(parent.state_dict(), weights)
    assert not (tuned.spec.basis and tuned.spec.basis.holds_training_pixels)


def test_the_parents_classes_keep_their_numbers(clean, town, tmp_path):
    labels = write(tmp_path / "l.tif", town.labels)
    files = {"image": clean.image, "ndsm": clean.ndsm, "labels": labels, "classes": CLASSES}
    spec = nds3d_hub.finetune(LITE, **files, out=tmp_path / "out", steps=2).spec
    assert (spec.classes, spec.unlearnt_classes) == (CLASSES, ("clutter",))
    assert spec.scores[0].overall_accuracy > 0.85


def test_a_benchmark_from_scratch(generated, tmp_path):
    dataset = Potsdam(generated / "potsdam", tiles=["2_10", "6_7"], bands=RGB)
    tuned = nds3d_hub.finetune("unet-flair-rgb", dataset, out=tmp_path / "a", steps=1)
    assert tuned.spec.licence.name == "etalab-2.0-and-isprs-research-only-and-imagenet-terms"
    assert tuned.spec.bands == RGB
    fresh = nds3d_hub.finetune(LITE, dataset, out=tmp_path / "b", steps=1, from_scratch=True)
    assert not fresh.spec.provenance.parents


def test_the_best_weights_are_kept(files, tmp_path, monkeypatch):
    ruinous = finetuning.SETTINGS.model_copy(update={"learning_rate": 0.3})
    monkeypatch.setattr(finetuning, "SETTINGS", ruinous)
    tuned = nds3d_hub.finetune("unet-flair-ndsm-rgb", **files, out=tmp_path / "out", steps=4)
    spec, parent = tuned.spec, nds3d_hub.load("unet-flair-ndsm-rgb")
    torch.testing.assert_close(tuned.state_dict(), parent.state_dict())
    assert (spec.provenance.recipe["steps"], spec.provenance.recipe["kept_step"]) == (4, 0)
    assert spec.scores[0].classes == spec.provenance.parents[0].score.classes
    assert "Nothing beat" in (tmp_path / "out/README.md").read_text()


def test_the_clock_ends_the_run(files, tmp_path, monkeypatch):
    """On a clock where each step takes 10 s, and nothing else takes any."""
    clock = SimpleNamespace(now=0.0)
    clock.monotonic = lambda: clock.now
    loss = TrainingTask.training_step

    def slow(*arguments):
        clock.now += 10
        return loss(*arguments)

    monkeypatch.setattr(TrainingTask, "training_step", slow)
    for module in ("training.loop", "training.stopping", "workflows.finetune"):
        monkeypatch.setattr(f"nds3d_hub.{module}.time", clock)
    spec = nds3d_hub.finetune(LITE, **files, out=tmp_path / "out", minutes=1.1).spec
    assert (spec.provenance.recipe["steps"], clock.now) == (6, 60)
    assert spec.provenance.command.endswith("--steps 6")
    assert "--minutes" not in spec.provenance.command


def test_the_cards_command_repeats_a_run_that_the_clock_ended(files, tmp_path, monkeypatch):
    clock = SimpleNamespace(now=0.0)
    clock.monotonic = lambda: clock.now
    loss = TrainingTask.training_step

    def slow(task, *arguments):
        clock.now += 2 if task.step else 9
        return loss(task, *arguments)

    monkeypatch.setattr(TrainingTask, "training_step", slow)
    for module in ("training.loop", "training.stopping", "workflows.finetune"):
        monkeypatch.setattr(f"nds3d_hub.{module}.time", clock)
    monkeypatch.setattr("nds3d_hub.workflows.finetune.last_good", lambda x, tolerance: x[-1])
    timed = nds3d_hub.finetune(LITE, **files, out=tmp_path / "a", minutes=1.2).spec
    steps = int(shlex.split(timed.provenance.command)[-1])
    assert 10 < steps == timed.provenance.recipe["kept_step"] and clock.now < 72
    again = nds3d_hub.finetune(LITE, **files, out=tmp_path / "b", steps=steps).spec
    assert again.sha256 == timed.sha256


def test_each_class_is_printed_and_one_that_was_not_learnt_is_named(nds3d, clean, town, tmp_path):
    """Nothing in the image tells the new class from other lawn."""
    scattered = np.random.default_rng(0).random(town.labels.shape) < 0.02
    labels = write(tmp_path / "l.tif", np.where(scattered & (town.labels == 2), 5, town.labels))
    files = "--image", clean.image, "--ndsm", clean.ndsm, "--labels", labels
    classes = ",".join([*CLASSES[:5], "molehill"])
    out = tmp_path / "m"
    result = nds3d("finetune", LITE, *files, "--classes", classes, "--steps", 3, "--out", out)
    spec = nds3d_hub.load(out).spec
    before, after = spec.provenance.parents[-1].score, spec.scores[0]
    trees = [score.classes["tree"].iou for score in (before, after)]
    assert re.search(r"IoU of tree +{:.3f} +{:.3f}".format(*trees), result.out)
    assert re.findall(r"not learnt (\w+)", result.err) == ["molehill"]
    assert len(result.out.splitlines()) < 25 and "Vaihingen" not in result.out
    assert "not learnt molehill" in (out / "README.md").read_text(encoding="utf-8")
    assert "Training data of Vaihingen:" in nds3d("info", out).out


def test_the_frozen_features_give_the_models_own_outputs():
    model = nds3d_hub.load("unet-open-any")
    image = torch.rand(2, 5, 192, 192, generator=torch.Generator().manual_seed(0)) * 20
    with torch.no_grad():
        torch.testing.assert_close(model.from_features(model.features(image)), model.outputs(image))


def test_masks_without_a_place_can_be_called_complete(town, tmp_path):
    layers = {"image": town.image[1:], "labels": (town.labels == 1).astype(np.uint8)}
    files = {role: [tmp_path / f"{role}{n}.png" for n in "ab"] for role in layers}
    for role, values in layers.items():
        for path in files[role]:
            Image.fromarray(np.moveaxis(values, 0, -1) if values.ndim == 3 else values).save(path)
    city = City(**files, gsd=0.27, labelled_area="all")
    assert len(city) == 2 and city.complete and not city.marks_only_buildings
    np.testing.assert_array_equal(city[1]["mask"], layers["labels"])


@pytest.mark.parametrize("name", [LITE, "unet-flair-ndsm-rgb", "fcdensenet56-isprs-sdsm-irrg"])
def test_other_bands_stand_in_for_a_networks_own(name):
    old = nds3d_hub.load(name)
    new = adapt.adapted(old, bands=("blue", "green", "red"))
    image = torch.rand(1, 4, 64, 64, generator=torch.Generator().manual_seed(0)) * 100
    blue, green, red, height = image.split(1, dim=1)
    bands = {"red": red, "green": green, "blue": blue, "nir": 3 * green - red - blue}
    expected = old(torch.cat([*map(bands.get, old.spec.bands), height], dim=1))
    assert (new.eval()(image) - expected).abs().mean() < 1e-3


def test_a_new_head_keeps_the_classes_that_it_can(lite):
    model = adapt.adapted(lite, classes=["Trees", "water", "building", "clutter"])
    image = torch.rand(1, 4, 32, 32) * 50
    torch.testing.assert_close(model.eval()(image)[:, [0, 2]], lite(image)[:, [3, 1]])
    torch.testing.assert_close(
        model(image)[:, 3], lite(image)[:, :5].mean(dim=1), atol=1e-4, rtol=0
    )


def test_refusals_come_before_any_work(nds3d, files, tmp_path):
    out = tmp_path / "out"
    with pytest.raises(InputError, match=r"needs a height.*unet-open-any"):
        nds3d_hub.finetune(LITE, **files | {"ndsm": None}, out=out)
    with pytest.raises(InputError, match="minutes"):
        nds3d_hub.finetune(LITE, **files, out=out, minutes=0)
    with pytest.raises(InputError, match=r"\.html"):
        nds3d_hub.finetune(LITE, **files, out=out, report=files["labels"], overwrite=True)
    assert not out.exists()
    options = [f"--{name}={path}" for name, path in files.items()]
    printed = nds3d("finetune", LITE, *options, "--out", out, "--steps", 1, "--json").out
    assert json.loads(printed)["provenance"]["sources"][-1]["city"] == "out"


def test_a_class_without_labels_keeps_its_last_layer(clean, town, tmp_path, monkeypatch):
    monkeypatch.setattr("nds3d_hub.workflows.finetune.last_good", lambda x, tolerance: x[-1])
    files = {"image": clean.image, "ndsm": clean.ndsm, "classes": CLASSES}
    labels = write(tmp_path / "l.tif", town.labels)
    parent = nds3d_hub.load("unet-open-any")
    tuned = nds3d_hub.finetune(parent, **files, labels=labels, out=tmp_path / "m", steps=3)
    moved = (tuned.head.weight[:24] != parent.head.weight).reshape(6, -1).any(dim=1)
    kept = [name for name, has in zip(parent.spec.classes, moved, strict=True) if not has]
    assert kept == ["bare ground", "water"]
    assert tuned.spec.provenance.recipe["augment"]["generated_water"] > 0
    card = (tmp_path / "m/README.md").read_text(encoding="utf-8")
    assert "It was tuned on red, green, nir, height" in card
    assert "The limits on the card of unet-open-any still hold" in card


def test_one_new_class_is_not_taken_for_roofs_and_alone_is_no_map(files, town, tmp_path):
    files |= {"labels": houses(town).assign(**{"class": "pool"}), "out": tmp_path / "m"}
    with pytest.raises(InputError, match=r"holds .*pool.*--class-column class"):
        nds3d_hub.finetune(LITE, **files)
    with pytest.raises(InputError, match="only the class pool"):
        nds3d_hub.finetune(LITE, **files, class_column="class", keep_classes=False)
    tuned = nds3d_hub.finetune(LITE, **files, class_column="class", steps=1)
    assert tuned.spec.classes == (*CLASSES, "pool")
