"""What a fine-tuning teaches and holds out, on labels whose faults are known by construction."""

import builders
import geopandas as gpd
import numpy as np
import pytest
import shapely
import torch
from builders import CLASSES, LITE, ORIGIN, UTM, houses, write
from scipy import ndimage

import nds3d_hub
from nds3d_hub.datasets import City
from nds3d_hub.training.finetune.holdout import HIDDEN, TuningCells
from nds3d_hub.training.finetune.label_fit import LabelFit, measure_fit
from nds3d_hub.training.finetune.run import FineTuning
from nds3d_hub.training.finetune.targets import TuningObjective
from nds3d_hub.training.objective import Objective
from nds3d_hub.training.stopping import Check, last_good

pytestmark = pytest.mark.usefixtures("small_batches")


def taught(parent, city, keep_classes=True):
    """The class that each pixel is taught as, or -1, and the run."""
    run = FineTuning(parent, city, False, keep_classes, 0, "cpu")
    sample = run.labelled.read_all(0, run.view.scenes[0].grid.box)
    target = run._target(sample["mask"][None], sample["image"][None])
    return target.probabilities[0].argmax(-1).where(target.weights[0] > 0, -1).numpy(), run


@pytest.mark.parametrize("kind", ["polygons", "mask"])
def test_houses_without_a_label_stay_houses(kind, lite, clean, town, tmp_path):
    numbers, _ = ndimage.label(town.labels == 1)
    mask = write(tmp_path / "mask.tif", (numbers % 3 == 1).astype(np.uint8))
    city = City(clean.image, mask if kind == "mask" else houses(town)[::3], ndsm=clean.ndsm)
    classes, run = taught(lite, city)
    assert not run.complete
    for number in range(4):
        assert (classes[town.labels == number] == number).mean() > 0.9


def test_complete_footprints_overrule_the_parent(lite, clean, town, caplog):
    some = houses(town)[::3]
    classes, run = taught(lite, City(clean.image, some, ndsm=clean.ndsm, labelled_area="all"))
    assert (classes == 1).sum() == round(some.area.sum() / 0.27**2)
    assert (classes[town.labels == 3] == 3).mean() > 0.9
    assert run.complete and "have a footprint" in caplog.text


def test_a_register_that_lies_off_teaches_no_edge(lite, clean, town):
    assert taught(lite, City(clean.image, houses(town), ndsm=clean.ndsm))[1].fit.offset_px == 0
    moved = houses(town).translate(1.1, 1.1)
    classes, run = taught(lite, City(clean.image, moved, ndsm=clean.ndsm, labelled_area="all"))
    assert run.fit.offset_px * 0.27 == pytest.approx(1.55, abs=0.35)
    roofs = town.labels == 1
    assert ((classes == 1) & roofs).sum() / ((classes == 1) | roofs).sum() > 0.9


def test_each_footprint_may_lie_off_in_its_own_direction():
    roofs, marked = np.zeros((2, 4, 100, 100))
    for window, (down, right) in enumerate([(5, 0), (0, -5), (-3, 4), (4, 3)]):
        roofs[window, 30:60, 30:70] = 1
        marked[window] = np.roll(roofs[window], (down, right), (0, 1))
    assert measure_fit(marked, 1, roofs, 0.3).offset_px == 5
    marked[:, 70:85, 20:35] = marked[:, 70:85, 60:75] = 1  # Houses that the parent does not see.
    assert measure_fit(marked, 1, roofs, 0.3).offset_px == 0


