"""What the passing of time does to an open round: head starts end, hints come, and the thief escapes."""

from __future__ import annotations

import math
from dataclasses import dataclass

from referee.rules.game import Game
from referee.rules.moves import Escaped, Hint, Hinted
from referee.rules.round import Round

_LAST_SLAP_S = 0.6  # a hand that lands as the time runs out is reported this much later
_AFTER_DOUBT_S = 3.0  # the thief does not escape the moment that the referee can rule again


@dataclass(frozen=True)
class Countdown:
    """In whole seconds, so that it changes only once a second."""

    waits_s: tuple[tuple[str, int], ...] = ()  # of those who must let another player start first
    left_s: int | None = None  # until the thief escapes


class Pace:
    """Its clocks begin anew when a round reopens, and after a restart or a lost camera: that is nobody's fault."""

    def __init__(self) -> None:
        self.countdown = Countdown()
        self._round: int | None = None
        self._happenings = (0, Hint.NONE)
        self._began = self._doubted_at = self._quiet_since = 0.0

    def tick(self, game: Game, now: float, can_see: bool) -> Escaped | Hinted | None:
        """`now` is in seconds of play. Gives the move that is due."""
        current = game.round
        if current is None or not current.is_open or game.is_over:
            self._round, self.countdown = None, Countdown()
            return None
        if current.number != self._round or not can_see:
            self._round, self._began, self._quiet_since = current.number, now, now
        if (happenings := (len(current.attempts), current.hint)) != self._happenings:
            self._happenings, self._quiet_since = happenings, now
        if current.answer.verdict.status == "unsure" or current.question:
            self._doubted_at = now
        chase_s = current.settings.chase_s
        all_start_at = max(map(current.starts_at, current.players), default=now)
        began = max(self._began, all_start_at)  # the thief's clock waits for a head start to end
        waits = ((name, math.ceil(current.starts_at(name) - max(now, current.rested_at))) for name in current.players)
        left_s = None if chase_s is None else min(chase_s, max(0, math.ceil(began + chase_s - now)))
        self.countdown = Countdown(tuple((name, wait_s) for name, wait_s in waits if wait_s > 0), left_s)
        if chase_s is not None and now > max(began + chase_s + _LAST_SLAP_S, self._doubted_at + _AFTER_DOUBT_S):
            return Escaped(current.number, now)
        after_s = game.settings.hint_after_s
        return next_hint(current) if after_s and now - self._quiet_since > after_s else None


def next_hint(current: Round) -> Hinted | None:
    """A hint needs the roll, and nothing of the answer."""
    is_due = current.is_open and current.answer.roll and current.hint < max(Hint) and not current.question
    return Hinted(current.number, Hint(current.hint + 1)) if is_due else None
