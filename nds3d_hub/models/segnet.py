"""SegNet (Badrinarayanan et al. 2017), and the SegNet Lite of Petrich et al. (2021)."""

from itertools import pairwise

import torch
from torch import Tensor, nn
from torch.nn import functional

from nds3d_hub.models.base import HeightChoice, HubModel

# The width of each block, and its number of convolutions.
FULL = ((64, 2), (128, 2), (256, 3), (512, 3), (512, 3))
LITE = ((16, 2), (32, 2), (64, 2), (128, 2), (128, 2))


def _convolutions(widths: list[int]) -> nn.Sequential:
    layers: list[nn.Module] = []
    for before, after in pairwise(widths):
        layers += [
            nn.Conv2d(before, after, 3, padding=1, bias=False),
            nn.BatchNorm2d(after),
            nn.ReLU(inplace=True),
        ]
    return nn.Sequential(*layers)


class SegNet(HubModel):
    """Five pooled blocks, and their mirror, which unpools with the encoder's indices."""

    def __init__(
        self, in_channels: int, num_classes: int, height: HeightChoice, lite: bool
    ) -> None:
        super().__init__(in_channels, num_classes, height)
        self.halo_px, self.tile_px = 64 if lite else 192, 768
        self.architecture = "segnet-lite" if lite else "segnet"
        blocks = LITE if lite else FULL
        self.encoder = nn.ModuleList()
        self.decoder = nn.ModuleList()
        before = in_channels
        for level, (width, depth) in enumerate(blocks):
            self.encoder.append(_convolutions([before] + [width] * depth))
            # The outermost block's last convolution is the head.
            self.decoder.insert(0, _convolutions([width] * depth + [before] * (level > 0)))
            before = width
        self.head = nn.Conv2d(blocks[0][0], num_classes, 3, padding=1)

    def scores(self, prepared: Tensor) -> Tensor:
        x, places = prepared, []
        for block in self.encoder:
            x, indices = functional.max_pool2d(block(x), 2, return_indices=True)
            places.append(indices)
        for block in self.decoder:
            # The same as functional.max_unpool2d, whose checks import SymPy for half a second.
            size = [2 * x.shape[2], 2 * x.shape[3]]
            x = block(torch.ops.aten.max_unpool2d(x, places.pop(), size))
        scores: Tensor = self.head(x)
        return scores


def segnet(
    in_channels: int = 4, num_classes: int = 6, *, lite: bool = False, height: HeightChoice = "auto"
) -> SegNet:
    """An untrained SegNet, with 29.4 million weights, or SegNet Lite, with 1.2 million."""
    return SegNet(in_channels, num_classes, height, lite)
