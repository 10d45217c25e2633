"""From a model and a few labels to a model of the user's own city."""

import math
import shlex
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from nds3d_hub.datasets import City, SceneDataset
from nds3d_hub.errors import InputError
from nds3d_hub.evaluation.evaluate import Scored
from nds3d_hub.evaluation.legend import common_legend
from nds3d_hub.geo.files import Source
from nds3d_hub.geo.labels.rasters import Names
from nds3d_hub.hub import card, checkpoint
from nds3d_hub.hub.catalogue import CARD, CONFIG, WEIGHTS, suggesting_a_model
from nds3d_hub.models import HubModel
from nds3d_hub.models.svm import SVM5x5
from nds3d_hub.outputs import HTML, PathLike, check_outputs, check_writable, named_as, write_bytes
from nds3d_hub.progress import say
from nds3d_hub.report.overview import Overview, Picture, contact_sheet
from nds3d_hub.report.page import finetuning_page
from nds3d_hub.training.finetuning import FineTuning
from nds3d_hub.training.timed import Contest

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
    outputs = [*(folder / name for name in (CONFIG, WEIGHTS, CARD)), *filter(None, [page])]
    check_outputs(outputs, overwrite)
    parent = checkpoint.as_model(model)
    files: dict[str, Any] = {"image": image, "bands": bands, "dsm": dsm, "dtm": dtm, "ndsm": ndsm}
    files |= {"gsd": gsd, "height_unit": height_unit, "labels": labels, "layer": layer}
    files |= {"labelled_area": labelled_area, "class_column": class_column, "classes": classes}
    files = {name: value for name, value in files.items() if value is not None}
    if dataset is not None and files:
        raise InputError(f"Give a dataset or files, not both: leave out {', '.join(files)}.")
    with suggesting_a_model():
        if dataset is None:
            dataset = City(**files, name=city or folder.resolve().name)
        run = FineTuning(parent, dataset, from_scratch, seed, device)
    for path in outputs:
        check_writable(path)
    contest = Contest(run.score, started, started + 60 * minutes * USED_SHARE)
    before = run.score_parent()
    best, recipe = run.train(contest, steps)
    options = files | {"minutes": minutes, "steps": steps, "from_scratch": from_scratch}
    command = _command(parent.spec.name, options | {"seed": seed, "out": folder})
    weights = checkpoint.pack(best)
    spec = run.finished(best, weights, before, recipe, command, city or dataset.city)
    tuned = checkpoint.unpack(spec, weights)
    pictures: list[Picture] = []

    def watch(scored: Scored) -> None:
        overview = Overview(scored.scene, scored.grid, scored.piece.box)
        overview.add(scored.piece, scored.labels)
        pictures.append(overview.picture)

    # Scored as stored, after the rounding to float16.
    tuned.spec = spec.model_copy(update={"scores": (run.score(tuned, watch if page else None),)})
    checkpoint.save(folder, tuned.spec, weights)
    if page:
        colours = common_legend(dataset, tuned.spec).colours
        write_bytes(
            page, finetuning_page(tuned.spec, colours, contact_sheet(pictures), contest.checks)
        )
    say(card.progress_line(tuned.spec))
    if len(contest.checks) == 1 and not isinstance(best, SVM5x5):
        say(f"{minutes:g} minutes were too few to train at all. Raise --minutes.")
    return tuned


def _command(parent: str, options: dict[str, Any]) -> str:
    """Files have only their names: a card is passed on, and the user's folders are their own."""
    words = ["nds3d", "finetune", parent]
    for name, value in options.items():
        flag = "--" + name.replace("_", "-")
        values = value if isinstance(value, list | tuple) else [value]
        if name in ("image", "dsm", "dtm", "ndsm", "labels", "labelled_area", "out"):
            for each in values:
                words += [flag, Path(each).name if isinstance(each, str | Path) else "POLYGONS"]
        elif isinstance(value, dict):
            words += [flag, ",".join(f"{number}={each}" for number, each in value.items())]
        elif value is True:
            words.append(flag)
        elif value:
            words += [flag, ",".join(map(str, values))]
    return shlex.join(words)
