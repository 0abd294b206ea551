"""What comparing a piece with the taught pictures gives, and the one limit on risk by which that becomes a name."""

from __future__ import annotations

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field
from typing import Generic, TypeVar

from referee.imaging.outline import Outline

Label = TypeVar("Label", bound=Hashable)
RISK = 0.003  # the chance that a piece is none of its options
# The prior weight of "an untaught look-alike" beside the odds of the labels: in any box, and in one that is complete.
UNTAUGHT = {False: 0.006, True: 0.0015}


@dataclass(frozen=True)
class Match(Generic[Label]):
    outline: Outline  # corrected by the likeliest picture
    odds: Mapping[Label, float] = field(default_factory=dict)  # each label's likelihood over that of an untaught piece
    guesses: tuple[Label, ...] = ()  # what to offer a person, the likeliest first


def credible(weights: Mapping[Label, float], rest: float) -> list[Label]:
    """The fewest labels that leave no more than `RISK` to the other labels and the `rest`; none if all do not."""
    labels = sorted(weights, key=lambda label: -weights[label])
    left = total = sum(weights.values()) + rest
    for count, label in enumerate(labels, 1):
        if (left := left - weights[label]) < RISK * total:
            return labels[:count]
    return []
