"""A round once it may be told: its ring, its trail, who slapped where, and what each mistake was."""

from __future__ import annotations

from dataclasses import dataclass

from referee.box.box import Box
from referee.judging.round_table import ruling_of
from referee.judging.state import GameState
from referee.play.viewing import may_tell
from referee.rules.mistakes import Mistake, mistake_of
from referee.rules.moves import Answer, How, Settings
from referee.rules.players import Player, with_animals
from referee.rules.race import Finish, Result, finishes
from referee.rules.ring import Ring
from referee.table.reading import Reading


@dataclass(frozen=True)
class Recap:
    number: int
    settings: Settings  # that were in force
    reading: Reading
    ring: Ring
    answer: Answer
    race: list[Finish]
    winner: str | None  # who may have been given the tile with no slap seen
    is_void: bool
    hints: int
    players: tuple[Player, ...]  # with those who joined during the round

    def mistakes(self) -> list[tuple[Finish, int | None, Mistake]]:
        """Each wrong attempt, with its place unless it was a call."""
        found = []
        for finish in self.race:
            attempt, roll = finish.attempt, self.answer.roll
            if finish.result == Result.WRONG and roll and (attempt.places or attempt.how == How.CALL):
                place = next((i for i in attempt.places if i != self.answer.verdict.thief), None)
                if (place is not None or not attempt.places) and (
                    mistake := mistake_of(self.ring, roll, self.answer.verdict, place)
                ):
                    found.append((finish, place, mistake))
        return found


def recap_of(state: GameState, number: int) -> Recap | None:
    """None while the round's answer is a secret, and for a round whose table was not logged."""
    played, seen = state.game.round_numbered(number), state.tables.get(number)
    if played is None or seen is None or not may_tell(state.game, played):
        return None
    ruling = ruling_of(seen.reading, played.corrections, Box(()), seen.hands)  # for its ring; the answer is the log's
    joined = (player for player in state.game.settings.players if player.name not in played.settings.names)
    return Recap(
        number,
        played.settings,
        ruling.reading,
        ruling.ring,
        played.answer,
        finishes(played),
        played.winner,
        played.is_void,
        int(played.hint),
        (*with_animals(played.settings.players), *joined),
    )
