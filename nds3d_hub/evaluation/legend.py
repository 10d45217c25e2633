"""The classes in which a model and a dataset with other classes can be compared."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from nds3d_hub.classes import BACKGROUND, Colour, colours_for, counterparts, number_of, unnamed
from nds3d_hub.datasets.scenes import SceneDataset
from nds3d_hub.errors import InputError
from nds3d_hub.geo.grid import Labels
from nds3d_hub.spec import NO_DATA, ModelSpec


@dataclass(frozen=True)
class Legend:
    """Common classes.

    Attributes:
        true: The common number of each label value.
        predicted: The common number of each of the model's values.
        averaged: The classes that means run over.
    """

    classes: tuple[str, ...]
    colours: tuple[Colour, ...]
    true: Labels
    predicted: Labels
    averaged: tuple[str, ...]
    notes: tuple[str, ...]


def common_legend(dataset: SceneDataset, spec: ModelSpec, merge_labels: bool = True) -> Legend:
    """Match classes by name. What one side lacks goes to its background, or else counts as wrong.

    Args:
        merge_labels: Whether labels that the model cannot know may count as its background.
    """
    matches = counterparts(dataset.classes, spec.classes)
    if set(matches) == {None}:
        raise InputError(
            f"{spec.name} has the classes {', '.join(spec.classes)}, but {dataset.name} has "
            f"{', '.join(dataset.classes)}. Name the labels' classes with --classes."
        )
    rest = number_of(BACKGROUND, spec.classes) if merge_labels else None
    true = [
        (spec.classes[match] if name == unnamed(match) else name)
        if match is not None
        else (name if rest is None else BACKGROUND)
        for name, match in zip(dataset.classes, matches, strict=True)
    ]
    predicted = [
        true[matches.index(number)]
        if number in matches
        else (BACKGROUND if BACKGROUND in true else name)
        for number, name in enumerate(spec.classes)
    ]
    classes = tuple(dict.fromkeys(true + predicted))

    def table(names: Sequence[str]) -> Labels:
        numbers = np.full(NO_DATA + 1, NO_DATA, np.uint8)
        numbers[: len(names)] = [classes.index(name) for name in names]
        return numbers

    notes = []
    for whose, own, common in (
        ("labels'", dataset.classes, true),
        ("model's", spec.classes, predicted),
    ):
        merged = [a for a, b in zip(own, common, strict=True) if b == BACKGROUND != a]
        if merged:
            notes.append(f"The {whose} {', '.join(merged)} count as background.")
    if unknown := [name for name in true if name not in predicted]:
        notes.append(f"The model has no class {', '.join(unknown)}, so it is wrong there.")
    averaged = [true[dataset.classes.index(name)] for name in dataset.averaged_classes]
    colours = dataset.class_colours if classes == dataset.classes else colours_for(classes)
    return Legend(
        classes,
        colours,
        table(true),
        table(predicted),
        tuple(dict.fromkeys(averaged)),
        tuple(notes),
    )
