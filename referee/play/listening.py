"""A microphone's sound on its way to the game: it is searched for thuds, and put on the frames' clock."""

from __future__ import annotations

import math
import threading
from collections import deque
from dataclasses import replace

from referee.sound.samples import Sound
from referee.sound.thuds import Heard, Thud, ThudFinder

_THUDS_KEPT, _CHUNKS_QUEUED, _FRAMES_TIMED = 20, 200, 60
_ADRIFT_S = 0.12  # The tracker learns what lag is left, so the clocks are set again only when they are this far apart.


class Listening:
    def __init__(self) -> None:
        self.thuds: deque[Thud] = deque(maxlen=_THUDS_KEPT)
        self._ear, self._lock = ThudFinder(), threading.Lock()
        self._queued: deque[tuple[Sound, Heard | None]] = deque(maxlen=_CHUNKS_QUEUED)
        self._offsets: deque[float] = deque(maxlen=_FRAMES_TIMED)
        self._offset_s = math.inf

    def hear(self, sound: Sound) -> None:
        """From any thread, timed by `time.monotonic`."""
        with self._lock:
            heard = self._ear.hear(sound)
            self.thuds.extend(heard.thuds if heard else ())
            self._queued.append((sound, heard))

    def take(self, t: float, arrived: float) -> list[tuple[Sound, Heard | None]]:
        """What was heard since the last frame, in stream time. The frame that came quickest relates the two clocks."""
        self._offsets.append(t - arrived)
        if abs(max(self._offsets) - self._offset_s) > _ADRIFT_S:
            self._offset_s = max(self._offsets)
        chunks, by_s = [self._queued.popleft() for _ in range(len(self._queued))], self._offset_s
        return [(replace(sound, t=sound.t + by_s), heard and heard.later(by_s)) for sound, heard in chunks]
