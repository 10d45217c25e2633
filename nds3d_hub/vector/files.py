"""The layers of polygons in the vector files that people have."""

import re
import zipfile
from collections import Counter
from contextlib import nullcontext, suppress
from itertools import count
from pathlib import Path, PurePosixPath

import geopandas as gpd
import pyogrio
from pyogrio.errors import DataLayerError

from nds3d_hub.classes import tidy
from nds3d_hub.errors import InputError
from nds3d_hub.outputs import PathLike
from nds3d_hub.raster.locations import SUFFIXES as RASTERS
from nds3d_hub.raster.locations import is_path
from nds3d_hub.vector import drivers
from nds3d_hub.vector.drivers import VectorLayer, reading
from nds3d_hub.vector.gml import adv_crs

PARQUET = {".parquet", ".geoparquet"}
FORMATS = {".gpkg", ".shp", ".fgb", ".gdb", ".sqlite", ".tab", ".mif", ".kml", ".kmz", ".gml"}
FORMATS |= {".geojson", ".geojsonl", ".geojsons", ".geojsonseq", ".topojson", ".osm", ".pbf"}
# Vectors when a user names them. In a folder or an archive they are more often metadata.
_NAMED_ONLY = {".json", ".jsonl", ".ndjson", ".xml", ".csv"}
_LINES = (".geojsonl", ".geojsons", ".geojsonseq", ".jsonl", ".ndjson")
# These need a driver that GDAL may lack, or do not say which of their lines are polygons.
_TO_CONVERT = {".dxf", ".dwg", ".dgn", ".xlsx", ".feather", ".arrow", ".qgs", ".qgz"}
_SHAPEFILE_PARTS = {".dbf", ".shx", ".prj", ".cpg"}
_AREA_LAYERS = {"labelled area", "labeled area"}
# GDAL would download the schema that the file names, and leave a .gfs file beside it.
_GML_OPTIONS = {"DOWNLOAD_SCHEMA": "NO", "WRITE_GFS": "NO"}
_WKT = re.compile(r"\s*(MULTI)?POLYGON\s*Z?M?\s*\(", re.IGNORECASE)

Layers = dict[str, VectorLayer]


def _members(path: Path) -> set[PurePosixPath]:
    """What lies in a folder, or at any depth of an archive."""
    if path.is_dir():
        members = {PurePosixPath(each.name) for each in path.iterdir()}
    else:
        with reading(path), zipfile.ZipFile(path) as archive:
            members = {PurePosixPath(name) for name in archive.namelist()}
        members |= {member.parent for member in members}  # A .gdb is a folder.
    return {member for member in members if not member.name.startswith(".")}


def _holds_files(path: Path) -> bool:
    suffix = path.suffix.lower()
    return suffix != ".gdb" if path.is_dir() else suffix == ".zip" and path.exists()


def is_vector(source: object) -> bool:
    """Whether labels are polygons. A folder of GeoTIFFs with an index of them is not."""
    if not is_path(source):
        return isinstance(source, gpd.GeoDataFrame | gpd.GeoSeries)
    path = Path(source).expanduser()
    if not _holds_files(path):
        return path.suffix.lower() in (
            FORMATS | PARQUET | _NAMED_ONLY | _TO_CONVERT | _SHAPEFILE_PARTS
        )
    suffixes = {member.suffix.lower() for member in _members(path)}
    previews = {".png", ".jpg", ".jpeg"}
    return bool(suffixes & (FORMATS | PARQUET)) and not suffixes & (RASTERS - previews)


def _csv_options(path: Path, address: str) -> dict[str, str]:
    first = pyogrio.read_dataframe(address, read_geometry=False, max_features=1000)
    names = [name for name in first if any(_WKT.match(str(cell)) for cell in first[name])]
    if not names:
        raise InputError(f"{path} has no column with polygons as WKT. Save it as a GeoPackage.")
    return {"GEOM_POSSIBLE_NAMES": names[0], "KEEP_GEOM_COLUMNS": "NO"}


