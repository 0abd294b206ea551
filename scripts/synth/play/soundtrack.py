"""The sound of an evening, made from tones and noise: slaps, dice, voices, cups and the room."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from referee.arrays import Array
from scripts.synth.paint import pick
from scripts.synth.play.evening import Evening
from scripts.synth.play.props import Flight

RATE = 16_000


@dataclass(frozen=True)
class Room:
    lag_s: float = 0.0  # of the sound behind the picture
    loudness: float = 1.0  # of slaps; a thick cloth all but swallows them
    chatter: float = 0.3  # utterances a second
    lowest_hz: float = 100.0  # that the microphone takes

    @classmethod
    def invent(cls, rng: Generator) -> Room:
        return cls(rng.uniform(-0.1, 0.2), pick(rng, [1, 1, 1, 0.3, 0.01]), rng.uniform(0.1, 0.7), rng.uniform(50, 250))


def _times(seconds: float) -> Array:
    return np.arange(int(seconds * RATE)) / RATE


def _filtered(wave: Array, low_hz: float, high_hz: float) -> Array:
    """By plain first-order filters, twice over, which let nothing sound before its time."""
    length = 1 << (len(wave) + 1000).bit_length()
    s = 1j * np.fft.rfftfreq(length, 1 / RATE)
    return np.fft.irfft(np.fft.rfft(wave, length) * (s / (s + low_hz) * high_hz / (s + high_hz)) ** 2)[: len(wave)]


def _struck(rng: Generator, hertz: Array, ring_s: float, burst_s: float, band_hz: tuple[float, float]) -> Array:
    t = _times(6 * ring_s + 0.05)
    modes = (
        np.sin(2 * np.pi * np.outer(hertz, t)) * np.exp(-np.outer(rng.uniform(0.7, 2, len(hertz)), t / ring_s))
    ).sum(0)
    burst = _filtered(rng.normal(0, 1, len(t)) * np.exp(-t / burst_s), *band_hz)
    wave = modes / np.abs(modes).max() * rng.uniform(0.3, 1) + burst / np.abs(burst).max()
    return np.asarray(wave / np.abs(wave).max())


def slap(rng: Generator) -> Array:
    modes, top_hz = rng.uniform(70, 450, 4), pick(rng, [600, 1500, 5000])
    return _struck(rng, modes, rng.uniform(0.01, 0.045), rng.uniform(0.003, 0.015), (120, top_hz))


def click(rng: Generator) -> Array:
    return _struck(rng, rng.uniform(900, 5000, 3), 0.004, 0.0015, (rng.uniform(500, 1500), 7000))


def cup(rng: Generator) -> Array:
    return _struck(
        rng, np.r_[rng.uniform(150, 400), rng.uniform(1200, 4000, 3)], rng.uniform(0.02, 0.1), 0.003, (300, 6000)
    )


def voice(rng: Generator, syllables: int) -> Array:
    """Vowels with wandering pitch and formants, some after a plosive or a hiss."""
    pitch, parts = pick(rng, [rng.uniform(240, 400), rng.uniform(240, 400), rng.uniform(100, 220)]), []
    for _ in range(syllables):
        t = _times(rng.uniform(0.07, 0.3))
        phase = 2 * np.pi * np.cumsum(pitch * rng.uniform(0.9, 1.15) * (1 + rng.normal(0, 0.4) * t)) / RATE
        overtones = np.arange(1, int(4000 / pitch))
        formants = np.array([rng.uniform(300, 1000), rng.uniform(1000, 2800), 3300])
        gains = (1 / (1 + ((overtones[:, None] * pitch - formants) / 150) ** 2)) @ (1, 0.4, 0.15) + 0.3 / overtones**2
        swell = np.minimum(1, t / rng.uniform(0.008, 0.05)) * np.minimum(1, (t[-1] - t) / rng.uniform(0.02, 0.1))
        vowel = gains @ np.sin(np.outer(overtones, phase)) * swell
        hiss = _filtered(rng.normal(0, 0.3, int(RATE * 0.08)), 3000, 7000)
        plosive = _filtered(rng.normal(0, 1, 500) * np.exp(-np.arange(500) / 90), rng.uniform(60, 1500), 4000)
        pause = np.zeros(int(RATE * pick(rng, [0, 0.03, 0.08])))
        parts += [pause, pick(rng, [hiss, plosive, pause]), vowel / np.abs(vowel).max() * rng.uniform(0.4, 1)]
    return np.concatenate(parts)


def mixed(rng: Generator, room: Room, seconds: float, sounds: list[tuple[float, Array]]) -> Array:
    """16-bit samples, with the room's echo and hum, and with chatter and cups at random times."""
    sounds = sounds + [
        (rng.uniform(0, seconds), voice(rng, int(rng.integers(2, 9))) * rng.uniform(0.03, 0.3))
        for _ in range(rng.poisson(room.chatter * seconds))
    ]
    sounds += [(rng.uniform(0, seconds), pick(rng, [cup, slap])(rng) * 0.3) for _ in range(rng.poisson(seconds / 15))]
    wave, tail = rng.normal(0, 0.002, int(seconds * RATE)), _times(0.3)
    echo = np.r_[1, (rng.normal(0, rng.uniform(0.003, 0.02), len(tail)) * np.exp(-tail / rng.uniform(0.03, 0.08)))[1:]]
    for t, sound in sounds:
        length, start = 1 << (len(sound) + len(echo)).bit_length(), round((t + room.lag_s) * RATE)
        wet = np.fft.irfft(np.fft.rfft(sound, length) * np.fft.rfft(echo, length))[: len(sound) + len(echo)]
        if 0 <= start < len(wave):
            wave[start : start + len(wet)] += _filtered(wet, room.lowest_hz, 20_000)[: len(wave) - start]
    return (wave.clip(-1, 1) * 32767).astype(np.int16)


def soundtrack(rng: Generator, evening: Evening, room: Room) -> Array:
    landings = [landing for limb in evening.limbs for landing in limb.landings]
    sounds = [(one.t, slap(rng) * room.loudness * np.exp(rng.uniform(-2.3, 0))) for one in landings if one.is_slap]
    sounds += [(one.t, click(rng) * 0.02) for one in landings if not one.is_slap and rng.random() < 0.5]
    sounds += [(t, voice(rng, 5) * 0.6) for t in evening.shouts]
    for flight in (one for one in evening.props.journeys if isinstance(one, Flight)):
        bounces = rng.uniform(flight.since + 0.1, flight.until, 6)
        sounds += [(t, click(rng) * rng.uniform(0.05, 0.5) * min(1, 3 * room.loudness)) for t in bounces]
    return mixed(rng, room, evening.seconds, sounds)
