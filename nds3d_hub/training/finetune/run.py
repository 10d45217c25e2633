"""One fine-tuning: a parent, a dataset, and the child that comes of them."""

import logging
import math
from collections.abc import Iterator
from typing import Any

import numpy as np
import torch
from torch import Tensor

from nds3d_hub.classes import BACKGROUND, BUILDING, WATER, counterparts, meaning, number_of
from nds3d_hub.datasets import SceneDataset
from nds3d_hub.datasets.labelled_cells import CELL_PX
from nds3d_hub.datasets.scenes import Sample, View
from nds3d_hub.errors import InputError
from nds3d_hub.evaluation.evaluate import Evaluator, Watch
from nds3d_hub.evaluation.legend import common_legend
from nds3d_hub.inference.device import choose_device
from nds3d_hub.inference.engine import Engine
from nds3d_hub.inference.threads import release_memory
from nds3d_hub.models import HubModel, Network, build
from nds3d_hub.models.heads import HEADS
from nds3d_hub.models.svm import SVM5x5
from nds3d_hub.raster.blocks import BlockCache
from nds3d_hub.raster.grid import Box
from nds3d_hub.recipe import Augmentation, NetworkSettings
from nds3d_hub.spec import Parent, Score
from nds3d_hub.training.adapt import adapted
from nds3d_hub.training.finetune.child import ChildClasses, child_inputs, child_name, inheriting
from nds3d_hub.training.finetune.holdout import TuningCells
from nds3d_hub.training.finetune.label_fit import LabelFit, measure_fit
from nds3d_hub.training.finetune.refit import refit
from nds3d_hub.training.finetune.targets import Target, TuningObjective
from nds3d_hub.training.finetune.task import REPLAY, TuningTask
from nds3d_hub.training.finetune.validation import Validation, crops_around, scores_of
from nds3d_hub.training.loop import fit
from nds3d_hub.training.mixture import Mixture, training_data
from nds3d_hub.training.objective import has_data
from nds3d_hub.training.stopping import EarlyStopping
from nds3d_hub.training.task import TrainingTask, seeded

logger = logging.getLogger(__name__)

# These, and each rule here, were chosen on Vaihingen 1 and 3 against 7 and 13, and on Florida.
SETTINGS = NetworkSettings(
    steps=1,
    batch_size=16,
    crop_px=96,
    optimiser="muon",
    learning_rate=0.001,
    class_weight_power=0.2,
    loss_weight=0.75,
    checks=3,
    augment=Augmentation(turn="any", scale=(0.7, 1.4), colour=1, height_scale=0.25),
)
# Random weights have nothing to lose.
FROM_SCRATCH = {"learning_rate": 0.003, "weight_decay": 0.05, "ema": True}
# Few, and the same for a run of any length, which is only known later.
WARM_UP_STEPS = 8
# The validation set is at most so many batches.
HELD_OUT_BATCHES = 3
# Windows in which the labels are compared with the parent. Each must show several houses.
SAMPLE_WINDOWS, SAMPLE_PX = 12, 192
# Of the crops, at most this share lies far from any label.
FAR_SHARE = 0.25
# Labels without water would make a parent forget it. So this share of the crops gets a river.
WATER_SHARE = 0.06
# Small samples of classes weigh more, until they are this share of the loss.
MIN_LABEL_SHARE, MAX_LABEL_WEIGHT = 0.2, 20
# More passes than these over the labelled pixels teach nothing more.
MAX_EPOCHS, MIN_STEPS = 200, 500
# Complete footprints cover more than this of the roofs that a parent is sure of.
MIN_DRAWN_SHARE = 0.7
# A short run comes back to few blocks, and its copies of the network need the room.
CACHE_MB = 64
# Of a large city's labels, so many blocks are learnt from: 600 ha at 30 cm. A run sees no more.
MAX_BLOCKS = 256


