"""The checkpoint format: a folder with ``model.safetensors``, ``config.json`` and a card."""

import hashlib
from contextlib import ExitStack
from functools import partial
from pathlib import Path

import safetensors.torch
import torch
from torch import Tensor

from nds3d_hub.errors import CheckpointError, DamagedError, InputError, OutputError
from nds3d_hub.hub.card import render_card
from nds3d_hub.hub.catalogue import (
    CARD,
    CONFIG,
    MAX_CONFIG_BYTES,
    WEIGHTS,
    list_models,
    locate,
    parse_config,
)
from nds3d_hub.hub.remote import fetch, parse_address
from nds3d_hub.models import HubModel, build
from nds3d_hub.models.svm import SVM5x5
from nds3d_hub.outputs import PathLike, staged
from nds3d_hub.spec import ModelSpec, Score

MAX_REMOTE_BYTES = 2 * 10**9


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


def _empty(spec: ModelSpec) -> HubModel:
    basis_size = spec.basis.size if spec.basis else 1
    return build(spec.architecture, spec, len(spec.classes), basis_size, spec.encoder)


def _skeleton(spec: ModelSpec) -> HubModel:
    """Nothing is allocated on a spec's word: only once the weights are seen to fill it."""
    with torch.device("meta"):
        return _empty(spec)


def unpack(spec: ModelSpec, weights: bytes) -> HubModel:
    """The model that a spec describes, in evaluation mode."""
    model = _skeleton(spec)
    expected = model.state_dict()
    state = {
        key: value.to(expected.get(key, value).dtype)
        for key, value in safetensors.torch.load(weights).items()
    }
    model.load_state_dict(state, strict=True, assign=True)
    if any(buffer.is_meta for buffer in model.buffers()):
        model = _empty(spec)  # Some encoders compute constants that they do not store.
        model.load_state_dict(state, strict=True)
    model.spec = spec
    return model.eval()


def unpack_checked(spec: ModelSpec, weights: bytes, name: str) -> HubModel:
    """The same, for weights from a file of this name that anyone may have written."""
    try:
        model = unpack(spec, weights)
    except (RuntimeError, InputError, safetensors.SafetensorError) as error:
        raise CheckpointError(
            f"{name} does not hold the {spec.architecture} that {CONFIG} describes, with "
            f"{spec.channels} channels and {len(spec.classes)} classes."
        ) from error
    if not all(tensor.isfinite().all() for tensor in model.state_dict().values()):
        raise CheckpointError(f"{name} holds weights that are not numbers.")
    return model


def files_of(spec: ModelSpec, weights: bytes) -> dict[str, bytes]:
    """A checkpoint's three files."""
    config = spec.model_dump_json(indent=1) + "\n"
    return {CONFIG: config.encode(), CARD: render_card(spec).encode(), WEIGHTS: weights}


def save(folder: Path, spec: ModelSpec, weights: bytes) -> None:
    """Write a checkpoint. No file takes its final name before all three are written."""
    with ExitStack() as stack:
        for name, content in files_of(spec, weights).items():
            stack.enter_context(staged(folder / name)).write_bytes(content)


def _read_weights(spec: ModelSpec, path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            if hashlib.file_digest(file, "sha256").hexdigest() != spec.sha256:
                raise DamagedError(path, f"its SHA-256 is not the one in {CONFIG}.")
        return path.read_bytes()
    except OSError as error:
        raise CheckpointError(f"{path} cannot be read: {error.strerror}.") from error


def read_checkpoint(source: PathLike) -> tuple[ModelSpec, bytes]:
    """A spec, and the weights that have its SHA-256."""
    address = parse_address(source)
    if address is None:
        folder = locate(source)
        spec = parse_config(folder / CONFIG)
        return spec, _read_weights(spec, folder / WEIGHTS)
    spec, commit = fetch(address, CONFIG, MAX_CONFIG_BYTES, parse_config)
    try:
        needed = sum(tensor.nbytes for tensor in _skeleton(spec).state_dict().values())
    except InputError as error:
        raise CheckpointError(f"{address} describes no model that can be built. {error}") from error
    if needed > MAX_REMOTE_BYTES:
        raise CheckpointError(
            f"{address} describes a model of {needed / 1e9:.1f} GB. The limit is 2."
        )
    return spec, fetch(commit, WEIGHTS, needed + 2**20, partial(_read_weights, spec))[0]


def load(source: PathLike) -> HubModel:
    """Load a shipped model by name, a checkpoint's folder, or ``hf://owner/name@revision``.

    The model is in evaluation mode, and has its record as ``model.spec``. Loading runs no code
    from the checkpoint. One from the Hub is cached, and then loads offline too.
    """
    return unpack_checked(*read_checkpoint(source), f"{source}/{WEIGHTS}")


def as_model(model: HubModel | PathLike) -> HubModel:
    """A model with its spec: the one given, or the one that it names."""
    if not isinstance(model, HubModel):
        return load(model)
    if not hasattr(model, "spec"):
        raise InputError("This model has no spec. Use one from nds3d_hub.load or train.")
    return model


def record_score(source: PathLike, score: Score) -> None:
    """Put a score into a checkpoint's spec and card, in place of one on the same tiles."""

    def subject(score: Score) -> tuple[str, frozenset[str], bool]:
        return score.protocol.dataset, frozenset(score.protocol.tiles), score.protocol.held_out

    if source in list_models() or parse_address(source):
        raise OutputError(
            f"{source} is not yours to change. Record scores in a copy of its folder."
        )
    folder = locate(source)
    spec, weights = read_checkpoint(folder)
    scores = {subject(each): each for each in (*spec.scores, score)}
    spec = spec.model_copy(update={"scores": tuple(scores.values())})
    save(folder, spec, weights)
