"""The duel model: which of two fitted pictures a piece shows."""

from __future__ import annotations

from collections.abc import Sequence

import cv2
import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn
from torch.nn.functional import avg_pool2d, softplus
from torch.nn.functional import binary_cross_entropy_with_logits as bce

from referee.arrays import Array, Image
from referee.vision.naming.duel import duel_picture
from referee.vision.naming.trial import PREDICTED_LEVELS, RESIDUAL_LEVELS
from scripts.training.flaws import flaw
from scripts.training.network import block
from scripts.training.recipe import Recipe
from scripts.training.trials import TRIALS, Tried

_BATCH, _FILTERS = 64, 16
_MOST_RIVALS = 3  # of a piece
_EASY_FROM, _EASY_IN = 2.5, 4  # of the duels whose costs lie this many times apart, one in so many is kept
_TO_RESIDUAL = RESIDUAL_LEVELS / PREDICTED_LEVELS


class Duel(nn.Module):
    """At every spot the smaller residual wins. The model only says what each spot and each kind of residual is worth,
    without knowing which side is whose; so it cannot favour a picture for its looks."""

    def __init__(self) -> None:
        super().__init__()
        self.filters = nn.Conv2d(3, _FILTERS, 4, 2, 1, bias=False)
        self.face = block(6, 8, 2)
        self.fine = nn.Sequential(block(3 * _FILTERS + 8, 24, kernel=1), block(24, 32, 2), block(32, 32))
        self.whole = nn.Sequential(nn.Conv2d(64, 32, 1), nn.ReLU(), nn.Conv2d(32, 33, 1))
        self.worth = nn.Sequential(block(32, 32, kernel=1), nn.Conv2d(32, _FILTERS, 1))

    def forward(self, pictures: Tensor) -> Tensor:
        planes = pictures.permute(0, 3, 1, 2).float()
        colours, rest = (planes[:, :9] - 128) / 16, planes[:, 9:] / 255
        mask = rest[:, :1]
        own, other = (self.filters(colours[:, first : first + 3] * mask) for first in (3, 6))
        seen = colours[:, :3] + colours[:, 3:6] / _TO_RESIDUAL
        face, apart = self.face(torch.cat([seen, rest[:, :3]], 1)), (own - other).abs()
        own, other = own.abs(), other.abs()
        fine = self.fine(torch.cat([torch.minimum(own, other), torch.maximum(own, other), apart, face], 1))
        whole = self.whole(torch.cat([fine.mean((2, 3), keepdim=True), fine.amax((2, 3), keepdim=True)], 1))
        votes = avg_pool2d(other - own, 2) * softplus(self.worth(fine + whole[:, 1:]) - 3)
        # A picture that was added at this table fits better for its camera alone.
        return 0.5 * votes.sum((1, 2, 3)) + whole[:, 0, 0, 0] * (rest[:, 3, 0, 0] - rest[:, 4, 0, 0])


def _duels(pictures: Sequence[list[Tried]]) -> list[tuple[Image, bool]]:
    """The right picture against each of the best fitting wrong ones; and whether it is the first of the two."""
    rng, samples = np.random.default_rng(0), []
    for some in (some for picture in pictures for some in picture):
        for trials, truth, askew in zip(some.trials, some.labels, some.askew, strict=True):
            right = [trial for trial, is_off in zip(trials, askew, strict=True) if trial.label == truth and not is_off]
            wrong = sorted((trial for trial in trials if trial.label != truth), key=lambda trial: trial.cost)
            for rival in wrong[:_MOST_RIVALS] if right else ():
                two = (min(right, key=lambda trial: trial.cost), rival)
                if abs(np.log(two[0].cost / rival.cost)) < np.log(_EASY_FROM) or not rng.integers(_EASY_IN):
                    is_first = bool(rng.integers(2))
                    samples.append((duel_picture(*two if is_first else two[::-1]), is_first))
    return samples


def _roughened(rng: Generator, picture: Image) -> Image:
    """With flaws in the seen face, which both residuals share, and in each taught one."""
    predicted, *residuals = (picture[..., first : first + 3].astype(np.float32) - 128 for first in (0, 3, 6))
    seen = _TO_RESIDUAL * predicted + residuals[0]
    fitted: list[Array] = [seen - residual for residual in residuals]
    for _ in range(rng.integers(3)):
        seen = seen + flaw(rng, seen)
    fitted = [face + 0.6 * flaw(rng, face) if rng.random() < 0.3 else face for face in fitted]
    hues = np.array([1, *rng.choice([-1, 1], 2, p=[0.3, 0.7])], np.float32)
    planes = [
        cv2.add(one * hues, (128,) * 4, dtype=cv2.CV_8U)
        for one in (fitted[0] / _TO_RESIDUAL, *(seen - f for f in fitted))
    ]
    return np.dstack([*planes, picture[..., 9:]])


def _batch(rng: Generator, samples: Sequence[tuple[Image, bool]]) -> tuple[Array, Array]:
    chosen = [samples[i] for i in rng.integers(len(samples), size=_BATCH)]
    pictures = np.rot90(np.stack([_roughened(rng, picture) for picture, _ in chosen]), int(rng.integers(4)), (1, 2))
    return pictures[:, :: rng.choice([-1, 1])].copy(), np.array([is_first for _, is_first in chosen], np.float32)


def _figures(odds: Tensor, is_first: Tensor) -> dict[str, Tensor]:
    return {"close duels won by the right picture": (odds > 0) == (is_first > 0)}


DUEL = Recipe("duel", TRIALS, Duel, _batch, bce, _figures, 10000, 6e-3, digest=_duels, first_weights="random weights")
