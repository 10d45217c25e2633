"""A four-stage U-Net (Ronneberger et al. 2015) on any encoder of timm."""

from torch import Tensor, nn

from nds3d_hub.models.base import Network, Outputs
from nds3d_hub.models.encoders import building_on, published, take_channels
from nds3d_hub.models.registry import HeightChoice, by_size, register_model
from nds3d_hub.models.windows import WHOLE, Window, crop, with_rim
from nds3d_hub.spec import ModelSpec

DECODER = (128, 64, 32, 16)
# How far the last three blocks and the head see.
RIM_PX = 16


@register_model("unet")
class UNet(Network):
    """The encoder down to a sixteenth of the resolution, and a decoder with skips."""

    description = "A four-stage U-Net (Ronneberger et al. 2015)"
    default_encoder = "resnet18"

    def __init__(self, spec: ModelSpec, pretrained: bool = False) -> None:
        import segmentation_models_pytorch as smp

        super().__init__(spec)
        with building_on(spec.encoder, "a U-Net"):
            network = smp.Unet(
                f"tu-{spec.encoder}",
                len(DECODER),
                True if pretrained else None,
                decoder_channels=DECODER,
                classes=self.num_classes,
            )
        self.encoder: nn.Module = network.encoder
        self.decoder: nn.Module = network.decoder
        self.head: nn.Module = network.segmentation_head[0]
        take_channels(self.encoder, spec)
        self.sources = (published(spec.encoder),) if pretrained else ()

    def compute(self, prepared: Tensor) -> Outputs:
        return {"scores": self.head(self.decoder(self.encoder(prepared)))}

    def outputs(self, image: Tensor, window: Window = WHOLE) -> Outputs:
        """The encoder needs the whole halo, but the last three blocks only a rim of it."""
        rim, kept = with_rim(window, image, RIM_PX, 8)
        _, *skips, x = self.encoder(self.prepare(image))
        first, *blocks = self.decoder.get_submodule("blocks").children()
        x = crop(first(x, *skips[-1].shape[2:], skips.pop()), rim, 8)
        for block, stride in zip(blocks, (4, 2, 1), strict=True):
            skip = crop(skips.pop(), rim, stride) if skips else None
            x = block(x, 2 * x.shape[2], 2 * x.shape[3], skip)
        return {"scores": self.head(x)[..., *kept]}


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
        in_channels: The bands, and then any height.
        num_classes: The number of scores for each pixel.
        height: What the last channel is. ``auto`` takes three channels for bands alone, and the
            last of any other number for an nDSM.
        encoder: A timm model whose features halve from stage to stage and that takes any size,
            such as ``efficientnet_b0`` or ``convnext_nano``.
        pretrained: Download the encoder's ImageNet weights.

    Returns:
        The model. Its bands and classes are numbered: :func:`~nds3d_hub.create_model` names them.

    Raises:
        InputError: The arguments describe no model.
    """
    options = {"encoder": encoder, "pretrained": pretrained}
    model: UNet = by_size("unet", in_channels, num_classes, height, **options)
    return model
