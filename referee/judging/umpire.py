"""Turns what happens on the table into entries of the log. It holds only what is in the camera's terms."""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from referee.arrays import Array, Image
from referee.box.box import Box
from referee.errors import RefereeError
from referee.judging.attempts import AttemptFinder, Scene
from referee.judging.round_table import (
    answer_of,
    completed,
    found_again,
    meaning_of,
    restored,
    ruling_of,
    same_ring,
    without_successors,
)
from referee.judging.seats import turned_with
from referee.judging.slaps import POSSIBLE
from referee.judging.stack import Stack
from referee.judging.state import Entry, GameState, Seen
from referee.rules.moves import Amend, Attempt, Correction, How, Lapse, Late, Ruled, Throw, Undo
from referee.rules.pieces import Face, Piece
from referee.rules.round import Round
from referee.table.reading import Observation, Reading
from referee.table.ruling import Ruling
from referee.tracking.dice import by_die
from referee.tracking.events import (
    Contact,
    DiceFound,
    DiceLifted,
    DiceRested,
    FrameSeen,
    FramesLost,
    PileGone,
    PileSeen,
    TableEvent,
    TableRead,
    ViewChanged,
)
from referee.tracking.places import SAME_PLACE, Departure, Place, Places, is_replaced

_OVERTAKES_S = 0.5  # before the dice are seen at rest
_JUDGED_AGAIN_S = 1.5  # a contact is this old at most when the stack that it lay on is seen again
_MOVING_S = 4.0  # from gripping the stack until it is found in another spot
_ROUNDS_PICTURED = 2  # a correction may come when the next round has begun


