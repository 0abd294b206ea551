"""Whether a hand on the stack has slapped it, or reaches for a tile. One camera cannot see it fall."""

from __future__ import annotations

import math

import numpy as np

from referee.arrays import Array
from referee.tracking.events import Touch

_SUREST_FLATNESS = 0.997
_JITTER_BRAKING = 50.0  # tile sides per second squared, which a hand at rest may show
_LONGEST_APPROACH_S = 0.5  # no slap takes longer
# Log odds of a call for each part of `call_evidence`, fitted on 600 rendered landings (see scripts.evaluate.calls).
_WEIGHTS = np.array([0.87, 1.37, 3.66, -11.83, -19.66])
_CALL_ODDS = 0.5  # over theirs: in an open round, players slap the stack more often than they finger it


def call_evidence(touch: Touch) -> Array:
    flatness = float(np.clip(touch.flatness, 1 - _SUREST_FLATNESS, _SUREST_FLATNESS))
    shape, braking = math.log(flatness / (1 - flatness)), math.log(touch.braking + _JITTER_BRAKING)
    return np.array([shape, touch.impact, braking, min(touch.approach_s, _LONGEST_APPROACH_S), 1])


def is_slapped(touch: Touch) -> bool:
    return not (touch.may_be_an_arm or touch.is_glancing) and float(call_evidence(touch) @ _WEIGHTS) > -_CALL_ODDS
