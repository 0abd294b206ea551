"""The family's players, kept from one week to the next: their animals, their chances and their practice."""

from __future__ import annotations

import secrets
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
from referee.rules.names import clean_name, name_key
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
    was_seen: bool = False  # before the stopwatch last started, so its time means nothing


@dataclass(frozen=True)
class FormerName:
    name: str
    until: str


@dataclass(frozen=True)
class Member:
    name: str
    animal: Animal
    since: str  # as games' folders are named; a namesake's earlier games are not this player's
    id: str = ""  # version 1 had none
    former_names: tuple[FormerName, ...] = ()
    head_start_s: int = 0
    second_try: bool = False
    learnt: frozenset[Topic] = frozenset()  # in the lesson
    lesson: Sheet | None = None
    practice: Sheet | None = None
    recent: tuple[Topic | None, ...] = ()  # the latest exercises' mistakes; None if there was none to name
    stars: int = 0
    best_s: float | None = None

    def name_at(self, time: str) -> str:
        return next((former.name for former in self.former_names if time < former.until), self.name)


@dataclass(frozen=True)
class _Roster:
    players: tuple[Member, ...] = ()


_FORMAT = Format("referee-roster", 2, _Roster)
_unsaved: dict[Path, tuple[tuple[Member, ...], RefereeError]] = {}  # a disk that cannot be written stops no game


def _path() -> Path:
    return data_folder() / "roster.json"


def stamp() -> str:
    return f"{datetime.now():%Y-%m-%d_%H-%M-%S_%f}"


def members() -> tuple[Member, ...]:
    with _changing:
        if _path() in _unsaved:
            return _unsaved[_path()][0]
        stored = read_or_set_aside(_path(), lambda path: _FORMAT.parse(read_bytes(path, MB), path))
        return _from_version_1(stored.players) if stored else ()


def _from_version_1(stored: tuple[Member, ...]) -> tuple[Member, ...]:
    """Its players had no id, and could share an animal."""
    players = list(stored)
    for i, one in enumerate(players):
        if not one.id:
            is_shared = any(other.animal == one.animal for other in players[:i])
            animal = free_animals([*players[:i], *players[i + 1 :]])[0] if is_shared else one.animal
            players[i] = replace(one, id=f"{one.since}-{i}", animal=animal)
    return tuple(players)


def trouble() -> RefereeError | None:
    """Why the latest changes are held in memory only."""
    return _unsaved[_path()][1] if _path() in _unsaved else None


def find(name: str) -> Member | None:
    return next((one for one in members() if name_key(one.name) == name_key(name)), None)


def current(name: str) -> Member | None:
    """Whoever has this name, or had it before they were renamed."""
    renamed = (one for one in members() if name_key(name) in (name_key(old.name) for old in one.former_names))
    return find(name) or next(renamed, None)


def with_id(member_id: str | None) -> Member | None:
    return next((one for one in members() if one.id == member_id), None)


def member(name: str) -> Member:
    if (found := find(name)) is None:
        raise RefereeError(f"{name!r} is not among the players", de=f"{name!r} gehört nicht zu den Spielern")
    return found


def free_animals(others: Sequence[Member]) -> list[Animal]:
    """Animals are shared only once there are more children than animals."""
    owners = [one.animal for one in others].count
    return [animal for animal in Animal if owners(animal) == min(map(owners, Animal))]


def enrol(name: str, since: str | None = None) -> Member:
    """The player of this name, who is added if need be."""
    with _changing:
        return find(clean_name(name)) or add(name, since=since)


def add(name: str, animal: Animal | None = None, since: str | None = None) -> Member:
    """`since` names a running game that the new player may join."""
    with _changing:
        if len(others := members()) >= MOST_MEMBERS:
            raise RefereeError(
                f"I can remember {MOST_MEMBERS} players; delete one first",
                de=f"ich kann mir {MOST_MEMBERS} Spieler merken; lösche zuerst einen",
            )
        new = Member(clean_name(name), animal or free_animals(others)[0], since or stamp(), secrets.token_hex(6))
        _check(new, None, others)
        _save((*others, new))
        return new


def change(name: str, changed: Callable[[Member], Member]) -> Member:
    with _changing:
        before = member(name)
        if (after := changed(before)) != before:
            _check(after, before, [one for one in members() if one.id != before.id])
            if name_key(after.name) != name_key(before.name):
                after = replace(after, former_names=(*before.former_names, FormerName(before.name, stamp())))
            _save([after if one.id == before.id else one for one in members()])
        return after


def _check(one: Member, before: Member | None, others: Sequence[Member]) -> None:
    checked([as_player(one)], fewest=1)
    if namesake := next((other.name for other in others if name_key(other.name) == name_key(one.name)), None):
        raise RefereeError(
            f"there is a {namesake} already; add something to tell them apart, as in “{namesake} B.”",
            de=f"den Namen {namesake} gibt es schon; häng zum Unterscheiden etwas an, etwa „{namesake} B.“",
        )
    if one.animal not in free_animals(others) and not (before and before.animal == one.animal):
        owner = next(other.name for other in others if other.animal == one.animal)
        raise RefereeError(f"that is {owner}'s animal", de=f"dieses Tier gehört schon {owner}")


def remove(name: str) -> None:
    with _changing:
        _save([one for one in members() if one.name != name])


def as_player(one: Member, hour: float | None = None) -> Player:
    return Player(one.name, hour, one.animal, one.head_start_s, one.second_try, one.id)


def _save(players: Sequence[Member]) -> None:
    try:
        write_bytes(_path(), _FORMAT.dump(_Roster(tuple(players))))
        _unsaved.pop(_path(), None)
    except RefereeError as error:
        _unsaved[_path()] = tuple(players), error.with_traceback(None)
