"""Which of a round's contacts are slaps, calls and the taking of a tile. No pictures."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from referee.arrays import Array
from referee.judging.aim import aim_of
from referee.judging.carriers import FETCHES_S, Visit, carrier_of
from referee.judging.seats import owner
from referee.judging.slaps import (
    CARRIED,
    HABIT,
    LEVEL_S,
    LIKELY,
    POSSIBLE,
    RACE_S,
    SURE,
    is_waiting,
    lay_under,
    slap_of,
    was_none,
)
from referee.judging.stack import Stack
from referee.rules.moves import Attempt, How
from referee.rules.players import Player
from referee.rules.round import Round
from referee.table.reading import Reading
from referee.tracking.events import Contact, FramesLost
from referee.tracking.places import Departure, Place, Places

_KEPT_S = 30.0
_AFTER_OUTAGE_S = 0.3  # a hand that lands this soon after lost frames may lie on another
_HIDES_A_SLAP_S = 0.6  # an outage this long puts the rest of the round in doubt: a hand may have come and gone
_REST_SEEN_LATE_S = 0.3  # a head that hid the dice draws back as its owner slaps; no throwing hand lands this late
_TOLD_IN_TIME_S = 0.95  # players expect a ruling on a slap within a second
_FAINT, _CLEAR_LEAD = 0.1, 3.0  # the least chance of a touch that the table can prove, and its lead over the next
_RACES = 0.12  # the chance of a slap on the thief from which a hand puts a later one's win in doubt


@dataclass(frozen=True)
class Scene:
    """The round that hands are judged in."""

    round: Round
    placed: Reading  # its ring and dice in the present picture
    players: Sequence[Player]  # none while their seats are not known
    now: float


class AttemptFinder:
    """Times are the stream's. Attempts are given in the game's time, which is `lead_s` ahead."""

    def __init__(self, lead_s: float, places: Places, stack: Stack) -> None:
        self.contacts: dict[int, Contact] = {}
        self.outages: list[FramesLost] = []
        self.awaited: Place | None = None  # where the last round's thief lay, until a new tile is seen there
        self.is_draw_owed = False  # the last round's winner may still go to the stack for that round
        self._lead_s, self._places, self._stack = lead_s, places, stack
        self._counted: set[int] = set()  # the contacts that have become attempts, in any round
        self._doubted: set[int] = set()
        self._waits: set[int] = set()  # the first contacts that hung above the ring in an open round

    def note(self, contact: Contact) -> None:
        self.contacts = {n: one for n, one in self.contacts.items() if one.t > contact.t - _KEPT_S}
        self.contacts[contact.number] = contact

    def begin_round(self, rested_at: float) -> None:
        self.outages = [outage for outage in self.outages if outage.until > rested_at - _AFTER_OUTAGE_S]

    def since(self, t: float) -> list[Contact]:
        return sorted((one for one in self.contacts.values() if one.t > t), key=lambda one: one.t)

    def attempt(self, contact: Contact, scene: Scene) -> Attempt | None:
        """What a contact amounts to, once enough is known of it. Each gives one attempt at most."""
        current, thief = scene.round, scene.round.answer.verdict.thief
        is_early = contact.t + self._lead_s <= current.rested_at
        if current.is_open and not is_early and len(self._waits) < HABIT and is_waiting(contact, scene.placed):
            self._waits.add(contact.number)
        if any(one.how == How.TAKEN for one in current.attempts.values()):  # the trace is that of the taking
            contact = contact.with_trace_ratio(min(contact.trace_ratio, 1))
        is_hidden = any(_hides_a_rival(outage, contact) for outage in self.outages)
        if (
            contact.number in self._counted
            or contact.touch < POSSIBLE
            or (aim := aim_of(contact, scene.placed, self._stack.spots)) is None
        ):
            return None
        if is_early and not is_hidden and contact.t + self._lead_s < current.rested_at - _REST_SEEN_LATE_S:
            return None
        places, stack = aim.chances(thief)
        best = int(places.argmax())
        blank = Attempt(current.number, contact.t + self._lead_s, How.SLAP, owner(scene.players, contact.hour))
        rivals = [one for one in self.since(contact.t - LEVEL_S) if one.t < contact.t + LEVEL_S and one.slap > LIKELY]
        blank = replace(blank, frame_s=max(one.within_s for one in (contact, *rivals)), after_gap=is_hidden)
        if stack > places[best]:
            attempt = None if is_early else self._call(contact, scene, replace(blank, how=How.CALL), stack)
        elif self._fills_a_gap(contact, scene, aim.places) or self._was_bare(scene, thief, contact.t):
            return None
        elif is_early and (best != thief or contact.slap < LIKELY):
            return None  # only dice that came to rest in an outage, or behind a head, are seen later than a slap
        else:
            attempt = slap_of(contact, blank, places, thief, len(self._waits) >= HABIT)
            if attempt and thief in attempt.places and self._may_lie_on_another(contact, scene):
                attempt = replace(attempt, after_gap=True)
        if attempt is None or (attempt.is_unsure and contact.number in self._doubted):
            return None
        may_win = current.answer.verdict.status != "thief" if attempt.how == How.CALL else thief in attempt.places
        if may_win and attempt.player and attempt.player == current.winner:
            return None  # one slap may be seen as two stops
        is_nameless = attempt.player is None and current.settings.has_seats
        return None if is_nameless and (attempt.is_unsure or not may_win) else attempt

    def count(self, contact: Contact, attempt: Attempt) -> None:
        """The game has taken this attempt."""
        (self._doubted if attempt.is_unsure else self._counted).add(contact.number)

    def taking(self, departure: Departure, index: int, scene: Scene) -> Attempt:
        """The carrying off of a tile. Just after a slap that was in doubt, it proves that slap."""
        current, visits = scene.round, self._visits(index, scene)
        is_thief = index == current.answer.verdict.thief
        if is_thief and (challenge := self._challenge(departure, index, visits, current)):
            return challenge
        visit, chance = carrier_of(departure, visits)
        if visit is None or (name := visit.player) is None or chance < CARRIED:
            return Attempt(current.number, departure.missed_at + self._lead_s, How.TAKEN, None, (index,))
        contact, landed = visit.contact, visit.contact.t + self._lead_s
        is_heard = name not in current.out and current.starts_at(name) <= landed and not current.standing.waiting
        is_news = contact.number not in self._counted and current.standing.deciding is None
        is_slap = contact.slap > (_FAINT if is_thief else LIKELY) and scene.now < contact.t + _TOLD_IN_TIME_S
        self._counted.add(contact.number)
        if is_slap and is_heard and is_news and current.answer.verdict.status != "unsure":
            return Attempt(current.number, landed, How.SLAP, name, (index,), contact.within_s)
        # A hand that came gently may have waited above the tile, so it has no claim to having been there first.
        t = landed if contact.slap > POSSIBLE else max(contact.until, departure.lay_until) + self._lead_s
        return Attempt(current.number, t, How.TAKEN, name, (index,), contact.within_s)

    def _challenge(self, departure: Departure, index: int, visits: Sequence[Visit], current: Round) -> Attempt | None:
        """Another player than the winner may have been first. Unless the table proves that, the players decide."""
        won = current.attempts.get(current.standing.deciding or -1)
        rival, chance = carrier_of(departure, visits, besides=(current.winner, None))
        if not (rival and current.winner and isinstance(won, Attempt) and won.how == How.SLAP):
            return None
        slap = replace(won, t=won.t - self._lead_s)
        was_first = lay_under(slap, rival, visits) or (departure.was_seen_bare and was_none(slap, rival, visits))
        if chance < 1 - CARRIED or not (was_first or (departure.was_seen_bare and slap.is_glancing)):
            return None
        t = min(rival.contact.t + self._lead_s, won.t - LEVEL_S)
        taken = Attempt(current.number, t, How.TAKEN, rival.player, (index,))
        return taken if was_first and chance > CARRIED else replace(taken, how=How.SLAP, is_unsure=True)

    def drawing(self, scene: Scene) -> Attempt:
        """For a vanished round that ends with no call seen: who took a tile from the stack, if that is clear."""
        filled = [place.filled_at for place in self._places.all]
        chances: dict[str | None, tuple[float, float]] = {}
        for one in self.since(scene.round.rested_at - self._lead_s):
            name, aim = owner(scene.players, one.hour), aim_of(one, scene.placed, self._stack.spots)
            if aim and name not in scene.round.out and not any(0 < t - one.t < FETCHES_S for t in filled):
                chances[name] = max(chances.get(name, (0.0, 0.0)), (one.touch * aim.chances(None)[1], one.t))
        best, *others = sorted(chances, key=lambda name: chances[name], reverse=True) or [None]
        rival = max([_FAINT / 2, *(chances[name][0] for name in others)])
        if best is None or chances[best][0] < _CLEAR_LEAD * rival:
            return Attempt(scene.round.number, scene.now + self._lead_s, How.DRAWN, None, is_glancing=True)
        return Attempt(scene.round.number, chances[best][1] + self._lead_s, How.DRAWN, best, is_glancing=True)

    def note_filling(self, place: Place, reading: Reading) -> None:
        """The pile that a hand has just come from is the stack."""
        if place is self.awaited:
            self.awaited, self.is_draw_owed = None, False
        drawn = [
            pile
            for pile in self._stack.piles
            for one in self.since(place.filled_at - FETCHES_S)
            if (aim := aim_of(one, reading, [pile.at]))
            and one.touch * aim.chances(None)[1] > POSSIBLE
            and pile.since < place.bare_since
            and (one.trace is None or pile.seen_at > one.t)
        ]
        if len(set(drawn)) == 1 and self._stack.at is None:
            self._stack.drawn_from(drawn[0])

    def has_drawn(self, since: float, reading: Reading) -> bool:
        """Whether a hand has gone gently to the stack."""
        aims = ((one, aim_of(one, reading, self._stack.spots)) for one in self.since(since))
        return any(aim and (one.touch - one.slap) * aim.chances(None)[1] > POSSIBLE for one, aim in aims)

    def handled_px(self, since: float) -> list[Array]:
        """Where hands may have swapped a tile: all their touches but those that filled a gap."""
        touches = [one for one in self.since(since) if one.touch > POSSIBLE]
        points = [(one.t, np.linspace(one.knuckles, one.tip, 3)) for one in touches]
        return [at for t, some in points if not any(self._is_bare_at(at, t) for at in some) for at in some]

    def _may_lie_on_another(self, contact: Contact, scene: Scene) -> bool:
        """A hand that is covered as soon as it has landed is hard to judge, and it may have been first."""
        thief, name = scene.round.answer.verdict.thief, owner(scene.players, contact.hour)
        for one in self.since(contact.t - RACE_S):
            other, aim = owner(scene.players, one.hour), aim_of(one, scene.placed)
            is_rival = one.t < contact.t and one.number not in self._counted and other not in (name, *scene.round.out)
            if is_rival and aim and one.slap * aim.chances(thief)[0][thief] > _RACES:
                return True
        return False

    def _is_bare_at(self, point_px: Array, t: float) -> bool:
        return bool((place := self._places.at(point_px)) and place.was_bare(t))

    def _was_bare(self, scene: Scene, index: int | None, t: float) -> bool:
        return index is not None and self._is_bare_at(scene.placed.ring[index].outline.centre, t)

    def _fills_a_gap(self, contact: Contact, scene: Scene, fits: Array) -> bool:
        """Fingers that lay a tile reach over its neighbour, so a gentle hand need only be near the gap."""
        for index in np.flatnonzero(fits >= fits.max() * (0.5 if contact.slap > SURE else 0.02)).tolist():
            place = self._places.at(scene.placed.ring[index].outline.centre)
            is_awaited = place is self.awaited and not scene.placed.ring[index].options
            if place and (place.was_bare(contact.t) or is_awaited):
                place.was_reached = True
                return True
        return False

    def _call(self, contact: Contact, scene: Scene, call: Attempt, on_stack: float) -> Attempt | None:
        claims = scene.round.standing.heard.values()
        may_win = [claim.t for claim in claims if claim.correct or (claim.correct is None and claim.may_win)]
        is_being_moved = contact.t < self._stack.moved_at  # the hand has set it down
        has_gap = is_being_moved or any(place.was_bare(contact.t) for place in self._places.all)
        is_hard = contact.slap > LIKELY
        if has_gap or call.t > min(may_win, default=math.inf) + RACE_S or (self.is_draw_owed and not is_hard):
            self.is_draw_owed &= not (contact.is_final and contact.touch > LIKELY)
            self._counted |= {contact.number} if contact.is_final else set()
            return None
        # A hand that grips the stack may be about to move it, which is no call.
        chance, has_let_it_lie = contact.touch * on_stack, is_hard or self._stack.seen_at > contact.t
        is_sure = chance > SURE and self._stack.at is not None
        if is_sure and (has_let_it_lie or (contact.is_final and not contact.has_left)):
            return call
        is_likely = chance > POSSIBLE if contact.is_final else chance > LIKELY and has_let_it_lie
        return replace(call, is_glancing=True) if is_likely and scene.round.answer.verdict.thief is None else None

    def _visits(self, index: int, scene: Scene) -> list[Visit]:
        """The round's stops, as seen from one place."""
        visits = []
        for one in self.since(scene.round.rested_at - self._lead_s - _REST_SEEN_LATE_S):
            if aim := aim_of(one, scene.placed, self._stack.spots):
                places, stack = aim.chances(index)
                visits.append(Visit(one, owner(scene.players, one.hour), float(places[index]), stack))
        return visits


def _hides_a_rival(outage: FramesLost, contact: Contact) -> bool:
    is_long = outage.until - outage.since > _HIDES_A_SLAP_S
    return contact.t > outage.since and (is_long or contact.t < outage.until + _AFTER_OUTAGE_S)
