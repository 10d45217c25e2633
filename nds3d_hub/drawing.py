"""Pictures of image, height and classes."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from numpy.typing import NDArray

from nds3d_hub.classes import Colours

NO_DATA_GREY = (64, 64, 64)


def paint(classes: NDArray[Any], colours: Colours) -> NDArray[np.uint8]:
    """Rows x columns x RGB, from class numbers."""
    table = np.full((256, 3), NO_DATA_GREY, np.uint8)
    table[: len(colours)] = colours
    return np.asarray(table[classes.astype(np.uint8)])


def composite(image: NDArray[np.float32], bands: Sequence[str]) -> NDArray[np.uint8]:
    """True colour where the bands allow it, and else the first three."""
    true_colour = {"red", "green", "blue"} <= set(bands)
    shown = ["red", "green", "blue"] if true_colour else [*bands, *bands, *bands][:3]
    values = image[[bands.index(name) for name in shown]]
    return np.nan_to_num(values).clip(0, 255).astype(np.uint8).transpose(1, 2, 0)


def draw_panels(
    image: NDArray[np.float32],
    bands: Sequence[str],
    maps: Mapping[str, NDArray[Any]],
    classes: Sequence[str],
    colours: Colours,
    show_titles: bool = True,
    suptitle: str | None = None,
) -> Figure:
    """The image, each height channel and each class map side by side, over a legend."""
    heights = image[len(bands) :]
    count = bool(bands) + len(heights) + len(maps)
    aspect = float(np.clip(image.shape[1] / image.shape[2], 0.3, 2))
    figure = Figure((max(4.4 * count, 7), 4.1 * aspect + 0.9), layout="compressed")
    axes = figure.subplots(1, count, squeeze=False)[0]
    panels = iter(axes)
    titles = ["Image"] * bool(bands) + ["Height"] * len(heights) + list(maps)
    if bands:
        next(panels).imshow(composite(image, bands))
    for height in heights:
        axis = next(panels)
        known = height[np.isfinite(height)]
        low, high = np.percentile(known, [0.5, 99.5]) if known.size else (0, 1)
        axis.set_facecolor(np.divide(NO_DATA_GREY, 255))
        shown = axis.imshow(height, cmap="viridis", vmin=low, vmax=max(high, low + 1))
        figure.colorbar(shown, ax=axis, shrink=0.7, pad=0.02).ax.set_title("m", fontsize=10)
    for values in maps.values():
        next(panels).imshow(paint(values, colours), interpolation="nearest")
    for axis, title in zip(axes, titles, strict=True):
        axis.set(xticks=[], yticks=[], title=title if show_titles else "")
    if maps:
        keys = [Patch(facecolor=f"#{bytes(colour).hex()}", edgecolor="grey") for colour in colours]
        names = [name.replace("$", r"\$") for name in classes]
        figure.legend(keys, names, loc="outside lower center", ncols=6, frameon=False)
    if suptitle:
        figure.suptitle(suptitle, parse_math=False)
    return figure
