"""Where a dataset has labels."""

import sys
from collections.abc import Mapping, Sequence
from copy import copy
from itertools import islice

import numpy as np
import torch
from scipy import ndimage

from nds3d_hub.classes import BUILDING, number_of
from nds3d_hub.datasets.scenes import Sample, SceneDataset, View
from nds3d_hub.errors import DatasetError, RecipeError
from nds3d_hub.progress import progress
from nds3d_hub.raster.blocks import BlockCache
from nds3d_hub.raster.grid import Box, Labels
from nds3d_hub.raster.sampling import covered_cells
from nds3d_hub.scene.channels import BLOCK_PX
from nds3d_hub.spec import NO_DATA

CELL_PX = 32
CACHE_MB = 256

BoxesByTile = dict[int, list[Box]]


class LabelledCells:
    """Where a dataset has labels to learn from, and how many of each class.

    Args:
        fraction: Keep one random crop a tile, of this share of its width and height.
        view: Read the tiles as this, and not as the dataset's own inputs.
        unlabelled: Take all pixels that have data, and none of their labels.
        margin_m: Reading leaves out the labels so near to another class.
        walls: Whether reading gives the houses.
        max_blocks: Of the blocks that have labels, count only so many, at random.
        cache: For the blocks that are read. By default one of its own.

    Attributes:
        regions: The part of each tile that is kept.
        cells: Rows of tile, top, left and labelled pixels, for each small square with labels.
        taught: For each tile that a teacher has labelled, the values that stand for its own.
    """

    def __init__(
        self,
        dataset: SceneDataset,
        fraction: float = 1.0,
        seed: int = 0,
        view: View | None = None,
        unlabelled: bool = False,
        cache: BlockCache | None = None,
        margin_m: float = 0,
        walls: bool = True,
        max_blocks: int = sys.maxsize,
    ) -> None:
        self.dataset, self.view, self.unlabelled = dataset, view or dataset.own_view, unlabelled
        self.scenes = self.view.scenes
        self._building = number_of(BUILDING, dataset.classes) if walls else None
        cache = cache or BlockCache(CACHE_MB)
        self.classes: Sequence[str] = dataset.classes
        self._numbers: torch.Tensor | None = None
        self.taught: dict[int, Labels] = {}
        self._margin_px = round(margin_m / self.scenes[0].grid.gsd_m)
        rng = np.random.default_rng(seed)
        self.regions: list[Box] = []
        blocks = []
        for tile, scene in enumerate(self.scenes):
            scene.cache = cache
            rows, columns = (max(1, round(side * fraction)) for side in scene.grid.shape)
            top, left = rng.integers(np.subtract(scene.grid.shape, (rows, columns)) + 1).tolist()
            self.regions.append(Box(top, left, top + rows, left + columns))
            layer = scene.lead if unlabelled else scene.label_layer
            parts = (
                x.clipped(self.regions[-1]) for x in covered_cells(layer, scene.grid, BLOCK_PX)
            )
            blocks += [(tile, block) for block in parts if not block.empty]
        if len(blocks) > max_blocks:
            blocks = [blocks[number] for number in rng.permutation(len(blocks))]
        found = (
            self._count(tile, block.snapped(CELL_PX))
            for tile, block in progress(blocks, "Counting labels", unit="block")
            if unlabelled or (self.scenes[tile].read_labels(block) != NO_DATA).any()
        )
        none = np.empty((0, 3 + len(self.classes)), np.int32)
        table = np.concatenate([none, *islice(filter(len, found), max_blocks)])
        self._keep(table[:, :3], table[:, 3:])
        if not len(self.cells):
            raise DatasetError(f"No label of {dataset.name} lies where the image has data.")

    def _count(self, tile: int, block: Box) -> np.ndarray:
        if self.unlabelled:
            mask = np.where(self.scenes[tile].read(block).valid, 0, NO_DATA)
        else:
            mask = self._in_region(tile, block)["mask"].numpy()
        squares = mask.reshape(-1, CELL_PX, block.shape[1] // CELL_PX, CELL_PX)
        counts = np.stack([(squares == n).sum(axis=(1, 3)) for n in range(len(self.classes))], -1)
        labelled = counts.any(axis=-1)
        places = np.argwhere(labelled) * CELL_PX + [block.top, block.left]
        return np.asarray(np.c_[np.full(len(places), tile), places, counts[labelled]], np.int32)

    def _keep(self, places: np.ndarray, counts: np.ndarray) -> None:
        self._counts = counts
        self.cells = np.c_[places, counts.sum(axis=1)].astype(np.int64)
        self.class_counts = counts.sum(axis=0, dtype=np.int64) * (not self.unlabelled)

    def favoured(self, times: Mapping[str, int]) -> np.ndarray:
        """Each cell's labelled pixels, where those of these classes count so many times."""
        if unknown := times.keys() - {*self.classes}:
            raise RecipeError(f"{self.dataset.name} has no class {min(unknown)} to favour.")
        return np.asarray(self._counts @ [times.get(name, 1) for name in self.classes])

    def _in_region(self, tile: int, box: Box) -> Sample:
        """A window, without the labels that lie outside the tile's region."""
        sample = self.view.read(tile, box)
        mask, inside = torch.full_like(sample["mask"], NO_DATA), box.clipped(self.regions[tile])
        if not (self.unlabelled or inside.empty):
            mask[inside.within(box)] = sample["mask"][inside.within(box)]
        return sample | {"mask": mask}

    def read(self, tile: int, box: Box) -> Sample:
        """A window to learn from.

        Its ``houses`` are 0 for no building, -1 for not known, 1 in a mere mask of buildings, and
        above that a number for each.
        """
        sample = self._in_region(tile, box)
        mask, instances = sample["mask"], sample.pop("instances", 0)
        if self._margin_px:
            values, side = mask.byte().numpy(), 2 * self._margin_px + 1
            mixed = ndimage.maximum_filter(values, side) != ndimage.minimum_filter(values, side)
            mask[torch.from_numpy(mixed)] = NO_DATA
        houses = torch.full_like(mask, -1)
        if self._building is not None:
            houses = ((mask == self._building) * (instances + 1)).masked_fill(mask == NO_DATA, -1)
        mask = mask if self._numbers is None else self._numbers[mask]
        whole = self.scenes[tile].grid.box
        if tile in self.taught and not (inside := box.clipped(whole)).empty:
            mask[inside.within(box)] = torch.tensor(self.taught[tile][inside.within(whole)]).long()
        return sample | {"mask": mask, "houses": houses}

    def renumbered(self, classes: Sequence[str], numbers: Sequence[int]) -> "LabelledCells":
        """The same cells with other classes, among which ours have these numbers."""
        other = copy(self)
        other.classes, other._numbers = classes, torch.full((NO_DATA + 1,), NO_DATA)
        other.taught = {}
        other._numbers[: len(numbers)] = torch.tensor(numbers)
        counts = np.zeros((len(self.cells), len(classes)), np.int32)
        for own, number in enumerate(numbers):
            counts[:, number] += self._counts[:, own]
        other._keep(self.cells[:, :3], counts)
        return other
