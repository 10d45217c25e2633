"""From a recipe and a dataset to a scored, carded checkpoint."""

import json
import logging
import math
import shlex
import shutil
from collections.abc import Mapping, Sequence
from functools import cache, partial
from pathlib import Path
from typing import Any

from nds3d_hub.datasets import DatasetNotFoundError, TileDataset
from nds3d_hub.datasets.selection import open_selection
from nds3d_hub.errors import InputError, RecipeError
from nds3d_hub.hub import checkpoint
from nds3d_hub.inference.device import choose_device
from nds3d_hub.inference.engine import Engine
from nds3d_hub.models import HubModel, Network
from nds3d_hub.models.heads import HEADS
from nds3d_hub.models.registry import architecture
from nds3d_hub.models.svm import SVM5x5
from nds3d_hub.outputs import PathLike, reserved
from nds3d_hub.raster.blocks import BlockCache
from nds3d_hub.recipe import Recipe, Test, load_recipe
from nds3d_hub.spec import Score
from nds3d_hub.training.calibration import fit_calibration, judged_outlines
from nds3d_hub.training.loop import check_devices, fit
from nds3d_hub.training.mixture import mixture_of, training_data, training_sets
from nds3d_hub.training.resume import FILE_NAME, RunState
from nds3d_hub.training.start import earlier_model, first_weights, inherited
from nds3d_hub.training.stopping import EarlyStopping
from nds3d_hub.training.svm import fit_svm
from nds3d_hub.training.task import TrainingTask, seeded
from nds3d_hub.training.teacher import Teacher
from nds3d_hub.workflows.evaluate import evaluate

Tests = list[tuple[Test, TileDataset]]

logger = logging.getLogger(__name__)

MIN_CACHE_GB = 0.1
# The folder of a teacher's labels, until the run is finished.
TAUGHT = "unfinished-labels"
# A run may go on after a change to these.
_NOT_TRAINING = {"notes", "calibration", "test"}


def train(
    recipe: PathLike,
    *,
    root: PathLike,
    out: PathLike,
    changes: Mapping[str, Any] | None = None,
    device: str | None = None,
    devices: int = 1,
    cache_gb: float = 2,
    overwrite: bool = False,
) -> HubModel:
    """Train a recipe, score it on its test tiles, and write weights, spec and card to ``out``.

    A network's run that was stopped goes on from its last saved step when it is called again.

    Args:
        recipe: A shipped recipe's name, or a TOML file.
        root: The dataset's folder, or one that holds a folder for each dataset.
        out: The folder for weights, spec and card.
        changes: Settings to replace, such as ``{"network.steps": 100}``.
        device: By default a GPU, if there is one.
        devices: Share each batch among so many GPUs or CPU processes, with Lightning's DDP. A
            script that does so needs ``if __name__ == "__main__":``.
        cache_gb: The memory for tiles that were read. More is faster, and gives the same weights.
        overwrite: Replace a checkpoint, or another recipe's unfinished run.

    Returns:
        The model as it was saved.

    Raises:
        RecipeError: The recipe is unknown or invalid, or its loss diverges.
        DatasetError: A tile that it names is missing.
        OutputError: The folder holds a checkpoint, or cannot be written.
    """
    plan, folder = load_recipe(recipe, changes), Path(out).expanduser()
    _check_architecture(plan, device, devices)
    if not MIN_CACHE_GB <= cache_gb < math.inf:
        raise InputError(f"cache_gb (--cache-gb) is at least {MIN_CACHE_GB}, not {cache_gb}.")
    with reserved(checkpoint.checkpoint_files(folder), overwrite, [recipe]):
        tests, held_out = (open_tests(plan, each, root) for each in (plan.test, plan.calibration))
        model = checkpoint.sealed(
            _fitted(plan, root, folder, device, devices, cache_gb, overwrite),
            recipe=plan.model_dump(mode="json", exclude_none=True),
            command=_command(recipe, plan.name, changes or {}, devices),
            notes=plan.notes,
        )
        if held_out:
            _calibrate(model, held_out, device)
        model.spec = checkpoint.with_scores(model.spec, *score(model, tests, device))
        checkpoint.write_checkpoint(model, folder)
        (folder / FILE_NAME).unlink(missing_ok=True)
        shutil.rmtree(folder / TAUGHT, ignore_errors=True)
    return model


def _check_architecture(plan: Recipe, device: str | None, devices: int) -> None:
    try:
        is_network = issubclass(architecture(plan.architecture), Network)
    except InputError as error:
        raise RecipeError(str(error)) from error
    if is_network != bool(plan.network):
        needed = "network" if is_network else "svm"
        raise RecipeError(f"{plan.architecture} needs the table [{needed}].")
    if plan.network:
        check_devices(plan.network.batch_size, choose_device(device), devices)
    elif devices != 1 or len(plan.train) > 1 or plan.places or plan.val:
        raise InputError("An SVM is fitted on one device and one dataset, without validation.")


