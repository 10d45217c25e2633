"""PNG figures: the preview, the 3D surface and the training curve."""

import math
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from nds3d_hub.drawing import composite, draw_panels, present
from nds3d_hub.report.overview import Picture
from nds3d_hub.spec import ModelSpec
from nds3d_hub.training.stopping import Check, last_good

SURFACE_SIDE_PX = 200


def save_preview(picture: Picture, spec: ModelSpec, path: Path) -> None:
    """Image, height and classes side by side."""
    maps = {"Classes": picture.classes}
    figure = draw_panels(
        picture.image, spec.bands, maps, spec.classes, spec.class_colours, suptitle=spec.name
    )
    figure.savefig(path, dpi=130, format="png")


def save_surface(picture: Picture, spec: ModelSpec, path: Path) -> None:
    """The relative height as a 3D surface, in the colours of the image."""
    step = math.ceil(max(picture.classes.shape) / SURFACE_SIDE_PX)
    height = picture.relative_height[::step, ::step]
    colours = composite(present(picture.image[:, ::step, ::step], spec.bands)[0]) / 255
    south, east = np.indices(height.shape) * step * picture.gsd_m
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
    figure.suptitle(f"Relative height from {spec.name}", parse_math=False)
    figure.savefig(path, dpi=130, format="png")


def training_curve(checks: Sequence[Check]) -> Figure:
    """The held-out scores over time, and beside them any loss."""
    losses = [(check.seconds, check.loss) for check in checks if check.loss is not None]
    figure = Figure((9, 3), layout="constrained")
    axes = figure.subplots(1, 1 + bool(losses), squeeze=False)[0]
    seconds = [check.seconds for check in checks]
    axes[0].plot(seconds, [check.accuracy for check in checks], "o-", label="Of all pixels")
    axes[0].plot(seconds, [check.mean_iou for check in checks], "s-", label="Class by class")
    axes[0].axvline(last_good(checks).seconds, color="grey", linestyle=":", label="Weights kept")
    axes[0].set(title="Held-out agreement with labels, else parent", xlabel="Seconds")
    axes[0].legend(frameon=False)
    if losses:
        axes[1].plot(*zip(*losses, strict=True), "o-", color="tab:red")
        axes[1].set(title="Training loss", xlabel="Seconds", ylim=(0, None))
    return figure
