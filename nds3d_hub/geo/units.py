"""The unit of a height file."""

import math
from collections.abc import Sequence
from pathlib import Path

import pyproj

from nds3d_hub.errors import InputError
from nds3d_hub.geo.files import RasterFile

_US_FOOT_M = 1200 / 3937
UNITS_M = {"m": 1.0, "dm": 0.1, "cm": 0.01, "ft": 0.3048, "us-ft": _US_FOOT_M}
_SPELLINGS_M = {
    **UNITS_M,
    "mm": 0.001,
    **{
        f"{prefix}{word}": factor
        for prefix, factor in {"": 1.0, "deci": 0.1, "centi": 0.01, "milli": 0.001}.items()
        for word in ("metre", "metres", "meter", "meters")
    },
    **dict.fromkeys(["foot", "feet", "international foot"], 0.3048),
    **dict.fromkeys(["us survey foot", "us survey feet", "ftus", "foot_us"], _US_FOOT_M),
}
ASK_FOR_UNIT = f"Say it with height_unit (--height-unit): {', '.join(UNITS_M)}, or metres per unit."


def parse_unit(unit: str | float) -> float:
    """Metres per unit, from a name or a number."""
    try:
        metres = _SPELLINGS_M.get(str(unit).strip().lower()) or float(unit)
    except ValueError:
        metres = math.nan
    if not 0 < metres < math.inf:
        raise InputError(f"{unit!r} is no unit of height. {ASK_FOR_UNIT}")
    return metres


def _stated_m(file: RasterFile, band: int) -> float | None:
    if metres := _SPELLINGS_M.get((file.units[band] or "").strip().lower()):
        return metres
    axes = pyproj.CRS(file.crs).axis_info if file.crs else []
    return next((axis.unit_conversion_factor for axis in axes if axis.direction == "up"), None)


def _assumed_m(file: RasterFile, band: int) -> float:
    if file.dtype in ("uint8", "int8") and file.scales[band] == 1:
        raise InputError(f"{file.path} holds heights in 8 bits, with no scale. {ASK_FOR_UNIT}")
    crs = file.grid.crs or file.crs
    if crs and not crs.is_geographic:
        axis = pyproj.CRS(crs).axis_info[0]
        if axis.unit_conversion_factor != 1:
            raise InputError(
                f"{file.path} has a CRS in the unit {axis.unit_name!r}, and does not say the "
                f"unit of its heights. {ASK_FOR_UNIT}"
            )
    return 1.0


def height_units_m(
    bands: Sequence[tuple[RasterFile, int]], height_unit: str | float | None
) -> dict[tuple[Path, int], float]:
    """Metres per unit, after scale and offset, for each band that holds a height.

    ``height_unit`` speaks for the files that do not say their unit.
    """
    given_m = None if height_unit is None else parse_unit(height_unit)
    stated = [_stated_m(file, band) for file, band in bands]
    units = {}
    for (file, band), metres in zip(bands, stated, strict=True):
        if given_m and math.isclose(given_m, file.scales[band], rel_tol=1e-3):
            metres = metres or 1.0  # The scale tag and height_unit say the same thing.
        elif given_m and metres and all(stated) and not math.isclose(given_m, metres, rel_tol=1e-3):
            raise InputError(
                f"{file.path} says that its heights are in units of {metres:.4g} m, but "
                f"height_unit says {height_unit}. Leave height_unit out, or correct the file."
            )
        units[file.path, band] = metres or given_m or _assumed_m(file, band)
    return units
