"""Training against the clock, keeping the weights that do best on held-out ground."""

import copy
import time
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
import torch

from nds3d_hub.datasets.crops import RandomCrops
from nds3d_hub.datasets.ground import LabelledGround
from nds3d_hub.models import HubModel
from nds3d_hub.models.svm import SVM5x5
from nds3d_hub.progress import progress
from nds3d_hub.recipe import NetworkSettings, SvmSettings
from nds3d_hub.spec import Score
from nds3d_hub.training.adapt import silence
from nds3d_hub.training.batches import Batches
from nds3d_hub.training.history import Check, best_of
from nds3d_hub.training.svm import fit_svm
from nds3d_hub.training.task import RecipeTask, class_weights, decay

MAX_CHECKS = 12
CHECKING_SHARE = 0.06
# The weights that are checked are an average over about one such part of the steps so far.
AVERAGED_PARTS = 10
SVM_PIXELS = (1_000, 3_000, 9_000, 27_000)
# An SVM on three times the pixels takes up to this many times as long.
SVM_GROWTH = 9


@dataclass
class Contest:
    """Checks candidates on held-out ground, and keeps a copy of the best.

    Attributes:
        started: When the user's time began, and ``deadline`` when it ends, on the monotonic clock.
    """

    score: Callable[[HubModel], Score]
    started: float
    deadline: float
    checks: list[Check] = field(default_factory=list)
    best: HubModel | None = None
    check_s: float = 0.0

    def enter(self, model: HubModel, steps: int, loss: float | None = None) -> None:
        before = time.monotonic()
        score = self.score(model)
        self.check_s = time.monotonic() - before
        check = Check(before - self.started, steps, loss, score.overall_accuracy, score.mean_iou)
        self.checks.append(check)
        if best_of(self.checks) is check:
            self.best = copy.deepcopy(model).cpu()

    @property
    def left_s(self) -> float:
        """The time for training. The last check, the final score and writing need the rest."""
        return self.deadline - time.monotonic() - 2.5 * self.check_s - 1.5


def tune_network(
    model: HubModel,
    ground: LabelledGround,
    settings: NetworkSettings,
    contest: Contest,
    device: torch.device,
    seed: int,
) -> None:
    """Train until the steps or the time are used up. The rate follows whichever runs out first."""
    weights = class_weights(ground.class_counts, settings.class_weight_power)
    unlearnt = (weights == 0).nonzero().flatten().tolist()
    silence(model, unlearnt)
    contest.enter(model, 0)
    task = RecipeTask(model, settings, weights, seed)
    task.to(device, memory_format=torch.channels_last).train()
    optimiser = task.configure_optimizers()
    # Single steps are noisy, and the luckiest of them on a few blocks is not the best elsewhere.
    average = copy.deepcopy(model)
    size, steps = settings.batch_size, range(settings.steps)
    crops = RandomCrops(ground, settings.crop_px, size * len(steps), settings.augment, seed)
    began, budget_s = time.monotonic(), max(contest.left_s, 1e-3)
    checks = int(np.clip(CHECKING_SHARE * budget_s / (contest.check_s + 1e-3), 2, MAX_CHECKS))
    done, checked, losses = 0.0, 0, []
    style = "{desc}: {percentage:3.0f}%|{bar}| {elapsed}{postfix}"
    with progress(None, "Fine-tuning", total=1.0, bar_format=style) as bar:
        for step, batch in enumerate(Batches(crops, size, steps, device), start=1):
            if step == 1 and contest.left_s <= 0:
                return
            for group in optimiser.param_groups:
                group["lr"] = settings.learning_rate * decay(done, done + 0.002)
            loss = task.checked_loss(
                {key: batch[key].to(device) for key in ("image", "mask")}, step
            )
            loss.backward()  # type: ignore[no-untyped-call]
            optimiser.step()
            optimiser.zero_grad()
            losses.append(loss.item())
            _follow(average, model, min(1, AVERAGED_PARTS / step))
            spent_s = time.monotonic() - began
            # One more step must fit into the time.
            done = min(1, max(step / len(steps), spent_s * (1 + 1 / step) / budget_s))
            bar.update(done - bar.n)
            if done * checks >= checked + 1:
                contest.enter(average, step, float(np.mean(losses)))
                checked, losses = int(done * checks), []
                bar.set_postfix_str(f"held-out accuracy {contest.checks[-1].accuracy:.3f}", False)
            if done >= 1:
                return


@torch.no_grad()
def _follow(average: HubModel, model: HubModel, share: float) -> None:
    for mean, value in zip(average.state_dict().values(), model.state_dict().values(), strict=True):
        if mean.is_floating_point():
            mean.lerp_(value, share)


def refit_svm(model: SVM5x5, ground: LabelledGround, contest: Contest, seed: int) -> None:
    """An SVM cannot go on learning, so it is fitted anew, on more pixels while there is time."""
    for pixels in SVM_PIXELS:
        before = time.monotonic()
        settings = SvmSettings(pixels=pixels, basis_size=min(400, pixels // 20))
        fit_svm(model, ground, settings, seed)
        took_s = time.monotonic() - before
        contest.enter(model, pixels)
        if SVM_GROWTH * took_s > contest.left_s or pixels >= ground.class_counts.sum():
            return
