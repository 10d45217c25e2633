"""Scoring a model on a dataset, on the labels' own grid and through the engine of ``predict``."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

import numpy as np
import torch

from nds3d_hub.classes import BUILDING, number_of
from nds3d_hub.datasets.errors import DatasetNotFoundError
from nds3d_hub.datasets.ground import Blocks
from nds3d_hub.datasets.scenes import SceneDataset, View
from nds3d_hub.errors import DatasetError, MissingInputError
from nds3d_hub.evaluation import metrics
from nds3d_hub.evaluation.legend import Legend, common_legend
from nds3d_hub.evaluation.objects import BuildingMatcher, building_score
from nds3d_hub.geo.grid import Box, Grid, Labels
from nds3d_hub.geo.scene import Scene
from nds3d_hub.geo.survey import covered_cells
from nds3d_hub.inference.engine import PIECE_PX, Engine
from nds3d_hub.inference.pieces import Piece
from nds3d_hub.inference.tiling import fixed_windows
from nds3d_hub.progress import progress
from nds3d_hub.spec import NO_DATA, Protocol, Score
from nds3d_hub.transforms.height import standardise


@dataclass(frozen=True)
class Scored:
    """A piece of a tile's map beside the labels that it is scored on, both in the common classes.

    Attributes:
        extent: The part of ``grid`` that is scored.
    """

    tile: int
    scene: Scene
    grid: Grid
    extent: Box
    piece: Piece
    labels: Labels


class Evaluator:
    """Scores one model on one view of a dataset.

    Args:
        erode: Leave class borders unscored, where the benchmark does so.
        blocks: Score only these windows, on the model's grid.
    """

    def __init__(
        self,
        engine: Engine,
        dataset: SceneDataset,
        view: View,
        erode: bool = True,
        blocks: Blocks | None = None,
        legend: Legend | None = None,
    ) -> None:
        self.engine, self.dataset, self.view, self.blocks = engine, dataset, view, blocks
        self.legend = legend or common_legend(dataset, engine.spec)
        self.radius_px = dataset.erosion_px if erode and not view.eroded else 0

    def _places(self) -> Iterator[tuple[int, Scene, Grid, list[Box]]]:
        if self.blocks is not None:
            for tile, boxes in self.blocks.items():
                yield tile, self.view.scenes[tile], self.view.scenes[tile].grid, boxes
            return
        for tile, scene in enumerate(progress(self.view.scenes, "Scoring", unit="tile")):
            grid = scene.label_layer.grid
            grid = grid if grid.shares_crs(scene.grid) else scene.source_grid
            size_px = self.engine.tile_size(scene, grid)
            labelled = set(covered_cells(scene.label_layer, grid, size_px))
            boxes = [box for box in covered_cells(scene.lead, grid, size_px) if box in labelled]
            yield tile, scene, grid, boxes

    def _labels(self, scene: Scene, grid: Grid, box: Box) -> tuple[Labels, Labels]:
        """A window's labels, whole and eroded."""
        around = box.grown(self.radius_px)
        labels = self.legend.true[scene.labels_on(grid.cut(around))]
        return labels[box.within(around)], metrics.erode(labels, self.radius_px)[box.within(around)]

    def score(self, watch: Callable[[Scored], None] | None = None) -> Score:
        classes = self.legend.classes
        building = None if self.view.eroded else number_of(BUILDING, classes)
        matrix = np.zeros((len(classes),) * 2, np.int64)
        labelled, objects = 0, np.zeros(3, np.int64)
        for tile, scene, grid, boxes in self._places():
            matcher = BuildingMatcher(grid)
            unmapped = {part for box in boxes for part in box.tiles(PIECE_PX)}
            extent = Box.spanning(boxes) if boxes else grid.box
            title = "Mapping" if len(self.dataset) == 1 and self.blocks is None else None
            for piece in self.engine.sweep(scene, grid, title, boxes):
                unmapped.remove(piece.box)
                piece = replace(piece, classes=self.legend.predicted[piece.classes])
                whole, true = self._labels(scene, grid, piece.box)
                labelled += int((true != NO_DATA).sum())
                matrix += metrics.confusion(true, piece.classes, len(classes))
                if building is not None:
                    both = (whole != NO_DATA) & (piece.classes != NO_DATA)
                    masks = both & (whole == building), both & (piece.classes == building)
                    matcher.add(piece.box, piece.settled_row, *masks)
                if watch:
                    watch(Scored(tile, scene, grid, extent, piece, true))
            labelled += sum(
                int((self._labels(scene, grid, b)[1] != NO_DATA).sum()) for b in unmapped
            )
            objects += matcher.counts()
        if not matrix.any():
            raise DatasetError(f"No label of {self.dataset.name} lies where the image has data.")
        score = metrics.summarise(matrix, classes, self._protocol(matrix, labelled, scene, grid))
        buildings = None if building is None else building_score(*objects.tolist())
        return score.model_copy(update={"buildings": buildings})

    def _protocol(
        self, matrix: metrics.Confusion, labelled: int, scene: Scene, grid: Grid
    ) -> Protocol:
        dataset = self.dataset
        notes = self.view.notes + self.legend.notes
        seen = self.engine.spec.tiles_seen(dataset.name, dataset.tiles, dataset.grounds)
        if self.blocks is not None:
            notes += (
                f"Only the {sum(map(len, self.blocks.values()))} blocks of ground that were held "
                "out of the fine-tuning. They also chose the best weights, and lie beside the "
                "training ground, so other quarters will score lower.",
            )
        elif seen:
            notes += (f"The model was trained on {len(seen)} of these {len(dataset)} tiles.",)
        occurring = (matrix.sum(axis=0) + matrix.sum(axis=1)) > 0
        erosion = f"disc of radius {self.radius_px} px" if self.radius_px else "none"
        return Protocol(
            dataset=dataset.name,
            tiles=dataset.tiles,
            label_gsd_m=round(grid.gsd_m, 4),
            erosion="the dataset's eroded label files" if self.view.eroded else erosion,
            averaged=tuple(
                n for n in self.legend.averaged if occurring[self.legend.classes.index(n)]
            ),
            height=scene.heights.source if scene.heights else "none",
            colours_matched=scene.colour_match is not None,
            pixels_scored=int(matrix.sum()),
            pixels_without_data=labelled - int(matrix.sum()),
            notes=notes,
            held_out=self.blocks is not None,
            grounds=dataset.grounds,
        )


def height_correlation(engine: Engine, dataset: SceneDataset, match_colours: bool) -> float | None:
    """Pearson's r with the sDSM, over the valid pixels of side-by-side training-size windows."""
    try:
        scenes = list(
            dataset.view(engine.spec.model_copy(update={"height": "sdsm"}), match_colours).scenes
        )
    except (DatasetNotFoundError, MissingInputError):
        return None
    size_px = engine.spec.window_px
    assert size_px is not None
    moments = np.zeros((3, 3))
    for scene in scenes:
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
