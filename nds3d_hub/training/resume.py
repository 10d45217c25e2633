"""The state of an unfinished run, as plain tensors. Lightning's own checkpoints are pickles."""

import time
from pathlib import Path
from typing import Any

import safetensors.torch
import torch
from torch import nn
from torch.optim import Optimizer

from nds3d_hub.errors import CheckpointError, OutputError
from nds3d_hub.outputs import write_bytes

FILE_NAME = "unfinished.safetensors"
INTERVAL_S = 30.0


class RunState:
    """Saves and restores a model and its optimiser.

    Args:
        fingerprint: Stands for the recipe and the data. Another run's state is refused.
    """

    def __init__(self, folder: Path, fingerprint: str) -> None:
        self.path = folder / FILE_NAME
        self.fingerprint = fingerprint
        self._saved_at = time.monotonic()

    def _metadata(self) -> dict[str, str]:
        if not self.path.exists():
            return {}
        try:
            with safetensors.safe_open(self.path, "pt") as file:
                return dict(file.metadata() or {})
        except (OSError, safetensors.SafetensorError) as error:
            raise CheckpointError(f"{self.path} is damaged. Delete it to start anew.") from error

    def steps_done(self, overwrite: bool) -> int:
        """Where to go on from. With ``overwrite``, another run's state counts as none."""
        metadata = self._metadata()
        if metadata.get("fingerprint") == self.fingerprint:
            return int(metadata["step"])
        if self.path.exists() and not overwrite:
            raise OutputError(
                f"{self.path.parent} holds an unfinished run with another recipe or other data. "
                "Choose another folder, or pass --overwrite."
            )
        return 0

    def save(self, model: nn.Module, optimiser: Optimizer, step: int, force: bool = False) -> None:
        """Write the state, unless it was written a moment ago."""
        if not force and time.monotonic() - self._saved_at < INTERVAL_S:
            return
        tensors = {f"model/{key}": value for key, value in model.state_dict().items()}
        for number, state in optimiser.state_dict()["state"].items():
            tensors |= {f"{number}/{key}": torch.as_tensor(value) for key, value in state.items()}
        tensors = {key: value.cpu().contiguous() for key, value in tensors.items()}
        metadata = {"fingerprint": self.fingerprint, "step": str(step)}
        write_bytes(self.path, safetensors.torch.save(tensors, metadata))
        self._saved_at = time.monotonic()

    def restore(self, model: nn.Module, optimiser: Optimizer | None = None) -> None:
        groups: dict[str, dict[str, Any]] = {}
        for key, value in safetensors.torch.load(self.path.read_bytes()).items():
            group, name = key.split("/", 1)
            groups.setdefault(group, {})[name] = value
        model.load_state_dict(groups.pop("model"))
        if optimiser:
            state = {int(number): values for number, values in groups.items()}
            optimiser.load_state_dict(optimiser.state_dict() | {"state": state})
