"""The checkpoint format: a folder with ``model.safetensors``, ``config.json`` and a card."""

import hashlib
from functools import partial
from pathlib import Path

import safetensors.torch
import torch
from torch import Tensor

from nds3d_hub.errors import CheckpointError, InputError, OutputError
from nds3d_hub.hub.card import render_card
from nds3d_hub.hub.catalogue import CARD, CONFIG, WEIGHTS, list_models, locate, read_spec
from nds3d_hub.models import HubModel, build
from nds3d_hub.models.svm import SVM5x5
from nds3d_hub.outputs import PathLike, staged
from nds3d_hub.spec import ModelSpec, Score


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
    basis_size = spec.basis.size if spec.basis else 1
    empty = partial(build, spec.architecture, spec, len(spec.classes), basis_size, spec.encoder)
    # Nothing is allocated on a spec's word: only once the weights are seen to fill it.
    with torch.device("meta"):
        model = empty()
    state = {
        key: value.float() if value.is_floating_point() else value
        for key, value in safetensors.torch.load(weights).items()
    }
    model.load_state_dict(state, strict=True, assign=True)
    if any(buffer.is_meta for buffer in model.buffers()):
        model = empty()  # Some encoders compute constants that they do not store.
        model.load_state_dict(state, strict=True)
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
    except (RuntimeError, InputError, safetensors.SafetensorError) as error:
        raise CheckpointError(
            f"{path} does not hold the {spec.architecture} that {CONFIG} describes, with "
            f"{spec.channels} channels and {len(spec.classes)} classes."
        ) from error


def as_model(model: HubModel | PathLike) -> HubModel:
    """A model with its spec: the one given, or the one that it names."""
    if not isinstance(model, HubModel):
        return load(model)
    if not hasattr(model, "spec"):
        raise InputError("This model has no spec. Use one from nds3d_hub.load or train.")
    return model


def record_score(source: PathLike, score: Score) -> None:
    """Put a score into a checkpoint's spec and card, in place of one on the same tiles."""

    def subject(score: Score) -> tuple[str, frozenset[str]]:
        return score.protocol.dataset, frozenset(score.protocol.tiles)

    if source in list_models():
        raise OutputError(
            f"{source} is part of the package. Record scores in a copy of its folder."
        )
    folder = locate(source)
    spec = load(folder).spec
    scores = {subject(each): each for each in (*spec.scores, score)}
    spec = spec.model_copy(update={"scores": tuple(scores.values())})
    save(folder, spec, (folder / WEIGHTS).read_bytes())
