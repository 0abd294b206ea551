"""Which of a round's contacts are slaps and calls, and who carried a tile off. No pictures.

Errors do not cost the same. Only a sure slap puts a player out. A likely one on the thief wins, and one that is in
doubt is passed over: whoever then takes the tile gets it.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from referee.arrays import Array
from referee.judging.aim import aim_of
from referee.judging.seats import owner
from referee.judging.stack import Stack
from referee.rules.moves import Attempt, How
from referee.rules.players import Player
from referee.rules.round import Round
from referee.table.reading import Reading
from referee.tracking.events import Contact, FramesLost
from referee.tracking.places import Departure, Place, Places
from referee.vision.hands.landmarks import Pose

SURE, LIKELY, POSSIBLE = 0.96, 0.85, 0.45  # chances: to put a player out, to win, and to be asked about
# The chance of a blow from which a sure touch on a wrong tile is a slap. Fingers may be following the trail or
# straightening a tile; a flat hand has no such business there.
_BLOW, _FLAT_BLOW = 0.92, 2 / 3
_WORTH_NAMING = 0.1  # the chance of a place from which a slap is logged as lying on it
_KEPT_S = 30.0
_AFTER_OUTAGE_S = 0.3  # a hand that lands this soon after lost frames may lie on another
_HIDES_A_SLAP_S = 0.6  # an outage this long puts the rest of the round in doubt: a hand may have come and gone
_REST_SEEN_LATE_S = 0.3  # a head that hid the dice draws back as its owner slaps; no throwing hand lands this late
_RACE_S = 0.5  # a hand that lands later than this after another was not racing it
_LEVEL_S = 0.1  # two hands this close in time are ordered no better than the less exact of them
_TOLD_IN_TIME_S = 0.95  # players expect a ruling on a slap within a second
_FETCHES_S = 4.0  # from drawing a tile to laying it
_CARRIES, _CLEAR_LEAD = 0.1, 3.0  # the least chance of the hand that took a tile, and its lead over the next
_THIEF_IS_SLAPPED = 5.0  # of the hands that stop over the thief, so many more are slaps than over any other spot
_PERHAPS = 0.3  # the chance of a slap on the thief from which the players are asked, if another then wins
_RACES = 0.12  # the chance of a slap on the thief from which a hand puts a later one's win in doubt
_SLAP_TAKES = 5.0  # how much likelier a hand that slapped a tile takes it than one that only stopped there
_WAITS_S = 1.2  # a hand that stays longer without a blow is more likely waiting than picking something up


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
        rivals = [one for one in self.since(contact.t - _LEVEL_S) if one.t < contact.t + _LEVEL_S and one.slap > LIKELY]
        blank = replace(blank, frame_s=max(one.within_s for one in (contact, *rivals)), after_gap=is_hidden)
        if stack > places[best]:
            attempt = None if is_early else self._call(contact, scene, replace(blank, how=How.CALL), stack)
        elif self._fills_a_gap(contact, scene, aim.places) or self._was_bare(scene, thief, contact.t):
            return None
        elif is_early and (best != thief or contact.slap < LIKELY):
            return None  # only dice that came to rest in an outage, or behind a head, are seen later than a slap
        else:
            attempt = _slap(contact, blank, places, thief)
            if attempt and thief in attempt.places and self._may_lie_on_another(contact, scene):
                attempt = replace(attempt, after_gap=True)
        if attempt is None or (attempt.is_unsure and contact.number in self._doubted):
            return None
        may_win = current.answer.verdict.status != "thief" if attempt.how == How.CALL else thief in attempt.places
        is_nameless = attempt.player is None and current.settings.has_seats
        return None if is_nameless and (attempt.is_unsure or not may_win) else attempt

    def count(self, contact: Contact, attempt: Attempt) -> None:
        """The game has taken this attempt."""
        (self._doubted if attempt.is_unsure else self._counted).add(contact.number)

    def taking(self, departure: Departure, index: int, scene: Scene) -> Attempt:
        """The carrying off of a tile. Just after a slap that was in doubt, it proves that slap."""
        current, contact = scene.round, self._carrier(departure, index, scene)
        if contact is None or (name := owner(scene.players, contact.hour)) is None:
            return Attempt(current.number, departure.missed_at + self._lead_s, How.TAKEN, None, (index,))
        is_thief, landed = index == current.answer.verdict.thief, contact.t + self._lead_s
        is_heard = name not in current.out and current.starts_at(name) <= landed and not current.standing.waiting
        is_news = contact.number not in self._counted and current.standing.deciding is None
        is_slap = contact.slap > (_CARRIES if is_thief else LIKELY) and scene.now < contact.t + _TOLD_IN_TIME_S
        self._counted.add(contact.number)
        if is_slap and is_heard and is_news and current.answer.verdict.status != "unsure":
            return Attempt(current.number, landed, How.SLAP, name, (index,), contact.within_s)
        # A hand that came gently may have waited above the tile, so it has no claim to having been there first.
        t = landed if contact.slap > POSSIBLE else contact.until + self._lead_s
        return Attempt(current.number, t, How.TAKEN, name, (index,), contact.within_s)

    def drawing(self, scene: Scene) -> Attempt:
        """For a vanished round that ends with no call seen: who took a tile from the stack, if that is clear."""
        filled = [place.filled_at for place in self._places.all]
        chances: dict[str | None, tuple[float, float]] = {}
        for one in self.since(scene.round.rested_at - self._lead_s):
            name, aim = owner(scene.players, one.hour), aim_of(one, scene.placed, self._stack.spots)
            if aim and name not in scene.round.out and not any(0 < t - one.t < _FETCHES_S for t in filled):
                chances[name] = max(chances.get(name, (0.0, 0.0)), (one.touch * aim.chances(None)[1], one.t))
        best, *others = sorted(chances, key=lambda name: chances[name], reverse=True) or [None]
        rival = max([_CARRIES / 2, *(chances[name][0] for name in others)])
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
            for one in self.since(place.filled_at - _FETCHES_S)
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
        for one in self.since(contact.t - _RACE_S):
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
        has_gap = any(place.was_bare(contact.t) for place in self._places.all)
        is_hard = contact.slap > LIKELY
        if has_gap or call.t > min(may_win, default=math.inf) + _RACE_S or (self.is_draw_owed and not is_hard):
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

    def _carrier(self, departure: Departure, index: int, scene: Scene) -> Contact | None:
        """The contact that took a tile along, if one player's hand fits clearly best."""
        weighed = self._hands_on(departure, index, scene)
        if not weighed:
            return None
        weight, best = max(weighed, key=lambda entry: entry[0] * (1 + _SLAP_TAKES * entry[1].slap))
        name = owner(scene.players, best.hour)
        others = [(other, one) for other, one in weighed if owner(scene.players, one.hour) != name]
        if best.slap < POSSIBLE:
            rival = max((other * (1 + _SLAP_TAKES * one.slap) for other, one in others), default=0.0)
            return best if weight * (1 + _SLAP_TAKES * best.slap) > _CLEAR_LEAD * rival else None
        # The lowest of piled hands leaves last, and nobody goes to a place that is bare.
        piled = [one for _, one in others if one.slap > _RACES and abs(one.t - best.t) < _RACE_S]
        later = [one for other, one in weighed if other > LIKELY and one.t > best.until and departure.was_seen_bare]
        return max([best, *piled, *later], key=lambda one: one.until)

    def _hands_on(self, departure: Departure, index: int, scene: Scene) -> list[tuple[float, Contact]]:
        """The contacts that may have taken a tile, each with a weight."""
        weighed, drawn_at = list[tuple[float, Contact]](), dict[str | None, float]()
        for one in self.since(scene.round.rested_at - self._lead_s - _REST_SEEN_LATE_S):
            if one.t > departure.missed_at or (aim := aim_of(one, scene.placed, self._stack.spots)) is None:
                continue
            (places, stack), name = aim.chances(index), owner(scene.players, one.hour)
            if one.touch * stack > POSSIBLE and weighed:
                drawn_at[name] = one.t
            brings_the_next = one.t < drawn_at.get(name, -math.inf) + _FETCHES_S and one.slap < POSSIBLE
            is_in_time = one.until > departure.lay_until - _RACE_S
            has_waited = one.slap < POSSIBLE and one.until > one.t + _WAITS_S
            if is_in_time and not brings_the_next and (weight := one.touch * places[index]) > _CARRIES:
                weighed.append((weight / (1 + _CLEAR_LEAD * has_waited), one))
        return weighed


