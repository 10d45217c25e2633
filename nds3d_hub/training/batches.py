"""Batches of crops, cut while the network works on the last one."""

import os
import sys
from collections.abc import Iterator
from dataclasses import dataclass

import torch
from torch.utils.data import DataLoader, default_collate

from nds3d_hub.datasets.crops import RandomCrops
from nds3d_hub.datasets.scenes import Sample
from nds3d_hub.inference.threads import in_order, thread_pool

MAX_WORKERS, MAX_THREADS = 16, 4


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
        sampler = (
            list(range(step * self.size + self.rank, (step + 1) * self.size, self.ranks))
            for step in self.steps
        )
        if sys.platform == "linux" and self.device.type != "cpu":
            # Forked workers share the cache, and do not run the user's script again.
            cores = len(os.sched_getaffinity(0)) // self.ranks
            yield from DataLoader(
                self.crops,
                batch_sampler=sampler,
                num_workers=max(1, min(MAX_WORKERS, cores - 1)),
                multiprocessing_context="fork",
                pin_memory=True,
            )
            return
        # One thread keeps up with a CPU.
        threads = 1 if self.device.type == "cpu" else MAX_THREADS
        with thread_pool(threads, 1) as pool:
            yield from in_order(pool, self._batch, sampler, ahead=2 * threads)

    def _batch(self, numbers: list[int]) -> Sample:
        batch: Sample = default_collate([self.crops[number] for number in numbers])
        return batch
