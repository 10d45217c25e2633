"""One fine-tuning: a parent, a dataset, and the child that comes of them."""

import copy
import logging
import time
from collections.abc import Callable
from typing import Any

from nds3d_hub.band_names import RGB
from nds3d_hub.classes import counterparts, unnamed
from nds3d_hub.datasets import City, SceneDataset
from nds3d_hub.datasets.ground import LabelledGround
from nds3d_hub.errors import InputError, MissingInputError
from nds3d_hub.evaluation.evaluate import Evaluator, Scored
from nds3d_hub.evaluation.legend import common_legend
from nds3d_hub.formatting import slug
from nds3d_hub.inference.device import choose_device
from nds3d_hub.inference.engine import Engine
from nds3d_hub.models import HubModel, Network, build
from nds3d_hub.models.heads import HEADS
from nds3d_hub.models.svm import SVM5x5
from nds3d_hub.recipe import Augmentation, NetworkSettings, SvmSettings
from nds3d_hub.spec import Inputs, ModelSpec, Parent, Score
from nds3d_hub.training.adapt import adapted
from nds3d_hub.training.lessons import Curriculum, training_data
from nds3d_hub.training.loop import fit
from nds3d_hub.training.stopping import EarlyStopping, best_of
from nds3d_hub.training.svm import fit_svm
from nds3d_hub.training.task import TrainingTask, seeded

logger = logging.getLogger(__name__)

# Chosen on Potsdam 6_9 against 7_8, and on some patches of FLAIR Z0 against others.
SETTINGS = NetworkSettings(
    steps=1,
    batch_size=16,
    crop_px=96,
    optimiser="muon",
    learning_rate=0.003,
    weight_decay=0.05,
    class_weight_power=0.25,
    ema=True,
    checks=12,
    augment=Augmentation(turn="any", scale=(0.8, 1.25), colour=0.7, height_scale=0.25),
)
# The held-out ground is at most so many batches. Slow architectures have small ones.
HELD_OUT_BATCHES = 4
# More passes than these over the labelled ground teach nothing more.
MAX_EPOCHS, MIN_STEPS = 300, 300
SVM_PIXELS = (1_000, 3_000, 9_000, 27_000)
# An SVM on three times the pixels takes up to this many times as long.
SVM_GROWTH = 9
_SHORT_NAMES = {("nir", "red", "green"): "irrg", RGB: "rgb", (*RGB, "nir"): "rgbir"}


def _child_bands(parent: ModelSpec, dataset: SceneDataset) -> tuple[str, ...]:
    """The parent's, but the dataset's if it lacks one that the parent needs."""
    held = dataset.held
    if isinstance(dataset, City) and held.height and not (parent.height or parent.window_px):
        logger.warning("%s takes no height. One that does will map better.", parent.name)
    if parent.optional or set(parent.bands) <= set(held.bands):
        return parent.bands
    if not held.bands:
        raise MissingInputError("The model needs an image.", height=True)
    return tuple(name for name in (*RGB, "nir") if name in held.bands) or held.bands


def _child_classes(parent: ModelSpec, dataset: SceneDataset) -> tuple[tuple[str, ...], list[int]]:
    """The classes, and the number among them of each of the dataset's.

    Where the labels have none but the parent's classes, the map keeps the parent's values.
    """
    matches = counterparts(dataset.classes, parent.classes)
    numbers = [number for number in matches if number is not None]
    numbered = dataset.classes[0] == unnamed(0)
    learnt = len(parent.classes) - len(parent.unlearnt_classes)
    if len(numbers) == len(matches) and (numbered or len(numbers) >= learnt - 1):
        return parent.classes, numbers
    return dataset.classes, list(range(len(matches)))


def _child_name(spec: ModelSpec, city: str) -> str:
    bands = _SHORT_NAMES.get(spec.bands, "image") if spec.bands else None
    inputs = ["any"] if spec.optional else [spec.height, bands]
    return "-".join(filter(None, [spec.architecture[:32], slug(city), *inputs]))


