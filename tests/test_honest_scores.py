"""Scores that cannot flatter, mostly of maps whose errors are known by construction."""

import json

import builders
import geopandas as gpd
import numpy as np
import pytest
import shapely
from builders import CLASSES, ORIGIN, UTM, painted, write

import nds3d_hub
from nds3d_hub.datasets import City, Potsdam, Vaihingen
from nds3d_hub.errors import InputError
from nds3d_hub.inference.engine import Engine
from nds3d_hub.spec import ABSENT

FLAIR = ("building", "sealed surface", "bare ground", "low vegetation", "tree", "water")


def boxes(*edges, **columns):
    shapes = [shapely.box(*ORIGIN @ (x0, y0), *ORIGIN @ (x1, y1)) for x0, y0, x1, y1 in edges]
    return gpd.GeoDataFrame(columns, geometry=shapes, crs=UTM)


def map_of(path, *edges):
    values = np.zeros((256, 288), np.uint8)
    for x0, y0, x1, y1 in edges:
        values[y0:y1, x0:x1] = 1
    return write(path, values)


def tagged(path, values, names, *place):
    with builders.rasterio.open(write(path, values, *place), "r+") as file:
        file.update_tags(1, **{f"CLASS_{number}": name for number, name in enumerate(names)})
    return path


def test_footprints_that_touch_are_two_buildings(clean, tmp_path):
    terrace, alone = [(10, 10, 40, 40), (40, 10, 70, 40), (70, 10, 100, 40)], (150, 150, 180, 180)
    city = City(clean.image, boxes(*terrace, alone), labelled_area="all")
    score = nds3d_hub.evaluate(
        dataset=city, predictions=map_of(tmp_path / "a.tif", *terrace, alone)
    )
    assert score.classes["building"].iou == 1
    assert (score.buildings.matched, score.buildings.predicted, score.buildings.true) == (1, 2, 4)


def test_footprints_are_cut_to_the_ground_that_is_scored(clean, tmp_path):
    houses = [(90, 10, 130, 40), (200, 10, 230, 40)]
    city = City(clean.image, boxes(*houses), labelled_area=boxes((0, 0, 100, 256)))
    found = nds3d_hub.evaluate(dataset=city, predictions=map_of(tmp_path / "a.tif", *houses))
    assert (found.buildings.matched, found.buildings.predicted, found.buildings.true) == (1, 1, 1)


def test_incomplete_footprints_give_only_recall(nds3d, clean, tmp_path):
    boxes((10, 10, 40, 40), (100, 10, 130, 40)).to_file(tmp_path / "a.gpkg")
    # One roof is three times too large, and of the other two thirds are found.
    maps = map_of(tmp_path / "a.tif", (10, 10, 40, 100), (100, 10, 120, 40))
    command = (
        "evaluate",
        "--predictions",
        maps,
        "--image",
        clean.image,
        "--labels",
        tmp_path / "a.gpkg",
    )
    score = json.loads(nds3d(*command, "--json").out)
    assert score["classes"]["building"] == pytest.approx(
        {"recall": 5 / 6, "iou": None, "f1": None, "accuracy": None}
    )
    assert set(score["classes"]["background"].values()) == {None}
    assert [score[name] for name in ("overall_accuracy", "mean_iou", "balanced")] == [None] * 3
    assert [score["buildings"][name] for name in ("recall", "precision", "f1")] == [0.5, None, None]
    assert dict(score["reading"])["Classes"].startswith("building 100 %")
    text = nds3d(*command, "--report", tmp_path / "a.html").out
    for shown in (text, (tmp_path / "a.html").read_text()):
        assert "--labelled-area" in shown and "0.833" in shown and "2 polygons of a.gpkg" in shown
        assert "Building IoU" not in shown
    assert "Labelled (m²)" not in shown
    whole = json.loads(nds3d(*command, "--json", "--labelled-area", "all").out)
    assert whole["classes"]["building"]["iou"] == pytest.approx(1500 / 3600)


def test_samples_of_classes_give_no_accuracy(clean, town, tmp_path):
    samples = boxes((10, 10, 20, 20), (100, 100, 110, 110), label=["building", "tree"])
    everywhere = tagged(tmp_path / "a.tif", np.ones_like(town.labels), CLASSES)
    score = nds3d_hub.evaluate(dataset=City(clean.image, samples), predictions=everywhere)
    assert score.overall_accuracy is None
    assert [score.classes[name].recall for name in ("building", "tree", "car")] == [1, 0, None]


