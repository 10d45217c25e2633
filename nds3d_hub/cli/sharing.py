"""The commands that take a model elsewhere."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Context, Option

import nds3d_hub
from nds3d_hub.cli import options as o
from nds3d_hub.cli.printing import show_json, show_written


def export(
    model: o.Model,
    out: Annotated[Path, Option(help="The ONNX file to write.")],
    overwrite: o.Overwrite = False,
    json: o.Json = False,
) -> None:
    """Write a model as ONNX, with its normalisation and its spec inside."""
    show_written(nds3d_hub.export(model, out, overwrite=overwrite), json)


def publish(
    context: Context,
    checkpoint: o.Model,
    repository: Annotated[str, Argument(help="owner/name on the Hugging Face Hub.")],
    public: Annotated[bool, Option("--public", help="By default it is private.")] = False,
    allow_training_pixels: Annotated[
        bool, Option("--allow-training-pixels", help="Upload even an exact SVM.")
    ] = False,
    dry_run: Annotated[
        bool, Option("--dry-run", help="Only show which of your names would go up.")
    ] = False,
    json: o.Json = False,
) -> None:
    """Upload a checkpoint's weights, spec and card to the Hugging Face Hub."""
    address = nds3d_hub.publish(**o.given(context))
    if json:
        show_json({"address": address})
    elif not dry_run:
        print(f"Published as {address}")
