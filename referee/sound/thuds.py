"""Finding thuds: sounds that start at once, reach down to low pitches and die away quickly.

A voice swells and goes on, and dice click at high pitches only. A cup that is put down is a thud too, so a thud alone
proves nothing: `acoustics.py` trusts it only together with a hand that stops at that moment.
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from referee.arrays import Array
from referee.sound.samples import Sound

_HOP_S, _HOPS_A_WINDOW = 0.004, 4
_BAND_EDGES_HZ = (50, 190, 380, 750, 1500, 4000)
_BAND_WEIGHTS = np.array([0.3, 0.3, 0.2, 0.1, 0.1])
_BEFORE, _PEAK, _AFTER = slice(4, 8), slice(10, 14), slice(20, 30)  # in hops; the onset is at the start of the peak
_APART = 4  # hops between two onsets
_LEAST_DB, _MOST_DB = 7.0, 40.0
_QUIETEST = 30.0  # power in a band, in squared sample units; digital silence must not make every rustle a thud
_LONGEST_BREAK_S = 0.002  # between two chunks that belong together


@dataclass(frozen=True)
class Thud:
    t: float
    strength_db: float  # by how much it stands out from what came just before and just after


@dataclass(frozen=True)
class Heard:
    """A stretch of time that was listened to, with all its thuds."""

    since: float
    until: float
    thuds: tuple[Thud, ...] = ()

    def later(self, by_s: float) -> Heard:
        return Heard(self.since + by_s, self.until + by_s, tuple(replace(one, t=one.t + by_s) for one in self.thuds))


class ThudFinder:
    """Takes chunks of any length, and gives the same thuds however the sound is cut up."""

    def __init__(self) -> None:
        self._kept: Sound | None = None  # the tail that later onsets still need

    def hear(self, sound: Sound) -> Heard | None:
        """None while there is too little to judge. The referee's own sounds are not listened to."""
        kept, self._kept = self._kept, None
        if sound.is_own:
            return None
        if kept and kept.rate == sound.rate and abs(kept.until - sound.t) < _LONGEST_BREAK_S:
            sound = Sound(sound.t - len(kept.samples) / kept.rate, np.r_[kept.samples, sound.samples], sound.rate)
        hop = round(sound.rate * _HOP_S)
        count = len(sound.samples) // hop - _HOPS_A_WINDOW - _AFTER.stop - 2 * _APART + 2  # of onsets to judge
        self._kept = Sound(sound.t + max(0, count) * hop / sound.rate, sound.samples[max(0, count) * hop :], sound.rate)
        if count <= 0:
            return None
        strength, suddenness = _onsets(_levels_db(sound, hop))
        is_sharpest = sliding_window_view(suddenness, 2 * _APART + 1).argmax(1) == _APART
        first = _APART + _PEAK.start + _HOPS_A_WINDOW // 2  # the hop in the middle of the first onset's window
        thuds = (
            Thud(_start(sound, (first + i) * hop, hop), float(strength[_APART + i]))
            for i in np.flatnonzero(is_sharpest & (strength[_APART:-_APART] > _LEAST_DB)).tolist()
        )
        since = sound.t + first * hop / sound.rate
        return Heard(since, since + count * hop / sound.rate, tuple(thuds))


@cache
def _filters(rate: int, length: int) -> tuple[Array, Array]:
    """The window, and which frequencies (rows) belong to which band (columns)."""
    band = np.digitize(np.fft.rfftfreq(length, 1 / rate), _BAND_EDGES_HZ) - 1
    return np.hanning(length) / length, (band[:, None] == np.arange(len(_BAND_WEIGHTS))).astype(float)


def _levels_db(sound: Sound, hop: int) -> Array:
    """Shape (hops, bands)."""
    window, bands = _filters(sound.rate, hop * _HOPS_A_WINDOW)
    spectra = np.fft.rfft(sliding_window_view(sound.samples, len(window))[::hop] * window)
    return 10 * np.log10(np.abs(spectra) ** 2 @ bands + _QUIETEST)


def _onsets(levels_db: Array) -> tuple[Array, Array]:
    """For each hop: how much it stands out as a thud, and how steeply the level rises there."""
    around = sliding_window_view(levels_db, _AFTER.stop, axis=0)
    peak = around[..., _PEAK].max(2)
    rise, fall = peak - around[..., _BEFORE].max(2), peak - around[..., _AFTER].min(2)
    step = around[..., _PEAK.start] - around[..., _PEAK.start - 2]
    return np.minimum(rise, 1.5 * fall).clip(0, _MOST_DB) @ _BAND_WEIGHTS, step.clip(0) @ _BAND_WEIGHTS


def _start(sound: Sound, near: int, hop: int) -> float:
    """The time at which the wave first swings out to half its peak, near a sample."""
    swing = np.abs(sound.samples[near - hop : near + 3 * hop].astype(int))
    return sound.t + (near - hop + int(np.argmax(swing >= swing.max() / 2))) / sound.rate
