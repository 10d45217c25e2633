"""What a checkpoint is: the record that is saved as ``config.json`` beside its weights."""

from typing import Annotated, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, JsonValue, ValidationError, model_validator

FORMAT_VERSION = 2
NO_DATA = 255
# In a tensor: a band or a height that is not there. Only a model with optional inputs takes it.
ABSENT = -9999.0
MAX_SVM_CLASSES = 32

Architecture = Literal[
    "segnet", "segnet-lite", "svm5x5", "fcdensenet56", "fcdensenet56-multitask", "unet"
]
HeightKind = Literal["ndsm", "sdsm"]
Byte = Annotated[int, Field(ge=0, le=255)]
Share = Annotated[float, Field(ge=0, le=1)]
Encoder = Annotated[str, Field(pattern=r"^[a-z0-9_]+(\.[A-Za-z0-9_-]+)?$", max_length=96)]
Name = Annotated[str, Field(pattern=r"^[A-Za-z0-9][A-Za-z0-9._-]*$", max_length=96)]


class Record(BaseModel):
    """A frozen record that refuses unknown fields."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


def explain(error: ValidationError) -> str:
    """Say on one line which fields of a record are wrong."""
    return "; ".join(
        f"{'.'.join(map(str, item['loc']))}: {item['msg']}".removeprefix(": ")
        for item in error.errors()
    )


def predicts_height(architecture: Architecture) -> bool:
    """Whether it gives a relative height beside its classes."""
    return architecture == "fcdensenet56-multitask"


class Terrain(Record):
    """How the ground under a lone DSM is estimated. A model learns the errors of these settings."""

    gsd_m: float = Field(default=1.0, ge=0.5, le=10)
    radius_m: float = Field(default=40.0, ge=2, le=200)
    slope: float = Field(default=0.15, gt=0, le=1)


class Inputs(Record):
    """The tensor that a scene is asked for.

    Attributes:
        bands: Band names, in the order of the channels.
        height: ``ndsm`` for metres above ground, ``sdsm`` for the surface in metres above any
            datum, or None.
        gsd_m: Pixel size, or None for that of the files.
        reference_colours: Each band's 2nd and 98th percentile to match, or None to keep colours.
        optional: Whether any band, and the height, may be ``ABSENT``, pixel by pixel.
    """

    bands: tuple[str, ...] = Field(max_length=32)
    height: HeightKind | None
    gsd_m: float | None = Field(default=None, ge=0.01, le=100)
    terrain: Terrain = Terrain()
    reference_colours: tuple[tuple[float, float], ...] | None = None
    optional: bool = False

    @property
    def channels(self) -> int:
        return len(self.bands) + (self.height is not None)

    @property
    def modality(self) -> str:
        """The inputs in words."""
        height = {"ndsm": ["nDSM"], "sdsm": ["sDSM"], None: []}[self.height]
        return ", ".join([*self.bands, *height])

    @model_validator(mode="after")
    def _check_inputs(self) -> Self:
        if not self.channels:
            raise ValueError("there must be a band or a height")
        if self.reference_colours is not None and len(self.reference_colours) != len(self.bands):
            raise ValueError("reference_colours needs one pair for each band")
        return self


class Protocol(Record):
    """Everything that a score depends on, apart from the model.

    Attributes:
        held_out: Whether only the blocks that a fine-tuning held out were scored.
    """

    dataset: str
    tiles: tuple[str, ...]
    label_gsd_m: float
    erosion: str
    averaged: tuple[str, ...]
    height: str
    colours_matched: bool
    pixels_scored: int
    pixels_without_data: int
    notes: tuple[str, ...]
    held_out: bool = False


class ClassScore(Record):
    """One class's figures. F1 and IoU are None for a class that is neither true nor predicted."""

    f1: Share | None
    iou: Share | None
    accuracy: Share


class BuildingScore(Record):
    """Buildings as objects. A true and a predicted one match if their IoU is over a half."""

    matched: int
    predicted: int
    true: int
    precision: Share | None
    recall: Share | None
    f1: Share | None


class Score(Record):
    """What the evaluator measured.

    Attributes:
        confusion: Pixel counts, true classes in rows and predicted ones in columns.
        balanced: For two classes, the six class-balanced metrics of Petrich et al.
        height_correlation: For a multi-task model, Pearson's r of its height with the sDSM.
        buildings: Where the labels have a class ``building``, and are not eroded.
    """

    protocol: Protocol
    overall_accuracy: Share
    mean_f1: Share
    mean_iou: Share
    classes: dict[str, ClassScore]
    confusion: tuple[tuple[int, ...], ...]
    balanced: dict[str, Share] | None = None
    height_correlation: float | None = None
    buildings: BuildingScore | None = None


class Parent(Record):
    """The checkpoint that another was fine-tuned from.

    Attributes:
        score: On the child's held-out ground, if the two can be compared.
    """

    name: Name
    sha256: str
    city: str
    score: Score | None = None


class Training(Record):
    """Where the weights come from.

    Attributes:
        recipe: A recipe's fields, or the settings of a fine-tuning.
        parent: The checkpoint that was fine-tuned, if any.
    """

    dataset: str
    city: str
    tiles: tuple[str, ...]
    notes: tuple[str, ...]
    unlearnt_classes: tuple[str, ...]
    recipe: dict[str, JsonValue]
    command: str
    parent: Parent | None = None


class Licence(Record):
    """The terms that the weights inherit from their training data."""

    name: str
    terms: str
    credit: str


class Basis(Record):
    """An SVM's basis vectors. Those of an exact SVM are training pixels."""

    size: int = Field(ge=1, le=1_000_000)
    holds_training_pixels: bool


class ModelSpec(Inputs):
    """One checkpoint: what it takes, what it gives, where it comes from and how well it does.

    Attributes:
        encoder: A U-Net's encoder, by its name in timm.
        window_px: The training window of a model that takes or predicts an sDSM. Such a model
            is applied to windows of this size.
    """

    format_version: Literal[2] = 2
    name: Name
    architecture: Architecture
    encoder: Encoder | None = None
    gsd_m: float = Field(ge=0.01, le=100)
    window_px: int | None = Field(default=None, ge=32, le=1024, multiple_of=32)
    basis: Basis | None = None
    classes: tuple[str, ...] = Field(min_length=2, max_length=NO_DATA)
    class_colours: tuple[tuple[Byte, Byte, Byte], ...]
    training: Training
    licence: Licence
    scores: tuple[Score, ...] = ()
    sha256: str = Field(pattern=r"^[0-9a-f]{64}$")

    @model_validator(mode="after")
    def _check_model(self) -> Self:
        if len(self.class_colours) != len(self.classes):
            raise ValueError("class_colours needs one colour for each class")
        if (self.basis is not None) != (self.architecture == "svm5x5"):
            raise ValueError("an SVM, and only an SVM, has a basis")
        if (self.encoder is not None) != (self.architecture == "unet"):
            raise ValueError("a U-Net, and only a U-Net, has an encoder")
        windowed = self.height == "sdsm" or predicts_height(self.architecture)
        if (self.window_px is not None) != windowed:
            raise ValueError("a model that takes or predicts an sDSM, and no other, has window_px")
        # Memory grows with the pairs of an SVM's classes, and with a window times its classes.
        count = len(self.classes)
        if (self.basis and count > MAX_SVM_CLASSES) or count * (self.window_px or 0) ** 2 > 2**25:
            raise ValueError(f"{count} classes are too many for this architecture")
        return self
