"""Windows of a tensor, by which a network skips work that a tile's halo does not need."""

import math
import sys

from torch import Tensor

Window = tuple[slice, slice]

WHOLE: Window = (slice(None), slice(None))


def with_rim(window: Window, image: Tensor, rim_px: int, step_px: int) -> tuple[Window, Window]:
    """The window with a rim and on multiples of ``step_px``, and its own place in that."""
    outer, inner = [], []
    for part, length in zip(window, image.shape[2:], strict=True):
        start, stop = part.indices(length)[:2]
        first = max(start - rim_px, 0) // step_px * step_px
        # At the image's end all padding is kept, as in one pass over the whole.
        last = sys.maxsize if stop == length else math.ceil((stop + rim_px) / step_px) * step_px
        outer.append(slice(first, last))
        inner.append(slice(start - first, stop - first))
    return (outer[0], outer[1]), (inner[0], inner[1])


def crop(features: Tensor, window: Window, stride: int = 1) -> Tensor:
    """The features at ``stride`` in a window of the image's pixels."""
    rows, columns = (slice(part.start // stride, part.stop // stride) for part in window)
    return features[..., rows, columns]
