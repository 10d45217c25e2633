"""The cells of a fine-tuning: what is learnt from, and what is held out apart from it."""

from typing import Self

import numpy as np
import torch
from numpy.typing import NDArray

from nds3d_hub.datasets.labelled_cells import CELL_PX, BoxesByTile, LabelledCells
from nds3d_hub.datasets.scenes import Sample
from nds3d_hub.errors import DatasetError
from nds3d_hub.raster.grid import Box
from nds3d_hub.raster.sampling import covered_cells
from nds3d_hub.spec import NO_DATA

# The label value of pixels that teach nothing, not even the parent's answer.
HIDDEN = NO_DATA - 1
HELD_OUT_SHARE = 0.15
_ENOUGH_BLOCKS = 8
# Labels within this part of a block's side are left out too, so that no roof lies on both sides.
_GAP_SHARE = 1 / 6
# Crops without labels are drawn from so many squares, spread over the scene.
_FAR_SQUARES, _FAR_PX = 48, 256


class TuningCells(LabelledCells):
    """Labelled cells, of which some are hidden.

    Attributes:
        held_out: The blocks of each tile that choose the weights.
        gap_px: Labels this near to them are hidden too.
    """

    held_out: BoxesByTile
    gap_px = 0
    _hidden: BoxesByTile | None = None

    def read(self, tile: int, box: Box) -> Sample:
        sample = self.read_all(tile, box)
        for block in self._hidden.get(tile, ()) if self._hidden else ():
            if not (part := block.clipped(box)).empty:
                sample["mask"][part.within(box)] = HIDDEN
                sample["houses"][part.within(box)] = -1
        return sample

    def read_all(self, tile: int, box: Box) -> Sample:
        """A window with the hidden labels too."""
        return super().read(tile, box)

    def disregard(self, number: int) -> None:
        """Neither draw crops round this class, nor hold it out."""
        counts = self._counts * (np.arange(self._counts.shape[1]) != number)
        self._keep(self.cells[counts.any(axis=1), :3], counts[counts.any(axis=1)])

    def hold_out(self, largest_px: int, max_px: int, seed: int) -> Self:
        """Hide whole blocks that have about their share of each class.

        Args:
            largest_px: The side of a block, where the labels allow it.
            max_px: Their pixels in all.
        """
        for side_px in range(max(largest_px // CELL_PX, 1) * CELL_PX, 0, -CELL_PX):
            corners = self.cells[:, :3] // [1, side_px, side_px] * [1, side_px, side_px]
            blocks, block_of = np.unique(corners, axis=0, return_inverse=True)
            if (
                np.bincount(block_of, self.cells[:, 3]).max()
                < self.cells[:, 3].sum() * 2 / _ENOUGH_BLOCKS
                and len(blocks) >= _ENOUGH_BLOCKS
            ):
                break
        if len(blocks) < 2:
            raise DatasetError(
                f"The labels of {self.dataset.name} cover too small an area to hold some out. "
                "Label more."
            )
        count = max(1, min(round(HELD_OUT_SHARE * len(blocks)), max_px // largest_px**2))
        counts = np.zeros((len(blocks), self._counts.shape[1]))
        np.add.at(counts, block_of, self._counts)
        shares = counts[:, self.class_counts > 0] / self.class_counts[self.class_counts > 0]
        chosen = _choose(shares, count, np.random.default_rng(seed))
        taken, self.gap_px = np.isin(block_of, chosen), round(side_px * _GAP_SHARE)
        self.held_out = {}
        for tile, top, left in blocks[sorted(chosen)].tolist():
            block = Box(top, left, top + side_px, left + side_px)
            self.held_out.setdefault(tile, []).append(block.clipped(self.scenes[tile].grid.box))
        self._hidden = {
            tile: [block.grown(self.gap_px) for block in boxes]
            for tile, boxes in self.held_out.items()
        }
        self._keep(self.cells[~taken, :3], self._counts[~taken])
        return self

    def favour_rare_classes(self) -> None:
        """A pixel draws crops in inverse proportion to the root of its class's area."""
        times = np.sqrt(self.class_counts.max() / self.class_counts.clip(min=1))
        self.cells[:, 3] = self._counts @ times

    def draw_far_cells(self, share: float, seed: int) -> None:
        """Let up to this share of the crops lie where there are no labels."""
        labelled = {tuple(row) for row in (self.cells[:, :3] // [1, _FAR_PX, _FAR_PX]).tolist()}
        squares = [
            (tile, box)
            for tile, scene in enumerate(self.scenes)
            for box in covered_cells(scene.lead, scene.grid, _FAR_PX)
            if (tile, box.top // _FAR_PX, box.left // _FAR_PX) not in labelled
        ]
        share = min(share, len(squares) / (len(squares) + len(labelled)))
        cells = []
        for number in np.random.default_rng(seed).permutation(len(squares))[:_FAR_SQUARES]:
            tile, box = squares[number]
            valid = self.scenes[tile].read(box).valid & self._is_shown(tile, box)
            corners = np.argwhere(valid[::CELL_PX, ::CELL_PX]) * CELL_PX + box[:2]
            cells += [(tile, top, left) for top, left in corners.tolist()]
        if cells:
            weight = self.cells[:, 3].sum() * share / (1 - share) / len(cells)
            # Weights are whole numbers, and the labelled pixels may be fewer than these cells.
            scale = int(np.ceil(100 / weight))
            far = np.c_[cells, np.full(len(cells), round(weight * scale))]
            self.cells = np.r_[self.cells * [1, 1, 1, scale], far]

    def _is_shown(self, tile: int, box: Box) -> NDArray[np.bool_]:
        return np.asarray(torch.ne(self.read(tile, box)["mask"], HIDDEN).numpy())


def _choose(shares: NDArray[np.float64], count: int, rng: np.random.Generator) -> list[int]:
    """One block after the other, each from a random half. ``shares`` are theirs of each class."""
    chosen: list[int] = []
    for number in range(1, count + 1):
        taken = shares[chosen].sum(axis=0) + shares
        unevenness = np.abs(taken - number / len(shares)).mean(axis=1)
        # It is far worse to lose a class for training than for scoring.
        cost = unevenness + rng.integers(2, size=len(shares)) + 10 * (taken > 0.6).any(axis=1)
        cost[chosen] = np.inf
        chosen.append(int(cost.argmin()))
    return chosen
