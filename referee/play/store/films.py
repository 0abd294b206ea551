"""Which moments of the camera's last seconds are kept as a round's slow replay."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from referee.judging.state import Entry
from referee.rules.moves import Attempt, Late
from referee.show.replay import Clip, Replay

_BEFORE_S, _AFTER_S = 0.7, 0.4  # round a landing: the hand's whole way down, and whoever lands on top of it


class Films:
    def __init__(self) -> None:
        self._due: list[Attempt] = []

    def note(self, entries: Iterable[Entry]) -> None:
        attempts = (entry.attempt if isinstance(entry, Late) else entry for entry in entries)
        self._due += [one for one in attempts if isinstance(one, Attempt) and one.frame_s]  # a key press has no frames

    def ready(self, replay: Replay, now: float, lead_s: float) -> Iterator[tuple[int, Clip]]:
        """Rounds with a clip each, in seconds of play. `now` is the stream's time, which is `lead_s` behind."""
        for attempt in [one for one in self._due if one.t - lead_s + _AFTER_S <= now]:
            self._due.remove(attempt)
            clip = replay.between(attempt.t - lead_s - _BEFORE_S, attempt.t - lead_s + _AFTER_S)
            yield attempt.round, [(t + lead_s, content) for t, content in clip]
