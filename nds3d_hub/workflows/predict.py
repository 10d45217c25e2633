"""From a user's files to a class map."""

from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from nds3d_hub.classes import BUILDING, number_of
from nds3d_hub.errors import InputError
from nds3d_hub.geo.files import Source
from nds3d_hub.geo.scene import Scene
from nds3d_hub.geo.writing import forget_sidecars
from nds3d_hub.hub.catalogue import suggesting_a_model
from nds3d_hub.hub.checkpoint import as_model
from nds3d_hub.inference.engine import Engine
from nds3d_hub.inference.pieces import Piece
from nds3d_hub.inference.rasters import LAYERS, MapWriter
from nds3d_hub.models import HubModel
from nds3d_hub.outputs import (
    GEOPACKAGE,
    GEOTIFF,
    HTML,
    PNG,
    PathLike,
    check_outputs,
    named_as,
    staged,
)
from nds3d_hub.spec import ModelSpec, predicts_height
from nds3d_hub.workflows.extras import Extras
from nds3d_hub.workflows.folder import MOSAIC, FolderJob

ENDINGS = {"buildings": GEOPACKAGE, "report": HTML, "preview": PNG, "surface": PNG}


@dataclass(frozen=True)
class Prediction:
    """What :func:`predict` wrote. It stands for the class map's path wherever one is taken.

    Attributes:
        files: Each output, by the name of its argument. For a folder, ``out`` is its VRT.
        area_m2: The ground that each class covers.
        buildings: How many were written, if they were asked for.
    """

    files: dict[str, Path]
    area_m2: dict[str, float]
    buildings: int | None = None

    def __fspath__(self) -> str:
        return str(self.files["out"])


def predict(
    model: HubModel | PathLike,
    *,
    out: PathLike,
    image: Source | None = None,
    bands: str | Sequence[str] | None = None,
    dsm: Source | None = None,
    dtm: Source | None = None,
    ndsm: Source | None = None,
    gsd: float | None = None,
    height_unit: str | float | None = None,
    match_colours: bool = True,
    buildings: PathLike | None = None,
    report: PathLike | None = None,
    probabilities: PathLike | None = None,
    preview: PathLike | None = None,
    relative_height: PathLike | None = None,
    surface: PathLike | None = None,
    scheduler: str | None = None,
    exact: bool = False,
    device: str | None = None,
    overwrite: bool = False,
) -> Prediction:
    """Map a scene, window by window. :class:`~nds3d_hub.Scene` explains the inputs.

    Args:
        model: A loaded model, or whatever :func:`~nds3d_hub.load` takes.
        out: The class map: a Cloud-Optimised GeoTIFF on the image's grid, with 255 for no data.
            A folder, or a name without an ending, gets one for each tile of the image and a VRT,
            and the same call goes on with a job that was stopped.
        buildings: Also write a GeoPackage of buildings, with area, height and confidence.
        report: Also write an HTML page with image, height, classes and areas.
        probabilities: Also write a float32 band for each class.
        preview: Also write a PNG of image, height and classes.
        relative_height: Also write the sDSM that a multi-task model predicts.
        surface: Also write a PNG of that height as a coloured 3D surface.
        scheduler: The address of a Dask scheduler, to map a folder's tiles on its workers.
        exact: Compute in float32, even where half precision is faster.
    """
    wanted = {"out": out, "buildings": buildings, "report": report, "preview": preview}
    wanted |= {
        "probabilities": probabilities,
        "relative_height": relative_height,
        "surface": surface,
    }
    target = Path(out).expanduser()
    folder = target if target.is_dir() or not target.suffix else None
    files = {
        name: named_as(path, ENDINGS.get(name, GEOTIFF))
        for name, path in wanted.items()
        if path is not None and not (folder and name == "out")
    }
    check_outputs(files.values(), overwrite)
    loaded = as_model(model)
    _check_wishes(loaded.spec, files, folder is not None, scheduler)
    inputs: dict[str, Any] = {"image": image, "dsm": dsm, "dtm": dtm, "ndsm": ndsm, "bands": bands}
    inputs |= {"gsd": gsd, "height_unit": height_unit, "match_colours": match_colours}
    with suggesting_a_model():
        if folder is None:
            engine = Engine(loaded, device, exact=exact)
            scene = Scene(**inputs, like=loaded.spec)
            check_outputs(files.values(), overwrite, scene.paths)
            all_layers = bool(files.keys() & {"probabilities", "relative_height", "surface"})
            pieces = engine.sweep(scene, scene.source_grid, all_layers=all_layers)
            return _write(pieces, scene, loaded.spec, files, inputs)
        job = FolderJob(loaded, folder, inputs, bool(buildings), overwrite)
        check_outputs(files.values(), overwrite, job.files)
        job.run(scheduler, device, exact)
        if not files and (area_m2 := job.area_m2()):
            return Prediction({"out": folder / MOSAIC}, area_m2)
        written = _write(job.replay(), job.scene, loaded.spec, files, job.inputs)
        return Prediction({"out": folder / MOSAIC} | files, written.area_m2, written.buildings)


def _check_wishes(
    spec: ModelSpec, files: dict[str, Path], tiled: bool, scheduler: str | None
) -> None:
    if files.keys() & {"relative_height", "surface"} and not predicts_height(spec.architecture):
        raise InputError(f"{spec.name} predicts no height. Only a multi-task model does.")
    if "buildings" in files and number_of(BUILDING, spec.classes) is None:
        raise InputError(f"{spec.name} has no class building, only {', '.join(spec.classes)}.")
    if tiled and (extra := files.keys() & {"probabilities", "relative_height", "surface"}):
        raise InputError(f"{', '.join(sorted(extra))} needs one file as out, such as classes.tif.")
    if scheduler and not tiled:
        raise InputError("A cluster maps tile by tile. Give a folder as out.")


def _write(
    pieces: Iterable[Piece],
    scene: Scene,
    spec: ModelSpec,
    files: dict[str, Path],
    inputs: dict[str, Any],
) -> Prediction:
    """Write every output or none."""
    grid = scene.source_grid
    rasters = {name: path for name, path in files.items() if name in LAYERS}
    with ExitStack() as staging:
        drafts = {
            name: staging.enter_context(staged(files[name])) for name in files.keys() - rasters
        }
        scratch = Path(staging.enter_context(TemporaryDirectory(prefix="nds3d-")))
        extras = Extras(scene, spec, drafts, inputs, scratch)
        with MapWriter(rasters, grid, spec) as writer:
            for piece in pieces:
                writer.add(piece)
                extras.add(piece)
            area_m2 = dict(zip(spec.classes, (writer.counts * grid.gsd_m**2).tolist(), strict=True))
            buildings = extras.finish(area_m2)
        if "buildings" in files:
            forget_sidecars(files["buildings"])
    return Prediction(files, area_m2, buildings)
