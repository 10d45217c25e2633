"""From a recipe's datasets to one set of crops, and to what the weights have then seen."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from nds3d_hub.classes import BACKGROUND, OPEN_GROUND, counterparts, number_of, open_ground_in
from nds3d_hub.datasets import SceneDataset
from nds3d_hub.datasets.crops import RandomCrops
from nds3d_hub.datasets.labelled_cells import LabelledCells
from nds3d_hub.datasets.own_place import own_place
from nds3d_hub.datasets.selection import open_selection
from nds3d_hub.errors import RecipeError
from nds3d_hub.outputs import PathLike
from nds3d_hub.raster.blocks import BlockCache
from nds3d_hub.recipe import HEIGHT, NetworkSettings, Recipe, TrainingSet
from nds3d_hub.spec import Inputs, TrainingData
from nds3d_hub.training.objective import Objective

Sets = list[tuple[TrainingSet, SceneDataset]]


def training_data(dataset: SceneDataset, notes: Sequence[str] | None = None) -> TrainingData:
    """A dataset as a source of weights."""
    return TrainingData(
        dataset=dataset.name,
        city=dataset.city,
        tiles=dataset.tiles,
        grounds=(*dataset.grounds, *(x for n in range(len(dataset)) for x in dataset.landmarks(n))),
        notes=dataset.own_view.notes if notes is None else tuple(notes),
        licence=dataset.licence,
    )


def meanings_of(
    chosen: TrainingSet, own: Sequence[str], classes: Sequence[str]
) -> list[tuple[int, ...]]:
    """For each class of a dataset, the model's classes of which it means any."""
    if unknown := chosen.labels.keys() - set(own):
        raise RecipeError(f"{chosen.dataset} has no class {min(unknown)}, only {', '.join(own)}.")
    meanings, matches = [], counterparts(own, classes)
    for name, match in zip(own, matches, strict=True):
        named = [number_of(each, classes) for each in chosen.labels.get(name, ())]
        ground = open_ground_in(classes) if name == OPEN_GROUND else ()
        if name == BACKGROUND and match is None:
            ground = tuple(n for n in range(len(classes)) if n not in matches)
        named = named or [*ground] or [match]
        if None in named:
            raise RecipeError(
                f"The class {name} of {chosen.dataset} means none of {', '.join(classes)}. Say "
                f'which it may be, as in labels = {{ "{name}" = ["{classes[0]}"] }} in its '
                "table of train. In a place.toml, rename it: "
                f'classes = {{ "{name}" = "{classes[0]}" }}.'
            )
        meanings.append(tuple(sorted({number for number in named if number is not None})))
    return meanings


@dataclass(frozen=True)
class Mixture:
    """Datasets whose label values are numbered alike: the model's classes, then sets of them.

    Attributes:
        meanings: For each label value, the classes of which it means any.
        augments: Each part's own changes to the augmentation, if they have any.
    """

    parts: Sequence[LabelledCells]
    weights: Sequence[float]
    meanings: Sequence[tuple[int, ...]]
    augments: Sequence[Mapping[str, Any]] = ()

    @classmethod
    def of(
        cls,
        classes: Sequence[str],
        parts: Sequence[LabelledCells],
        own_meanings: Sequence[Sequence[tuple[int, ...]]],
        weights: Sequence[float] = (1,),
    ) -> "Mixture":
        """From what each class of each part means."""
        singles = [(number,) for number in range(len(classes))]
        meanings = list(dict.fromkeys([*singles, *(x for each in own_meanings for x in each)]))
        names = [" or ".join(classes[number] for number in each) for each in meanings]
        renumbered = [
            part.renumbered(names, list(map(meanings.index, own)))
            for part, own in zip(parts, own_meanings, strict=True)
        ]
        return cls(renumbered, weights, meanings)

    def objective(self, settings: NetworkSettings) -> Objective:
        shares = [
            weight * part.class_counts / max(part.class_counts.sum(), 1)
            for part, weight in zip(self.parts, self.weights, strict=True)
        ]
        counts = np.sum(shares, axis=0)
        if not counts.any():
            raise RecipeError("Every dataset to train on is unlabelled. Add one with labels.")
        return Objective.of(
            self.meanings, counts, settings.class_weight_power, settings.loss_weight
        )

    def crops(
        self,
        settings: NetworkSettings,
        targets: Sequence[str],
        seed: int,
    ) -> RandomCrops:
        """With the heads' ``targets``, and what a teacher looks at."""
        keys = "image", "mask", *targets, *["clean"] * bool(settings.self_teaching)
        count = settings.steps * settings.batch_size
        own = [settings.augment.changed(**each) for each in self.augments]
        augment = own or settings.augment
        return RandomCrops(self.parts, settings.crop_px, count, augment, seed, self.weights, keys)


def training_sets(plan: Recipe, root: PathLike, like: Inputs) -> Sets:
    sets: Sets = [(each, open_selection(each, root, like=like)) for each in plan.train]
    for name, weight in plan.places.items():
        own = TrainingSet(dataset=name, split="train", weight=weight, taught=True)
        sets.append((own, own_place(Path(root, name).expanduser(), like)))
    return sets


def mixture_of(plan: Recipe, sets: Sets, classes: Sequence[str], cache: BlockCache) -> Mixture:
    parts = []
    for chosen, each in sets:
        only = chosen.inputs
        if only and not (plan.optional and {*only} <= {*plan.bands, HEIGHT}):
            raise RecipeError("train.inputs chooses among inputs that are optional.")
        view = each.view(each.inputs, each.match_colours, only=only) if only else None
        options = view, chosen.unlabelled, cache, chosen.margin_m, chosen.walls
        parts.append(LabelledCells(each, plan.tile_fraction, plan.seed, *options))
    meanings = [meanings_of(chosen, each.classes, classes) for chosen, each in sets]
    mixture = Mixture.of(classes, parts, meanings, [chosen.weight for chosen, _ in sets])
    for (chosen, _), own, part in zip(sets, parts, mixture.parts, strict=True):
        part.cells[:, 3] = own.favoured(chosen.favour)
    return replace(mixture, augments=[chosen.augment for chosen, _ in sets])
