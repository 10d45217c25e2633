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


class Muon(torch.optim.AdamW):
    """Orthogonalised momentum for kernels, and Adam for biases, norms and groups marked ``adam``.

    Updates are scaled to the size of Adam's, so one learning rate serves both. Weight decay is
    decoupled, and applies to kernels only.
    """

    def __init__(self, groups: Iterable[dict[str, Any]], lr: float, weight_decay: float) -> None:
        parted = []
        for group in groups:
            kernels = [weight for weight in group["params"] if weight.ndim > 1]
            others = [weight for weight in group["params"] if weight.ndim <= 1]
            parted += [
                {"adam": False} | group | {"params": kernels},
                group | {"params": others, "adam": True, "weight_decay": 0.0},
            ]
        super().__init__(parted, lr, (0.9, 0.99), weight_decay=weight_decay)

    def step(self, closure: Any = None) -> Any:
        loss = closure() if closure else None
        for group in self.param_groups:
            for weight in () if group["adam"] else group["params"]:
                if weight.grad is not None:
                    self._orthogonal_step(weight, group["lr"], group["weight_decay"])
                    weight.grad = None  # So Adam passes over it.
        super().step()
        return loss

    @torch.no_grad()
    def _orthogonal_step(self, weight: Tensor, rate: float, decay: float) -> None:
        grad, state = weight.grad, self.state[weight]
        assert grad is not None
        if not state:
            # Adam looks for a step in every state that it restores.
            state.update(momentum=torch.zeros_like(grad), step=torch.tensor(0.0))
        matrix = grad.lerp(state["momentum"].lerp_(grad, 0.1), 0.9).flatten(1)
        update = orthogonalise(matrix).reshape(grad.shape)
        weight.mul_(1 - rate * decay).sub_(update, alpha=rate * 0.2 * max(matrix.shape) ** 0.5)
