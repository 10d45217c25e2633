"""From a model and a few labels to a model of the user's own city."""

import math
import shlex
import time
from collections.abc import Sequence
from pathlib import Path, PurePath
from typing import Any
from urllib.parse import urlsplit

from nds3d_hub import formatting
from nds3d_hub.datasets import City, SceneDataset
from nds3d_hub.errors import InputError
from nds3d_hub.evaluation.evaluate import Scored
from nds3d_hub.evaluation.legend import common_legend
from nds3d_hub.geo.files import Source, is_path
from nds3d_hub.geo.labels.names import Names
from nds3d_hub.hub import checkpoint
from nds3d_hub.hub.catalogue import model_files, suggesting_a_model
from nds3d_hub.models import HubModel, Network
from nds3d_hub.outputs import HTML, PathLike, named_as, reserved, write_bytes
from nds3d_hub.progress import say
from nds3d_hub.report.overview import Overview, Picture, contact_sheet
from nds3d_hub.report.page import finetuning_page
from nds3d_hub.training.finetuning import FineTuning
from nds3d_hub.training.stopping import EarlyStopping

# The rest of the time is for starting Python, and for a machine that slows down.
USED_SHARE = 0.97


def finetune(
    model: HubModel | PathLike,
    dataset: SceneDataset | None = None,
    *,
    out: PathLike,
    image: Source | None = None,
    bands: str | Sequence[str] | None = None,
    dsm: Source | None = None,
    dtm: Source | None = None,
    ndsm: Source | None = None,
    gsd: float | None = None,
    height_unit: str | float | None = None,
    labels: Any = None,
    labelled_area: Any = None,
    class_column: str | None = None,
    layer: str | Sequence[str] | None = None,
    classes: Names | None = None,
    city: str | None = None,
    minutes: float = 5,
    steps: int | None = None,
    from_scratch: bool = False,
    seed: int = 0,
    report: PathLike | None = None,
    device: str | None = None,
    overwrite: bool = False,
) -> HubModel:
    """Teach a model your own city. :class:`~nds3d_hub.datasets.City` explains the files.

    Blocks of labelled ground are held out, and the weights that do best on them are kept. Their
    scores before and after are printed, and are in the result's spec and card. The model that
    you pass is not changed.

    Args:
        model: The parent: a loaded model, or whatever :func:`~nds3d_hub.load` takes.
        dataset: A ``City`` or a benchmark, in place of the files.
        out: The folder for weights, spec and card.
        city: The city's name, for the card. By default the name of ``out``.
        minutes: The time for all of it. It ends sooner if the labels are few.
        steps: Stop after so many steps, if the time allows them.
        from_scratch: Take only the parent's architecture, inputs and resolution.
        report: Also write an HTML page with the held-out maps, the scores and the training curve.
    """
    started = time.monotonic()
    if not 0 < minutes < math.inf or (steps is not None and steps < 1) or seed < 0:
        raise InputError("minutes and steps must be above 0, and seed cannot be below it.")
    folder = Path(out).expanduser()
    page = None if report is None else named_as(report, HTML)
    parent = checkpoint.as_model(model)
    files: dict[str, Any] = {"image": image, "bands": bands, "dsm": dsm, "dtm": dtm, "ndsm": ndsm}
    files |= {"gsd": gsd, "height_unit": height_unit, "labels": labels, "layer": layer}
    files |= {"labelled_area": labelled_area, "class_column": class_column, "classes": classes}
    files = {name: value for name, value in files.items() if value is not None}
    if dataset is not None and files:
        raise InputError(f"Give a dataset or files, not both: leave out {', '.join(files)}.")
    options = files | {"city": city, "minutes": minutes, "steps": steps, "seed": seed}
    options |= {"from_scratch": from_scratch, "out": folder.resolve().name}
    command = "" if dataset else _command(parent, options)
    read = [*model_files(model), *files.values()]
    with reserved([*checkpoint.checkpoint_files(folder), page], overwrite, read):
        with suggesting_a_model():
            dataset = dataset or City(**files, name=city or folder.resolve().name)
            run = FineTuning(parent, dataset, from_scratch, seed, device)
        deadline = started + 60 * minutes * USED_SHARE
        stopping = EarlyStopping(lambda each: [run.score(each)], None, started, deadline)
        before = run.score_parent()
        best, recipe = run.train(stopping, steps)
        run.name_sources(best, before, city or dataset.city)
        tuned = checkpoint.sealed(best, recipe=recipe, command=command)
        pictures: list[Picture] = []

        def watch(scored: Scored) -> None:
            overview = Overview(scored.scene, scored.grid, scored.piece.box)
            overview.add(scored.piece, scored.labels)
            pictures.append(overview.picture)

        tuned.spec = checkpoint.with_scores(tuned.spec, run.score(tuned, watch if page else None))
        checkpoint.write_checkpoint(tuned, folder)
        if page:
            colours, sheet = common_legend(dataset, tuned.spec).colours, contact_sheet(pictures)
            write_bytes(page, finetuning_page(tuned.spec, colours, sheet, stopping.checks))
    say(formatting.progress_line(tuned.spec))
    if len(stopping.checks) == 1 and isinstance(best, Network):
        say(f"{minutes:g} minutes were too few to train at all. Raise --minutes.")
    return tuned


def _reference(parent: HubModel) -> str:
    """What to call the parent by: its address, or the folder that its own command writes."""
    words = shlex.split(parent.spec.provenance.command) if parent.spec.provenance else []
    return parent.address or (
        words[words.index("--out") + 1] if "--out" in words else parent.spec.name
    )


def _file_name(role: str, source: object) -> str:
    """A card is passed on, and the user's folders and addresses are their own."""
    if not is_path(source) or Path(source).expanduser().is_dir():
        return role.upper()
    return PurePath(urlsplit(str(source)).path if "://" in str(source) else source).name


def _command(parent: HubModel, options: dict[str, Any]) -> str:
    words = ["nds3d", "finetune", _reference(parent)]
    for name, value in options.items():
        flag = "--" + name.replace("_", "-")
        values = value if isinstance(value, list | tuple) else [value]
        if name in ("image", "dsm", "dtm", "ndsm", "labels", "labelled_area"):
            words += [word for each in values for word in (flag, _file_name(name, each))]
        elif isinstance(value, dict):
            words += [flag, ",".join(f"{number}={each}" for number, each in value.items())]
        elif value is True:
            words.append(flag)
        elif value:
            words += [flag, ",".join(map(str, values))]
    return shlex.join(words)
