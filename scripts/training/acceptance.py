"""The acceptance model: from the evidence about a piece's trials to the chance that each is right."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits as bce
from torch.nn.functional import softplus

from referee.arrays import Array
from referee.vision.naming.candidates import MOST_CANDIDATES
from referee.vision.naming.evidence import AGAINST, RANK_COLUMNS, SETTING, weigh
from referee.vision.naming.inquiry import SURE
from scripts.training.recipe import Recipe
from scripts.training.trials import TRIALS, Tried

_WIDTH, _BATCH = 24, 256
_RANK_NOISE = 2.0  # log odds; on real pictures the ranker errs more than on rendered ones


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

    def forward(self, evidence: Tensor) -> Tensor:
        """Each trial's log chance if the piece is one of its trials, and the log odds that it is."""
        is_trial = evidence[..., :1]
        rows = self.scale((is_trial * evidence + (1 - is_trial) * evidence[:, :1]).transpose(1, 2)).transpose(1, 2)
        among_taught = (self.among_taught(rows) - 1e4 * (1 - is_trial[..., 0])).log_softmax(1)
        return torch.stack([among_taught, self.is_taught(rows)])


def _weighed(pictures: Sequence[list[Tried]]) -> list[Any]:
    """Each piece's evidence, and its trials numbered by label: 0 is the right one, and -1 no trial."""
    samples = []
    for picture in pictures:
        measured: tuple[Array, ...] = ()
        for some in picture:
            evidence, measured = weigh(some.trials, measured, some.flags)
            for table, trials, truth in zip(evidence, some.trials, some.labels, strict=True):
                labels = [trial.label for trial in trials]
                numbers = [0 if label == truth else 1 + labels.index(label) for label in labels]
                samples.append((table, np.array(numbers + [-1] * (MOST_CANDIDATES - len(labels)))))
    return samples


def _batch(rng: Generator, samples: Sequence[tuple[Array, Array]]) -> tuple[Array, Array]:
    tables, numbers = zip(*(samples[i] for i in rng.integers(len(samples), size=_BATCH)), strict=True)
    evidence = np.stack(tables)
    evidence[..., RANK_COLUMNS] += rng.normal(0, _RANK_NOISE, (_BATCH, MOST_CANDIDATES, 1))
    return evidence, np.stack(numbers)


def _loss(odds: Tensor, numbers: Tensor) -> Tensor:
    (among_taught, is_taught), is_right = odds, numbers == 0
    is_listed = is_right.any(1, keepdim=True)
    which = -among_taught.masked_fill(~is_right, -1e4).logsumexp(1)[is_listed[:, 0]]
    # Whether a piece is taught at all is asked of the trial that would name it.
    weights = (among_taught.detach() - 1e4 * (is_listed & ~is_right)).softmax(1)
    whether = (bce(is_taught, is_listed.expand_as(is_taught).float(), reduction="none") * weights).sum(1)
    return which.mean() + whether.mean()


def _figures(odds: Tensor, numbers: Tensor) -> dict[str, Tensor]:
    chances = odds[0].exp() * odds[1].sigmoid()
    best, index = ((numbers[:, :, None] == numbers[:, None]) * chances[:, None]).sum(2).max(1)
    is_named, is_right, is_listed = best > SURE, numbers.gather(1, index[:, None])[:, 0] == 0, (numbers == 0).any(1)
    return {
        "taught pieces named": (is_named & is_right)[is_listed],
        "taught pieces misnamed": (is_named & ~is_right)[is_listed],
        "untaught pieces named": is_named[~is_listed],
    }


ACCEPTANCE = Recipe(
    "acceptance", TRIALS, Acceptance, _batch, _loss, _figures, 3000, 3e-2, weight_decay=0, digest=_weighed
)
