"""The layers of polygons in the vector files that people have."""

import warnings
import zipfile
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from typing import NamedTuple

import geopandas as gpd
import pyogrio
from pyogrio.errors import DataLayerError, DataSourceError, FeatureError

from nds3d_hub.classes import tidy
from nds3d_hub.errors import InputError
from nds3d_hub.geo.files import is_path

_FORMATS = {".gpkg", ".shp", ".geojson", ".fgb", ".gdb", ".kml", ".kmz", ".sqlite", ".tab"}
# GDAL may download a GML file's schema, and the others need drivers or hints that it may lack.
_TO_CONVERT = {".gml", ".dxf", ".dwg", ".parquet", ".geoparquet", ".csv"}
_AREA_LAYERS = {"labelled area", "labeled area", "aoi"}


class VectorLayer(NamedTuple):
    """A layer of the file at ``path``, which GDAL opens as ``address``."""

    path: Path
    address: str
    name: str


Layers = dict[str, VectorLayer]


def is_vector(source: object) -> bool:
    if is_path(source):
        return Path(source).suffix.lower() in {*_FORMATS, *_TO_CONVERT, ".json", ".zip"}
    return isinstance(source, gpd.GeoDataFrame | gpd.GeoSeries)


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Turn the failures of reading this file into a refusal."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # GDAL's remarks on the geometries that we repair.
            yield
    except (DataSourceError, DataLayerError, FeatureError, zipfile.BadZipFile, OSError) as error:
        raise InputError(f"{path} cannot be read as polygons: {error}") from error


def _addresses(path: Path) -> dict[str, str]:
    """What GDAL is to open, by name: the file, or each vector file at any depth of an archive."""
    if path.suffix.lower() != ".zip":
        # pyogrio cuts a name at these, and would open another file, unless it starts with /vsi.
        return {path.name: f"/vsisubfile/0,{path}" if set("!;?") & set(str(path)) else str(path)}
    with zipfile.ZipFile(path) as archive:
        members = {PurePosixPath(name) for name in archive.namelist()}
    return {
        str(member): f"/vsizip/{path}/{member}"
        for member in sorted(members | {member.parent for member in members})  # A .gdb is a folder.
        if member.suffix.lower() in _FORMATS and not member.name.startswith(".")
    }


def polygon_layers(path: Path) -> tuple[Layers, Layers]:
    """The layers that may hold labels, and those that are named as the labelled area."""
    if not path.exists():
        raise InputError(f"{path} does not exist.")
    if path.suffix.lower() in _TO_CONVERT:
        raise InputError(f"{path} has a format that is not read. Save it as a GeoPackage.")
    with reading(path):
        found = [
            (member, VectorLayer(path, address, str(name)))
            for member, address in _addresses(path).items()
            for name, kind in pyogrio.list_layers(address)
            if kind
            and not any(word in kind for word in ("Point", "LineString"))
            and pyogrio.read_info(address, layer=name)["features"]
        ]
    if not found:
        raise InputError(f"{path} holds no polygons.")
    counts = Counter(layer.name for _, layer in found)
    labels: Layers = {}
    areas: Layers = {}
    for member, layer in found:
        name = layer.name if counts[layer.name] == 1 else f"{member}:{layer.name}"
        (areas if tidy(layer.name) in _AREA_LAYERS else labels)[name] = layer
    return labels, areas
