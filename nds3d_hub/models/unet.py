"""A four-stage U-Net (Ronneberger et al. 2015) on any encoder of timm."""

import difflib

import torch
from torch import Tensor, nn

from nds3d_hub.errors import CheckpointError, InputError
from nds3d_hub.models.base import HeightChoice, HubModel

DECODER = (128, 64, 32, 16)
# How far the last three blocks and the head see.
RIM_PX = 16


class UNet(HubModel):
    """The encoder down to a sixteenth of the resolution, and a decoder with skips."""

    architecture = "unet"
    halo_px, tile_px = 64, 768

    def __init__(
        self,
        in_channels: int,
        num_classes: int,
        height: HeightChoice,
        encoder: str,
        pretrained: bool,
    ) -> None:
        super().__init__(in_channels, num_classes, height)
        self.encoder_name = encoder
        network = _network(encoder, pretrained, num_classes)
        self.encoder: nn.Module = network.get_submodule("encoder")
        self.decoder: nn.Module = network.get_submodule("decoder")
        self.head: nn.Module = network.get_submodule("segmentation_head.0")
        self._take_channels()

    def _take_channels(self) -> None:
        """The first three bands keep the encoder's kernels. Any other channel starts as grey."""
        first = self.first_layer
        colour = first.weight.detach()
        kept = 3 if self.in_channels - (self.height is not None) >= 3 else 0
        grey = colour.sum(dim=1, keepdim=True) / (3 if kept else self.in_channels)
        others = grey.expand(-1, self.in_channels - kept, -1, -1)
        first.weight = nn.Parameter(torch.cat([colour[:, :kept], others], dim=1))
        first.in_channels = self.in_channels

    def scores(self, prepared: Tensor) -> Tensor:
        scores: Tensor = self.head(self.decoder(self.encoder(prepared)))
        return scores

    def scores_in(self, image: Tensor, window: tuple[slice, slice]) -> Tensor:
        """The encoder needs the whole halo, but the last three blocks only a rim of it."""
        _, *skips, x = self.encoder(self.prepare(image))
        first, *blocks = self.decoder.get_submodule("blocks").children()
        x = first(x, *skips[-1].shape[2:], skips.pop())
        (top, bottom, _), (left, right, _) = map(slice.indices, window, image.shape[2:])
        row, column = max(top - RIM_PX, 0) // 8 * 8, max(left - RIM_PX, 0) // 8 * 8
        ends = [-(-(end + RIM_PX) // 8) * 8 for end in (bottom, right)]

        def rim(features: Tensor, stride: int) -> Tensor:
            return features[
                ..., row // stride : ends[0] // stride, column // stride : ends[1] // stride
            ]

        x = rim(x, 8)
        for block, stride in zip(blocks, (4, 2, 1), strict=True):
            x = block(
                x, 2 * x.shape[2], 2 * x.shape[3], rim(skips.pop(), stride) if skips else None
            )
        scores: Tensor = self.head(x)
        return scores[..., top - row : bottom - row, left - column : right - column]


def _network(encoder: str, pretrained: bool, num_classes: int) -> nn.Module:
    # These take seconds to import, which the other architectures need not wait for.
    import segmentation_models_pytorch as smp
    import timm

    # timm would also take an address, and fetch a configuration from it.
    if ":" in encoder or not timm.is_model(encoder):
        close = difflib.get_close_matches(encoder, timm.list_models(), n=1)
        hint = f"Did you mean {close[0]}?" if close else "timm.list_models() names them."
        raise InputError(f"timm has no encoder {encoder!r}. {hint}")
    try:
        network: nn.Module = smp.Unet(
            f"tu-{encoder}",
            len(DECODER),
            True if pretrained else None,
            decoder_channels=DECODER,
            classes=num_classes,
        )
    except OSError as error:
        raise CheckpointError(
            f"The pretrained weights of {encoder} cannot be downloaded. Connect to the internet "
            "once, or start from random ones with pretrained=False."
        ) from error
    except (ValueError, RuntimeError, AssertionError) as error:
        raise InputError(f"{encoder} cannot be a U-Net's encoder: {error}") from error
    return network


def unet(
    in_channels: int = 4,
    num_classes: int = 6,
    *,
    encoder: str = "resnet18",
    pretrained: bool = True,
    height: HeightChoice = "auto",
) -> UNet:
    """A U-Net whose decoder is untrained. With ResNet-18 it has 3.6 million weights.

    Args:
        encoder: A timm model whose features halve from stage to stage and that takes any size,
            such as ``efficientnet_b0`` or ``convnext_nano``.
        pretrained: Download the encoder's ImageNet weights.
    """
    return UNet(in_channels, num_classes, height, encoder, pretrained)