@pytest.mark.parametrize(("drawn_share", "chance"), [(0, 0.8), (0.45, 2 / 3), (1, 0.08 / 1.08)])
def test_a_missing_footprint_says_more_the_more_roofs_have_one(drawn_share, chance):
    """The parent's odds are 4 to 1, and nine in ten of its sure roofs are real."""
    plain, fit = Objective.of([(0,), (1,)], np.ones(2), 0, 1), LabelFit(1, 0, drawn_share)
    objective = TuningObjective(plain.allowed, plain.weights, 1, torch.eye(2), [1], [], fit)
    mask, scores = torch.full((2, 8, 8), 255), torch.zeros(2, 2, 8, 8)
    mask[0, 0, 0], scores[:, 1] = 1, np.log(4)
    roof = objective.target(mask, torch.ones(2, 3, 8, 8), scores).probabilities[..., 1]
    assert (roof[0, 0, 0], roof[0, 5, 5], roof[1, 5, 5]) == pytest.approx((1, chance, 0.8))


def test_samples_add_a_class_and_keep_the_others(lite, clean, town, tmp_path):
    corners = np.argwhere(ndimage.minimum_filter(town.labels == 2, 9))[::1500]
    squares = [shapely.Point(ORIGIN @ (x, y)).buffer(1, cap_style="square") for y, x in corners]
    names = ["meadow", "low vegetation"] * len(squares)
    samples = gpd.GeoDataFrame({"class": names[: len(squares)]}, geometry=squares, crs=UTM)
    files = {"image": clean.image, "ndsm": clean.ndsm}
    tuned = nds3d_hub.finetune(lite, **files, labels=samples, out=tmp_path / "m", steps=1)
    assert tuned.spec.classes == (*CLASSES, "meadow")
    assert len(set(tuned.spec.class_colours)) == 7
    assert tuned.spec.scores[0].overall_accuracy is None
    maps = [
        nds3d_hub.predict(m, **files, out=tmp_path / f"{n}.tif")
        for n, m in enumerate((lite, tuned))
    ]
    assert (builders.read(maps[0]) == builders.read(maps[1])).mean() > 0.99


def test_only_the_labels_classes_start_from_the_parents_map(nds3d, lite, clean, town, tmp_path):
    houses(town).to_file(tmp_path / "a.gpkg")
    files = "--image", clean.image, "--ndsm", clean.ndsm, "--labels", tmp_path / "a.gpkg"
    nds3d("finetune", LITE, *files, "--out", tmp_path / "m", "--steps", 1, "--no-keep-classes")
    tuned = nds3d_hub.load(tmp_path / "m")
    assert tuned.spec.classes == ("background", "building")
    assert "--no-keep-classes" in tuned.spec.provenance.command
    image = City(clean.image, houses(town), ndsm=clean.ndsm, like=lite)[0]["image"][None]
    old, new = (model(image).argmax(dim=1) == 1 for model in (lite, tuned))
    assert (old & new).sum() / (old | new).sum() > 0.95


def test_labels_correct_the_parent(clean, town, tmp_path):
    """Here lawns count as clutter, which the parent cannot know."""
    labels = np.where(town.labels == 2, 5, town.labels)
    city = City(clean.image, write(tmp_path / "l.tif", labels), ndsm=clean.ndsm, classes=CLASSES)
    spec = nds3d_hub.finetune(LITE, city, out=tmp_path / "m", steps=20).spec
    before, after = spec.provenance.parents[-1].score, spec.scores[0]
    assert after.classes["clutter"].iou > 0.5 > before.classes["clutter"].iou
    assert after.overall_accuracy > before.overall_accuracy + 0.1


def test_held_out_labels_lie_apart_and_reach_no_crop(clean, town, tmp_path):
    city = City(clean.image, write(tmp_path / "l.tif", town.labels), classes=CLASSES[:5])
    labelled, whole = TuningCells(city).hold_out(64, 10**6, seed=0), city.scenes[0].grid.box
    held = np.zeros(town.labels.shape, bool)
    for block in labelled.held_out[0]:
        held[block.within(whole)] = True
    assert 0.05 < held.mean() < 0.25
    seen = labelled.read(0, whole)["mask"].numpy()
    assert ndimage.distance_transform_cdt(~held)[seen != HIDDEN].min() == 1 + round(64 / 6)
    np.testing.assert_array_equal(seen[seen != HIDDEN], town.labels[seen != HIDDEN])
    np.testing.assert_array_equal(labelled.class_counts, np.bincount(town.labels[~held]))


