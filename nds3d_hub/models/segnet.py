"""SegNet (Badrinarayanan et al. 2017), and the SegNet Lite of Petrich et al. (2021)."""

from itertools import pairwise

import torch
from torch import Tensor, nn
from torch.nn import functional

from nds3d_hub.models.base import Network, Outputs
from nds3d_hub.models.registry import HeightChoice, by_size, register_model
from nds3d_hub.spec import ModelSpec


def _convolutions(widths: list[int]) -> nn.Sequential:
    layers: list[nn.Module] = []
    for before, after in pairwise(widths):
        layers += [
            nn.Conv2d(before, after, 3, padding=1, bias=False),
            nn.BatchNorm2d(after),
            nn.ReLU(inplace=True),
        ]
    return nn.Sequential(*layers)


@register_model("segnet")
class SegNet(Network):
    """Five pooled blocks, and their mirror, which unpools with the encoder's indices."""

    description = "SegNet, as in Petrich et al. (2021)"
    halo_px = 192
    tuning_batch = 4, 64
    # The width of each block, and its number of convolutions.
    blocks = ((64, 2), (128, 2), (256, 3), (512, 3), (512, 3))

    def __init__(self, spec: ModelSpec, pretrained: bool = False) -> None:
        super().__init__(spec)
        self.encoder = nn.ModuleList()
        self.decoder = nn.ModuleList()
        before = self.prepared_channels
        for level, (width, depth) in enumerate(self.blocks):
            self.encoder.append(_convolutions([before] + [width] * depth))
            # The outermost block's last convolution is the head.
            self.decoder.insert(0, _convolutions([width] * depth + [before] * (level > 0)))
            before = width
        self.head = nn.Conv2d(self.blocks[0][0], self.num_classes, 3, padding=1)

    def compute(self, prepared: Tensor) -> Outputs:
        x, places = prepared, []
        for block in self.encoder:
            x, indices = functional.max_pool2d(block(x), 2, return_indices=True)
            places.append(indices)
        for block in self.decoder:
            # The same as functional.max_unpool2d, whose checks import SymPy for half a second.
            size = [2 * x.shape[2], 2 * x.shape[3]]
            x = block(torch.ops.aten.max_unpool2d(x, places.pop(), size))
        return {"scores": self.head(x)}

    def compute_for_export(self, prepared: Tensor) -> Outputs:
        """ONNX numbers the places of a pooling otherwise than torch, so they are masks here."""
        x, masks = prepared, []
        for block in self.encoder:
            x = block(x)
            corners = torch.stack([x[..., i::2, j::2] for i in (0, 1) for j in (0, 1)], dim=2)
            masks.append(corners.argmax(dim=2, keepdim=True) == torch.arange(4).view(4, 1, 1))
            x = functional.max_pool2d(x, 2)
        for block in self.decoder:
            spread = (x[:, :, None] * masks.pop().float()).flatten(1, 2)
            x = block(functional.pixel_shuffle(spread, 2))
        return {"scores": self.head(x)}


@register_model("segnet-lite")
class SegNetLite(SegNet):
    """A quarter of the width, and two convolutions in every block."""

    description = "SegNet Lite (Petrich et al. 2021)"
    halo_px = 64
    tuning_batch = 16, 96
    blocks = ((16, 2), (32, 2), (64, 2), (128, 2), (128, 2))


def segnet(
    in_channels: int = 4, num_classes: int = 6, *, lite: bool = False, height: HeightChoice = "auto"
) -> SegNet:
    """An untrained SegNet, with 29.4 million weights.

    Args:
        in_channels: The bands, and then any height.
        num_classes: The number of scores for each pixel.
        height: What the last channel is. ``auto`` takes three channels for bands alone, and the
            last of any other number for an nDSM.
        lite: SegNet Lite, with 1.2 million.

    Returns:
        The model. Its bands and classes are numbered: :func:`~nds3d_hub.create_model` names them.

    Raises:
        InputError: The arguments describe no model.
    """
    model: SegNet = by_size("segnet-lite" if lite else "segnet", in_channels, num_classes, height)
    return model
