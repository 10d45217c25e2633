"""What a fine-tuning measured on its way."""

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

    @property
    def merit(self) -> float:
        """Accuracy overlooks small classes, and mean IoU hangs on a few of their pixels."""
        return self.accuracy + self.mean_iou
