"""The difference model: where a piece really differs from a fitted picture, and where only light or lens do."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from numpy.random import Generator
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits as bce

from referee.arrays import Array, Image
from scripts.training.network import block
from scripts.training.real_difference import DIFFERENT, NEITHER, SAME
from scripts.training.recipe import Recipe
from scripts.training.trials import TRIALS

_BATCH = 64


class Difference(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.fine = nn.Sequential(block(9, 16, 2), block(16, 32, 2), block(32, 32))
        self.coarse = nn.Sequential(block(32, 48, 2), block(48, 32))
        self.whole = nn.Sequential(nn.Conv2d(32, 32, 1), nn.ReLU(), nn.Conv2d(32, 32, 1))
        self.head = nn.Sequential(block(32, 32, kernel=1), nn.Conv2d(32, 1, 1))

    def forward(self, pairs: Tensor) -> Tensor:
        fine = self.fine(pairs.permute(0, 3, 1, 2).float() / 64 - 2)
        coarse = self.coarse(fine)
        # A spot is judged against the rest of the piece: on a noisy one it must stand out more.
        coarse = coarse + self.whole(coarse.mean((2, 3), keepdim=True))
        return 2 * self.head(fine + nn.functional.interpolate(coarse, scale_factor=2.0)) - 5


def _batch(rng: Generator, samples: Sequence[tuple[Image, Array]]) -> tuple[Array, Array]:
    pairs, targets = (
        np.stack(part) for part in zip(*(samples[i] for i in rng.integers(len(samples), size=_BATCH)), strict=True)
    )
    for axis in (1, 2):
        if rng.random() < 0.5:
            pairs, targets = np.flip(pairs, axis), np.flip(targets, axis)
    if rng.random() < 0.5:
        pairs, targets = pairs.swapaxes(1, 2), targets.swapaxes(1, 2)
    pairs = pairs.copy()
    for colour in (1, 2):  # mirrored hues
        flipped = rng.random(_BATCH) < 0.3
        pairs[flipped, ..., colour:6:3] = 255 - pairs[flipped, ..., colour:6:3]
    return pairs, targets.copy()


def _whole(maps: Tensor, target: Tensor) -> tuple[Tensor, Tensor]:
    """The log odds that a pair differs anywhere, and whether it does, for the pairs of which that is known."""
    differs = (target == DIFFERENT).flatten(1).any(1)
    known = differs | (target == SAME).flatten(1).all(1)
    return maps.flatten(1).logsumexp(1)[known], differs[known]


def _loss(maps: Tensor, target: Tensor) -> Tensor:
    cells = bce(maps[:, 0], (target == DIFFERENT).float(), reduction="none") * (target != NEITHER)
    odds, differs = _whole(maps, target)
    return 8 * cells.mean() + bce(odds, differs.float())


def _figures(maps: Tensor, target: Tensor) -> dict[str, Tensor]:
    odds, differs = _whole(maps, target)
    return {"same pictures passed": odds[~differs] < 0, "look-alikes told apart": odds[differs] > 0}


DIFFERENCE = Recipe(
    "difference", TRIALS, Difference, _batch, _loss, _figures, 12000, 6e-3, first_weights="random weights"
)
