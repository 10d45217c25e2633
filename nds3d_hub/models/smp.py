"""The architectures of segmentation-models-pytorch, on any encoder of timm."""

from torch import Tensor

from nds3d_hub.models.base import Network, Outputs
from nds3d_hub.models.encoders import building_on, published, take_channels
from nds3d_hub.models.registry import register_model
from nds3d_hub.spec import ModelSpec

# Its plain U-Net is the hub's own, with four stages.
NAMES = (
    "deeplabv3", "deeplabv3plus", "dpt", "fpn", "linknet", "manet", "pan", "pspnet", "segformer",
    "unetplusplus", "upernet",
)  # fmt: skip


class Smp(Network):
    """The spec's architecture is its name in that library."""

    default_encoder = "resnet18"
    halo_px = 96
    tuning_batch = 8, 128

    def __init__(self, spec: ModelSpec, pretrained: bool = False) -> None:
        import segmentation_models_pytorch as smp

        super().__init__(spec)
        # A transformer takes any size only if it is told to, and only whole patches.
        extra = {"dynamic_img_size": True} if spec.architecture == "dpt" else {}
        with building_on(spec.encoder, spec.architecture):
            self.network = smp.create_model(
                spec.architecture,
                f"tu-{spec.encoder}",
                "imagenet" if pretrained else None,
                classes=len(spec.classes),
                **extra,
            )
        take_channels(self.network.encoder, spec)
        self.description = f"{type(self.network).__name__} of segmentation-models-pytorch"
        self.sources = (published(spec.encoder),) if pretrained else ()
        if spec.architecture == "pan":
            self.stride_px = 128  # Its pyramid halves the deepest features three more times.

    def compute(self, prepared: Tensor) -> Outputs:
        return {"scores": self.network(prepared)}


for _name in NAMES:
    register_model(_name)(Smp)
