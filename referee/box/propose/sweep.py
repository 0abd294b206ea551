"""Sorting tiles into "with" and "without" from a few examples.

A gem or a cap shows in one part of the tile. So each rule tried is one measure in one window, cut where the tiles
fall into two groups. Rules count by how cleanly they split the tiles, by where they look, and by how well they agree
with the owner's answers; their weighted vote is the proposal. For the clothes, a network's guess is one more rule, and
weak evidence for the others. On artwork that it does not understand, a few answers outweigh it.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from referee.arrays import Array, Image
from referee.box.propose.colours import colour_distance, lab
from referee.box.propose.motifs import SIDE_PX, motifs
from referee.box.propose.upright import edges
from referee.imaging.nets import sigmoid

# Weights are log odds. All were set on invented editions; `scripts.evaluate.proposals` counts the taps.
_CLEAN_SPLIT = 4.0  # for each factor e by which a cut lessens the variance
_LEAST_REST = 0.05  # of the variance; a yet cleaner split is no better sign
_SLIP = 0.01  # how often even the right rule, or the owner, errs on a tile
_SHARE_SPREAD = 0.14  # of the tiles, round the share that is expected to have the detail
_OTHER_HUE, _LESS_OF_SOMETHING = 4.0, 1.5
_SHAPE_FOR_GEM, _HUE_FOR_FEATURE = 5.0, 3.0
_NETWORK, _NETWORK_RECUT = 10.0, 4.0  # for its answer as it is, and cut where this box's tiles fall into two groups
_NETWORK_SLIP = 0.1
_NEGLIGIBLE = 12.0
_LEAST_RANGE = 0.08  # a measure that differs less between tiles is noise
_CELLS = 12
_WINDOW_CELLS = [(1, 2), (2, 2), (2, 3), (3, 2), (3, 3), (2, 5), (5, 3), (4, 4), (6, 5)]  # high, wide
_WINDOWS = np.array(
    [(y, x, h, w) for h, w in _WINDOW_CELLS for y in range(_CELLS - h + 1) for x in range(_CELLS - w + 1)]
)
_CENTRES = (_WINDOWS[:, :2] + _WINDOWS[:, 2:] / 2) / _CELLS  # down and across, from 0 to 1
_HUES = np.radians(np.arange(0, 360, 20))
_HUE_COLOURS = np.c_[np.full(len(_HUES), 55), 60 * np.cos(_HUES), 60 * np.sin(_HUES)]
_SHIFT_PX = 2  # how far a figure's parts may stand from where they do on the example
_MOST_EXAMPLES = 3


@dataclass(frozen=True)
class Expectation:
    """What the game's rules say of a detail: roughly where it is, and how many tiles have it."""

    place: tuple[float, float]  # down and across, from 0 to 1
    spread: tuple[float, float]
    share: float
    is_gem: bool = False
    colour: Array | None = None


def _cells(maps: Array, reduce: str) -> Array:
    step = SIDE_PX // _CELLS
    blocks = maps.reshape(len(maps), _CELLS, step, _CELLS, step, -1)
    return blocks.max(axis=(2, 4)) if reduce == "max" else blocks.mean(axis=(2, 4))


def _windows(maps: Array, reduce: str = "mean") -> Array:
    """From (tile, row, column, channel) to (tile, window, channel)."""
    cells, found = _cells(maps, reduce), []
    for high, wide in _WINDOW_CELLS:
        rows, columns = _CELLS - high + 1, _CELLS - wide + 1
        views = np.stack([cells[:, y : y + rows, x : x + columns] for y in range(high) for x in range(wide)])
        found.append(
            (views.max(axis=0) if reduce == "max" else views.mean(axis=0)).reshape(len(maps), rows * columns, -1)
        )
    return np.concatenate(found, axis=1)


def _blurred(maps: Array, sigma_px: float) -> Array:
    return np.stack([cv2.GaussianBlur(one, (0, 0), sigma_px) for one in maps])


class Measures:
    """Of one set of upright tiles, each as (tile, window, channel)."""

    def __init__(self, pictures: Sequence[Image]) -> None:
        patches = lab(np.stack(pictures))
        self.patches, self.edges, self.motifs = patches, edges(patches), motifs(pictures)
        chroma = patches[..., 1] + 1j * patches[..., 2]
        hues = np.exp(-((np.angle(chroma[..., None] * np.exp(-1j * _HUES)) / np.radians(18)) ** 2))
        self.hues = (hues * np.tanh(np.abs(chroma)[..., None] / 35) ** 2).astype(np.float32)
        spots = _blurred(self.hues, 1.2)
        blobs = np.maximum(spots - _blurred(self.hues, 5.0), 0)
        self.gem_measures = np.concatenate([_windows(spots, "max"), _windows(blobs, "max"), _windows(self.hues)], 2)
        texture = np.concatenate([self.edges, self.edges.max(axis=-1, keepdims=True)], axis=-1)
        self.plain_measures = np.concatenate([_windows(patches), _windows(texture)], axis=2)
        self._likeness: dict[int, Array] = {}

    def likeness(self, example: int) -> Array:
        """How much each window looks like the example's, in colours and in edges, allowing for a small shift."""
        if example not in self._likeness:
            shifts, best = range(-_SHIFT_PX, _SHIFT_PX + 1), []
            for maps in (self.patches, _blurred(self.edges, 0.8)):
                moved = [np.roll(maps[example], (y, x), (0, 1)) for y in shifts for x in shifts]
                gaps = np.stack([np.einsum("...c,...c", maps - one, maps - one) for one in moved], axis=-1)
                gap = np.sqrt(_windows(gaps).min(axis=-1))
                gap[example] = np.delete(gap, example, axis=0).min(axis=0)  # its perfect match is no evidence
                best.append(-gap)
            self._likeness[example] = np.stack(best, axis=-1)
        return self._likeness[example]


