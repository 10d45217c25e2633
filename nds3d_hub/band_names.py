"""One spelling for the name of each band."""

import re
from collections.abc import Sequence

RGB = ("red", "green", "blue")
_NOT_COLOURS = ("alpha", "ndsm", "dsm", "dtm")
KNOWN = {*RGB, "nir", *_NOT_COLOURS}
_ALIASES = {
    **{"r": "red", "g": "green", "b": "blue", "a": "alpha"},
    **dict.fromkeys(["ir", "infrared", "nearinfrared", "nearir"], "nir"),
    # As German, French, Dutch and Spanish surveys name them.
    **dict.fromkeys(["rot", "rouge", "rood", "rojo"], "red"),
    **dict.fromkeys(["grn", "gruen", "vert", "groen", "verde"], "green"),
    **dict.fromkeys(["blau", "bleu", "blauw", "azul"], "blue"),
    **dict.fromkeys(["infrarot", "pir", "infrarouge", "infrarood", "infrarrojo"], "nir"),
}


def canonical(name: str) -> str:
    """One spelling for ``Red``, ``R``, ``Band 4: Near-Infrared (842 nm)`` and the like."""
    letters = re.sub(r"\bband|\d+\s*nm\b|[^a-z]", "", name.lower())
    letters = _ALIASES.get(letters, letters) if len(letters) > 1 or len(name.strip()) == 1 else ""
    return letters if letters in KNOWN else name.strip().lower()


def parse_bands(bands: str | Sequence[str]) -> tuple[str, ...]:
    """Canonical names, from a list or from text with commas."""
    return tuple(map(canonical, bands.split(",") if isinstance(bands, str) else bands))


def colour_bands(names: Sequence[str]) -> tuple[str, ...]:
    """The names of the bands that hold neither transparency nor height."""
    return tuple(name for name in names if name not in _NOT_COLOURS)
