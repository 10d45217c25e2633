"""Fitting a network: seeded, resumable, with progress, on one device or several."""

import logging
import signal
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import torch
from lightning.pytorch import Callback, LightningDataModule, LightningModule, Trainer
from lightning.pytorch.strategies import DDPStrategy

from nds3d_hub.datasets.crops import RandomCrops
from nds3d_hub.datasets.ground import LabelledGround
from nds3d_hub.errors import InputError, RecipeError
from nds3d_hub.models import HubModel, build
from nds3d_hub.progress import progress
from nds3d_hub.recipe import Recipe
from nds3d_hub.training.adapt import silence
from nds3d_hub.training.batches import Batches
from nds3d_hub.training.resume import RunState
from nds3d_hub.training.task import RecipeTask, class_weights

logger = logging.getLogger(__name__)


class _Keeper(Callback):
    """Restores the state in every process. In the first, shows progress and saves the state."""

    def __init__(self, task: RecipeTask, state: RunState) -> None:
        self.task, self.state = task, state
        self.loss: float | None = None

    def on_train_start(self, trainer: Trainer, pl_module: LightningModule) -> None:
        task, title = self.task, "Training" if trainer.is_global_zero else None
        if task.first_step:
            self.state.restore(task.model, trainer.optimizers[0])
        self.bar = progress(None, title, total=task.settings.steps, initial=task.first_step)

    def on_train_batch_end(
        self, trainer: Trainer, pl_module: LightningModule, outputs: Any, batch: Any, batch_idx: int
    ) -> None:
        if not trainer.is_global_zero:
            return
        loss = float(outputs["loss"])
        self.loss = loss if self.loss is None else 0.98 * self.loss + 0.02 * loss
        self.bar.set_postfix(loss=f"{self.loss:.3f}", refresh=False)
        self.bar.update()
        done = self.task.first_step + batch_idx + 1
        last = done == self.task.settings.steps
        self.state.save(self.task.model, trainer.optimizers[0], done, force=last)

    def on_train_end(self, trainer: Trainer, pl_module: LightningModule) -> None:
        self.bar.close()


class _Shares(LightningDataModule):
    """Gives each process its share of every batch."""

    def __init__(self, batches: Batches) -> None:
        super().__init__()
        self.batches = batches

    def train_dataloader(self) -> Batches:
        assert self.trainer is not None
        return replace(self.batches, rank=self.trainer.global_rank, ranks=self.trainer.world_size)


@contextmanager
def _tamed_lightning() -> Iterator[None]:
    """Keep Lightning's tips to itself, and undo what it does about Ctrl-C."""
    chatter = logging.getLogger("lightning.pytorch")
    level, on_interrupt = chatter.level, signal.getsignal(signal.SIGINT)
    chatter.setLevel(logging.ERROR)
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", module="lightning")
            yield
    except SystemExit as stop:
        raise KeyboardInterrupt from stop
    except torch.multiprocessing.ProcessRaisedException as error:  # type: ignore[attr-defined]
        raise RecipeError(f"A training process failed: {str(error).splitlines()[-1]}") from error
    finally:
        chatter.setLevel(level)
        if threading.current_thread() is threading.main_thread():
            signal.signal(signal.SIGINT, on_interrupt)


def check_devices(recipe: Recipe, device: torch.device, devices: int) -> None:
    """Refuse a number of devices that the recipe or the machine cannot use."""
    if devices == 1:
        return
    if recipe.network is None:
        raise InputError("An SVM is fitted on one device. Leave --devices out.")
    if devices < 1 or recipe.network.batch_size % devices:
        raise InputError(
            f"{devices} devices cannot share a batch of {recipe.network.batch_size} evenly. "
            "Change --devices, or --set network.batch_size."
        )
    if device.type == "cuda" and (device.index or devices > torch.cuda.device_count()):
        raise InputError(
            f"--devices takes the first {devices} GPUs, and there are {torch.cuda.device_count()}. "
            "Choose among them with CUDA_VISIBLE_DEVICES."
        )


def fit_network(
    recipe: Recipe,
    ground: LabelledGround,
    state: RunState,
    steps_done: int,
    device: torch.device,
    devices: int,
) -> tuple[HubModel, list[int]]:
    """Train, going on from ``state`` if there is one. Also gives the classes left unlearnt."""
    settings = recipe.network
    assert settings is not None
    weights = class_weights(ground.class_counts, settings.class_weight_power)
    torch.manual_seed(recipe.seed)
    model = build(
        recipe.architecture,
        recipe.inputs,
        len(weights),
        encoder=recipe.encoder,
        pretrained=recipe.pretrained and not steps_done,
    )
    model.to(memory_format=torch.channels_last)
    task = RecipeTask(model, settings, weights, recipe.seed)
    task.first_step = steps_done
    if steps_done:
        logger.info("Resuming at step %d of %d.", steps_done, settings.steps)

    count = settings.steps * settings.batch_size
    crops = RandomCrops(ground, settings.crop_px, count, settings.augment, recipe.seed)
    batches = Batches(crops, settings.batch_size, range(steps_done, settings.steps), device)
    if len(batches):
        with _tamed_lightning():
            Trainer(
                accelerator=device.type,
                devices=[device.index] if device.index else devices,
                # Lightning's plain DDP would run the user's whole program again in each process.
                strategy=DDPStrategy(start_method="spawn") if devices > 1 else "auto",
                use_distributed_sampler=False,
                max_epochs=1,
                callbacks=[_Keeper(task, state)],
                logger=False,
                enable_checkpointing=False,
                enable_progress_bar=False,
                enable_model_summary=False,
            ).fit(task, datamodule=_Shares(batches))
    state.restore(model.cpu())

    unlearnt: list[int] = (weights == 0).nonzero().flatten().tolist()
    silence(model, unlearnt)
    return model, unlearnt
