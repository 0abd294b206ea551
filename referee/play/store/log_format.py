"""The lines of a game's log: a header, then one entry each."""

from __future__ import annotations

import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from referee.errors import NewerFormat, RefereeError
from referee.files.records import from_json, to_json
from referee.imaging.outline import Outline
from referee.judging.state import Entry, GameState, Seen
from referee.play.store import log_version_2
from referee.play.store.log_version_1 import Version1
from referee.rules.moves import Amend, Move, Settings
from referee.rules.pieces import Piece, Unknown, Way
from referee.rules.players import checked
from referee.table.reading import Observation, Reading
from referee.vision.form import Form

FORMAT, VERSION = "referee-game", 3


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
    version: int


def header_line(start: Settings) -> bytes:
    return _line({"format": FORMAT, "version": VERSION, **to_json(start, Settings)})


def log_of(state: GameState) -> bytes:
    return header_line(state.start) + b"".join(map(entry_line, state.entries))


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
                entry = _entry(json.loads(line))
                state.add(log_version_2.retold(entry, state) if version == 2 else entry)
        if version == 2:
            log_version_2.keep_directions(state)
        return ParsedLog(GameState(start, old.entries()) if version == 1 else state, version)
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
        raise NewerFormat.of(version)
    return version, _checked(from_json(header, Settings) if version == VERSION else log_version_2.start(header))


def _checked(settings: Settings) -> Settings:
    if settings.players:
        checked(list(settings.players), settings.fewest_players)
    return settings
