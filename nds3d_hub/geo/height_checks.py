"""Refusing heights that are not what they are given as, judged on the scene's sample."""

from dataclasses import replace

import numpy as np

from nds3d_hub.errors import InputError
from nds3d_hub.geo.grid import Floats
from nds3d_hub.geo.height_decode import HeightDecoder
from nds3d_hub.geo.layer import Layer
from nds3d_hub.geo.survey import Survey
from nds3d_hub.geo.units import ASK_FOR_UNIT

MAX_GROUND_M = 2.5
MAX_CANOPY_M = 60
MAX_RELIEF_M = 250
HIGH_GROUND_M = 30


def joined(cells: list[Floats]) -> Floats:
    return np.concatenate([cell.ravel() for cell in cells])


def checked_sample(role: str, layer: Layer, survey: Survey) -> list[Floats]:
    """Sample a layer, settle what its zeros mean, and refuse heights that cannot be metres."""
    cells = survey.sample(layer)
    metres = joined(cells)
    if np.isnan(metres).all():
        raise InputError(
            f"{layer.name} holds no height where the scene has data: it is empty there, or its "
            f"values are not metres. {ASK_FOR_UNIT}"
        )
    if role != "ndsm" and _zeros_are_holes(metres):
        assert isinstance(layer.decode, HeightDecoder)
        layer.decode = replace(layer.decode, zero_is_nodata=True)
        cells = [np.where(cell == 0, np.nan, cell) for cell in cells]
    reliefs = [np.nanmax(cell) - np.nanmin(cell) for cell in cells if not np.isnan(cell).all()]
    cell_m = survey.cells[0].gsd_m * max(max(cell.shape) for cell in survey.cells)
    if (relief := np.median(reliefs)) > max(MAX_RELIEF_M, 2 * cell_m):
        raise InputError(
            f"The heights of {layer.name} typically change by {relief:.0f} within {cell_m:.0f} m, "
            f"so their unit is not metres. {ASK_FOR_UNIT}"
        )
    return cells


def check_ndsm(layer: Layer, cells: list[Floats]) -> None:
    metres = joined(cells)
    if _zeros_are_holes(metres):
        cells = [np.where(cell == 0, np.nan, cell) for cell in cells]
    grounds_m = [np.nanpercentile(cell, 2) for cell in cells if not np.isnan(cell).all()]
    # Under a forest or a large roof there is no ground to see, so a tenth of the cells is enough.
    low_m, usual_m, high_m = np.percentile(grounds_m, [10, 50, 75])
    if low_m > MAX_GROUND_M or usual_m < -MAX_GROUND_M or high_m > MAX_CANOPY_M:
        raise InputError(
            f"{layer.name} is given as an nDSM, but its ground lies near {usual_m:.0f} m, not 0. "
            "If it is a surface model, give it as dsm (--dsm)."
        )


def _zeros_are_holes(metres: Floats) -> bool:
    others = metres[np.abs(metres) > 0]
    return bool(others.size and np.percentile(others, 1) > HIGH_GROUND_M)


def check_pair(dsm: Layer, dtm: Layer, above_m: Floats) -> None:
    if np.isnan(above_m).all():
        raise InputError(f"{dsm.name} and {dtm.name} do not overlap where they have data.")
    low_m, high_m = np.nanpercentile(above_m, [2, 98])
    if low_m < -1 and high_m < -low_m / 2:
        raise InputError(
            f"The DSM {dsm.name} lies below the DTM {dtm.name}. Are the two swapped, or in "
            "different vertical datums?"
        )
    if low_m > 2 * MAX_GROUND_M:
        raise InputError(
            f"The DSM {dsm.name} lies {low_m:.0f} m or more above the DTM {dtm.name} nearly "
            "everywhere. Bring them to one vertical datum and unit, or leave the DTM out."
        )
