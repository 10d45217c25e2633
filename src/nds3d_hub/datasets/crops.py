"""Tiles cut into crops of one size: at random for training, and on a grid for scoring."""

from typing import Any

import numpy as np
import torch
from matplotlib.figure import Figure
from torch.utils.data import Dataset

from nds3d_hub.datasets.base import Sample, TileDataset
from nds3d_hub.errors import DatasetError
from nds3d_hub.geo.grid import Box
from nds3d_hub.geo.scene import BLOCK_PX
from nds3d_hub.progress import progress
from nds3d_hub.recipe import Augmentation
from nds3d_hub.spec import NO_DATA
from nds3d_hub.transforms import Augment

CELL_PX = 32


class LabelledGround:
    """Where a dataset has labels to learn from, and how many of each class.

    Args:
        fraction: Keep one random crop a tile, of this share of its width and height.

    Attributes:
        regions: The part of each tile that is kept.
        cells: Rows of tile, top, left and labelled pixels, for each small square with labels.
    """

    def __init__(self, dataset: TileDataset, fraction: float = 1.0, seed: int = 0) -> None:
        self.dataset = dataset
        rng = np.random.default_rng(seed)
        self.regions: list[Box] = []
        self.class_counts = np.zeros(len(dataset.classes), np.int64)
        cells = []
        for tile, scene in enumerate(progress(dataset.scenes, "Counting labels", unit="tile")):
            rows, columns = (max(1, round(side * fraction)) for side in scene.grid.shape)
            top, left = rng.integers(np.subtract(scene.grid.shape, (rows, columns)) + 1).tolist()
            self.regions.append(Box(top, left, top + rows, left + columns))
            for block in self.regions[-1].snapped(CELL_PX).tiles(BLOCK_PX):
                mask = self.read(tile, block)["mask"].numpy()
                self.class_counts += np.bincount(
                    mask[mask != NO_DATA], minlength=len(dataset.classes)
                )
                squares = (mask != NO_DATA).reshape(-1, CELL_PX, block.shape[1] // CELL_PX, CELL_PX)
                counts = squares.sum(axis=(1, 3))
                places = np.argwhere(counts) * CELL_PX + [block.top, block.left]
                cells.append(np.c_[np.full(len(places), tile), places, counts[counts > 0]])
        self.cells = np.concatenate(cells)
        if not len(self.cells):
            raise DatasetError(f"The chosen tiles of {dataset.name} hold no labelled pixel.")

    def read(self, tile: int, box: Box) -> Sample:
        """A window, without the labels that lie outside the tile's region."""
        sample = self.dataset.read(tile, box)
        inside = box.clipped(self.regions[tile])
        if inside != box:
            mask = torch.full_like(sample["mask"], NO_DATA)
            if not inside.empty:
                mask[inside.within(box)] = sample["mask"][inside.within(box)]
            sample["mask"] = mask
        return sample


class Crops(Dataset[Sample]):
    """Crops of a dataset, to which its ``transforms`` apply."""

    dataset: TileDataset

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
        inputs = self.dataset.inputs
        self.augment = Augment(
            augmentation, len(inputs.bands), inputs.height != "sdsm", self.dataset.classes, size_px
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
    """Every pixel once. Crops that reach past a tile's edge are filled with no data."""

    def __init__(self, dataset: TileDataset, size_px: int) -> None:
        self.dataset = dataset
        self.boxes = [
            (tile, box)
            for tile, scene in enumerate(dataset.scenes)
            for box in scene.grid.box.snapped(size_px).tiles(size_px)
        ]

    def __len__(self) -> int:
        return len(self.boxes)

    def __getitem__(self, index: int) -> Sample:
        return self.finish(self.dataset.read(*self.boxes[index]))
