"""The datasets that recipes and commands know by name."""

import inspect
from collections.abc import Callable
from importlib.metadata import entry_points
from pathlib import Path
from typing import TypeVar, Unpack

from nds3d_hub.datasets.base import Options, TileDataset
from nds3d_hub.errors import InputError
from nds3d_hub.outputs import PathLike
from nds3d_hub.recipe import Selection

ENTRY_POINTS = "nds3d_hub.datasets"
_DATASETS: dict[str, type[TileDataset]] = {}
Dataset = TypeVar("Dataset", bound=type[TileDataset])


def register_dataset(name: str) -> Callable[[Dataset], Dataset]:
    """Make a :class:`~nds3d_hub.datasets.TileDataset` known to recipes and to ``evaluate``.

    An installed package does the same with an entry point in the group ``nds3d_hub.datasets``.

    Args:
        name: What recipes and ``--dataset`` call it, in any case. It is also the name of its
            folder under ``--root``.

    Returns:
        A decorator that returns the class as it is.

    Raises:
        InputError: If the class is no ``TileDataset``, or another class has the name.
    """
    if not isinstance(name, str):
        raise InputError('register_dataset takes a name, as in @register_dataset("towns").')

    def register(dataset: Dataset) -> Dataset:
        if not (isinstance(dataset, type) and issubclass(dataset, TileDataset)):
            raise InputError(f"The dataset {name} must be a subclass of TileDataset.")
        # A notebook's cell that runs again defines its class anew.
        if (taken := _DATASETS.get(name.lower())) and _home(taken) != _home(dataset):
            raise InputError(f"The dataset {name} is {_home(taken)} already. Choose another name.")
        _DATASETS[name.lower()] = dataset
        return dataset

    return register


def _home(dataset: type) -> str:
    return f"{dataset.__module__}.{dataset.__qualname__}"


def dataset_class(name: str) -> type[TileDataset]:
    """The dataset of this name. Of the installed entry points, only its own is imported."""
    key = name.lower()
    if key not in _DATASETS:
        installed = {point.name.lower(): point for point in entry_points(group=ENTRY_POINTS)}
        if key not in installed:
            known = ", ".join(sorted({*_DATASETS, *installed}))
            raise InputError(
                f"There is no dataset {name}. Choose among {known}, or add yours with "
                "nds3d_hub.register_dataset."
            )
        loaded = installed[key].load()
        if key not in _DATASETS:  # Importing it may have registered it.
            register_dataset(key)(loaded)
    return _DATASETS[key]


def open_selection(selection: Selection, root: PathLike, **options: Unpack[Options]) -> TileDataset:
    """Open tiles: by default a city's, or else the test split.

    Args:
        root: The dataset's folder, or one with a folder for each dataset.
    """
    dataset = dataset_class(selection.dataset)
    folder = Path(root, selection.folder or selection.dataset.lower()).expanduser()
    # A folder that is named must be there: its parent may hold other tiles of the same dataset.
    root = folder if selection.folder or folder.is_dir() else root
    options["tiles"] = selection.tiles
    if selection.city is None:
        return dataset(root, selection.split or dataset.scored_split, **options)
    if "city" not in inspect.signature(dataset).parameters:
        raise InputError(f"{dataset.name} has no cities to choose among. Leave city out.")
    return dataset(root, selection.split, city=selection.city, **options)  # type: ignore[call-arg]
