"""Which hand made which thud, and what that says about whether it hit the table.

Three things are learned at the table: the sound's lag behind the picture, how often slaps are audible, and how often
other things thud.
"""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product, takewhile

import numpy as np

from referee.arrays import Array
from referee.sound.thuds import Heard, Thud

_LAGS_S = np.arange(-0.3, 0.45, 0.005)
_LAG_CHANGES = 0.03  # the chance, from slap to slap, that the lag is a new one, as after a phone has reconnected
_KNOWN_WITHIN_S = 0.015  # how well a lag that was learned earlier is known
_MEMORY_S = 120.0
_SLAP_RANGE_DB, _ALIKE_DB = 28.0, 6.0  # over which the strength of slaps is spread; within which thuds count as alike
_MOST_MATCHED = 5  # landings at once; the work triples with each
_CERTAIN = 0.95  # that a thud is a certain hand's, before it gives that hand its time


@dataclass(frozen=True)
class Landing:
    """As the picture alone has it."""

    t: float
    spread_s: float
    odds: float  # of a slap


@dataclass(frozen=True)
class Match:
    ratio: float = 1.0  # by which the sound multiplies the odds of a slap
    t: float | None = None  # of the landing, by its thud


class Acoustics:
    def __init__(self, lag_s: float | None = None, audible_share: float = 0.75) -> None:
        """Both are first guesses."""
        self._lag = np.full(len(_LAGS_S), 1 / len(_LAGS_S))  # the belief
        if lag_s is not None:
            self._believe(_normal(_LAGS_S - lag_s, _KNOWN_WITHIN_S) + 1e-9)
        self._thuds: deque[Thud] = deque()
        self._listened: deque[list[float]] = deque()  # since and until
        self._audible, self._slaps = 2 * audible_share, 2.0  # counts

    @property
    def lag_s(self) -> float | None:
        """None until it is known."""
        best = _LAGS_S[self._lag.argmax()]
        return float(best) if self._lag[np.abs(_LAGS_S - best) < 3 * _KNOWN_WITHIN_S].sum() > 0.8 else None

    @property
    def is_listening(self) -> bool:
        return bool(self._listened)

    def hear(self, heard: Heard) -> None:
        if self._listened and abs(heard.since - self._listened[-1][1]) < 0.02:
            self._listened[-1][1] = heard.until
        else:
            self._listened.append([heard.since, heard.until])
        self._thuds.extend(heard.thuds)
        while self._thuds and self._thuds[0].t < heard.until - _MEMORY_S:
            self._thuds.popleft()
        while self._listened[0][1] < heard.until - _MEMORY_S:
            self._listened.popleft()

    def matches(self, landings: Sequence[Landing]) -> list[Match]:
        """Each thud is made by one hand at most, so a hand that only flinches cannot borrow its neighbour's."""
        if not self._listened:
            return [Match()] * len(landings)
        likeliest = sorted(landings, key=lambda one: -one.odds)[:_MOST_MATCHED]
        options: list[dict[Thud | None, float]] = [
            self._options(one) if one in likeliest else {None: 1.0} for one in landings
        ]
        support = [dict.fromkeys(some, 0.0) for some in options]  # for each option, the weight of the others' choices
        for choice in product(*options):
            if len(made := [thud for thud in choice if thud]) == len(set(made)):
                weights = [
                    one.odds * some[thud] + (thud is None)
                    for one, some, thud in zip(landings, options, choice, strict=True)
                ]
                for i, thud in enumerate(choice):
                    support[i][thud] += math.prod(weights) / weights[i]
        found = []
        for some, others in zip(options, support, strict=True):
            ratios = {thud: ratio * others[thud] / others[None] for thud, ratio in some.items()}
            best, total = max(ratios, key=lambda thud: ratios[thud]), sum(ratios.values())
            lag_s = self.lag_s
            is_timed = best is not None and lag_s is not None and ratios[best] > _CERTAIN * total
            found.append(Match(total, best.t - lag_s if best and lag_s is not None and is_timed else None))
        return found

    def learn(self, landing: Landing) -> None:
        """From a landing whose sound has all come in."""
        if not self._listened or (listened := self._was_listened(landing.t)).mean() < 0.5:
            return
        silent = 1 - self._audible / self._slaps * listened
        sounded = sum((self._ratios(landing, thud) for thud in self._near(landing.t)), np.zeros(len(_LAGS_S)))
        evidence = 1 + landing.odds * (silent + sounded)
        self._slaps += landing.odds * float(self._lag @ (silent + sounded) / (self._lag @ evidence))
        self._audible += landing.odds * float(self._lag @ sounded / (self._lag @ evidence))
        self._believe(self._lag * evidence, landing.odds / (1 + landing.odds))

    def _believe(self, weights: Array, slaps: float = 1.0) -> None:
        self._lag = weights / weights.sum() * (1 - _LAG_CHANGES * slaps) + _LAG_CHANGES * slaps / len(_LAGS_S)

    def _options(self, landing: Landing) -> dict[Thud | None, float]:
        """How much likelier the sound is if this hand made that thud, or none, than if it did not slap."""
        ratios = {thud: float(self._lag @ self._ratios(landing, thud)) for thud in self._near(landing.t)}
        likeliest = sorted(ratios, key=lambda thud: -ratios[thud])[:2]
        silent = 1 - self._audible / self._slaps * float(self._lag @ self._was_listened(landing.t))
        return {None: silent, **{thud: ratios[thud] for thud in likeliest if ratios[thud] > 0.05}}

    def _near(self, t: float) -> list[Thud]:
        recent = takewhile(lambda thud: thud.t - t > _LAGS_S[0], reversed(self._thuds))
        return [thud for thud in recent if thud.t - t < _LAGS_S[-1]]

    def _ratios(self, landing: Landing, thud: Thud) -> Array:
        """For each lag: the thud's density as this hand's, over its density as any other sound in this room."""
        until = self._listened[-1][1]
        seconds = sum(end - max(start, until - _MEMORY_S) for start, end in self._listened)
        alike = sum(abs(other.strength_db - thud.strength_db) < _ALIKE_DB / 2 for other in self._thuds)
        usual = 12 * math.exp(-thud.strength_db / 7)  # such thuds in ten seconds of a room that is not known yet
        others = (alike - 0.7 + usual) / (seconds + 10) / _ALIKE_DB
        own = _normal(thud.t - landing.t - _LAGS_S, landing.spread_s) / _SLAP_RANGE_DB
        return self._audible / self._slaps * own / others

    def _was_listened(self, t: float) -> Array:
        recent = (span for span in self._listened if span[1] > t + _LAGS_S[0])
        return sum(((start < t + _LAGS_S) & (t + _LAGS_S < end) for start, end in recent), np.zeros(len(_LAGS_S)))


def _normal(offsets: Array, spread: float) -> Array:
    return np.asarray(np.exp(-0.5 * (offsets / spread) ** 2) / (spread * math.sqrt(2 * math.pi)))
