"""The Lightning module of the one training loop."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import torch
from lightning.pytorch import LightningModule
from torch import Tensor
from torch.optim import Optimizer
from torch.optim.lr_scheduler import LambdaLR
from torch.optim.swa_utils import get_ema_multi_avg_fn

from nds3d_hub.errors import RecipeError
from nds3d_hub.inference.device import has_bfloat16
from nds3d_hub.models import Network
from nds3d_hub.models.heads import Batch
from nds3d_hub.recipe import NetworkSettings
from nds3d_hub.training.muon import Muon
from nds3d_hub.training.objective import Objective

WARM_UP, DECAY = 0.03, 0.7
# The average spans about one such part of the steps so far.
AVERAGED_PARTS = 10
# The average starts to teach at the first share of the run, and does so fully from the second.
SELF_TEACHING = (0.15, 0.4)


@contextmanager
def seeded(seed: int, device: torch.device) -> Iterator[None]:
    """Draw from this seed, and leave torch's generators as they were."""
    gpus = [device.index or 0] if device.type == "cuda" else []
    with torch.random.fork_rng(gpus):
        torch.default_generator.manual_seed(seed)
        for number in gpus:
            torch.cuda.default_generators[number].manual_seed(seed)
        yield


class TrainingTask(LightningModule):
    """A step depends only on the weights, the optimiser and its number, so a run resumes exactly.

    Attributes:
        step: How many are done.
        steps: How many are planned. A time limit lowers this before the rate begins to fall.
        best: The weights that did best on the validation set, if there is one.
    """

    def __init__(
        self,
        model: Network,
        settings: NetworkSettings,
        objective: Objective,
        seed: int,
    ) -> None:
        super().__init__()
        self.model, self.settings, self.objective, self.seed = model, settings, objective, seed
        self.step, self.steps, self.warm_up_steps = 0, settings.steps, WARM_UP * settings.steps
        self.best: Network | None = None
        for part in model.pretrained_parts():
            part.requires_grad_(bool(settings.pretrained_rate))
        self.ema = self.copy_of(model) if settings.ema else None

    def copy_of(self, model: Network) -> Network:
        """One that is not trained, and takes no memory for the frozen parts."""
        parts = () if self.settings.pretrained_rate else model.pretrained_parts()
        frozen = (weight for part in parts for weight in part.parameters())
        return model.sharing(frozen).requires_grad_(False)

    @property
    def candidate(self) -> Network:
        """The weights that are validated and saved."""
        return self.ema or self.model

    @property
    def share(self) -> float:
        """Of the run that is done."""
        return self.step / self.steps

    def plan(self, steps: int) -> None:
        """Take about so many steps in all, and end as a run that knew this from its start."""
        if self.share <= 1 - DECAY:
            self.steps = min(self.settings.steps, max(steps, math.ceil(self.step / (1 - DECAY))))

    def _rate(self, _: int) -> float:
        if self.settings.schedule == "constant":
            return 1
        return min((self.step + 1) / self.warm_up_steps, 1, (1 - self.share) / DECAY)

    def _optimiser(self) -> Optimizer:
        rate, decay = self.settings.learning_rate, self.settings.weight_decay
        slow = {id(x) for part in self.model.pretrained_parts() for x in part.parameters()}
        weights = [weight for weight in self.model.parameters() if weight.requires_grad]
        groups: list[dict[str, Any]] = [{"params": [x for x in weights if id(x) not in slow]}]
        if pretrained := [weight for weight in weights if id(weight) in slow]:
            slow_rate = rate * self.settings.pretrained_rate
            groups.append({"params": pretrained, "lr": slow_rate, "adam": True})
        match self.settings.optimiser:
            case "muon":
                return Muon(groups, rate, decay)
            case "adamw":
                return torch.optim.AdamW(groups, rate, weight_decay=decay)
            case "sgd":
                return torch.optim.SGD(groups, rate, 0.9, weight_decay=decay)

    def configure_optimizers(self) -> Optimizer:
        optimiser = self._optimiser()
        self._schedule = LambdaLR(optimiser, self._rate)
        return optimiser

    def on_train_start(self) -> None:
        self.objective.to(self.device)
        self.eval().model.train()

    def loss(self, batch: Batch) -> Tensor:
        start, full = SELF_TEACHING
        ramp = min(1, max(0, (self.share - start) / (full - start)))
        teaching = self.settings.self_teaching * ramp
        return self.objective(self.model, batch, self.candidate, teaching)

    def training_step(self, batch: dict[str, Tensor], batch_idx: int) -> Tensor:
        with (
            seeded(self.seed * 1_000_003 + self.step, self.device),  # For dropout.
            torch.autocast(self.device.type, torch.bfloat16, has_bfloat16(self.device)),
        ):
            loss = self.loss(batch)
        if not loss.isfinite():
            raise RecipeError(f"The loss diverged at step {self.step}. Lower the learning rate.")
        return loss

    def optimizer_step(self, *arguments: Any, **options: Any) -> None:
        super().optimizer_step(*arguments, **options)
        self.step += 1
        self._schedule.step()
        if self.ema:
            decay = max(0.0, 1 - AVERAGED_PARTS / self.step)
            pairs = zip(*(x.state_dict().values() for x in (self.ema, self.model)), strict=True)
            moving = [(a, b) for a, b in pairs if a.is_floating_point() and not a.is_set_to(b)]
            get_ema_multi_avg_fn(decay)(*map(list, zip(*moving, strict=True)), self.step)  # type: ignore[no-untyped-call]

    def __getstate__(self) -> dict[str, Any]:
        return {key: x for key, x in super().__getstate__().items() if key != "_schedule"}
