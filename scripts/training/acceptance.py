"""The acceptance model: from the evidence about a piece's trials to the chance that each is right."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import count
from typing import Any

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits as bce
from torch.nn.functional import softplus

from referee.arrays import Array
from referee.vision.naming.candidates import MOST_CANDIDATES
from referee.vision.naming.evidence import (
    AGAINST,
    DIFFERENCE_COLUMNS,
    RANK_COLUMNS,
    RELATIVE_DIFFERENCE_COLUMN,
    RIVAL_COLUMNS,
    SETTING,
    STRAIN_COLUMNS,
    SYMBOL_COLUMNS,
    weigh,
)
from referee.vision.naming.inquiry import SURE
from scripts.training.recipe import Recipe
from scripts.training.trials import FRESH_TRIALS, Tried

_WIDTH, _BATCH = 24, 256
# Wrong labels count from 1. A right picture that lies askew says nothing of how a right one fits, so it is left out.
_RIGHT, _NO_TRIAL, _ASKEW = 0, -1, -2
_DECOY_IN = 3  # of so many backs and spots of cloth one is kept, since the close-up turns most of them away
# Real pictures mislead the other models more than rendered ones, and strain a fit in other ways. So the evidence
# is jittered: these columns together, by this standard deviation, anew for each trial or once for the whole piece.
_JITTER = (
    (RANK_COLUMNS, 2.0, MOST_CANDIDATES),
    ((*DIFFERENCE_COLUMNS, RELATIVE_DIFFERENCE_COLUMN), 0.7, MOST_CANDIDATES),
    (DIFFERENCE_COLUMNS, 1.5, 1),
    (SYMBOL_COLUMNS, 0.7, MOST_CANDIDATES),
    (SYMBOL_COLUMNS[:1], 1.5, 1),
    *(((column,), 0.4, MOST_CANDIDATES) for column in STRAIN_COLUMNS),
)


class Monotone(nn.Module):
    """A score that can only fall as the evidence against a trial grows, also beyond what was trained on."""

    def __init__(self) -> None:
        super().__init__()
        self.setting = nn.Linear(SETTING, _WIDTH)
        self.against = nn.Parameter(torch.randn(AGAINST, _WIDTH) - 3)
        self.out = nn.Parameter(torch.zeros(_WIDTH) - 1)
        self.bias = nn.Parameter(torch.zeros(1))

    def forward(self, rows: Tensor) -> Tensor:
        convex, concave = (self.setting(rows[..., :SETTING]) + rows[..., SETTING:] @ softplus(self.against)).chunk(
            2, -1
        )
        return 4 * self.bias - torch.cat([softplus(convex), -softplus(-concave)], -1) @ softplus(self.out)


class Acceptance(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.scale = nn.BatchNorm1d(SETTING + AGAINST, momentum=0.01, affine=False)
        self.among_taught, self.is_taught = Monotone(), Monotone()
        self._own = torch.ones(SETTING + AGAINST).index_fill(0, torch.tensor(RIVAL_COLUMNS), 0)

    def forward(self, evidence: Tensor) -> Tensor:
        """Each trial's log chance if the piece is one of its trials, and the log odds that it is."""
        is_trial = evidence[..., :1]
        mean = evidence.sum(1, keepdim=True) / is_trial.sum(1, keepdim=True)  # stands in for empty rows
        rows = self.scale((is_trial * evidence + (1 - is_trial) * mean).transpose(1, 2)).transpose(1, 2)
        among_taught = (self.among_taught(rows) - 1e4 * (1 - is_trial[..., 0])).log_softmax(1)
        # Beating every rival proves nothing: an untaught five is far more like a three than like any other face.
        return torch.stack([among_taught, self.is_taught(rows * self._own)])


def _weighed(pictures: Sequence[list[Tried]]) -> list[Any]:
    """Each piece's evidence, and its trials numbered by label."""
    samples, decoys = [], count()
    for picture in pictures:
        measured: tuple[Array, ...] = ()
        for some in picture:
            evidence, measured = weigh(some.trials, measured, some.flags)
            for table, trials, truth, askew in zip(evidence, some.trials, some.labels, some.askew, strict=True):
                labels = [trial.label for trial in trials]
                numbers = np.full(MOST_CANDIDATES, _NO_TRIAL)
                numbers[: len(labels)] = [_RIGHT if label == truth else 1 + labels.index(label) for label in labels]
                numbers[table[:, 0] == 0] = _NO_TRIAL
                if all(is_askew for is_askew, number in zip(askew, numbers, strict=False) if number == _RIGHT):
                    numbers[numbers == _RIGHT] = _ASKEW
                if truth is not None or next(decoys) % _DECOY_IN == 0:
                    samples.append((table, numbers))
    return samples


def _batch(rng: Generator, samples: Sequence[tuple[Array, Array]]) -> tuple[Array, Array]:
    tables, numbers = zip(*(samples[i] for i in rng.integers(len(samples), size=_BATCH)), strict=True)
    evidence = np.stack(tables)
    for columns, spread, draws in _JITTER:
        evidence[..., columns] += rng.normal(0, spread, (_BATCH, draws, 1))
    return evidence, np.stack(numbers)


def _loss(odds: Tensor, numbers: Tensor) -> Tensor:
    (among_taught, is_taught), is_right = odds, numbers == _RIGHT
    is_listed = is_right.any(1, keepdim=True)
    which = -among_taught.masked_fill(~is_right, -1e4).logsumexp(1)[is_listed[:, 0]]
    # Whether a piece is taught at all is asked of the trial that would name it.
    weights = (among_taught.detach() - 1e4 * (is_listed & ~is_right)).softmax(1) * (numbers != _ASKEW)
    whether = (bce(is_taught, is_listed.expand_as(is_taught).float(), reduction="none") * weights).sum(1)
    return which.mean() + whether.mean()


def _figures(odds: Tensor, numbers: Tensor) -> dict[str, Tensor]:
    chances = odds[0].exp() * odds[1].sigmoid()
    best, index = ((numbers[:, :, None] == numbers[:, None]) * chances[:, None]).sum(2).max(1)
    is_true = (numbers == _RIGHT) | (numbers == _ASKEW)
    is_named, is_right, is_listed = best > SURE, is_true.gather(1, index[:, None])[:, 0], is_true.any(1)
    return {
        "taught pieces named": (is_named & is_right)[is_listed],
        "taught pieces misnamed": (is_named & ~is_right)[is_listed],
        "untaught pieces named": is_named[~is_listed],
    }


ACCEPTANCE = Recipe(
    "acceptance",
    FRESH_TRIALS,
    Acceptance,
    _batch,
    _loss,
    _figures,
    3000,
    1e-2,
    weight_decay=0,
    digest=_weighed,
    first_weights="random weights",
)
