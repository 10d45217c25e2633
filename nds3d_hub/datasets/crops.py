"""Tiles cut into crops of one size: at random for training, and on a grid for scoring."""

from typing import Any

import numpy as np
import torch
from matplotlib.figure import Figure
from torch.utils.data import Dataset

from nds3d_hub.datasets.ground import CELL_PX, LabelledGround
from nds3d_hub.datasets.scenes import Sample, SceneDataset
from nds3d_hub.geo.grid import Box
from nds3d_hub.recipe import Augmentation
from nds3d_hub.spec import NO_DATA
from nds3d_hub.transforms import Augment


class Crops(Dataset[Sample]):
    """Crops of a dataset, to which its ``transforms`` apply."""

    dataset: SceneDataset

    def finish(self, sample: Sample) -> Sample:
        return self.dataset.transforms(sample) if self.dataset.transforms else sample

    def plot(self, *args: Any, **kwargs: Any) -> Figure:
        return self.dataset.plot(*args, **kwargs)


class RandomCrops(Crops):
    """Augmented crops around labelled ground.

    Args:
        seed: With a seed, a crop follows from its index alone, whichever worker reads it and
            wherever a run resumes. Without one, every read draws from torch's generator.
    """

    def __init__(
        self,
        ground: LabelledGround,
        size_px: int,
        length: int,
        augmentation: Augmentation,
        seed: int | None = None,
    ) -> None:
        self.ground, self.dataset = ground, ground.dataset
        self.length = length
        self.seed = seed
        inputs = ground.scenes[0].inputs
        self.augment = Augment(
            augmentation, len(inputs.bands), inputs.height != "sdsm", ground.classes, size_px
        )
        self._source_px = self.augment.source_px(size_px)
        self._totals = np.cumsum(ground.cells[:, 3])

    def __len__(self) -> int:
        return self.length

    def __getitem__(self, index: int) -> Sample:
        if index >= self.length:
            raise IndexError(index)
        seed = int(torch.randint(2**62, ())) if self.seed is None else self.seed
        rng = np.random.default_rng([seed, index])
        cell = np.searchsorted(self._totals, rng.integers(self._totals[-1]), side="right")
        tile, *corner, _ = self.ground.cells[cell].tolist()
        top, left = (corner + rng.integers(CELL_PX, size=2) - self._source_px // 2).tolist()
        box = Box(top, left, top + self._source_px, left + self._source_px)
        return self.finish(self.augment(self.ground.read(tile, box), rng))


class GridCrops(Crops):
    """Every pixel once. Crops that reach past a tile's edge are filled with no data.

    Args:
        labelled: Leave out the crops without labels. The mean loss over none is NaN.
    """

    def __init__(self, dataset: SceneDataset, size_px: int, labelled: bool = False) -> None:
        self.dataset = dataset
        self.boxes = [
            (tile, box)
            for tile, scene in enumerate(dataset.scenes)
            for box in scene.grid.box.snapped(size_px).tiles(size_px)
            if not labelled or (dataset.read(tile, box)["mask"] != NO_DATA).any()
        ]

    def __len__(self) -> int:
        return len(self.boxes)

    def __getitem__(self, index: int) -> Sample:
        return self.finish(self.dataset.read(*self.boxes[index]))
