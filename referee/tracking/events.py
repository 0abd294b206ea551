"""What happens on the table. Times are the stream's, in seconds; positions are pixels of the picture."""

from __future__ import annotations

from dataclasses import dataclass, replace

from referee.arrays import Array, Homography, Image
from referee.sources.frames import Cause
from referee.table.reading import Reading
from referee.vision.hands.landmarks import Pose

BY_EAR_S, BY_EYE_S = 0.01, 0.05  # two landings that are closer in time cannot be told apart


@dataclass(frozen=True)
class FrameSeen:
    """Comes first for every frame; the events after it became known at this time."""

    t: float
    fault: Cause | None = None  # why the frames are of no use
    to_camera: Homography | None = None  # from the events' pixels to those captured, where the camera has moved


@dataclass(frozen=True)
class FramesLost:
    since: float
    until: float


@dataclass(frozen=True)
class ViewChanged:
    """The camera was turned, moved far or exchanged, so that earlier pixels mean nothing now."""


@dataclass(frozen=True)
class DiceLifted:
    """All three have left their places."""


@dataclass(frozen=True)
class DiceFound:
    """They lie where they did, and were only overlooked."""


@dataclass(frozen=True)
class DiceRested:
    """A throw."""

    rested_at: float
    reading: Reading
    picture: Image
    hidden: frozenset[int] = frozenset()  # places of the ring that are under a person
    after_blindness: bool = False  # a whole round could have been played unseen before it


@dataclass(frozen=True)
class TableRead:
    seen_at: float
    reading: Reading  # its dice are those that lie still
    picture: Image
    hidden: frozenset[int] = frozenset()  # places of the ring that are under a person
    is_clear: bool = True  # nobody is in the picture
    dice_lie: bool = True  # those of the last throw, or those that lay there at the start


@dataclass(frozen=True)
class PileSeen:
    """A face-down pile was found there, or a hand has uncovered it again."""

    t: float
    at: Array


@dataclass(frozen=True)
class PileGone:
    t: float
    at: Array


@dataclass(frozen=True)
class Contact:
    """A hand has stopped, and may have come down. It is told again under its number whenever it is known better."""

    number: int
    t: float
    touch: float  # the chance that it touched the table, or something on it
    slap: float  # the chance that it did so with a blow
    knuckles: Array
    tip: Array  # of the fingers
    way: Array  # towards the shoulder
    hour: float | None  # of the seat that the arm comes from
    until: float  # the hand has stayed there
    has_left: bool = False
    is_settled: bool = True  # the hand has been seen at rest, and its sound has come in
    is_final: bool = False  # its motion and sound say no more
    within_s: float = BY_EYE_S  # how exact its time is
    doubt_px: float = 0.0  # on its place, beyond the usual, where another hand hid it
    pose: Pose | None = None  # None where it cannot be told
    other_tip: Array | None = None  # by the other hand model, where the two disagree
    trace: Array | None = None  # where the table looked different once the hand had gone
    trace_ratio: float = 1.0  # by which a trace, or the lack of one, has multiplied the odds of a touch

    def with_trace_ratio(self, ratio: float) -> Contact:
        factor = ratio / (ratio * self.touch + self.trace_ratio * (1 - self.touch))
        return replace(self, touch=factor * self.touch, slap=factor * self.slap, trace_ratio=ratio)


_Dice = DiceLifted | DiceFound | DiceRested
TableEvent = FrameSeen | FramesLost | ViewChanged | _Dice | TableRead | PileSeen | PileGone | Contact
