"""Fitting a network: seeded, resumable, with progress."""

import logging
import os
import signal
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
import torch
from lightning.pytorch import Callback, LightningModule, Trainer
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.utils.data import DataLoader

from nds3d_hub.datasets.crops import LabelledGround, RandomCrops
from nds3d_hub.models import HubModel, build
from nds3d_hub.progress import progress
from nds3d_hub.recipe import Recipe
from nds3d_hub.training.resume import RunState
from nds3d_hub.training.task import RecipeTask

logger = logging.getLogger(__name__)

# A class with less than this share of the labels is a few stray pixels.
MIN_CLASS_SHARE = 1e-5


def class_weights(counts: NDArray[np.int64], power: float) -> Tensor:
    """Frequency to the minus ``power``, and 0 for a class that is all but absent."""
    shares = torch.from_numpy(counts / counts.sum()).float()
    return torch.where(shares >= MIN_CLASS_SHARE, shares**-power, 0)


class _Keeper(Callback):
    """Shows progress and saves the state."""

    def __init__(self, task: RecipeTask, state: RunState) -> None:
        self.task, self.state = task, state
        self.bar = progress(None, "Training", total=task.settings.steps, initial=task.first_step)
        self.loss: float | None = None

    def on_train_batch_end(
        self, trainer: Trainer, pl_module: LightningModule, outputs: Any, batch: Any, batch_idx: int
    ) -> None:
        loss = float(outputs["loss"])
        self.loss = loss if self.loss is None else 0.98 * self.loss + 0.02 * loss
        self.bar.set_postfix(loss=f"{self.loss:.3f}", refresh=False)
        self.bar.update()
        done = self.task.first_step + batch_idx + 1
        last = done == self.task.settings.steps
        self.state.save(self.task.model, self.task.optimiser, done, force=last)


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
    finally:
        chatter.setLevel(level)
        if threading.current_thread() is threading.main_thread():
            signal.signal(signal.SIGINT, on_interrupt)


def fit_network(
    recipe: Recipe, ground: LabelledGround, state: RunState, device: torch.device, overwrite: bool
) -> tuple[HubModel, list[int]]:
    """Train, going on from ``state`` if there is one. Also gives the classes left unlearnt."""
    settings = recipe.network
    assert settings is not None
    weights = class_weights(ground.class_counts, settings.class_weight_power)
    torch.manual_seed(recipe.seed)
    model = build(recipe.architecture, recipe.inputs, len(weights))
    model.to(device, memory_format=torch.channels_last)  # type: ignore[call-overload]
    for module in model.modules():
        if isinstance(module, nn.Dropout):
            module.p = settings.dropout
    task = RecipeTask(model, settings, weights, recipe.seed)
    task.first_step = state.steps_done(overwrite)
    if task.first_step:
        logger.info("Resuming at step %d of %d.", task.first_step, settings.steps)
        state.restore(model, task.optimiser)

    count = settings.steps * settings.batch_size
    loader = DataLoader(
        RandomCrops(ground, settings.crop_px, count, settings.augment, recipe.seed),
        settings.batch_size,
        sampler=range(task.first_step * settings.batch_size, count),
        # On a CPU, workers would only take cores from the network.
        num_workers=0 if device.type == "cpu" else min(8, os.cpu_count() or 1),
    )
    keeper = _Keeper(task, state)
    if task.first_step < settings.steps:
        with _tamed_lightning(), keeper.bar:
            Trainer(
                accelerator=device.type,
                devices=[device.index] if device.index else 1,
                max_epochs=1,
                callbacks=[keeper],
                logger=False,
                enable_checkpointing=False,
                enable_progress_bar=False,
                enable_model_summary=False,
            ).fit(task, loader)

    unlearnt: list[int] = (weights == 0).nonzero().flatten().tolist()
    head = [
        module
        for module in model.cpu().get_submodule("head").modules()
        if isinstance(module, nn.Conv2d)
    ][-1]
    assert head.bias is not None
    with torch.no_grad():
        head.weight[unlearnt], head.bias[unlearnt] = 0, -100
    return model, unlearnt