def test_footprints_teach_the_wall_between_houses_and_leave_the_others(clean, tmp_path):
    options = {"bands": builders.IRRG, "height": "ndsm", "gsd": 0.27, "classes": CLASSES}
    parent = nds3d_hub.create_model("dino-unet", **options, heads=["walls"], pretrained=False)
    corners = [(x, y) for x in (20, 50, 200, 230) for y in (20, 110, 200)]
    terraces = [shapely.box(*ORIGIN @ (x, y), *ORIGIN @ (x + 30, y + 30)) for x, y in corners]
    run = FineTuning(
        parent,
        City(clean.image, gpd.GeoSeries(terraces, crs=UTM), ndsm=clean.ndsm),
        False,
        True,
        0,
        "cpu",
    )
    sample = run.labelled.read_all(0, run.view.scenes[0].grid.box)
    batch = {key: value[None] for key, value in sample.items()}
    answers = {"scores": torch.zeros(1, 6, 256, 288), "walls": torch.zeros(1, 1, 256, 288)}
    walls = run.objective.taught(batch, answers, parent)["walls"][0]
    assert walls[35, [35, 49, 50, 65, 140]].tolist() == [0, 1, 1, 0, 0.5]


@pytest.mark.parametrize(
    ("scores", "kept"),
    [
        ([0.70, 0.80, 0.76, 0.72], 3),
        ([0.70, 0.80, 0.76, 0.69], 2),
        ([0.70, 0.69, 0.701, 0.60], 0),
    ],
)
def test_the_last_weights_that_beat_the_parent_are_kept(scores, kept):
    checks = [Check(0, steps, None, score, score) for steps, score in enumerate(scores)]
    assert last_good(checks).steps == kept


def test_tuning_the_open_model_leaves_the_parent_as_it_was(clean, town, tmp_path):
    parent = nds3d_hub.load("unet-open-any")
    before = {name: weight.clone() for name, weight in parent.state_dict().items()}
    labels = write(tmp_path / "l.tif", town.labels)
    city = City(clean.image, labels, ndsm=clean.ndsm, classes=CLASSES, like=parent)
    nds3d_hub.finetune(parent, city, out=tmp_path / "tuned", steps=2)
    torch.testing.assert_close(parent.state_dict(), before, atol=0, rtol=0)


def test_one_large_block_does_not_hide_that_most_houses_have_no_footprint():
    roofs = np.zeros((1, 200, 200), np.float32)
    roofs[0, 20:140, 20:180] = 1
    footprints = roofs > 0
    for left in (20, 80, 140):
        roofs[0, 160:180, left : left + 20] = 1
    assert measure_fit(footprints, 1, roofs, 0.3).drawn_share == 1 / 4


def test_with_missing_labels_a_model_may_be_a_little_behind():
    checks = [Check(0, steps, None, x, x) for steps, x in enumerate([0.7, 0.695, 0.68])]
    assert (last_good(checks).steps, last_good(checks, 0.02).steps) == (0, 1)


def test_of_a_large_city_some_blocks_are_counted(tmp_path):
    labels = np.repeat(np.arange(6, dtype=np.uint8), 512)[None].repeat(64, axis=0)
    image = write(
        tmp_path / "i.tif", np.random.default_rng(0).integers(9, 200, (3, 64, 3072), "u1")
    )
    city = City(image, write(tmp_path / "l.tif", labels), classes=CLASSES, bands="red,green,blue")
    counts = [TuningCells(city, seed=seed, max_blocks=2).class_counts for seed in range(3)]
    assert all(sorted(each) == [0] * 4 + [64 * 512] * 2 for each in counts)
    assert len(np.unique(counts, axis=0)) > 1
