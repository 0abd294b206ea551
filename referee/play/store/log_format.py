"""The lines of a game's log: a header, then one entry each."""

from __future__ import annotations

import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from referee.errors import RefereeError
from referee.files.records import from_json, to_json
from referee.imaging.outline import Outline
from referee.judging.state import Entry, GameState, Seen
from referee.play.store.log_version_1 import Version1
from referee.rules.moves import Amend, Move, Reveal, Settings
from referee.rules.pieces import Piece, Unknown, Way
from referee.rules.players import Animal, Player, checked
from referee.table.reading import Observation, Reading
from referee.vision.form import Form

FORMAT, VERSION = "referee-game", 2


@dataclass(frozen=True)
class _Piece:
    piece: Piece | Unknown
    outline: tuple[float, ...]  # centre x, y; a 2 x 2 matrix from the unit square; squareness
    form: Form = Form.TILE

    @classmethod
    def of(cls, seen: Observation) -> _Piece:
        numbers = (*seen.outline.centre, *seen.outline.axes.ravel(), seen.outline.squareness)
        return cls(seen.piece, tuple(round(float(number), 2) for number in numbers), seen.form)

    def observation(self) -> Observation:
        x, y, a, b, c, d, squareness = map(float, self.outline)
        return Observation(self.piece, Outline(np.array([x, y]), np.array([[a, b], [c, d]]), squareness), self.form)


@dataclass(frozen=True)
class _Table:
    round: int
    size: tuple[int, ...]
    ring: tuple[_Piece, ...]
    dice: tuple[_Piece, ...]
    loose: tuple[_Piece, ...]
    prints: Mapping[str, Way]
    hands: Mapping[str, Way]
    mirrored: bool = False
    renumbered: tuple[int | None, ...] = ()

    @classmethod
    def of(cls, seen: Seen) -> _Table:
        reading = seen.reading
        ring, dice, loose = (tuple(map(_Piece.of, some)) for some in (reading.ring, reading.dice, reading.loose))
        size = tuple(map(int, reading.size_wh))
        return cls(
            seen.round, size, ring, dice, loose, reading.hands, seen.hands, bool(reading.mirrored), seen.renumbered
        )

    def seen(self) -> Seen:
        ring, dice, loose = (tuple(map(_Piece.observation, some)) for some in (self.ring, self.dice, self.loose))
        width, height = self.size
        return Seen(
            self.round,
            Reading((width, height), ring, dice, loose, dict(self.prints), self.mirrored),
            self.hands,
            self.renumbered,
        )


@dataclass(frozen=True)
class ParsedLog:
    state: GameState
    migrated: list[Entry] | None = None  # the entries, if the log is of an earlier version


def header_line(start: Settings) -> bytes:
    seats = {player.name: player.hour for player in start.players}
    settings = {
        "players": start.names,
        "target": start.target,
        "stack": start.stack,
        "seats": seats,
        "reveal": start.reveal,
        "chase_s": start.chase_s,
        "hint_after_s": start.hint_after_s,
        "animals": {player.name: player.animal for player in start.players if player.animal},
        "head_starts": {player.name: player.head_start_s for player in start.players if player.head_start_s},
        "second_tries": [player.name for player in start.players if player.second_try],
    }
    return _line({"format": FORMAT, "version": VERSION, **settings})


def entry_line(entry: Entry) -> bytes:
    if isinstance(entry, Seen):
        return _line({"move": "seen", **to_json(_Table.of(entry), _Table)})
    return _line(to_json(entry, Move, "move"))


def _line(content: dict[str, object]) -> bytes:
    return json.dumps(content).encode() + b"\n"


def parse_log(content: bytes, source: str) -> ParsedLog:
    """A last line that was cut off by a crash is left out."""
    number = 1
    try:
        header, *lines = content.split(b"\n")[:-1]
        version, start = _start(json.loads(header))
        state, old = GameState(start), Version1(start)
        for number, line in enumerate(lines, 2):  # noqa: B007 (the errors below name it)
            if line.strip() and version == 1:
                old.add(json.loads(line))
            elif line.strip():
                state.add(_entry(json.loads(line)))
        return ParsedLog(GameState(start, entries := old.entries()), entries) if version == 1 else ParsedLog(state)
    except RefereeError as error:
        refusal = error
    except (ValueError, LookupError, TypeError, OverflowError, RecursionError):
        refusal = RefereeError("not part of a game log", de="das gehört nicht in ein Spielprotokoll")
    raise refusal.about(f"{source}, line {number}", de=f"{source}, Zeile {number}")


def _entry(content: Any) -> Entry:
    if content["move"] == "seen":
        return from_json(content, _Table).seen()
    move = from_json(content, Move, "move")
    return Amend(_checked(move.settings)) if isinstance(move, Amend) else move


def _start(header: Any) -> tuple[int, Settings]:
    if header["format"] != FORMAT:
        raise TypeError("format")
    if (version := from_json(header["version"], int)) > VERSION:
        raise RefereeError(
            f"version {version} needs a newer referee", de=f"Version {version} braucht einen neueren Schiedsrichter"
        )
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
    return version, _checked(Settings(players, target, reveal, stack, chase_s, hint_after_s))


def _checked(settings: Settings) -> Settings:
    if settings.players:
        checked(list(settings.players), settings.fewest_players)
    return settings
