"""Who plays, and where they sit."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass

from referee.errors import RefereeError
from referee.rules.game import FEWEST_PLAYERS, MOST_PLAYERS

_LONGEST_NAME = 40


@dataclass(frozen=True)
class Player:
    name: str
    hour: float | None = None  # on a clock face laid over the picture


def parse_players(text: str) -> list[Player]:
    """From "Anna@6,Ben@9", or "Anna,Ben" for a game with no seats."""
    players = []
    for part in filter(str.strip, re.split("[,;]", text)):
        name, at, hour = (word.strip() for word in part.rpartition("@"))
        if not at:
            players.append(Player(hour))
        elif clock := re.fullmatch(r"(\d{1,2}(?:\.\d{1,3})?)(?::([0-5]\d))?\s*(?:h|uhr|o'clock)?", hour, re.IGNORECASE):
            players.append(Player(name, float(clock[1]) + int(clock[2] or 0) / 60))
        else:
            raise RefereeError(f"players: {hour!r} is not an hour from 1 to 12, as in Anna@6")
    return checked(players)


def checked(players: list[Player]) -> list[Player]:
    if not FEWEST_PLAYERS <= len(players) <= MOST_PLAYERS:
        raise RefereeError(f"players: the game is for {FEWEST_PLAYERS} to {MOST_PLAYERS}, not {len(players)}")
    if not all(0 < len(player.name) <= _LONGEST_NAME and player.name.isprintable() for player in players):
        raise RefereeError(f"players: a name has 1 to {_LONGEST_NAME} printable characters")
    if len({player.name.casefold() for player in players}) < len(players):
        raise RefereeError("players: two have the same name")
    hours = [player.hour for player in players if player.hour is not None]
    if hours and len(hours) < len(players):
        raise RefereeError("players: give a seat to everyone or to no one")
    if not all(0 <= hour < 13 for hour in hours):
        raise RefereeError("players: a seat is an hour from 1 to 12")
    if len({hour % 12 for hour in hours}) < len(hours):
        raise RefereeError("players: two have the same seat")
    return players


def throwing_order(players: Sequence[Player], first: str | None = None) -> tuple[str, ...]:
    """Clockwise in the picture from `first`, or from the first one named."""
    names = [player.name for player in sorted(players, key=lambda p: (p.hour or 0) % 12)]
    if not names:
        return ()
    starter = (first or players[0].name).casefold()
    at = next((i for i, name in enumerate(names) if name.casefold() == starter), None)
    if at is None:
        raise RefereeError(f"{first!r} is to start but is not among the players")
    return (*names[at:], *names[:at])
