"""The Lightning task that trains a hub network by a recipe's settings."""

import torch
from lightning.pytorch import LightningModule
from torch import Tensor
from torch.nn import functional
from torch.optim import Optimizer

from nds3d_hub.errors import RecipeError
from nds3d_hub.models import HubModel
from nds3d_hub.models.fcdensenet import FCDenseNet56Multitask
from nds3d_hub.recipe import NetworkSettings
from nds3d_hub.spec import NO_DATA
from nds3d_hub.training.muon import Muon
from nds3d_hub.transforms.height import standardise


def learning_rate(settings: NetworkSettings, step: int) -> float:
    if settings.schedule == "constant":
        return settings.learning_rate
    warm_up = (step + 1) / (0.03 * settings.steps)
    return settings.learning_rate * min(warm_up, 1, (1 - step / settings.steps) / 0.7)


class RecipeTask(LightningModule):
    """A step depends only on the weights, the optimiser and its number, so a run resumes exactly.

    For a multi-task model, the batch's last channel is the surface to learn, not an input.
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
        rate, decay = settings.learning_rate, settings.weight_decay
        self.optimiser: Optimizer
        match settings.optimiser:
            case "muon":
                self.optimiser = Muon(model.parameters(), rate, decay)
            case "adamw":
                self.optimiser = torch.optim.AdamW(model.parameters(), rate, weight_decay=decay)
            case "sgd":
                self.optimiser = torch.optim.SGD(model.parameters(), rate, 0.9, weight_decay=decay)

    def configure_optimizers(self) -> Optimizer:
        return self.optimiser

    def loss(self, image: Tensor, mask: Tensor) -> Tensor:
        if not isinstance(self.model, FCDenseNet56Multitask):
            return self._cross_entropy(self.model(image), mask)
        scores, height = self.model.scores_and_height(image[:, :-1])
        has_data = image[:, :-1].ne(0).any(dim=1, keepdim=True)
        errors = (height - standardise(image[:, -1:])).square() * has_data
        squared_error = errors.sum() / has_data.sum().clamp(min=1)
        weight = self.settings.loss_weight
        return weight * self._cross_entropy(scores, mask) + (1 - weight) * squared_error

    def _cross_entropy(self, scores: Tensor, mask: Tensor) -> Tensor:
        weights = self.class_weights.to(scores)
        total = functional.cross_entropy(
            scores, mask, weights, ignore_index=NO_DATA, reduction="sum"
        )
        # The usual mean is NaN for a batch without labels.
        return total / weights[mask[mask != NO_DATA]].sum().clamp(min=1e-6)

    def training_step(self, batch: dict[str, Tensor], batch_idx: int) -> Tensor:
        step = self.first_step + batch_idx
        torch.manual_seed(self.seed * 1_000_003 + step)  # For dropout.
        for group in self.optimiser.param_groups:
            group["lr"] = learning_rate(self.settings, step)
        loss = self.loss(batch["image"], batch["mask"])
        if not loss.isfinite():
            raise RecipeError(f"The loss diverged at step {step}. Lower the learning rate.")
        return loss
