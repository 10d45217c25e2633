"""What a fine-tuning measured on its way."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Check:
    """One look at the held-out blocks.

    Attributes:
        steps: Training steps so far, or for an SVM the pixels that it was fitted on.
        loss: The mean training loss since the last check.
    """

    seconds: float
    steps: int
    loss: float | None
    accuracy: float
    mean_iou: float


def best_of(checks: Sequence[Check]) -> Check:
    """The earliest of the best. Accuracy overlooks small classes, and mean IoU hangs on them."""
    return max(checks, key=lambda check: check.accuracy + check.mean_iou)
