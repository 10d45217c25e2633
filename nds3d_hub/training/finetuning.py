"""One fine-tuning: a parent, a dataset, and the child that comes of them."""

from collections.abc import Callable
from typing import Any

import torch

from nds3d_hub.datasets import SceneDataset
from nds3d_hub.datasets.ground import LabelledGround
from nds3d_hub.datasets.scenes import View
from nds3d_hub.errors import InputError
from nds3d_hub.evaluation.evaluate import Evaluator, Scored
from nds3d_hub.evaluation.legend import common_legend
from nds3d_hub.hub import checkpoint
from nds3d_hub.inference.device import choose_device
from nds3d_hub.inference.engine import Engine
from nds3d_hub.models import HubModel, build
from nds3d_hub.models.svm import SVM5x5
from nds3d_hub.recipe import Augmentation, NetworkSettings
from nds3d_hub.spec import (
    MAX_SVM_CLASSES,
    Basis,
    ModelSpec,
    Parent,
    Score,
    Training,
    predicts_height,
)
from nds3d_hub.training import child
from nds3d_hub.training.adapt import adapt_head
from nds3d_hub.training.history import best_of
from nds3d_hub.training.task import class_weights
from nds3d_hub.training.timed import Contest, refit_svm, tune_network

# Chosen on Potsdam 6_9 against 7_8, and on some patches of FLAIR Z0 against others.
SETTINGS = NetworkSettings(
    steps=1,
    batch_size=16,
    crop_px=96,
    optimiser="muon",
    learning_rate=0.003,
    weight_decay=0.05,
    class_weight_power=0.25,
    dropout=0,
    augment=Augmentation(turn="any", scale=(0.8, 1.25), colour=0.7, height_scale=0.25),
)
# The slow architectures get smaller batches, and less ground to be checked on.
QUICK = ("segnet-lite", "unet", "svm5x5")
HELD_OUT_PX = {True: 32 * 128**2, False: 6 * 128**2}
# More passes than these over the labelled ground teach nothing more.
MAX_EPOCHS, MIN_STEPS = 300, 300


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
        old = parent.spec
        inputs = child.child_inputs(old, dataset)
        self.view = dataset.view(inputs, match_colours=False)
        self.keeps_svm = isinstance(parent, SVM5x5) and inputs.bands == old.bands
        if inputs.bands:
            # An SVM has no first layer to fold a colour match into.
            reference = old.reference_colours if self.keeps_svm else child.own_reference(self.view)
            inputs = inputs.model_copy(update={"reference_colours": reference})
            if reference:
                self.view.scenes.match(reference)
        self.inputs = inputs
        classes, colours, numbers = child.child_classes(old, dataset)
        if isinstance(parent, SVM5x5) and len(classes) > MAX_SVM_CLASSES:
            raise InputError(f"An SVM takes up to {MAX_SVM_CLASSES} classes. Tune a network.")
        whole = LabelledGround(dataset, view=self._training_view()).renumbered(classes, numbers)
        if (whole.class_counts > 0).sum() < 2:
            raise InputError(
                f"Where the image has data, the labels of {dataset.name} are all "
                f"{classes[whole.class_counts.argmax()]}. Label a second class, or say with "
                "labelled_area where the rest is background."
            )
        self.ground = whole.hold_out(HELD_OUT_PX[old.architecture in QUICK], seed)
        changes = {"classes": classes, "class_colours": colours, "scores": ()}
        self.spec = old.model_copy(update=dict(inputs) | changes)
        self.adapted = None if isinstance(parent, SVM5x5) else child.with_inputs(parent, inputs)

    def _training_view(self) -> View:
        """A multi-task model goes on learning the height, if there is one."""
        dataset, held = self.dataset, self.dataset.held
        self.learns_height = predicts_height(self.parent.spec.architecture) and bool(held.height)
        if not self.learns_height:
            return self.view
        return dataset.view(self.inputs.model_copy(update={"height": "sdsm"}), match_colours=True)

    def score(self, model: HubModel, watch: Callable[[Scored], None] | None = None) -> Score:
        legend = common_legend(self.dataset, model.spec, merge_labels=False)
        engine = Engine(model, str(self.device))
        return Evaluator(
            engine, self.dataset, self.view, False, self.ground.held_out, legend
        ).score(watch)

    def score_parent(self) -> Score | None:
        """In its own classes. None if the labels share none, or it cannot read the bands."""
        model = self.parent if self.keeps_svm else self.adapted
        if model is None or self.from_scratch or not child.shares_a_class(model.spec, self.dataset):
            return None
        return self.score(model)

    def train(self, contest: Contest, steps: int | None) -> tuple[HubModel, dict[str, Any]]:
        """The best model, and the settings that made it."""
        spec, old = self.spec, self.parent.spec
        torch.manual_seed(self.seed)
        if self.adapted is None or self.from_scratch:
            model = build(spec.architecture, spec, len(spec.classes), encoder=spec.encoder)
        else:
            model = self.adapted
            adapt_head(model, old.classes, old.training.unlearnt_classes, spec.classes)
        model.spec = spec
        recipe: dict[str, Any] = {}
        if isinstance(model, SVM5x5):
            if self.keeps_svm and spec.classes == old.classes and not self.from_scratch:
                contest.enter(self.parent, 0)
            refit_svm(model, self.ground, contest, self.seed)
        else:
            settings = self._settings(steps)
            tune_network(model, self.ground, settings, contest, self.device, self.seed)
            recipe = settings.model_dump(mode="json") | {"steps": contest.checks[-1].steps}
        assert contest.best is not None
        key = "pixels" if isinstance(model, SVM5x5) else "kept_step"
        return contest.best, recipe | {key: best_of(contest.checks).steps, "seed": self.seed}

    def _settings(self, steps: int | None) -> NetworkSettings:
        changes: dict[str, Any] = {}
        if self.spec.architecture not in QUICK:
            changes = {"batch_size": 4, "crop_px": max(self.spec.window_px or 0, 64)}
        if len(self.spec.classes) == 2:
            changes["class_weight_power"] = 0  # Weights would only make every building too large.
        settings = SETTINGS.model_copy(update=changes)
        epoch = self.ground.class_counts.sum() / (settings.batch_size * settings.crop_px**2)
        return settings.model_copy(
            update={"steps": steps or max(MIN_STEPS, int(MAX_EPOCHS * epoch))}
        )

    def finished(
        self,
        best: HubModel,
        weights: bytes,
        before: Score | None,
        recipe: dict[str, Any],
        command: str,
        city: str,
    ) -> ModelSpec:
        """The spec of the tuned model, without scores."""
        old, dataset, spec = self.parent.spec, self.dataset, self.spec
        notes = self.view.notes
        if predicts_height(spec.architecture) and not self.learns_height:
            notes += ("There was no height, so its relative height is no longer to be trusted.",)
        absent = class_weights(self.ground.class_counts, 0) == 0
        unlearnt = tuple(name for name, gone in zip(spec.classes, absent, strict=True) if gone)
        basis = None
        if isinstance(best, SVM5x5):
            basis = Basis(size=len(best.basis), holds_training_pixels=False)
            if not recipe["pixels"]:
                basis, unlearnt = old.basis, old.training.unlearnt_classes
        parent = Parent(name=old.name, sha256=old.sha256, city=old.training.city, score=before)
        training = Training(
            dataset=dataset.name,
            city=city,
            tiles=dataset.tiles,
            notes=notes,
            unlearnt_classes=unlearnt,
            recipe=recipe,
            command=command,
            parent=None if self.from_scratch else parent,
        )
        licence = dataset.licence
        changes = {
            "name": child.child_name(spec.architecture, city, spec),
            "basis": basis,
            "training": training,
            "licence": licence if self.from_scratch else child.inherited(old.licence, licence),
            "sha256": checkpoint.digest(weights),
        }
        return ModelSpec.model_validate(dict(spec) | changes)
