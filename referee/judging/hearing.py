"""Which of a round's touches are slaps and calls, and when each is known well enough to be judged. No pictures."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace

from referee.arrays import Array, Homography
from referee.imaging.pyramid import mapped
from referee.judging.gaps import Gaps, in_view
from referee.judging.held_slap import HeldSlap
from referee.judging.slaps import Landing, is_hard, is_on_a_die, landing_of
from referee.rules.moves import Attempt, How
from referee.rules.players import Player
from referee.rules.round import Round
from referee.table.reading import Reading
from referee.tracking.events import FrameSeen, FramesLost, TableEvent, TableRead, Touch
from referee.tracking.piles import is_same_arm

_AFTER_OUTAGE_S = 0.3  # a hand that lands this soon after lost frames may lie on another
_HIDES_A_SLAP_S = 0.6  # an outage this long puts the rest of the round in doubt: a hand may have come and gone
_REST_SEEN_LATE_S = 0.3  # a head that hid the dice draws back as its owner slaps; no throwing hand lands this late
_THROWING_S = 1.2  # after a hand was on a die, while they may not yet have been missed
_RACE_S = 0.5  # a hand that lands later than this after another was not racing it


class Hearing:
    """Its methods give the attempts that are now to be logged, in their order."""

    def __init__(self, lead_s: float) -> None:
        self.gaps = Gaps()
        self.handled_px: list[Array] = []  # where hands have landed in this round, but for those that filled a gap
        self.outages: list[FramesLost] = []
        self.held: HeldSlap | None = None
        self._lead_s = lead_s
        self._counted: list[Touch] = []  # this round's slaps and calls
        self._on_a_die: Touch | None = None  # the last that was
        # In the stream's time. A hand that the last round has heard may have knocked a die, and must not count twice.
        self._last_heard, self._heard_by_last_round, self._may_begin_at = -math.inf, -math.inf, math.inf

    def begin_round(self, rested_at: float) -> None:
        self.handled_px, self._on_a_die, self._counted = [], None, []
        self._heard_by_last_round, self._may_begin_at = self._last_heard, rested_at - _REST_SEEN_LATE_S
        self.outages = [outage for outage in self.outages if outage.until > rested_at - _AFTER_OUTAGE_S]

    def shift(self, shift: Homography | None) -> None:
        self.handled_px = [] if shift is None else [mapped(shift, point)[0] for point in self.handled_px]

    def touch(
        self, current: Round, placed: Reading | None, touch: Touch, players: Sequence[Player], stack_px: Array | None
    ) -> list[Attempt]:
        t, thief = touch.t + self._lead_s, current.answer.verdict.thief
        is_in_round, after_outage = t > current.rested_at, any(_hides_a_rival(one, touch) for one in self.outages)
        may_be_in_round = after_outage or (touch.t > self._may_begin_at and is_hard(touch))
        if not (is_in_round or (may_be_in_round and touch.t > self._heard_by_last_round)):
            return []
        # A round that was over before a long outage has no claim to the hand: the dice may have been thrown in it.
        if current.is_open or not any(self._last_heard < one.since < touch.t and _is_long(one) for one in self.outages):
            self._last_heard = max(self._last_heard, touch.t)
        is_drawing_time = self._is_drawing_time(current, t)
        landing = placed and landing_of(touch, current.number, placed, players, thief, stack_px, is_drawing_time)
        place = next(iter(landing.attempt.places), None) if landing else None
        if landing and not is_hard(touch) and self.gaps.awaited in landing.beside:
            place = self.gaps.awaited  # fingers that lay a tile reach over its neighbour
        if is_in_round and not self.gaps.is_bare(place, touch.t):
            self.handled_px += [touch.knuckles, (touch.knuckles + touch.tip) / 2, touch.tip]
        is_caught = self.gaps.is_bare(thief, touch.t)  # even if no slap was seen
        if is_in_round and placed and place is None and is_on_a_die(touch, placed):
            self._on_a_die = touch
        if self.gaps.is_filled_by(place, touch.t) or is_caught or not landing:
            return []
        if place is not None and self._is_throwing(touch):
            return []
        # Dice that came to rest in an outage, or behind a head, are seen to lie only after a hand that followed them.
        if not (is_in_round or thief in landing.attempt.places):
            return []
        attempt = replace(landing.attempt, t=t, after_gap=after_outage or self._lies_on_an_unheard_hand(touch))
        if _if_aimed(attempt) and not current.is_feint(attempt):
            self._counted.append(touch)
        return self._hear(current, replace(landing, attempt=attempt), touch.t)

    def see(self, placed: Reading, event: TableRead) -> list[Attempt]:
        self.gaps.see(placed, event)
        if not (self.held and (settled := self.held.settled_by(event.seen_at, in_view(placed, event)))):
            return []
        self.held = None
        return _if_aimed(settled)

    def may_wait_through(self, event: TableEvent) -> bool:
        if self.held and isinstance(event, FrameSeen):
            return not self.held.is_overdue(event.t)
        return isinstance(event, Touch | TableRead)

    def release(self) -> list[Attempt]:
        """The slap that was held back, by what has been seen of it."""
        held, self.held = self.held, None
        return _if_aimed(held.landing.attempt) if held else []

    def _is_drawing_time(self, current: Round, t: float) -> bool:
        """While the ring has a gap, and after a hand that may have won, a hand on the stack is drawing a tile."""
        claims = current.standing.heard.values()
        may_win = [claim.t for claim in claims if claim.correct or (claim.correct is None and claim.may_win)]
        return self.gaps.awaited is not None or t > min(may_win, default=math.inf) + _RACE_S

    def _is_throwing(self, touch: Touch) -> bool:
        """The arm that has just picked up a die goes on gently, to the next one or to shake them."""
        last = self._on_a_die
        if last is None or is_hard(touch) or not 0 < touch.t - last.t < _THROWING_S:
            return False
        return is_same_arm(touch.way, last.way)

    def _lies_on_an_unheard_hand(self, touch: Touch) -> bool:
        under = touch.way_under
        return under is not None and not any(one.t < touch.t and is_same_arm(one.way, under) for one in self._counted)

    def _hear(self, current: Round, landing: Landing, landed: float) -> list[Attempt]:
        if self.held:  # with two hands on the table, nobody knows which of them a tile has left with
            is_no_rival = self.held.goes_on_as(landing.attempt) or not _if_aimed(landing.attempt)
            return [] if is_no_rival else [*self.release(), landing.attempt]
        if current.is_open and current.standing.deciding is None:
            self.held = HeldSlap.of(landing, current.answer.verdict.thief, landed)
        return [] if self.held else _if_aimed(landing.attempt)


def _if_aimed(attempt: Attempt) -> list[Attempt]:
    return [attempt] if attempt.places or attempt.how == How.CALL else []


def _is_long(outage: FramesLost) -> bool:
    return outage.until - outage.since > _HIDES_A_SLAP_S


def _hides_a_rival(outage: FramesLost, touch: Touch) -> bool:
    return touch.t > outage.since and (_is_long(outage) or touch.t < outage.until + _AFTER_OUTAGE_S)
