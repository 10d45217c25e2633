"""The commands that train and score."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from typer import Argument, Context, Option

import nds3d_hub
from nds3d_hub.cli import options as o
from nds3d_hub.cli.printing import show_json, show_score, show_table
from nds3d_hub.errors import InputError
from nds3d_hub.recipe import Selection, parse_changes

_FILES = (
    "labels", "image", "bands", "dsm", "dtm", "ndsm", "gsd", "height_unit", "labelled_area",
    "class_column", "layer", "classes",
)  # fmt: skip
_SCORING = ("erode", "match_colours", "report", "exact", "device", "overwrite")


def train(
    recipe: Annotated[str, Argument(help="A name from `nds3d list --recipes`, or a TOML file.")],
    root: o.Root,
    out: Annotated[Path, Option(help="The folder for weights, spec and card.")],
    settings: o.Settings = None,
    device: o.Device = None,
    devices: Annotated[int, Option(help="Share each batch among so many GPUs or processes.")] = 1,
    overwrite: o.Overwrite = False,
    json: o.Json = False,
) -> None:
    """Train a recipe. The same command goes on with a run that was stopped."""
    changes = parse_changes(settings or [])
    spec = nds3d_hub.train(
        recipe,
        root=root,
        out=out,
        changes=changes,
        device=device,
        devices=devices,
        overwrite=overwrite,
    ).spec
    if json:
        show_json(spec.model_dump(mode="json"))
        return
    for score in spec.scores:
        show_score(score)
    print(f"Wrote {out}")


def evaluate(
    context: Context,
    model: o.Model,
    dataset: Annotated[
        str | None,
        Option(
            help="vaihingen, potsdam, urban3d, flair, drone, or one that an installed package "
            "adds. For your own files, give --labels."
        ),
    ] = None,
    root: Annotated[Path | None, Option(help="The benchmark's folder, or its parent.")] = None,
    tiles: Annotated[
        str | None, Option(help="Such as 5,11, or FLAIR's zones. By default the test split.")
    ] = None,
    split: o.Split = None,
    city: Annotated[
        str | None, Option(help="Urban3D's Jacksonville, Tampa or Richmond; or a name for yours.")
    ] = None,
    labels: o.Labels = None,
    image: o.Image = None,
    bands: o.Bands = None,
    dsm: o.Dsm = None,
    dtm: o.Dtm = None,
    ndsm: o.Ndsm = None,
    gsd: o.Gsd = None,
    height_unit: o.HeightUnit = None,
    labelled_area: o.LabelledArea = None,
    class_column: o.ClassColumn = None,
    layer: o.Layer = None,
    classes: o.Classes = None,
    erode: Annotated[bool, Option(help="Leave class borders unscored, as ISPRS does.")] = True,
    match_colours: o.MatchColours = True,
    record: Annotated[
        bool, Option("--record", help="Put the score into the checkpoint's spec and card.")
    ] = False,
    report: o.Report = None,
    exact: o.Exact = False,
    device: o.Device = None,
    overwrite: o.Overwrite = False,
    json: o.Json = False,
) -> None:
    """Score a model on a benchmark or on your own labels, and print the protocol."""
    from nds3d_hub.datasets import City, SceneDataset
    from nds3d_hub.datasets.selection import dataset_class, open_selection
    from nds3d_hub.hub.checkpoint import record_score

    given = o.given(context)
    files = {name: given[name] for name in _FILES if name in given}
    loaded = nds3d_hub.load(model)
    opened: SceneDataset
    if dataset and root and not files:
        chosen = tuple(tiles.split(",")) if tiles else None
        split = split or dataset_class(dataset).scored_split
        selection = Selection(dataset=dataset, tiles=chosen, split=split, city=city)
        opened = open_selection(selection, root, like=loaded.spec, match_colours=False)
    elif labels and not (dataset or root or tiles or split):
        opened = City(**files, name=city or "City")
    else:
        raise InputError("Give either --dataset and --root, or --labels with your own files.")
    options = {name: given[name] for name in _SCORING if name in given}
    score = nds3d_hub.evaluate(loaded, opened, **options)
    if record:
        record_score(model, score)
    if json:
        show_json(score.model_dump(mode="json"))
        return
    show_score(score)
    if report:
        print(f"Wrote {report}")


def score_urban3d(
    root: Annotated[Path, Option(help="The Urban3D folder.")],
    predictions: Annotated[Path, Option(help="A folder with TILE.tif, or a submission file.")],
    split: o.Split = None,
    city: o.City = None,
    submission: Annotated[Path | None, Option(help="Also write a submission file.")] = None,
    overwrite: o.Overwrite = False,
    json: o.Json = False,
) -> None:
    """Score predicted buildings as the Urban 3D Challenge did."""
    from nds3d_hub.workflows.urban3d import score_urban3d

    score = score_urban3d(
        root, predictions, split=split, city=city, submission=submission, overwrite=overwrite
    )
    if json:
        show_json(asdict(score) | {"f1": round(score.f1, 6)})
        return
    rows = [(tile, counts.tp, counts.fp, counts.fn) for tile, counts in score.tiles.items()]
    show_table(("Tile", "tp", "fp", "fn"), rows)
    print(f"f1 {score.f1:.6f}")
