"""The area and share of each class in parcels or districts."""

import geopandas as gpd
import numpy as np

from nds3d_hub.geo.locations import Source
from nds3d_hub.outputs import PathLike, reserved, staged
from nds3d_hub.vectors.class_map import ClassMap, Cover, class_sources
from nds3d_hub.vectors.columns import free_name, with_columns
from nds3d_hub.vectors.endings import layer_path
from nds3d_hub.vectors.formats import write_layer
from nds3d_hub.vectors.frames import Polygons, UserLayer
from nds3d_hub.vectors.pixels import Reals


def zonal(
    classes: Source,
    zones: Polygons,
    *,
    out: PathLike | None = None,
    layer: str | None = None,
    gsd: float | None = None,
    overwrite: bool = False,
) -> gpd.GeoDataFrame:
    """Sum up a class map in each zone. A pixel on a border counts by the part that is inside.

    Args:
        classes: A class map, or the folder of a job.
        zones: Polygons in any CRS, as a file or a GeoDataFrame. They may overlap.
        out: Where to write the result. Its ending picks the format; ``.csv`` gives a table.
        layer: The zones' layer, in a file that holds several.
        gsd: The pixel size in metres, for a map without a CRS.
        overwrite: Replace ``out`` if it exists. A file that is read is never replaced.

    Returns:
        Every row and column of ``zones``, with ``mapped_share``, and for each class its area and
        its share of what is mapped: ``building_m2``, ``building_share`` and so on.
        ``attrs["reading"]`` says how the inputs were understood.

    Raises:
        InputError: If a file cannot be read, is no class map, or no zone lies on the map.
        OutputError: If ``out`` exists, is an input, or cannot be written.
    """
    path = None if out is None else layer_path(out, without=["CityJSON"])
    sources = class_sources(classes, gsd)
    with sources, reserved([path], overwrite, [zones, sources.files]):
        class_map, given = ClassMap(sources), UserLayer(zones, "zones", layer)
        cover = class_map.cover(given.on(class_map.grid, class_map.name))
        result = with_columns(given.frame, _columns(cover, len(given.frame)))
        if path:
            with staged(path) as draft:
                write_layer(result, "zones", path, draft)
    result.attrs["reading"] = (
        ("Class map", class_map.layer.short_name),
        ("Classes", ", ".join(cover.shares)),
        ("Zones", given.words),
    )
    return result


def _columns(cover: Cover, count: int) -> dict[str, Reals]:
    mapped = sum(cover.shares.values(), np.zeros(count))
    columns, stems = {}, ["mapped"]
    for name, share in cover.shares.items():
        stems.append(stem := free_name(name.replace(" ", "_"), stems))
        columns[f"{stem}_m2"] = cover.areas_m2[name].round(4)
        columns[f"{stem}_share"] = (share / np.where(mapped > 0, mapped, np.nan)).round(6)
    return columns | {"mapped_share": mapped.clip(max=1).round(6)}
