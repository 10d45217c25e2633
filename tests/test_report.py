import base64
import io
from html.parser import HTMLParser

import builders
import geopandas as gpd
import numpy as np
import pytest
import shapely
from builders import COLOURS, IRRG, LITE, ORIGIN, Affine, read, untrained, write
from PIL import Image

import nds3d_hub
from nds3d_hub.datasets import City
from nds3d_hub.drawing import NO_DATA_GREY, composite, draw_panels, present
from nds3d_hub.report import features
from nds3d_hub.report.layers import layers_page
from nds3d_hub.spec import ABSENT

NASTY = '<script>alert("x")</script> & {{ 7 * 7 }}'


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.texts, self.pictures = [], {}
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        attributes = dict(attributes)
        assert "href" not in attributes
        if "src" in attributes:
            content = base64.b64decode(attributes["src"].split(";base64,")[1])
            self.pictures[attributes["alt"]] = np.asarray(
                Image.open(io.BytesIO(content)).convert("RGB")
            )

    def handle_data(self, data):
        self.texts.append(data.strip())


def test_the_report_of_a_map(lite, clean, tmp_path):
    files = {"out": tmp_path / "c.tif", "report": tmp_path / "r.html"}
    result = nds3d_hub.predict(lite, image=clean.image, ndsm=clean.ndsm, **files)
    page = Page(files["report"])
    assert list(page.pictures) == ["Image", "Height", "Classes"]
    np.testing.assert_array_equal(page.pictures["Classes"], COLOURS[read(files["out"])])
    assert f"{result.area_m2['tree']:,.0f}" in page.texts
    assert set(result.reading[1]) <= set(page.texts)
    assert str(clean.image.parent) not in files["report"].read_text(encoding="utf-8")


def test_the_report_of_a_score(lite, clean, town, tmp_path):
    names = ["impervious surface", "building", "low vegetation", "tree", NASTY]
    labels = write(tmp_path / "l.tif", town.labels)
    city = City(clean.image, labels, ndsm=clean.ndsm, classes=names, name=NASTY)
    score = nds3d_hub.evaluate(lite, city, report=tmp_path / "r.html")
    page = Page(tmp_path / "r.html")
    assert "<script>alert" not in (tmp_path / "r.html").read_text(encoding="utf-8")
    assert {NASTY, f"Scores on {NASTY}", f"{score.confusion[2][2]:,}"} <= set(page.texts)
    wrong = (page.pictures["Errors"] == (230, 30, 30)).all(axis=-1)
    assert wrong.mean() == pytest.approx(1 - score.overall_accuracy)


def test_the_report_of_a_finetuning(clean, town, tmp_path):
    files = {
        "image": clean.image,
        "ndsm": clean.ndsm,
        "labels": write(tmp_path / "l.tif", town.labels),
        "classes": builders.CLASSES,
    }
    nds3d_hub.finetune(LITE, **files, out=tmp_path / "m", steps=2, report=tmp_path / "m/r.html")
    page = Page(tmp_path / "m/r.html")
    assert {"Before", "After", "Confusion matrix", "Training curve"} <= set(page.texts)
    assert len(page.pictures) == 6


@pytest.mark.parametrize("gsd_m", [0.2, 0.233, 0.41])
def test_a_whole_image_has_no_rim_without_data(gsd_m, lite, town, tmp_path):
    place = ORIGIN @ Affine.scale(gsd_m / 0.27)
    image = write(tmp_path / "i.tif", town.image[:3, :99, :103], place)
    ndsm = write(tmp_path / "h.tif", (town.dsm - town.dtm)[:99, :103].clip(0), place)
    files = {"out": tmp_path / "c.tif", "report": tmp_path / "r.html"}
    nds3d_hub.predict(lite, image=image, bands=IRRG, ndsm=ndsm, **files)
    classes = Page(files["report"]).pictures["Classes"]
    assert classes.shape[:2] == (round(99 * gsd_m / 0.27), round(103 * gsd_m / 0.27))
    assert not (classes == NO_DATA_GREY).all(axis=-1).any()


@pytest.mark.parametrize(
    ("absent", "colour", "titles"),
    [
        ([], (10, 20, 30), ["Image", "Height"]),
        ([3, 4], (10, 20, 30), ["Image"]),
        ([2], (40, 10, 20), ["Image", "Height"]),
        ([0, 1, 2, 3], None, ["Height"]),
    ],
)
def test_pictures_show_only_the_channels_that_are_there(absent, colour, titles):
    bands = ["red", "green", "blue", "nir"]
    channels = np.float32([10, 20, 30, 40, 5])[:, None, None] * np.ones((4, 4), np.float32)
    channels[absent], channels[:, 0] = ABSENT, ABSENT
    axes = draw_panels(channels, bands, {}, [], []).axes[: len(titles)]
    assert [axis.get_title() for axis in axes] == titles
    if "Height" in titles:
        assert axes[-1].images[0].get_clim() == (5, 6)
    if colour:
        pixels = composite(present(channels, bands)[0])
        assert (tuple(pixels[0, 0]), tuple(pixels[1, 0])) == (NO_DATA_GREY, colour)


def test_the_report_of_a_model_that_takes_any_inputs(town, tmp_path):
    bands = ("red", "green", "blue", "nir")
    model = untrained(tmp_path / "model", "segnet-lite", bands=bands, optional=True)
    metres = (town.dsm - town.dtm).clip(0)
    metres[:, 150:] = np.nan
    ndsm, image = write(tmp_path / "h.tif", metres), write(tmp_path / "i.tif", town.image[:3])

    def pictures(**inputs):
        files = {"out": "c.tif", "report": "r.html", "preview": "p.png"}
        files = {name: tmp_path / file for name, file in files.items()}
        nds3d_hub.predict(model, **inputs, **files, match_colours=False, overwrite=True)
        return Page(files["report"]).pictures

    both = pictures(image=image, bands=IRRG, ndsm=ndsm)
    assert both["Image"].mean(axis=(0, 1)) == pytest.approx(town.image[:3].mean(axis=(1, 2)), abs=2)
    assert abs(both["Height"][:, -60:].astype(int) - NO_DATA_GREY).max() < 3
    assert both["Height"][:, :100].std(axis=(0, 1)).min() > 10
    assert not (both["Classes"] == NO_DATA_GREY).all(axis=-1).any()
    assert list(pictures(ndsm=ndsm)) == ["Height", "Classes"]
    assert list(pictures(image=image, bands=IRRG)) == ["Image", "Classes"]


def test_a_layer_that_is_too_large_keeps_its_changes_and_says_so(monkeypatch):
    monkeypatch.setattr(features, "MAX_BYTES", 3000)
    boxes = [shapely.box(20 * n, 0, 20 * n + 1 + n / 20, 10) for n in range(200)]
    table = {"status": ["new"] + ["unchanged"] * 199, "note": [f"<{n}>" * 999 for n in range(200)]}
    layer = gpd.GeoDataFrame(table, geometry=boxes, crs=25832)
    page = layers_page("Changes", {"changes": layer}, None).decode()
    held = [number for number in range(200) if rf"\u003c{number}>" in page]
    assert held == [0, *range(201 - len(held), 200)]
    assert 1 < len(held) < 12
    assert f"the {len(held)} largest of 200" in page
