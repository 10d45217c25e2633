"""FC-DenseNet56 (Jegou et al. 2017), and the multi-task form of Schmitz et al. (2019)."""

from typing import ClassVar

import torch
from torch import Tensor, nn

from nds3d_hub.errors import InputError
from nds3d_hub.models.base import Network, Outputs
from nds3d_hub.models.registry import HeightChoice, by_size, register_model
from nds3d_hub.spec import ModelSpec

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


@register_model("fcdensenet56")
class FCDenseNet56(Network):
    """Five dense blocks down, one at the bottom and five up, with skips between the levels."""

    description = "FC-DenseNet56, as in Schmitz et al. (2019)"
    default_options: ClassVar = {"dropout": 0.2}
    usual_height = "sdsm"
    halo_px, tile_px = 96, 512
    tuning_batch = 4, 64

    def __init__(self, spec: ModelSpec, pretrained: bool = False) -> None:
        super().__init__(spec)
        dropout = self.options["dropout"]
        skips = [STEM + NEW * (level + 1) for level in range(LEVELS)]
        self.stem = nn.Conv2d(self.prepared_channels, STEM, 3, padding=1)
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
        self.head = _head(self.num_classes, dropout)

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

    def compute(self, prepared: Tensor) -> Outputs:
        return {"scores": self.head(self.trunk(prepared))}


@register_model("fcdensenet56-multitask")
class FCDenseNet56Multitask(FCDenseNet56):
    """Has its last dense block and head twice: once for classes, and once for the sDSM."""

    description = "FC-DenseNet56 with height as a second task (Schmitz et al. 2019)"
    default_heads = possible_heads = ("relative_height",)

    def __init__(self, spec: ModelSpec, pretrained: bool = False) -> None:
        if spec.height:
            raise InputError("The multi-task model takes no height: it predicts one.")
        super().__init__(spec)
        self.height_head = _head(1, self.options["dropout"])

    def compute(self, prepared: Tensor) -> Outputs:
        shared = self.trunk(prepared)
        return {"scores": self.head(shared), "relative_height": self.height_head(shared)}

    def relative_height(self, image: Tensor) -> Tensor:
        """The height (N x 1 x H x W) in deviations from the mean of the window."""
        return self.outputs(image)["relative_height"]


def fcdensenet56(
    in_channels: int = 3,
    num_classes: int = 6,
    *,
    height: HeightChoice = "auto",
    dropout: float = 0.2,
) -> FCDenseNet56:
    """An untrained FC-DenseNet56.

    Args:
        in_channels: The bands, and then any height.
        num_classes: The number of scores for each pixel.
        height: What the last channel is. ``auto`` takes three channels for bands alone, and the
            last of any other number for an sDSM, as in the paper.
        dropout: In each layer.

    Returns:
        The model. Its bands and classes are numbered: :func:`~nds3d_hub.create_model` names them.

    Raises:
        InputError: The arguments describe no model.
    """
    model: FCDenseNet56 = by_size("fcdensenet56", in_channels, num_classes, height, dropout=dropout)
    return model


def fcdensenet56_multitask(
    in_channels: int = 3, num_classes: int = 6, *, dropout: float = 0.2
) -> FCDenseNet56Multitask:
    """An untrained FC-DenseNet56 that also predicts relative height from the image.

    Args:
        in_channels: The bands.
        num_classes: The number of scores for each pixel.
        dropout: In each layer.

    Returns:
        The model. Its bands and classes are numbered: :func:`~nds3d_hub.create_model` names them.

    Raises:
        InputError: The arguments describe no model.
    """
    name = "fcdensenet56-multitask"
    model: FCDenseNet56Multitask = by_size(name, in_channels, num_classes, None, dropout=dropout)
    return model
