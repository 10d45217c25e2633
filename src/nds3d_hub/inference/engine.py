"""A model over a scene, a tile at a time, onto any grid. Prediction and evaluation share it."""

import copy
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import torch
from affine import Affine
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils import fuse_conv_bn_eval

from nds3d_hub.errors import InputError
from nds3d_hub.geo.grid import Box, Floats, Grid, Labels
from nds3d_hub.geo.scene import Scene
from nds3d_hub.geo.survey import covered_cells
from nds3d_hub.inference.device import choose_device
from nds3d_hub.inference.tiling import fixed_windows, with_context
from nds3d_hub.models import HubModel
from nds3d_hub.models.fcdensenet import FCDenseNet56Multitask
from nds3d_hub.progress import progress
from nds3d_hub.spec import NO_DATA

PIECE_PX = 1024
BLOCK_PX = 256
# Windows on the border of a tile are mapped twice, and a tile of windows takes little memory.
BLENDED_TILE_PX = 1536
BATCH_PX = 128**2


@dataclass(frozen=True)
class Piece:
    """A window of the result.

    Attributes:
        classes: With 255 where the scene has no data.
        probabilities: Classes x rows x columns, with NaN where the scene has no data.
        height: The relative height (1 x rows x columns) of a multi-task model, and else empty.
    """

    box: Box
    classes: Labels
    probabilities: Floats
    height: Floats


class Engine:
    """A copy of a model, made ready to map.

    Args:
        tile_px: The side of the tiles that are mapped at once. By default the model's choice.
    """

    def __init__(
        self, model: HubModel, device: str | None = None, tile_px: int | None = None
    ) -> None:
        if not hasattr(model, "spec"):
            raise InputError("This model has no spec. Use one from nds3d_hub.load or train.")
        self.spec = model.spec
        self.device = choose_device(device)
        self.model = copy.deepcopy(model).eval().float()
        _fold_batch_norm(self.model)
        self.model.to(self.device, memory_format=torch.channels_last)  # type: ignore[call-overload]
        self.tile_px = tile_px or (BLENDED_TILE_PX if self.spec.window_px else model.tile_px)

    def sweep(self, scene: Scene, grid: Grid, title: str = "Mapping") -> Iterator[Piece]:
        """The result on ``grid``, which is in the scene's CRS. Parts without data are left out."""
        size_px = self.tile_px * scene.grid.gsd_m / max(grid.pixel_m)
        size_px = max(round(size_px / BLOCK_PX), 1) * BLOCK_PX
        for tile in progress(covered_cells(scene.lead, grid, size_px), title, unit="tile"):
            target = grid.cut(tile)
            box = target.aligned_box(scene.grid) or target.box_in(scene.grid).grown(1)
            box = box.clipped(scene.grid.box)
            values = None
            for part in tile.tiles(PIECE_PX):
                valid = scene.valid_on(grid.cut(part))
                if not valid.any():
                    continue
                if values is None:
                    values = self.run(scene, box)
                moved = _resample(values, scene.grid.cut(box), grid.cut(part))
                count = len(self.spec.classes)
                classes = moved[:count].max(dim=0).indices.to(torch.uint8).cpu().numpy()
                classes[~valid] = NO_DATA
                layers = moved.cpu().numpy()
                if not valid.all():
                    layers = np.where(valid, layers, np.nan)
                yield Piece(part, classes, layers[:count], layers[count:])

    def run(self, scene: Scene, box: Box) -> Tensor:
        """Class probabilities, and then any relative height, in a window of the scene's grid."""
        if self.spec.window_px:
            return self._blend(scene, box, self.spec.window_px)
        around = with_context(box, scene.grid.box, self.model.halo_px, self.model.stride_px)
        return self.apply(scene.read(around).image[None])[0, :, *box.within(around)]

    @torch.no_grad()
    def apply(self, images: Floats) -> Tensor:
        """Class probabilities, and then any relative height, for a batch."""
        batch = torch.from_numpy(images).to(self.device)
        if isinstance(self.model, FCDenseNet56Multitask):
            scores, height = self.model.scores_and_height(batch)
            return torch.cat([scores.softmax(dim=1), height], dim=1)
        return self.model.forward(batch).contiguous().softmax(dim=1)

    def _blend(self, scene: Scene, box: Box, size_px: int) -> Tensor:
        """An sDSM belongs to its window, so the windows keep their training size and places."""
        around = box.grown(size_px)
        patch = scene.read(around)
        windows = [
            window.within(around)
            for window in fixed_windows(box, scene.grid.box, size_px, size_px * 3 // 4)
            if patch.valid[window.within(around)].any()
        ]
        ramp = torch.arange(size_px, device=self.device) + 0.5
        ramp = torch.minimum(ramp, size_px - ramp)
        weight = ramp[:, None] * ramp
        channels = len(self.spec.classes) + isinstance(self.model, FCDenseNet56Multitask)
        total = torch.zeros(channels, *around.shape, device=self.device)
        weights = torch.zeros(around.shape, device=self.device)
        count = max(1, BATCH_PX // size_px**2)
        for start in range(0, len(windows), count):
            batch = windows[start : start + count]
            results = self.apply(np.stack([patch.image[:, *window] for window in batch]))
            for window, result in zip(batch, results, strict=True):
                total[:, *window] += result * weight
                weights[window] += weight
        inner = box.within(around)
        return total[:, *inner] / weights[inner].clamp(min=1e-6)


def _fold_batch_norm(model: nn.Module) -> None:
    for layers in [module for module in model.modules() if isinstance(module, nn.Sequential)]:
        for i, (first, second) in enumerate(pairwise(list(layers))):
            if isinstance(first, nn.Conv2d) and isinstance(second, nn.BatchNorm2d):
                layers[i], layers[i + 1] = fuse_conv_bn_eval(first, second), nn.Identity()


def _resample(values: Tensor, source: Grid, target: Grid) -> Tensor:
    box = target.aligned_box(source)
    if box and box == box.clipped(source.box):
        return values[:, *box.within(source.box)]
    # Torch addresses both grids from -1 to 1.
    from_unit = Affine.scale(target.width / 2, target.height / 2) @ Affine.translation(1, 1)
    to_unit = Affine.translation(-1, -1) @ Affine.scale(2 / source.width, 2 / source.height)
    matrix = to_unit @ ~source.transform @ target.transform @ from_unit
    theta = values.new_tensor(tuple(matrix)[:6]).view(1, 2, 3)
    places = functional.affine_grid(theta, [1, 1, *target.shape], align_corners=False)
    return functional.grid_sample(values[None], places, "bilinear", "border", False)[0]
