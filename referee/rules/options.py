"""The small text forms that options use."""

from __future__ import annotations

import re
from collections.abc import Collection
from dataclasses import replace
from urllib.parse import unquote

from referee.errors import RefereeError
from referee.rules.pieces import House, Switch, Tile, Unknown, Way
from referee.rules.ring import parse_place, parse_way
from referee.rules.words import known_name


def parse_hands(text: str, houses: Collection[str]) -> dict[str, Way]:
    """From "red=cw,green=ccw". A colour runs up to its "=", so it may hold commas."""
    hands: dict[str, Way] = {}
    for part in re.findall(r"[^\s,;][^=]*(?:=[^,;]*)?", text):
        colour, equals, way = (word.strip() for word in part.rpartition("="))
        if not equals:
            raise RefereeError(
                f"hands: {part.strip()!r} should read like red=cw or red=ccw",
                de=f"Hände: {part.strip()!r} sollte wie rot=cw oder rot=ccw aussehen",
            )
        house = known_name(colour if colour in houses else unquote(colour), houses, "house") if houses else colour
        if hands.setdefault(house, parse_way(way)) != parse_way(way):
            raise RefereeError(
                f"hands: {house} is given both ways", de=f"Hände: für {house} sind beide Richtungen angegeben"
            )
    return hands


def parse_point(text: str) -> tuple[float, float]:
    numbers = re.fullmatch(r"[\s(\[]*(\d{1,6}(?:\.\d+)?)\s*[,; ]\s*(\d{1,6}(?:\.\d+)?)[\s)\]]*", text)
    if not numbers:
        raise RefereeError(
            f"{text!r} is not a pixel; write X,Y such as 640,360",
            de=f"{text!r} ist kein Bildpunkt; schreibe X,Y, etwa 640,360",
        )
    return float(numbers[1]), float(numbers[2])


def parse_taken(text: str, gems: Collection[str]) -> tuple[Tile, tuple[float, float] | None]:
    """From "thief:red:cap" or "thief:red:cap@640,360"."""
    word, at, point = text.partition("@")
    tile = parse_place(word.strip())
    if isinstance(tile, House | Unknown):
        raise RefereeError(
            f"{word!r} is not a tile; write it like thief:red:cap+boots",
            de=f"{word!r} ist kein Kärtchen; schreibe etwa Dieb:rot:Mütze+Stiefel",
        )
    tile = replace(tile, gems=frozenset(known_name(gem, gems, "gem") for gem in tile.gems))
    if isinstance(tile, Switch) and tile.to:
        tile = replace(tile, to=known_name(tile.to, gems, "gem"))
    return tile, parse_point(point) if at else None
