"""A folder's tiles as units of work, each of which any thread or machine can map alone."""

import threading
from collections.abc import Mapping
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from nds3d_hub.errors import InputError, Nds3dError
from nds3d_hub.geo.files import describe, opened
from nds3d_hub.geo.grid import Box, Grid
from nds3d_hub.geo.scene import Scene
from nds3d_hub.inference.engine import Engine
from nds3d_hub.inference.rasters import MapWriter
from nds3d_hub.models import HubModel

# Small tiles are mapped together up to about this side on the model's grid, to share their halo.
UNIT_PX = 1024
MAX_TILES_ACROSS = 8
_LOCK = threading.Lock()


@dataclass(frozen=True)
class Unit:
    """A window of ``grid``, and the place in it of each tile to write."""

    grid: Grid
    tiles: dict[str, Box]


def plan_units(scene: Scene, tiles: Mapping[str, Grid]) -> list[Unit]:
    """Group tiles by the square that their corner lies in, from top to bottom."""
    mosaic = scene.source_grid
    groups: dict[tuple[int, int, str], dict[str, Box]] = {}
    for name, grid in tiles.items():
        box = grid.aligned_box(mosaic)
        top, left, *_ = box or grid.box_in(mosaic)
        side_px = min(
            round(UNIT_PX * scene.grid.gsd_m / mosaic.gsd_m), MAX_TILES_ACROSS * min(grid.shape)
        )
        corner = top - top % side_px, left - left % side_px
        groups.setdefault((*corner, "" if box else name), {})[name] = box or grid.box
    units = []
    for (*_, apart), boxes in sorted(groups.items()):
        span = Box.spanning(boxes.values())
        grid = tiles[apart] if apart else mosaic.cut(span)
        units.append(Unit(grid, {name: box.relative_to(span) for name, box in boxes.items()}))
    return units


def fault(path: Path) -> str | None:
    """Why a file cannot be read to its end, or None."""
    try:
        file = describe(path)
        rows = max(1, 2**22 // file.grid.width)
        with opened(path) as source:
            for top in range(0, file.grid.height, rows):
                source.read(
                    window=Box(top, 0, top + rows, file.grid.width).clipped(file.grid.box).ranges
                )
    except InputError as error:
        return str(error)
    return None


@dataclass
class Mapper:
    """All that a worker needs.

    Attributes:
        folders: Where each layer's tiles go.
        job: The tag by which a finished tile is known.
    """

    model: HubModel
    scene: Scene
    folders: dict[str, Path]
    job: str
    device: str | None
    exact: bool

    @cached_property
    def engine(self) -> Engine:
        return Engine(self.model, self.device, exact=self.exact)

    def __call__(self, unit: Unit) -> Nds3dError | None:
        """Write a unit's tiles. A refusal is given back, to wait for the other units."""
        with _LOCK:
            engine = self.engine
        try:
            with ExitStack() as stack:
                writers = []
                for name, box in unit.tiles.items():
                    paths = {layer: folder / name for layer, folder in self.folders.items()}
                    writer = MapWriter(paths, unit.grid, self.model.spec, box, JOB=self.job)
                    writers.append(stack.enter_context(writer))
                tiles = even_tiles(unit.grid.box, engine.tile_size(self.scene, unit.grid))
                for piece in engine.sweep(self.scene, unit.grid, None, tiles):
                    for writer in writers:
                        writer.add(piece)
        except InputError as error:
            return error
        return None


def even_tiles(box: Box, size_px: int) -> list[Box]:
    """Squares of about ``size_px`` that leave no thin rest, whose halo would cost as much."""
    count = max(1, round(max(box.shape) / size_px))
    return list(box.tiles(-(-max(box.shape) // count)))
