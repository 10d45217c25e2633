"""What a fine-tuned model takes and gives, and the weights that it starts from."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn import functional

from nds3d_hub.band_names import RGB
from nds3d_hub.classes import (
    BACKGROUND,
    OPEN_GROUND,
    Colour,
    colours_for,
    counterparts,
    open_ground_in,
)
from nds3d_hub.datasets import City, SceneDataset
from nds3d_hub.errors import InputError, MissingInputError
from nds3d_hub.formatting import slug
from nds3d_hub.models import HubModel
from nds3d_hub.spec import Inputs, ModelSpec
from nds3d_hub.training.adapt import adapted, class_mixture
from nds3d_hub.training.finetune.holdout import HIDDEN

logger = logging.getLogger(__name__)

_SHORT_NAMES = {("nir", "red", "green"): "irrg", RGB: "rgb", (*RGB, "nir"): "rgbir"}
_FITTED_PX = 50_000
_HEAD_START = 1.5


def child_inputs(parent: ModelSpec, dataset: SceneDataset) -> Inputs:
    """The parent's, but the dataset's bands if it lacks one that the parent needs."""
    held = dataset.held
    if isinstance(dataset, City) and held.height and not (parent.height or parent.window_px):
        logger.warning("%s takes no height. One that does will map better.", parent.name)
    inputs = Inputs(**{name: getattr(parent, name) for name in Inputs.model_fields})
    if parent.optional or set(parent.bands) <= set(held.bands):
        return inputs
    if not held.bands:
        raise MissingInputError("The model needs an image.", height=True)
    bands = tuple(name for name in (*RGB, "nir") if name in held.bands) or held.bands
    # The parent's reference colours are of other bands, so the city's own take their place.
    inputs = inputs.model_copy(update={"bands": bands, "reference_colours": None})
    own = dataset.view(inputs, match_colours=False).scenes.colours
    return inputs.model_copy(update={"reference_colours": own})


def child_name(spec: ModelSpec, city: str) -> str:
    bands = _SHORT_NAMES.get(spec.bands, "image") if spec.bands else None
    inputs = ["any"] if spec.optional else [spec.height, bands]
    return "-".join(filter(None, [spec.architecture[:32], slug(city), *inputs]))


@dataclass(frozen=True)
class ChildClasses:
    """The child's classes, and how those of the labels and of the parent live on in them.

    Attributes:
        meanings: For each class of the labels, the child's classes of which it means any.
        class_matrix: The parent's classes x the child's: 1 where the one becomes the other.
    """

    names: tuple[str, ...]
    colours: tuple[Colour, ...]
    meanings: list[tuple[int, ...]]
    class_matrix: Tensor

    @classmethod
    def of(cls, parent: ModelSpec, dataset: SceneDataset, keep: bool) -> "ChildClasses":
        """With ``keep``, the parent's classes with their numbers, and after them the new ones."""
        own, old = dataset.classes, parent.classes
        matches = counterparts(own, old)
        claimed = {match for name, match in zip(own, matches, strict=True) if name != BACKGROUND}
        learnt = [number for number, name in enumerate(old) if name not in parent.unlearnt_classes]
        rest = tuple(number for number in learnt if number not in claimed)
        ground = open_ground_in(old) if OPEN_GROUND in own else ()
        if not keep and len(own) < 2:
            raise InputError(
                f"The labels have only the class {own[0]}. Label a second class, keep the "
                "parent's, or say with labelled_area where the rest is background."
            )
        if not keep:
            any_of = {BACKGROUND: [n for n in rest if n not in ground], OPEN_GROUND: ground}
            class_matrix = torch.zeros(len(old), len(own))
            for number, (name, match) in enumerate(zip(own, matches, strict=True)):
                rows = any_of.get(name, () if match is None else (match,))
                class_matrix[list(rows), number] = 1
            return cls(own, dataset.class_colours, [(n,) for n in range(len(own))], class_matrix)
        names, meanings = list(old), []
        for name, match in zip(own, matches, strict=True):
            if name == BACKGROUND and rest:
                meanings.append(rest)
            elif name == OPEN_GROUND and ground:
                meanings.append(ground)
            elif match is None:
                meanings.append((len(names),))
                names.append(name)
            else:
                meanings.append((match,))
        if len(names) >= HIDDEN - 2:
            raise InputError(f"{len(names)} classes are too many. Pass --no-keep-classes.")
        return cls(tuple(names), _colours(parent, names), meanings, torch.eye(len(old), len(names)))

    def known_to(self, parent: ModelSpec) -> Tensor:
        """For each class, whether the parent has learnt it."""
        learnt = [name not in parent.unlearnt_classes for name in parent.classes]
        return self.class_matrix[learnt].any(dim=0)

    @property
    def merges(self) -> bool:
        """Whether several of the parent's classes become one."""
        return bool((self.class_matrix.sum(dim=0) > 1).any())


def _colours(parent: ModelSpec, names: Sequence[str]) -> tuple[Colour, ...]:
    """The parent's, and for each new class one that differs from them."""
    colours: list[Colour] = list(parent.class_colours)
    usual = colours_for([*names[len(colours) :], *map(str, range(len(names)))])
    unused = [colour for colour in usual if colour not in colours] + list(usual)
    return tuple(colours + unused)[: len(names)]


def inheriting(parent: HubModel, classes: ChildClasses, scores: Tensor, masks: Tensor) -> HubModel:
    """A network in the child's classes whose map is the parent's, or as near to it as may be.

    Args:
        scores: The parent's, for some crops of the city.
        masks: Their labels, in the child's numbers.
    """
    old, pixels = parent.spec, scores.movedim(1, -1).flatten(end_dim=-2)
    mixture, bias = class_mixture(old, classes.names), torch.zeros(len(classes.names))
    if classes.merges:
        mixture, bias = _merging_layer(pixels, classes.class_matrix, mixture)
    for number in (~classes.known_to(old)).nonzero().flatten().tolist():
        taken_for = pixels[masks.flatten() == number].argmax(dim=1)
        if len(taken_for) and not classes.merges:
            # A new class starts just behind the one that the parent takes it for.
            mixture[:, number] = torch.eye(len(mixture))[taken_for.mode().values]
            bias[number] = -_HEAD_START
    return adapted(parent, classes=classes.names, last_layer=(mixture, bias))


def _merging_layer(scores: Tensor, class_matrix: Tensor, start: Tensor) -> tuple[Tensor, Tensor]:
    """The likeliest of several classes is no linear function of their scores, so this is a fit."""
    scores = scores[:: max(1, len(scores) // _FITTED_PX)]
    answer = class_matrix[scores.argmax(dim=1)]
    used = start.any(dim=1, keepdim=True)
    mixture, bias = (
        start.clone().requires_grad_(),
        torch.zeros(class_matrix.shape[1], requires_grad=True),
    )
    optimiser = torch.optim.LBFGS([mixture, bias], max_iter=60, line_search_fn="strong_wolfe")

    def error() -> Tensor:
        optimiser.zero_grad()
        loss = functional.cross_entropy(scores @ (mixture * used) + bias, answer)
        loss = loss + 1e-3 * ((mixture - start).square().sum() + bias.square().sum() / 10)
        loss.backward()  # type: ignore[no-untyped-call]
        return loss

    with torch.enable_grad():
        optimiser.step(error)  # type: ignore[no-untyped-call]
    return (mixture * used).detach(), bias.detach()
