"""In other people's pipelines. `make test-newest` runs this on the newest TorchGeo too."""

import shutil
import subprocess
import sys

import builders
import kornia.augmentation as kornia
import numpy as np
import pytest
import torch
import yaml
from builders import LITE, ORIGIN, Affine, houses, write
from lightning.pytorch import Callback, Trainer
from lightning.pytorch.loggers import TensorBoardLogger
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator
from torch.utils.data import ConcatDataset, DataLoader
from torchgeo.datasets import RasterDataset, stack_samples
from torchgeo.samplers import GridGeoSampler, RandomGeoSampler

import nds3d_hub
from nds3d_hub import datasets
from nds3d_hub.errors import InputError
from nds3d_hub.tasks import HubSegmentationTask
from nds3d_hub.transforms import NDSM, SDSM, Augment, Augmentation, OnBands

TorchGeoTask = HubSegmentationTask.__base__
TILES = {
    "Vaihingen": {"train_tiles": [1, 3], "val_tiles": [5], "test_tiles": [11]},
    "Potsdam": {"train_tiles": ["2_10", "6_7"], "test_tiles": ["3_13"]},
    "Urban3D": {},
    "Flair": {},
}


def datamodule(name, generated, **options):
    options |= {"root": generated / name.lower(), "batch_size": 2, "patch_size": 64, "length": 4}
    return getattr(datasets, f"{name}DataModule")(**TILES[name], **options)


def trainer(folder, **options):
    limits = {f"limit_{stage}_batches": 2 for stage in ("val", "test", "predict")}
    quiet = {"enable_progress_bar": False, "enable_model_summary": False, "num_sanity_val_steps": 0}
    logger = TensorBoardLogger(folder)
    return Trainer(accelerator="cpu", max_epochs=1, logger=logger, **limits, **quiet, **options)


class Watch(Callback):
    def __init__(self):
        self.batches = []

    def on_train_batch_start(self, trainer, task, batch, index):
        self.batches.append(batch)


@pytest.mark.parametrize("name", TILES)
def test_a_datamodule_in_torchgeos_own_task(name, generated, tmp_path):
    torch.manual_seed(0)
    if name == "Potsdam":  # At 5 cm, the generated tiles are too small for a house.
        generated = builders.make_potsdam(tmp_path / "potsdam", gsd_m=0.2).parent
    data, watch = datamodule(name, generated, gsd=0.2), Watch()
    classes = 2 if name == "Urban3D" else 6
    task = TorchGeoTask(model="fcn", in_channels=4, num_classes=classes, ignore_index=255)
    run = trainer(tmp_path, callbacks=[watch])
    data.length = 16
    run.fit(task, datamodule=data)
    assert run.callback_metrics["val_loss"].isfinite()
    assert np.isfinite(run.test(task, datamodule=data, verbose=False)[0]["test_loss"])
    predicted = run.predict(task, datamodule=data)[0]
    predicted = predicted["probabilities"] if isinstance(predicted, dict) else predicted
    assert predicted.shape[1:] == (classes, 64, 64)
    run.logger.finalize("success")
    assert "image/0" in EventAccumulator(run.logger.log_dir).Reload().Tags()["images"]

    assert not set(data.train_dataset.dataset.tiles) & set(data.val_dataset.dataset.tiles)
    image, mask = (torch.cat([batch[key] for batch in watch.batches]) for key in ("image", "mask"))
    roofs = mask == (0 if name == "Flair" else 1)
    assert image[:, :3].max() > 100
    # The height is in metres, and still lies under the mask after the flips.
    assert 3 < image[:, 3][roofs].median() < 12
    assert (image[:, 3][roofs] > 2).float().mean() > 0.9


def test_our_task_reloads_without_the_folder_it_came_from(generated, tmp_path):
    folder = builders.untrained(tmp_path / "parent", "unet")
    task = HubSegmentationTask(str(folder), loss="jaccard", lr=0.01)
    run = trainer(tmp_path)
    run.fit(task, datamodule=datamodule("Vaihingen", generated, like=folder))
    image, before = torch.rand(1, 4, 40, 50) * 50, nds3d_hub.load(folder)
    shutil.rmtree(folder)
    path = run.checkpoint_callback.best_model_path
    again = HubSegmentationTask.load_from_checkpoint(path, weights_only=True).eval()
    torch.testing.assert_close(again(image), task.eval()(image))
    assert not torch.allclose(again(image), before(image))
    assert (again.model.spec.classes, again.hparams["lr"]) == (builders.CLASSES, 0.01)


@pytest.mark.parametrize(
    "model", ["segnet-lite", "fcdensenet56", "unet", LITE, lambda: nds3d_hub.segnet(lite=True)]
)
def test_our_task_takes_any_network(model, generated, tmp_path):
    task = HubSegmentationTask(model() if callable(model) else model, num_classes=2)
    run = trainer(tmp_path)
    run.fit(task, datamodule=datamodule("Urban3D", generated))
    again = HubSegmentationTask.load_from_checkpoint(
        run.checkpoint_callback.best_model_path, weights_only=True
    )
    torch.testing.assert_close(again.state_dict(), task.state_dict())
    assert again(torch.zeros(2, 4, 40, 40)).shape == (2, 2, 40, 40)


