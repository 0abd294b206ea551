"""What happens on the table. Times are the stream's, in seconds; positions are pixels of the picture."""

from __future__ import annotations

from dataclasses import dataclass

from referee.arrays import Array, Homography, Image
from referee.table.reading import Observation, Reading
from referee.vision.hands.landmarks import Pose


@dataclass(frozen=True)
class FrameSeen:
    """Comes first for every frame; the events after it became known at this time."""

    t: float


@dataclass(frozen=True)
class FramesLost:
    since: float
    until: float


@dataclass(frozen=True)
class CameraMoved:
    shift: Homography | None  # None if the picture has nothing to do with the last one, as from a turned phone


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


@dataclass(frozen=True)
class TableRead:
    seen_at: float
    reading: Reading  # its dice are those that lie still
    picture: Image
    hidden: frozenset[int] = frozenset()  # places of the ring that are under a person
    is_clear: bool = True  # nobody is in the picture
    dice_lie: bool = True  # those of the last throw, or those that lay there at the start


@dataclass(frozen=True)
class TileGone:
    """Its place is bare, or holds another tile."""

    seen_at: float
    tile: Observation
    while_blind: bool = False  # a whole round could have been played unseen


@dataclass(frozen=True)
class Touch:
    """A hand has come down."""

    t: float
    knuckles: Array
    tip: Array  # where the fingers touch the table
    way: Array  # towards the shoulder
    frame_s: float  # how far apart the frames were then
    is_glancing: bool = False  # it turned back so soon that it may not have touched the table
    pose: Pose | None = None  # None where it cannot be told
    impact: float = 1.0  # how little it braked: 1 if it came down at its top speed, and 0 if it crept up
    other_tip: Array | None = None  # by the other hand model, where the two disagree
    way_under: Array | None = None  # of another arm, whose hand was there a moment earlier
    may_be_an_arm: bool = False  # one that reaches out of the picture, where its hand seems to stop dead
    braking: float = 500.0  # the hardest, as it landed, in tile sides per second squared
    flatness: float = 0.5  # the chance that its fingers are stretched
    approach_s: float = 0.2  # for how long it was seen on its way


TableEvent = FrameSeen | FramesLost | CameraMoved | DiceLifted | DiceFound | DiceRested | TableRead | TileGone | Touch
