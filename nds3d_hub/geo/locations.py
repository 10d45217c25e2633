"""Where a raster lies, and which rasters a user's argument stands for."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import TypeGuard

from nds3d_hub.errors import InputError
from nds3d_hub.outputs import PathLike

SUFFIXES = {".tif", ".tiff", ".jp2", ".jpg", ".jpeg", ".png", ".img"}
SUFFIXES |= {".asc", ".xyz", ".flt", ".bil"}


@dataclass(frozen=True)
class Location:
    """A file on disk, a member of an archive, or a URL. As text it holds no credential.

    Attributes:
        shown: How messages name it.
        address: What GDAL opens.
        local: The file on disk that holds it, if there is one.
    """

    shown: str
    address: str = field(repr=False)
    local: Path | None

    @classmethod
    def of(cls, path: "PathLike | Location") -> "Location":
        if isinstance(path, Location):
            return path
        file = Path(path).expanduser()
        # A cluster's workers have other working directories.
        return cls(str(file), str(file.absolute()), file.absolute())

    def __str__(self) -> str:
        return self.shown

    @property
    def name(self) -> str:
        return self.shown.replace(os.sep, "/").rpartition("/")[2]

    @property
    def stem(self) -> str:
        return PurePosixPath(self.name).stem

    @property
    def suffix(self) -> str:
        return PurePosixPath(self.name).suffix


Source = PathLike | Location | Sequence[PathLike | Location]


def is_path(source: object) -> TypeGuard[PathLike]:
    return isinstance(source, str | os.PathLike)


def list_files(source: Source) -> list[Location]:
    """The files that a path, a folder of tiles or a list of either stands for."""
    items = source if isinstance(source, Iterable) and not is_path(source) else [source]
    found = [location for item in items for location in _expanded(item)]
    if not found:
        raise InputError("An input is an empty list. Give a file, files or a folder of tiles.")
    return list({location.address: location for location in found}.values())


def _expanded(item: object) -> list[Location]:
    if isinstance(item, Location):
        return [item]
    if not is_path(item):
        raise InputError(
            f"An input is of type {type(item).__name__}. Give the path of a raster file or of "
            "a folder of tiles, or a list of such paths."
        )
    path = Path(item).expanduser()
    if not path.exists():
        raise InputError(f"{path} does not exist.")
    if not path.is_dir():
        return [Location.of(path)]
    tiles = [
        Location.of(tile)
        for tile in sorted(path.iterdir())
        if tile.suffix.lower() in SUFFIXES and not tile.name.startswith(".")
    ]
    if not tiles:
        raise InputError(f"{path} holds no raster ({', '.join(sorted(SUFFIXES))}).")
    return tiles
