"""ISPRS Vaihingen."""

import re
from pathlib import Path
from typing import ClassVar

from nds3d_hub.datasets.base import Layout
from nds3d_hub.datasets.isprs import Isprs
from nds3d_hub.datasets.selection import register_dataset
from nds3d_hub.errors import InputError
from nds3d_hub.spec import Inputs, Licence

_TRAIN = (1, 3, 5, 7, 11, 13, 15, 17, 21, 23, 26, 28, 30, 32, 34, 37)
_TEST = (2, 4, 6, 8, 10, 12, 14, 16, 20, 22, 24, 27, 29, 31, 33, 35, 38)
_VAL = (5, 15, 21, 30)
_IMAGE = "top/top_mosaic_09cm_area{}.tif".format


@register_dataset("vaihingen")
class Vaihingen(Isprs):
    """The Vaihingen benchmark: 33 areas of a small German town at 9 cm, with a DSM.

    Files, at any depth under ``root``:

    * ``top/top_mosaic_09cm_area{N}.tif``: near infrared, red and green
    * ``dsm_09cm_matching_area{N}.tif``: the surface in metres. No terrain model exists
    * ``dsm_09cm_matching_area{N}_normalized.jpg``: Gerke's nDSM, optional. Without it the
      terrain is estimated
    * ``top_mosaic_09cm_area{N}.tif`` outside ``top``, and ``..._noBoundary.tif``: labels

    Classes: impervious surface, building, low vegetation, tree, car, clutter.

    Splits: the official ``train`` (16 areas) and ``test`` (17); and ``train`` divided into
    ``train12`` and ``val`` (5, 15, 21, 30). It takes and raises what :class:`TileDataset` does.

    Cite Rottensteiner et al. 2012 (doi:10.5194/isprsannals-I-3-293-2012) and Cramer 2010.
    """

    name = "Vaihingen"
    official_gsd_m = 0.09
    excerpt_note = "Parts of each area may be missing, and the scale of the DSM approximate."
    splits: ClassVar = {
        "train": tuple(map(str, _TRAIN)),
        "test": tuple(map(str, _TEST)),
        "train12": tuple(str(area) for area in _TRAIN if area not in _VAL),
        "val": tuple(map(str, _VAL)),
    }
    licence = Licence(
        name="isprs-research-only",
        terms="Research only, as for the ISPRS Vaihingen benchmark. No commercial use.",
        credit="Images and DSM: DGPF (Cramer 2010). Labels: ISPRS WG III/4.",
    )

    @property
    def present(self) -> list[str]:
        return [str(area) for area in sorted(_TRAIN + _TEST) if _IMAGE(area) in self.index]

    def _key(self, path: Path) -> str:
        # Labels are named like the images. Only the folder tells them apart.
        return f"top/{path.name}" if path.parent.name.lower() == "top" else path.name

    def _tile_name(self, tile: str) -> str:
        number = re.fullmatch(r"(?:area)?(\d+)", tile.strip())
        if not number or int(number[1]) not in _TRAIN + _TEST:
            areas = ", ".join(map(str, sorted(_TRAIN + _TEST)))
            raise InputError(f"Vaihingen has no area {tile}. Its areas are {areas}.")
        return str(int(number[1]))

    def layout(self, inputs: Inputs, eroded: bool | None) -> Layout:
        self.check_inputs(inputs, self.default_bands)
        layout = Layout({"image": _IMAGE}, {"bands": self.default_bands})
        self.add_height(
            layout,
            inputs,
            dsm="dsm_09cm_matching_area{}.tif".format,
            ndsm="dsm_09cm_matching_area{}_normalized.jpg".format,
        )
        self.add_labels(
            layout,
            eroded,
            full="top_mosaic_09cm_area{}.tif".format,
            no_boundary="top_mosaic_09cm_area{}_noBoundary.tif".format,
        )
        return layout