class FineTuning:
    """One parent on one dataset: the child's inputs and classes, and the ground to learn from."""

    def __init__(
        self,
        parent: HubModel,
        dataset: SceneDataset,
        from_scratch: bool,
        seed: int,
        device: str | None,
    ) -> None:
        self.parent, self.dataset, self.from_scratch = parent, dataset, from_scratch
        self.seed, self.device = seed, choose_device(device)
        old, bands = parent.spec, _child_bands(parent.spec, dataset)
        self.inputs = Inputs(**{name: getattr(old, name) for name in Inputs.model_fields})
        if bands != old.bands:
            # The parent's reference colours are of other bands, so the city's own take their place.
            self.inputs = self.inputs.model_copy(update={"bands": bands, "reference_colours": None})
            own = dataset.view(self.inputs, match_colours=False).scenes.colours
            self.inputs = self.inputs.model_copy(update={"reference_colours": own})
        self.view = dataset.view(self.inputs, dataset.match_colours)
        self.classes, numbers = _child_classes(old, dataset)
        self.start = self._with_bands()
        self.targets = [HEADS[name].target for name in old.heads]
        view = self.view
        if "surface" in self.targets and dataset.held.height:
            with_surface = self.inputs.model_copy(update={"height": "sdsm"})
            view = dataset.view(with_surface, dataset.match_colours)
        elif "surface" in self.targets:
            self.targets.remove("surface")
        whole = LabelledGround(dataset, view=view)
        if (whole.class_counts > 0).sum() < 2:
            raise InputError(
                f"Where the image has data, the labels of {dataset.name} are all "
                f"{dataset.classes[whole.class_counts.argmax()]}. Label a second class, or say "
                "with labelled_area where the rest is background."
            )
        crops, side_px = getattr(parent, "tuning_batch", Network.tuning_batch)
        self.ground = whole.hold_out(HELD_OUT_BATCHES * crops * side_px**2, seed)
        self.curriculum = Curriculum.of(self.classes, [self.ground], [[(n,) for n in numbers]])

    def _with_bands(self) -> HubModel | None:
        """The parent as it sees the city's bands. An SVM cannot see others than its own."""
        if self.inputs.bands != self.parent.spec.bands and not isinstance(self.parent, Network):
            return None
        model = adapted(self.parent, self.inputs.bands)
        model.spec = model.spec.changed(**dict(self.inputs))
        return model

    def score(self, model: HubModel, watch: Callable[[Scored], None] | None = None) -> Score:
        legend = common_legend(self.dataset, model.spec, merge_labels=False)
        engine = Engine(model, str(self.device))
        return Evaluator(
            engine, self.dataset, self.view, False, self.ground.held_out, legend, True
        ).score(watch)

    def score_parent(self) -> Score | None:
        """In its own classes. None if the labels share none, or it cannot read the bands."""
        shared = set(counterparts(self.dataset.classes, self.parent.spec.classes)) != {None}
        return self.score(self.start) if self.start and shared and not self.from_scratch else None

    def _untrained(self) -> HubModel:
        kept = self.classes == self.parent.spec.classes
        colours = self.parent.spec.class_colours if kept else self.dataset.class_colours
        fields = dict(self.inputs) | {"classes": self.classes, "class_colours": colours}
        spec = self.parent.lineage()[0].model_copy(update=fields | {"unlearnt_classes": ()})
        with seeded(self.seed, self.device):
            return build(spec)

    def train(self, stopping: EarlyStopping, steps: int | None) -> tuple[HubModel, dict[str, Any]]:
        """The best model, and the settings that made it."""
        model = self._untrained()
        if isinstance(model, SVM5x5):
            best = self._refit(model, stopping)
            return best, {"pixels": best_of(stopping.checks).steps, "seed": self.seed}
        if self.start and not self.from_scratch:
            model.load_state_dict(adapted(self.start, classes=self.classes).state_dict())
        assert isinstance(model, Network)
        settings = self._settings(model, steps)
        task = TrainingTask(model, settings, self.curriculum.objective(settings), self.seed)
        crops = self.curriculum.crops(settings, self.targets, self.seed)
        best = fit(task, crops, self.device, stopping=stopping)
        done = {"steps": task.step, "kept_step": best_of(stopping.checks).steps, "seed": self.seed}
        return best, settings.model_dump(mode="json", exclude_defaults=True) | done

    def _refit(self, model: SVM5x5, stopping: EarlyStopping) -> HubModel:
        """An SVM cannot go on learning, so it is fitted anew, on more pixels as time allows."""
        best: HubModel = model
        ground = self.curriculum.grounds[0]
        if self.start and self.classes == self.start.spec.classes and not self.from_scratch:
            stopping.is_best(best := self.start, 0)
        for pixels in SVM_PIXELS:
            before = time.monotonic()
            fit_svm(
                model,
                ground,
                SvmSettings(pixels=pixels, basis_size=min(400, pixels // 20)),
                self.seed,
            )
            took_s = time.monotonic() - before
            if stopping.is_best(model, pixels):
                best = copy.deepcopy(model)
            if SVM_GROWTH * took_s > stopping.left_s or pixels >= ground.class_counts.sum():
                break
        return best

    def _settings(self, model: Network, steps: int | None) -> NetworkSettings:
        crops, side_px = model.tuning_batch
        # An sDSM's values depend on the window, so it is learnt on the one that is mapped.
        crop_px = model.spec.window_px or side_px
        batch_size = max(2, min(crops * side_px**2 // crop_px**2, SETTINGS.batch_size))
        epoch = self.ground.class_counts.sum() / (batch_size * crop_px**2)
        changes: dict[str, Any] = {"batch_size": batch_size, "crop_px": crop_px}
        changes["steps"] = steps or max(MIN_STEPS, int(MAX_EPOCHS * epoch))
        if len(self.classes) == 2:
            changes["class_weight_power"] = 0  # Weights would only make every building too large.
        return SETTINGS.model_copy(update=changes)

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
        child.spec = child.spec.changed(name=_child_name(child.spec, city))
