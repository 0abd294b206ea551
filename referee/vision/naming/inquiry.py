"""One piece on its way from its ranked pictures to a name, or to doubt."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Generic

import numpy as np

from referee.arrays import Array
from referee.imaging.outline import Outline
from referee.vision.naming.candidates import Candidate, Guess
from referee.vision.naming.gallery import Label
from referee.vision.naming.naming import Naming, Reason
from referee.vision.naming.patch import Cover, Patch
from referee.vision.naming.trial import Trial

SURE = 0.98  # the chance that a label, or a few together, must reach; no tuning scene was misnamed at it
_SURE_AT_RETRY = 0.996  # for a piece that was in doubt before: tried often enough, it would pass by chance
_WORTH_A_RETRY = 0.2  # the chance of the likeliest label


@dataclass(frozen=True)
class Region:
    """A flat picture to name."""

    outline: Outline
    cover: Cover | None = None
    was_doubted: bool = False


@dataclass
class Inquiry(Generic[Label]):
    """One region on its way through the stages."""

    region: Region
    patch: Patch
    ranked: list[Guess[Label]]
    candidates: list[Candidate[Label]] = field(default_factory=list)
    trials: list[Trial[Label]] = field(default_factory=list)
    chances: Array = field(default_factory=lambda: np.zeros(0))  # of each trial

    @property
    def sure(self) -> float:
        return _SURE_AT_RETRY if self.region.was_doubted else SURE

    def by_label(self) -> list[tuple[Label, float]]:
        """The likeliest first."""
        totals: dict[Label, float] = {}
        for trial, chance in zip(self.trials, self.chances.tolist(), strict=True):
            totals[trial.label] = totals.get(trial.label, 0) + chance
        return sorted(totals.items(), key=lambda total: -total[1])

    def fitted_outline(self) -> Outline:
        pose = self.trials[int(self.chances.argmax())].pose
        return Outline.of_frame(self.patch.frame @ pose, self.region.outline.squareness)

    def better_outline(self) -> Outline | None:
        """None if the piece is named already, or like nothing."""
        return self.fitted_outline() if self.trials and _WORTH_A_RETRY < self.by_label()[0][1] < self.sure else None

    def or_surer(self, other: Inquiry[Label]) -> Inquiry[Label]:
        """A second fit may settle what the first left open, and never overrule it."""
        label, again = self.by_label()[0][0], other.by_label()
        return other if again and again[0][0] == label and again[0][1] > _SURE_AT_RETRY else self

    def naming(self) -> Naming[Label]:
        totals = self.by_label()
        labels = [label for label, _ in totals]
        likeliest = tuple(dict.fromkeys([*labels, *(guess.exemplar.label for guess in self.ranked)]))
        enough = int(np.searchsorted(np.cumsum([chance for _, chance in totals]), self.sure)) + 1
        if enough > 1 and self.region.cover:  # what is hidden may be any gem, also one that was never a candidate
            return Naming(self.region.outline, (), likeliest, Reason.COVERED)
        if enough > len(labels):
            is_alike = self.chances.sum() > _WORTH_A_RETRY
            return Naming(self.region.outline, (), likeliest, Reason.UNCLEAR if is_alike else Reason.UNLIKE)
        reason = Reason.NAMED if enough == 1 else Reason.LOOK_ALIKES
        return Naming(self.fitted_outline(), tuple(labels[:enough]), likeliest, reason)
