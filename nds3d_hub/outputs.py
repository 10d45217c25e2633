"""Writing files so that a failure leaves nothing under the final name."""

import os
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from nds3d_hub.errors import InputError, OutputError

PathLike = str | os.PathLike[str]

SCRATCH = ".nds3d-"
GEOTIFF, GEOPACKAGE, PNG, HTML = (".tif", ".tiff"), (".gpkg",), (".png",), (".html", ".htm")


def named_as(path: PathLike, endings: Sequence[str]) -> Path:
    """An output's path, unless its name promises another format than it will hold."""
    file = Path(path).expanduser()
    if file.suffix.lower() not in endings:
        raise InputError(f"{file} is written in the format {endings[0]}. End its name in that.")
    return file


def check_outputs(paths: Iterable[Path], overwrite: bool, inputs: Iterable[Path] = ()) -> None:
    """Refuse, before any work is done, outputs that would replace a file or one another."""
    sources = {path.resolve() for path in inputs}
    seen: set[Path] = set()
    for path in paths:
        if path.resolve() in sources:
            raise OutputError(f"{path} is one of the inputs. Choose another name for the output.")
        if path.resolve() in seen:
            raise OutputError(f"{path} is named for two outputs. Give each its own name.")
        if path.is_dir():
            raise OutputError(f"{path} is a folder. Name a file to write.")
        if path.exists() and not overwrite:
            raise OutputError(f"{path} exists. Choose another name, or pass --overwrite.")
        seen.add(path.resolve())


@contextmanager
def _scratch(path: Path) -> Iterator[Path]:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=SCRATCH, dir=path.parent) as folder:
            yield Path(folder)
    except OSError as error:
        raise OutputError(f"Cannot write {path}: {error.strerror or error}.") from error


def check_writable(path: Path) -> None:
    """Refuse now a place that could not be written after hours of work."""
    with _scratch(path):
        pass


@contextmanager
def staged(path: Path) -> Iterator[Path]:
    """Yield a path in a scratch folder beside ``path``, and move the file there on success."""
    with _scratch(path) as folder:
        yield folder / path.name
        (folder / path.name).replace(path)


def write_bytes(path: Path, content: bytes) -> None:
    """Write a whole file, or nothing."""
    with staged(path) as draft:
        draft.write_bytes(content)
