"""Which column of a layer of polygons holds the class, if any."""

import logging
from numbers import Real

import pandas as pd

from nds3d_hub.classes import is_land_cover, tidy, unnamed
from nds3d_hub.errors import InputError

logger = logging.getLogger(__name__)

_NAMES = (
    "class", "classname", "label", "landcover", "classe", "klasse", "clase", "classid", "category",
)  # fmt: skip
# OpenStreetMap and Overture have a class for each footprint.
_KINDS_OF_BUILDING = {
    "yes", "house", "detached", "semidetached house", "terrace", "apartments", "bungalow", "garage",
    "garages", "shed", "carport", "outbuilding", "barn", "residential", "commercial", "industrial",
    "retail", "office", "warehouse", "school", "church", "public", "civic",
}  # fmt: skip


def class_name(value: object) -> str | None:
    """A cell as a class, or None for an empty one."""
    if pd.isna(value) or not tidy(value):
        return None
    if isinstance(value, Real) and float(value).is_integer():
        return unnamed(int(float(value)))
    text = str(value).strip()
    return unnamed(int(text)) if text.isdecimal() else tidy(text)


def _names(column: pd.Series) -> pd.Series:
    return column.map({value: class_name(value) for value in column.dropna().unique()})


def class_column(table: pd.DataFrame, wanted: str | None, source: str) -> pd.Series | None:
    """The class of each row, or None for plain footprints.

    Args:
        wanted: The column's name, ``none`` for plain footprints, or None to look for one.
    """
    columns = {tidy(name).replace(" ", ""): name for name in table.columns if name != "geometry"}
    if wanted is not None:
        name = columns.get(tidy(wanted).replace(" ", ""))
        if name is None and tidy(wanted) == "none":
            return None
        if name is None:
            raise InputError(
                f"{source} has no column {wanted}. It has: {', '.join(map(str, columns.values()))}."
            )
        return _names(table[name])
    ranked = [key for key in _NAMES if key in columns] + [
        key for key in columns if key not in _NAMES
    ]
    for key in ranked:
        column = table[columns[key]]
        if pd.api.types.infer_dtype(column) not in ("string", "integer", "floating", "categorical"):
            continue
        if key not in _NAMES and column.nunique() > 50:
            continue
        names = _names(column)
        given = names.dropna()
        if not len(given) or given.isin(_KINDS_OF_BUILDING).mean() > 0.5:
            continue
        if key in _NAMES:
            telling = given.nunique() > 1 or is_land_cover(given.iloc[0])
        else:
            telling = sum(map(is_land_cover, given.unique())) > 1
        if telling:
            logger.info("Taking the classes from the column %s of %s.", columns[key], source)
            return names
    varied = [str(name) for name in columns.values() if _has_few_words(table[name])]
    if varied:
        logger.warning(
            "Taking every polygon of %s for a building. If %s holds classes, say so with "
            "--class-column.",
            *(source, " or ".join(varied[:5])),
        )
    return None


def _has_few_words(column: pd.Series) -> bool:
    text = pd.api.types.infer_dtype(column) == "string"
    return bool(text and 1 < column.nunique() <= min(20, len(column) / 2))