def test_an_svm_is_no_task():
    with pytest.raises(InputError, match="finetune"):
        HubSegmentationTask("svm5x5-isprs-ndsm")


def test_the_manuals_yaml_under_torchgeos_command(generated, tmp_path):
    config = yaml.safe_load(builders.examples("torchgeo.md", "yaml")[0])
    config["data"]["init_args"] |= {"root": str(generated), "length": 4, "batch_size": 2}
    config["trainer"] |= {"max_epochs": 1, "accelerator": "cpu", "default_root_dir": str(tmp_path)}
    (tmp_path / "run.yaml").write_text(yaml.safe_dump(config))
    subprocess.run(
        [sys.executable, "-m", "torchgeo", "fit", "--config", "run.yaml"], cwd=tmp_path, check=True
    )
    task = HubSegmentationTask.load_from_checkpoint(
        next(tmp_path.rglob("*.ckpt")), weights_only=True
    )
    assert task.model.sources[-2].name == config["model"]["init_args"]["model"]


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
@pytest.mark.parametrize("crs", [builders.UTM, "EPSG:31467"])
def test_imagery_and_height_under_torchgeos_samplers(crs, town, clean, tmp_path):
    true = (town.dsm - town.dtm).clip(0)
    dsm = town.dsm.copy()
    dsm[100:104, 100:104] = -9999
    for name, left in (("a.tif", 0), ("b.tif", 150)):
        place = ORIGIN @ Affine.translation(left, 0)
        write(tmp_path / "dsm" / name, dsm[:, left : left + 150], place)
    height = datasets.Height(tmp_path / "dsm", clean.dtm)
    imagery = RasterDataset(write(tmp_path / "true.tif", true), crs=crs)
    both = imagery & height
    for sampler in (GridGeoSampler(both, 100, 100), RandomGeoSampler(both, 64, length=6)):
        batches = list(DataLoader(both, 3, sampler=sampler, collate_fn=stack_samples))
        expected, metres = torch.cat([batch["image"] for batch in batches]).unbind(dim=1)
        assert 0 <= metres.min() <= metres.max() <= true.max() + 0.01
        assert ((metres - expected).abs() < 1).float().mean() > 0.97
        assert metres.max() > 5


def test_our_transforms_with_kornias(town):
    layers = np.concatenate([town.image[:3], town.dsm[None], town.dtm[None]], dtype=np.float32)
    batch = {
        "image": torch.from_numpy(layers)[None],
        "mask": torch.from_numpy(town.labels).long()[None],
    }
    darker = OnBands(kornia.RandomBrightness((0.9, 0.9), p=1))
    steps = kornia.AugmentationSequential(
        NDSM(), kornia.RandomHorizontalFlip(p=1), darker, data_keys=None, keepdim=True
    )
    result = steps(dict(batch))
    np.testing.assert_allclose(
        result["image"][0, 3], (town.dsm - town.dtm).clip(0)[:, ::-1], atol=1e-4
    )
    np.testing.assert_allclose(
        result["image"][0, :3], (layers[:3, :, ::-1] - 25.5).clip(0), atol=1e-3
    )
    np.testing.assert_array_equal(result["mask"][0], town.labels[:, ::-1])
    torch.manual_seed(0)
    turned = torch.nn.Sequential(Augment(Augmentation(turn="any"), bands=3), SDSM())(result)
    assert turned["mask"].shape == (1, 256, 288)
    assert (turned["mask"] == 255).any()
    assert turned["image"][:, 3][turned["mask"] == 1].median() > 1


@pytest.mark.parametrize("start", ["fork", "spawn"])
def test_datasets_in_dataloader_workers(start, generated, clean, town, lite):
    like = {"like": lite.spec}
    every = ConcatDataset(
        [
            datasets.Vaihingen(generated, tiles=[1], **like),
            datasets.Potsdam(generated, tiles=["2_10"]),
            datasets.Urban3D(generated, "test", height="dsm+dtm", instances=True),
            datasets.Flair(generated, "test", **like),
            datasets.City(clean.image, houses(town), dsm=clean.dsm, **like),
        ]
    )
    expected = list(every)
    loaded = list(DataLoader(every, None, num_workers=1, multiprocessing_context=start))
    torch.testing.assert_close(loaded, expected)
    height = datasets.Height(clean.dsm, clean.dtm)
    workers = DataLoader(
        height, None, sampler=[height.bounds], num_workers=1, multiprocessing_context=start
    )
    np.testing.assert_allclose(
        next(iter(workers))["image"][0], (town.dsm - town.dtm).clip(0), atol=1e-4
    )
