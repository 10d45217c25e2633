"""Recipes: everything that decides a checkpoint, read from TOML."""

import difflib
import itertools
import re
import tomllib
from collections.abc import Iterable, Mapping
from functools import cache, reduce
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import Field, ValidationError, model_validator

from nds3d_hub.errors import RecipeError
from nds3d_hub.outputs import PathLike
from nds3d_hub.spec import (
    Architecture,
    Encoder,
    HeightKind,
    Inputs,
    Name,
    Record,
    Share,
    Terrain,
    explain,
    predicts_height,
)

FOLDER = Path(__file__).with_name("recipes")
Table = dict[str, Any]


class Selection(Record):
    """Tiles of a dataset: a list, a split, or for Urban3D a city.

    Attributes:
        dataset: Its registered name.
        folder: Its folder under the root, if that has another name than the dataset.
    """

    dataset: str
    folder: str | None = None
    tiles: tuple[int | str, ...] | None = None
    split: str | None = None
    city: str | None = None


class Augmentation(Record):
    """Random changes to a training crop. The default changes nothing.

    Attributes:
        turn: ``quarter`` for the eight flips and quarter turns, ``any`` for flips and any angle.
        scale: The range of magnification.
        stretch: Whether each direction has its own magnification.
        colour: The strength of changes to gain, offset, gamma and saturation; 1 is moderate.
        band_mix: The chance of blending the second band with the third, as other cameras do.
        blur: The chance of losing resolution, by a factor of 1.3 to 2.5.
        image_dropout: The chance of a blank image, so that the height must carry.
        height_scale: Heights are multiplied by up to exp(+-height_scale).
        bare_trees: The chance that trees lose height, as they do without leaves.
        flat_ground: The chance that sealed ground and low vegetation lie at exactly 0, as they
            do over a measured terrain.
        coarse_height: The chance that the height alone is 1.5 to 5 times coarser and up to 3 px
            off, as one from another survey is.
        grey_roofs: The chance that buildings lose their colour and change their brightness, as
            roofs do from region to region.
    """

    turn: Literal["none", "quarter", "any"] = "none"
    scale: tuple[float, float] = (1.0, 1.0)
    stretch: bool = False
    colour: float = Field(default=0, ge=0, le=5)
    band_mix: Share = 0
    blur: Share = 0
    image_dropout: Share = 0
    height_scale: float = Field(default=0, ge=0, le=2)
    bare_trees: Share = 0
    flat_ground: Share = 0
    coarse_height: Share = 0
    grey_roofs: Share = 0

    @model_validator(mode="after")
    def _check_scale(self) -> Self:
        if not 0.25 <= self.scale[0] <= self.scale[1] <= 4:
            raise ValueError("scale must be a rising pair between 0.25 and 4")
        return self


class NetworkSettings(Record):
    """How a network is trained.

    Attributes:
        schedule: ``decay`` warms up over 3 % of the steps, and falls to 0 over the last 70 %.
        class_weight_power: A class weighs its frequency to the minus this.
        loss_weight: The multi-task loss is this x cross-entropy + (1 - this) x squared error.
        dropout: For FC-DenseNet.
    """

    steps: int = Field(ge=1)
    batch_size: int = Field(ge=1)
    crop_px: int = Field(ge=64, le=1024, multiple_of=32)
    optimiser: Literal["muon", "adamw", "sgd"]
    learning_rate: float = Field(gt=0)
    weight_decay: float = Field(default=0, ge=0)
    schedule: Literal["decay", "constant"] = "decay"
    class_weight_power: Share = 0.5
    loss_weight: Share = 0.6
    dropout: float = Field(default=0.2, ge=0, lt=1)
    augment: Augmentation = Augmentation()


class SvmSettings(Record):
    """How an SVM is fitted.

    Attributes:
        gamma: The kernel's width, as a multiple of scikit-learn's ``scale``.
        basis_size: Reduce to at most this many fitted vectors. 0 keeps the exact SVM, whose
            vectors are training pixels.
    """

    pixels: int = Field(ge=10)
    c: float = Field(default=1.0, gt=0)
    gamma: float = Field(default=1.0, gt=0)
    basis_size: int = Field(default=400, ge=0)


