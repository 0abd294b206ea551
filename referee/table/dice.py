"""What the game knows about dice: a top is a level square, and there is one die of each kind."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import permutations

import numpy as np

from referee.imaging.outline import Outline, nearest_reach
from referee.imaging.plane import Plane
from referee.rules.pieces import DICE, Face
from referee.table.reading import Observation
from referee.vision.detect.detection import CERTAIN, Detection
from referee.vision.form import Form

_MOST_SQUASHED = 1.75  # seen from straight above; beyond it the face is a side, or the die is cocked
_SQUARE_SIDES_DEG = 30  # the tilt from which a die's side is no more squashed than that
_ONE_CUBE = 0.92  # sides between the centres of two faces; the tops of two dice are at least one side apart
_FIRM = 0.7  # the confidence that a cloth's pattern hardly ever reaches
_OTHER_SIZE, _FAR_OTHER_SIZE = 0.15, 0.4  # as logarithms of a side; the second is more than from a sticker to its face
_PATTERN_FROM = 3  # finds that show one face; two may be a die and a stray flower


def levelled(die: Detection, plane: Plane | None) -> Detection | None:
    """With the outline that its top must have; None if it cannot be a top."""
    if plane and _hangs_below_its_cube(die, plane):
        return None
    if plane is None or not plane.is_measured:
        return die
    return replace(die, outline=plane.squared(die.outline)) if plane.squash(die.outline) < _MOST_SQUASHED else None


def _hangs_below_its_cube(face: Detection, plane: Plane) -> bool:
    """Shown a side, the close-up takes the die for upside down, and puts the table above it."""
    is_steep = plane.tilt_deg > _SQUARE_SIDES_DEG and (plane.is_measured or plane.recedes)
    return is_steep and float((face.ground - face.outline.centre) @ plane.up) > 0


def tops_only(pieces: Sequence[Observation], plane: Plane | None) -> list[Observation]:
    dice = [seen for seen in pieces if seen.form == Form.DIE]
    sides = [side for side in dice if any(_is_side_of(side, top, plane) for top in dice if top is not side)]
    return [seen for seen in pieces if seen not in sides]


def _is_side_of(side: Observation, top: Observation, plane: Plane | None) -> bool:
    """A cube's top is its face farthest from the camera, even if only a side could be read."""
    apart = side.outline.centre - top.outline.centre
    distance = float(np.hypot(*apart))
    if distance > _ONE_CUBE * 2 * top.outline.radius:
        return False
    rise = -float(apart @ plane.up) / (distance + 1e-9) if plane and plane.is_tilted else 0.0
    is_below, is_above = rise > 0.5, rise < -0.5
    if side.options and top.options:
        return is_below and bool(kinds_of(side) & kinds_of(top))
    if side.options:
        return is_below and top.confidence > min(CERTAIN, side.confidence)
    return bool(top.options) and not (is_above and side.confidence > min(CERTAIN, top.confidence))


def told_apart(dice: Sequence[Observation], plane: Plane | None, unread: Sequence[Outline] = ()) -> list[Observation]:
    """There is one die of each kind, which may say what a blurred one is. `unread` are places of the ring."""
    dice = _without_patterns(dice, plane, unread) if plane else list(dice)
    read = [seen for seen in dice if seen.options]
    deals = [deal for deal in permutations(DICE) if all(die in kinds_of(s) for die, s in zip(deal, read, strict=False))]
    if len(read) != len(DICE) or len(deals) != 1:
        return dice
    # A die that looks most like another kind says as much against the other two as they say against it.
    if any(
        getattr(face, "die", die) != die for die, seen in zip(deals[0], read, strict=True) for face in seen.guesses[:1]
    ):
        return dice
    told = [
        seen.narrowed([face for face in seen.options if isinstance(face, Face) and face.die == die])
        for die, seen in zip(deals[0], read, strict=True)
    ]
    return told + [seen for seen in dice if not seen.options]


def kinds_of(seen: Observation) -> set[str]:
    return {face.die for face in seen.options if isinstance(face, Face)}


def _without_patterns(dice: Sequence[Observation], plane: Plane, unread: Sequence[Outline]) -> list[Observation]:
    """Flowers on a cloth pass for the gem die, and so does the gem of a dark tile on a dark table.

    What hardly looks like a die, or lies where a tile is unread, counts only if that die is nowhere else.
    """
    firm = [seen for seen in dice if _is_firm(seen, dice, plane)]
    reaches = nearest_reach(unread, [seen.outline.centre for seen in firm])
    clear = [seen for seen, reach in zip(firm, reaches, strict=True) if reach >= 1]
    unrivalled = [seen for seen in dice if sum(kinds_of(one) == kinds_of(seen) for one in dice) == 1]
    sides = [plane.shape(seen.outline).side for seen in clear or unrivalled if seen.options]

    def is_needed(suspect: Observation) -> bool:
        others = (seen for seen in firm if seen is not suspect)
        is_taken = any(
            kinds_of(seen) == kinds_of(suspect) if seen.options else seen.confidence > CERTAIN for seen in others
        )
        return not is_taken and (
            not sides or abs(np.log(plane.shape(suspect.outline).side / np.median(sides))) < _OTHER_SIZE
        )

    return [seen for seen in dice if seen in clear or is_needed(seen)]


def _is_firm(die: Observation, dice: Sequence[Observation], plane: Plane) -> bool:
    """Whether it may put fainter rivals aside. Among a hundred flowers one looks more like a die than the die does."""
    if not _FIRM < die.confidence <= CERTAIN:
        return die.confidence > CERTAIN
    sides = [plane.shape(seen.outline).side for seen in dice if seen.options and seen.confidence > _FIRM]
    is_odd = len(sides) >= len(DICE) and abs(np.log(plane.shape(die.outline).side / np.median(sides))) > _FAR_OTHER_SIZE
    return not is_odd and sum(bool(set(seen.options) & set(die.options)) for seen in dice) < _PATTERN_FROM