class Umpire:
    def __init__(self, state: GameState, box: Box, call_at: Array | None = None) -> None:
        self.state, self.box, self.stack = state, box, Stack(call_at)
        self.added: list[Entry] = []  # to the state, and not yet taken for the log
        self.lead_s = state.t  # of the game's time over the stream's, which begins anew when a game is resumed
        self.placed: Reading | None = None  # the round's reading in the present picture; None until it is found there
        self.throws: dict[int, DiceRested] = {}  # of the latest rounds
        self.picture: Image | None = None  # that the round's logged reading belongs to
        self.dice_are_up = False
        self._now, self._places = 0.0, Places()
        self._finder = AttemptFinder(self.lead_s, self._places, self.stack)
        self._last_ring: Reading | None = None
        self._rolled_on: Reading | None = None  # the table as last seen with the dice up, before any had landed
        self._thrown_on: Reading | None = None  # the same for the present round
        self._seats_are_lost = False  # since the picture turned, and until that ring is seen in the new one

    @property
    def wants_more(self) -> bool:
        """Whether the table should be read again, although nothing has changed."""
        current = self.state.game.round
        is_undecided = bool(current and not (current.winner or current.is_past or current.is_void))
        return self._is_unsure or (is_undecided and any(place.is_in_doubt for place in self._places.all))

    @property
    def _is_unsure(self) -> bool:
        current = self.state.game.round
        return bool(
            current
            and current.is_open
            and current.answer.verdict.status == "unsure"
            and current.number in self.state.tables
        )

    @property
    def gap_to_fill(self) -> Observation | None:
        """Where a tile from the stack is still to go."""
        current = self.state.game.round
        if not (current and self.placed and current.winner) or current.is_past or not self._unfilled(current):
            return None
        return self.placed.ring[current.answer.verdict.thief or 0]

    @property
    def bare(self) -> frozenset[int]:
        """The places of the round's ring that are known to be empty now."""
        places = (self._places.at(seen.outline.centre) for seen in (self.placed.ring if self.placed else ()))
        return frozenset(i for i, place in enumerate(places) if place and not place.tile.found)

    def commit(self, entry: Entry) -> bool:
        """The game takes an entry only if it counts for something."""
        if not (isinstance(entry, Seen) or self.state.game.accepts(entry)):
            return isinstance(entry, Attempt) and self.commit(Late(entry.round, entry))
        self.state.add(entry)
        self.added.append(entry)
        return True

    def apply(self, event: TableEvent) -> None:
        if isinstance(event, DiceRested | TableRead) and event.reading.ring:
            self._keep_seats(event.reading)
        match event:
            case FrameSeen():
                self._now = event.t
            case FramesLost():
                self._finder.outages.append(event)
            case ViewChanged():
                self._lose_view()
            case DiceLifted() | DiceFound():
                self.dice_are_up = isinstance(event, DiceLifted)
            case DiceRested():
                self._throw(event)
            case TableRead():
                self._see(event)
            case PileSeen() | PileGone():
                self._see_pile(event)
            case Contact():
                self._finder.note(event)
                self._judge([event])

    def ruling(self, played: Round, as_logged: bool = False) -> Ruling:
        seen, is_placed = self.state.tables[played.number], played is self.state.game.round and not as_logged
        return ruling_of((is_placed and self.placed) or seen.reading, played.corrections, self.box, seen.hands)

    def rule_again(self, played: Round) -> None:
        if (answer := answer_of(self.ruling(played))) != played.answer:
            self.commit(Ruled(played.number, answer))

    def follow_directions(self, first: int) -> None:
        """Judges the rounds from this one on again, by the houses' directions as the players now give them."""
        game = self.state.game
        for played in game.rounds[first - 1 :]:
            if (seen := self.state.tables.get(played.number)) and seen.hands != game.hands:
                self.commit(Seen(seen.round, seen.reading, game.hands))
                self.rule_again(played)

    def correct(self, number: int, piece: Piece, place: int | None) -> None:
        played, seen = self.state.game.round_numbered(number), self.state.tables.get(number)
        if played is None or seen is None:
            raise RefereeError("there is no round to correct", de="es gibt keine Runde zum Berichtigen")
        place = None if isinstance(piece, Face) else place
        if not isinstance(piece, Face) and place not in range(len(seen.reading.ring)):
            raise RefereeError("the ring has no such place", de="der Kreis hat diesen Platz nicht")
        before, move = self.ruling(played), Correction(played.number, piece, place, played.answer)
        after = ruling_of(before.reading, [move], self.box, seen.hands)
        if meaning_of(after.reading) != meaning_of(before.reading):
            self.commit(replace(move, answer=answer_of(after)))

    def _keep_seats(self, reading: Reading) -> None:
        """Seats are hours in the picture, so they turn with it."""
        if self._seats_are_lost and self._last_ring:
            if not (ring := same_ring(self._last_ring, reading)):
                return
            before, now = (
                np.array([seen.outline.centre for seen in places]) for places in (self._last_ring.ring, ring)
            )
            settings = self.state.game.settings
            self.commit(Amend(replace(settings, players=turned_with(settings.players, before, now))))
            self.stack.find_again(before, now)
        self._last_ring, self._seats_are_lost = reading, False

    def _lose_view(self) -> None:
        self.placed = self._thrown_on = self._rolled_on = self._finder.awaited = None
        self._seats_are_lost = self._last_ring is not None
        self._finder.contacts.clear()
        self._places.begin(self._now)
        self.stack.lose()

    @property
    def _scene(self) -> Scene | None:
        game = self.state.game
        if game.round is None or game.round.is_past or self.placed is None:
            return None
        return Scene(game.round, self.placed, () if self._seats_are_lost else game.settings.players, self._now)

    def _judge(self, contacts: Iterable[Contact]) -> None:
        if self.dice_are_up or (scene := self._scene) is None:  # the hand may be throwing them
            return
        is_over = not scene.round.is_open and self._now + self.lead_s > self.state.t + _JUDGED_AGAIN_S
        for contact in (one for one in contacts if one.is_final or not is_over):
            if (attempt := self._finder.attempt(contact, scene)) and self.commit(attempt):
                self._finder.count(contact, attempt)

    def _unfilled(self, played: Round) -> Place | None:
        """Where its thief lay, unless a new tile was seen there."""
        thief = played.answer.verdict.thief
        place = (
            None if thief is None or self.placed is None else self._places.at(self.placed.ring[thief].outline.centre)
        )
        return place if place and place.filled_at + self.lead_s < played.rested_at + _OVERTAKES_S else None

    def _throw(self, event: DiceRested) -> None:
        game = self.state.game
        self.dice_are_up = True  # until the last round is closed
        self._places.see(event.rested_at, event.reading, event.hidden, is_last_look=True)
        if scene := self._scene:
            self._close(scene)
        self.dice_are_up, self._thrown_on, self._rolled_on = False, self._rolled_on, None
        if not self.commit(Throw(event.rested_at + self.lead_s, event.reading.mirrored)):
            if game.round and not game.round.is_past:
                self.commit(Lapse(game.round.number))
            return
        current = game.rounds[-1]
        self.placed, self.picture = self._as_thrown(event), event.picture
        self.throws = {n: t for n, t in self.throws.items() if n > current.number - _ROUNDS_PICTURED}
        self.throws[current.number] = event
        self.commit(Seen(current.number, self.placed, game.hands))
        self.commit(Ruled(current.number, answer_of(self.ruling(current))))
        self._finder.begin_round(event.rested_at)
        self._judge(self._finder.since(-math.inf))
        unexplained = self._note_departures()
        if event.after_blindness and unexplained and current.players:  # a whole round was played unseen
            self.commit(Attempt(current.number, current.rested_at, How.TAKEN, None))

    def _close(self, scene: Scene) -> None:
        """The last word on a round whose dice have been thrown again."""
        played, finder = scene.round, self._finder
        self._note_departures()
        is_vanished = played.answer.verdict.status == "vanished"
        if is_vanished and played.is_open and played.players and not played.question:
            self.commit(finder.drawing(scene))
        won = played.standing.winning
        finder.awaited = self._unfilled(played) if won else None
        is_unpaid = bool(won and is_vanished and not finder.has_drawn(won.t - self.lead_s - _OVERTAKES_S, scene.placed))
        finder.is_draw_owed = is_unpaid or finder.awaited is not None

    def _as_thrown(self, event: DiceRested) -> Reading:
        """Where a head hides the dice from the camera, a player may slap before they are seen to lie."""
        if self._thrown_on is None:
            return event.reading
        is_overtaken = any(one.touch > POSSIBLE for one in self._finder.since(event.rested_at - _OVERTAKES_S))
        places = set(range(len(event.reading.ring)) if is_overtaken else event.hidden)
        if awaited := self._finder.awaited:  # the last round's thief may have been taken late
            places -= {event.reading.place_at(awaited.tile.outline.centre, SAME_PLACE)}
        return restored(event.reading, self._thrown_on, places)

    def _see(self, event: TableRead) -> None:
        current = self.state.game.round
        if self.dice_are_up and event.reading.ring and not by_die(event.reading.dice):
            self._rolled_on = event.reading
        if current and not current.is_past and self.placed is None:
            self._find_again(current, event)
        self._places.see(event.seen_at, event.reading, event.hidden)
        for place in (place for place in self._places.all if place.filled_at == event.seen_at):
            self._finder.note_filling(place, event.reading)
        if (scene := self._scene) and self._is_unsure and event.dice_lie:
            self._complete(scene, event)
        self._note_departures()

    def _complete(self, scene: Scene, event: TableRead) -> None:
        """What could not be read at the throw may be readable now."""
        current, earlier = scene.round, [one for one in (self._thrown_on, scene.placed) if one]
        slapped = (place for one in current.attempts.values() if isinstance(one, Attempt) for place in one.places)
        handled = [scene.placed.ring[place].outline.centre for place in slapped]
        handled += self._finder.handled_px(current.rested_at - self.lead_s)
        later = without_successors(event.reading, earlier, handled)
        reading, renumbered = completed(scene.placed, current.answer, later)
        if renumbered or meaning_of(reading) != meaning_of(scene.placed):
            self.placed, self.picture = reading, event.picture
            self.commit(replace(self.state.tables[current.number], reading=reading, renumbered=renumbered))
            self.rule_again(current)
            self._judge(self._finder.since(current.rested_at - self.lead_s))

    def _find_again(self, current: Round, event: TableRead) -> None:
        """After a restart, or with another camera."""
        seen = self.state.tables.get(current.number)
        if seen and not event.reading.ring:
            return
        self.placed = found_again(seen.reading, event.reading) if seen else None
        if self.placed:
            self._places.begin(event.seen_at - _OVERTAKES_S, self.placed.ring)
            self._judge(self._finder.since(self.state.t - self.lead_s))
        elif event.is_clear:
            self.commit(Lapse(current.number))

    def _note_departures(self) -> bool:
        """Says who carried off the tiles that have left the ring. True if one of them was not of this round's ring."""
        scene, has_others = self._scene, False
        for place in self._places.all:
            if (departure := place.departure) is None or scene is None:
                continue
            index, verdict = (
                scene.placed.place_at(departure.tile.outline.centre, SAME_PLACE),
                scene.round.answer.verdict,
            )
            if self.dice_are_up and index != verdict.thief and verdict.status != "unsure":
                continue  # it may be the next round's
            place.departure = None
            is_since_the_throw = departure.missed_at + self.lead_s > scene.round.rested_at - _OVERTAKES_S
            if index is not None and is_since_the_throw and not is_replaced(departure.tile, scene.placed.ring[index]):
                self._take(scene, index, departure, place is self._finder.awaited)
            else:
                has_others = True
        return has_others

    def _take(self, scene: Scene, index: int, departure: Departure, was_won_before: bool) -> None:
        current, attempt = scene.round, self._finder.taking(departure, index, scene)
        is_thief, earlier = index == current.answer.verdict.thief, self.state.game.round_numbered(current.number - 1)
        if not current.players or (was_won_before and earlier and attempt.player in (earlier.winner, None)):
            return
        if attempt.player is None:
            is_wanted = is_thief and current.standing.deciding is None
        else:
            is_wanted = is_thief or current.is_open
        if is_wanted:
            self.commit(attempt)

    def _see_pile(self, event: PileSeen | PileGone) -> None:
        game = self.state.game
        if self._last_ring is None or self._last_ring.plane is None:
            return
        self.stack.see(event, self._last_ring.plane.tile_px(event.at)[0], tiles_are_won=any(game.scores.values()))
        self._judge(self._finder.since(event.t - _JUDGED_AGAIN_S))
        if self.stack.moved_at == event.t:
            self._withdraw_call(event.t + self.lead_s - _MOVING_S)

    def _withdraw_call(self, since: float) -> None:
        """The hand that seemed to call was moving the stack. A button's call has no `frame_s`."""
        step = self.state.game.to_undo
        if step and isinstance(call := step.move, Attempt) and call.how == How.CALL and call.frame_s and call.t > since:
            self.commit(Undo(step.number))
