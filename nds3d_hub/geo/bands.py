"""Which band of an image is which."""

import re
from collections.abc import Sequence

import numpy as np

from nds3d_hub.errors import InputError
from nds3d_hub.geo.files import RasterFile
from nds3d_hub.geo.grid import Box, Floats

RGB = ("red", "green", "blue")
_NOT_COLOURS = ("alpha", "ndsm", "dsm", "dtm")
_KNOWN = {*RGB, "nir", *_NOT_COLOURS}
_ALIASES = {
    **{"r": "red", "g": "green", "b": "blue", "a": "alpha"},
    **dict.fromkeys(["ir", "infrared", "nearinfrared", "nearir"], "nir"),
}


def canonical(name: str) -> str:
    """One spelling for ``Red``, ``R``, ``Band 4: Near-Infrared (842 nm)`` and the like."""
    letters = re.sub(r"\bband|\d+\s*nm\b|[^a-z]", "", name.lower())
    letters = _ALIASES.get(letters, letters) if len(letters) > 1 or len(name.strip()) == 1 else ""
    return letters if letters in _KNOWN else name.strip().lower()


def parse_bands(bands: str | Sequence[str]) -> tuple[str, ...]:
    """Canonical names, from a list or from text with commas."""
    return tuple(map(canonical, bands.split(",") if isinstance(bands, str) else bands))


def colour_bands(names: Sequence[str]) -> tuple[str, ...]:
    """The names of the bands that hold neither transparency nor height."""
    return tuple(name for name in names if name not in _NOT_COLOURS)


def _is_transparency(file: RasterFile, band: int) -> bool:
    # GDAL tags any fourth band as alpha. A true one is nearly all clear or opaque.
    height, width = file.grid.shape
    rows = np.linspace(0, height - 1, 9).astype(int).tolist()
    values = np.concatenate([file.read([band], Box(row, 0, row + 1, width)) for row in rows])
    return bool(np.isin(values, (0, 255, 65535)).mean() > 0.9)


def name_bands(file: RasterFile, given: Sequence[str] | None) -> tuple[str, ...]:
    """A name for each band of the file. It is empty where neither the user nor the file says."""
    described = tuple(canonical(text or "") for text in file.descriptions)
    last = file.count - 1
    unclaimed = len(given) == last if given else described[last] not in _KNOWN - {"alpha"}
    tagged = file.tags[last] == "alpha" or described[last] == "alpha"
    alpha = ("alpha",) if unclaimed and tagged and _is_transparency(file, last) else ()
    count = file.count - len(alpha)
    if given:
        if len(given) != count:
            raise InputError(
                f"{file.path} has {file.count} bands, but bands names {len(given)}. Name every "
                "band in the file's order; one that no model uses may have any name."
            )
        names = tuple(given)
    elif _KNOWN & set(described[:count]):
        names = described[:count]
    elif set(file.tags[:count]) <= _KNOWN - {"alpha"} and file.tags[:count] != RGB:
        names = file.tags[:count]  # Red, green, blue is GDAL's default, and says nothing.
    else:
        names = ("",) * count
    for name in _KNOWN:
        if names.count(name) > 1:
            raise InputError(f"Two bands of {file.path} are named {name}. Name each with --bands.")
    return names + alpha


def ask_for_bands(file: RasterFile, count: int, reason: str = "") -> InputError:
    if file.tags[0] == "palette":
        return InputError(
            f"{file.path} stores its colours in a table. Expand it to three bands, for example "
            "with gdal_translate -expand rgb."
        )
    example = {3: "nir,red,green", 4: "red,green,blue,nir"}.get(count, "red,green,blue,nir,...")
    return InputError(
        f"{file.path} has {count} band{'s' * (count != 1)} and does not say what they are{reason}. "
        f"Name them, for example --bands {example}"
    )


def looks_like_false_colour(pixels: Floats) -> bool:
    """Whether the first of three bands (3 x N) looks like near infrared.

    Plants are then red and hardly anything is green, and the first band goes its own way while
    the visible two move together. Red roofs and red soil alone do not give this pattern.
    """
    first, second, third = pixels
    red = np.mean(
        (first > 1.15 * np.maximum(second, third)) & (first - second > 2 * (second - third))
    )
    green = np.mean(second > 1.2 * np.maximum(first, third))
    with np.errstate(invalid="ignore", divide="ignore"):
        unlike = 1 - np.asarray(np.corrcoef(pixels))
    apart = unlike[0, 1] / (unlike[1, 2] + 1e-4)
    return bool(red > 2 * green and ((apart > 4 and red > 0.01) or (apart > 1.2 and red > 0.1)))
