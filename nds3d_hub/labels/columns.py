"""Which column of a layer of polygons holds the class, if any."""

import re
from typing import NamedTuple

import numpy as np
import pandas as pd

from nds3d_hub.classes import BUILDING, is_land_cover, tidy
from nds3d_hub.errors import InputError
from nds3d_hub.labels.names import Legend, Value, as_value, ask_for_classes, shown

_NAMES = (
    "class", "classname", "label", "landcover", "classe", "klasse", "clase", "classid", "category",
)  # fmt: skip
# What tools call the numbers of a raster that they turn into polygons, and people their codes.
_CODES = re.compile(
    r"(grid|lc|clc)?(code|cd)\d*|dn|(raster|pixel)?val(ue)?|(class|cover|lc|lulc).*"
)
_OF_A_BUILDING = re.compile("level|floor|stor[eiy]|etage|geschoss|height|year|version|units")
# OpenStreetMap and Overture have a class for each footprint.
_KINDS_OF_BUILDING = {
    "yes", "house", "detached", "semidetached house", "terrace", "apartments", "bungalow", "garage",
    "garages", "shed", "carport", "outbuilding", "barn", "residential", "commercial", "industrial",
    "retail", "office", "warehouse", "school", "church", "public", "civic",
}  # fmt: skip
# A column that says this of some rows says that the others are no buildings.
_BUILDING_WORDS = {
    "building", "buildings", "gebäude", "gebaeude", "bâtiment", "batiment", "bâti", "edificio",
    "edifício", "gebouw", "pand",
}  # fmt: skip
_MAX_CLASSES = 50
# With so few polygons, each may well have a class of its own.
_FEW = 8


class RowClasses(NamedTuple):
    """The class of each row, with None for no label, and in words how it was found."""

    names: pd.Series
    how: str


def _key(name: object) -> str:
    return tidy(name).replace(" ", "")


def _values(column: pd.Series) -> pd.Series:
    """The cells that are filled, as ``classes`` names them."""
    filled = column.dropna().astype(object)
    spelt = {cell: as_value(cell) for cell in filled.unique()}
    values = pd.Series([spelt[cell] for cell in filled], filled.index, object)
    return values[values != ""]


def _may_hold_classes(key: str, values: pd.Series) -> bool:
    words = [each for each in values.unique() if isinstance(each, str)]
    if values.isin(_KINDS_OF_BUILDING).mean() > 0.5:
        return False
    covers = sum(map(is_land_cover, words))
    if key not in _NAMES:
        return covers > 1 or (len(words) > 1 and bool(_BUILDING_WORDS & set(words)))
    if key == "label" and not covers and values.nunique() > len(values) / 3:
        # What a map prints beside each house: its address, its name or its number.
        numbered = any(re.search(r"\d", word) for word in words)
        return 1 < values.nunique() <= _FEW and not numbered
    # One word for all rows may be a new class, such as pool, which must not be taught as roofs.
    is_new = key in ("class", "classname") and bool({*words} - _BUILDING_WORDS)
    return bool(values.nunique() > 1 or covers or is_new)


def _is_understood(values: pd.Series) -> bool:
    """Whether a word among them is a class of land cover. Numbers are asked about later."""
    words = [each for each in values.unique() if isinstance(each, str)]
    return not words or any(is_land_cover(word) or word in _BUILDING_WORDS for word in words)


def _may_be_codes(key: str, values: pd.Series, alone: bool) -> bool:
    if not all(isinstance(each, int) for each in values.unique()) or values.nunique() < 2:
        return False
    repeat = values.nunique() <= len(values) / 2
    if _CODES.fullmatch(key):
        return bool(repeat or values.nunique() <= _FEW)
    return alone and repeat and not _OF_A_BUILDING.search(key)


