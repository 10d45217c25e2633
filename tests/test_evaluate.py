import json

import builders
import numpy as np
import pytest
from builders import IRRG, LITE, make_vaihingen, painted, read, write
from scipy import ndimage
from sklearn import metrics as reference

import nds3d_hub
from nds3d_hub.datasets import Urban3D, Vaihingen
from nds3d_hub.errors import InputError
from nds3d_hub.evaluation import metrics


def eroded(labels):
    disc = np.hypot(*np.mgrid[-3:4, -3:4]) <= 3
    kept = sum(ndimage.binary_erosion(labels == n, disc, border_value=1) for n in range(6))
    return np.where(kept, labels, 255)


def test_erosion_is_the_benchmarks_disc(town):
    np.testing.assert_array_equal(metrics.erode(town.labels, 3), eroded(town.labels))


def test_balanced_metrics():
    rng = np.random.default_rng(0)
    true = (rng.random(5000) < 0.15).astype(np.uint8)
    predicted = true ^ (rng.random(5000) < np.where(true, 0.3, 0.1))
    weights = {"sample_weight": 1 / np.bincount(true)[true]}
    recall = reference.recall_score(true, predicted)
    assert metrics.balanced(metrics.confusion(true, predicted, 2)) == pytest.approx(
        {
            "accuracy": reference.balanced_accuracy_score(true, predicted),
            "precision": reference.precision_score(true, predicted, **weights),
            "recall": recall,
            "f1 score": reference.f1_score(true, predicted, **weights),
            "false negative rate": 1 - recall,
            "false positive rate": predicted[true == 0].mean(),
        }
    )


def test_the_score_is_that_of_the_predicted_map(lite, tmp_path):
    root = make_vaihingen(tmp_path / "vaihingen", [2], gsd_m=0.4)
    town, image = builders.vaihingen_town(2, 0.4), next(root.rglob("top/*"))
    values = town.image[:3].copy()
    values[:, :10] = 0
    write(image, values, builders.Affine(0.4, 0, 497_000, 0, -0.4, 5_419_000), None, nodata=0)
    dsm = next(root.rglob("dsm/*"))
    predicted = read(
        nds3d_hub.predict(lite, image=image, bands=IRRG, dsm=dsm, out=tmp_path / "c.tif")
    )
    true = eroded(town.labels)
    scored = (true != 255) & (predicted != 255)
    pair, five = (true[scored], predicted[scored]), sorted({*true[scored], *predicted[scored]})

    score = nds3d_hub.evaluate(lite, Vaihingen(root, tiles=[2]))
    assert score.overall_accuracy == pytest.approx(reference.accuracy_score(*pair))
    assert score.mean_f1 == pytest.approx(reference.f1_score(*pair, labels=five, average="macro"))
    building = [each == 1 for each in pair]
    assert score.classes["building"].iou == pytest.approx(reference.jaccard_score(*building))
    assert score.classes["building"].accuracy == pytest.approx(reference.accuracy_score(*building))
    assert score.classes["clutter"].f1 is None
    assert score.protocol.pixels_without_data == (true[:10] != 255).sum() > 0
    assert "excerpt" in score.protocol.notes[0]


def test_official_eroded_labels_are_used_as_they_are(lite, tmp_path):
    make_vaihingen(tmp_path, [1])
    colours = painted(builders.vaihingen_town(1).labels).copy()
    colours[:, 100:] = 0
    write(tmp_path / "top_mosaic_09cm_area1_noBoundary.tif", colours, None, None)
    dataset = Vaihingen(tmp_path, tiles=[1])
    protocol = nds3d_hub.evaluate(lite, dataset).protocol
    assert (protocol.pixels_scored, protocol.label_gsd_m) == (100 * 160, 0.09)
    assert protocol.notes == ()  # It has the name of a training area, but other pixels.
    assert nds3d_hub.evaluate(lite, dataset, erode=False).protocol.pixels_scored == 145 * 160


def test_classes_are_matched_by_name(generated, tmp_path):
    dataset = Urban3D(generated / "urban3d", "test")
    score = nds3d_hub.evaluate("segnet-lite-isprs-ndsm", dataset)
    assert list(score.classes) == ["background", "building"]
    assert score.classes["building"].iou > 0.5
    model = builders.untrained(tmp_path, bands=(), classes=tuple("abcdef"))
    with pytest.raises(InputError, match="but Urban3D has background, building"):
        nds3d_hub.evaluate(model, dataset)


def test_the_command_prints_the_protocol(nds3d, generated):
    command = "evaluate", LITE, "--dataset", "potsdam", "--root", generated, "--tiles", "2_10,6_7"
    text, score = nds3d(*command).out, json.loads(nds3d(*command, "--json").out)
    for words in ("2_10, 6_7", "5 cm", "radius 3 px", "Classes averaged", "Pixels without data"):
        assert words in text
    assert "one against the rest" in text
    assert f"{score['overall_accuracy']:.3f}" in text
