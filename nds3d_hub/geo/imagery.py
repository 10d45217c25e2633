"""The image of a scene: its files, and their bands by name."""

from collections.abc import Sequence
from functools import cached_property

from nds3d_hub.errors import InputError, MissingInputError
from nds3d_hub.geo.bands import (
    RGB,
    ask_for_bands,
    colour_bands,
    looks_like_false_colour,
    name_bands,
)
from nds3d_hub.geo.decode import ImageDecoder, Names
from nds3d_hub.geo.files import RasterFile
from nds3d_hub.geo.layer import Layer
from nds3d_hub.geo.survey import check_size, survey
from nds3d_hub.spec import Inputs


class Imagery:
    """The tiles of one image.

    Attributes:
        names: Each file's bands. A name is empty where neither the user nor the file says it.
    """

    def __init__(
        self, files: list[RasterFile], given: Sequence[str] | None, max_side_px: int
    ) -> None:
        self.files, self.max_side_px = files, max_side_px
        self.names = {file.path: name_bands(file, given) for file in files}
        for file in files:
            if not colour_bands(self.names[file.path]):
                raise InputError(f"{file.path} holds no colour band. Give a height as ndsm or dsm.")
            if file.dtype != files[0].dtype:
                raise InputError(
                    f"{files[0].path} is {files[0].dtype} but {file.path} is {file.dtype}. The "
                    "tiles of one image must be stored alike."
                )
        self._unnamed = [file for file in files if not any(colour_bands(self.names[file.path]))]

    @property
    def bands(self) -> tuple[str, ...]:
        """The bands that every tile holds."""
        return _common(self._completed)

    @property
    def named_bands(self) -> tuple[str, ...]:
        """Those of them that are known without a look at the pixels."""
        return _common(self.names)

    def find(self, name: str) -> list[tuple[RasterFile, int]]:
        """The files that have a band of this name, each with its number."""
        holding = [file for file in self.files if name in self.names[file.path]]
        return [(file, self.names[file.path].index(name)) for file in holding]

    def open(self, inputs: Inputs, has_height: bool) -> tuple[Layer, tuple[str, ...]]:
        """The layer of the bands that are wanted and there, and their names.

        With no band wanted the layer has one channel, which only says where there is data.
        """
        if not inputs.bands:
            return Layer(self.files, ImageDecoder(self.names, ()), 1), ()
        others = [name for name in inputs.bands if name not in RGB]
        if self._unnamed and others and not inputs.optional:
            count = len(colour_bands(self.names[self._unnamed[0].path]))
            raise ask_for_bands(
                self._unnamed[0], count, f", and the model needs {', '.join(others)}"
            )
        wanted = inputs.bands
        if inputs.optional:
            wanted = tuple(name for name in wanted if name in self.bands) or wanted
        for file in self.files:
            held = tuple(filter(None, colour_bands(self._completed[file.path])))
            if missing := [name for name in wanted if name not in held]:
                needs = "takes only" if inputs.optional else "also needs"
                raise MissingInputError(
                    f"{file.path} holds {', '.join(held)}, but the model {needs} "
                    f"{', '.join(missing)}.",
                    held,
                    has_height,
                )
        return Layer(self.files, ImageDecoder(self._completed, wanted), len(wanted)), wanted

    @cached_property
    def _completed(self) -> Names:
        """Three bands without names are true colour, unless their pixels say otherwise."""
        if not self._unnamed:
            return self.names
        for file in self._unnamed:
            if (count := len(colour_bands(self.names[file.path]))) != 3:
                raise ask_for_bands(file, count)
        assumed = {file.path: RGB + self.names[file.path][3:] for file in self._unnamed}
        layer = Layer(self._unnamed, ImageDecoder(assumed, RGB), 3)
        check_size(layer, layer.grid, self.max_side_px)
        pixels = survey(layer, layer.grid).pixels
        if pixels.size and looks_like_false_colour(pixels):
            raise ask_for_bands(self._unnamed[0], 3, ", and they look like false colour")
        return {**self.names, **assumed}


def _common(names: Names) -> tuple[str, ...]:
    first, *others = names.values()
    return tuple(n for n in colour_bands(first) if n and all(n in each for each in others))
