"""The image of a scene: its bands by name, on a scale of 0 to 255."""

from collections.abc import Sequence
from pathlib import Path

from nds3d_hub.errors import InputError, MissingInputError
from nds3d_hub.geo.bands import RGB, ask_for_bands, looks_like_false_colour
from nds3d_hub.geo.decode import ImageDecoder
from nds3d_hub.geo.files import RasterFile
from nds3d_hub.geo.layer import Layer
from nds3d_hub.geo.survey import check_size, survey

Names = dict[Path, tuple[str, ...]]


def colour_bands(names: Sequence[str]) -> tuple[str, ...]:
    """The names of the bands that hold neither transparency nor height."""
    return tuple(name for name in names if name not in ("alpha", "ndsm"))


def open_image(
    files: list[RasterFile],
    names: Names,
    wanted: tuple[str, ...] | None,
    has_height: bool,
    max_side_px: int,
) -> tuple[Layer, tuple[str, ...]]:
    """The layer of the ``wanted`` bands, or of all for None, and their names.

    With no band wanted the layer has one channel, which only says where there is data.
    """
    for file in files:
        if not colour_bands(names[file.path]):
            raise InputError(f"{file.path} holds no colour band. Give a height as ndsm or dsm.")
        if file.dtype != files[0].dtype:
            raise InputError(
                f"{files[0].path} is {files[0].dtype} but {file.path} is {file.dtype}. The tiles "
                "of one image must be stored alike."
            )
    unnamed = [file for file in files if not any(colour_bands(names[file.path]))]
    if unnamed and wanted != ():
        names = names | _assume_rgb(unnamed, names, wanted, max_side_px)
    if wanted is None:
        wanted = tuple(filter(None, colour_bands(names[files[0].path])))
    for file in files:
        held = tuple(filter(None, colour_bands(names[file.path])))
        if missing := [name for name in wanted if name not in held]:
            raise MissingInputError(
                f"{file.path} holds {', '.join(held)}, but the model also needs "
                f"{', '.join(missing)}.",
                held,
                has_height,
            )
    return Layer(files, ImageDecoder(names, wanted), max(len(wanted), 1)), wanted


def _assume_rgb(
    files: list[RasterFile], names: Names, wanted: tuple[str, ...] | None, max_side_px: int
) -> Names:
    for file in files:
        if (count := len(colour_bands(names[file.path]))) != 3:
            raise ask_for_bands(file, count)
    if others := [name for name in wanted or () if name not in RGB]:
        raise ask_for_bands(files[0], 3, f", and the model needs {', '.join(others)}")
    assumed = {file.path: RGB + names[file.path][3:] for file in files}
    layer = Layer(files, ImageDecoder(assumed, RGB), 3)
    check_size(layer, layer.grid, max_side_px)
    pixels = survey(layer, layer.grid).pixels
    if pixels.size and looks_like_false_colour(pixels):
        raise ask_for_bands(files[0], 3, ", and they look like false colour")
    return assumed
