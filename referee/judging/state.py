"""The whole game, as its log's entries make it. Nothing else in play/ holds anything that a restart would miss."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from referee.errors import RefereeError
from referee.rules.game import Game, Step
from referee.rules.moves import (
    Attempt,
    Correction,
    Escaped,
    Late,
    Move,
    Redo,
    Renumbered,
    Ruled,
    Settings,
    Throw,
    Undo,
    Undoable,
)
from referee.rules.pieces import Way
from referee.table.reading import Reading


@dataclass(frozen=True)
class Seen:
    """A round's ring and dice as the referee read them, and the houses' directions as the players gave them."""

    round: int
    reading: Reading
    hands: Mapping[str, Way]
    renumbered: tuple[int | None, ...] = ()  # if this ring was counted anew: what each earlier place has become


Entry = Move | Seen


class GameState:
    def __init__(self, start: Settings, entries: Iterable[Entry] = ()) -> None:
        self.game = Game(start)
        self.start = start  # unlike the game's, it keeps the names that the first entries use
        self.entries: list[Entry] = []
        self.tables: dict[int, Seen] = {}
        self.just_undone: Step | None = None
        self.t = 0.0  # of the latest throw or attempt
        for entry in entries:
            self.add(entry)

    def add(self, entry: Entry) -> None:
        self._take(entry)
        self.entries.append(entry)

    def _take(self, entry: Entry) -> None:
        if isinstance(entry, Seen):
            self.tables[entry.round] = entry
            if entry.renumbered:
                self._take(Renumbered(entry.round, entry.renumbered))
            return
        if isinstance(entry, Ruled | Correction | Attempt | Renumbered):
            self._check_places(entry)
        if isinstance(entry, Late):
            self._check_places(entry.attempt)
        self.game.play(entry)
        if isinstance(entry, Undo | Redo | Throw | Undoable):
            self.just_undone = self.game.step(entry.step) if isinstance(entry, Undo) else None
        if isinstance(entry, Throw | Attempt | Escaped):
            self.t = max(self.t, entry.t)

    def _check_places(self, move: Ruled | Correction | Attempt | Renumbered) -> None:
        if isinstance(move, Attempt | Renumbered):
            places: list[int | None] = [*move.places]
        else:
            verdicts = (move.answer.verdict, *move.answer.verdict.either)
            places = [place for verdict in verdicts for place in (verdict.thief, *verdict.trail)]
            places += [move.place] if isinstance(move, Correction) else []
        seen = self.tables.get(move.round)
        if seen is None or not all(place is None or 0 <= place < len(seen.reading.ring) for place in places):
            raise RefereeError(f"round {move.round} has no such place", de=f"Runde {move.round} hat diesen Platz nicht")