def _fitted(
    plan: Recipe,
    root: PathLike,
    folder: Path,
    device: str | None,
    devices: int,
    cache_gb: float,
    overwrite: bool,
) -> HubModel:
    load = cache(partial(earlier_model, folder=folder))  # The teacher is often the start.
    teacher = load(plan.teacher.model) if plan.teacher else None
    start = load(plan.start) if plan.start else None
    heads = plan.heads or architecture(plan.architecture).default_heads
    targets = [HEADS[name].target for name in heads if name in HEADS]
    like = plan.inputs.model_copy(update={"height": "sdsm"} if "surface" in targets else {})
    sets = training_sets(plan, root, like)
    first = sets[0][1]
    validation, chosen = open_tests(plan, plan.val, root), choose_device(device)
    with seeded(plan.seed, chosen):
        model = first_weights(plan, first, start)
    mixture = mixture_of(plan, sets, model.spec.classes, BlockCache(round(cache_gb * 1024)))
    colours = first.scenes.colours if plan.match_colours else ()
    model.spec = model.spec.changed(reference_colours=colours or None)
    earlier = [each for each in (teacher, start) if each]
    model.sources = (*inherited(earlier), *model.sources, *(training_data(x) for _, x in sets))
    if isinstance(model, SVM5x5):
        assert plan.svm is not None
        fit_svm(model, mixture.parts[0], plan.svm, plan.seed)
        return model

    settings = plan.network
    assert settings is not None and isinstance(model, Network)
    counts = [part.class_counts.tolist() for part in mixture.parts]
    data = json.dumps([colours, counts, [each.spec.sha256 for each in earlier]])
    state = RunState(
        folder,
        checkpoint.digest((plan.model_dump_json(exclude=_NOT_TRAINING) + data).encode()),
        overwrite,
    )
    objective = mixture.objective(settings)
    if plan.teacher and teacher:
        labeller = Teacher(teacher, plan.teacher, model.spec.classes, device)
        for number, ((selection, _), part) in enumerate(zip(sets, mixture.parts, strict=True)):
            if selection.taught:
                kept = folder / TAUGHT / state.fingerprint[:12] / str(number)
                labeller.teach(part, objective.allowed.numpy(), kept)
    scoring = partial(score, tests=validation, device=device)
    stopping = EarlyStopping(scoring, settings.patience) if validation else None
    task = TrainingTask(model, settings, objective, plan.seed)
    crops = mixture.crops(settings, targets, plan.seed)
    return fit(task, crops, chosen, devices, state, stopping)


def _calibrate(model: HubModel, held_out: Tests, device: str | None) -> None:
    engine = Engine(model, device)
    outlines = (judged_outlines(engine, dataset, test.inputs) for test, dataset in held_out)
    model.spec = model.spec.changed(calibration=fit_calibration(outlines))
    if model.spec.calibration is None:
        logger.warning("There are too few real or false outlines to calibrate the confidence.")


def score(model: HubModel, tests: Tests, device: str | None = None) -> list[Score]:
    rules = {"inputs", "shared_classes", "count_as"}
    return [
        evaluate(model, dataset, device=device, **test.model_dump(include=rules))
        for test, dataset in tests
    ]


def open_tests(plan: Recipe, selections: Sequence[Test], root: PathLike) -> Tests:
    """Opened first, so that a missing tile costs no hours. Another dataset is optional."""
    tests = []
    for test in selections:
        folder = Path(root, test.folder or test.dataset)
        try:
            tests.append((test, open_selection(test, root, like=plan.inputs)))
        except DatasetNotFoundError:
            first = plan.train[0]
            if (test.dataset, test.folder) == (first.dataset, first.folder) or folder.exists():
                raise
            logger.warning("%s is not a folder, so there will be no score on it.", folder)
    return tests


def _toml(value: Any) -> str:
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{key} = {_toml(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_toml, value))}]"
    return json.dumps(value)


def _command(recipe: PathLike, name: str, changes: Mapping[str, Any], devices: int) -> str:
    # Only the file's name: a card is passed on, and the user's folders are their own business.
    words = ["nds3d", "train", Path(recipe).name, "--root", "data", "--out", f"runs/{name}"]
    for key, value in changes.items():
        words += ["--set", f"{key}={_toml(value)}"]
    return shlex.join(words + ["--devices", str(devices)] * (devices > 1))
