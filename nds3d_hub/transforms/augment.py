"""Augmentation in which geometry moves every layer, and colour changes never touch the height."""

import math
from collections.abc import Sequence

import numpy as np
import torch
from numpy.random import Generator
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

from nds3d_hub.recipe import Augmentation
from nds3d_hub.spec import NO_DATA

BLANK = 100.0
TREES = ("tree",)
GROUND = ("impervious surface", "sealed surface", "bare ground", "low vegetation")


class Augment(nn.Module):
    """Randomly change a sample, or each of a batch: ``image`` and, if there is one, ``mask``.

    Ground that is turned in from outside the sample is 0 in the image and 255 in the mask.

    Args:
        settings: What to change.
        bands: How many channels are colours. The others are heights in metres.
        above_ground: Whether the heights are an nDSM. A surface above any other datum is only
            moved, and scaled about its mean.
        classes: The names of the mask's values, for the changes that depend on the class.
        size_px: The side of the square to cut from the centre. By default the sample's size.
    """

    def __init__(
        self,
        settings: Augmentation,
        bands: int,
        above_ground: bool = True,
        classes: Sequence[str] = (),
        size_px: int | None = None,
    ) -> None:
        super().__init__()
        self.settings = settings
        self.bands = bands
        self.above_ground = above_ground
        self.classes = classes
        self.size_px = size_px

    def source_px(self, size_px: int) -> int:
        """The side of a sample that fills a square of ``size_px`` however it is turned."""
        reach = (math.sqrt(2) if self.settings.turn == "any" else 1) / self.settings.scale[0]
        return size_px + 2 * math.ceil(size_px * max(reach - 1, 0) / 2)

    def forward(self, sample: dict[str, Tensor], rng: Generator | None = None) -> dict[str, Tensor]:
        rng = rng or np.random.default_rng(int(torch.randint(2**62, ())))
        if sample["image"].ndim == 4:
            keys = [key for key in ("image", "mask", "instances") if key in sample]
            each = [
                self({key: sample[key][i] for key in keys}, rng)
                for i in range(len(sample["image"]))
            ]
            return {**sample, **{key: torch.stack([one[key] for one in each]) for key in keys}}
        sample = self._move(sample, rng)
        colours, heights = sample["image"][: self.bands], sample["image"][self.bands :]
        hole = (colours == 0).all(dim=0) if self.bands else None
        if self.bands:
            colours = self._recolour(self._reroof(colours, sample.get("mask"), rng), rng)
        if len(heights):
            heights = self._rescale(heights, sample.get("mask"), rng)
            if self.settings.coarse_height and rng.random() < self.settings.coarse_height:
                heights = _shifted(_coarser(heights, rng.uniform(1.5, 5)), rng.integers(-3, 4, 2))
        image = torch.cat([colours, heights])
        if rng.random() < self.settings.blur:
            image = _coarser(image, rng.uniform(1.3, 2.5))
        if hole is not None:
            if rng.random() < self.settings.image_dropout and len(heights):
                image[: self.bands] = BLANK
            image[: self.bands].masked_fill_(hole, 0)
        return {**sample, "image": image}

    def _move(self, sample: dict[str, Tensor], rng: Generator) -> dict[str, Tensor]:
        settings, image = self.settings, sample["image"]
        rows, columns = (self.size_px, self.size_px) if self.size_px else image.shape[1:]
        low, high = np.log(settings.scale)
        scales = np.exp(rng.uniform(low, high, size=2 if settings.stretch else 1))
        matrix = np.eye(2) / scales
        if settings.turn != "none":
            # A quarter turn would not fit a sample that is not square.
            quarters = rng.integers(4) * (1 if rows == columns else 2)
            angle = rng.uniform(0, math.tau) if settings.turn == "any" else quarters * math.pi / 2
            cos, sin = math.cos(angle), math.sin(angle)
            matrix = matrix @ np.array([[cos, sin], [-sin, cos]]) * [rng.choice([-1, 1]), 1]
        matrix = matrix * [columns, rows] / [[image.shape[2]], [image.shape[1]]]
        theta = torch.from_numpy(np.c_[matrix, [0, 0]]).to(image)
        grid = functional.affine_grid(theta[None], [1, 1, rows, columns], align_corners=False)
        outside = grid[0].abs().amax(dim=-1) > 1

        def pick(layers: Tensor, mode: str) -> Tensor:
            return functional.grid_sample(layers[None].to(image), grid, mode, "border", False)[0]

        moved = {**sample, "image": pick(image, "bilinear")}
        moved["image"][: None if self.above_ground else self.bands].masked_fill_(outside, 0)
        for key, fill in {"mask": NO_DATA, "instances": 0}.items():
            if key in sample:
                layer = sample[key].reshape(1, *image.shape[1:])  # Kornia gives it a channel.
                moved[key] = pick(layer, "nearest")[0].long().masked_fill(outside, fill)
        return moved

    def _share(self, names: Sequence[str], mask: Tensor) -> Tensor:
        """Where the mask has these classes, with a soft edge."""
        numbers = [number for number, name in enumerate(self.classes) if name in names]
        member = torch.isin(mask, mask.new_tensor(numbers))[None].float()
        return functional.avg_pool2d(member, 3, 1, 1, count_include_pad=False)

    def _reroof(self, colours: Tensor, mask: Tensor | None, rng: Generator) -> Tensor:
        chance = self.settings.grey_roofs
        if not chance or rng.random() >= chance or mask is None:
            return colours
        grey = colours.mean(dim=0) * math.exp(rng.uniform(-0.9, 0.2))
        return colours.lerp(grey, self._share(["building"], mask) * rng.uniform(0.7, 1))

    def _recolour(self, colours: Tensor, rng: Generator) -> Tensor:
        strength = self.settings.colour

        def shift(shared: float, each: float) -> Tensor:
            values = rng.uniform(-shared, shared) + rng.uniform(-each, each, (self.bands, 1, 1))
            return torch.from_numpy(values * strength).to(colours)

        if rng.random() < self.settings.band_mix and self.bands >= 3:
            colours = colours.clone()
            colours[1].lerp_(colours[2], rng.random())
        if not strength:
            return colours
        grey = colours.mean(dim=0)
        colours = (grey + (colours - grey) * shift(0.4, 0).exp()).clamp(min=0)
        # Gamma turns about a bright grey, as it does in an image whose percentiles are matched.
        colours = 190 * (colours / 190) ** shift(0.35, 0.08).exp()
        return (colours * shift(0.2, 0.1).exp() + shift(10, 5)).clamp(0, 255)

    def _rescale(self, heights: Tensor, mask: Tensor | None, rng: Generator) -> Tensor:
        settings = self.settings
        factor = math.exp(rng.uniform(-settings.height_scale, settings.height_scale))
        if not self.above_ground:
            level = heights.mean()
            return level + (heights - level) * factor
        for names, chance, loss in (
            (TREES, settings.bare_trees, min(1, rng.uniform(0.5, 1.5))),
            (GROUND, settings.flat_ground, 1),
        ):
            if rng.random() < chance and mask is not None:
                heights = heights * (1 - loss * self._share(names, mask))
        return heights * factor


def _coarser(layers: Tensor, factor: float) -> Tensor:
    size = [max(1, int(side / factor)) for side in layers.shape[1:]]
    coarse = functional.interpolate(layers[None], size, mode="area")
    return functional.interpolate(coarse, layers.shape[1:], mode="bilinear")[0]


def _shifted(layers: Tensor, pixels: NDArray[np.int64]) -> Tensor:
    down, right = pixels.tolist()
    return functional.pad(layers, (right, -right, down, -down), mode="replicate")
