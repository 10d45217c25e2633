"""FLAIR #1."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Unpack

import numpy as np

from nds3d_hub.datasets.base import Layout, Options, TileDataset
from nds3d_hub.datasets.errors import DatasetNotFoundError
from nds3d_hub.datasets.licences import FLAIR
from nds3d_hub.datasets.scenes import ScoringRules
from nds3d_hub.datasets.selection import register_dataset
from nds3d_hub.errors import DatasetError, InputError
from nds3d_hub.labels.polygons import no_labels
from nds3d_hub.outputs import PathLike
from nds3d_hub.raster.files import RasterFile, describe
from nds3d_hub.raster.grid import Box, Floats
from nds3d_hub.spec import Inputs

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
# Folders that say what kind of file they hold, and not where it lies.
_KINDS = ("img", "msk", "aerial", "labels")
_TEST_FOLDER = re.compile(r"(^|[_-])test$", re.IGNORECASE)
_OFFICIAL_TEST_FOLDER = re.compile(r"flair[#_]\d(_aerial|_labels)?[_-]test", re.IGNORECASE)


# How IGN scores FLAIR #1, in its repository IGNF/FLAIR-1.
PROTOCOLS = {
    "ign15": ScoringRules(
        "IGN's protocol with 15 classes. Pixels that are labelled or mapped as clear cut, mixed, "
        "ligneous or other are not scored. A class that does not occur counts as 0 in the means.",
        left_out=("clear cut", "mixed", "ligneous", "other"),
        absent_is_zero=True,
    ),
    "ign13": ScoringRules(
        "IGN's protocol with 13 classes. FLAIR's classes 13 to 19 count as other, which the means "
        "leave out.",
        as_other=tuple(ORIGINAL)[12:18],
    ),
}


@dataclass(frozen=True)
class _MaskDecoder:
    """Holds the class of each of the masks' values from 1, or NaN."""

    numbers: tuple[float, ...]

    def __call__(self, file: RasterFile, box: Box) -> Floats:
        classes = np.full(256, np.nan, np.float32)
        classes[1 : len(self.numbers) + 1] = self.numbers
        return np.asarray(classes[file.read([0], box).clip(0, 255)])