def test_the_shared_classes_and_an_absent_one(generated, tmp_path):
    town = builders.vaihingen_town(1)
    values = np.array([1, 0, 2, 4, 0], np.uint8)[town.labels]  # Cars as buildings, lawns as bare.
    values[:10] = 5
    tagged(tmp_path / "area1.tif", values, FLAIR, None, None)
    dataset = Vaihingen(generated / "vaihingen", tiles=[1])
    options = {"dataset": dataset, "predictions": tmp_path, "erode": False}
    plain = nds3d_hub.evaluate(**options)
    right = np.isin(town.labels, (0, 1, 3))[10:].sum()
    assert plain.overall_accuracy == pytest.approx(right / town.labels.size)
    assert set(plain.classes["water"].model_dump().values()) == {None}
    shared = nds3d_hub.evaluate(
        **options, shared_classes=True, count_as={"bare ground": "low vegetation"}
    )
    known = town.labels < 4
    assert shared.overall_accuracy == pytest.approx(known[10:].sum() / known.sum())
    assert "car" not in shared.classes
    assert "Bare ground counts as low vegetation." in shared.protocol.notes
    assert any("4 shared classes" in note for note in shared.protocol.notes)
    assert not shared.protocol.same_as(plain.protocol)
    with pytest.raises(InputError, match="names lava"):
        nds3d_hub.evaluate(**options, count_as={"lava": "tree"})


def test_ready_made_maps_score_as_the_model_does(lite, generated, tmp_path):
    root = generated / "vaihingen"
    for area in (1, 11):
        image, dsm = (next(root.rglob(f"{kind}/*area{area}.tif")) for kind in ("top", "dsm"))
        files = {"image": image, "dsm": dsm, "bands": builders.IRRG, "match_colours": False}
        nds3d_hub.predict(lite, **files, out=tmp_path / image.name)
    dataset = Vaihingen(root, tiles=[1, 11], match_colours=False)
    ready = nds3d_hub.evaluate(dataset=dataset, predictions=tmp_path)
    assert ready.confusion == nds3d_hub.evaluate(lite, dataset).confusion
    with pytest.raises(InputError, match="no map of 3"):
        nds3d_hub.evaluate(dataset=Vaihingen(root, tiles=[3]), predictions=tmp_path)


@pytest.mark.parametrize("kind", ["colours", "numbers", "gaps", "strangers"])
def test_ready_made_maps_without_tags(kind, generated, tmp_path):
    labels = builders.potsdam_town("2_10").labels.copy()
    labels[:48] = {"gaps": 255, "strangers": 9}.get(kind, labels[:48])
    values = painted(labels) if kind == "colours" else labels.repeat(2, 0).repeat(2, 1)
    write(tmp_path / "top_potsdam_2_10_class.png", values, None, None)
    options = {"dataset": Potsdam(generated / "potsdam", tiles=["2_10"]), "erode": False}
    if kind == "strangers":
        with pytest.raises(InputError, match="0 impervious surface, 1 building"):
            nds3d_hub.evaluate(predictions=tmp_path, **options)
    else:
        score = nds3d_hub.evaluate(predictions=tmp_path, **options)
        assert score.overall_accuracy == (0.75 if kind == "gaps" else 1)


def test_a_mix_of_inputs_scores_as_files_without_the_rest(clean, town, tmp_path, monkeypatch):
    bands, seen, apply = ("red", "green", "blue", "nir"), [], Engine.apply
    model = nds3d_hub.load(builders.untrained(tmp_path / "any", bands=bands, optional=True))
    monkeypatch.setattr(Engine, "apply", lambda *given: seen.append(given[1]) or apply(*given))
    labels = write(tmp_path / "labels.tif", painted(town.labels))
    city = City(clean.image, labels, ndsm=clean.ndsm)
    every, chosen = (nds3d_hub.evaluate(model, city, inputs=x) for x in (None, "nir,red,green"))
    assert every.protocol.inputs == ("red", "green", "nir", "height")
    assert chosen.protocol.inputs == ("red", "green", "nir")
    nds3d_hub.evaluate(model, City(clean.image, labels))
    assert seen[0][0, 4].max() > 5
    assert (seen[1][0, 4] == ABSENT).all()
    np.testing.assert_array_equal(seen[1], seen[2])
    with pytest.raises(InputError, match="has no blue"):
        nds3d_hub.evaluate(model, city, inputs=["blue"])
    with pytest.raises(InputError, match="takes all of"):
        nds3d_hub.evaluate(builders.LITE, city, inputs=["height"])
