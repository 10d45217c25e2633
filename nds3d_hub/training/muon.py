"""Muon (Jordan et al. 2024) for convolution kernels.

PyTorch's own Muon takes matrices only and works in bfloat16, which most processors emulate.
"""

from collections.abc import Iterable
from typing import Any

import torch
from torch import Tensor


def orthogonalise(matrix: Tensor) -> Tensor:
    """Push all singular values towards 1 with five Newton-Schulz steps."""
    tall = matrix.shape[0] > matrix.shape[1]
    x: Tensor = matrix.T if tall else matrix
    x = x / (x.norm() + 1e-12)
    gram = x @ x.T
    # The steps act on the small Gram matrix, so the wide one is multiplied only once.
    total = torch.eye(len(gram), device=gram.device)
    for _ in range(5):
        factor = torch.addmm(gram, gram, gram, beta=-4.7750, alpha=2.0315)
        factor.diagonal().add_(3.4445)
        total = factor @ total
        gram = factor @ gram @ factor
    x = total @ x
    return x.T if tall else x


class Muon(torch.optim.Optimizer):
    """Orthogonalised momentum for kernels, and Adam for biases and batch norm.

    Updates are scaled to the size of Adam's, so one learning rate serves both.
    Weight decay is decoupled, and applies to kernels only.
    """

    def __init__(self, params: Iterable[Tensor], lr: float, weight_decay: float = 0.0) -> None:
        super().__init__(params, {"lr": lr, "weight_decay": weight_decay})

    def step(self, closure: Any = None) -> Any:
        loss = closure() if closure else None
        with torch.no_grad():
            for group in self.param_groups:
                for weight in group["params"]:
                    if weight.grad is None:
                        continue
                    if weight.ndim > 1:
                        weight.mul_(1 - group["lr"] * group["weight_decay"])
                        update = self._orthogonal_update(weight.grad, self.state[weight])
                    else:
                        update = self._adam_update(weight.grad, self.state[weight])
                    weight.sub_(update, alpha=group["lr"])
        return loss

    @staticmethod
    def _orthogonal_update(grad: Tensor, state: dict[str, Any]) -> Tensor:
        if not state:
            state["momentum"] = torch.zeros_like(grad)
        state["momentum"].lerp_(grad, 0.1)
        matrix = grad.lerp(state["momentum"], 0.9).flatten(1)
        scale: float = 0.2 * max(matrix.shape) ** 0.5
        return (orthogonalise(matrix) * scale).reshape(grad.shape)

    @staticmethod
    def _adam_update(grad: Tensor, state: dict[str, Any]) -> Tensor:
        if not state:
            state.update(count=0, mean=torch.zeros_like(grad), square=torch.zeros_like(grad))
        state["count"] = int(state["count"]) + 1
        mean: Tensor = state["mean"].lerp_(grad, 0.1) / (1 - 0.9 ** state["count"])
        square: Tensor = state["square"].lerp_(grad * grad, 0.01) / (1 - 0.99 ** state["count"])
        return mean / (square.sqrt() + 1e-8)
