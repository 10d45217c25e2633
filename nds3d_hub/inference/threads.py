"""Work on several threads, with results in order and a bounded number of them in memory."""

import ctypes
import platform
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import contextmanager
from typing import TypeVar

import torch

Item = TypeVar("Item")
Result = TypeVar("Result")


# Each worker holds a tile. Further cores go to torch's own threads, which cost no memory.
MAX_WORKERS = 4


def share_cores(tasks: int) -> tuple[int, int]:
    """How many tasks to run at once, and torch's threads for each.

    A tile for each core beats all cores on one tile, and overlaps reading with computing.
    """
    cores = torch.get_num_threads()
    workers = max(1, min(cores, tasks, MAX_WORKERS))
    return workers, cores // workers


def release_memory() -> None:
    """Have glibc give back what was freed. Each thread's heap would keep hundreds of megabytes."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)


def _limit(threads: int) -> None:
    torch.get_num_threads()  # A thread's first call would overwrite the limit.
    torch.set_num_threads(threads)


@contextmanager
def thread_pool(workers: int, torch_threads: int) -> Iterator[Executor]:
    """A pool in each of whose threads torch uses ``torch_threads``."""
    usual = torch.get_num_threads()
    pool = ThreadPoolExecutor(workers, "nds3d", _limit, (torch_threads,))
    try:
        yield pool
    finally:
        pool.shutdown(cancel_futures=True)
        torch.set_num_threads(usual)


def in_order(
    pool: Executor, work: Callable[[Item], Result], items: Iterable[Item], ahead: int
) -> Iterator[Result]:
    """Like ``pool.map``, but never more than ``ahead`` items past the one that is waited for."""
    pending: deque[Future[Result]] = deque()
    for item in items:
        pending.append(pool.submit(work, item))
        if len(pending) > ahead:
            yield pending.popleft().result()
    while pending:
        yield pending.popleft().result()
