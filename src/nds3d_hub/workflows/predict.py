"""From a user's files to a class map."""

from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from nds3d_hub.errors import InputError, MissingInputError
from nds3d_hub.geo.files import Source, close_files
from nds3d_hub.geo.grid import Floats, Labels
from nds3d_hub.geo.scene import Scene
from nds3d_hub.geo.writing import CogWriter, category_names, forget_sidecars, sidecar
from nds3d_hub.hub.catalogue import fitting_models
from nds3d_hub.hub.checkpoint import load
from nds3d_hub.inference.engine import Engine
from nds3d_hub.models import HubModel
from nds3d_hub.outputs import PathLike, check_outputs, staged
from nds3d_hub.spec import NO_DATA
from nds3d_hub.workflows.preview import Overview


@dataclass(frozen=True)
class Prediction:
    """What :func:`predict` wrote. It stands for the class map's path wherever one is taken.

    Attributes:
        files: Each output, by the name of its argument.
        area_m2: The ground that each class covers.
    """

    files: dict[str, Path]
    area_m2: dict[str, float]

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
    probabilities: PathLike | None = None,
    preview: PathLike | None = None,
    relative_height: PathLike | None = None,
    surface: PathLike | None = None,
    device: str | None = None,
    overwrite: bool = False,
) -> Prediction:
    """Map a scene, window by window. :class:`~nds3d_hub.Scene` explains the inputs.

    Args:
        model: A loaded model, a shipped model's name, or a checkpoint's folder.
        out: The class map: a Cloud-Optimised GeoTIFF on the image's grid, with 255 for no data.
        probabilities: Also write a float32 band for each class.
        preview: Also write a PNG of image, height and classes.
        relative_height: Also write the sDSM that a multi-task model predicts.
        surface: Also write a PNG of that height as a coloured 3D surface.
    """
    wanted = {
        "out": out,
        "probabilities": probabilities,
        "preview": preview,
        "relative_height": relative_height,
        "surface": surface,
    }
    files = {name: Path(path).expanduser() for name, path in wanted.items() if path is not None}
    check_outputs(files.values(), overwrite)
    engine = Engine(model if isinstance(model, HubModel) else load(model), device)
    spec = engine.spec
    if (relative_height or surface) and spec.architecture != "fcdensenet56-multitask":
        raise InputError(f"{spec.name} predicts no height. Only a multi-task model does.")
    try:
        scene = Scene(
            image,
            bands=bands,
            dsm=dsm,
            dtm=dtm,
            ndsm=ndsm,
            gsd=gsd,
            height_unit=height_unit,
            like=spec,
            match_colours=match_colours,
        )
        check_outputs(files.values(), overwrite, scene.paths)
        counts = _write(engine, scene, files)
    except MissingInputError as error:
        fitting = fitting_models(error.bands, error.height)
        hint = f"A model that fits these files: {fitting[0]}" if fitting else _NO_FIT
        raise MissingInputError(f"{error} {hint}", error.bands, error.height) from None
    finally:
        close_files()
    pixel_m2 = scene.source_grid.gsd_m**2
    return Prediction(
        files, {name: n * pixel_m2 for name, n in zip(spec.classes, counts, strict=True)}
    )


_NO_FIT = "No shipped model fits these files; `nds3d list` shows what each needs."


def _write(engine: Engine, scene: Scene, files: dict[str, Path]) -> list[int]:
    """Write every output or none. Gives the pixels of each class."""
    spec, grid = engine.spec, scene.source_grid
    overview = Overview(scene, spec) if files.keys() & {"preview", "surface"} else None
    counts = np.zeros(NO_DATA + 1, np.int64)
    descriptions = {
        "out": ["class"],
        "probabilities": spec.classes,
        "relative_height": ["relative height"],
    }
    with ExitStack() as staging:
        drafts = {name: staging.enter_context(staged(path)) for name, path in files.items()}
        with ExitStack() as writing:
            writers = {}
            for name in descriptions.keys() & drafts.keys():
                palette = (spec.classes, spec.class_colours) if name == "out" else None
                writers[name] = writing.enter_context(
                    CogWriter(drafts[name], grid, descriptions[name], palette, MODEL=spec.name)
                )
            for piece in engine.sweep(scene, grid):
                layers: dict[str, Labels | Floats] = {
                    "out": piece.classes[None],
                    "probabilities": piece.probabilities,
                    "relative_height": piece.height,
                }
                for name, writer in writers.items():
                    writer.write(piece.box, layers[name])
                counts += np.bincount(piece.classes.ravel(), minlength=len(counts))
                if overview:
                    overview.add(piece)
        if overview and "preview" in drafts:
            overview.save_panels(drafts["preview"])
        if overview and "surface" in drafts:
            overview.save_surface(drafts["surface"])
        legend = staging.enter_context(staged(sidecar(files["out"])))
        legend.write_bytes(category_names(spec.classes))
        for name in writers:
            forget_sidecars(files[name])
    return list(counts[: len(spec.classes)].tolist())
