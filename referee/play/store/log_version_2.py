"""What logs up to version 2 wrote differently: the header, joining and leaving, and the houses' directions."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from referee.files.records import from_json
from referee.judging.state import Entry, GameState
from referee.rules.moves import Amend, Directed, Join, Leave, Reveal, Settings
from referee.rules.players import Animal, Player


def start(header: Any) -> Settings:
    seats = from_json(header["seats"], Mapping[str, float | None])
    animals = from_json(header.get("animals", {}), Mapping[str, Animal])
    head_starts = from_json(header.get("head_starts", {}), Mapping[str, int])
    second_tries = from_json(header.get("second_tries", []), tuple[str, ...])
    players = tuple(
        Player(name, seats[name], animals.get(name), head_starts.get(name, 0), name in second_tries)
        for name in from_json(header["players"], tuple[str, ...])
    )
    reveal = Reveal(header.get("reveal", Reveal.DECIDED if players else Reveal.ALWAYS))
    target, stack = from_json(header["target"], int | None), from_json(header["stack"], int)
    chase_s, hint_after_s = (from_json(header.get(key), int | None) for key in ("chase_s", "hint_after_s"))
    return Settings(players, target, reveal, stack, chase_s, hint_after_s)


def retold(entry: Entry, state: GameState) -> Entry:
    """Joining and leaving were logged as new settings, for one player at a time."""
    if isinstance(entry, Amend):
        before, after = state.game.settings, entry.settings
        joined = (Join(player) for player in after.players if player.name not in before.names)
        left = (Leave(name) for name in before.names if name not in after.names)
        changes: list[Entry] = [*joined, *left, entry]
        return changes[0]
    return entry


def keep_directions(state: GameState) -> None:
    """The players' word on the houses was logged only with each round's table."""
    if (last := state.tables.get(len(state.game.rounds))) and last.hands:
        state.add(Directed(last.hands))
