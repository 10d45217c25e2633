"""Recipes that go on from other weights, learn from a teacher, add a place, and calibrate."""

import geopandas as gpd
import numpy as np
import pandas as pd
import pytest
import rasterio.shutil
import shapely
import torch
from builders import IRRG, LITE, ORIGIN, write
from scipy import special

import nds3d_hub
from nds3d_hub import ABSENT
from nds3d_hub.buildings.confidence import calibrated
from nds3d_hub.datasets import City
from nds3d_hub.datasets.labelled_cells import LabelledCells
from nds3d_hub.datasets.own_place import own_place
from nds3d_hub.errors import InputError, RecipeError
from nds3d_hub.inference.engine import Engine
from nds3d_hub.raster.blocks import BlockCache
from nds3d_hub.recipe import Augmentation, TeacherSettings, TrainingSet, load_recipe
from nds3d_hub.spec import Calibration, Inputs
from nds3d_hub.training.calibration import fit_calibration, judged_outlines
from nds3d_hub.training.mixture import Mixture, meanings_of, mixture_of, training_sets
from nds3d_hub.training.task import TrainingTask
from nds3d_hub.training.teacher import Teacher
from nds3d_hub.transforms import Augment

RGB = ("red", "green", "blue")
TINY = {"train.tiles": [1, 3], "test": [], "network.steps": 2, "network.batch_size": 2}
TINY |= {"network.crop_px": 64}


class Brightest(torch.nn.Module):
    """The class is the brightest band."""

    def forward(self, x):
        return x / 10


def brightest(classes, gsd=0.27):
    return nds3d_hub.wrap(Brightest(), bands=RGB, height=None, gsd=gsd, classes=classes)


def squares(*corners):
    shapes = [shapely.box(*ORIGIN @ each[:2], *ORIGIN @ each[2:]) for each in corners]
    return gpd.GeoDataFrame(geometry=shapes, crs=25832)


def test_a_stage_goes_on_from_the_run_beside_it(generated, tmp_path):
    first = nds3d_hub.train(LITE, root=generated, out=tmp_path / "first", changes=TINY)
    changes = TINY | {"start": "first", "name": "second", "network.learning_rate": 1e-9, "seed": 5}
    second = nds3d_hub.train(LITE, root=generated, out=tmp_path / "second", changes=changes)
    torch.testing.assert_close(second.head.weight, first.head.weight)
    assert [each.sha256 for each in second.spec.provenance.parents] == [first.spec.sha256]
    assert (tmp_path / "second/README.md").read_text().count("nds3d train") == 2
    with pytest.raises(RecipeError, match=r"has the bands .* teacher instead"):
        nds3d_hub.train(LITE, root=generated, out=tmp_path / "c", changes=changes | {"bands": []})
    with pytest.raises(RecipeError, match="unet-open-places, which are not shipped"):
        nds3d_hub.train(
            "unet-open-any",
            root=generated / "flair",
            out=tmp_path / "d",
            changes={"test": [], "calibration": []},
        )


def test_the_open_recipes_lead_back_to_the_published_encoders():
    chain = [load_recipe("unet-open-any")]
    while chain[-1].start:
        assert chain[-1].teacher.model == chain[-1].start
        chain.append(load_recipe(chain[-1].start))
    parents = nds3d_hub.load("unet-open-any").spec.provenance.parents
    assert [each.name for each in parents] == [each.name for each in chain[:0:-1]]
    assert chain[-1].pretrained


