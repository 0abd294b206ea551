"""The family's players, kept from one week to the next: their animals, their chances and their practice."""

from __future__ import annotations

import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path

from referee.assets import data_folder
from referee.errors import RefereeError
from referee.files.aside import read_or_set_aside
from referee.files.disk import MB, read_bytes, write_bytes
from referee.files.versioned import Format
from referee.rules.mistakes import Topic
from referee.rules.players import Animal, Player, checked
from referee.rules.practice import Goal

MOST_MEMBERS = 40
_changing = threading.RLock()


@dataclass(frozen=True)
class Sheet:
    """The exercise that a child has before it, with ring and roll in their text forms."""

    number: int
    topic: Topic
    goal: Goal
    ring: str
    roll: str
    is_example: bool = False  # the lesson solves it itself
    is_answered: bool = False
    tapped: int | None = None  # None for the call
    seconds: float | None = None


@dataclass(frozen=True)
class Member:
    name: str
    animal: Animal
    since: str  # as games' folders are named; a namesake's earlier games are not this player's
    head_start_s: int = 0
    second_try: bool = False
    learnt: frozenset[Topic] = frozenset()  # in the lesson
    lesson: Sheet | None = None
    practice: Sheet | None = None
    recent: tuple[Topic | None, ...] = ()  # the latest exercises' mistakes; None for a right answer
    stars: int = 0
    best_s: float | None = None


@dataclass(frozen=True)
class _Roster:
    players: tuple[Member, ...] = ()


_FORMAT = Format("referee-roster", 1, _Roster)


def _path() -> Path:
    return data_folder() / "roster.json"


def stamp() -> str:
    return f"{datetime.now():%Y-%m-%d_%H-%M-%S_%f}"


def members() -> tuple[Member, ...]:
    with _changing:
        stored = read_or_set_aside(_path(), lambda path: _FORMAT.parse(read_bytes(path, MB), path))
        return stored.players if stored else ()


def find(name: str) -> Member | None:
    return next((one for one in members() if one.name.casefold() == name.casefold()), None)


def member(name: str) -> Member:
    if (found := find(name)) is None:
        raise RefereeError(f"{name!r} is not among the players", de=f"{name!r} gehört nicht zu den Spielern")
    return found


def enrol(name: str, since: str | None = None) -> Member:
    """A new player gets the animal that the fewest have. `since` names a running game that they may join."""
    with _changing:
        if known := find(name):
            return known
        checked([Player(name)], fewest=1)
        if len(others := members()) >= MOST_MEMBERS:
            raise RefereeError(
                f"I can remember {MOST_MEMBERS} players; delete one first",
                de=f"ich kann mir {MOST_MEMBERS} Spieler merken; lösche zuerst einen",
            )
        new = Member(name, min(Animal, key=[one.animal for one in others].count), since or stamp())
        _save((*others, new))
        return new


def change(name: str, changed: Callable[[Member], Member]) -> Member:
    with _changing:
        before = member(name)
        if (after := changed(before)) != before:
            checked([as_player(after)], fewest=1)
            _save([after if one.name == before.name else one for one in members()])
        return after


def remove(name: str) -> None:
    with _changing:
        _save([one for one in members() if one.name != name])


def as_player(one: Member, hour: float | None = None) -> Player:
    return Player(one.name, hour, one.animal, one.head_start_s, one.second_try)


def as_known(player: Player) -> Player:
    """With the animal and the chances that are kept under this name."""
    return replace(as_player(known, player.hour), name=player.name) if (known := find(player.name)) else player


def _save(players: Sequence[Member]) -> None:
    write_bytes(_path(), _FORMAT.dump(_Roster(tuple(players))))
