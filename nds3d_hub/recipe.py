"""Recipes: everything that decides a checkpoint, read from TOML."""

import difflib
import itertools
import re
import tomllib
from collections.abc import Iterable, Mapping
from functools import cache, reduce
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import Field, JsonValue, PositiveFloat, ValidationError, model_validator

from nds3d_hub.errors import RecipeError
from nds3d_hub.outputs import PathLike
from nds3d_hub.spec import Encoder, HeightKind, Inputs, Name, Record, Share, explain

FOLDER = Path(__file__).with_name("recipes")
Table = dict[str, Any]
# Its name among the inputs, beside those of the bands.
HEIGHT = "height"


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

    def __hash__(self) -> int:
        return hash(self.model_dump_json())


class TrainingSet(Selection):
    """Tiles to train on.

    Attributes:
        weight: Its share of the crops is this over the sum of all weights.
        labels: For a class of the dataset, the model's classes of which it means any.
        unlabelled: Draw crops from the whole of each tile, for a teacher.
        taught: Where a label means several classes, or there is none, the ``teacher`` chooses.
        inputs: For a model with optional inputs, the only ones to give it.
        favour: For a class of the dataset, how many times as often its pixels draw a crop.
        augment: Its own values for some keys of ``network.augment``.
        margin_m: Leave out the labels so near to another class, for labels that lie off.
        walls: Whether it teaches that head. A mask of terraces teaches that they have no walls.
    """

    weight: PositiveFloat = 1.0
    labels: dict[str, tuple[str, ...]] = Field(default_factory=dict)
    unlabelled: bool = False
    taught: bool = False
    inputs: tuple[str, ...] | None = None
    favour: dict[str, Annotated[int, Field(ge=1, le=1000)]] = Field(default_factory=dict)
    augment: dict[str, JsonValue] = Field(default_factory=dict)
    margin_m: float = Field(default=0, ge=0, le=10)
    walls: bool = True

    @model_validator(mode="after")
    def _check_tiles(self) -> Self:
        if not (self.tiles or self.split or self.city):
            raise ValueError("train needs tiles, a split or a city")
        return self


class Test(Selection):
    """Tiles to score on.

    Attributes:
        inputs: For a model with optional inputs, the ones to give it. By default all there are.
        shared_classes: Leave unscored the pixels of a class that the model does not have.
        count_as: For a class of either side, another that it counts as.
    """

    inputs: tuple[str, ...] | None = None
    shared_classes: bool = False
    count_as: dict[str, str] | None = None


