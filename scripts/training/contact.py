"""What the contact model is asked: whether a hand came down at a moment, gently or with a blow, and exactly when."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, smooth_l1_loss

from referee.arrays import Array
from referee.tracking.arms import Arm, Arms
from referee.tracking.cues import (
    CUES,
    FIRST_LOOK_S,
    LAST_LOOK_S,
    OFFSETS_S,
    SERIES,
    TIME_UNIT_S,
    Setting,
    cues_of,
    palm_of,
)
from scripts.synth.paint import pick
from scripts.training.contact_samples import Sighting, render_drills
from scripts.training.recipe import Recipe
from scripts.training.shards import Source

_AT_S, _NEAR_S = 0.08, 0.14  # a moment this near to a landing is that landing; up to the second it is neither
_LOOKS, _KEPT_SHARE = 3, 0.2  # examples of each moment at a landing; of the other moments
_NO_PALM_SHARE, _BATCH = 0.3, 512
_ITS_HAND_PALMS, _ITS_WAY = 1.0, 0.7
# Among the series of `cues_of`: those that a mirror turns round, those of the shadow, and how many measure the hand.
_ACROSS, _SHADOW, _MEASURED = [1, 3], slice(7, 11), 13


def _arms(sighting: Sighting) -> list[Arm]:
    arms, seen = Arms(memory_s=math.inf), dict[int, Arm]()
    for t, hands in sighting.frames():
        arms.update(t, hands)
        seen |= {arm.number: arm for arm in arms.tracks}
    return list(seen.values())


def _is_its(arm: Arm, landing: Array) -> bool:
    t, hands = landing[0], arm.between(landing[0], landing[0] + 0.15)
    near = (math.dist(hand.knuckles, landing[3:5]) < _ITS_HAND_PALMS * hand.palm_px for hand in hands)
    return bool(arm.times[0] - 0.2 < t < arm.times[-1] + 0.2 and any(near) and hands[-1].way @ landing[5:] > _ITS_WAY)


def _examples(rng: Generator, sighting: Sighting) -> Iterator[Array]:
    """Rows of the cues, the class (none, gentle, slap), how much later the hand landed, and the row's weight."""
    times, plane = sighting.times, sighting.plane
    setting = Setting(plane, sighting.size_wh, float(np.median(np.diff(times))))
    landed = {arm: [one for one in sighting.landings if _is_its(arm, one)] for arm in _arms(sighting)}
    palms: dict[float, list[float]] = {}
    for arm, one in ((arm, one) for arm, some in landed.items() for one in some):
        palms.setdefault(one[2], []).append(np.median([palm_of(h, plane) for h in arm.between(one[0], one[0] + 0.15)]))
    for arm, landings in landed.items():
        hand = arm.hands[len(arm.hands) // 2]
        limb = max(sighting.landings, key=lambda one: hand.way @ one[5:], default=None) if not landings else landings[0]
        known = [] if limb is None else palms.get(limb[2], [])
        for t in times[(times > arm.times[0] - 0.1) & (times < min(arm.times[-1] + 0.1, times[-1] - LAST_LOOK_S))]:
            nearest = min(landings, key=lambda one: abs(one[0] - t), default=np.array([math.inf, 0]))
            is_landing = abs(nearest[0] - t) < _AT_S + 0.02
            for _ in range(_LOOKS if is_landing else rng.random() < _KEPT_SHARE):
                at = t + rng.uniform(-0.02, 0.02)
                later, now = nearest[0] - at, at + pick(rng, [rng.uniform(FIRST_LOOK_S, 0.3), rng.uniform(0.1, 0.8)])
                has_palm = len(known) > 1 and rng.random() > _NO_PALM_SHARE
                palm = float(np.median(rng.choice(known, 2)) * rng.lognormal(0, 0.015)) if has_palm else None
                if not _AT_S < abs(later) < _NEAR_S and (cues := cues_of(arm, at, now, setting, palm)) is not None:
                    truth = (1 + nearest[1], later / TIME_UNIT_S) if abs(later) <= _AT_S else (0, 0)
                    yield np.r_[cues, truth, 1 / _LOOKS if is_landing else 1 / _KEPT_SHARE].astype(np.float16)


def _at_pace(sighting: Sighting, pace: float) -> Sighting:
    """The same drill by quicker or slower children."""
    landings = np.c_[sighting.landings[:, 0] / pace, sighting.landings[:, 1:]]
    return replace(sighting, times=sighting.times / pace, landings=landings)


def _digest(sightings: list[Any]) -> list[Any]:
    rng = np.random.default_rng(0)
    paced = (_at_pace(one, pace) for one in sightings for pace in (rng.uniform(0.75, 1.25), 1.0)[: 1 + one.is_rendered])
    return [np.array([row for sighting in paced for row in _examples(rng, sighting)])]


def _batch(rng: Generator, samples: Sequence[Any]) -> tuple[Array, Array]:
    rows = samples[0][rng.integers(len(samples[0]), size=_BATCH)].astype(np.float32)
    series = rows[:, : SERIES * len(OFFSETS_S)].reshape(_BATCH, SERIES, -1)  # a view
    series[:, _ACROSS] *= rng.choice([-1, 1], (_BATCH, 1, 1))
    series[:, _SHADOW] *= rng.choice([1, 1, 1, 0.5, 0], (_BATCH, 1, 1))  # real shadows tell less than rendered ones
    noise = rng.standard_normal(series[:, :_MEASURED].shape, np.float32) * rng.choice([0, 0.05, 0.15], (_BATCH, 1, 1))
    series[:, :_MEASURED] += noise * (series[:, _MEASURED : _MEASURED + 1] != 0)
    return rows[:, :CUES], rows[:, CUES:]


def _network() -> nn.Module:
    widths = (CUES, 224, 128, 64)
    layers = [one for pair in pairwise(widths) for one in (nn.Linear(*pair), nn.SiLU(), nn.Dropout(0.05))]
    return nn.Sequential(*layers, nn.Linear(widths[-1], 3))


def _logits(outputs: Tensor) -> Tensor:
    return torch.cat([torch.zeros_like(outputs[:, :1]), outputs[:, :2]], 1)


def _loss(outputs: Tensor, target: Tensor) -> Tensor:
    kind, later, weight = target.T
    timing = smooth_l1_loss(outputs[:, 2], later, reduction="none", beta=0.3) * (kind > 0) * kind
    return (weight * (cross_entropy(_logits(outputs), kind.long(), reduction="none") + 0.5 * timing)).mean()


def _figures(outputs: Tensor, target: Tensor) -> dict[str, Tensor]:
    (kind, later, _), (none, _, slap) = target.T, _logits(outputs).softmax(1).T
    return {
        "slaps found by eye alone": slap[kind == 2] > 0.5,
        "gentle touches found": none[kind == 1] < 0.5,
        "other moments taken for a slap": slap[kind == 0] > 0.5,
        "a slap's time off by, in seconds": (outputs[:, 2] - later).abs()[kind == 2] * TIME_UNIT_S,
    }


CONTACT = Recipe(
    "contact",
    Source("contact", render_drills, shards=52, models=("hands",)),
    _network,
    _batch,
    _loss,
    _figures,
    steps=9000,
    learning_rate=2e-3,
    weight_decay=0.1,
    first_weights="random weights",
    digest=_digest,
)
