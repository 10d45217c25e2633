"""Batches of crops, cut while the network works on the last one."""

import os
from collections.abc import Iterator
from dataclasses import dataclass

import torch
from torch.utils.data import DataLoader, default_collate

from nds3d_hub.datasets.crops import RandomCrops
from nds3d_hub.datasets.scenes import Sample
from nds3d_hub.geo.blocks import TRAINING_CACHE_MB, BlockCache
from nds3d_hub.inference.threads import in_order, thread_pool


@dataclass(frozen=True)
class Batches:
    """The batches of some steps. A step's crops follow from its number alone.

    Attributes:
        rank: This process takes every ``ranks``-th crop of a batch, from this one on.
    """

    crops: RandomCrops
    size: int
    steps: range
    device: torch.device
    rank: int = 0
    ranks: int = 1

    def __len__(self) -> int:
        return len(self.steps)

    def __iter__(self) -> Iterator[Sample]:
        numbers = (
            range(step * self.size + self.rank, (step + 1) * self.size, self.ranks)
            for step in self.steps
        )
        if self.device.type != "cpu":
            workers = min(8, os.cpu_count() or 1)
            yield from DataLoader(self.crops, batch_sampler=map(list, numbers), num_workers=workers)
            return
        # On a CPU one thread keeps up, and shares the cache of blocks.
        scenes = self.crops.ground.scenes
        if scenes[0].cache.megabytes < TRAINING_CACHE_MB:
            cache = BlockCache(TRAINING_CACHE_MB)
            for scene in scenes:
                scene.cache = cache
        with thread_pool(1, 1) as pool:
            yield from in_order(pool, self._batch, numbers, ahead=2)

    def _batch(self, numbers: range) -> Sample:
        batch: Sample = default_collate([self.crops[number] for number in numbers])
        return batch
