"""Naming one piece by the taught pictures, or declining to."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Generic

import numpy as np

from referee.arrays import Array
from referee.imaging.pyramid import Pyramid, mapped, unit_from_pixels, warped
from referee.vision.naming.gallery import BLUR_LEVELS_PX, Gallery, Guess, Label
from referee.vision.naming.look import opponent
from referee.vision.naming.trial import Trial

_LEAST_LIKENESS, _MOST_OPTIONS = 0.35, 8
_UNMOVED, _HALF_TURN = np.eye(3), np.diag([-1.0, -1, 1])
_DAYLIGHT = np.ones(3)
_CORNERS = np.array([[-1, 1, 1, -1], [-1, -1, 1, 1], [1, 1, 1, 1]], float)


@dataclass(frozen=True)
class Limits:
    """How unlike its taught picture a piece may be. Residuals are in units of the full range."""

    overall: float  # as a share of the taught picture's contrast
    local: float  # at the worst spot
    drift: float  # of the frame's corners from the outline, in half sides


@dataclass(frozen=True)
class Naming(Generic[Label]):
    """The labels that the piece may have, best first: one if it is named, none if it is unknown."""

    labels: tuple[Label, ...]
    exemplar: int | None
    frame: Array
    overall: float
    local: float


class Identification(Generic[Label]):
    """Two steps, so that all pieces together can first tell the colour of the light."""

    def __init__(
        self,
        gallery: Gallery[Label],
        pyramid: Pyramid,
        frame: Array,
        turns: int,
        cover: tuple[Array, Array] | None = None,
    ) -> None:
        """`cover` is a mask of what lies over the piece, with the map from its pixels to the picture's."""
        self._gallery, self._pyramid, self._outline, self._turns, self._cover = gallery, pyramid, frame, turns, cover
        self._side = gallery.style.side_px
        step = self._side / (2 * np.sqrt(abs(np.linalg.det(frame[:2, :2]))))
        self._blur = _nearest_blur(0.85 * step - 0.15)
        guess = gallery.guesses(pyramid, frame, turns, _DAYLIGHT, 1)[0]
        self.likeness = guess.score
        self._first = self._align(guess, _DAYLIGHT, 6 if guess.score > _LEAST_LIKENESS else 1, any_tint=True)
        if self._first.overall < 0.4:
            self._blur = _nearest_blur(np.sqrt(max(0, self._blur**2 + self._first.fit.extra_blur)))

    @property
    def light(self) -> Array | None:
        """The light's colour, if this piece resembles a taught one enough to tell."""
        return self._first.fit.light if self._first.overall < 0.5 else None

    def likeliest(self) -> tuple[Label, ...]:
        guesses = self._gallery.guesses(self._pyramid, self._outline, self._turns, _DAYLIGHT, 8)
        return tuple(dict.fromkeys(self._label(guess) for guess in guesses))

    def name(self, light: Array, limits: Limits) -> Naming[Label]:
        if self.likeness < _LEAST_LIKENESS:
            return Naming((), None, self._outline, np.inf, np.inf)
        trials = self._trials(light)
        # A fault that two trials share can put the worse one first; the spots where they differ decide.
        if len(trials) > 1 and trials[1].fit.cost < 1.4 * trials[0].fit.cost and trials[1].beats(trials[0]):
            trials[:2] = trials[1], trials[0]
        best = trials[0]
        bent = self._drift(best.frame) > limits.drift
        # A rough fit counts only if the thumbnails agreed too; otherwise it may be a smear that fits anything.
        is_rough = best.overall > limits.overall * np.interp(self.likeness, (0.45, 0.72), (0.55, 1))
        is_marginal = best.overall / limits.overall + best.local / limits.local > 1.75
        if is_rough or is_marginal or best.local > limits.local or bent or not best.is_light_plausible:
            return Naming((), None, self._outline, best.overall, best.local)
        labels = [self._label(best)]
        for rival in trials[1:]:
            if self._label(rival) not in labels and not best.beats(rival):
                labels.append(self._label(rival))
        return Naming(
            tuple(labels) if len(labels) <= _MOST_OPTIONS else (), best.exemplar, best.frame, best.overall, best.local
        )

    @property
    def covered_px(self) -> Array:
        """The points of the piece that were left out of the comparison."""
        if self._cover is None:
            return np.zeros((0, 2))
        mask, to_picture = self._cover
        return mapped(to_picture, np.argwhere(mask > 0.5)[:, ::-1].astype(float))

    def frames_of_look_alikes(self) -> list[Array]:
        """The piece's frame according to each exemplar that is nearly the same picture."""
        guesses = self._gallery.guesses(self._pyramid, self._first.frame, self._turns, _DAYLIGHT, 5)
        trials = [self._align(guess, _DAYLIGHT, 6, any_tint=True) for guess in guesses if guess.score > 0.75]
        return [trial.frame for trial in trials if trial.overall < 0.45 and self._drift(trial.frame) < 0.3]

    def _label(self, trial: Trial | Guess) -> Label:
        return self._gallery.exemplars[trial.exemplar].label

    def _trials(self, light: Array) -> list[Trial]:
        """The exemplars that are in the running, each aligned, best first."""
        frame = self._first.frame if self._first.overall < 0.42 else self._outline
        guesses = self._varied(
            self._gallery.guesses(self._pyramid, frame, self._turns, light, 16 if self._cover is None else 48)
        )
        reach = 1.6 * (1 - guesses[0].score) + (0.03 if self._cover is None else 0.12)
        close = min(max(sum(1 - guess.score < reach for guess in guesses), 1), 4 if self._cover is None else 48)
        trials = self._aligned(guesses[:close], light)
        if trials[0].overall > 0.2 or trials[0].local > 0.035:
            # Something is unexplained: the right exemplar may be further down the list, or a shadow lies here.
            if self.likeness > 0.5:
                trials += self._aligned([g for g in guesses[close:12] if 1 - g.score < reach + 0.15], light)
            if self._turns > 4:  # a nearly symmetrical picture may have been laid on upside down
                trials += self._aligned([replace(g, frame=g.frame @ _HALF_TURN) for g in guesses[:3]], light)
            trials.sort(key=lambda trial: trial.fit.cost)
            if trials[0].shadowless.fit.cost < 0.7 * trials[0].fit.cost:
                trials = sorted((trial.shadowless for trial in trials), key=lambda trial: trial.fit.cost)
        return trials

    def _varied(self, guesses: list[Guess]) -> list[Guess]:
        """At most two of each label, so that twins do not crowd out a rival."""
        counts: dict[Label, int] = {}
        kept = []
        for guess in guesses:
            label = self._label(guess)
            counts[label] = count = counts.get(label, 0) + 1
            if count <= 2:
                kept.append(guess)
        return kept

    def _aligned(self, guesses: list[Guess], light: Array) -> list[Trial]:
        return sorted(
            (self._align(guess, light, 5 if guess.score > guesses[0].score - 0.1 else 3) for guess in guesses),
            key=lambda trial: trial.fit.cost,
        )

    def _align(self, guess: Guess, light: Array, rounds: int, any_tint: bool = False) -> Trial:
        look, frame = self._gallery.look(guess.exemplar, self._blur), guess.frame
        for remaining in reversed(range(rounds)):
            observed, seen = opponent(self._pyramid.patch(frame, self._side), light), self._seen(frame)
            fit = look.fit(observed, seen, any_tint)
            correction = fit.correction
            if not remaining or np.abs(correction - _UNMOVED).max() < 0.6 / self._side:
                break
            frame = frame @ correction
        return Trial(guess.exemplar, frame, look, observed, seen, fit)

    def _seen(self, frame: Array) -> Array | None:
        if self._cover is None:
            return None
        mask, to_picture = self._cover
        warp = np.linalg.solve(to_picture, frame @ unit_from_pixels(self._side))
        return 1 - warped(mask, warp, self._side)

    def _drift(self, frame: Array) -> float:
        """How far aligning has bent the frame, apart from turning it."""
        corners = np.linalg.solve(self._outline, frame) @ _CORNERS
        moved, start = (corners[0] + 1j * corners[1]) / corners[2], _CORNERS[0] + 1j * _CORNERS[1]
        return float(np.abs(moved - start * np.exp(1j * np.angle(np.vdot(start, moved)))).mean())


def _nearest_blur(sigma_px: float) -> float:
    return min(BLUR_LEVELS_PX, key=lambda level: abs(level - sigma_px))