def _slap(contact: Contact, blank: Attempt, places: Array, thief: int | None) -> Attempt | None:
    """A gentle touch looks too much like a hand that waits just above a tile. It counts only by what it carries off."""
    ranked = tuple(place for place in np.argsort(-places)[:3].tolist() if places[place] > _WORTH_NAMING)
    on_thief = 0.0 if thief is None else float(places[thief])
    right, elsewhere = contact.slap * on_thief, places.sum() - on_thief
    odds = _THIEF_IS_SLAPPED * contact.slap / max(1 - contact.slap, 1e-9)
    is_likely = contact.is_settled and odds / (1 + odds) * on_thief > LIKELY and contact.slap > POSSIBLE
    if thief is not None and (right > SURE or is_likely):
        return replace(blank, places=(thief,), is_glancing=right < SURE)
    contact = contact.with_trace_ratio(min(contact.trace_ratio, 1))  # a tile may be nudged, or a shadow pass
    is_blow = contact.slap > (_FLAT_BLOW if contact.pose is Pose.FLAT else _BLOW)
    if contact.touch * elsewhere > SURE and is_blow and contact.is_settled:
        return replace(blank, places=ranked)
    if not contact.is_final:
        return None
    if thief is not None and right > _PERHAPS:
        return replace(blank, places=(thief,), is_unsure=True)
    return replace(blank, places=ranked, is_unsure=True) if contact.slap * elsewhere > LIKELY and ranked else None


def _hides_a_rival(outage: FramesLost, contact: Contact) -> bool:
    is_long = outage.until - outage.since > _HIDES_A_SLAP_S
    return contact.t > outage.since and (is_long or contact.t < outage.until + _AFTER_OUTAGE_S)
