"""The commands that make rasters."""

from pathlib import Path
from typing import Annotated

from typer import Option

import nds3d_hub
from nds3d_hub.cli import options as o
from nds3d_hub.cli.printing import show_json, show_prediction


def demo(
    out: Annotated[Path, Option(help="The folder to write to.")] = Path("demo"),
    device: o.Device = None,
    overwrite: o.Overwrite = False,
    json: o.Json = False,
) -> None:
    """Map a generated town, and draw its image, height and classes."""
    from nds3d_hub.workflows.demo import demo

    show_prediction(demo(out, device, overwrite), json)


def predict(
    model: o.Model,
    out: Annotated[Path, Option(help="The class map to write, a Cloud-Optimised GeoTIFF.")],
    image: o.Image = None,
    bands: o.Bands = None,
    dsm: o.Dsm = None,
    dtm: o.Dtm = None,
    ndsm: o.Ndsm = None,
    gsd: o.Gsd = None,
    height_unit: o.HeightUnit = None,
    match_colours: o.MatchColours = True,
    probabilities: Annotated[Path | None, Option(help="Also write a band for each class.")] = None,
    preview: Annotated[Path | None, Option(help="Also write a PNG of inputs and map.")] = None,
    relative_height: Annotated[
        Path | None, Option(help="Also write a multi-task model's height.")
    ] = None,
    surface: Annotated[Path | None, Option(help="Also draw that height in 3D, as a PNG.")] = None,
    device: o.Device = None,
    overwrite: o.Overwrite = False,
    json: o.Json = False,
) -> None:
    """Map an image and its height."""
    prediction = nds3d_hub.predict(
        model,
        out=out,
        image=image or None,
        bands=bands,
        dsm=dsm or None,
        dtm=dtm or None,
        ndsm=ndsm or None,
        gsd=gsd,
        height_unit=height_unit,
        match_colours=match_colours,
        probabilities=probabilities,
        preview=preview,
        relative_height=relative_height,
        surface=surface,
        device=device,
        overwrite=overwrite,
    )
    show_prediction(prediction, json)


def ndsm(
    dsm: o.Dsm,
    out: Annotated[Path, Option(help="The nDSM to write, in metres.")],
    dtm: o.Dtm = None,
    gsd: o.Gsd = None,
    height_unit: o.HeightUnit = None,
    overwrite: o.Overwrite = False,
    json: o.Json = False,
) -> None:
    """Write the height above ground."""
    path = nds3d_hub.write_ndsm(
        dsm or [], out=out, dtm=dtm or None, gsd=gsd, height_unit=height_unit, overwrite=overwrite
    )
    if json:
        show_json({"files": {"out": path}})
    else:
        print(f"Wrote {path}")
