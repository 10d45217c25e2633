"""From a model and a few labels to a model of the user's own city."""

import math
import shlex
import time
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

from nds3d_hub import formatting
from nds3d_hub.classes import Colours, counterparts
from nds3d_hub.datasets import City, SceneDataset
from nds3d_hub.errors import InputError
from nds3d_hub.evaluation.evaluate import Scored
from nds3d_hub.evaluation.legend import Legend, common_legend
from nds3d_hub.hub import checkpoint
from nds3d_hub.hub.catalogue import DEFAULT_MODEL, model_files, suggesting_a_model
from nds3d_hub.inference.threads import release_memory
from nds3d_hub.labels.names import Names, parse_legend, shown
from nds3d_hub.lidar.classes import PointClasses, parse_point_classes
from nds3d_hub.models import HubModel, Network
from nds3d_hub.outputs import HTML, PathLike, check_outputs, named_as, reserved, write_bytes
from nds3d_hub.progress import say
from nds3d_hub.raster.locations import Location, Source, is_path
from nds3d_hub.report.overview import Overview, Picture, contact_sheet
from nds3d_hub.report.page import finetuning_page
from nds3d_hub.scene.options import Numbers
from nds3d_hub.scene.sources import OPTIONS
from nds3d_hub.spec import ModelSpec
from nds3d_hub.training.finetune.run import FineTuning
from nds3d_hub.training.stopping import Check, EarlyStopping, last_good
from nds3d_hub.vector.files import is_vector

# The rest of the time is for starting Python, and for a machine that slows down.
USED_SHARE = 0.97
DEFAULT_MINUTES = 5
# Where labels are missing, the parent's own answers stand in, and so it has an advantage in the sum
# of accuracy and mean IoU. A model that is a point behind in each does better on other ground.
HOME_ADVANTAGE = 0.02


def finetune(
    model: HubModel | PathLike = DEFAULT_MODEL,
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
    crs: Any = None,
    aoi: Any = None,
    nodata: Numbers | None = None,
    white: Numbers | None = None,
    ground_level: float | None = None,
    height_nodata: float | str | None = None,
    point_classes: PointClasses = None,
    labels: Any = None,
    labelled_area: Any = None,
    class_column: str | None = None,
    layer: str | Sequence[str] | None = None,
    classes: Names | None = None,
    keep_classes: bool = True,
    city: str | None = None,
    minutes: float | None = None,
    steps: int | None = None,
    from_scratch: bool = False,
    seed: int = 0,
    report: PathLike | None = None,
    device: str | None = None,
    overwrite: bool = False,
) -> HubModel:
    """Teach a model your own city. :class:`~nds3d_hub.datasets.City` explains the files.

    Labels refine the parent's classes and may add new ones. Ground without a label is held to the
    parent's answer. Blocks of labelled ground are held out, and the parent's weights are kept
    if nothing beats them there. The model that you pass is not changed.

    Args:
        model: The parent: a loaded model, or whatever :func:`~nds3d_hub.load` takes.
        dataset: A ``City`` or a benchmark, in place of the files.
        out: The folder for weights, spec and card.
        image: The orthophoto: a file, a URL, a zip, a folder of tiles or a list of these.
        bands: A name for each of its bands, in the file's order.
        dsm: The surface: rasters or point clouds. Without ``dtm``, the terrain is estimated.
        dtm: The terrain.
        ndsm: The height above ground.
        gsd: The pixel size in metres, for files without a CRS.
        height_unit: Such as ``ft``, or metres per unit, for files that do not say.
        crs: The CRS of files that do not say.
        aoi: Only this ground: polygons, or the bounds xmin, ymin, xmax, ymax.
        nodata: The image's colour for no data, or ``none``. By default a collar is looked for.
        white: The value that is white in an image that is not 8-bit.
        ground_level: The height of the ground in the nDSM. By default it is measured.
        height_nodata: A stored height that is a hole, ``none``, or ``ground``.
        point_classes: A cloud's own class numbers, such as ``{"building": [6, 26]}``.
        labels: A raster, polygons in any CRS, or a classified point cloud.
        labelled_area: Polygons, or ``all``: where the labels are complete.
        class_column: The column of the polygons that holds their class.
        layer: Their layer, in a file that has several.
        classes: The name of each number, colour or word in the labels.
        keep_classes: False gives a map of only the labels' classes.
        city: The city's name, for the card. By default the name of ``out``.
        minutes: The time for all of it: by default five, unless ``steps`` is given. It ends sooner
            if the labels are few.
        steps: Take so many steps, or as many as fit into ``minutes``.
        from_scratch: Take only the parent's architecture, inputs and resolution.
        seed: Chooses the held-out blocks and the crops.
        report: Also write an HTML page with the held-out maps, the scores and the training curve.
        device: By default a GPU, if there is one.
        overwrite: Replace a checkpoint or a report that is there.

    Returns:
        The model as it was saved. ``spec.scores[0]`` is its score on the held-out blocks.

    Raises:
        InputError: If the files cannot be read, or lack an input that the parent needs.
        DatasetError: If the labels miss the image, or are too few to hold some out.
        OutputError: If ``out`` holds a checkpoint, or cannot be written.
    """
    started = time.monotonic()
    if minutes is None:
        minutes = math.inf if steps else DEFAULT_MINUTES
    if not minutes > 0:
        raise InputError(f"minutes must be above 0, not {minutes:g}.")
    if (steps is not None and steps < 1) or seed < 0:
        raise InputError("steps must be above 0, and seed cannot be below it.")
    folder = Path(out).expanduser()
    page = None if report is None else named_as(report, HTML)
    parent = checkpoint.as_model(model)
    names = *OPTIONS, "labels", "layer", "labelled_area", "class_column", "classes"
    given = locals()
    files = {name: given[name] for name in names if given[name] is not None}
    if dataset is not None and files:
        raise InputError(f"Give a dataset or files, not both: leave out {', '.join(files)}.")
    options = files | {"city": city, "seed": seed}
    options |= {"from_scratch": from_scratch, "no_keep_classes": not keep_classes}
    options |= {"out": folder.resolve().name}
    command = "" if dataset else _command(parent, options)
    outputs = [*checkpoint.checkpoint_files(folder), page]
    check_outputs(filter(None, outputs), overwrite, [*model_files(model), *files.values()])
    with suggesting_a_model():
        like = parent.spec if parent.spec.optional else None
        dataset = dataset or City(**files, name=city or folder.resolve().name, like=like)
    with reserved(outputs, overwrite, [*model_files(model), *dataset.files]):
        with suggesting_a_model():
            run = FineTuning(parent, dataset, from_scratch, keep_classes, seed, device)
        reading = dataset.reading_of(run.view)
        for subject, words in reading:
            say(f"{subject}: {words}")
        deadline = started + 60 * minutes * USED_SHARE
        tuned, checks = _tuned(run, started, deadline, steps, command, city or dataset.city)
        pictures: list[Picture] = []

        def watch(scored: Scored) -> None:
            overview = Overview(scored.scene, scored.grid, scored.piece.box)
            overview.add(scored.piece, scored.labels)
            pictures.append(overview.picture)

        tuned.spec = checkpoint.with_scores(tuned.spec, run.score(tuned, watch if page else None))
        release_memory()
        checkpoint.write_checkpoint(tuned, folder)
        if page:
            colours = _colours(common_legend(dataset, tuned.spec, merge_labels=False), tuned.spec)
            sheet = contact_sheet(pictures)
            write_bytes(page, finetuning_page(tuned.spec, colours, sheet, checks, reading=reading))
    say(formatting.progress_line(tuned.spec))
    advice = [run.outcome, *formatting.failed_classes(tuned.spec)]
    if len(checks) == 1 and isinstance(tuned, Network):
        advice = [f"{minutes:g} minutes were too few to train at all. Raise --minutes."]
    for line in filter(None, advice):
        say(line)
    return tuned


