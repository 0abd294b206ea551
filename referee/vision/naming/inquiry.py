"""One piece on its way from its ranked pictures to a name, or to doubt."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Generic

import numpy as np

from referee.arrays import Array
from referee.imaging.outline import Outline
from referee.vision.naming.candidates import Candidate
from referee.vision.naming.gallery import Label
from referee.vision.naming.guessing import Ranked
from referee.vision.naming.naming import Naming, Reason
from referee.vision.naming.patch import Cover
from referee.vision.naming.trial import Trial

SURE = 0.98  # the chance that a label, or a few together, must reach
_SURE_AT_RETRY = 0.996  # for a piece that was in doubt before: tried often enough, it would pass by chance
# The chance that a die's other faces may keep, by its side. Of 8,500 rendered dice from 18 pixels up that left less
# than the most, none was misnamed. The models are too sure of smaller ones.
_SYMBOL_SIDES_PX, _LEFT_TO_SYMBOLS = (17, 21), (0.0001, 0.003)
_LEFT_IF_COVERED = 0.004  # likewise; the rim of what covers a tile may favour one of its twins
_LEFT_TO_FAVOURITE = 0.0003  # the chance of a face that the ranker puts first; a right fit nearly always leaves less
_AS_LIKELY = 2.0  # in the ranker's log odds
_ALIKE = 0.2  # the chance of being any taught piece from which a person is asked


@dataclass(frozen=True)
class Region:
    """A flat picture to name."""

    outline: Outline
    cover: Cover | None = None
    was_doubted: bool = False
    stranger_odds: float = 0.0  # as a logarithm: how much likelier than usual it is no piece, going by its looks
    beside: Cover | None = None  # the table and the neighbours


@dataclass
class Inquiry(Generic[Label]):
    """One region on its way through the stages."""

    region: Region
    ranked: Ranked[Label]
    candidates: list[Candidate[Label]] = field(default_factory=list)
    trials: list[Trial[Label]] = field(default_factory=list)
    chances: Array = field(default_factory=lambda: np.zeros(0))  # of each trial

    @property
    def sure(self) -> float:
        return _SURE_AT_RETRY if self.region.was_doubted else SURE

    @property
    def _left_to_others(self) -> float:
        """The chance that the labels which are no options may keep."""
        if self.ranked.gallery.are_symbols:
            return float(np.exp(np.interp(self.region.outline.side, _SYMBOL_SIDES_PX, np.log(_LEFT_TO_SYMBOLS))))
        return _LEFT_IF_COVERED if self.region.cover else 1

    def by_label(self) -> list[tuple[Label, float]]:
        """The likeliest first."""
        totals: dict[Label, float] = {}
        for trial, chance in zip(self.trials, self.chances.tolist(), strict=True):
            totals[trial.label] = totals.get(trial.label, 0) + chance
        return sorted(totals.items(), key=lambda total: -total[1])

    def fitted_outline(self) -> Outline:
        pose = self.trials[int(self.chances.argmax())].pose
        return Outline.of_frame(self.ranked.patch.frame @ pose, self.region.outline.squareness)

    def naming(self) -> Naming[Label]:
        totals = self.by_label()
        labels = [label for label, _ in totals]
        likeliest = tuple(dict.fromkeys([*labels, *(guess.exemplar.label for guess in self.ranked.guesses)]))
        wanted = max(self.sure, self.chances.sum() - self._left_to_others)
        enough = int(np.searchsorted(np.cumsum([chance for _, chance in totals]), wanted)) + 1
        if enough > len(labels):
            is_alike = self.chances.sum() > _ALIKE
            return Naming(self.region.outline, (), likeliest, Reason.UNCLEAR if is_alike else Reason.UNLIKE)
        options = labels[:enough]
        if self.ranked.gallery.are_symbols:  # the fit may bend a hand into a blurred foot
            favourite = self.ranked.guesses[0].exemplar.label
            options += [
                label for label, chance in totals[enough:] if label == favourite and chance > _LEFT_TO_FAVOURITE
            ]
        if self.region.cover:  # more pictures may share the visible part than could be tried
            least = min(trial.log_odds for trial in self.trials if trial.label in options) - _AS_LIKELY
            untried = (guess.exemplar.label for guess in self.ranked.guesses if guess.log_odds > least)
            options += [label for label in dict.fromkeys(untried) if label not in labels]
        reason = Reason.NAMED if len(options) == 1 else Reason.LOOK_ALIKES
        return Naming(self.fitted_outline(), tuple(options), likeliest, reason)
