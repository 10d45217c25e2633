"""The held-out crops on which the parent and its children compete."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import torch
from torch import Tensor
from torch.utils.data import default_collate

from nds3d_hub.datasets.scenes import Sample
from nds3d_hub.inference.acceleration import fast_dtype, tuned
from nds3d_hub.inference.threads import release_memory
from nds3d_hub.models import HubModel
from nds3d_hub.raster.grid import Box
from nds3d_hub.scene.evidence import without_high_water
from nds3d_hub.training.finetune.holdout import HIDDEN, TuningCells
from nds3d_hub.training.finetune.targets import Target

_BATCH_PX = 2 * 192**2


class Agreement(NamedTuple):
    """Of a map with the labels and, where they say nothing, with the parent's probabilities."""

    overall_accuracy: float
    mean_iou: float


def crops_around(
    labelled: TuningCells, blocks: Iterable[tuple[int, Box]], side_px: int, channels: int
) -> Sample:
    """A batch with a crop round each block, as far within its tile as may be.

    ``inside`` marks the block. ``channels`` leaves out a surface that is only a target.
    """
    crops = []
    for tile, block in blocks:
        whole = labelled.scenes[tile].grid.shape
        top, left = (
            max(0, min(start - (side_px - side) // 2, most - side_px))
            for start, side, most in zip(block[:2], block.shape, whole, strict=True)
        )
        box = Box(top, left, top + side_px, left + side_px)
        sample = labelled.read_all(tile, box)
        inside = torch.zeros(box.shape, dtype=torch.bool)
        inside[block.clipped(box).within(box)] = True
        crops.append(
            {"image": sample["image"][:channels], "mask": sample["mask"], "inside": inside}
        )
    batch: Sample = default_collate(crops)
    return batch


@torch.no_grad()
def scores_of(model: HubModel, images: Tensor, device: torch.device) -> Tensor:
    """A model's scores for crops, on the CPU."""
    fast = tuned(model, device, fast_dtype(model, device))
    parts = torch.split(images, max(1, _BATCH_PX // images[0, 0].numel()))
    scores = [fast.outputs(part.to(device))["scores"].float().cpu() for part in parts]
    del fast
    release_memory()
    return without_high_water(torch.cat(scores), images, model)


class Validation:
    """Scores candidates against a fixed target.

    A figure from incomplete labels alone would reward a map that is all building. Here each pixel
    without a label counts too, by how likely the parent holds the candidate's class there.

    Args:
        classes: The labelled ones, which the mean IoU runs over.
    """

    def __init__(
        self, crops: Sample, target: Target, classes: Sequence[int], device: torch.device
    ) -> None:
        self.images, self.device = crops["image"], device
        weights = target.weights * crops["inside"] * (crops["mask"] != HIDDEN)
        self._expected = (target.probabilities * weights[..., None]).flatten(end_dim=-2).double()
        self.classes = [
            number for number in classes if (crops["mask"][crops["inside"]] == number).any()
        ]

    def __call__(self, model: HubModel) -> list[Agreement]:
        mapped = scores_of(model, self.images, self.device).argmax(dim=1).flatten()
        count = self._expected.shape[1]
        matrix = self._expected.new_zeros(count, count).index_add_(0, mapped, self._expected)
        hits = matrix.diagonal()
        iou = hits / (matrix.sum(dim=0) + matrix.sum(dim=1) - hits).clamp(min=1e-9)
        mean_iou = float(iou[self.classes].mean()) if self.classes else 0
        return [Agreement(float(hits.sum() / matrix.sum().clamp(min=1e-9)), mean_iou)]
