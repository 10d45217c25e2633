"""A raster of labels: class numbers, a building mask, or the colours of ISPRS."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from nds3d_hub.classes import BACKGROUND, BUILDING, ISPRS, unnamed
from nds3d_hub.errors import InputError
from nds3d_hub.geo.files import RasterFile, opened
from nds3d_hub.geo.grid import Box, Floats
from nds3d_hub.geo.layer import Decoder
from nds3d_hub.spec import NO_DATA

Names = Sequence[str] | Mapping[int, str]
SCAN_PX = 2048


def decode_palette(file: RasterFile, box: Box) -> Floats:
    """Class numbers from label colours. Black, like any colour off the palette, is no label."""
    if file.count < 3:
        raise InputError(f"{file.path} has {file.count} band(s), but ISPRS labels are RGB.")
    classes = np.full((2, 2, 2), np.nan, np.float32)
    for number, colour in enumerate(ISPRS.values()):
        classes[tuple(value // 255 for value in colour)] = number
    # The labels of some tiles are slightly off the palette.
    red, green, blue = (file.read([0, 1, 2], box) > 127).view(np.uint8)
    return np.asarray(classes[red, green, blue][None])


@dataclass(frozen=True)
class _Numbers:
    """The class of each stored value. Any other value is no label."""

    classes: Mapping[int, int]

    def __call__(self, file: RasterFile, box: Box) -> Floats:
        stored = file.numbers(box)
        numbers = np.full_like(stored, np.nan)
        for value, number in self.classes.items():
            numbers[stored == value] = number
        return numbers


def _values(files: Sequence[RasterFile]) -> list[int]:
    values: set[float] = set()
    for file in files:
        for box in file.grid.box.tiles(SCAN_PX):
            stored = file.numbers(box)
            values.update(np.unique(stored[np.isfinite(stored) & (stored >= 0)]).tolist())
            if len(values) > NO_DATA or not all(value.is_integer() for value in values):
                raise InputError(
                    f"{file.path} does not hold class numbers: its values are fractions, or more "
                    f"than {NO_DATA}. If it was resampled, do that again with nearest neighbour."
                )
    return sorted(map(int, values))


def _check_palette(file: RasterFile) -> None:
    for box in file.grid.box.tiles(SCAN_PX):
        colours = file.read([0, 1, 2], box)
        magenta = (colours[0] > 127) & (colours[1] <= 127) & (colours[2] > 127)
        if (((colours > 40) & (colours < 215)).any(axis=0) | magenta).mean() > 0.02:
            raise InputError(
                f"{file.path} has colours that are not those of the ISPRS benchmark. Save the "
                "labels as one band of class numbers."
            )


def _is_grey(file: RasterFile) -> bool:
    windows = (file.read([0, 1, 2], box) for box in file.grid.box.tiles(SCAN_PX))
    return all((colours == colours[0]).all() for colours in windows)


def _tagged_names(file: RasterFile) -> dict[int, str]:
    with opened(file.path) as source:
        tags = source.tags(1)
    return {n: tags[f"CLASS_{n}"] for n in range(NO_DATA) if f"CLASS_{n}" in tags}


def read_legend(
    files: Sequence[RasterFile], given: Names | None
) -> tuple[tuple[str, ...], Decoder, bool]:
    """The classes, how to decode them, and whether the files mark nothing but footprints."""
    if not all(file.count < 3 or _is_grey(file) for file in files):
        for file in files:
            _check_palette(file)
        return tuple(ISPRS), decode_palette, False
    values = _values(files)
    named = dict(given if isinstance(given, Mapping) else enumerate(given or ()))
    named = named or _tagged_names(files[0])
    if named:
        if others := [value for value in values if value not in named and value != NO_DATA]:
            raise InputError(
                f"{files[0].path} holds the value {others[0]}, which has no class. Name each "
                "value, for example --classes 1=road,2=building, or tag it as nodata."
            )
    elif values in ([0, 1], [0, 1, NO_DATA], [0, NO_DATA]):
        named = {0: BACKGROUND, values[1]: BUILDING}
    elif (len(values) == 1 and values[0]) or values == [1, NO_DATA]:
        return (BACKGROUND, BUILDING), _Numbers({values[0]: 1}), True
    else:
        named = {value: unnamed(value) for value in values if value != NO_DATA}
    classes = tuple(dict.fromkeys(filter(None, named.values())))
    numbers = {value: classes.index(name) for value, name in named.items() if name}
    return classes, _Numbers(numbers), False
