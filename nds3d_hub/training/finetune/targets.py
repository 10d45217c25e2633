"""What a fine-tuning teaches: the labels where they speak, and elsewhere the parent's answer."""

from dataclasses import dataclass
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional

from nds3d_hub.models.base import Network, Outputs
from nds3d_hub.models.heads import RIM_PX, Batch, rims
from nds3d_hub.scene.evidence import without_high_water
from nds3d_hub.training.finetune.holdout import HIDDEN
from nds3d_hub.training.finetune.label_fit import LabelFit
from nds3d_hub.training.objective import (
    Objective,
    distillation_loss,
    has_data,
    head_losses,
    weighted_mean,
)

# Added to both sides of a Dice coefficient, for a batch that lacks the class.
DICE_PX = 100
# Most pixels are far from any wall. Those weigh so much, and so likely is a wall there at most.
NO_WALL = 0.05


def dilated(mask: Tensor, radius_px: int) -> Tensor:
    """N x H x W, grown by a square."""
    side = 2 * radius_px + 1
    rows = functional.max_pool2d(mask.float(), (side, 1), 1, (radius_px, 0))
    return functional.max_pool2d(rows, (1, side), 1, (0, radius_px)) > 0


def eroded(mask: Tensor, radius_px: int) -> Tensor:
    return ~dilated(~mask, radius_px)


class Target(NamedTuple):
    """For each pixel (N x H x W) the probability of each class, and its weight."""

    probabilities: Tensor
    weights: Tensor


@dataclass
class TuningObjective(Objective):
    """Cross-entropy with the parent's probabilities, among the classes that a label allows.

    A Dice loss on the labelled classes is added, so that a small one counts as much as a large one.

    Attributes:
        class_matrix: The parent's classes x ours: 1 where the one becomes the other.
        labelled: The classes that some label names.
        silent: The classes that neither the labels nor the parent can teach.
        footprints: For labels that are whole buildings, and nothing else.
    """

    class_matrix: Tensor
    labelled: list[int]
    silent: list[int]
    footprints: LabelFit | None = None

    @property
    def unlearnt(self) -> list[int]:
        return self.silent

    def to(self, device: torch.device) -> None:
        super().to(device)
        self.class_matrix = self.class_matrix.to(device)

    def target(self, mask: Tensor, image: Tensor, scores: Tensor) -> Target:
        """From the parent's ``scores``, N x its classes x H x W."""
        answer = scores.float().softmax(dim=1).movedim(1, -1) @ self.class_matrix
        allowed, inherited = self.allowed[mask], answer.sum(dim=-1)
        answer = answer.clamp(min=1e-12)
        if fit := self.footprints:
            roofs = mask == fit.building
            doubted = dilated(roofs, fit.offset_px) & ~eroded(roofs, fit.offset_px)
            among_footprints = roofs.any(dim=(1, 2), keepdim=True) & ~doubted
            answer[..., fit.building] *= torch.where(among_footprints, fit.odds_undrawn, 1)
            allowed = allowed | doubted[..., None]
        answer, is_open = answer * allowed, allowed.all(dim=-1)
        weights = torch.where(is_open, inherited * has_data(image), self.weights[mask])
        return Target(answer / answer.sum(dim=-1, keepdim=True), weights * (mask != HIDDEN))

    def taught(self, crops: Batch, answers: Outputs, parent: Network) -> Batch:
        """All that :meth:`loss` needs to know of some crops, from the parent's answers for them."""
        mask, image = crops["mask"], crops["image"]
        target = self.target(mask, image, without_high_water(answers["scores"], image, parent))
        chances = target.probabilities.movedim(-1, 1).bfloat16().contiguous()
        taught = {"probabilities": chances, "weights": target.weights}
        if "surface" in crops:
            taught |= {"image": image, "surface": crops["surface"]}
        if "walls" in answers:
            # Separate footprints that lie on their roofs teach walls. Others keep the parent's.
            walls, houses = answers["walls"][:, 0].float().sigmoid(), crops["houses"]
            drawn = (houses > 1) & (not (self.footprints and self.footprints.offset_px))
            shown = eroded((mask != HIDDEN) & has_data(image), RIM_PX)
            taught["walls"] = torch.where(drawn, rims(houses), walls)
            taught["wall_weights"] = torch.where(drawn | (walls > NO_WALL), 1, NO_WALL) * shown
        return taught

    def loss(self, outputs: Outputs, taught: Batch) -> Tensor:
        scores = outputs["scores"].to(torch.float32, memory_format=torch.contiguous_format)
        logs = scores.log_softmax(dim=1)
        chances, weights = taught["probabilities"], taught["weights"]
        loss = distillation_loss(logs.movedim(1, -1), chances.movedim(1, -1), weights)
        if self.labelled:
            mapped, true = logs[:, self.labelled].exp(), chances[:, self.labelled]
            counted = (weights > 0)[:, None]
            both, each = ((x * counted).sum(dim=(0, 2, 3)) for x in (mapped * true, mapped + true))
            loss = loss + 1 - ((2 * both + DICE_PX) / (each + DICE_PX)).mean()
        heads = head_losses(outputs, taught, outputs.keys() - {"scores"})
        if "walls" in taught:
            errors = functional.binary_cross_entropy_with_logits(
                outputs["walls"][:, 0].float(), taught["walls"], reduction="none"
            )
            heads.append(weighted_mean(errors, taught["wall_weights"]))
        return self.with_heads(loss, heads)
