"""What is new, changed or demolished: the rules, on valid polygons in metres.

They compare ground and not polygons, so it does not matter how either side parts a terrace.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import shapely
from numpy.typing import NDArray

from nds3d_hub.geo.grid import Flags
from nds3d_hub.vectors.pixels import Indices, Reals, Shapes, groups

# A difference that is narrower comes of eaves, leaning walls, or a register that lies off.
MIN_WIDTH_M = 2.2
# A smaller building is too often missed or imagined to raise an alarm.
MIN_BUILDING_M2 = 12.0
# A house has changed by this share of its area, but by at least the first and surely by the second.
CHANGE_SHARE, CHANGE_M2 = 0.2, (15.0, 100.0)
# A house is gone if under the first share of it has a roof, and over the second is open ground.
GONE_ROOF_SHARE, GONE_OPEN_SHARE = 0.3, 0.4
# What is built onto one house extends it up to so many times its area. In a row, a part of the
# house's own size is rather the next house.
EXTENSION_ALONE, EXTENSION_IN_ROW = 1.5, 0.5
# The area at which size gives a finding half of its certainty.
HALF_SURE_M2 = 15.0

# The share of each shape that is under trees, and the share that is mapped.
Sight = Callable[[Shapes], tuple[Reals, Reals]]


class Additions(NamedTuple):
    """The parts of roofs that have no footprint.

    Attributes:
        roof: The place of the roof that each is a part of.
        host: The place of the footprint that it extends, or -1 if it is a building of its own.
    """

    shapes: Shapes
    roof: Indices
    host: Indices


def additions(roofs: Shapes, footprints: Shapes) -> Additions:
    bare = _without(roofs, footprints)
    parts, roof = shapely.get_parts(_solid(bare), return_index=True)
    large = shapely.area(parts) >= MIN_BUILDING_M2
    parts, roof = parts[large], roof[large]
    # A roof that only grazes a footprint is new as a whole.
    whole = (shapely.area(bare) > (1 - GONE_ROOF_SHARE / 2) * shapely.area(roofs))[roof]
    kept = ~whole | (np.diff(roof, prepend=-1) > 0)
    parts, roof = np.where(whole, roofs[roof], parts)[kept], roof[kept]
    return Additions(parts, roof, _hosts(parts, roofs[roof], footprints))


def judge(footprints: Shapes, roofs: Shapes, added_m2: Reals, sight: Sight) -> dict[str, Any]:
    """The status of each footprint, its certainty, and the evidence."""
    areas, bare = shapely.area(footprints), _without(footprints, roofs)
    roof = 1 - shapely.area(bare) / areas
    lost = _solid(bare)
    trees, mapped = sight(np.r_[footprints, lost])
    lost_m2 = shapely.area(lost) * (mapped - trees)[len(lost) :]
    trees, mapped = trees[: len(lost)], mapped[: len(lost)]
    roofless, least_m2 = roof < GONE_ROOF_SHARE, (CHANGE_SHARE * areas).clip(*CHANGE_M2)
    cleared = (lost_m2 > GONE_OPEN_SHARE * areas) & (areas >= MIN_BUILDING_M2) & (mapped > 0.5)
    change_m2 = np.maximum(lost_m2, added_m2)
    cases: dict[str, tuple[Flags, Reals | float]] = {
        "demolished": (roofless & cleared, lost_m2 / areas * by_size(areas)),
        "unseen": (roofless | ((mapped - trees < 0.5) & (roof < 0.5)), np.nan),
        "changed": (change_m2 >= least_m2, by_size(change_m2) * change_m2 / (change_m2 + least_m2)),
    }
    found = [where for where, _ in cases.values()]
    return {
        "status": np.select(found, list(cases), "unchanged"),
        "certainty": np.select(found, [certainty for _, certainty in cases.values()], np.nan),
        "roof_share": roof,
        "tree_share": trees,
        "mapped_share": mapped,
        "lost_m2": lost_m2,
        "added_m2": added_m2,
    }


def by_size(areas_m2: Reals) -> Reals:
    """From 0 to 1: a map errs more often on a shed than on a hall."""
    return areas_m2 / (areas_m2 + HALF_SURE_M2)


def _without(shapes: Shapes, others: Shapes) -> Shapes:
    own, other = shapely.STRtree(others).query(shapes, "intersects")
    covers: NDArray[np.object_] = np.full(len(shapes), shapely.Polygon(), object)
    covers[own] = others[other]
    several = np.flatnonzero(np.bincount(own)[own] > 1)
    for group in groups(own[several, None]):
        covers[own[several[group[0]]]] = shapely.union_all(others[other[several[group]]])
    return np.asarray(shapely.difference(shapes, covers))


def _solid(shapes: Shapes) -> Shapes:
    """Without the strips that are narrower than ``MIN_WIDTH_M``."""
    cores = shapely.buffer(shapes, -MIN_WIDTH_M / 2, join_style="mitre")
    # A little short, so that the overlay is left with areas and no lines.
    grown = shapely.buffer(cores, MIN_WIDTH_M / 2 - 0.001, join_style="mitre")
    return np.asarray(shapely.buffer(shapely.intersection(grown, shapes), 0))


def _hosts(parts: Shapes, roofs: Shapes, footprints: Shapes) -> Indices:
    """For each part, the one footprint under the same roof that it extends, or -1."""
    tree, reach_m = shapely.STRtree(footprints), 0.5
    rims = shapely.buffer(parts, reach_m, join_style="mitre")
    part, host = tree.query(rims, "intersects")
    contact_m = shapely.area(shapely.intersection(rims[part], footprints[host])) / reach_m
    shared = shapely.area(shapely.intersection(roofs[part], footprints[host]))
    joined = (contact_m > MIN_WIDTH_M) & (shared > GONE_ROOF_SHARE * shapely.area(footprints[host]))
    part, host = part[joined], host[joined]
    own, other = tree.query(footprints[host], "dwithin", reach_m)
    in_row = np.bincount(own, ~shapely.equals(footprints[host][own], footprints[other]), len(host))
    limit_m2 = np.where(in_row, EXTENSION_IN_ROW, EXTENSION_ALONE) * shapely.area(footprints[host])
    extends = (np.bincount(part)[part] == 1) & (shapely.area(parts[part]) < limit_m2)
    hosts = np.full(len(parts), -1)
    hosts[part[extends]] = host[extends]
    return hosts
