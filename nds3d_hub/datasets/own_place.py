"""A folder of the user's own files, as a place to train on."""

import inspect
import tomllib
from pathlib import Path

from pydantic import ValidationError

from nds3d_hub.datasets.city import City
from nds3d_hub.datasets.errors import DatasetNotFoundError
from nds3d_hub.errors import InputError
from nds3d_hub.raster.locations import SUFFIXES
from nds3d_hub.scene.like import Like
from nds3d_hub.spec import Licence, explain
from nds3d_hub.vector.files import FORMATS, PARQUET

SETTINGS = "place.toml"
_LAYERS = ("image", "dsm", "dtm", "ndsm", "labels", "labelled_area", "aoi")
_SUFFIXES = {*SUFFIXES, *FORMATS, *PARQUET, ".vrt", ".zip"}


def own_place(folder: Path, like: Like | None = None) -> City:
    """The :class:`City` whose layers are the files or folders of these names, such as ``dsm.tif``.

    ``place.toml`` may hold its other arguments, a layer's path, and a table ``licence``.
    """
    if not folder.is_dir():
        raise DatasetNotFoundError(f"The place {folder} is not a folder.")
    path = folder / SETTINGS
    try:
        given = tomllib.loads(path.read_text(encoding="utf-8-sig")) if path.exists() else {}
        licence = Licence.model_validate(given.pop("licence", City.licence))
    except ValidationError as error:
        raise InputError(f"The licence in {path} is invalid: {explain(error)}") from error
    except (OSError, ValueError) as error:
        raise InputError(f"{path} cannot be read: {error}") from error
    if unknown := given.keys() - (inspect.signature(City).parameters.keys() - {"like"}):
        raise InputError(f"{path} has the key {min(unknown)}, which is no argument of City.")
    entries = [x for x in sorted(folder.iterdir()) if x.is_dir() or x.suffix.lower() in _SUFFIXES]
    for layer in _LAYERS:
        found = [each for each in entries if each.stem.lower() == layer]
        if isinstance(given.get(layer), str) and (folder / given[layer]).exists():
            given[layer] = folder / given[layer]
        elif layer not in given and found:
            if found[1:]:
                raise InputError(f"{found[0]} and {found[1]} are both the {layer}. Keep one.")
            given[layer] = found[0]
    if "labels" not in given:
        raise DatasetNotFoundError(
            f"{folder} has no labels. Name them labels.gpkg, labels.tif or labels.laz, or give "
            f"their path in {SETTINGS}."
        )
    given.setdefault("name", folder.name)
    city = City(**given, like=like)
    city.licence = licence
    return city
