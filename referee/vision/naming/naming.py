"""What a namer is asked, and what it answers."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import Generic, Protocol

from referee.arrays import Array
from referee.imaging.outline import Outline
from referee.vision.detect.detection import Detection
from referee.vision.naming.gallery import Label


class Reason(Enum):
    NAMED = auto()
    LOOK_ALIKES = auto()  # it is one of a few, or a house whose paint is only near
    UNCLEAR = auto()  # it may be a taught piece, but nothing is sure
    UNLIKE = auto()  # it is no taught piece
    COVERED = auto()  # too little of it is in view to compare


@dataclass(frozen=True)
class Naming(Generic[Label]):
    outline: Outline  # corrected by the taught picture, if there are labels
    labels: tuple[Label, ...] = ()  # it is surely one of these, the likeliest first
    guesses: tuple[Label, ...] = ()  # what to offer a person, the likeliest first
    reason: Reason = Reason.UNLIKE
    hand_way: Array | None = None  # for a house: the direction in the picture that its hand side faces


class PieceNamer(Protocol[Label]):
    """Names the pieces of one picture. It owns its thresholds: no raw score leaves it."""

    def name(self, pieces: Sequence[Detection]) -> list[Naming[Label]]: ...
