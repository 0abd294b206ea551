"""What the game knows about houses: no two share a colour, and paint alone proves little."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from referee.imaging.plane import Plane
from referee.rules.pieces import House
from referee.rules.ring import HOUSES
from referee.table.reading import Observation
from referee.table.roles import shares
from referee.vision.form import Form
from referee.vision.naming.odds import credible

_ONE_SIZE = 0.25  # how far the sides of two houses differ, as a logarithm; a fist is larger
_ABSENT, _UNSEEN = 2e-4, 0.005  # the weights of a house that is not in the ring, and of one at an unread place
_PRINTED = 50.0  # the odds of prints that were read: a toy may have a house's paint, but hardly its hand and foot
_AT_THE_PLACE = 0.6  # tile sides


def dealt(ring: Sequence[Observation], houses: Sequence[Observation], plane: Plane) -> list[Observation]:
    """The ring with its houses named. Any place that holds no named tile may hold a house, or a toy in its paint."""
    claims: dict[int, Observation] = {}
    points = plane.on_table(np.array([seen.standing_at for seen in ring]))
    for house in sorted(houses, key=lambda seen: seen.weight):
        distances = np.linalg.norm(points - plane.on_table(house.standing_at), axis=1)
        place = ring[index := int(distances.argmin())]
        if distances[index] < _AT_THE_PLACE and not (place.form == Form.TILE and place.options):
            claims[index] = place if place.form == Form.HOUSE else house
    weights = [
        {colour: odds * seen.looks * (1 if seen.hand_way is None else _PRINTED) for colour, odds in seen.odds.items()}
        for seen in claims.values()
    ]
    colours = sorted({one for some in weights for one in some}, key=lambda one: -max(w.get(one, 0) for w in weights))
    table = np.array([[some.get(colour, 0) for colour in colours[:HOUSES]] for some in weights])
    sides = np.array([plane.side(seen.outline) for seen in claims.values()])
    absent, told = _ABSENT + _UNSEEN * sum(not s.options for i, s in enumerate(ring) if i not in claims), list(ring)
    for (index, house), chances in zip(
        claims.items(), shares(table, absent, sides, _ONE_SIZE) if claims else (), strict=False
    ):
        if options := credible(dict(zip(colours, chances, strict=False)), 1 - chances.sum()):
            told[index] = replace(house, guesses=tuple(house.odds)).narrowed(options)
        elif ring[index].form == Form.HOUSE:
            told[index] = house.narrowed(())
    return told


def hidden_places(ring: Sequence[Observation]) -> list[int]:
    return [i for i in range(len(ring)) if house_before(ring, i)]


def house_before(ring: Sequence[Observation], index: int) -> Observation | None:
    """The house next to an unread place that rises over it, as a tilted camera sees it."""
    place = ring[index]

    def rises_over(house: Observation) -> bool:
        at, outline = place.outline.centre, house.outline
        leans_there = math.dist(outline.centre, at) < math.dist(house.standing_at, at)
        return (
            house.form == Form.HOUSE and leans_there and outline.reach(at) < 1 + place.outline.radius / outline.radius
        )

    if place.form == Form.HOUSE or len(place.options) == 1:
        return None
    return next(filter(rises_over, (ring[index - 1], ring[(index + 1) % len(ring)])), None)


def from_first(ring: list[Observation]) -> list[Observation]:
    """Starts at the first house by name, so that two photos of one table number their places alike."""
    _, start = min(((s.piece.colour, i) for i, s in enumerate(ring) if isinstance(s.piece, House)), default=("", 0))
    return ring[start:] + ring[:start]
