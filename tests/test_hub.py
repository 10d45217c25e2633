import json
import shutil
from pathlib import Path

import pytest
import safetensors.torch
import torch
import yaml
from builders import LITE, untrained
from huggingface_hub import ModelCard

import nds3d_hub
from nds3d_hub.datasets.selection import dataset_class
from nds3d_hub.errors import CheckpointError
from nds3d_hub.hub import catalogue, checkpoint
from nds3d_hub.hub.card import render_card
from nds3d_hub.recipe import Recipe, load_recipe
from nds3d_hub.spec import Score

CARDS = Path(__file__).parents[1] / "model_cards"


def test_every_card_has_its_model():
    assert sorted(path.stem for path in CARDS.iterdir()) == nds3d_hub.list_models()


@pytest.mark.parametrize("name", nds3d_hub.list_models())
def test_a_shipped_checkpoint(name):
    spec, folder = nds3d_hub.load(name).spec, catalogue.FOLDER / name
    assert spec.name == name
    assert Recipe.model_validate(spec.provenance.recipe) == load_recipe(name)
    for card in (CARDS / f"{name}.md", folder / "README.md"):
        assert card.read_text(encoding="utf-8") == render_card(spec), "run `make cards`"
    assert [score.protocol.dataset for score in spec.scores] == (
        [dataset_class(test.dataset).name for test in load_recipe(name).test]
    )
    seen = {ground for data in spec.provenance.data for ground in data.grounds}
    assert seen
    assert not seen & {ground for score in spec.scores for ground in score.protocol.grounds}
    if spec.basis:
        assert not spec.basis.holds_training_pixels
    else:
        tensors = safetensors.torch.load_file(folder / "model.safetensors").values()
        assert {t.dtype for t in tensors if t.is_floating_point()} == {torch.float16}


def test_the_hub_client_reads_the_card(lite):
    card = ModelCard(render_card(lite.spec))
    assert (card.data.license, card.data.pipeline_tag) == ("other", "image-segmentation")
    first = card.data.eval_results[0]
    assert first.metric_value == pytest.approx(lite.spec.scores[0].overall_accuracy, abs=1e-4)
    assert "excerpt" in card.text
    assert f"nds3d train {LITE} --root" in card.text


def test_a_users_text_stays_text_on_the_card(lite):
    from markdown_it import MarkdownIt

    city = "<b>Ulm</b> | [x](http://y)\n# *and* --- `z`"
    data = lite.spec.provenance.data[0].model_copy(update={"city": city})
    provenance = lite.spec.provenance.model_copy(update={"sources": (data,)})
    _, front, body = render_card(lite.spec.changed(provenance=provenance)).split("---\n", 2)
    assert yaml.safe_load(front)["training_city"] == city
    html = MarkdownIt().enable("table").render(body)
    assert html.count("&lt;b&gt;Ulm&lt;/b&gt; | [x](http://y) # *and* --- `z`") == 3


def test_format_1_still_opens():
    """The fixture is a tiny SVM with random weights. Never regenerate it."""
    model = nds3d_hub.load(Path(__file__).parent / "formats/1")
    image = torch.arange(48.0).reshape(1, 4, 3, 4) * 37 % 256
    image[..., 2:] /= 10
    votes = model(image)[0, :, 0].round().T.tolist()
    assert votes == [[1, 2, 3, 4, 2, 3]] * 3 + [[2, 2, 3, 4, 1, 3]]


def test_format_2_still_opens():
    """The same weights, with every field that version 2 added. Never regenerate it."""
    folder = Path(__file__).parent / "formats/2"
    model = nds3d_hub.load(folder)
    old, spec = json.loads((folder / "config.json").read_text()), model.spec
    first, parent, data = spec.provenance.sources
    assert (first.city, parent.name, parent.sha256) == tuple(
        old["training"]["parent"][key] for key in ("city", "name", "sha256")
    )
    for score, fields in (
        (parent.score, old["training"]["parent"]["score"]),
        (spec.scores[0], old["scores"][0]),
    ):
        assert score == Score.model_validate(fields)
    assert (data.city, spec.sha256) == (old["training"]["city"], old["sha256"])
    assert spec.licence.model_dump() == old["licence"]
    torch.testing.assert_close(
        model.state_dict(), nds3d_hub.load(folder.with_name("1")).state_dict()
    )


def test_format_3_still_opens():
    """The same weights, with a whole provenance. Never regenerate it."""
    folder = Path(__file__).parent / "formats/3"
    model, saved = nds3d_hub.load(folder), json.loads((folder / "config.json").read_text())
    assert saved.pop("format_version") == 3
    assert [each["kind"] for each in saved["provenance"]["sources"]] == [
        "pretrained",
        "parent",
        "data",
    ]
    assert holds(model.spec.model_dump(mode="json"), saved)
    torch.testing.assert_close(
        model.state_dict(), nds3d_hub.load(folder.with_name("1")).state_dict()
    )


def holds(loaded, saved):
    """Whether all that was saved is there. A later format may add fields."""
    if isinstance(saved, dict):
        return all(holds(loaded[key], value) for key, value in saved.items())
    if isinstance(saved, list):
        return len(loaded) == len(saved) and all(map(holds, loaded, saved))
    return loaded == saved


def test_a_shipped_unet_downloads_nothing(monkeypatch):
    monkeypatch.setattr("timm.models._builder.load_pretrained", None)
    assert nds3d_hub.load("unet-flair-rgb").spec.encoder == "resnet18"


@pytest.fixture
def folder(tmp_path):
    return untrained(tmp_path / "model")


def edit(folder, **fields):
    path = folder / "config.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | fields))


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"format_version": 4, "new": 1}, "format version 4.*Upgrade"),
        ({"architecture": "os.system"}, "architecture"),
        ({"architecture": "fcdensenet56"}, "does not hold the fcdensenet56"),
        ({"bands": ["nir"]}, "2 channels"),
        ({"class_colours": []}, "one colour for each class"),
        ({"provenance": {"sha256": "0" * 64}}, "SHA-256"),
    ],
)
def test_a_wrong_config_is_refused(fields, cause, folder):
    edit(folder, **fields)
    with pytest.raises(CheckpointError, match=cause):
        nds3d_hub.load(folder)


@pytest.mark.parametrize("name", ["config.json", "model.safetensors"])
def test_a_truncated_checkpoint_is_refused(name, folder):
    (folder / name).write_bytes((folder / name).read_bytes()[:200])
    with pytest.raises(CheckpointError, match=f"{name} is damaged"):
        nds3d_hub.load(folder)


def test_a_pickle_is_never_loaded(folder):
    path = folder / "model.safetensors"
    torch.save(nds3d_hub.load(folder).state_dict(), path)
    edit(folder, provenance={"sha256": checkpoint.digest(path.read_bytes())})
    with pytest.raises(CheckpointError, match="does not hold"):
        nds3d_hub.load(folder)


def test_unknown_and_unshipped_names():
    with pytest.raises(CheckpointError, match=f"Did you mean {LITE}"):
        nds3d_hub.load(LITE.replace("lite", "light"))
    with pytest.raises(CheckpointError, match="nds3d train segnet-urban3d-rgb-paper --root"):
        nds3d_hub.load("segnet-urban3d-rgb-paper")


def test_a_folder_with_a_shipped_name(folder, monkeypatch, caplog):
    monkeypatch.chdir(folder.parent)
    shutil.move(folder, LITE)
    assert nds3d_hub.load(f"./{LITE}").spec.name == "untrained"
    assert nds3d_hub.load(LITE).spec.name == LITE
    assert f"./{LITE}" in caplog.text
