"""What the game knows about houses: no two share a colour, and paint alone proves little."""

from __future__ import annotations

import math
from collections.abc import Sequence
from itertools import product

import numpy as np

from referee.imaging.plane import Plane
from referee.rules.pieces import House, Piece
from referee.rules.ring import HOUSES, LAYOUT_SIZES
from referee.table.reading import Observation
from referee.vision.detect.detection import CERTAIN, LIKELY
from referee.vision.form import Form

_ROOM_BESIDE_TILE, _ROOM_BESIDE_HOUSE = 0.6, 1.0  # tile sides between the points on which two things stand
_OUTSIZED = 1.3  # times the other houses' side; a box's houses are alike, and a fist is larger
_MOST_CLAIMANTS = 7  # with more, the table is strewn with toys


def with_room(pieces: Sequence[Observation], plane: Plane | None) -> list[Observation]:
    """Without the houses for which a surer house or a named tile leaves no room, such as a house's shadow."""
    if plane is None:
        return list(pieces)
    tiles = [seen.standing_at for seen in pieces if seen.form == Form.TILE and seen.options]
    taken = [(point, _ROOM_BESIDE_TILE) for point in plane.on_table(np.array(tiles))] if tiles else []
    crowded = []
    for house in sorted((seen for seen in pieces if seen.form == Form.HOUSE), key=lambda seen: -seen.confidence):
        point = plane.on_table(house.standing_at)[0]
        if any(np.hypot(*(point - other)) < room for other, room in taken):
            crowded.append(house)
        else:
            taken.append((point, _ROOM_BESIDE_HOUSE))
    return [seen for seen in pieces if seen not in crowded]


def told_apart(ring: Sequence[Observation], plane: Plane | None = None) -> list[Observation]:
    """A place is walked over as a house only if it is one in every way to deal the colours. Otherwise it is unknown."""
    firm = [seen for seen in ring if _is_claimant(seen) and seen.confidence > LIKELY]
    firm = [seen for seen in firm if not (plane and _is_outsized(seen, firm, plane))]
    firm = [seen for seen in firm if not _is_outdone(seen, firm)]
    told = _dealt(firm)
    # What hardly looks like a house can be one only if that house is nowhere else, nor can be at an unread place or at
    # one that the ring has lost.
    missing = {option for seen in ring if _is_claimant(seen) for option in seen.options}
    missing -= {option for seen in firm for option in seen.options}
    unread = [seen for seen in ring if not seen.options or (seen.form == Form.HOUSE and seen not in firm)]
    is_one_short = len(ring) + 1 in LAYOUT_SIZES
    if not is_one_short and all(_is_claimant(seen) and missing.issuperset(seen.options) for seen in unread):
        told |= _dealt(unread)
    return [seen.narrowed(told.get(seen, ())) if seen.form == Form.HOUSE else seen for seen in ring]


def _is_claimant(seen: Observation) -> bool:
    return seen.form == Form.HOUSE and bool(seen.options)


def _is_outsized(house: Observation, houses: Sequence[Observation], plane: Plane) -> bool:
    """Skin is near enough to orange or red paint."""
    sides = [plane.shape(other.outline).side for other in houses if other is not house]
    is_larger = bool(sides) and plane.shape(house.outline).side > _OUTSIZED * float(np.median(sides))
    return is_larger and house.confidence < CERTAIN


def _is_outdone(house: Observation, houses: Sequence[Observation]) -> bool:
    """A toy, a shadow or a flower may have a house's paint, but hardly its hand and foot."""
    proven = {seen.piece for seen in houses if seen.hand_way is not None and seen.confidence >= CERTAIN}
    return house.hand_way is None and proven.issuperset(house.options)


def _dealt(claimants: Sequence[Observation]) -> dict[Observation, list[Piece]]:
    """The colours left to each claimant that has one in all the fullest deals."""
    if len(claimants) > _MOST_CLAIMANTS:
        return {}
    nearest = [seen.guesses[0] for seen in claimants if seen.guesses and seen.guesses[0] in seen.options]
    if len(set(nearest)) == len(claimants) == HOUSES:  # any other deal needs two paints to be off at once
        return {seen: [colour] for seen, colour in zip(claimants, nearest, strict=True)}
    deals = [
        deal
        for deal in product(*([*seen.options[:4], None] for seen in claimants))
        if len(set(deal) - {None}) == len(deal) - deal.count(None)
    ]
    fewest_left_out = min(deal.count(None) for deal in deals)
    shares = zip(*(deal for deal in deals if deal.count(None) == fewest_left_out), strict=True)
    return {seen: list(set(share)) for seen, share in zip(claimants, shares, strict=True) if None not in share}


def is_stray(seen: Observation, ring: Sequence[Observation]) -> bool:
    """Whether something outside the ring is worth listing as a house."""
    return seen.form == Form.HOUSE and seen.confidence > LIKELY and all(place.piece != seen.piece for place in ring)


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
