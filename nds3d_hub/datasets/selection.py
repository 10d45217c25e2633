"""From a recipe's words to a dataset."""

from pathlib import Path
from typing import Unpack

from nds3d_hub.datasets.base import Options, TileDataset
from nds3d_hub.datasets.flair import Flair
from nds3d_hub.datasets.potsdam import Potsdam
from nds3d_hub.datasets.urban3d import Urban3D
from nds3d_hub.datasets.vaihingen import Vaihingen
from nds3d_hub.errors import InputError
from nds3d_hub.outputs import PathLike
from nds3d_hub.recipe import Selection

_DATASETS: dict[str, type[TileDataset]] = {
    "vaihingen": Vaihingen,
    "potsdam": Potsdam,
    "flair": Flair,
}


def open_selection(selection: Selection, root: PathLike, **options: Unpack[Options]) -> TileDataset:
    """Open tiles. ``root`` is the dataset's folder, or one with a folder for each dataset."""
    folder = Path(root, selection.dataset).expanduser()
    root = folder if folder.is_dir() else root
    options["tiles"] = selection.tiles
    if selection.dataset == "urban3d":
        return Urban3D(root, selection.split, city=selection.city, **options)
    if selection.city:
        raise InputError("Only Urban3D has several cities. Leave city out.")
    return _DATASETS[selection.dataset](root, selection.split or "test", **options)
