"""Windows of a tensor, by which a network skips work that a tile's halo does not need."""

import math

from torch import Tensor

Window = tuple[slice, slice]

WHOLE: Window = (slice(None), slice(None))


def _bounds(part: slice, length: int) -> tuple[int, int]:
    return part.indices(length)[:2]


def with_rim(window: Window, image: Tensor, rim_px: int, step_px: int) -> tuple[Window, Window]:
    """The window with a rim and on multiples of ``step_px``, and its own place in that."""
    outer, inner = [], []
    for part, length in zip(window, image.shape[2:], strict=True):
        start, stop = _bounds(part, length)
        first = max(start - rim_px, 0) // step_px * step_px
        outer.append(slice(first, math.ceil((stop + rim_px) / step_px) * step_px))
        inner.append(slice(start - first, stop - first))
    return (outer[0], outer[1]), (inner[0], inner[1])


def crop(features: Tensor, window: Window, stride: int = 1) -> Tensor:
    """The features at ``stride`` in a window of the image's pixels."""
    rows, columns = (slice(part.start // stride, part.stop // stride) for part in window)
    return features[..., rows, columns]
