"""How a parent's weights are moved: on frozen features, each of which serves several steps."""

from collections import deque
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.optim import Optimizer

from nds3d_hub.inference.acceleration import tuned
from nds3d_hub.inference.device import has_bfloat16
from nds3d_hub.inference.threads import release_memory
from nds3d_hub.models import Network
from nds3d_hub.models.heads import Batch
from nds3d_hub.recipe import NetworkSettings
from nds3d_hub.training.adapt import class_axes
from nds3d_hub.training.finetune.targets import TuningObjective
from nds3d_hub.training.muon import Muon
from nds3d_hub.training.task import TrainingTask

# A step learns from its own new crops and from earlier ones, so many times as many in all.
REPLAY = 4
REPLAY_MB = 96
# A new class, or one that the city draws otherwise, must move whole points of score in a short run.
LAST_LAYER_RATE = 0.03
# It does best to go far, and to keep only a share of that way (Wortsman et al. 2022).
KEPT_SHARE = 0.75


class TuningTask(TrainingTask):
    """Keeps the parent's batch statistics: those of a few crops round labels would undo its map."""

    objective: TuningObjective

    def __init__(
        self,
        model: Network,
        settings: NetworkSettings,
        objective: TuningObjective,
        seed: int,
        parent: Network,
    ) -> None:
        super().__init__(model, settings, objective, seed)
        self.start, self.parent = self.copy_of(model), parent.sharing(parent.parameters())
        self._last_layer = class_axes(model)
        self._earlier: deque[tuple[list[Tensor], Batch]] = deque()

    @property
    def candidate(self) -> Network:
        blend = self.copy_of(self.model)
        for name, weight in blend.named_parameters():
            start = self.start.get_parameter(name)
            if name not in self._last_layer and not weight.is_set_to(start):
                weight.lerp_(start, 1 - KEPT_SHARE)
        return blend

    def _optimiser(self) -> Optimizer:
        axes = self._last_layer
        weights = {name: x for name, x in self.model.named_parameters() if x.requires_grad}
        groups: list[dict[str, Any]] = [
            {"params": [x for n, x in weights.items() if n not in axes]}
        ]
        for name in sorted(axes.keys() & weights.keys()):
            inputs = weights[name].numel() // weights[name].shape[axes[name]]
            rate = LAST_LAYER_RATE / inputs**0.5
            groups.append({"params": [weights[name]], "lr": rate, "adam": True})
        return Muon(groups, self.settings.learning_rate, self.settings.weight_decay)

    def on_after_backward(self) -> None:
        """The last layer stays as it is for a class without labels, which it would only unlearn."""
        count = self.model.num_classes
        unlabelled = [number for number in range(count) if number not in self.objective.labelled]
        for name, weight in self.model.named_parameters():
            if name in self._last_layer and weight.grad is not None:
                rows = weight.grad.movedim(self._last_layer[name], 0)
                torch.unflatten(rows, 0, (count, -1))[unlabelled] = 0

    def on_train_start(self) -> None:
        super().on_train_start()
        self.eval()
        dtype = torch.bfloat16 if has_bfloat16(self.device) else torch.float32
        self.parent = tuned(self.parent, self.device, dtype)

    def on_train_end(self) -> None:
        self._earlier.clear()
        del self.parent

    @torch.no_grad()
    def _remember(self, crops: Batch) -> None:
        features = self.parent.features(crops["image"])
        answers = self.parent.from_features(features)
        with torch.autocast(self.device.type, enabled=False):
            taught = self.objective.taught(crops, answers, self.parent)
        self._earlier.append((features, taught))
        size = sum(each.nbytes for each in (*features, *taught.values()))
        if len(self._earlier) > max(REPLAY, REPLAY_MB * 2**20 // size):
            self._earlier.popleft()
        if self.step % REPLAY**2 == 0:
            release_memory()  # What is kept pins the gaps between all that a step frees.

    def loss(self, batch: Batch) -> Tensor:
        self._remember(batch)
        drawn = np.random.default_rng([self.seed, self.step]).permutation(len(self._earlier) - 1)
        features, taught = zip(*(self._earlier[n] for n in (-1, *drawn[: REPLAY - 1])), strict=True)
        outputs = self.model.from_features([torch.cat(x) for x in zip(*features, strict=True)])
        together = {key: torch.cat([each[key] for each in taught]) for key in taught[0]}
        return self.objective.loss(outputs, together)
