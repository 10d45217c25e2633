"""What all models share: a spec, and the tensor contract."""

import copy
import warnings
from collections.abc import Iterable, Sequence
from typing import Any, ClassVar, Self

import torch
from torch import Tensor, nn
from torch.nn import functional

from nds3d_hub.errors import InputError
from nds3d_hub.models.windows import WHOLE, Window
from nds3d_hub.spec import ABSENT, ModelSpec, Origin, Parent
from nds3d_hub.transforms.height import present, standardise

Outputs = dict[str, Tensor]

# Saved weights depend on these constants.
BAND_CENTRE, BAND_SPREAD = 100.0, 64.0
# No nDSM lies this high in every pixel.
RAW_SURFACE_M = 30


class HubModel(nn.Module):
    """Takes N x C x H x W of any size, bands from 0 to 255 and then metres, and gives class scores.

    A subclass is an architecture, and says on the class what it can do.

    Args:
        spec: What it takes and gives.
        pretrained: Whether an encoder starts from its published weights.

    Attributes:
        description: The architecture in words, for cards.
        default_encoder: None for an architecture without an encoder from timm.
        default_options: Its options, with their defaults.
        default_heads: What it gives beside the classes, unless the spec says otherwise.
        possible_heads: The heads that it can have.
        usual_height: What a height channel is, where nobody says.
        stride_px: Windows give the same result as the whole only on multiples of this.
        halo_px: The context that a tile needs on each side.
        tile_px: The tile that is mapped at once.
        allows_half_precision: Whether the engine may use that, and channels last.
        needs_water_rule: Whether the evidence must keep its water off what stands high.
        sources: What weights that are not saved have seen so far.
        address: What anyone can load the weights by: a shipped name, or an address on the Hub.
    """

    description = ""
    default_encoder: ClassVar[str | None] = None
    default_options: ClassVar[dict[str, Any]] = {}
    default_heads: ClassVar[tuple[str, ...]] = ()
    possible_heads: ClassVar[tuple[str, ...]] = ()
    usual_height = "ndsm"
    stride_px, halo_px, tile_px = 32, 64, 768
    allows_half_precision = True
    needs_water_rule = False
    compute_dtype = torch.float32

    def __init__(self, spec: ModelSpec, pretrained: bool = False) -> None:
        super().__init__()
        self.spec = spec
        self.sources: tuple[Origin, ...] = ()
        self.address: str | None = None
        self._warned = False

    @property
    def in_channels(self) -> int:
        return self.spec.channels

    @property
    def prepared_channels(self) -> int:
        """The channels after :meth:`normalise`."""
        return self.in_channels * (2 if self.spec.optional else 1)

    @property
    def num_classes(self) -> int:
        return len(self.spec.classes)

    @property
    def options(self) -> dict[str, Any]:
        return self.default_options | self.spec.options

    def lineage(self) -> tuple[ModelSpec, tuple[Origin, ...]]:
        """The spec and the sources of weights that go on from these.

        A checkpoint's name, hash and scores are not theirs: it becomes their parent.
        """
        spec = self.spec
        if not (saved := spec.provenance):
            return spec, self.sources
        parent = Parent(
            name=spec.name, sha256=saved.sha256, address=self.address, command=saved.command
        )
        child = spec.changed(name=f"{spec.architecture}-custom", provenance=None)
        return child, (*saved.sources, parent)

    def sharing(self, weights: Iterable[nn.Parameter]) -> Self:
        """A copy in which these weights take no memory of their own, until they are converted."""
        memo = {id(each): nn.Parameter(each.data, each.requires_grad) for each in weights}
        return copy.deepcopy(self, memo)

    def normalise(self, image: Tensor) -> Tensor:
        """Bring every channel to a spread of about 1.

        With optional inputs, what is absent is 0, and a flag for each channel follows them all.
        """
        count = len(self.spec.bands)
        layers = [(image[:, :count] - BAND_CENTRE) / BAND_SPREAD]
        if self.spec.height == "sdsm":
            layers.append(standardise(image[:, count:]))
        elif self.spec.height:
            # The logarithm tells a car from the road, and keeps a tower close to a tall house.
            layers.append((image[:, count:].clamp(min=0) + 1).log() - 1)
        values = torch.cat(layers, dim=1)
        if not self.spec.optional:
            return values
        flags = present(image).to(values)
        return torch.cat([values * flags, flags], dim=1)

    def prepare(self, image: Tensor, shape: Sequence[int] | None = None) -> Tensor:
        """Normalise, and pad to the stride or to ``shape``: as absent, or by repeating the edge."""
        rows, columns = image.shape[-2:]
        padding = (0, -columns % self.stride_px, 0, -rows % self.stride_px)
        if shape:
            padding = (0, shape[1] - columns, 0, shape[0] - rows)
        mode = "constant" if self.spec.optional else "replicate"
        padded = functional.pad(self.normalise(image), padding, mode=mode)
        if not self.allows_half_precision:
            return padded
        return padded.to(self.compute_dtype).contiguous(memory_format=torch.channels_last)

    def compute(self, prepared: Tensor) -> Outputs:
        """The architecture itself: ``scores``, and each head by its name."""
        raise NotImplementedError

    def compute_for_export(self, prepared: Tensor) -> Outputs:
        """The same, in operations that ONNX has."""
        return self.compute(prepared)

    def outputs(self, image: Tensor, window: Window = WHOLE) -> Outputs:
        """The scores and the heads in a window, unchecked. Work outside it may be skipped."""
        rows, columns = image.shape[-2:]
        results = self.compute(self.prepare(image))
        return {name: x[..., :rows, :columns][..., *window] for name, x in results.items()}

    def forward(self, image: Tensor) -> Tensor:
        if not (torch.jit.is_tracing() or torch.compiler.is_compiling()):  # type: ignore[attr-defined,no-untyped-call]
            self._check(image.detach())
        return self.outputs(image)["scores"]

    def _check(self, image: Tensor) -> None:
        advice = "A dataset or a Scene gives the right tensor with like=model.spec."
        if image.ndim != 4 or image.shape[1] != self.in_channels:
            raise InputError(
                f"The model takes N x {self.in_channels} x H x W ({self.spec.modality}), not "
                f"{tuple(image.shape)}. {advice}"
            )
        if not image.isfinite().all():
            absent = f"Write nds3d_hub.ABSENT ({ABSENT:g}) for what is missing."
            raise InputError(
                f"The tensor holds NaN or infinity. {absent if self.spec.optional else advice}"
            )
        if not self._warned and (fault := self._breach(image)):
            self._warned = True
            warnings.warn(f"{fault} {advice}", stacklevel=5)

    def _breach(self, image: Tensor) -> str | None:
        """How a tensor is plainly off the contract."""
        count, there = len(self.spec.bands), present(image)
        if not self.spec.optional and not there.all():
            return f"The tensor holds nodata values, and {self.spec.name} needs every input."
        bands, metres = image[:, :count][there[:, :count]], image[:, count:][there[:, count:]]
        if bands.numel() and bands.any() and bands.max() <= (5 if bands.min() < 0 else 1):
            return "The bands are scaled to 1 or standardised, but the model takes 0 to 255."
        if self.spec.height == "ndsm" and metres.numel() and metres.min() > RAW_SURFACE_M:
            return "The height looks like a raw DSM, but the model takes metres above ground."
        return None