class TeacherSettings(Record):
    """A model of any architecture that labels the training sets which are ``taught``, once.

    Attributes:
        model: As ``start`` names one.
        magnifications: It maps each tile once for each of these, each time turned by a further
            quarter, and the probabilities are averaged.
        min_chance: Its class becomes a label from this probability on.
    """

    model: str
    magnifications: tuple[Annotated[float, Field(ge=0.5, le=3)], ...] = Field((1.0,), min_length=1)
    min_chance: Share = 0.7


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
        class_colours: The chance, for each kind of surface, of a colour of its own.
        contrast_stretch: The chance that each band is stretched to its own percentiles.
        haze: The chance of a veil of 10 to 50 %.
        coarse_image: The chance that the image alone is 1.3 to 3.8 times coarser.
        grain: The chance of sharpening and sensor noise.
        lidar: The chance of upright walls, smooth ground and rough crowns in the height.
        sparse_height: The chance that the height is measured only every 1.5 to 5 px.
        taller_houses: The chance that buildings gain some metres.
        uneven_ground: The chance that the ground is noisy, and wanders by up to about a metre.
        inputs: For optional inputs, the weight of each mix, such as ``"red,green,blue,height"``.
            A crop gets one of the mixes that its dataset has.
        holes: For optional inputs, the chance that the height or the image has holes.
        edges: For optional inputs, the chance that the data end at a line across the crop.
        water_needs_image: Water has no label where only the height is shown, so that flat ground
            is never taken for it.
        pasted_roofs: In recipes, the chance that another crop's buildings are set into this one.
        generated_water: In recipes, the chance of a generated river across the crop.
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
    class_colours: Share = 0
    contrast_stretch: Share = 0
    haze: Share = 0
    coarse_image: Share = 0
    grain: Share = 0
    lidar: Share = 0
    sparse_height: Share = 0
    taller_houses: Share = 0
    uneven_ground: Share = 0
    inputs: dict[str, PositiveFloat] = Field(default_factory=dict)
    holes: Share = 0
    edges: Share = 0
    water_needs_image: bool = False
    pasted_roofs: Share = 0
    generated_water: Share = 0

    @property
    def mixes(self) -> list[tuple[set[str], float]]:
        return [(set(re.split(r"\s*,\s*", mix)), weight) for mix, weight in self.inputs.items()]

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
        loss_weight: With further heads, the loss is this x cross-entropy + (1 - this) x theirs.
        dropout: For an architecture with that option, such as FC-DenseNet.
        pretrained_rate: A transformer's share of the learning rate. 0 freezes it.
        ema: Keep an exponential moving average of the weights, over about the last tenth of the
            steps so far. It is what is validated and saved.
        self_teaching: The weight of a loss on pixels without a single label. There the average,
            shown all inputs unaltered, teaches what it is sure of.
        checks: How often the validation tiles are scored. The best weights are kept.
        patience: Stop early after so many checks without a gain.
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
    pretrained_rate: Share = 0
    ema: bool = False
    self_teaching: float = Field(default=0, ge=0)
    checks: int = Field(default=10, ge=1)
    patience: int | None = Field(default=None, ge=1)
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
        encoder: For an architecture that has one, its name in timm.
        pretrained: Whether that encoder starts from its published weights, which are downloaded.
        start: The weights to go on from: a checkpoint of this name beside the run's folder, or
            whatever :func:`~nds3d_hub.load` takes.
        options: The architecture's own.
        heads: What the model gives beside the classes. By default the architecture's choice.
        optional: Whether any input may be absent.
        tile_fraction: Train on one random crop a tile, of this share of its width and height.
        match_colours: Whether the checkpoint records reference colours to match scenes to.
        train: One selection, or a list to mix. The classes are those of the first.
        places: More to train on: the weight of each folder of the user's own files.
        val: Tiles that choose among the weights, and may stop the run early.
        calibration: Tiles, not trained on, by which an outline's confidence becomes a probability.
        notes: For the card's limits.
    """

    name: Name
    architecture: Name
    encoder: Encoder | None = None
    pretrained: bool = True
    start: str | None = None
    teacher: TeacherSettings | None = None
    options: dict[str, JsonValue] = Field(default_factory=dict)
    heads: tuple[str, ...] | None = None
    bands: tuple[str, ...]
    height: HeightKind | Literal["none"]
    optional: bool = False
    gsd_m: float = Field(ge=0.01, le=100)
    seed: int = Field(default=0, ge=0, lt=2**31)
    tile_fraction: float = Field(default=1.0, gt=0, le=1)
    match_colours: bool = True
    train: tuple[TrainingSet, ...] = Field(min_length=1)
    places: dict[str, PositiveFloat] = Field(default_factory=dict)
    val: tuple[Test, ...] = ()
    calibration: tuple[Test, ...] = ()
    test: tuple[Test, ...] = ()
    notes: tuple[str, ...] = ()
    network: NetworkSettings | None = None
    svm: SvmSettings | None = None

    @property
    def inputs(self) -> Inputs:
        """What the model takes."""
        height = None if self.height == "none" else self.height
        return Inputs(bands=self.bands, height=height, gsd_m=self.gsd_m, optional=self.optional)

    @model_validator(mode="before")
    @classmethod
    def _listed(cls, fields: Table) -> Table:
        # The terrain under a lone DSM has no settings, but recipes may name some.
        fields = {key: value for key, value in fields.items() if key != "terrain"}
        lone = [
            key
            for key in ("train", "val", "calibration", "test")
            if isinstance(fields.get(key), dict)
        ]
        return fields | {key: [fields[key]] for key in lone}

    @model_validator(mode="after")
    def _check_recipe(self) -> Self:
        if (self.svm is None) == (self.network is None):
            raise ValueError("an SVM needs the table [svm], and a network the table [network]")
        for each in self.train:
            Augmentation().changed(**each.augment)
        if self.svm and (self.start or self.teacher):
            raise ValueError("only a network has a start or a teacher")
        if not self.bands and self.height == "none":
            raise ValueError("there must be a band or a height")
        if self.network and self.network.self_teaching and not self.network.ema:
            raise ValueError("self_teaching needs ema = true, whose average is the teacher")
        return self


def _merge(base: Table, changes: Table) -> Table:
    merged = dict(base)
    for key, value in changes.items():
        both_tables = isinstance(value, dict) and isinstance(base.get(key), dict)
        if both_tables and key == "train":
            # A new choice of tiles replaces the old one, whether by list, split or city.
            chosen = value.keys() & {"dataset", "tiles", "split", "city"}
            kept = {"dataset": base[key].get("dataset")} if chosen else base[key]
            merged[key] = kept | value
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
    if "extends" not in table:
        return own
    # These speak of one checkpoint, and are not inherited.
    return _merge(
        _named(str(table["extends"])) | {"notes": [], "start": None, "teacher": None}, own
    )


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