@dataclass(frozen=True)
class _Rules:
    chances: Array  # (rule, tile)
    log_weights: Array


def _rules(measures: Array, log_priors: Array, share: float) -> _Rules:
    """Each measure cut at Otsu's threshold, with the higher values as "with"."""
    values = measures.reshape(len(measures), -1).T
    worth = (log_priors.ravel() > log_priors.max() - _NEGLIGIBLE) & (np.ptp(values, axis=1) > _LEAST_RANGE)
    values, count = values[worth], len(measures)
    values = (values - values.mean(axis=1, keepdims=True)) / values.std(axis=1, keepdims=True)
    below = np.arange(1, count, dtype=np.float32)
    sums = np.cumsum(np.sort(values, axis=1), axis=1)[:, :-1]
    explained = sums**2 / (below * (count - below))
    cut = explained.argmax(axis=1)
    rows = np.arange(len(values))
    low, high = sums[rows, cut] / below[cut], -sums[rows, cut] / (count - below[cut])
    rest = np.maximum(1 - explained[rows, cut], _LEAST_REST)
    odds = ((high - low) / rest)[:, None] * (values - ((high + low) / 2)[:, None])
    chances = 0.5 + (0.5 - _SLIP) * np.tanh(odds / 2)
    unusual = ((1 - below[cut] / count - share) / _SHARE_SPREAD) ** 2 / 2
    return _Rules(chances, log_priors.ravel()[worth] - _CLEAN_SPLIT * np.log(rest) - unusual)


def _doubted(chances: Array, slip: float) -> Array:
    return np.asarray(slip + (1 - 2 * slip) * chances)


class Sweep:
    def __init__(
        self, measures: Measures, tiles: Sequence[int], expected: Expectation, seen: Array | None = None
    ) -> None:
        """`tiles` are those of the measured ones that are asked about. `seen` has the network's log odds for them."""
        self._seen = np.zeros(len(tiles)) if seen is None else seen
        self._measures, self._tiles, self._expected = measures, list(tiles), expected
        distance = (((_CENTRES - expected.place) / expected.spread) ** 2).sum(axis=1, keepdims=True)
        self._place = -np.minimum(distance / 2, 8)
        plain, hues = measures.plain_measures[self._tiles], measures.gem_measures[self._tiles]
        hue_prior = np.zeros(len(_HUES))
        if expected.colour is not None:
            hue_prior = -_OTHER_HUE * np.minimum(colour_distance(_HUE_COLOURS, expected.colour) ** 2, 3)
            hue_prior -= hue_prior.max()
        plain_prior = np.full(plain.shape[2], -_SHAPE_FOR_GEM if expected.is_gem else 0.0)
        hue_prior = np.tile(hue_prior, 3) - (0 if expected.is_gem else _HUE_FOR_FEATURE)
        self._standing = [
            _rules(hues, self._place + hue_prior, expected.share),
            _rules(plain, self._place + plain_prior, expected.share),
            _rules(-plain, self._place + plain_prior - _LESS_OF_SOMETHING, expected.share),
        ]
        if seen is not None:
            self._standing.append(_Rules(_doubted(sigmoid(seen), _SLIP)[None], np.array([_NETWORK])))
            self._standing.append(_rules(np.tanh(seen / 8)[:, None], np.array([_NETWORK_RECUT]), expected.share))

    def _evidence(self, answers: Mapping[int, bool]) -> tuple[Array, Array, Array]:
        rules = list(self._standing)
        for example in [i for i, has in answers.items() if has][:_MOST_EXAMPLES]:
            alike = self._measures.likeness(self._tiles[example])[self._tiles]
            prior = self._place + np.full(alike.shape[2], -_SHAPE_FOR_GEM * self._expected.is_gem)
            rules.append(_rules(alike, prior, self._expected.share))
        chances = np.concatenate([some.chances for some in rules])
        guessed = _doubted(sigmoid(self._seen), _NETWORK_SLIP)
        agreement = np.log(chances * guessed + (1 - chances) * (1 - guessed))
        for i, has in answers.items():
            agreement[:, i] = np.log(chances[:, i] if has else 1 - chances[:, i])
        return chances, np.concatenate([some.log_weights for some in rules]) + agreement.sum(axis=1), agreement

    def chances(self, answers: Mapping[int, bool]) -> Array:
        """That each tile has the detail, going by the answers on all the others."""
        chances, log_weights, agreement = self._evidence(answers)
        if not len(chances):
            return np.full(len(self._tiles), self._expected.share)
        log_weights = log_weights[:, None] - agreement
        weights = np.exp(log_weights - log_weights.max(axis=0))
        return np.asarray((weights * chances).sum(axis=0) / weights.sum(axis=0))
