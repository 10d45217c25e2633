"""The Lightning task that trains a hub network by a recipe's settings."""

import numpy as np
import torch
from lightning.pytorch import LightningModule
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional
from torch.optim import Optimizer

from nds3d_hub.errors import RecipeError
from nds3d_hub.inference.device import has_bfloat16
from nds3d_hub.models import HubModel
from nds3d_hub.models.fcdensenet import FCDenseNet56Multitask
from nds3d_hub.recipe import NetworkSettings
from nds3d_hub.spec import NO_DATA
from nds3d_hub.training.muon import Muon
from nds3d_hub.transforms.height import standardise

# A class with less than this share of the labels is a few stray pixels.
MIN_CLASS_SHARE = 1e-5


def class_weights(counts: NDArray[np.int64], power: float) -> Tensor:
    """Frequency to the minus ``power``, and 0 for a class that is all but absent."""
    shares = torch.from_numpy(counts / counts.sum()).float()
    return torch.where(shares >= MIN_CLASS_SHARE, shares**-power, 0)


def decay(before: float, after: float) -> float:
    """The share of the learning rate for a step between these two shares of the run."""
    return min(after / 0.03, 1, (1 - before) / 0.7)


class RecipeTask(LightningModule):
    """A step depends only on the weights, the optimiser and its number, so a run resumes exactly.

    For a multi-task model, a channel beyond its inputs is the surface to learn.
    """

    def __init__(
        self, model: HubModel, settings: NetworkSettings, class_weights: Tensor, seed: int
    ) -> None:
        super().__init__()
        self.model = model
        self.settings = settings
        self.class_weights = class_weights
        self.seed = seed
        self.first_step = 0
        for module in model.modules():
            if isinstance(module, nn.Dropout):
                module.p = settings.dropout

    def configure_optimizers(self) -> Optimizer:
        rate, decay = self.settings.learning_rate, self.settings.weight_decay
        match self.settings.optimiser:
            case "muon":
                return Muon(self.model.parameters(), rate, decay)
            case "adamw":
                return torch.optim.AdamW(self.model.parameters(), rate, weight_decay=decay)
            case "sgd":
                return torch.optim.SGD(self.model.parameters(), rate, 0.9, weight_decay=decay)

    def loss(self, image: Tensor, mask: Tensor) -> Tensor:
        model = self.model
        if not isinstance(model, FCDenseNet56Multitask) or image.shape[1] == model.in_channels:
            return self._cross_entropy(model(image), mask)
        scores, height = model.scores_and_height(image[:, :-1])
        has_data = image[:, :-1].ne(0).any(dim=1, keepdim=True)
        errors = (height - standardise(image[:, -1:])).square() * has_data
        squared_error = errors.sum() / has_data.sum().clamp(min=1)
        weight = self.settings.loss_weight
        return weight * self._cross_entropy(scores, mask) + (1 - weight) * squared_error

    def _cross_entropy(self, scores: Tensor, mask: Tensor) -> Tensor:
        scores = scores.float()
        weights = self.class_weights.to(scores)
        total = functional.cross_entropy(
            scores, mask, weights, ignore_index=NO_DATA, reduction="sum"
        )
        # The usual mean is NaN for a batch without labels.
        return total / weights[mask[mask != NO_DATA]].sum().clamp(min=1e-6)

    def checked_loss(self, batch: dict[str, Tensor], step: int) -> Tensor:
        """The loss, in bfloat16 where that is faster."""
        torch.manual_seed(self.seed * 1_000_003 + step)  # For dropout.
        with torch.autocast(self.device.type, torch.bfloat16, has_bfloat16(self.device)):
            loss = self.loss(batch["image"], batch["mask"])
        if not loss.isfinite():
            raise RecipeError(f"The loss diverged at step {step}. Lower the learning rate.")
        return loss

    def training_step(self, batch: dict[str, Tensor], batch_idx: int) -> Tensor:
        settings, step = self.settings, self.first_step + batch_idx
        if settings.schedule == "decay":
            share = decay(step / settings.steps, (step + 1) / settings.steps)
            for group in self.trainer.optimizers[0].param_groups:
                group["lr"] = settings.learning_rate * share
        return self.checked_loss(batch, step)
