"""Where a ring may lack a piece, going by its spacing and by how many places a layout has. Points are on the table."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate

import numpy as np

from referee.arrays import Array
from referee.rules.ring import LAYOUT_SIZES
from referee.vision.naming.odds import RISK

_UNTIDY = 0.08  # usual spacings by which a step is off; the likelihood's tails are heavy, and end at a whole spacing
_HIDDEN = np.r_[1, 0.03 * 0.4 ** np.arange(15)]  # the prior of so many places in a row at which no piece was made out
_OTHER_LAYOUT = 3e-4  # the prior of a number of places that the rulebook does not have
_NO_PLACE = 0.02  # the chance that an unnamed piece on the ring's line is a toy between two places
_WHOLE_GAP = 1.88  # usual spacings that a taken tile leaves at least
_CORNER = (1.2, 2.0)  # radians by which the ring turns at both ends of a step that cuts off a right angle


@dataclass(frozen=True)
class Slot:
    piece: int | None  # None for a gap
    at: Array


def with_gaps(points: Array, order: Sequence[int], unnamed: int = 0) -> list[Slot]:
    """The ring with a slot wherever the chance of a further place exceeds the limit on risk."""
    loop = points[list(order)] @ (1, 1j)
    steps, centre = (
        np.roll(loop, -1) - loop,
        complex(loop.real.max() + loop.real.min(), loop.imag.max() + loop.imag.min()) / 2,
    )
    onward, corners = np.log((loop + steps - centre) / (loop - centre)), _corners(loop, steps)
    pitch = np.median(abs(steps)[abs(steps) < 1.6 * np.quantile(abs(steps), 0.3)])
    along = abs(steps) / np.sinc(onward.imag / 2 / np.pi) / pitch
    round_corner = (abs(corners - loop) + abs(loop + steps - corners)) / pitch
    spans = np.arange(1, len(_HIDDEN) + 1)
    likelihoods = _likelihood(along[:, None] - spans, spans)
    is_cut_off = _likelihood(round_corner - 2, 2) > 2 * likelihoods[:, 1]
    likelihoods[:, 1] = np.where(is_cut_off, _likelihood(round_corner - 2, 2), likelihoods[:, 1] * _has_room(along))
    chances = _with_layouts(likelihoods * _HIDDEN, len(order), unnamed)
    slots = []
    for i, piece in enumerate(order):
        missing = 1 + chances[i, 1:].argmax() if chances[i, 0] < 1 - RISK else 0
        gaps = centre + (loop[i] - centre) * np.exp(onward[i] * np.arange(1, missing + 1) / (missing + 1))
        gaps = [corners[i]] if is_cut_off[i] and missing == 1 else gaps
        slots += [Slot(piece, points[piece]), *(Slot(None, np.array([at.real, at.imag])) for at in gaps)]
    return slots


def _likelihood(error: Array, spans: Array | int) -> Array:
    return np.exp(-np.minimum(error**6, 50)) / (1 + (error / _UNTIDY) ** 2 / spans) / np.sqrt(spans)


def _has_room(steps: Array) -> Array:
    """A tile needs room, unless its neighbour was pushed onto it. That leaves a wide step on the other side."""
    pushed = np.where(steps < _WHOLE_GAP, np.maximum(steps - 1, 0), 0)
    lacking = 2 - steps - np.maximum(np.roll(pushed, 1), np.roll(pushed, -1))
    return np.exp(-((2 * lacking.clip(0, 0.9)) ** 6))


def _with_layouts(weights: Array, pieces: int, unnamed: int) -> Array:
    """By step and number of hidden places: from weights to chances, given that all must add up to a layout."""
    weights = weights / weights.sum(1, keepdims=True)
    toys = np.poly(np.full(unnamed, -_NO_PLACE))[::-1] if unnamed else np.ones(1)  # by unnamed pieces that are places
    before = list(accumulate(weights[:-1], np.convolve, initial=toys))
    after = list(accumulate(weights[:0:-1], np.convolve, initial=np.ones(1)))[::-1]
    counts = pieces - unnamed + np.arange(len(before[-1]) + weights.shape[1] - 1)
    prior = np.where(np.isin(counts, LAYOUT_SIZES), 1, _OTHER_LAYOUT)
    weights = weights * [np.correlate(prior, np.convolve(*others)) for others in zip(before, after, strict=True)]
    return weights / weights.sum(1, keepdims=True)


def _corners(loop: Array, steps: Array) -> Array:
    """For each step, the corner that it cuts off, or else its start. Points are complex numbers.

    The neighbours of a rectangle's corner tile are hardly farther apart than any two tiles.
    """
    before, after = np.roll(steps, 1), np.roll(steps, -1)
    first, second = np.angle(steps * before.conj()), np.angle(after * steps.conj())
    turn = first + second
    is_corner = (first > 0) & (second > 0) & (turn > _CORNER[0]) & (turn < _CORNER[1])
    ahead = np.divide(np.sin(second), np.sin(turn), out=np.zeros(len(loop)), where=is_corner)
    return loop + ahead * steps * np.exp(-1j * first)
