"""Finding the switches and subways: the few tiles that look unlike the rest, and like each other."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from itertools import combinations

import cv2
import numpy as np

from referee.arrays import Array
from referee.box.propose.colours import colour_distance
from referee.box.propose.motifs import KIND, KINDS, log_chances
from referee.box.propose.sweep import Measures

_OF_EACH = 3
_SUSPECTS = 9
_SLIP = 0.01
_MOST_SEEN = 5.0  # log odds that the network adds or takes, since it knows only invented artwork
_FEWER_COST = 1.5  # in log odds, for each special tile that a box lacks


class Specials:
    def __init__(self, measures: Measures) -> None:
        looks = np.stack([cv2.GaussianBlur(one, (0, 0), 1.5)[4:-4, 4:-4].ravel() for one in measures.edges])
        looks -= looks.mean(axis=1, keepdims=True)
        looks /= np.linalg.norm(looks, axis=1, keepdims=True) + 1e-6
        self._alike = looks @ looks.T
        # A special tile has two of its kind; a thief has many.
        strangeness = (
            -np.sort(self._alike, axis=1)[:, ::-1][:, _OF_EACH : 4 * _OF_EACH].mean(axis=1)
            if len(looks) > _OF_EACH
            else np.zeros(len(looks))
        )
        spread = 1.5 * np.median(np.abs(strangeness - np.median(strangeness))) + 0.01
        ranked = np.sort(strangeness)[::-1]
        border = ranked[2 * _OF_EACH - 1 : 2 * _OF_EACH + 1].mean() if len(ranked) > 2 * _OF_EACH else np.inf
        self._strange = np.clip((strangeness - max(border, np.median(strangeness) + 2 * spread)) / spread, -6, 3)
        kinds = log_chances(measures.motifs[:, KIND])
        self._seen = {
            kind: np.clip(kinds[:, i] - np.log(1.001 - np.exp(kinds[:, i])), -_MOST_SEEN, _MOST_SEEN)
            for i, kind in enumerate(KINDS)
        }
        self._hues = measures.hues[:, 8:-12, 8:-12].mean(axis=(1, 2))

    def chances(self, kind: str, answers: Mapping[int, bool], excluded: Sequence[int] = ()) -> Array:
        """That each tile is of this kind, "switch" or "subway"."""
        count, sure = len(self._alike), [i for i, has in answers.items() if has]
        merit = self._strange + self._seen[kind] + (8 * self._alike[sure].mean(axis=0) if sure else 0)
        suspects = [int(i) for i in np.argsort(-merit) if i not in excluded and answers.get(int(i), True)][:_SUSPECTS]
        groups = [list(group) for size in range(_OF_EACH + 1) for group in combinations(suspects, size)]
        chances = np.full((len(groups), count), _SLIP)
        log_weights = np.zeros(len(groups))
        for number, group in enumerate(groups):
            chances[number, group] = 1 - _SLIP
            log_weights[number] = self._merit(kind, group) + np.log(chances[number, sure]).sum() * 3
        weights = np.exp(log_weights - log_weights.max())
        return np.asarray(weights @ chances / weights.sum())

    def _merit(self, kind: str, group: list[int]) -> float:
        merit = (self._strange + self._seen[kind])[group].sum() - _FEWER_COST * (_OF_EACH - len(group))
        if len(group) > 1:
            pairs = list(combinations(group, 2))
            merit += 10 * (len(group) - 1) * (np.mean([self._alike[pair] for pair in pairs]) - 0.5)
            # Switches show the colours that they change to, so theirs differ more than the subways' do.
            variety = np.mean([np.abs(self._hues[a] - self._hues[b]).max() for a, b in pairs])
            merit += (1 if kind == "switch" else -1) * 30 * min(variety, 0.15)
        return float(merit)


def switch_target(patches: Array, switch: int, colours: Mapping[str, Array]) -> str | None:
    """Which of these colours shows most in a switch's picture, beyond how much of it any tile has."""
    middle = patches[:, 4:-10, 4:-10]
    shares = {name: (colour_distance(middle, colour) < 0.8).mean(axis=(1, 2)) for name, colour in colours.items()}
    return max(shares, key=lambda name: shares[name][switch] - np.median(shares[name]), default=None)