@register_dataset("flair")
class Flair(TileDataset):
    """FLAIR #1: patches of 512 x 512 px from all over France at 20 cm, with an nDSM.

    Files, at any depth under ``root``, paired by their number:

    * ``IMG_000001.tif``: red, green, blue, near infrared, and the nDSM in steps of 20 cm
    * ``MSK_000001.tif``: labels, from 1 to 19. In a folder without any, every label is 255

    Both of IGN's layouts are read: ``train-val/D034_2021/aerial/Z1_UU/`` beside ``flair#1-test``
    and ``flair#2-test``, and the older ``flair_aerial_train/D034_2021/Z1_UU/img/``.

    Classes: building, sealed surface, bare ground, low vegetation, tree, water. Snow and "other"
    are not labelled.

    Splits: ``test`` is what lies under a folder whose name ends in "test", as in the official
    archives, and ``train`` is the rest. The excerpt of Hérault, which alone has a zone Z0, is
    tested on Z5.

    Cite Garioud et al. 2022 (arXiv:2211.12979).

    Args:
        root: A folder that holds the unpacked archives, at any depth.
        split: ``train`` or ``test``.
        zones: Take these in place of a split: ``Z5``, ``D034``, ``D034_2021/Z1_UU`` or
            ``flair#1-test``. ``tiles`` takes them too, beside patch numbers.
        merged: False gives FLAIR's own 19 classes, numbered from 0.
        protocol: ``ign15`` or ``ign13`` gives the classes and the scoring of IGN's own code, or of
            its challenge. Recipes and commands name these ``flair-ign15`` and ``flair-ign13``.
        options: As for :class:`TileDataset`.

    Raises:
        DatasetNotFoundError: The folder lacks the dataset, or a file of a chosen tile.
        InputError: The dataset has no such split, tile, band, height or protocol.
    """

    name = "FLAIR"
    default_bands = BANDS[:3]
    licence = FLAIR
    default_protocol: str | None = None

    def __init__(
        self,
        root: PathLike = "data",
        split: str | None = "train",
        *,
        zones: str | Sequence[str] | None = None,
        merged: bool = True,
        protocol: str | None = None,
        **options: Unpack[Options],
    ) -> None:
        protocol = protocol or self.default_protocol
        if protocol and protocol not in PROTOCOLS:
            raise InputError(f"FLAIR has the protocols {' and '.join(PROTOCOLS)}, not {protocol}.")
        self.protocol = PROTOCOLS[protocol] if protocol else None
        self.merged = merged and not protocol
        self._choose_classes()
        if zones is not None:
            if options.get("tiles") is not None:
                raise InputError("Give zones or tiles, not both.")
            options["tiles"] = zones
        super().__init__(root, split, **options)

    def _choose_classes(self) -> None:
        rules = self.protocol or ScoringRules("")
        own = {name: colour for name, (_, colour) in ORIGINAL.items() if name not in rules.as_other}
        palette = MERGED if self.merged else own
        self.classes, self.class_colours = tuple(palette), tuple(palette.values())
        apart = (*rules.left_out, "other") if self.protocol else ()
        self.averaged_classes = tuple(name for name in palette if name not in apart)
        numbers = {name: n for n, name in enumerate(palette) if name not in rules.left_out}
        meanings = (
            merged if self.merged else "other" if name in rules.as_other else name
            for name, (merged, _) in ORIGINAL.items()
        )
        self._decoder = _MaskDecoder(tuple(numbers.get(name or "", np.nan) for name in meanings))

    @cached_property
    def _folders(self) -> dict[str, tuple[str, ...]]:
        """For each patch, the folders from ``root`` down to its zone."""
        numbers = filter(None, (re.fullmatch(r"IMG_(\d+)\.tif", name) for name in self.index))
        root = self.root.resolve()
        # A root that lies inside an official test folder is test ground too.
        top = [*filter(_OFFICIAL_TEST_FOLDER.fullmatch, root.parent.parts), root.name]
        folders = {}
        for number in sorted(numbers, key=lambda number: number[1]):
            below = self.index[number[0]][0].relative_to(self.root).parent.parts
            folders[number[1]] = tuple(name for name in (*top, *below) if name not in _KINDS)
        return folders

    def _pick(self, paths: list[Path]) -> Path:
        zones = {
            next(name for name in path.absolute().parts[-2::-1] if name not in _KINDS)
            for path in paths
        }
        if len(zones) > 1:
            raise DatasetError(
                f"{paths[0]} and {paths[-1]} have one number, but lie in different zones. Give the "
                "folder of one of them as the root."
            )
        return paths[0]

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
        folders = self._folders
        tested = {tile for tile in folders if any(map(_TEST_FOLDER.search, folders[tile]))}
        if not tested and any(names[-2:] == ("D034", "Z0") for names in folders.values()):
            tested = {tile for tile in folders if folders[tile][-2:] == ("D034", "Z5")}
        chosen = [tile for tile in folders if (tile in tested) == (split == "test")]
        return chosen or self._refuse(f"{split} split")

    def validation_tiles(self) -> Sequence[str]:
        """Whole departments, or in a single one whole zones: a zone's patches adjoin."""
        for level in (slice(-2, -1), slice(-2, None)):
            groups = sorted({self._folders[tile][level] for tile in self.tiles})
            if len(groups) > 1:
                chosen = set(groups[::-5])
                return [tile for tile in self.tiles if self._folders[tile][level] in chosen]
        raise InputError(
            f"These patches of FLAIR all lie in {self._zones(self.tiles)[0]}, so none is apart "
            "from the others. Name the patches to validate on with val_tiles."
        )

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
        self.check_inputs(inputs, BANDS)
        options = {"bands": (*BANDS, "ndsm"), "decode_labels": self._decoder}
        layout = Layout({"image": _IMAGE, "labels": _MASK}, options)
        if not self._labelled:
            del layout.files["labels"]
            layout.notes.append("There are no masks here, so no pixel is labelled.")
        if inputs.height:
            layout.options["height_unit"] = 0.2
        if inputs.height == "sdsm":
            layout.notes.append("There is no DSM here, so the nDSM stands in for it.")
        return layout

    @cached_property
    def _labelled(self) -> bool:
        return any(_MASK(tile) in self.index for tile in self._folders)

    def tile_options(self, tile: str, paths: dict[str, Path]) -> dict[str, Any]:
        if self._labelled:
            return {}
        return {"labels": no_labels(describe(paths["image"]).grid, f"{self.root}, without masks,")}

    def notes(self, layout: Layout) -> tuple[str, ...]:
        zones = self._zones(self.tiles)
        where = ", ".join(zones) if len(zones) <= 12 else f"{len(zones)} zones"
        # The smaller official split has 15,700 patches.
        part = "This is an excerpt of FLAIR" if len(self.tiles) < 15_000 else "FLAIR"
        return f"{part}: {len(self.tiles):,} patches of {where}.", *layout.notes


class _UnderProtocol(Flair):
    """Under its own name it still lies in the folder ``flair``."""

    def __init__(self, root: PathLike = "data", *args: Any, **options: Any) -> None:
        folder = Path(root, "flair").expanduser()
        super().__init__(folder if folder.is_dir() else root, *args, **options)


@register_dataset("flair-ign15")
class _FlairIgn15(_UnderProtocol):
    default_protocol = "ign15"


@register_dataset("flair-ign13")
class _FlairIgn13(_UnderProtocol):
    default_protocol = "ign13"
