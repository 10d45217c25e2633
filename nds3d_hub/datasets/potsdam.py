"""ISPRS Potsdam."""

import re
from typing import ClassVar

from nds3d_hub.datasets.base import Layout
from nds3d_hub.datasets.isprs import FileName, Isprs
from nds3d_hub.datasets.selection import register_dataset
from nds3d_hub.errors import InputError
from nds3d_hub.spec import Inputs, Licence

_TRAIN = (
    *(f"{row}_{column}" for row in (2, 3, 4, 5) for column in (10, 11, 12)),
    *(f"{row}_{column}" for row in (6, 7) for column in range(7, 13)),
)
_TEST = (
    *(f"{row}_{column}" for row in (2, 3) for column in (13, 14)),
    *(f"{row}_{column}" for row in (4, 5, 6) for column in (13, 14, 15)),
    "7_13",
)
_VAL = ("2_11", "4_10", "5_11", "7_8")
# In order of preference.
_PRODUCTS = {
    "RGBIR": ("red", "green", "blue", "nir"),
    "RGB": ("red", "green", "blue"),
    "IRRG": ("nir", "red", "green"),
}


def _top(ending: str) -> FileName:
    return f"top_potsdam_{{}}_{ending}.tif".format


def _height(ending: str) -> FileName:
    # Height files pad their numbers with zeros.
    return lambda tile: "dsm_potsdam_{:0>2}_{:0>2}".format(*tile.split("_")) + ending


@register_dataset("potsdam")
class Potsdam(Isprs):
    """The Potsdam benchmark: 38 tiles of 6000 x 6000 px of a German city at 5 cm, with a DSM.

    Files, at any depth under ``root``:

    * ``top_potsdam_2_10_RGBIR.tif``, or else ``..._RGB.tif`` or ``..._IRRG.tif``
    * ``dsm_potsdam_02_10.tif``: the surface in metres
    * ``dsm_potsdam_02_10_normalized_lastools.jpg``: the nDSM in decimetres. Without it the
      terrain is estimated
    * ``top_potsdam_2_10_label.tif`` and ``..._label_noBoundary.tif``: labels

    Public copies of the IRRG files hold near infrared, green and blue. With only those files,
    green and blue stand in for red and green, and the protocol of a score says so.

    Classes: impervious surface, building, low vegetation, tree, car, clutter.

    Splits: the official ``train`` (24 tiles) and ``test`` (14); and ``train`` divided by us into
    ``train20`` and ``val``. It takes and raises what :class:`TileDataset` does.

    Cite Rottensteiner et al. 2012 (doi:10.5194/isprsannals-I-3-293-2012).
    """

    name = "Potsdam"
    official_gsd_m = 0.05
    excerpt_note = (
        "In the copy of Paoletti et al. (2020) each band is contrast-stretched, which makes it a "
        "hard colour shift, and leafless trees are mostly missing from the height."
    )
    splits: ClassVar = {
        "train": _TRAIN,
        "test": _TEST,
        "train20": tuple(tile for tile in _TRAIN if tile not in _VAL),
        "val": _VAL,
    }
    licence = Licence(
        name="isprs-research-only",
        terms="Research only, as for the ISPRS Potsdam benchmark. No commercial use.",
        credit="Images and DSM: BSF Swissphoto. Labels: ISPRS WG III/4.",
    )

    @property
    def present(self) -> list[str]:
        return [
            tile
            for tile in _TRAIN + _TEST
            if any(_top(product)(tile) in self.index for product in _PRODUCTS)
        ]

    def _tile_name(self, tile: str) -> str:
        name = re.sub(r"(?<!\d)0", "", tile.strip())
        if name not in _TRAIN + _TEST:
            raise InputError(f'Potsdam has no tile {tile}. Tiles are named like "2_10", as text.')
        return name

    def layout(self, inputs: Inputs, eroded: bool | None) -> Layout:
        self.check_inputs(inputs, _PRODUCTS["RGBIR"])
        needed = set() if inputs.optional else set(inputs.bands)
        fitting = [name for name, bands in _PRODUCTS.items() if needed <= set(bands)]
        # One product serves all tiles, since they share one colour match.
        product = max(fitting, key=lambda name: self.count(_top(name)))
        layout = Layout({"image": _top(product)}, {"bands": _PRODUCTS[product]})
        if product == "IRRG" and {"red", "green"} & set(inputs.bands):
            layout.notes.append(
                "Only the IRRG files are here, whose public copies hold NIR, green and blue: "
                "green and blue stand in for red and green."
            )
        self.add_height(layout, inputs, _height(".tif"), _height("_normalized_lastools.jpg"))
        self.add_labels(layout, eroded, _top("label"), _top("label_noBoundary"))
        return layout