def test_a_teacher_chooses_only_among_what_the_labels_allow(tmp_path):
    image = np.full((3, 90, 150), 40, np.uint8)
    image[0, :, :50] = image[1, :, 50:100] = 200  # The last third is undecided.
    labels = np.zeros((90, 150), np.uint8)
    labels[10:30, 60:80] = 1
    like = Inputs(bands=RGB, height=None, gsd_m=0.27)
    files = write(tmp_path / "i.tif", image), write(tmp_path / "l.tif", labels)
    city, classes = City(*files, like=like), ("building", "tree", "water", "car")
    meanings = meanings_of(TrainingSet(dataset="x", split="train"), city.classes, classes)
    mixture = Mixture.of(classes, [LabelledCells(city)], [meanings])
    allowed = mixture.objective(load_recipe(LITE).network).allowed.numpy()
    settings = TeacherSettings(model="x", magnifications=(1, 1.5, 0.8))
    teacher = Teacher(brightest(["water", "tree", "car"], gsd=0.4), settings, classes, "cpu")
    (part,) = mixture.parts
    teacher.teach(part, allowed, tmp_path / "taught")
    mask = part.read(0, part.scenes[0].grid.box)["mask"].numpy()
    expected = np.where(labels, 0, np.repeat([2, 1, mixture.meanings.index((1, 2, 3))], 50))
    clear = np.abs(np.arange(150)[:, None] - [49.5, 99.5]).min(axis=1) > 3
    np.testing.assert_array_equal(mask[:, clear], expected[:, clear])


def test_a_student_of_another_architecture_inherits_the_terms(generated, tmp_path, monkeypatch):
    unlabelled = {"dataset": "flair", "split": "train", "unlabelled": True, "taught": True}
    changes = {key: x for key, x in TINY.items() if key != "train.tiles"}
    changes |= {"train": [{"dataset": "flair", "split": "train"}, unlabelled | {"weight": 1000}]}
    changes |= {"teacher.model": "svm5x5-isprs-ndsm", "pretrained": False, "teacher.min_chance": 0}
    masks, step = [], TrainingTask.training_step
    monkeypatch.setattr(
        TrainingTask, "training_step", lambda *a: masks.append(a[1]["mask"]) or step(*a)
    )
    model = nds3d_hub.train("unet-flair-ndsm-rgb", root=generated, out=tmp_path, changes=changes)
    assert (torch.cat(masks) != 255).float().mean() > 0.4
    assert "isprs-research-only" in model.spec.licence.name
    assert not [each for each in tmp_path.iterdir() if "unfinished" in each.name]


def test_a_users_place_is_one_more_folder(generated, town, tmp_path):
    (tmp_path / "vaihingen").symlink_to(generated / "vaihingen")
    folder = tmp_path / "my town"
    write(folder / "image/a.tif", town.image[:3])
    write(folder / "DSM.tif", town.dsm)
    squares((10, 10, 60, 60)).to_file(folder / "labels.shp")
    (folder / "place.toml").write_text(
        f'bands = "{",".join(IRRG)}"\nlabelled_area = "all"\n'
        '[licence]\nname = "cc0-1.0"\nterms = "CC0."\ncredit = "The town."\n'
    )
    changes = TINY | {"places": {"my town": 2}}
    spec = nds3d_hub.train(LITE, root=tmp_path, out=tmp_path / "run", changes=changes).spec
    assert [each.city for each in spec.provenance.data] == ["Vaihingen", "my town"]
    assert "The town." in (tmp_path / "run/LICENSE").read_text()
    assert int(own_place(folder)[0]["mask"].sum()) == 50 * 50
    rasterio.shutil.copy(folder / "DSM.tif", folder / "dsm.asc", driver="AAIGrid")
    (folder / "DSM.tif").unlink()
    assert own_place(folder).held.height
    (folder / "place.toml").write_text("colour = 1")
    with pytest.raises(InputError, match="key colour"):
        own_place(folder)


