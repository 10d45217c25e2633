"""Validation during a run, early stopping, and the time limit."""

import math
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from statistics import fmean
from typing import Protocol

from nds3d_hub.models import HubModel

# The weights that a run starts from are given up only for more than this, which may be chance.
MIN_GAIN = 0.004


class Figures(Protocol):
    """What candidates are compared by, such as a score on complete labels."""

    @property
    def overall_accuracy(self) -> float | None: ...

    @property
    def mean_iou(self) -> float | None: ...


@dataclass(frozen=True)
class Check:
    """One look at the validation set.

    Attributes:
        steps: Training steps so far, or for an SVM the pixels that it was fitted on.
        loss: The mean training loss since the last check.
    """

    seconds: float
    steps: int
    loss: float | None
    accuracy: float
    mean_iou: float


def _merit(check: Check) -> float:
    """Accuracy overlooks small classes, and mean IoU hangs on them."""
    return check.accuracy + check.mean_iou + MIN_GAIN * (check.steps == 0)


def best_of(checks: Sequence[Check]) -> Check:
    """The earliest of the best."""
    return max(checks, key=_merit)


def last_good(checks: Sequence[Check], tolerance: float = 0) -> Check:
    """The last that beats the start, or falls short of it by less than the ``tolerance``.

    A few held-out blocks tell a gain from a loss, but not one gain from another.
    """
    return [check for check in checks if _merit(check) >= _merit(checks[0]) - tolerance][-1]


@dataclass
class EarlyStopping:
    """Scores candidates on the validation set, and knows the best and when to stop.

    Attributes:
        patience: The checks without a gain after which to stop.
        started: When the user's time began, and ``deadline`` when it ends, on the monotonic clock.
        choose: Picks the check whose weights are kept.
    """

    score: Callable[[HubModel], Sequence[Figures]]
    patience: int | None = None
    started: float = field(default_factory=lambda: time.monotonic())
    deadline: float = math.inf
    choose: Callable[[Sequence[Check]], Check] = best_of
    checks: list[Check] = field(default_factory=list)
    check_s: float = 0.0

    def is_best(self, model: HubModel, steps: int, loss: float | None = None) -> bool:
        """Check a candidate."""
        before = time.monotonic()
        scores = self.score(model)
        self.check_s = time.monotonic() - before
        accuracy = fmean(each.overall_accuracy or 0 for each in scores)
        mean_iou = fmean(each.mean_iou or 0 for each in scores)
        self.checks.append(Check(before - self.started, steps, loss, accuracy, mean_iou))
        return self.best is self.checks[-1]

    @property
    def best(self) -> Check:
        return self.choose(self.checks)

    @property
    def out_of_patience(self) -> bool:
        since_best = len(self.checks) - 1 - self.checks.index(self.best)
        return self.patience is not None and since_best >= self.patience

    @property
    def left_s(self) -> float:
        """The time for training. The last check, the final score and writing need the rest."""
        return self.deadline - time.monotonic() - 2.5 * self.check_s - 1.5
