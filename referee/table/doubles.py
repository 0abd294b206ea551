"""Weeding out what was seen twice: a die's side, a tile's gem taken for a die, a house's shadow."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import permutations

import numpy as np

from referee.imaging.plane import Plane
from referee.rules.pieces import DICE, Face, House, Unknown
from referee.table.reading import Observation

_SAME_SIZE, _OTHER_SIZE = 0.06, 0.14  # of a die's side


def without_doubles(pieces: Sequence[Observation], plane: Plane | None) -> list[Observation]:
    dice = [seen for seen in pieces if seen.form == "die"]
    doubles = [side for side in dice if any(_is_side_of(side, top, plane) for top in dice if top is not side)]
    tiles = [seen for seen in pieces if seen.form == "tile" and len(seen.options) == 1]
    doubles += [die for die in dice if any(_is_printed_on(die, tile) for tile in tiles)]
    doubles += _crowded_houses(pieces, plane) if plane else []
    return [seen for seen in pieces if not any(seen is double for double in doubles)]


def _is_printed_on(die: Observation, tile: Observation) -> bool:
    """A tile's gem or boots look just like a die's face. A real die would have spoilt the tile's fit, or hidden it."""
    reach = tile.outline.reach(die.outline.centre)
    if reach >= 1 or die.confidence < 0.85:
        return reach < 1
    covered = np.zeros((0, 2)) if tile.covered_px is None else tile.covered_px
    return reach < 0.85 and not (np.linalg.norm(covered - die.outline.centre, axis=1) < 0.4 * die.outline.radius).any()


def _is_side_of(side: Observation, top: Observation, plane: Plane | None) -> bool:
    """A cube's top is its face farthest from the camera, even if only a side could be read."""
    apart, radius = side.outline.centre - top.outline.centre, top.outline.radius
    distance = float(np.hypot(*apart))
    if distance < 0.53 * min(top.outline.side, side.outline.side):  # two readings of one face
        return bool(top.options) and (not side.options or (side.misfit, id(side)) > (top.misfit, id(top)))
    rise = -float(apart @ plane.up) if plane and plane.tilt_deg > 20 else 0.0
    if not top.options:
        return bool(side.options) and top.confidence > 0.78 and distance < 2 * radius and rise > 0.7 * distance
    if not side.options:
        return distance < 1.7 * radius and rise > -0.7 * distance
    same_die = getattr(side.options[0], "die", None) == getattr(top.options[0], "die", None)
    return same_die and distance < 2.3 * radius and rise > 0.3 * radius


def _crowded_houses(pieces: Sequence[Observation], plane: Plane) -> list[Observation]:
    """Houses for which a surer house or a recognised tile leaves no room."""
    tiles = [seen.standing_at for seen in pieces if seen.form == "tile" and seen.options]
    taken = [(point, 0.6) for point in plane.on_table(np.array(tiles))] if tiles else []
    crowded = []
    for house in sorted((s for s in pieces if s.form == "house"), key=lambda s: (not s.options, -s.confidence)):
        point = plane.on_table(house.standing_at)[0]
        if any(np.hypot(*(point - other)) < room for other, room in taken):
            crowded.append(house)
        else:
            taken.append((point, 1.3))
    return crowded


def _has_rival(house: Observation, ring: Sequence[Observation]) -> bool:
    rivals = (other for other in ring if other is not house and other.piece == house.piece)
    return isinstance(house.piece, House) and any(other.confidence > house.confidence - 0.2 for other in rivals)


def houses_told_apart(ring: Sequence[Observation]) -> list[Observation]:
    """No two houses share a colour. Of two that seem to, one may be a flower or a hand in a tile's place."""
    ring = [replace(seen, piece=Unknown()) if _has_rival(seen, ring) else seen for seen in ring]
    sure = {seen.piece for seen in ring if isinstance(seen.piece, House)}
    told = []
    for seen in ring:
        left = [option for option in seen.options if option not in sure]
        is_told = seen.form == "house" and isinstance(seen.piece, Unknown) and len(left) == 1
        told.append(replace(seen, piece=left[0]) if is_told else seen)
    return told


def dice_told_apart(dice: Sequence[Observation], plane: Plane | None) -> list[Observation]:
    """There is one die of each kind, which may say what a blurred one is."""
    dice = _without_other_sizes(dice, plane) if plane else list(dice)
    read = [seen for seen in dice if seen.options]
    deals = [deal for deal in permutations(DICE) if all(die in _dice_of(s) for die, s in zip(deal, read, strict=False))]
    if len(read) != len(DICE) or len(deals) != 1:
        return dice
    told = [
        seen.narrowed([face for face in seen.options if isinstance(face, Face) and face.die == die])
        for die, seen in zip(deals[0], read, strict=True)
    ]
    return told + [seen for seen in dice if not seen.options]


def _dice_of(seen: Observation) -> set[str]:
    return {face.die for face in seen.options if isinstance(face, Face)}


def _without_other_sizes(dice: Sequence[Observation], plane: Plane) -> list[Observation]:
    """Flowers on a cloth pass for the gem die. If one claimant is as large as the other two dice, the rest go."""
    claims = sorted(([seen for seen in dice if _dice_of(seen) == {die}] for die in DICE), key=len)
    if not len(claims[0]) == len(claims[1]) == 1 < len(claims[2]):
        return list(dice)
    sizes = [np.log([plane.shape(seen.outline).side for seen in claimants]) for claimants in claims]
    errors = np.abs(sizes[2] - (sizes[0] + sizes[1]) / 2)
    if abs(sizes[0][0] - sizes[1][0]) > _SAME_SIZE or errors.min() > _SAME_SIZE:
        return list(dice)
    false = [seen for seen, error in zip(claims[2], errors, strict=True) if error > _OTHER_SIZE]
    return [seen for seen in dice if not any(seen is one for one in false)]
