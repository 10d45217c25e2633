"""Progress on stderr, for work that turns out to be long."""

import sys
from collections.abc import Iterable
from typing import Any

from tqdm import tqdm


def progress(items: Iterable[Any] | None, title: str | None, **options: Any) -> "tqdm[Any]":
    """A bar that appears after two seconds, and that is sparing when stderr is a log.

    Without a title there is none.
    """
    interval_s = 0.2 if sys.stderr.isatty() else 20
    options |= {"delay": 2, "mininterval": interval_s, "maxinterval": 60, "disable": not title}
    return tqdm(items, title, **options)


def say(line: str) -> None:
    """Print a line beside the bars."""
    tqdm.write(line, sys.stderr)