def test_a_margin_and_favour(tmp_path):
    labels = np.zeros((128, 128), np.uint8)
    labels[4:24, 4:24] = 1
    image = write(tmp_path / "i.tif", np.full((3, 128, 128), 90, np.uint8))
    cells = LabelledCells(City(image, write(tmp_path / "l.tif", labels)), margin_m=0.54)
    mask = cells.read(0, cells.scenes[0].grid.box)["mask"]
    assert [int((mask == value).sum()) for value in (1, 255)] == [16**2, 24**2 - 16**2]
    assert sorted(cells.favoured({"building": 11})) == [1024] * 15 + [1024 + 4000]
    box = cells.scenes[0].grid.box
    assert (cells.read(0, box)["houses"] == 1).sum() == 16**2
    assert (LabelledCells(cells.dataset, walls=False).read(0, box)["houses"] == -1).all()


def test_labels_end_where_the_data_do_and_water_needs_an_image():
    settings = Augmentation(edges=1, inputs={"height": 1, "red,height": 1}, water_needs_image=True)
    augment = Augment(settings, ["red"], classes=["tree", "water"], optional=True)
    mask = (torch.arange(64) % 2).expand(64, 64)
    ended = 0
    for seed in range(40):
        rng = np.random.default_rng(seed)
        crop = augment({"image": torch.full((2, 64, 64), 100.0), "mask": mask}, rng)
        red, height = crop["image"]
        np.testing.assert_array_equal(
            crop["mask"] == 1, (mask == 1) & (red > ABSENT) & (crop["mask"] != 255)
        )
        assert (crop["mask"][(red <= 0) & (height == ABSENT)] == 255).all()
        assert (crop["mask"][(mask == 0) & (height == 100)] == 0).all()
        ended += bool((height == ABSENT).any())
    assert 10 < ended < 40


def test_a_calibration_finds_the_true_chances():
    rng = np.random.default_rng(0)
    mean, area = rng.uniform(0.4, 0.99, 20_000), rng.uniform(4, 290, 20_000)
    true = special.expit(2 * special.logit(mean) + np.log(area) - 6)
    table = pd.DataFrame({"confidence": mean, "area_m2": area, "real": rng.random(20_000) < true})
    assert np.abs(calibrated(mean, area, fit_calibration([table])) - true).max() < 0.05
    assert fit_calibration([table[table.real]]) is None


def test_outlines_are_judged_and_their_confidence_is_saved(tmp_path):
    image = np.full((3, 120, 160), 40, np.uint8)
    image[1], image[0, 20:60, 20:50], image[0, 70:100, 100:140] = 70, 90, 90
    image = write(tmp_path / "i.tif", image)
    city = City(image, squares((20, 20, 50, 55), (100, 70, 110, 100)), labelled_area="all")
    model = brightest(["building", "tree", "water"])
    assert judged_outlines(Engine(model), city).real.tolist() == [True, False]
    model.spec = model.spec.changed(
        calibration=Calibration(bias=-1, sureness=2, size=0, outlines=9)
    )
    nds3d_hub.predict(model, image=image, out=tmp_path / "c.tif", buildings=tmp_path / "b.gpkg")
    found = gpd.read_file(tmp_path / "b.gpkg", layer="buildings").confidence
    mean = special.softmax([9, 7, 4])[0]
    assert found.tolist() == pytest.approx(
        [special.expit(2 * special.logit(mean) - 1)] * 2, abs=0.01
    )


def test_each_set_may_have_its_own_augmentation(generated):
    flair = {"dataset": "flair", "split": "train"}
    own = flair | {"augment": {"inputs": {"height": 1}}, "weight": 3}
    changes = {"train": [flair, own], "network.crop_px": 64, "network.augment.edges": 0}
    plan = load_recipe("unet-open-any", changes)
    plan.network.augment.inputs.pop("height")
    sets = training_sets(plan, generated, plan.inputs)
    mixture = mixture_of(plan, sets, sets[0][1].classes, BlockCache(64))
    crops = mixture.crops(plan.network, [], 0)
    alone = [bool((crops[n]["image"][:4] == ABSENT).all()) for n in range(100)]
    assert np.mean(alone) == pytest.approx(0.75, abs=0.12)
    with pytest.raises(RecipeError, match="fog"):
        load_recipe(LITE, {"train.augment": {"fog": 1}})
