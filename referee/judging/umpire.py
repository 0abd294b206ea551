"""Turns what happens on the table into entries of the log. It holds only what is in the camera's terms."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from referee.arrays import Array, Image
from referee.box.box import Box
from referee.errors import RefereeError
from referee.judging.call_spot import CallSpot
from referee.judging.gaps import Gaps
from referee.judging.hearing import Hearing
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
from referee.judging.state import Entry, GameState, Seen
from referee.rules.moves import Amend, Attempt, Correction, How, Lapse, Late, Ruled, Snatched, Throw
from referee.rules.pieces import Face, Piece
from referee.rules.round import Round
from referee.table.reading import Observation, Reading
from referee.table.ruling import Ruling
from referee.tracking.dice import by_die
from referee.tracking.events import (
    CameraMoved,
    DiceFound,
    DiceLifted,
    DiceRested,
    FrameSeen,
    FramesLost,
    TableEvent,
    TableRead,
    TileGone,
    Touch,
)
from referee.tracking.ring import SAME_PLACE, is_replaced

_TOUCHES_KEPT_S = 10.0  # a hand may land before a slow reader has reported the throw
_OVERTAKES_S = 0.5  # before the dice are seen at rest
_ROUNDS_PICTURED = 2  # a correction may come when the next round has begun


class Umpire:
    def __init__(self, state: GameState, box: Box, call_at: Array | None = None) -> None:
        self.call_spot = CallSpot(call_at)
        self.state, self.box = state, box
        self.added: list[Entry] = []  # to the state, and not yet taken for the log
        self.lead_s = state.t  # of the game's time over the stream's, which begins anew when a game is resumed
        self.placed: Reading | None = None  # the round's reading in the present picture; None until it is found there
        self.throws: dict[int, DiceRested] = {}  # of the latest rounds
        self.picture: Image | None = None  # that the round's logged reading belongs to
        self._hearing = Hearing(self.lead_s)
        self._touches: list[Touch] = []
        self._dice_are_up = self._missed_a_round = False
        self._last_ring: Reading | None = None
        self._rolled_on: Reading | None = None  # the table as last seen with the dice up, before any had landed
        self._thrown_on: Reading | None = None  # the same for the present round
        self._seats_are_lost = False  # since the picture turned, and until that ring is seen in the new one

    @property
    def wants_more(self) -> bool:
        return self._is_unsure or self._hearing.held is not None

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
    def dice_are_up(self) -> bool:
        return self._dice_are_up

    @property
    def gap_to_fill(self) -> Observation | None:
        """Where a tile from the stack is still to go."""
        current = self.state.game.round
        if not (current and self.placed and current.winner) or current.is_past:
            return None
        thief = current.answer.verdict.thief
        return None if thief is None or thief in self._hearing.gaps.refilled else self.placed.ring[thief]

    def stop_waiting(self) -> None:
        """A slap that was held back goes before any other entry."""
        for attempt in self._hearing.release():
            self.commit(attempt)

    def commit(self, entry: Entry) -> bool:
        """The game takes an entry only if it counts for something."""
        self.stop_waiting()
        if not (isinstance(entry, Seen) or self.state.game.accepts(entry)):
            if isinstance(entry, Attempt):
                self.commit(Late(entry.round, entry))
            return False
        self.state.add(entry)
        self.added.append(entry)
        return True

    def apply(self, event: TableEvent) -> None:
        if not self._hearing.may_wait_through(event):
            self.stop_waiting()
        current = self.state.game.round
        if isinstance(event, DiceRested | TableRead) and event.reading.ring:
            self._keep_seats(event.reading)
            self.call_spot.see(event.reading, tiles_are_won=any(self.state.game.scores.values()))
        if isinstance(event, TableRead) and self._dice_are_up and event.reading.ring and not by_die(event.reading.dice):
            self._rolled_on = event.reading
        match event:
            case FrameSeen():
                self._missed_a_round = False
                self._touches = [touch for touch in self._touches if event.t - touch.t < _TOUCHES_KEPT_S]
            case FramesLost():
                self._hearing.outages.append(event)
            case CameraMoved():
                self.placed = self.placed.moved(event.shift) if self.placed and event.shift is not None else None
                self._thrown_on = self._rolled_on = None
                self._hearing.shift(event.shift)
                self._seats_are_lost |= event.shift is None and self._last_ring is not None
                self.call_spot.shift(event.shift)
            case DiceLifted() | DiceFound():
                self._dice_are_up = isinstance(event, DiceLifted)
            case DiceRested():
                self._throw(event)
            case Touch():
                self._touches.append(event)
                if current and not self._dice_are_up:  # or else the hand is throwing them
                    self._touch(current, event)
            case TableRead() if current and not current.is_past:
                self._see(current, event)
            case TileGone():
                is_explained = current is not None and self._take(current, event.seen_at, event.tile)
                self._missed_a_round |= event.while_blind and not is_explained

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
            self.call_spot.turn(before, now)
        self._last_ring, self._seats_are_lost = reading, False

    def _throw(self, event: DiceRested) -> None:
        game, self._dice_are_up = self.state.game, False
        thief = game.round.answer.verdict.thief if game.round else None
        self._hearing.gaps = self._hearing.gaps.at_next_throw(self.placed, thief, event.reading)
        self._thrown_on, self._rolled_on = self._rolled_on, None
        if not self.commit(Throw(event.rested_at + self.lead_s, event.reading.mirrored)):
            if game.round and not game.round.is_past:
                self.commit(Lapse(game.round.number))
            return
        current = game.rounds[-1]
        reading = self._as_thrown(event)
        self.placed, self.picture = reading, event.picture
        self._hearing.begin_round(event.rested_at)
        self.throws = {n: t for n, t in self.throws.items() if n > current.number - _ROUNDS_PICTURED} | {
            current.number: event
        }
        self.commit(Seen(current.number, reading, game.hands))
        self.commit(Ruled(current.number, answer_of(self.ruling(current))))
        if self._missed_a_round and current.players:
            self.commit(Attempt(current.number, current.rested_at, How.TAKEN, None))
        for touch in self._touches:
            self._touch(current, touch)
        thief = current.answer.verdict.thief
        if thief is not None and not event.reading.ring[thief].found and thief not in event.hidden:
            self._take(current, event.rested_at, reading.ring[thief])

    def _as_thrown(self, event: DiceRested) -> Reading:
        """Where a head hides the dice from the camera, a player may slap before they are seen to lie."""
        if self._thrown_on is None:
            return event.reading
        is_overtaken = any(touch.t > event.rested_at - _OVERTAKES_S for touch in self._touches)
        places = set(range(len(event.reading.ring)) if is_overtaken else event.hidden)
        # The last round's thief may have been taken late.
        return restored(event.reading, self._thrown_on, places - {self._hearing.gaps.awaited})

    def _touch(self, current: Round, touch: Touch) -> None:
        players = () if self._seats_are_lost else self.state.game.settings.players
        for attempt in self._hearing.touch(current, self.placed, touch, players, self.call_spot.at):
            self.commit(attempt)

    def _see(self, current: Round, event: TableRead) -> None:
        if self.placed is None:
            self._find_again(current, event)
        if self.placed is None:
            return
        if self._is_unsure and event.dice_lie:
            earlier = [one for one in (self._thrown_on, self.placed) if one]
            later = without_successors(event.reading, earlier, self._hearing.handled_px)
            reading, renumbered = completed(self.placed, current.answer, later)
            if renumbered or meaning_of(reading) != meaning_of(self.placed):
                self.placed, self.picture = reading, event.picture
                self._hearing.gaps = Gaps() if renumbered else self._hearing.gaps
                self.commit(replace(self.state.tables[current.number], reading=reading, renumbered=renumbered))
                self.rule_again(current)
        if event.reading.ring:
            self._note_gaps(current, self.placed, event)

    def _find_again(self, current: Round, event: TableRead) -> None:
        """After a restart, or with another camera."""
        seen = self.state.tables.get(current.number)
        if seen and not event.reading.ring:
            return
        self.placed = found_again(seen.reading, event.reading) if seen else None
        if self.placed is None:
            if event.is_clear:
                self.commit(Lapse(current.number))
            return
        slapped = (place for one in current.attempts.values() if isinstance(one, Attempt) for place in one.places)
        self._hearing.handled_px = [self.placed.ring[place].outline.centre for place in slapped]
        for touch in self._touches:
            if all(attempt.t < touch.t + self.lead_s for attempt in current.attempts.values()):
                self._touch(current, touch)
        for tile in self.placed.ring if event.is_clear else ():
            there = event.reading.place_at(tile.outline.centre, SAME_PLACE)
            if there is not None and is_replaced(tile, event.reading.ring[there]):
                self._take(current, event.seen_at, tile)

    def _note_gaps(self, current: Round, placed: Reading, event: TableRead) -> None:
        for settled in self._hearing.see(placed, event):
            self.commit(settled)
        feints = [one for one in current.attempts.values() if isinstance(one, Attempt) and current.is_feint(one)]
        for place in (place for feint in feints for place in feint.places[:1]):
            if self._hearing.gaps.is_bare(place):
                self.commit(Snatched(current.number, place))

    def _take(self, current: Round, seen_at: float, tile: Observation) -> bool:
        """If the thief's tile has left the ring of an open round, a slap was overlooked. True if it is that tile."""
        thief = current.answer.verdict.thief
        if self.placed is None or thief is None or self.placed.place_at(tile.outline.centre, SAME_PLACE) != thief:
            return False
        self.stop_waiting()
        was_asked = current.standing.deciding is not None or any(a.how == How.TAKEN for a in current.attempts.values())
        if current.players and not was_asked and not is_replaced(self.placed.ring[thief], tile):
            self.commit(Attempt(current.number, seen_at + self.lead_s, How.TAKEN, None, (thief,)))
        return True
