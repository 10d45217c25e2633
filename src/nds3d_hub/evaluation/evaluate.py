"""Scoring a model on a dataset, on the labels' own grid and through the engine of ``predict``."""

import numpy as np
import torch

from nds3d_hub.datasets import TileDataset
from nds3d_hub.errors import DatasetError, InputError
from nds3d_hub.evaluation import metrics
from nds3d_hub.hub.checkpoint import load
from nds3d_hub.inference.engine import Engine
from nds3d_hub.inference.tiling import fixed_windows
from nds3d_hub.models import HubModel
from nds3d_hub.outputs import PathLike
from nds3d_hub.spec import NO_DATA, Protocol, Score
from nds3d_hub.transforms.height import standardise


def evaluate(
    model: HubModel | PathLike,
    dataset: TileDataset,
    *,
    erode: bool = True,
    match_colours: bool | None = None,
    device: str | None = None,
) -> Score:
    """Score a model on a dataset's tiles.

    The model's spec decides bands, height and resolution, whatever the dataset was opened with.

    Args:
        erode: Leave class borders unscored, where the benchmark does so.
        match_colours: Take one colour match over all tiles. By default as the dataset says.
    """
    engine = Engine(model if isinstance(model, HubModel) else load(model), device)
    spec = engine.spec
    if spec.classes != dataset.classes:
        raise InputError(
            f"{spec.name} has the classes {', '.join(spec.classes)}, but {dataset.name} has "
            f"{', '.join(dataset.classes)}."
        )
    match_colours = dataset.match_colours if match_colours is None else match_colours
    layout = dataset.layout(spec, erode)
    scenes = dataset.open_scenes(layout, spec, match_colours)
    radius_px = dataset.erosion_px if erode and not layout.eroded else 0

    matrix = np.zeros((len(spec.classes),) * 2, np.int64)
    labelled = 0
    for tile, scene in zip(dataset.tiles, scenes, strict=True):
        assert scene.labels is not None
        grid = scene.labels.grid
        labels = metrics.erode(scene.labels_on(grid), radius_px)
        labelled += int((labels != NO_DATA).sum())
        for piece in engine.sweep(scene, grid, f"Scoring {tile}"):
            true = labels[piece.box.within(grid.box)]
            matrix += metrics.confusion(true, piece.classes, len(matrix))
    if not matrix.any():
        raise DatasetError(f"No labelled pixel of these {dataset.name} tiles has data.")

    notes = dataset.notes(layout)
    seen = [tile for tile in dataset.tiles if tile in spec.training.tiles]
    if seen and dataset.name == spec.training.dataset:
        notes += (f"The model was trained on {len(seen)} of these {len(dataset)} tiles.",)
    occurring = (matrix.sum(axis=0) + matrix.sum(axis=1)) > 0
    erosion = f"disc of radius {radius_px} px" if radius_px else "none"
    protocol = Protocol(
        dataset=dataset.name,
        tiles=dataset.tiles,
        label_gsd_m=round(grid.gsd_m, 4),
        erosion="the dataset's eroded label files" if layout.eroded else erosion,
        averaged=tuple(
            name for name in dataset.averaged_classes if occurring[spec.classes.index(name)]
        ),
        height=scene.heights.source if scene.heights else "none",
        colours_matched=scene.colour_match is not None,
        pixels_scored=int(matrix.sum()),
        pixels_without_data=labelled - int(matrix.sum()),
        notes=notes,
    )
    score = metrics.summarise(matrix, spec.classes, protocol)
    if spec.architecture == "fcdensenet56-multitask":
        correlation = _height_correlation(engine, dataset, match_colours)
        score = score.model_copy(update={"height_correlation": correlation})
    return score


def _height_correlation(engine: Engine, dataset: TileDataset, match_colours: bool) -> float | None:
    """Pearson's r with the sDSM, over the valid pixels of side-by-side training-size windows."""
    inputs = engine.spec.model_copy(update={"height": "sdsm"})
    layout = dataset.layout(inputs, None)
    if not all(dataset.count(name) for name in layout.files.values()):
        return None
    size_px = engine.spec.window_px
    assert size_px is not None
    moments = np.zeros((3, 3))
    for scene in dataset.open_scenes(layout, inputs, match_colours):
        for window in fixed_windows(scene.grid.box, scene.grid.box, size_px, size_px):
            patch = scene.read(window)
            if patch.valid.any():
                true = standardise(torch.from_numpy(patch.image[-1])).numpy()
                predicted = engine.apply(patch.image[None, :-1])[0, -1].cpu().numpy()
                values = np.stack([true, predicted, np.ones(true.shape)])[:, patch.valid]
                moments += values @ values.T
    means = moments[2, :2] / moments[2, 2]
    covariance = moments[:2, :2] / moments[2, 2] - np.outer(means, means)
    spread = np.sqrt(covariance[0, 0] * covariance[1, 1])
    return float(covariance[0, 1] / spread) if spread > 0 else None
