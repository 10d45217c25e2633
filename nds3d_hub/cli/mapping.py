"""The commands that map a user's files."""

from pathlib import Path
from typing import Annotated

from typer import Context, Option

import nds3d_hub
from nds3d_hub.cli import options as o
from nds3d_hub.cli import process
from nds3d_hub.cli.printing import (
    show_finetuning,
    show_json,
    show_prediction,
)
from nds3d_hub.hub.catalogue import DEFAULT_MODEL


def demo(
    out: Annotated[Path, Option(help="The folder to write to.")] = Path("demo"),
    device: o.Device = None,
    overwrite: o.Overwrite = False,
    json: o.Json = False,
) -> None:
    """Generate a town with some labels, map it, and draw its image, height and classes."""
    from nds3d_hub.workflows.demo import demo

    show_prediction(demo(out, device, overwrite), json)


def predict(
    context: Context,
    out: Annotated[
        Path, Option(help="The class map, a Cloud-Optimised GeoTIFF; or a folder for one a tile.")
    ],
    model: o.Model = DEFAULT_MODEL,
    image: o.Image = None,
    bands: o.Bands = None,
    dsm: o.Dsm = None,
    dtm: o.Dtm = None,
    ndsm: o.Ndsm = None,
    gsd: o.Gsd = None,
    height_unit: o.HeightUnit = None,
    crs: o.Crs = None,
    aoi: o.Aoi = None,
    nodata: o.Nodata = None,
    white: o.White = None,
    ground_level: o.GroundLevel = None,
    height_nodata: o.HeightNodata = None,
    point_classes: o.PointClasses = None,
    corrections: Annotated[
        Path | None, Option(help="Polygons with a column `class`, which hold in the map.")
    ] = None,
    match_colours: o.MatchColours = True,
    buildings: Annotated[
        Path | None,
        Option(help="Also write buildings: .gpkg, .geojson, .shp, .fgb, .parquet or .city.json."),
    ] = None,
    split_by: Annotated[Path | None, Option(help="Parcels, along which to part terraces.")] = None,
    layer: Annotated[str | None, Option(help="The parcels' layer, in a file of several.")] = None,
    report: o.Report = None,
    probabilities: Annotated[Path | None, Option(help="Also write a band for each class.")] = None,
    preview: Annotated[Path | None, Option(help="Also write a PNG of inputs and map.")] = None,
    relative_height: Annotated[
        Path | None, Option(help="Also write a multi-task model's height.")
    ] = None,
    surface: Annotated[Path | None, Option(help="Also draw that height in 3D, as a PNG.")] = None,
    scheduler: Annotated[
        str | None, Option(help="Map a folder's tiles on Dask, at tcp://host:8786.")
    ] = None,
    exact: o.Exact = False,
    device: o.Device = None,
    overwrite: o.Overwrite = False,
    json: o.Json = False,
) -> None:
    """Map an image and its height."""
    with process.importing():
        from nds3d_hub.workflows.predict import predict

    process.quiet_libtiff()
    show_prediction(predict(**o.given(context)), json)


def finetune(
    context: Context,
    labels: o.Labels,
    out: Annotated[Path, Option(help="The folder for weights, spec and card.")],
    model: o.Model = DEFAULT_MODEL,
    image: o.Image = None,
    bands: o.Bands = None,
    dsm: o.Dsm = None,
    dtm: o.Dtm = None,
    ndsm: o.Ndsm = None,
    gsd: o.Gsd = None,
    height_unit: o.HeightUnit = None,
    crs: o.Crs = None,
    aoi: o.Aoi = None,
    nodata: o.Nodata = None,
    white: o.White = None,
    ground_level: o.GroundLevel = None,
    height_nodata: o.HeightNodata = None,
    point_classes: o.PointClasses = None,
    labelled_area: o.LabelledArea = None,
    class_column: o.ClassColumn = None,
    layer: o.Layer = None,
    classes: o.Classes = None,
    keep_classes: Annotated[
        bool, Option(help="Keep the model's other classes in the map, beside the labels'.")
    ] = True,
    city: Annotated[str | None, Option(help="For the card. By default the name of --out.")] = None,
    minutes: Annotated[
        float | None, Option(help="The time that it may take. By default 5, unless --steps.")
    ] = None,
    steps: Annotated[int | None, Option(help="Take so many, for a run that repeats.")] = None,
    from_scratch: Annotated[
        bool, Option("--from-scratch", help="Take only the model's architecture and inputs.")
    ] = False,
    seed: int = 0,
    report: o.Report = None,
    device: o.Device = None,
    overwrite: o.Overwrite = False,
    json: o.Json = False,
) -> None:
    """Teach a model your own city, from a few labels."""
    spec = nds3d_hub.finetune(**o.given(context)).spec
    if json:
        show_json(spec.model_dump(mode="json"))
        return
    show_finetuning(spec)
    for path in filter(None, [out, report]):
        print(f"Wrote {path}")