def _file_layers(path: Path, address: str, member: str = "") -> list[VectorLayer]:
    options, known, ending = {}, {}, Path(member or path).suffix.lower()
    if ending in _LINES:
        # Left to guess, GDAL may take the first line for the whole file.
        address = f"GeoJSONSeq:{address}"
    elif ending == ".csv":
        options = _csv_options(path, address)
    elif ending in (".gml", ".xml"):
        with drivers.open_bytes(path, member) as file:
            head = file.read(2**16).decode("latin-1")
        if "opengis.net/citygml" in head and "CityModel" in head:
            return [drivers.CityGmlLayer(path, Path(member or path).stem, member)]
        options, known = _GML_OPTIONS, {"crs": crs} if (crs := adv_crs(head)) else {}
    layers = []
    # list_layers takes no options, so it is asked for one layer after the other.
    with suppress(DataLayerError) if options else nullcontext():
        for number in count() if options else range(len(pyogrio.list_layers(address))):
            info = pyogrio.read_info(address, number, **options) | known
            name, kind = info["layer_name"], info["geometry_type"] or "Point"
            # Like GeoJSON, a table is in degrees unless it says or shows otherwise.
            info["crs"] = info["crs"] or ("EPSG:4326" if ending == ".csv" else None)
            # OpenStreetMap's other relations are routes and turn restrictions.
            if "Point" not in kind and "LineString" not in kind and name != "other_relations":
                driver = drivers.GeoJsonLayer if "GeoJSON" in info["driver"] else VectorLayer
                layers.append(driver(path, name, member, address, options, info))
    return layers


def _layers(path: Path) -> list[tuple[str, VectorLayer]]:
    """Each layer that may hold polygons, with the name of its file."""
    if path.suffix.lower() in PARQUET and path.is_file():
        return [(path.name, drivers.parquet_layer(path))]
    if not _holds_files(path):
        # pyogrio cuts a name at these, and would open another file, unless it starts with /vsi.
        address = f"/vsisubfile/0,{path}" if set("!;?") & set(str(path)) else str(path)
        return [(path.name, layer) for layer in _file_layers(path, address)]
    members = sorted(_members(path))
    if path.is_dir():
        files = [path / each for each in members if each.suffix.lower() in FORMATS | PARQUET]
        return [pair for file in files for pair in _layers(file)]
    return [
        (str(member), layer)
        for member in members
        if member.suffix.lower() in FORMATS
        for layer in _file_layers(path, f"/vsizip/{path}/{member}", str(member))
    ]


def _checked(source: PathLike) -> Path:
    if "://" in str(source):
        raise InputError("Polygons are read from a file on disk, and not from a URL. Download it.")
    path = Path(source).expanduser()
    if not path.exists():
        raise InputError(f"{path} does not exist.")
    if path.suffix.lower() in _SHAPEFILE_PARTS:
        raise InputError(f"{path} is one part of a Shapefile. Give {path.stem}.shp.")
    if path.suffix.lower() in _TO_CONVERT:
        raise InputError(f"{path} has a format that is not read. Save it as a GeoPackage.")
    return path


def polygon_layers(source: PathLike) -> tuple[Layers, Layers]:
    """The layers that may hold labels, and those that are named as the labelled area.

    Empty layers are left out, unless there are no others.
    """
    path = _checked(source)
    with reading(path):
        found = _layers(path)
    if not found:
        raise InputError(f"{path} holds no polygons.")
    found = [pair for pair in found if not pair[1].empty] or found[:1]
    counts = Counter(layer.name for _, layer in found)
    labels: Layers = {}
    areas: Layers = {}
    for member, layer in found:
        name = layer.name if counts[layer.name] == 1 else f"{member}:{layer.name}"
        (areas if tidy(layer.name) in _AREA_LAYERS else labels)[name] = layer
    return labels, areas


def choose_layers(source: PathLike, wanted: list[str], hint: str = "") -> Layers:
    """The layers of these names, or without any the only one."""
    layers, areas = polygon_layers(source)
    unasked = {name: each for name, each in layers.items() if tidy(each.name) != "aoi"}
    if not wanted and len(unasked or layers or areas) == 1:
        return unasked or layers or areas
    by_name = {tidy(name): (name, layer) for name, layer in (layers | areas).items()}
    if wanted and all(tidy(name) in by_name for name in wanted):
        return dict(by_name[tidy(name)] for name in wanted)
    raise InputError(
        f"{source} has polygons in the layers {', '.join(layers | areas)}. Choose one with "
        f"--layer{hint}."
    )


def area_layer(source: PathLike, labelled: bool) -> VectorLayer:
    """The layer ``aoi`` or ``labelled_area``, of both the one that is meant, or the only one."""
    others, areas = polygon_layers(source)
    aoi = {name: each for name, each in others.items() if tidy(each.name) == "aoi"}
    found = (areas if labelled else aoi) or areas or aoi or others
    if len(found) > 1:
        raise InputError(
            f"{source} has the layers {', '.join(found)}. Name one of them "
            "labelled_area or aoi, or save it in a file of its own."
        )
    (layer,) = found.values()
    return layer
