"""Where a job's work runs: on this machine's cores, or on a Dask cluster."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, Protocol

from nds3d_hub.errors import InputError
from nds3d_hub.inference.threads import Item, Result, in_order, share_cores, thread_pool
from nds3d_hub.progress import say

CONNECT_S = 20


class Runner(Protocol):
    def __call__(self, work: Callable[[Item], Result], items: Sequence[Item]) -> Iterator[Result]:
        """The results, in the order of the items."""


def _here(work: Callable[[Item], Result], items: Sequence[Item]) -> Iterator[Result]:
    workers, threads = share_cores(len(items))
    with thread_pool(workers, threads) as pool:
        yield from in_order(pool, work, items, 2 * workers)


def _keep(work: Callable[[Item], Result]) -> Callable[[Item], Result]:
    return work


def _call(item: Item, work: Callable[[Item], Result]) -> Result:
    return work(item)


@contextmanager
def open_runner(scheduler: str | None) -> Iterator[Runner]:
    """Run here, or on the workers of the scheduler at this address."""
    if scheduler is None:
        yield _here
        return
    try:
        from distributed import Client, KilledWorker
    except ImportError as error:
        raise InputError("--scheduler needs Dask: pip install 'nds3d-hub[dask]'") from error
    try:
        client: Any = Client(scheduler, timeout=CONNECT_S, set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, ValueError) as error:
        raise InputError(
            f"No Dask scheduler answers at {scheduler}. Start one with `dask scheduler`."
        ) from error

    def there(work: Callable[[Item], Result], items: Sequence[Item]) -> Iterator[Result]:
        # A task's result is made again when its worker dies. Scattered data would be lost.
        shared = client.submit(_keep, work, pure=False)
        futures = client.map(_call, list(items), work=shared, pure=False)
        try:
            yield from (future.result() for future in futures)
        except KilledWorker as error:
            raise InputError(
                "One task killed several workers. Give each thread 1.5 GB of memory, and run the "
                "same command again."
            ) from error

    with client:
        if not client.nthreads():
            say(f"Waiting for a worker. Start one with: dask worker {scheduler}")
        yield there
