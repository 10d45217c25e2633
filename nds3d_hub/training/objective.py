"""What a network is asked to get right: labels, sets of labels, a teacher's answer, and heads."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from nds3d_hub.models import Network
from nds3d_hub.models.heads import HEADS, Batch
from nds3d_hub.spec import NO_DATA
from nds3d_hub.transforms.height import present

# A class with less than this share of the labels is a few stray pixels.
MIN_CLASS_SHARE = 1e-5
# A teacher's answer counts from this probability on.
SURE = 0.7


def class_weights(counts: NDArray[np.number], power: float) -> Tensor:
    """Frequency to the minus ``power``, and 0 for a class that is all but absent."""
    shares = torch.from_numpy(counts / counts.sum()).float()
    return torch.where(shares >= MIN_CLASS_SHARE, shares**-power, 0)


@dataclass
class Objective:
    """The loss of a batch.

    Attributes:
        allowed: Label values x classes: the classes of which each value means any.
        weights: For each label value.
        class_share: Of the loss, where there are further heads.
    """

    allowed: Tensor
    weights: Tensor
    class_share: float

    @classmethod
    def of(
        cls,
        meanings: Sequence[Sequence[int]],
        counts: NDArray[np.number],
        power: float,
        class_share: float,
    ) -> "Objective":
        """From the classes that each label value means, and how many pixels have it."""
        classes = max(map(max, meanings)) + 1
        allowed, weights = torch.ones(NO_DATA + 1, classes, dtype=torch.bool), torch.zeros(256)
        for value, numbers in enumerate(meanings):
            allowed[value] = torch.isin(torch.arange(classes), torch.tensor(numbers))
        weights[: len(counts)] = class_weights(counts, power)
        return cls(allowed, weights, class_share)

    @property
    def unlearnt(self) -> list[int]:
        """The classes that no label means."""
        numbers: list[int] = (~self.allowed[self.weights > 0].any(dim=0)).nonzero()[:, 0].tolist()
        return numbers

    def to(self, device: torch.device) -> None:
        self.allowed, self.weights = self.allowed.to(device), self.weights.to(device)

    def __call__(
        self, model: Network, batch: Batch, teacher: Network | None = None, teaching: float = 0
    ) -> Tensor:
        """``teaching`` is the weight of the teacher's answer, where no single class is labelled."""
        outputs = model.outputs(batch["image"])
        logs = outputs["scores"].float().movedim(1, -1).log_softmax(dim=-1)
        allowed, weights = self.allowed[batch["mask"]], self.weights[batch["mask"]]
        errors = -logs.masked_fill(~allowed, -1e4).logsumexp(dim=-1)
        # The usual mean is NaN for a batch without labels.
        loss = (errors * weights).sum() / weights.sum().clamp(min=1e-6)
        if teacher and teaching:
            loss = loss + teaching * self._taught(teacher, batch["clean"], logs, allowed)
        heads = [name for name in model.spec.heads if HEADS[name].target in batch]
        if not heads:
            return loss
        others = sum(HEADS[name].loss(outputs[name].float(), batch) for name in heads) / len(heads)
        return self.class_share * loss + (1 - self.class_share) * others

    def _taught(self, teacher: Network, clean: Tensor, logs: Tensor, allowed: Tensor) -> Tensor:
        """The mean error on what the teacher is sure of, among the classes that a label allows."""
        is_open = (allowed.sum(dim=-1) > 1) & (present(clean) & (clean != 0)).any(dim=1)
        with torch.no_grad():
            scores = teacher.outputs(clean)["scores"].float().movedim(1, -1)
            sureness, answer = scores.masked_fill(~allowed, -1e4).softmax(dim=-1).max(dim=-1)
        errors = -logs.gather(-1, answer[..., None])[..., 0]
        return (errors * (is_open & (sureness > SURE))).sum() / is_open.sum().clamp(min=1)
