"""Whether a hand on the stack has slapped it, or reaches for a tile. One camera cannot see it fall."""

from __future__ import annotations

import math

import numpy as np

from referee.arrays import Array
from referee.tracking.events import Touch
from referee.vision.hands.flatness import SURELY_FLAT

_SUREST_FLATNESS = 0.997
_JITTER_BRAKING = 50.0  # tile sides per second squared, which a hand at rest may show
_LONGEST_APPROACH_S = 0.5  # no slap takes longer
# Log odds of a call for each part of `call_evidence`, fitted on 600 rendered landings (see scripts.evaluate.calls).
_WEIGHTS = np.array([0.87, 1.37, 3.66, -11.83, -19.66])
_SLAPPED_FROM = -0.5  # log odds; below 0, since in an open round players slap the stack more often than they finger it
_REACHED_BELOW = -1.5  # likewise; of 317 rendered slaps, two lay below it and were not plainly flat


def call_evidence(touch: Touch) -> Array:
    flatness = float(np.clip(touch.flatness, 1 - _SUREST_FLATNESS, _SUREST_FLATNESS))
    shape, braking = math.log(flatness / (1 - flatness)), math.log(touch.braking + _JITTER_BRAKING)
    return np.array([shape, touch.impact, braking, min(touch.approach_s, _LONGEST_APPROACH_S), 1])


def is_slapped(touch: Touch) -> bool:
    return not (touch.may_be_an_arm or touch.is_glancing) and float(call_evidence(touch) @ _WEIGHTS) > _SLAPPED_FROM


def may_be_slapped(touch: Touch) -> bool:
    """A child may lay a flat hand on the stack as gently as it would draw a tile."""
    return touch.flatness > SURELY_FLAT or float(call_evidence(touch) @ _WEIGHTS) > _REACHED_BELOW
