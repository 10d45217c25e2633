"""Progress on stderr, for work that turns out to be long."""

import sys
from collections.abc import Iterable
from typing import Any

from tqdm import tqdm


def progress(items: Iterable[Any] | None, title: str, **options: Any) -> "tqdm[Any]":
    """A bar that appears after two seconds, and that is sparing when stderr is a log."""
    interval_s = 0.2 if sys.stderr.isatty() else 20
    return tqdm(items, title, delay=2, mininterval=interval_s, maxinterval=60, **options)
