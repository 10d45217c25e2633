"""Pictures of image, height and classes."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from numpy.typing import NDArray

from nds3d_hub.classes import Colours
from nds3d_hub.spec import ABSENT

NO_DATA_GREY = (64, 64, 64)
Floats = NDArray[np.float32]


def paint(classes: NDArray[Any], colours: Colours) -> NDArray[np.uint8]:
    """Rows x columns x RGB, from class numbers."""
    table = np.full((256, 3), NO_DATA_GREY, np.uint8)
    table[: len(colours)] = colours
    return np.asarray(table[classes.astype(np.uint8)])


def present(channels: Floats, bands: Sequence[str]) -> tuple[dict[str, Floats], list[Floats]]:
    """The bands to show as red, green and blue, and the heights, with NaN in their holes.

    A channel that is absent everywhere is left out. The bands are true colour if they can be, and
    else false colour with near infrared as red.
    """
    layers = [np.where(layer == ABSENT, np.nan, layer) for layer in channels]
    held = {n: layer for n, layer in zip(bands, layers, strict=False) if np.isfinite(layer).any()}
    orders = (["red", "green", "blue"], ["nir", "red", "green"], list(held)[:3])
    shown = next(order for order in orders if held.keys() >= set(order))
    heights = [layer for layer in layers[len(bands) :] if np.isfinite(layer).any()]
    return {name: held[name] for name in shown}, heights


def composite(bands: Mapping[str, Floats]) -> NDArray[np.uint8]:
    """Rows x columns x RGB, from one to three bands."""
    layers = ([*bands.values()] * 3)[:3]
    pixels = np.dstack([np.nan_to_num(layer).clip(0, 255).astype(np.uint8) for layer in layers])
    pixels[np.isnan(layers[0])] = NO_DATA_GREY
    return pixels


def height_range_m(height: Floats) -> tuple[float, float]:
    """What the colours span, so that a mast or a pit does not take them all."""
    known = height[np.isfinite(height)]
    low, high = np.percentile(known[:: known.size // 10**6 + 1].astype(float), [0.5, 99.5])
    return low, max(high, low + 1)


def draw_panels(
    image: Floats,
    bands: Sequence[str],
    maps: Mapping[str, NDArray[Any]],
    classes: Sequence[str],
    colours: Colours,
    show_titles: bool = True,
    suptitle: str | None = None,
) -> Figure:
    """The image, each height channel and each class map side by side, over a legend."""
    shown, heights = present(image, bands)
    count = max(bool(shown) + len(heights) + len(maps), 1)
    aspect = float(np.clip(image.shape[1] / image.shape[2], 0.3, 2))
    figure = Figure((max(4.4 * count, 7), 4.1 * aspect + 0.9), layout="compressed")
    axes = figure.subplots(1, count, squeeze=False)[0]
    panels = iter(axes)
    titles = ["Image"] * bool(shown) + ["Height"] * len(heights) + list(maps)
    if shown:
        next(panels).imshow(composite(shown))
    for height in heights:
        axis = next(panels)
        low, high = height_range_m(height)
        axis.set_facecolor(np.divide(NO_DATA_GREY, 255))
        drawn = axis.imshow(height, cmap="viridis", vmin=low, vmax=high)
        figure.colorbar(drawn, ax=axis, shrink=0.7, pad=0.02).ax.set_title("m", fontsize=10)
    for values in maps.values():
        next(panels).imshow(paint(values, colours), interpolation="nearest")
    for axis, title in zip(axes, titles, strict=False):
        axis.set(xticks=[], yticks=[], title=title if show_titles else "")
    if maps:
        keys = [Patch(facecolor=f"#{bytes(colour).hex()}", edgecolor="grey") for colour in colours]
        names = [name.replace("$", r"\$") for name in classes]
        figure.legend(keys, names, loc="outside lower center", ncols=6, frameon=False)
    if suptitle:
        figure.suptitle(suptitle, parse_math=False)
    return figure
