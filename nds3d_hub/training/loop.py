"""The one training loop: seeded, resumable, validated and timed, on one device or several."""

import logging
import math
import signal
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from statistics import fmean
from typing import Any

import torch
from lightning.pytorch import Callback, LightningDataModule, LightningModule, Trainer
from lightning.pytorch.plugins.environments import LightningEnvironment  # type: ignore[attr-defined]
from lightning.pytorch.strategies import DDPStrategy

from nds3d_hub.datasets.crops import RandomCrops
from nds3d_hub.errors import InputError, RecipeError
from nds3d_hub.models import Network
from nds3d_hub.progress import progress
from nds3d_hub.training.adapt import silence
from nds3d_hub.training.batches import Batches
from nds3d_hub.training.resume import RunState
from nds3d_hub.training.stopping import EarlyStopping
from nds3d_hub.training.task import TrainingTask

logger = logging.getLogger(__name__)

# Of the time that is left. The rest is for a machine that slows down.
PLANNED_SHARE = 0.97
_BAR = "{desc}: {percentage:3.0f}%|{bar}| {elapsed}<{remaining}{postfix}"


class RunCallback(Callback):
    """After each step, in the first process: shows progress, validates, and saves the state."""

    def __init__(
        self, task: TrainingTask, state: RunState | None, stopping: EarlyStopping | None
    ) -> None:
        self.task, self.state, self.stopping = task, state, stopping
        self.losses: list[float] = []

    def on_train_start(self, trainer: Trainer, pl_module: LightningModule) -> None:
        task, title = self.task, "Training" if trainer.is_global_zero else None
        if self.state and task.step:
            self.state.restore_optimiser(trainer.optimizers[0])
        self.checked = int(task.share * task.settings.checks)
        self.bar = progress(None, title, total=1.0, initial=task.share, bar_format=_BAR)
        self.began, self.first_step = time.monotonic(), task.step

    def _is_out_of_time(self) -> bool:
        """Whether one more step would not fit. Before that, it plans the steps that do."""
        task, stopping = self.task, self.stopping
        if not stopping or stopping.deadline == math.inf:
            return False
        step_s = max(time.monotonic() - self.began, 1e-6) / (task.step - self.first_step)
        checking_s = (task.settings.checks - 1) * stopping.check_s
        task.plan(task.step + int(PLANNED_SHARE * (stopping.left_s - checking_s) / step_s))
        return stopping.left_s < step_s

    def on_train_batch_end(
        self, trainer: Trainer, pl_module: LightningModule, outputs: Any, batch: Any, batch_idx: int
    ) -> None:
        task, stop = self.task, False
        if trainer.is_global_zero:
            self.losses.append(float(outputs["loss"]))
            stop = self._is_out_of_time() or task.step == task.steps
            share, checks = 1 if stop else task.share, task.settings.checks
            self.bar.set_postfix(loss=f"{fmean(self.losses[-50:]):.3f}", refresh=False)
            self.bar.update(share - self.bar.n)
            if self.stopping and share * checks >= self.checked + 1:
                check(task, self.stopping, fmean(self.losses))
                self.checked, self.losses = int(share * checks), []
                stop |= self.stopping.out_of_patience
            if self.state:
                self.state.save(task, trainer.optimizers[0], self.stopping, finished=stop)
        trainer.should_stop = trainer.strategy.broadcast(stop)

    def on_train_end(self, trainer: Trainer, pl_module: LightningModule) -> None:
        self.bar.close()


def check(task: TrainingTask, stopping: EarlyStopping, loss: float | None = None) -> None:
    """Validate the task's weights, and keep them if they are the best so far."""
    candidate = task.copy_of(task.candidate).cpu()
    silence(candidate, task.objective.unlearnt)
    if stopping.is_best(candidate, task.step, loss):
        task.best.load_state_dict(candidate.state_dict())  # type: ignore[union-attr]


class ShardedBatches(LightningDataModule):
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
        with torch.enable_grad():
            yield
    except SystemExit as stop:
        raise KeyboardInterrupt from stop
    except torch.multiprocessing.ProcessRaisedException as error:  # type: ignore[attr-defined]
        raise RecipeError(f"A training process failed: {str(error).splitlines()[-1]}") from error
    except torch.OutOfMemoryError as error:
        raise InputError("The GPU's memory is full. Lower network.batch_size.") from error
    finally:
        chatter.setLevel(level)
        if threading.current_thread() is threading.main_thread():
            signal.signal(signal.SIGINT, on_interrupt)


def check_devices(batch_size: int, device: torch.device, devices: int) -> None:
    """Refuse a number of devices that the batch or the machine cannot use."""
    if devices < 1 or batch_size % devices:
        raise InputError(
            f"{devices} devices cannot share a batch of {batch_size} evenly. "
            "Change --devices, or --set network.batch_size."
        )
    available = {"cpu": devices, "cuda": torch.cuda.device_count()}.get(device.type, 1)
    if devices > 1 and (device.index or devices > available):
        raise InputError(
            f"--devices takes the first {devices} GPUs, and there are {available}. "
            "Choose among them with CUDA_VISIBLE_DEVICES."
        )


def fit(
    task: TrainingTask,
    crops: RandomCrops,
    device: torch.device,
    devices: int = 1,
    state: RunState | None = None,
    stopping: EarlyStopping | None = None,
) -> Network:
    """Train, and give the last weights, or with ``stopping`` the best, on the CPU.

    Args:
        state: Where the run is saved, and goes on from. Several devices need one.
        stopping: The weights that the run starts from take part too.
    """
    settings = task.settings
    if stopping:
        task.best = task.copy_of(task.model)
    if task.model.allows_half_precision:
        task.to(memory_format=torch.channels_last)
    finished = bool(state and state.restore(task, stopping))
    if task.step:
        logger.info("Resuming at step %d of %d.", task.step, settings.steps)
    elif stopping:
        check(task, stopping)
    if not finished and (not stopping or stopping.left_s > 0):
        batches = Batches(crops, settings.batch_size, range(task.step, settings.steps), device)
        # Lightning's plain DDP would run the user's whole program again in each process.
        ddp = DDPStrategy(start_method="spawn", find_unused_parameters=True)
        task.train()  # Else Lightning warns. The task sets each part's mode when it starts.
        with _tamed_lightning():
            Trainer(
                accelerator=device.type,
                devices=[device.index] if device.index else devices,
                strategy=ddp if devices > 1 else "auto",
                # Under SLURM, Lightning would take the job's tasks for its processes.
                plugins=[LightningEnvironment()],
                use_distributed_sampler=False,
                max_epochs=1,
                callbacks=[RunCallback(task, state, stopping)],
                logger=False,
                enable_checkpointing=False,
                enable_progress_bar=False,
                enable_model_summary=False,
            ).fit(task, datamodule=ShardedBatches(batches))
        if state and devices > 1:
            state.restore(task, stopping)
    model = (task.best or task.candidate).cpu().requires_grad_(True)
    silence(model, task.objective.unlearnt)
    return model