def _tuned(
    run: FineTuning, started: float, deadline: float, steps: int | None, command: str, city: str
) -> tuple[HubModel, list[Check]]:
    """The best weights as they will be stored, and all that were checked."""
    began = time.monotonic()
    before = run.score_parent()
    # The child's score will take as long as the parent's.
    deadline -= time.monotonic() - began
    choose = partial(last_good, tolerance=0 if run.complete else HOME_ADVANTAGE)
    stopping = EarlyStopping(run.validation, None, started, deadline, choose)
    best, recipe = run.train(stopping, steps)
    if command and "steps" in recipe:  # How many fit into some minutes depends on the machine.
        command = f"{command} --steps {recipe['steps']}" if recipe["steps"] else ""
    run.name_sources(best, before, city)
    release_memory()
    return checkpoint.sealed(best, recipe=recipe, command=command), stopping.checks


def _colours(legend: Legend, spec: ModelSpec) -> Colours:
    """A class has the colour that it has in the model's maps."""
    pairs = zip(counterparts(legend.classes, spec.classes), legend.colours, strict=True)
    return [other if number is None else spec.class_colours[number] for number, other in pairs]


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
    return Location.of(source).name


def _command(parent: HubModel, options: dict[str, Any]) -> str:
    words = ["nds3d", "finetune", _reference(parent)]
    for name, value in options.items():
        flag = "--" + name.replace("_", "-")
        values = value if isinstance(value, list | tuple) else [value]
        if name in ("image", "dsm", "dtm", "ndsm", "labels", "labelled_area"):
            words += [word for each in values for word in (flag, _file_name(name, each))]
        elif name == "aoi":  # Bounds would give the place away.
            words += [flag, _file_name(name, value) if is_vector(value) else "AOI"]
        elif name == "classes":
            pairs = parse_legend(value).items()
            words += [flag, ",".join(f"{shown([key])}={each or 'none'}" for key, each in pairs)]
        elif name == "point_classes":
            named = parse_point_classes(value)
            parts = (f"{k}={'+'.join(map(str, v)) or 'none'}" for k, v in (named or {}).items())
            words += [] if named is None else [flag, ",".join(parts) or "none"]
        elif name in ("nodata", "ground_level", "height_nodata"):  # Here 0 is a value.
            words += [flag, "none" if value is False else ",".join(map(str, values))]
        elif value is True:
            words.append(flag)
        elif value:
            words += [flag, ",".join(map(str, values))]
    return shlex.join(words)
