"""The commands that train and score."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

import nds3d_hub
from nds3d_hub.cli import options as o
from nds3d_hub.cli.printing import show_json, show_score, show_table
from nds3d_hub.recipe import Selection, parse_changes


def train(
    recipe: Annotated[str, Argument(help="A name from `nds3d list --recipes`, or a TOML file.")],
    root: o.Root,
    out: Annotated[Path, Option(help="The folder for weights, spec and card.")],
    settings: o.Settings = None,
    device: o.Device = None,
    overwrite: o.Overwrite = False,
    json: o.Json = False,
) -> None:
    """Train a recipe. The same command goes on with a run that was stopped."""
    changes = parse_changes(settings or [])
    spec = nds3d_hub.train(
        recipe, root=root, out=out, changes=changes, device=device, overwrite=overwrite
    ).spec
    if json:
        show_json(spec.model_dump(mode="json"))
        return
    for score in spec.scores:
        show_score(score)
    print(f"Wrote {out}")


def evaluate(
    model: o.Model,
    dataset: Annotated[Literal["vaihingen", "potsdam", "urban3d"], Option(case_sensitive=False)],
    root: o.Root,
    tiles: Annotated[
        str | None, Option(help="Such as 5,11. For ISPRS, by default the test split.")
    ] = None,
    split: o.Split = None,
    city: o.City = None,
    erode: Annotated[bool, Option(help="Leave class borders unscored, as ISPRS does.")] = True,
    match_colours: o.MatchColours = True,
    record: Annotated[
        bool, Option("--record", help="Put the score into the checkpoint's spec and card.")
    ] = False,
    device: o.Device = None,
    json: o.Json = False,
) -> None:
    """Score a model on a dataset, and print the protocol."""
    from nds3d_hub.datasets.selection import open_selection
    from nds3d_hub.workflows.train import record_score

    loaded = nds3d_hub.load(model)
    chosen = tuple(tiles.split(",")) if tiles else None
    selection = Selection(dataset=dataset, tiles=chosen, split=split, city=city)
    opened = open_selection(selection, root, like=loaded.spec, match_colours=False)
    score = nds3d_hub.evaluate(
        loaded, opened, erode=erode, match_colours=match_colours, device=device
    )
    if record:
        record_score(model, score)
    if json:
        show_json(score.model_dump(mode="json"))
    else:
        show_score(score)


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
