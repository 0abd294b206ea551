"""The symbol model: the log odds that a die shows a fitted picture, against its showing none of those tried."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn

from referee.arrays import Array, Image
from referee.vision.naming.patch import blur
from referee.vision.naming.symbol import ERROR_LEVELS, FACE_LEVELS, SYMBOL_PX
from referee.vision.naming.verifier import CUES
from scripts.synth.paint import pick
from scripts.synth.stock import Stock
from scripts.training.network import block
from scripts.training.recipe import Recipe
from scripts.training.shards import Source
from scripts.training.trials import TRIALS, Tried, game_dice

_BATCH, _TRIALS_AT_ONCE = 96, 4  # pictures
_EASY_FROM, _EASY_SHARE = 2.0, 0.4  # of the dice whose wrong pictures all cost this many times more, so many are drawn
_UNTAUGHT_SHARE = 0.08
_TO_ERROR = ERROR_LEVELS / FACE_LEVELS
_NEVER = -1e4


@dataclass
class Die:
    pictures: Image  # of its trials, the best fitting first
    is_right: Array
    is_easy: bool


class Symbol(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        widths = [(16, 32, 2), (32, 32, 1), (32, 48, 2), (48, 48, 1), (48, 80, 2), (80, 80, 1)]
        self.layers = nn.Sequential(*(block(*one) for one in widths))
        self.head = nn.Sequential(nn.Linear(160, 64), nn.ReLU(), nn.Linear(64, 1))

    def forward(self, pictures: Tensor) -> Tensor:
        spots = self.layers((pictures.permute(0, 3, 1, 2).float() - 128) / 48)
        return 3 * self.head(torch.cat([spots.mean((2, 3)), spots.amax((2, 3))], 1))[:, 0]


def _dice(tried: Tried) -> Iterator[Die]:
    costs = tried.cues[:, CUES.index("cost")]  # as logarithms
    for rows in np.split(np.arange(len(costs)), np.flatnonzero(tried.is_first)[1:]) if tried.symbols else ():
        kept = rows[np.argsort(costs[rows])]
        is_easy = (costs[kept[~tried.is_right[kept]]] > costs[kept[0]] + np.log(_EASY_FROM)).all()
        yield Die(np.stack([tried.symbols[row] for row in kept]), tried.is_right[kept], bool(is_easy))


def _render(rng: Generator, stock: Stock) -> dict[str, list[Any]]:
    return {"symbol": [die for one in rng.spawn(30) for tried in game_dice(one, stock) for die in _dice(tried)]}


def _roughened(rng: Generator, pictures: Image) -> Image:
    """With other hues and grain."""
    colours = pictures[..., :12].astype(np.float32) - 128
    turn = rng.normal(0, 0.15) + pick(rng, [0, 0, rng.uniform(0, 7)])
    hues = np.array([[1, 0, 0], [0, np.cos(turn), np.sin(turn)], [0, -np.sin(turn), np.cos(turn)]], np.float32)
    grain = blur(rng.standard_normal((SYMBOL_PX, SYMBOL_PX, 3), np.float32), sigma := rng.uniform(0.6, 1.6), sigma)
    grain *= sigma * pick(rng, [0, rng.uniform(0, 25)])
    for planes, picture in zip(colours, pictures, strict=True):
        planes[..., :3] += grain / _TO_ERROR
        planes[..., 3:6] += grain * (picture[..., 12:13] > 128)
    turned = (colours.reshape(-1, 3) @ hues + 128.5).clip(0, 255).astype(np.uint8).reshape(colours.shape)
    return np.rot90(np.concatenate([turned, pictures[..., 12:]], 3), int(rng.integers(4)), (1, 2))[
        :, :: pick(rng, [-1, 1])
    ]


def _batch(rng: Generator, dice: Sequence[Die]) -> tuple[Array, Array]:
    """Pictures; and for each, the number of its die and whether it is right."""
    pictures: list[Image] = []
    targets: list[tuple[int, int]] = []
    while (room := _BATCH - len(pictures)) > 0:
        die = pick(rng, dice)
        if die.is_easy and rng.random() > _EASY_SHARE:
            continue
        order = np.argsort(np.arange(len(die.is_right)) + rng.normal(0, 1.5, len(die.is_right)))
        right, wrong = order[die.is_right[order]], order[~die.is_right[order]]
        best = np.flatnonzero(die.is_right)[: int(rng.random() > _UNTAUGHT_SHARE)]
        chosen = [*best, *wrong[: _TRIALS_AT_ONCE - 1], *(right[right != best[0]] if len(best) else ())]
        if chosen := chosen[: min(room, _TRIALS_AT_ONCE)]:
            targets += [(len(pictures), die.is_right[i]) for i in chosen]
            pictures += list(_roughened(rng, die.pictures[chosen]))
    return np.stack(pictures), np.array(targets)


def _log_chances(odds: Tensor, targets: Tensor) -> tuple[Tensor, Tensor]:
    """Of the truth, for each die; and whether that is one of its pictures."""
    is_own = targets[:, 0].unique()[:, None] == targets[:, 0]
    is_right = is_own & (targets[:, 1] > 0)
    is_listed = is_right.any(1)
    every = nn.functional.pad(odds.masked_fill(~is_own, _NEVER), (0, 1)).logsumexp(1)
    return odds.masked_fill(~is_right, _NEVER).logsumexp(1) * is_listed - every, is_listed


def _figures(odds: Tensor, targets: Tensor) -> dict[str, Tensor]:
    chances, is_listed = _log_chances(odds, targets)
    is_likelier = chances > np.log(0.5)
    return {"taught faces known": is_likelier[is_listed], "untaught faces refused": is_likelier[~is_listed]}


def _loss(odds: Tensor, targets: Tensor) -> Tensor:
    return -_log_chances(odds, targets)[0].mean()


SYMBOL = Recipe(
    "symbol",
    Source("dice_trials", _render, 36, TRIALS.models),
    Symbol,
    _batch,
    _loss,
    _figures,
    24000,
    4e-3,
    first_weights="random weights",
)
