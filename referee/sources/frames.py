"""What every source hands on. A new kind of source implements `Source`, and `opening.py` learns its name."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import cached_property
from typing import Protocol

from referee.arrays import Homography, Image
from referee.imaging.pyramid import Pyramid
from referee.sources.shrunk import Shrunk, seen_through

_BLACK_MEAN, _BLACK_PEAK = 5, 40  # grey levels


@dataclass(frozen=True)
class Steadying:
    """How a frame was registered to the table."""

    view: int = 0  # frames of one view share their pixels; a camera that was moved far or turned begins another
    to_camera: Homography | None = None  # from the view's pixels to those captured; None where they are the same
    jolt: float = 0.0  # how far the camera has moved since the last frame, as a share of the picture's width
    is_held: bool = True  # False if this frame could not be registered
    is_shaky: bool = False  # views have followed one another too quickly to be of use


@dataclass(frozen=True)
class Frame:
    t: float  # of capture, in seconds since the stream began; it only ever rises
    captured: Image  # upright; its size may change in mid-stream
    arrived: float = 0.0  # by time.monotonic(), for a live source
    steadying: Steadying = field(default_factory=Steadying)

    @property
    def size_wh(self) -> tuple[int, int]:
        return self.captured.shape[1], self.captured.shape[0]

    @cached_property
    def picture(self) -> Image:
        """With the camera's movement taken out. Few frames are needed at full size, so this is done on demand."""
        to_camera = self.steadying.to_camera
        return self.captured if to_camera is None else seen_through(self.captured, to_camera, self.size_wh)

    @cached_property
    def shrunk(self) -> Shrunk:
        return Shrunk.of(self.captured, self.steadying.to_camera)

    def steadied(self, steadying: Steadying) -> Frame:
        frame = replace(self, steadying=steadying)
        if steadying.to_camera is self.steadying.to_camera:
            vars(frame)["shrunk"] = self.shrunk
        return frame

    @cached_property
    def pyramid(self) -> Pyramid:
        return Pyramid(self.picture)


def is_black(sample: Image) -> bool:
    """As from a covered lens: noise alone."""
    return bool(sample.mean() < _BLACK_MEAN and sample.max() < _BLACK_PEAK)


class Cause(StrEnum):
    """Why there is no picture, or none of use. The first sentence of the phrase `camera.CAUSE` is the headline."""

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
    SHAKY = "shaky"
    BLURRED = "blurred"
    COLOURLESS = "colourless"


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