class Network(HubModel):
    """A model that learns by gradients.

    Attributes:
        tuning_batch: The crops in a batch of fine-tuning, and their side.
    """

    tuning_batch = 16, 96

    def pretrained_parts(self) -> list[nn.Module]:
        """The parts that ``network.pretrained_rate`` slows down."""
        return []

    def features(self, image: Tensor) -> list[Tensor]:
        """What the parts that fine-tuning freezes make of a batch. It computes them once."""
        return [image]

    def from_features(self, features: Sequence[Tensor]) -> Outputs:
        """:meth:`outputs`, for a batch whose sides are multiples of the stride."""
        return self.outputs(features[0])


class Contextual(Network):
    """A network whose costliest part sees each window of ``stride_px`` alone.

    Tiles that share a window share that work.

    Attributes:
        context_channels: Of :meth:`context`.
        context_stride_px: The side of one of its cells.
    """

    context_channels: ClassVar[int]
    context_stride_px: ClassVar[int]

    def tokens(self, image: Tensor) -> Tensor:
        """What the pretrained parts make of each window."""
        raise NotImplementedError

    def context(self, tokens: Tensor) -> Tensor:
        """The features that the decoder starts from, over the padded image."""
        raise NotImplementedError

    def decode(self, image: Tensor, context: Tensor, window: Window = WHOLE) -> Outputs:
        """:meth:`outputs`, from the image's context."""
        raise NotImplementedError

    def outputs(self, image: Tensor, window: Window = WHOLE) -> Outputs:
        return self.decode(image, self.context(self.tokens(image)), window)
