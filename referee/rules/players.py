"""Who plays, and where they sit."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

from referee.errors import RefereeError
from referee.rules.names import checked_name, clean_name

FEWEST_PLAYERS, MOST_PLAYERS = 2, 6
LONGEST_HEAD_START_S = 30


class Animal(StrEnum):
    """How a child who cannot read knows its own place on the screen."""

    LION = "lion"
    FROG = "frog"
    OWL = "owl"
    PIG = "pig"
    ELEPHANT = "elephant"
    CHICK = "chick"
    LADYBIRD = "ladybird"
    PENGUIN = "penguin"


@dataclass(frozen=True)
class Player:
    name: str
    hour: float | None = None  # on a clock face laid over the picture
    animal: Animal | None = None
    head_start_s: int = 0  # the others' slaps count for nothing this long after the throw
    second_try: bool = False  # the first wrong slap of a round does not put this player out
    id: str | None = None  # in the family's roster, where the name may change


def with_animals(players: Sequence[Player]) -> tuple[Player, ...]:
    """Each with an animal of their own. Of two who want the same, the first keeps it."""
    wanted = [player.animal for player in players]
    free = (animal for animal in Animal if animal not in wanted)
    return tuple(
        player if player.animal and player.animal not in wanted[:i] else replace(player, animal=next(free))
        for i, player in enumerate(players)
    )


def parse_players(text: str) -> list[Player]:
    """From "Anna@6,Ben@9", or "Anna,Ben" for a game with no seats."""
    players = []
    for part in filter(str.strip, re.split("[,;]", text)):
        name, at, hour = (word.strip() for word in part.rpartition("@"))
        if not at:
            players.append(Player(clean_name(hour)))
        elif clock := re.fullmatch(r"(\d{1,2}(?:\.\d{1,3})?)(?::([0-5]\d))?\s*(?:h|uhr|o'clock)?", hour, re.IGNORECASE):
            players.append(Player(clean_name(name), float(clock[1]) + int(clock[2] or 0) / 60))
        else:
            raise _refused(
                f"{hour!r} is not an hour from 1 to 12, as in Anna@6",
                f"{hour!r} ist keine Uhrzeit von 1 bis 12 wie in Anna@6",
            )
    return checked(players)


def checked(players: list[Player], fewest: int = FEWEST_PLAYERS) -> list[Player]:
    if not fewest <= len(players) <= MOST_PLAYERS:
        raise _refused(
            f"the game is for {FEWEST_PLAYERS} to {MOST_PLAYERS}, not {len(players)}",
            f"das Spiel ist für {FEWEST_PLAYERS} bis {MOST_PLAYERS}, nicht {len(players)}",
        )
    for player in players:
        checked_name(player.name)
    if len({player.name.casefold() for player in players}) < len(players):
        raise _refused("two have the same name", "zwei haben denselben Namen")
    if not all(0 <= player.head_start_s <= LONGEST_HEAD_START_S for player in players):
        raise _refused(
            f"a head start is at most {LONGEST_HEAD_START_S} seconds",
            f"ein Vorsprung dauert höchstens {LONGEST_HEAD_START_S} Sekunden",
        )
    hours = [player.hour for player in players if player.hour is not None]
    if hours and len(hours) < len(players):
        raise _refused("give a seat to everyone or to no one", "gib allen einen Platz oder niemandem")
    if not all(0 <= hour < 13 for hour in hours):
        raise _refused("a seat is an hour from 1 to 12", "ein Platz ist eine Uhrzeit von 1 bis 12")
    if len({hour % 12 for hour in hours}) < len(hours):
        raise _refused("two have the same seat", "zwei haben denselben Platz")
    return players


def _refused(english: str, german: str) -> RefereeError:
    return RefereeError(english, de=german).about("players", de="Spieler")


def throwing_order(players: Sequence[Player], first: str | None = None) -> tuple[Player, ...]:
    """Clockwise in the picture from `first`, or from the first one named."""
    seated = sorted(players, key=lambda player: (player.hour or 0) % 12)
    if not seated:
        return ()
    starter = (first or players[0].name).casefold()
    at = next((i for i, player in enumerate(seated) if player.name.casefold() == starter), None)
    if at is None:
        raise RefereeError(
            f"{first!r} is to start but is not among the players", de=f"{first!r} soll beginnen, spielt aber nicht mit"
        )
    return (*seated[at:], *seated[:at])