class FineTuning:
    """One parent on one dataset: the child's inputs and classes, and the cells to learn from.

    Attributes:
        teacher: The parent as it sees the city's bands. None from scratch, and for an SVM that
            cannot see them.
        complete: Whether somebody has vouched for the labels' background.
        outcome: After training, a sentence if nothing beat the parent.
        fit: How footprints lie on the teacher's roofs. None for other labels.
    """

    def __init__(
        self,
        parent: HubModel,
        dataset: SceneDataset,
        from_scratch: bool,
        keep_classes: bool,
        seed: int,
        device: str | None,
    ) -> None:
        self.parent, self.from_scratch = parent, from_scratch
        self.seed, self.device = seed, choose_device(device)
        self.outcome = ""
        self.inputs = child_inputs(parent.spec, dataset)
        self.teacher = None if from_scratch else self._with_bands()
        self.complete = dataset.complete and not dataset.marks_only_buildings
        self.dataset = dataset.as_drawn() if self.teacher else dataset
        self.classes = ChildClasses.of(parent.spec, dataset, keep_classes and bool(self.teacher))
        self.view = self.dataset.view(self.inputs, dataset.match_colours)
        self.targets = [HEADS[name].target for name in parent.spec.heads]
        if not dataset.held.height and "surface" in self.targets:
            self.targets.remove("surface")

        crops, side_px = getattr(parent, "tuning_batch", Network.tuning_batch)
        # An sDSM's values depend on the window, so it is learnt on the one that is mapped.
        self.crop_px = parent.spec.window_px or side_px
        self.batch_size = max(2, min(crops * side_px**2 // self.crop_px**2, SETTINGS.batch_size))
        self.mixture, self.labelled = self._mixture()
        self.labelled.hold_out(self.crop_px, HELD_OUT_BATCHES * crops * side_px**2, seed)
        self._sample = self._crops(self._sampled_cells(), parent.spec.window_px or SAMPLE_PX)
        self._sample_scores = self._teachers_scores(self._sample["image"])
        self.fit = self._measure_fit()
        self.objective = self._objective()
        held_out = self.labelled.held_out.items()
        held = self._crops(((tile, x) for tile, boxes in held_out for x in boxes), self.crop_px)
        target = self._target(held["mask"], held["image"])
        self.validation = Validation(held, target, self.objective.labelled, self.device)
        if isinstance(parent, Network):
            self.labelled.favour_rare_classes()
        if self.teacher:
            self.labelled.draw_far_cells(FAR_SHARE, seed)
        release_memory()

    def _with_bands(self) -> HubModel | None:
        if self.inputs.bands != self.parent.spec.bands and not isinstance(self.parent, Network):
            return None
        model = adapted(self.parent, self.inputs.bands)
        model.spec = model.spec.changed(**dict(self.inputs))
        return model.eval()

    def _training_view(self) -> View:
        if "surface" not in self.targets:
            return self.view
        with_surface = self.inputs.model_copy(update={"height": "sdsm"})
        return self.dataset.view(with_surface, self.dataset.match_colours)

    def _mixture(self) -> tuple[Mixture, TuningCells]:
        dataset, meanings = self.dataset, list(self.classes.meanings)
        view, cache = self._training_view(), BlockCache(CACHE_MB)
        whole = TuningCells(dataset, seed=self.seed, view=view, cache=cache, max_blocks=MAX_BLOCKS)
        if self.teacher and dataset.marks_only_buildings:
            # It may hide houses, so the parent says what it is.
            background = dataset.classes.index(BACKGROUND)
            meanings[background] = tuple(range(len(self.classes.names)))
            whole.disregard(background)
        if np.count_nonzero(whole.class_counts) < (1 if self.teacher else 2):
            raise InputError(
                f"Where the image has data, the labels of {dataset.name} are all "
                f"{dataset.classes[whole.class_counts.argmax()]}. Label a second class, or say "
                "with labelled_area where the rest is background."
            )
        mixture = Mixture.of(self.classes.names, [whole], [meanings])
        assert isinstance(mixture.parts[0], TuningCells)
        return mixture, mixture.parts[0]

    def _sampled_cells(self) -> Iterator[tuple[int, Box]]:
        cells = self.labelled.cells
        rng, chances = np.random.default_rng(self.seed), cells[:, 3] / cells[:, 3].sum()
        for tile, top, left, _ in rng.choice(cells, SAMPLE_WINDOWS, p=chances).tolist():
            yield tile, Box(top, left, top + CELL_PX, left + CELL_PX)

    def _crops(self, blocks: Iterator[tuple[int, Box]], side_px: int) -> Sample:
        return crops_around(self.labelled, blocks, side_px, self.inputs.channels)

    def _teachers_scores(self, images: Tensor) -> Tensor:
        if self.teacher:
            return scores_of(self.teacher, images, self.device)
        return torch.zeros(len(images), len(self.parent.spec.classes), *images.shape[2:])

    def _target(self, masks: Tensor, images: Tensor) -> Target:
        images = images[:, : self.inputs.channels]
        return self.objective.target(masks, images, self._teachers_scores(images))

    @property
    def _gsd_m(self) -> float:
        return self.view.scenes[0].grid.gsd_m

    def _measure_fit(self) -> LabelFit | None:
        if not self.teacher or list(map(meaning, self.dataset.classes)) != [BACKGROUND, BUILDING]:
            return None
        (building,) = self.classes.meanings[1]
        if not (class_matrix := self.classes.class_matrix[:, building]).any():
            return None
        roofs = self._sample_scores.softmax(dim=1).movedim(1, -1) @ class_matrix
        roofs *= has_data(self._sample["image"])
        found = measure_fit(self._sample["mask"].numpy(), building, roofs.numpy(), self._gsd_m)
        if self.complete and found.drawn_share < MIN_DRAWN_SHARE and not found.offset_px:
            logger.warning(
                "Only %.0f %% of the roofs that %s is sure of have a footprint. The others are "
                "taught as background. If the labels lack houses, leave labelled_area out.",
                *(100 * found.drawn_share, self.parent.spec.name),
            )
        return found

    def _objective(self) -> TuningObjective:
        plain = self.mixture.objective(self._settings(1))
        counts = torch.from_numpy(self.labelled.class_counts)
        weights = plain.weights * counts.sum() / (plain.weights[: len(counts)] * counts).sum()
        if self.teacher and not self.fit:
            share = float((weights[self._sample["mask"]] > 0).float().mean())
            wanted = MIN_LABEL_SHARE / (1 - MIN_LABEL_SHARE) * (1 - share) / max(share, 1e-6)
            weights = weights * float(np.clip(wanted, 1, MAX_LABEL_WEIGHT))
        if self._forgettable_water is not None:
            weights[self._forgettable_water] = 1
        return TuningObjective(
            plain.allowed,
            weights,
            plain.class_share,
            class_matrix=self.classes.class_matrix * bool(self.teacher),
            labelled=counts[: len(self.classes.names)].nonzero()[:, 0].tolist(),
            silent=[number for number in plain.unlearnt if not self._is_inherited(number)],
            footprints=self.fit,
        )

    def _is_inherited(self, number: int) -> bool:
        return bool(self.teacher and self.classes.known_to(self.parent.spec)[number])

    @property
    def _forgettable_water(self) -> int | None:
        """Its number, if only the parent knows that class. No river is generated in an sDSM."""
        water = number_of(WATER, self.classes.names)
        if water is None or self.labelled.class_counts[water] or self.parent.spec.window_px:
            return None
        return water if self._is_inherited(water) else None

    @property
    def notes(self) -> tuple[str, ...]:
        """What a reader of the held-out scores should know."""
        blocks = sum(map(len, self.labelled.held_out.values()))
        gap_m = self.labelled.gap_px * self._gsd_m
        notes = [
            f"The score is from {blocks} block{'s' * (blocks > 1)} held out of the fine-tuning, "
            f"{gap_m:.0f} m or more from the labels that it learnt from. Other quarters will "
            "score lower."
        ]
        if self.fit and (offset_m := self.fit.offset_px * self._gsd_m):
            notes.append(
                f"The footprints lie up to {offset_m:.1f} m off the roofs. Their edges "
                "taught nothing, and a true map scores low on them."
            )
        unchecked = [n for n in self.objective.labelled if n not in self.validation.classes]
        if names := ", ".join(self.classes.names[number] for number in unchecked):
            notes.append(f"The blocks have no label of {names}. Look for it in the map.")
        return (*notes, self.outcome) if self.outcome else tuple(notes)

    def score(self, model: HubModel, watch: Watch | None = None) -> Score:
        """On the held-out blocks, against the labels alone."""
        legend = common_legend(self.dataset, model.spec, merge_labels=False)
        engine, blocks = Engine(model, str(self.device)), self.labelled.held_out
        scoring = Evaluator(engine, self.dataset, self.view, False, blocks, legend, self.complete)
        return scoring.score(watch, self.notes)

    def score_parent(self) -> Score | None:
        """In its own classes. None if the labels share none, or it has no part."""
        shared = set(counterparts(self.dataset.classes, self.parent.spec.classes)) != {None}
        return self.score(self.teacher) if self.teacher and shared else None

    def _start(self) -> HubModel:
        """The child before any training: as near to the parent as its classes allow."""
        fields = {"classes": self.classes.names, "class_colours": self.classes.colours}
        fields |= dict(self.inputs) | {"unlearnt_classes": ()}
        spec = self.parent.lineage()[0].model_copy(update=fields)
        if not isinstance(self.teacher, Network):
            with seeded(self.seed, self.device):
                return build(spec)
        start = inheriting(self.teacher, self.classes, self._sample_scores, self._sample["mask"])
        assert isinstance(start, Network)
        start.spec = spec
        return start.sharing(x for part in start.pretrained_parts() for x in part.parameters())

    def train(self, stopping: EarlyStopping, steps: int | None) -> tuple[HubModel, dict[str, Any]]:
        """The best model, which may be the parent, and the settings that made it."""
        model = self._start()
        if isinstance(model, SVM5x5):
            same = self.classes.names == self.parent.spec.classes
            target, rival = self._target if self.teacher else None, self.teacher if same else None
            best = refit(model, self.labelled, target, rival, stopping, self.seed)
            self._conclude(best is rival)
            return best, {"pixels": stopping.best.steps, "seed": self.seed}
        assert isinstance(model, Network)
        settings = self._settings(steps)
        if isinstance(self.teacher, Network):
            task: TrainingTask = TuningTask(
                model, settings, self.objective, self.seed, self.teacher
            )
        else:
            task = TrainingTask(model, settings, self.mixture.objective(settings), self.seed)
        task.warm_up_steps = WARM_UP_STEPS
        crops = self.mixture.crops(settings, self.targets, self.seed)
        best = fit(task, crops, self.device, stopping=stopping)
        self._conclude(bool(self.teacher) and not stopping.best.steps)
        done = {"steps": task.step, "kept_step": stopping.best.steps, "seed": self.seed}
        return best, settings.model_dump(mode="json", exclude_defaults=True) | done

    def _conclude(self, parent_won: bool) -> None:
        exact = self.classes.names[: self.parent.num_classes] == self.parent.spec.classes
        near = "" if exact else ", as nearly as the labels' classes allow"
        if parent_won:
            self.outcome = (
                f"Nothing beat {self.parent.spec.name} on the validation blocks, so this model "
                f"gives its map{near}. More labels or more time may help."
            )

    def _settings(self, steps: int | None) -> NetworkSettings:
        epoch = self.labelled.class_counts.sum() / (self.batch_size * self.crop_px**2)
        changes: dict[str, Any] = {"batch_size": self.batch_size, "crop_px": self.crop_px}
        changes["steps"] = steps or max(MIN_STEPS, int(MAX_EPOCHS * epoch))
        if len(self.dataset.classes) == 2:  # Class weights would make every building too large.
            changes["class_weight_power"] = 0
        if self._forgettable_water is not None:
            changes["augment"] = SETTINGS.augment.changed(generated_water=WATER_SHARE)
        if self.teacher:
            changes["batch_size"] = math.ceil(self.batch_size / REPLAY)
        return SETTINGS.model_copy(update=changes | ({} if self.teacher else FROM_SCRATCH))

    def name_sources(self, child: HubModel, before: Score | None, city: str) -> None:
        """Give the tuned model its name, and all that its weights have seen."""
        notes = self.view.notes
        if "relative_height" in child.spec.heads and "surface" not in self.targets:
            notes += ("There was no height, so its relative height is no longer to be trusted.",)
        sources = [] if self.from_scratch else list(self.parent.lineage()[1])
        if sources and isinstance(sources[-1], Parent):
            sources[-1] = sources[-1].model_copy(update={"score": before})
        own = training_data(self.dataset, notes).model_copy(update={"city": city})
        child.sources = (*sources, own)
        child.spec = child.spec.changed(name=child_name(child.spec, city))