class Recipe(Record):
    """One checkpoint's training.

    Attributes:
        encoder: A U-Net's encoder, by its name in timm.
        pretrained: Whether that encoder starts from its ImageNet weights, which are downloaded.
        tile_fraction: Train on one random crop a tile, of this share of its width and height.
        match_colours: Whether the checkpoint records reference colours to match scenes to.
    """

    name: Name
    architecture: Architecture
    encoder: Encoder | None = None
    pretrained: bool = True
    bands: tuple[str, ...]
    height: HeightKind | Literal["none"]
    gsd_m: float = Field(ge=0.01, le=100)
    terrain: Terrain = Terrain()
    seed: int = Field(default=0, ge=0, lt=2**31)
    tile_fraction: float = Field(default=1.0, gt=0, le=1)
    match_colours: bool = True
    train: Selection
    test: tuple[Selection, ...] = ()
    network: NetworkSettings | None = None
    svm: SvmSettings | None = None

    @property
    def inputs(self) -> Inputs:
        """What the model takes."""
        height = None if self.height == "none" else self.height
        return Inputs(bands=self.bands, height=height, gsd_m=self.gsd_m, terrain=self.terrain)

    @model_validator(mode="after")
    def _check_recipe(self) -> Self:
        is_svm = self.architecture == "svm5x5"
        if (self.svm is not None, self.network is not None) != (is_svm, not is_svm):
            raise ValueError("an SVM needs the table [svm], and a network the table [network]")
        if not (self.train.tiles or self.train.split or self.train.city):
            raise ValueError("train needs tiles, a split or a city")
        if not self.bands and self.height == "none":
            raise ValueError("there must be a band or a height")
        if (self.encoder is not None) != (self.architecture == "unet"):
            raise ValueError("a U-Net, and only a U-Net, has an encoder")
        if predicts_height(self.architecture) and self.height != "none":
            raise ValueError("the multi-task model takes no height: it predicts one")
        if is_svm and self.height == "sdsm":
            raise ValueError("an SVM has no window to standardise a height in: use ndsm")
        return self


def _merge(base: Table, changes: Table) -> Table:
    merged = dict(base)
    for key, value in changes.items():
        both_tables = isinstance(value, dict) and isinstance(base.get(key), dict)
        if both_tables and key == "train":
            # A new choice of tiles replaces the old one, whether by list, split or city.
            merged[key] = {"dataset": base[key].get("dataset")} | value
        else:
            merged[key] = _merge(base[key], value) if both_tables else value
    return merged


def _read(path: Path) -> list[Table]:
    """The recipes of a file: one, or one for each cell of its ``[grid]``."""
    try:
        table = tomllib.loads(path.read_text(encoding="utf-8-sig"))
        axes = table.pop("grid", {})
        table.setdefault("name", re.sub(r"[^A-Za-z0-9.]+", "-", path.stem).strip("-."))
        recipes = []
        for cell in itertools.product(*axes.values()):
            choice = dict(zip(axes, cell, strict=True))
            merged = reduce(_merge, (axes[axis][option] for axis, option in choice.items()), table)
            recipes.append(merged | {"name": merged["name"].format_map(choice)})
    except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
        raise RecipeError(f"{path} is not a readable recipe: {error}") from error
    return recipes


@cache
def _shipped() -> dict[str, Table]:
    return {table["name"]: table for path in sorted(FOLDER.glob("*.toml")) for table in _read(path)}


def list_recipes() -> list[str]:
    """The names of the shipped recipes."""
    return sorted(_shipped())


def _resolve(table: Table) -> Table:
    own = {key: value for key, value in table.items() if key != "extends"}
    return _merge(_named(str(table["extends"])), own) if "extends" in table else own


def _named(name: str) -> Table:
    if name not in _shipped():
        close = difflib.get_close_matches(name, _shipped(), n=1)
        hint = f"Did you mean {close[0]}?" if close else "`nds3d list --recipes` shows them."
        raise RecipeError(f"{name} is neither a file nor a shipped recipe. {hint}")
    return _resolve(_shipped()[name])


def parse_changes(settings: Iterable[str]) -> dict[str, Any]:
    """Read ``key=value`` pairs. A value is TOML, or else plain text."""
    changes = {}
    for setting in settings:
        key, equals, text = setting.partition("=")
        if not equals:
            raise RecipeError(f"{setting!r} is no setting. Write, for example, network.steps=100")
        try:
            changes[key.strip()] = tomllib.loads(f"value = {text}")["value"]
        except tomllib.TOMLDecodeError:
            changes[key.strip()] = text
    return changes


def load_recipe(source: PathLike, changes: Mapping[str, Any] | None = None) -> Recipe:
    """A recipe, by shipped name or from a TOML file.

    Args:
        changes: Values to replace, by dotted keys such as ``network.steps``.
    """
    if Path(source).is_file():
        tables = _read(Path(source))
        if len(tables) != 1:
            raise RecipeError(f"{source} is a grid of {len(tables)} recipes. Name one of them.")
        table = _resolve(tables[0])
    else:
        table = _named(str(source))
    for key, value in (changes or {}).items():
        for part in reversed(key.split(".")):
            value = {part: value}
        table = _merge(table, value)
    try:
        return Recipe.model_validate(table)
    except ValidationError as error:
        raise RecipeError(f"The recipe {source} is invalid: {explain(error)}") from error
