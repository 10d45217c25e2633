"""An RBF support vector machine on 5 x 5 neighbourhoods, as matrix products."""

import math

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from nds3d_hub.models.base import HeightChoice, HubModel

SIDE = 5
# Pixels, and basis vectors, that are taken at once: their kernel stays in the processor's cache.
CHUNK = 512


class SVM5x5(HubModel):
    """One against one. A class's score is its number of votes.

    Attributes:
        basis: Support vectors, or the fitted vectors that stand in for them, one a row.
        weights: Basis x pairs of classes, in the order (0, 1), (0, 2), ... A positive decision
            is a vote for the first of the pair.
    """

    architecture = "svm5x5"
    stride_px, halo_px, tile_px = 1, SIDE // 2, 512
    basis: Tensor
    weights: Tensor
    intercepts: Tensor
    gamma: Tensor

    def __init__(
        self, in_channels: int, num_classes: int, height: HeightChoice, basis_size: int
    ) -> None:
        super().__init__(in_channels, num_classes, height)
        pairs = num_classes * (num_classes - 1) // 2
        self.register_buffer("basis", torch.zeros(basis_size, in_channels * SIDE**2))
        self.register_buffer("weights", torch.zeros(basis_size, pairs))
        self.register_buffer("intercepts", torch.zeros(pairs))
        self.register_buffer("gamma", torch.tensor(1.0))

    def neighbourhoods(self, prepared: Tensor) -> Tensor:
        """A view of N x H x W x C x 5 x 5. Past the edge, the edge is repeated."""
        padded = functional.pad(prepared, [SIDE // 2] * 4, mode="replicate")
        return padded.unfold(2, SIDE, 1).unfold(3, SIDE, 1).permute(0, 2, 3, 1, 4, 5)

    def decisions(self, features: Tensor) -> Tensor:
        """Pixels x pairs, from pixels x features."""
        # The exponent -gamma |x - b|^2 is one product, once both sides have two more columns.
        squares = features.square().sum(dim=1, keepdim=True)
        left = torch.cat([features, squares, torch.ones_like(squares)], dim=1)
        squares = self.basis.square().sum(dim=1, keepdim=True)
        right = self.gamma * torch.cat([2 * self.basis, -torch.ones_like(squares), -squares], dim=1)
        right = right / math.log(2)  # exp2 is twice as fast as exp.
        blocks = list(zip(torch.split(right, CHUNK), torch.split(self.weights, CHUNK), strict=True))
        parts = []
        for pixels in torch.split(left, CHUNK):
            total = self.intercepts[:, None]
            for basis, weights in blocks:
                # Far below this the kernel would be denormal, which slows everything down.
                kernel = (basis @ pixels.T).clamp_(min=-80).exp2_()
                total = torch.addmm(total, weights.T, kernel)
            parts.append(total.T)
        return torch.cat(parts)

    def votes(self, features: Tensor) -> Tensor:
        """Pixels x classes. As in scikit-learn, the lower class wins a tie."""
        return self.count_votes(self.decisions(features))

    def count_votes(self, decisions: Tensor) -> Tensor:
        """The votes of each class, from the decisions of each pair, along the last axis."""
        classes = np.eye(self.num_classes)
        first, second = (classes[side] for side in np.triu_indices(self.num_classes, 1))
        base = second.sum(axis=0) - np.arange(self.num_classes) / self.num_classes / 100
        swing, rest = (
            torch.from_numpy(x).float().to(decisions.device) for x in (first - second, base)
        )
        return (decisions > 0).float() @ swing + rest

    def scores(self, prepared: Tensor) -> Tensor:
        count, _, _, columns = prepared.shape
        strips = torch.split(
            self.neighbourhoods(prepared), max(1, 2**16 // (count * columns)), dim=1
        )
        votes = [
            self.votes(strip.flatten(3).flatten(0, 2)).view(count, -1, columns, self.num_classes)
            for strip in strips
        ]
        return torch.cat(votes, dim=1).permute(0, 3, 1, 2)


def svm5x5(
    in_channels: int = 4,
    num_classes: int = 6,
    *,
    height: HeightChoice = "auto",
    basis_size: int = 1,
) -> SVM5x5:
    """An unfitted SVM. :func:`nds3d_hub.training.svm.fit_svm` fits it."""
    return SVM5x5(in_channels, num_classes, height, basis_size)
