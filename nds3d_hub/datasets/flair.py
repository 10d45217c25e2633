"""FLAIR #1."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Unpack

import numpy as np

from nds3d_hub.datasets.base import Layout, Options, TileDataset
from nds3d_hub.datasets.errors import DatasetNotFoundError
from nds3d_hub.errors import InputError
from nds3d_hub.geo.files import RasterFile
from nds3d_hub.geo.grid import Box, Floats
from nds3d_hub.outputs import PathLike
from nds3d_hub.spec import Inputs, Licence

BANDS = ("red", "green", "blue", "nir")
MERGED = {
    "building": (219, 14, 154),
    "sealed surface": (190, 190, 190),
    "bare ground": (169, 113, 1),
    "low vegetation": (150, 225, 90),
    "tree": (25, 110, 45),
    "water": (21, 83, 174),
}
# In the order of the masks' values, from 1: the merged class, and a colour.
ORIGINAL = {
    "building": ("building", (219, 14, 154)),
    "pervious surface": ("bare ground", (147, 142, 123)),
    "impervious surface": ("sealed surface", (248, 12, 0)),
    "bare soil": ("bare ground", (169, 113, 1)),
    "water": ("water", (21, 83, 174)),
    "coniferous": ("tree", (25, 74, 38)),
    "deciduous": ("tree", (70, 228, 131)),
    "brushwood": ("low vegetation", (243, 166, 13)),
    "vineyard": ("low vegetation", (102, 0, 130)),
    "herbaceous": ("low vegetation", (85, 255, 0)),
    "agricultural": ("low vegetation", (255, 243, 13)),
    "ploughed": ("bare ground", (228, 223, 124)),
    "swimming pool": ("water", (61, 230, 235)),
    "snow": (None, (255, 255, 255)),
    "clear cut": ("bare ground", (138, 179, 160)),
    "mixed": ("tree", (107, 113, 79)),
    "ligneous": ("tree", (197, 220, 66)),
    "greenhouse": ("building", (153, 153, 255)),
    "other": (None, (0, 0, 0)),
}
_IMAGE, _MASK = "IMG_{}.tif".format, "MSK_{}.tif".format


@dataclass(frozen=True)
class _MaskDecoder:
    merged: bool

    def __call__(self, file: RasterFile, box: Box) -> Floats:
        classes = np.full(256, np.nan, np.float32)
        for value, (merged, _) in enumerate(ORIGINAL.values(), start=1):
            if not self.merged:
                classes[value] = value - 1
            elif merged:
                classes[value] = list(MERGED).index(merged)
        return np.asarray(classes[file.read([0], box).clip(0, 255)])


class Flair(TileDataset):
    """FLAIR #1: patches of 512 x 512 px from all over France at 20 cm, with an nDSM.

    Files, at any depth under ``root``, paired by their number:

    * ``D034_2021/Z1_UU/img/IMG_000001.tif``: red, green, blue, near infrared, and the nDSM in
      steps of 20 cm
    * ``MSK_000001.tif``: labels, from 1 to 19

    Classes: building, sealed surface, bare ground, low vegetation, tree, water. Snow and "other"
    are not labelled.

    Splits: ``test`` is what lies under a folder with "test" in its name, as in the official
    archives, and ``train`` is the rest. :class:`TileDataset` explains the other arguments.

    Cite Garioud et al. 2022 (arXiv:2211.12979).

    Args:
        zones: Take these in place of a split: ``Z5``, ``D034`` or ``D034_2021/Z1_UU``. ``tiles``
            takes them too, beside patch numbers.
        merged: False gives FLAIR's own 19 classes, numbered from 0.
    """

    name = "FLAIR"
    default_bands = BANDS[:3]
    licence = Licence(
        name="etalab-2.0",
        terms="Etalab Open Licence 2.0, as for FLAIR. Commercial use is allowed, with credit.",
        credit="Images, height and labels: IGN, FLAIR #1 (Garioud et al. 2022).",
    )

    def __init__(
        self,
        root: PathLike = "data",
        split: str | None = "train",
        *,
        zones: str | Sequence[str] | None = None,
        merged: bool = True,
        **options: Unpack[Options],
    ) -> None:
        self.merged = merged
        palette = MERGED if merged else {name: colour for name, (_, colour) in ORIGINAL.items()}
        self.classes = self.averaged_classes = tuple(palette)
        self.class_colours = tuple(palette.values())
        if zones is not None:
            if options.get("tiles") is not None:
                raise InputError("Give zones or tiles, not both.")
            options["tiles"] = zones
        super().__init__(root, split, **options)

    @cached_property
    def _folders(self) -> dict[str, tuple[str, ...]]:
        """For each patch, the folders from ``root`` down to its zone."""
        numbers = filter(None, (re.fullmatch(r"IMG_(\d+)\.tif", name) for name in self.index))
        top = Path(self.root.resolve().name)
        return {
            number[1]: (top / self.index[number[0]][0].relative_to(self.root)).parts[:-2]
            for number in sorted(numbers, key=lambda number: number[1])
        }

    @property
    def present(self) -> list[str]:
        return list(self._folders)

    @property
    def how_to_get(self) -> str:
        return "Unpack the image and label archives of FLAIR #1 there."

    def _zones(self, tiles: Iterable[str]) -> list[str]:
        return sorted({"/".join(self._folders[tile][-2:]) for tile in tiles})

    @property
    def city(self) -> str:
        found = (re.search(r"\bD0*(\w+?)[_/]", zone) for zone in self._zones(self.tiles))
        numbers = sorted({match[1] for match in found if match})
        if not numbers:
            return "France"
        return f"France, department{'s' * (len(numbers) > 1)} {', '.join(numbers)}"

    def _split(self, split: str | None) -> Iterable[str]:
        if split not in ("train", "test"):
            raise InputError(f"FLAIR has the splits train and test, not {split}.")
        chosen = [
            tile
            for tile, folders in self._folders.items()
            if any(re.search(r"(^|_)test$", name) for name in folders) == (split == "test")
        ]
        return chosen or self._refuse(f"{split} split")

    def _named(self, name: str) -> Iterable[str]:
        if number := re.fullmatch(r"(?:IMG_)?(\d+)(?:\.tif)?", name.strip()):
            return [number[1].zfill(6)]
        # Z1 stands for Z1_UU, but not for Z12_UU.
        pattern = "/".join(f"{re.escape(part)}(_[^/]*)?" for part in name.strip().split("/"))
        zone = re.compile(f"(^|/){pattern}(/|$)", re.IGNORECASE)
        chosen = [tile for tile, folders in self._folders.items() if zone.search("/".join(folders))]
        return chosen or self._refuse(f"zone {name}")

    def _refuse(self, what: str) -> list[str]:
        zones = self._zones(self.present)
        raise DatasetNotFoundError(
            f"FLAIR in {self.root} has no {what}. Choose among its {len(zones)} zones, such as "
            f"{', '.join(zones[:8])}."
        )

    def layout(self, inputs: Inputs, eroded: bool | None) -> Layout:
        if others := set(inputs.bands) - set(BANDS):
            raise InputError(f"FLAIR has {', '.join(BANDS)}, but no {', '.join(sorted(others))}.")
        options = {"bands": (*BANDS, "ndsm"), "decode_labels": _MaskDecoder(self.merged)}
        layout = Layout({"image": _IMAGE, "labels": _MASK}, options)
        if inputs.height:
            layout.options["height_unit"] = 0.2
        if inputs.height == "sdsm":
            layout.notes.append("There is no DSM here, so the nDSM stands in for it.")
        return layout

    def notes(self, layout: Layout) -> tuple[str, ...]:
        zones = self._zones(self.tiles)
        where = ", ".join(zones) if len(zones) <= 12 else f"{len(zones)} zones"
        # The smaller official split has 15,700 patches.
        part = "This is an excerpt of FLAIR" if len(self.tiles) < 15_000 else "FLAIR"
        return f"{part}: {len(self.tiles):,} patches of {where}.", *layout.notes
