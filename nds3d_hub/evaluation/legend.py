"""The classes in which a model and a dataset with other classes can be compared."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from nds3d_hub.classes import (
    BACKGROUND,
    OPEN_GROUND,
    Colour,
    colours_for,
    counterparts,
    number_of,
    open_ground_in,
)
from nds3d_hub.datasets.scenes import SceneDataset, ScoringRules
from nds3d_hub.errors import InputError
from nds3d_hub.raster.grid import Labels
from nds3d_hub.spec import NO_DATA, ModelSpec


@dataclass(frozen=True)
class Legend:
    """Common classes.

    Attributes:
        true: The common number of each label value. One past the classes is not scored, but has
            borders to erode.
        predicted: The common number of each of the model's values.
        averaged: The classes that means run over.
        absent_is_zero: Whether they run also over those that are neither labelled nor mapped.
    """

    classes: tuple[str, ...]
    colours: tuple[Colour, ...]
    true: Labels
    predicted: Labels
    averaged: tuple[str, ...]
    notes: tuple[str, ...]
    shared_only: bool
    counted_as: tuple[tuple[str, str], ...]
    absent_is_zero: bool = False


def _renamed(classes: Sequence[str], count_as: Mapping[str, str]) -> list[str]:
    names = list(classes)
    for name, other in count_as.items():
        if (number := number_of(name, classes)) is not None:
            own = number_of(other, classes)
            names[number] = other if own is None else classes[own]
    return names


def _table(names: Sequence[str], classes: Sequence[str]) -> Labels:
    numbers = np.full(NO_DATA + 1, NO_DATA, np.uint8)
    numbers[: len(names)] = [[*classes, name].index(name) for name in names]
    return numbers


def _check_names(count_as: Mapping[str, str], known: Sequence[str]) -> None:
    for name in (*count_as, *count_as.values()):
        if number_of(name, known) is None:
            raise InputError(
                f"count_as names {name}, which neither the model nor the labels have. They have "
                f"{', '.join(dict.fromkeys(known))}."
            )


def _open_ground(labelled: Sequence[str], mapped: Sequence[str]) -> dict[str, str]:
    """A label that means any of several classes is scored against all of them as one."""
    if number_of(OPEN_GROUND, labelled) is None:
        return {}
    kinds = [mapped[number] for number in open_ground_in(mapped)]
    # A cloud's background is anything but a building, and may be on the ground too.
    if BACKGROUND in (*labelled, *kinds):
        return {OPEN_GROUND: BACKGROUND}
    kinds += [labelled[number] for number in open_ground_in(labelled)]
    return {name: OPEN_GROUND for name in kinds if name != OPEN_GROUND}


def _under(rules: ScoringRules, legend: Legend) -> Legend:
    """Its pairs in ``counted_as`` tell such a score from another on the same tiles."""
    left_out = [number for number, name in enumerate(legend.classes) if name in rules.left_out]
    pairs = dict.fromkeys(rules.left_out, "not scored") | dict.fromkeys(rules.as_other, "other")
    return replace(
        legend,
        predicted=np.where(
            np.isin(legend.predicted, left_out), np.uint8(NO_DATA), legend.predicted
        ),
        notes=(rules.note, *legend.notes),
        counted_as=(*legend.counted_as, *pairs.items()),
        absent_is_zero=rules.absent_is_zero,
    )


def common_legend(
    dataset: SceneDataset,
    spec: ModelSpec,
    merge_labels: bool = True,
    shared_only: bool = False,
    count_as: Mapping[str, str] | None = None,
) -> Legend:
    """Match classes by name. What one side lacks goes to its background, or else counts as wrong.

    Args:
        merge_labels: Whether labels that the model cannot know may count as its background.
        shared_only: Leave such labels unscored.
        count_as: For a class of either side, another that it counts as.
    """
    count_as = {**_open_ground(dataset.classes, spec.classes), **(count_as or {})}
    _check_names(count_as, [*spec.classes, *dataset.classes])
    labelled, mapped = _renamed(dataset.classes, count_as), _renamed(spec.classes, count_as)
    if rules := dataset.protocol:
        mapped = ["other" if number_of(x, rules.as_other) is not None else x for x in mapped]
    own, models = list(dict.fromkeys(labelled)), list(dict.fromkeys(mapped))
    pairs = zip(own, counterparts(own, models), strict=True)
    label_of = {models[match]: name for name, match in pairs if match is not None}
    if not label_of:
        raise InputError(
            f"{spec.name} has the classes {', '.join(spec.classes)}, but {dataset.name} has "
            f"{', '.join(dataset.classes)}. Say which is which with --classes or --count-as."
        )
    merges = merge_labels and not shared_only and number_of(BACKGROUND, models) is not None
    true = [BACKGROUND if merges and name not in label_of.values() else name for name in labelled]
    predicted = [label_of.get(name, BACKGROUND if BACKGROUND in true else name) for name in mapped]
    unknown = [name for name in dict.fromkeys(true) if name not in predicted]
    unknown = [name for name in unknown if not (rules and name in rules.left_out)]
    scored = [name for name in true if not (shared_only and name in unknown)]
    classes = tuple(dict.fromkeys(scored + predicted))

    notes = [f"{name.capitalize()} counts as {other}." for name, other in count_as.items()]
    for whose, names, common in (("labels'", labelled, true), ("model's", mapped, predicted)):
        merged = [a for a, b in zip(names, common, strict=True) if b == BACKGROUND != a]
        if merged:
            notes.append(f"The {whose} {', '.join(dict.fromkeys(merged))} count as background.")
    if unknown and shared_only:
        notes.append(
            f"Only the {len(set(scored))} shared classes are scored: pixels that are labelled "
            f"{', '.join(unknown)} are left out."
        )
    elif unknown:
        notes.append(f"The model has no class {', '.join(unknown)}, so it is wrong there.")
    averaged = [true[dataset.classes.index(name)] for name in dataset.averaged_classes]
    legend = Legend(
        classes=classes,
        colours=dataset.class_colours if classes == dataset.classes else colours_for(classes),
        true=_table(true, classes),
        predicted=_table(predicted, classes),
        averaged=tuple(name for name in dict.fromkeys(averaged) if name in scored),
        notes=tuple(notes),
        shared_only=shared_only,
        counted_as=tuple(count_as.items()),
    )
    return _under(rules, legend) if rules else legend
