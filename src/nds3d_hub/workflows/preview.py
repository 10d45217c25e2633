"""Pictures of a finished map, made from windows so that their cost does not grow with the scene."""

import math
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from nds3d_hub.geo.grid import Box, Floats
from nds3d_hub.geo.picture import composite, draw_panels
from nds3d_hub.geo.scene import Scene
from nds3d_hub.inference.engine import Piece
from nds3d_hub.spec import NO_DATA, ModelSpec

SIDE_PX = 1000
SURFACE_SIDE_PX = 200


class Overview:
    """Every nth pixel of a scene and of its map, north up, gathered while the map is made."""

    def __init__(self, scene: Scene, spec: ModelSpec) -> None:
        self.scene, self.spec = scene, spec
        self.step = math.ceil(max(scene.grid.shape) / SIDE_PX)
        rows, columns = (math.ceil(side / self.step) for side in scene.grid.shape)
        self.image = np.full((spec.channels, rows, columns), np.nan, np.float32)
        self.classes = np.full((rows, columns), NO_DATA, np.uint8)
        self.height = np.full((rows, columns), np.nan, np.float32)

    def add(self, piece: Piece) -> None:
        grid, target = self.scene.grid, self.scene.source_grid.cut(piece.box)
        box = target.box_in(grid).clipped(grid.box)
        top, left, bottom, right = box.snapped(self.step)
        rows, columns = np.mgrid[top : bottom : self.step, left : right : self.step]
        xs, ys = np.floor((~target.transform @ grid.transform) @ (columns + 0.5, rows + 0.5))
        inside = (xs >= 0) & (ys >= 0) & (xs < target.width) & (ys < target.height)
        there = ys[inside].astype(int), xs[inside].astype(int)
        rows, columns = rows[inside], columns[inside]
        here = rows // self.step, columns // self.step
        self.classes[here] = piece.classes[there]
        if len(piece.height):
            self.height[here] = piece.height[0][there]
        patch = self.scene.read(Box(top, left, bottom, right))
        values = patch.image[:, rows - top, columns - left]
        self.image[:, *here] = np.where(piece.classes[there] == NO_DATA, np.nan, values)

    def save_panels(self, path: Path) -> None:
        """Image, height and classes side by side."""
        spec = self.spec
        maps = {"Classes": self.classes}
        figure = draw_panels(
            self.image, spec.bands, maps, spec.classes, spec.class_colours, suptitle=spec.name
        )
        figure.savefig(path, dpi=130, format="png")

    def save_surface(self, path: Path) -> None:
        """The relative height as a 3D surface, in the colours of the image."""
        step = math.ceil(max(self.height.shape) / SURFACE_SIDE_PX)
        height: Floats = self.height[::step, ::step]
        colours = composite(self.image[:, ::step, ::step], self.spec.bands) / 255
        cell_m = step * self.step * self.scene.grid.gsd_m
        south, east = np.indices(height.shape) * cell_m
        figure = Figure((11, 7), layout="constrained")
        axis = figure.add_subplot(projection="3d")
        axis.plot_surface(
            east, south.max() - south, height, facecolors=colours, rstride=1, cstride=1,
            linewidth=0, antialiased=False, shade=False,
        )  # fmt: skip
        axis.set_box_aspect((*height.shape[::-1], max(height.shape) / 10), zoom=1.1)
        axis.locator_params(axis="z", nbins=3)
        axis.view_init(elev=45, azim=-70)
        axis.set(xlabel="East (m)", ylabel="North (m)", zlabel="sDSM")
        figure.suptitle(f"Relative height from {self.spec.name}", parse_math=False)
        figure.savefig(path, dpi=130, format="png")