def _find_column(table: pd.DataFrame, legend: Legend, source: str, lacks_cpg: bool) -> str | None:
    plain = ("string", "integer", "floating", "mixed-integer-float", "categorical")
    columns = {
        name: values
        for name in sorted(table, key=lambda name: (*_NAMES, _key(name)).index(_key(name)))
        if pd.api.types.infer_dtype(table[name]) in plain
        and (_key(name) in _NAMES or table[name].nunique() <= _MAX_CLASSES)
        and len(values := _values(table[name]))
    }
    words = {value for value in legend if isinstance(value, str)}
    if named := [name for name, values in columns.items() if words & set(values)]:
        return str(named[0])
    found = [name for name, values in columns.items() if _may_hold_classes(_key(name), values)]
    if sure := [name for name in found if _is_understood(columns[name])]:
        return str(sure[0])
    if any(_key(name) == BUILDING for name in columns):
        return None
    if found:
        _check_encoding(columns[found[0]], source, lacks_cpg)
        raise InputError(
            f"The column {found[0]} of {source} holds {shown(_sorted(columns[found[0]]))}, which "
            f"may be classes or kinds of building. For classes, pass --class-column {found[0]}. "
            "If all polygons are buildings, pass --class-column none."
        )
    repeating = [name for name, values in columns.items() if values.nunique() <= len(values) / 2]
    alone = len(repeating) == 1
    codes = [name for name, values in columns.items() if _may_be_codes(_key(name), values, alone)]
    fitting = [
        name
        for name, values in columns.items()
        if values.nunique() > 1 and set(values) <= legend.keys()
    ]
    if len(fitting) == 1:
        return str(fitting[0])
    if codes := fitting or codes:
        raise InputError(
            f"The column {codes[0]} of {source} holds {shown(_sorted(columns[codes[0]]))}, which "
            f"may be classes. If so, pass --class-column {codes[0]} and name them with --classes, "
            "such as 1=building,2=tree. If all polygons are buildings, pass --class-column none."
        )
    return None


def _check_encoding(values: pd.Series, source: str, lacks_cpg: bool) -> None:
    if lacks_cpg and not "".join(map(str, values.unique())).isascii():
        raise InputError(
            f"{source} has class names that are not ASCII, and no .cpg file that says how they "
            "are encoded. Put one beside the .shp, with UTF-8 or 1252 in it."
        )


def _sorted(values: pd.Series) -> list[Value]:
    return sorted(values.unique().tolist(), key=lambda value: (str(type(value)), value))


def _tagged_buildings(table: pd.DataFrame) -> pd.Series | None:
    """The rows that OpenStreetMap's key marks. An export also holds land use, parks and borders."""
    column = next((name for name in table if _key(name) == BUILDING), None)
    if column is None or table[column].isna().all():
        return None
    values = _values(table[column])
    return table.index.to_series().isin(values.index[~values.isin(["no", "false", 0])])


def row_classes(
    table: pd.DataFrame, wanted: str | None, legend: Legend, source: str, rest: str, lacks_cpg: bool
) -> RowClasses:
    """The class of the rows that are labels.

    Args:
        table: Without its geometry, and with a unique index.
        wanted: The column's name, ``none`` for no column, or None to look for one.
        rest: The class of every row of a table without such a column.
        lacks_cpg: Whether it is from a Shapefile that does not say how its text is encoded.
    """
    if wanted is None:
        column = _find_column(table, legend, source, lacks_cpg)
    else:
        column = next((name for name in table if _key(name) == _key(wanted)), None)
        if column is None and tidy(wanted) != "none":
            names = ", ".join(map(str, table)) or "no columns"
            raise InputError(f"{source} has no column {wanted}. It has: {names}.")
    if column is None:
        every = pd.Series(rest, table.index, object)
        tagged = _tagged_buildings(table) if wanted is None and rest == BUILDING else None
        if tagged is None or tagged.all():
            return RowClasses(every, f"every polygon is {rest}")
        others = np.count_nonzero(~tagged)
        return RowClasses(every[tagged], f"those tagged building; {others:,} others are left out")
    if pd.api.types.infer_dtype(table[column]) == "mixed":
        raise InputError(f"The column {column} of {source} holds neither words nor numbers.")
    values = _values(table[column])
    if unknown := [v for v in _sorted(values) if not isinstance(v, str) and v not in legend]:
        also = ". If all polygons are buildings, pass --class-column none"
        raise ask_for_classes(f"The column {column} of {source}", unknown, also)
    _check_encoding(values[~values.isin(legend)], source, lacks_cpg)
    names = values.map(lambda value: legend.get(value, value))
    return RowClasses(names.reindex(table.index), f"classes from the column {column}")
