"""A U-Net whose deepest level also gets the features of DINOv2 (Oquab et al. 2023).

The convolutions see every input at full resolution, and draw the edges. The transformer sees the
scene as a colour picture, and brings what it learnt from other pictures than ours.
"""

from collections.abc import Sequence
from typing import ClassVar

import torch
from torch import Tensor, nn
from torch.nn import functional

from nds3d_hub.errors import InputError
from nds3d_hub.models.backbones import LAYERS, PATCH_PX, TOKEN_WIDTH, DinoSmall, ResNet18
from nds3d_hub.models.base import BAND_CENTRE, BAND_SPREAD, Contextual, Outputs
from nds3d_hub.models.encoders import building_on, published, take_channels
from nds3d_hub.models.registry import register_model
from nds3d_hub.models.windows import WHOLE, Window, crop, with_rim
from nds3d_hub.spec import ModelSpec

TRANSFORMER = "vit_small_patch14_dinov2.lvd142m"
# Attention stays within windows at fixed places, so that a pixel does not depend on its tile.
WINDOW_PX = 192
DECODER = (256, 128, 64, 32)
IMAGENET_MEAN, IMAGENET_SPREAD = (123.7, 116.3, 103.5), (58.4, 57.1, 57.4)


def _block(before: int, after: int, kernel: int = 3) -> nn.Sequential:
    convolution = nn.Conv2d(before, after, kernel, padding=kernel // 2, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(after), nn.ReLU(inplace=True))


def _resized(x: Tensor, side: int) -> Tensor:
    return functional.interpolate(x, (side, side), mode="bilinear")


def _encoder(spec: ModelSpec, pretrained: bool) -> tuple[nn.Module, Sequence[int]]:
    """It gives the features of four stages, which have these widths."""
    own = ResNet18() if spec.encoder == "resnet18" else None
    if own and not pretrained:
        return own, own.widths
    with building_on(spec.encoder, spec.architecture) as timm:
        stages = 0, 1, 2, 3
        source = timm.create_model(spec.encoder, pretrained, features_only=True, out_indices=stages)
        if source.feature_info.reduction() != [2, 4, 8, 16]:
            raise ValueError("its first four stages must each halve the resolution")
    if own:
        own.load_state_dict(source.state_dict())
    return own or source, source.feature_info.channels()


@register_model("dino-unet")
class DinoUNet(Contextual):
    """Has three options.

    ``tokens`` is the number of the transformer's patches along a window's side, and ``taps`` the
    number of its layers whose features are taken, evenly spaced up to the last. With ``water_rule``
    nothing high is water, which helps weights that have seen little real water.
    """

    description = "A U-Net with the features of DINOv2-S (Oquab et al. 2023) at its deepest level"
    default_encoder = "resnet18"
    default_options: ClassVar = {"tokens": 8, "taps": 2, "water_rule": True}
    possible_heads = ("walls",)
    stride_px = WINDOW_PX
    tuning_batch = 4, WINDOW_PX
    context_channels, context_stride_px = DECODER[0], 16

    def __init__(self, spec: ModelSpec, pretrained: bool = False) -> None:
        super().__init__(spec)
        self.patches, taps = self.options["tokens"], self.options["taps"]
        if self.patches not in range(4, 25) or taps not in (1, 2, 3, 4):
            raise InputError("tokens is a whole number from 4 to 24, and taps one from 1 to 4.")
        self.needs_water_rule = bool(self.options["water_rule"])
        self.taps = [LAYERS * (number + 1) // taps - 1 for number in range(taps)]
        self.encoder, widths = _encoder(spec, pretrained)
        self.transformer = DinoSmall(self.patches)
        if pretrained:
            with building_on(TRANSFORMER, spec.architecture) as timm:
                source = timm.create_model(TRANSFORMER, True, img_size=self.patches * PATCH_PX)
            self.transformer.load_state_dict(source.state_dict())
        take_channels(self.encoder, spec)
        self.neck = _block(taps * TOKEN_WIDTH, DECODER[0], 1)
        self.skips = nn.ModuleList(
            _block(*pair, 1) for pair in zip(widths[::-1], DECODER, strict=True)
        )
        self.blocks = nn.ModuleList(
            nn.Sequential(_block(width, width), _block(width, after))
            for width, after in zip(DECODER, (*DECODER[1:], 32), strict=True)
        )
        # At half the resolution, each output has a channel for each of its four pixels.
        self.head = nn.Conv2d(32, 4 * self.num_classes, 1)
        self.walls = nn.Conv2d(32, 4, 3, padding=1) if "walls" in spec.heads else None
        self.sources = (published(spec.encoder), published(TRANSFORMER)) if pretrained else ()

    def pretrained_parts(self) -> list[nn.Module]:
        return [self.transformer]

    def _picture(self, prepared: Tensor) -> Tensor:
        """True colour; or else its likeness from the near infrared; or else the height in grey."""
        names = [*self.spec.bands, *["height"] * bool(self.spec.height)]
        channels = torch.split(prepared, 1, dim=1)
        values = dict(zip(names, channels, strict=False))
        flags = dict(zip(names, channels[len(names) :], strict=False))

        def first(name: str, otherwise: Tensor) -> Tensor:
            if name not in values:
                return otherwise
            # What is absent is 0 already.
            return values[name] + (1 - flags[name]) * otherwise if flags else values[name]

        grey = first("nir", first("height", torch.zeros_like(prepared[:, :1])))
        red = first("red", grey)
        green = first("green", red)
        blue = first("blue", green)
        # Plants are dark in the green of a false-colour film. The infrared gives it back.
        green = first("blue", 0.75 * green + 0.25 * first("nir", green)) - blue + green
        levels = torch.cat([red, green, blue], dim=1) * BAND_SPREAD + BAND_CENTRE
        mean, spread = (
            levels.new_tensor(x).view(3, 1, 1) for x in (IMAGENET_MEAN, IMAGENET_SPREAD)
        )
        return (levels - mean) / spread

    def _tokens(self, prepared: Tensor) -> Tensor:
        """N x windows down x windows across x patches x patches x features."""
        picture = self._picture(prepared)
        down, across = picture.shape[2] // WINDOW_PX, picture.shape[3] // WINDOW_PX
        windows = picture.reshape(-1, 3, down, WINDOW_PX, across, WINDOW_PX)
        windows = windows.permute(0, 2, 4, 1, 3, 5).reshape(-1, 3, WINDOW_PX, WINDOW_PX)
        # Twice the size and then halved, so that no pixel is skipped.
        windows = functional.avg_pool2d(_resized(windows, 2 * self.patches * PATCH_PX), 2)
        features: Tensor = self.transformer(windows, self.taps)
        return features.reshape(-1, down, across, self.patches, self.patches, features.shape[2])

    def tokens(self, image: Tensor) -> Tensor:
        return self._tokens(self.prepare(image))

    def context(self, tokens: Tensor) -> Tensor:
        down, across = tokens.shape[1], tokens.shape[2]
        side, width = WINDOW_PX // self.context_stride_px, self.context_channels
        features = _resized(self.neck(tokens.flatten(end_dim=2).permute(0, 3, 1, 2)), side)
        features = features.reshape(-1, down, across, width, side, side).permute(0, 3, 1, 4, 2, 5)
        return features.reshape(-1, width, down * side, across * side)

    def _decode(self, stages: Sequence[Tensor], context: Tensor) -> Outputs:
        x = context
        levels = zip(stages[::-1], self.skips, self.blocks, strict=True)
        for level, (features, skip, block) in enumerate(levels):
            x = functional.interpolate(x, scale_factor=2.0, mode="bilinear") if level else x
            x = block(skip(features) + x)
        layers = {"scores": self.head(x)} | ({"walls": self.walls(x)} if self.walls else {})
        return {name: functional.pixel_shuffle(values, 2) for name, values in layers.items()}

    def compute(self, prepared: Tensor) -> Outputs:
        return self._decode(self.encoder(prepared), self.context(self._tokens(prepared)))

    def features(self, image: Tensor) -> list[Tensor]:
        """Of both encoders: tuning the convolutional one too takes twice as long, for no gain."""
        prepared = self.prepare(image)
        return [self._tokens(prepared), *self.encoder(prepared)]

    def from_features(self, features: Sequence[Tensor]) -> Outputs:
        return self._decode(features[1:], self.context(features[0]))

    def decode(self, image: Tensor, context: Tensor, window: Window = WHOLE) -> Outputs:
        """The transformer needs whole windows, but the convolutions only the halo."""
        halo, kept = with_rim(window, image, self.halo_px, self.context_stride_px)
        context = crop(context, halo, self.context_stride_px)
        shape = [side * self.context_stride_px for side in context.shape[2:]]
        results = self._decode(self.encoder(self.prepare(crop(image, halo), shape)), context)
        return {name: x[..., *kept] for name, x in results.items()}
