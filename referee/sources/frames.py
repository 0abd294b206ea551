"""What every source hands on. A new kind of source implements `Source`, and `opening.py` learns its name."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from typing import Protocol

from referee.arrays import Image
from referee.imaging.pyramid import Pyramid
from referee.sources.shrunk import Shrunk

_BLACK_MEAN, _BLACK_PEAK = 5, 40  # grey levels


@dataclass(frozen=True)
class Frame:
    t: float  # of capture, in seconds since the stream began; it only ever rises
    picture: Image  # upright; its size may change in mid-stream
    arrived: float = 0.0  # by time.monotonic(), for a live source

    @cached_property
    def shrunk(self) -> Shrunk:
        return Shrunk.of(self.picture)

    @cached_property
    def pyramid(self) -> Pyramid:
        return Pyramid(self.picture)


def is_black(sample: Image) -> bool:
    """As from a covered lens: noise alone."""
    return bool(sample.mean() < _BLACK_MEAN and sample.max() < _BLACK_PEAK)


class Cause(StrEnum):
    """Why there is no picture. Each has a phrase `camera.CAUSE`, whose first sentence becomes the headline."""

    MISSING = "missing"
    BUSY = "busy"
    DENIED = "denied"
    UNREACHABLE = "unreachable"
    BLACK = "black"
    FROZEN = "frozen"
    LOST = "lost"
    UNPLAYABLE = "unplayable"
    PHONE_LOCKED = "phone_locked"
    PHONE_GONE = "phone_gone"


@dataclass(frozen=True)
class Fault:
    """Comes in place of a frame, every few seconds at least, while a source gives none."""

    t: float
    cause: Cause


class Source(Protocol):
    name: str
    device_name: str | None  # of a camera that can be opened by this name again
    is_live: bool  # frames cannot wait: the source drops them, and the table is read on a thread of its own
    is_idle: bool  # set by the loop: fewer frames will do for now

    def __iter__(self) -> Iterator[Frame | Fault]: ...

    def close(self) -> None: ...
