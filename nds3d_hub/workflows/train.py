"""From a recipe and a dataset to a scored, carded checkpoint."""

import json
import logging
import shlex
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from nds3d_hub.datasets import DatasetNotFoundError, TileDataset
from nds3d_hub.datasets.ground import LabelledGround
from nds3d_hub.datasets.selection import open_selection
from nds3d_hub.hub import checkpoint
from nds3d_hub.hub.catalogue import CARD, CONFIG, WEIGHTS
from nds3d_hub.inference.device import choose_device
from nds3d_hub.models import HubModel, svm5x5
from nds3d_hub.outputs import PathLike, check_outputs, check_writable
from nds3d_hub.recipe import Recipe, load_recipe
from nds3d_hub.spec import Basis, ModelSpec, Training, predicts_height
from nds3d_hub.training.network import check_devices, fit_network
from nds3d_hub.training.resume import RunState
from nds3d_hub.training.svm import fit_svm
from nds3d_hub.workflows.evaluate import evaluate

logger = logging.getLogger(__name__)


def train(
    recipe: PathLike,
    *,
    root: PathLike,
    out: PathLike,
    changes: Mapping[str, Any] | None = None,
    device: str | None = None,
    devices: int = 1,
    overwrite: bool = False,
) -> HubModel:
    """Train a recipe, score it on its test tiles, and write weights, spec and card to ``out``.

    A network's run that was stopped goes on from its last saved step when it is called again.

    Args:
        recipe: A shipped recipe's name, or a TOML file.
        root: The dataset's folder, or one that holds a folder for each dataset.
        changes: Settings to replace, such as ``{"network.steps": 100}``.
        devices: Share each batch among so many GPUs or CPU processes, with Lightning's DDP. A
            script that does so needs ``if __name__ == "__main__":``.
    """
    plan = load_recipe(recipe, changes)
    folder = Path(out).expanduser()
    check_outputs([folder / name for name in (CONFIG, WEIGHTS, CARD)], overwrite)
    chosen_device = choose_device(device)
    check_devices(plan, chosen_device, devices)
    inputs = plan.inputs
    multitask = predicts_height(plan.architecture)
    like = inputs.model_copy(update={"height": "sdsm"}) if multitask else inputs
    dataset = open_selection(plan.train, root, like=like)
    tests = _test_sets(plan, root)
    check_writable(folder / WEIGHTS)
    ground = LabelledGround(dataset, plan.tile_fraction, plan.seed)
    colours = dataset.scenes.colours
    data = json.dumps([colours, ground.class_counts.tolist()])
    state = RunState(folder, checkpoint.digest((plan.model_dump_json() + data).encode()))

    model: HubModel
    basis = None
    steps_done = state.steps_done(overwrite)
    if plan.svm:
        model = svm5x5(inputs.channels, len(dataset.classes), height=inputs.height)
        unlearnt = fit_svm(model, ground, plan.svm, plan.seed)
        basis = Basis(size=len(model.basis), holds_training_pixels=not plan.svm.basis_size)
    else:
        model, unlearnt = fit_network(plan, ground, state, steps_done, chosen_device, devices)

    weights = checkpoint.pack(model)
    spec = ModelSpec(
        **inputs.model_dump(exclude={"reference_colours"}),
        reference_colours=colours if colours and plan.match_colours else None,
        name=plan.name,
        architecture=plan.architecture,
        encoder=plan.encoder,
        window_px=plan.network.crop_px if plan.network and like.height == "sdsm" else None,
        basis=basis,
        classes=dataset.classes,
        class_colours=dataset.class_colours,
        training=Training(
            dataset=dataset.name,
            city=dataset.city,
            tiles=dataset.tiles,
            notes=dataset.own_view.notes,
            unlearnt_classes=tuple(dataset.classes[number] for number in unlearnt),
            recipe=plan.model_dump(mode="json", exclude_none=True),
            command=_command(recipe, plan.name, changes or {}, devices),
        ),
        licence=dataset.licence,
        sha256=checkpoint.digest(weights),
    )
    # Scored as stored, after the rounding to float16.
    model = checkpoint.unpack(spec, weights)
    scores = tuple(evaluate(model, test, device=device) for test in tests)
    model.spec = spec.model_copy(update={"scores": scores})
    checkpoint.save(folder, model.spec, weights)
    state.path.unlink(missing_ok=True)
    return model


def _test_sets(plan: Recipe, root: PathLike) -> list[TileDataset]:
    """Opened first, so that a missing tile costs no hours. Another dataset is optional."""
    tests = []
    for selection in plan.test:
        try:
            tests.append(open_selection(selection, root, like=plan.inputs))
        except DatasetNotFoundError:
            if selection.dataset == plan.train.dataset or Path(root, selection.dataset).exists():
                raise
            logger.warning(
                "%s is not a folder, so the card will have no score on it.",
                Path(root, selection.dataset),
            )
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
