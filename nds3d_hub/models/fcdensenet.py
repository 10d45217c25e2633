"""FC-DenseNet56 (Jegou et al. 2017), and the multi-task form of Schmitz et al. (2019)."""

import torch
from torch import Tensor, nn

from nds3d_hub.models.base import HeightChoice, HubModel
from nds3d_hub.spec import Architecture

STEM, GROWTH, LAYERS, LEVELS = 48, 12, 4, 5
NEW = GROWTH * LAYERS
LAST_BLOCK_IN = STEM + 2 * NEW


def _layer(before: int, after: int, kernel: int, dropout: float) -> nn.Sequential:
    return nn.Sequential(
        nn.BatchNorm2d(before),
        nn.ReLU(inplace=True),
        nn.Conv2d(before, after, kernel, padding=kernel // 2),
        nn.Dropout(dropout),
    )


class DenseBlock(nn.Module):
    """Four layers, each reading all before it. Gives its input followed by the 48 new maps."""

    def __init__(self, width: int, dropout: float) -> None:
        super().__init__()
        self.layers = nn.ModuleList(
            _layer(width + i * GROWTH, GROWTH, 3, dropout) for i in range(LAYERS)
        )

    def forward(self, x: Tensor) -> Tensor:
        for layer in self.layers:
            x = torch.cat([x, layer(x)], dim=1)
        return x


def _head(outputs: int, dropout: float) -> nn.Sequential:
    """The last dense block, and the 1 x 1 convolution on its 192 maps."""
    return nn.Sequential(
        DenseBlock(LAST_BLOCK_IN, dropout), nn.Conv2d(LAST_BLOCK_IN + NEW, outputs, 1)
    )


class FCDenseNet56(HubModel):
    """Five dense blocks down, one at the bottom and five up, with skips between the levels."""

    architecture: Architecture = "fcdensenet56"
    halo_px, tile_px = 96, 512

    def __init__(
        self, in_channels: int, num_classes: int, height: HeightChoice, dropout: float
    ) -> None:
        super().__init__(in_channels, num_classes, height)
        skips = [STEM + NEW * (level + 1) for level in range(LEVELS)]
        self.stem = nn.Conv2d(in_channels, STEM, 3, padding=1)
        self.down = nn.ModuleList(DenseBlock(width - NEW, dropout) for width in skips)
        self.shrink = nn.ModuleList(
            _layer(width, width, 1, dropout).append(nn.MaxPool2d(2)) for width in skips
        )
        self.up = nn.ModuleList(
            DenseBlock(width, dropout) for width in [skips[-1], *(NEW + w for w in skips[:0:-1])]
        )
        self.grow = nn.ModuleList(
            nn.ConvTranspose2d(NEW, NEW, 3, stride=2, padding=1, output_padding=1) for _ in skips
        )
        self.head = _head(num_classes, dropout)

    def trunk(self, prepared: Tensor) -> Tensor:
        """Everything before the last dense block."""
        x: Tensor = self.stem(prepared)
        skips = []
        for block, shrink in zip(self.down, self.shrink, strict=True):
            skips.append(block(x))
            x = shrink(skips[-1])
        # The first of these blocks is the bottleneck. Only a block's new maps go up.
        for block, grow in zip(self.up, self.grow, strict=True):
            x = torch.cat([grow(block(x)[:, -NEW:]), skips.pop()], dim=1)
        return x

    def scores(self, prepared: Tensor) -> Tensor:
        scores: Tensor = self.head(self.trunk(prepared))
        return scores


class FCDenseNet56Multitask(FCDenseNet56):
    """Has its last dense block and head twice: once for classes, and once for the sDSM."""

    architecture = "fcdensenet56-multitask"

    def __init__(self, in_channels: int, num_classes: int, dropout: float) -> None:
        super().__init__(in_channels, num_classes, None, dropout)
        self.height_head = _head(1, dropout)

    def scores_and_height(self, image: Tensor) -> tuple[Tensor, Tensor]:
        """The class scores and the relative height (N x 1 x H x W), from one pass."""
        rows, columns = image.shape[-2:]
        shared = self.trunk(self.prepare(image))
        return self.head(shared)[..., :rows, :columns], self.height_head(shared)[
            ..., :rows, :columns
        ]

    def relative_height(self, image: Tensor) -> Tensor:
        """The height (N x 1 x H x W) in deviations from the mean of the window."""
        height: Tensor = self.height_head(self.trunk(self.prepare(image)))
        return height[..., : image.shape[-2], : image.shape[-1]]


def fcdensenet56(
    in_channels: int = 3,
    num_classes: int = 6,
    *,
    height: HeightChoice = "auto",
    dropout: float = 0.2,
) -> FCDenseNet56:
    """An untrained FC-DenseNet56. As in the paper, a fourth channel is by default an sDSM."""
    if height == "auto" and in_channels != 3:
        height = "sdsm"
    return FCDenseNet56(in_channels, num_classes, height, dropout)


def fcdensenet56_multitask(
    in_channels: int = 3, num_classes: int = 6, *, dropout: float = 0.2
) -> FCDenseNet56Multitask:
    """An untrained FC-DenseNet56 that also predicts relative height from the image."""
    return FCDenseNet56Multitask(in_channels, num_classes, dropout)
