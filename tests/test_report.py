import base64
import io
import os
import shutil
import subprocess
from html.parser import HTMLParser

import numpy as np
import pytest
from builders import COLOURS, LITE, read, write
from PIL import Image

import nds3d_hub
from nds3d_hub.datasets import City

NASTY = '<script>alert("x")</script> & {{ 7 * 7 }}'


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.texts, self.pictures = set(), [], {}
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        attributes = dict(attributes)
        assert "href" not in attributes
        if "src" in attributes:
            content = base64.b64decode(attributes["src"].split(";base64,")[1])
            self.pictures[attributes["alt"]] = np.asarray(Image.open(io.BytesIO(content)))

    def handle_data(self, data):
        self.texts.append(data.strip())


def test_the_report_of_a_map(lite, clean, tmp_path):
    files = {"out": tmp_path / "c.tif", "report": tmp_path / "r.html"}
    result = nds3d_hub.predict(lite, image=clean.image, ndsm=clean.ndsm, **files)
    page = Page(files["report"])
    assert list(page.pictures) == ["Image", "Height", "Classes"]
    np.testing.assert_array_equal(page.pictures["Classes"], COLOURS[read(files["out"])])
    assert f"{result.area_m2['tree']:,.0f}" in page.texts
    assert str(clean.image.parent) not in files["report"].read_text(encoding="utf-8")


def test_the_report_of_a_score(lite, clean, town, tmp_path):
    names = ["impervious surface", "building", "low vegetation", "tree", NASTY]
    labels = write(tmp_path / "l.tif", town.labels)
    city = City(clean.image, labels, ndsm=clean.ndsm, classes=names, name=NASTY)
    score = nds3d_hub.evaluate(lite, city, report=tmp_path / "r.html")
    page = Page(tmp_path / "r.html")
    assert "script" not in page.tags
    assert {NASTY, f"Scores on {NASTY}", f"{score.confusion[2][2]:,}"} <= set(page.texts)
    wrong = (page.pictures["Errors"] == (230, 30, 30)).all(axis=-1)
    assert wrong.mean() == pytest.approx(1 - score.overall_accuracy)


def test_the_report_of_a_finetuning(clean, town, tmp_path):
    files = {
        "image": clean.image,
        "ndsm": clean.ndsm,
        "labels": write(tmp_path / "l.tif", town.labels),
    }
    nds3d_hub.finetune(LITE, **files, out=tmp_path / "m", steps=2, report=tmp_path / "m/r.html")
    page = Page(tmp_path / "m/r.html")
    assert {"Before", "After", "Confusion matrix", "Training curve"} <= set(page.texts)
    assert len(page.pictures) == 6


@pytest.mark.skipif(not shutil.which("chromium"), reason="Chromium is not installed")
def test_the_layers_flip_in_a_browser(lite, clean, tmp_path):
    report = tmp_path / "r.html"
    nds3d_hub.predict(
        lite, image=clean.image, ndsm=clean.ndsm, out=tmp_path / "c.tif", report=report
    )

    def cyan_share(page):
        command = ["chromium", "--headless", "--disable-gpu", "--disable-background-networking"]
        command += ["--no-sandbox"] * (os.geteuid() == 0) + [
            "--host-resolver-rules=MAP * ~NOTFOUND"
        ]
        command += [f"--user-data-dir={tmp_path}/profile", f"--screenshot={tmp_path}/s.png"]
        subprocess.run([*command, page.as_uri()], check=True, capture_output=True, timeout=120)
        pixels = np.asarray(Image.open(tmp_path / "s.png").convert("RGB"))
        return (pixels == COLOURS[2]).all(axis=-1).mean()

    assert cyan_share(report) > 0.03
    text = report.read_text(encoding="utf-8").replace('Classes" checked', 'Classes"')
    report.write_text(
        text.replace('id="map1-Height"', 'id="map1-Height" checked'), encoding="utf-8"
    )
    assert cyan_share(report) < 0.002
