"""The checkpoint format: a folder with ``model.safetensors``, ``config.json`` and a card."""

import hashlib
from pathlib import Path

import safetensors.torch
import torch
from torch import Tensor

from nds3d_hub.errors import CheckpointError
from nds3d_hub.hub.card import render_card
from nds3d_hub.hub.catalogue import CARD, CONFIG, WEIGHTS, locate, read_spec
from nds3d_hub.models import HubModel, build
from nds3d_hub.models.svm import SVM5x5
from nds3d_hub.outputs import PathLike, staged
from nds3d_hub.spec import ModelSpec


def pack(model: HubModel) -> bytes:
    """The weights as they are stored: float16 for a network, where that holds them."""

    def stored(tensor: Tensor) -> Tensor:
        # An SVM's decisions are small differences of large weights.
        keep = isinstance(model, SVM5x5) or not tensor.is_floating_point()
        return tensor if keep or not tensor.half().isfinite().all() else tensor.half()

    state = {key: stored(value).cpu().contiguous() for key, value in model.state_dict().items()}
    return safetensors.torch.save(state)


def digest(weights: bytes) -> str:
    return hashlib.sha256(weights).hexdigest()


def unpack(spec: ModelSpec, weights: bytes) -> HubModel:
    """The model that a spec describes, in evaluation mode."""
    with torch.device("meta"):
        model = build(
            spec.architecture, spec, len(spec.classes), spec.basis.size if spec.basis else 1
        )
    state = {
        key: value.float() if value.is_floating_point() else value
        for key, value in safetensors.torch.load(weights).items()
    }
    model.load_state_dict(state, strict=True, assign=True)
    model.spec = spec
    return model.eval()


def save(folder: Path, spec: ModelSpec, weights: bytes) -> None:
    """Write a checkpoint. No file takes its final name before all three are written."""
    with (
        staged(folder / CONFIG) as config,
        staged(folder / CARD) as card,
        staged(folder / WEIGHTS) as tensors,
    ):
        tensors.write_bytes(weights)
        card.write_text(render_card(spec), encoding="utf-8")
        config.write_text(spec.model_dump_json(indent=1) + "\n", encoding="utf-8")


def load(source: PathLike) -> HubModel:
    """Load a shipped model by name, or a checkpoint from its folder.

    The model is in evaluation mode, and has its record as ``model.spec``. Loading runs no code
    from the checkpoint.
    """
    folder = locate(source)
    spec, path = read_spec(folder), folder / WEIGHTS
    try:
        weights = path.read_bytes()
    except OSError as error:
        raise CheckpointError(f"{path} cannot be read: {error.strerror}.") from error
    if digest(weights) != spec.sha256:
        raise CheckpointError(f"{path} is damaged: its SHA-256 is not the one in {CONFIG}.")
    try:
        return unpack(spec, weights)
    except (RuntimeError, safetensors.SafetensorError) as error:
        raise CheckpointError(
            f"{path} does not hold the {spec.architecture} that {CONFIG} describes, with "
            f"{spec.channels} channels and {len(spec.classes)} classes."
        ) from error
