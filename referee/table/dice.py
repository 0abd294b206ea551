"""What the game knows about dice: a top is a level square, and there are three dice of three kinds and one size."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from referee.imaging.outline import Outline
from referee.imaging.plane import Plane
from referee.rules.pieces import DICE, Face, Piece
from referee.table.reading import Observation
from referee.table.roles import shares
from referee.vision.detect.detection import Detection
from referee.vision.naming.odds import RISK, UNTAUGHT, credible

_SIDE, _SIDE_SPREAD = 0.38, 0.35  # of a top in tile sides, and its spread between boxes as a logarithm
_ONE_SIZE = 0.15  # the same between two dice of a throw
_SQUASH = 0.3  # the same between a top's two sides, seen from straight above
_SQUARE_SIDES_DEG = 30  # the tilt from which a die's side looks as square as its top
_UPSIDE_DOWN = 0.01  # the likelihood of a top with the table above it
_ONE_CUBE = 0.92  # sides between the centres of two faces; the tops of two dice are at least one side apart
_PLAIN = 5.0  # the odds by its looks from which an unread face is surely part of a die
_ABSENT = 0.003  # the weight of a die that is in a hand, out of the picture or overlooked
_EXTRA = 300.0  # the weight from which a die without a role is listed all the same


def levelled(die: Detection, plane: Plane | None) -> tuple[Outline, float]:
    """The outline that its top must have, and the likelihood that a top comes out with this size and shape."""
    if plane is None:
        return die.outline, 1.0
    errors = np.log(plane.side(die.outline) / _SIDE) / _SIDE_SPREAD, np.log(plane.squash(die.outline)) / _SQUASH
    fit = float(np.exp(-0.5 * errors[0] ** 2 - 0.25 * errors[1] ** 4 * plane.is_measured))
    # Shown a side, the close-up takes the die for upside down, and puts the table above it.
    is_steep = plane.tilt_deg > _SQUARE_SIDES_DEG and (plane.is_measured or plane.recedes)
    fit *= _UPSIDE_DOWN if is_steep and (die.ground - die.outline.centre) @ plane.up > 0 else 1
    return plane.squared(die.outline) if plane.is_measured else die.outline, fit


def thrown(dice: Sequence[Observation], plane: Plane, is_complete: bool) -> tuple[list[Observation], list[Observation]]:
    """The dice of the throw, each with the faces that its kind may show; and the other finds, named if they must be
    dice too. Flowers on a cloth and toys lose to the real die of their kind."""
    dice = [seen for seen in dice if not _is_side(seen, dice, plane)]
    looks = np.array([seen.looks for seen in dice])
    unread, sides = UNTAUGHT[is_complete] / len(DICE), np.array([plane.side(seen.outline) for seen in dice])
    odds = np.array([[sum(_faces(seen, kind).values()) + unread for kind in DICE] for seen in dice]).reshape(-1, 3)
    chances, told = shares(looks[:, None] * odds, _ABSENT, sides, _ONE_SIZE), {}
    for role, kind in enumerate(DICE):
        faces = defaultdict[Piece, float](float)
        for seen, weight in zip(dice, chances[:-1, role] / odds[:, role], strict=True):
            for face, likelihood in _faces(seen, kind).items():
                faces[face] += weight * likelihood
        if (likeliest := int(chances[:, role].argmax())) < len(dice):
            may_be_another = chances[likeliest].sum() - chances[likeliest, role] > RISK
            options = [] if may_be_another else credible(faces, 1 - sum(faces.values()))
            told[likeliest] = dice[likeliest].narrowed(options)
    is_extra = looks * odds.sum(1) > _EXTRA
    return list(told.values()), [
        seen if is_extra[i] else seen.narrowed(()) for i, seen in enumerate(dice) if i not in told
    ]


def kinds_of(seen: Observation) -> set[str]:
    return {face.die for face in seen.options if isinstance(face, Face)}


def _faces(seen: Observation, kind: str) -> dict[Piece, float]:
    return {face: odds for face, odds in seen.odds.items() if isinstance(face, Face) and face.die == kind}


def _is_side(face: Observation, dice: Sequence[Observation], plane: Plane) -> bool:
    """A cube's top is its face farthest from the camera. A side may match a picture as well as any top does."""
    for other in dice if plane.is_tilted else ():
        apart = other.outline.centre - face.outline.centre
        is_above = 0 < np.hypot(*apart) < min(2 * apart @ plane.up, 2 * _ONE_CUBE * other.outline.radius)
        is_top = kinds_of(other) & kinds_of(face) if other.options else other.looks > min(face.looks, _PLAIN)
        if is_above and is_top:
            return True
    return False
