"""What a landed hand was aimed at, and whose it is. No pictures; lengths are in tile sides."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from referee.arrays import Array
from referee.imaging.plane import Plane
from referee.judging.calls import is_slapped, may_be_slapped
from referee.judging.seats import owner
from referee.rules.moves import Attempt, How
from referee.rules.players import Player
from referee.table.reading import Reading
from referee.tracking.events import Touch
from referee.vision.form import Form
from referee.vision.hands.flatness import SURELY_FLAT
from referee.vision.hands.landmarks import Pose

# A flat hand aims with the palm or anywhere along the fingers: shares of the way to the tip, and how often.
_ALONG = np.linspace(0, 1, 9)
_HOW_OFTEN = np.array([0.42, *[0.58 / 8] * 8])
_CURLED_REACH = 1.3  # a hand that reaches farther from its knuckles lies flat, whatever its pose seemed
# A hand that shows no fingers may point with one that is too thin to see: how far that reaches, and how often.
_FIST_REACH, _UNSEEN_TIPS, _UNSEEN_HOW_OFTEN = 0.9, np.array([1.1, 1.4, 1.7]), 0.03
_SCATTER = 0.25  # of a hand round the point that it aims at, as we measure it
_MISPLACED = 0.01  # the chance of any tile in reach: now and then a hand is measured far worse than that
_PALM_REACH, _TIP_REACH = 0.85, 0.6  # from a tile's middle; farther off, the hand lies on bare table
_KNUCKLE_HEIGHT, _TIP_HEIGHT = 0.3, 0.22
_IN_DOUBT = 10.0  # a tile that is less than this many times likelier than another may not be the one meant
_THIEF_ODDS = 7.0  # players aim at the thief far more often than at his neighbour
_STACK_REACH, _GRASP_REACH = 1.18, 1.3  # times those reaches: a stack is tall, and fingers may be longer than they seem
_CALL_REACH = 1.5  # likewise; nobody slaps the bare table beside the stack
_LONGEST_FINGER, _AHEAD = 2.5, 0.8  # an adult's, to a small tile's far edge; cosine of how far fingers may be off
_SLAP_IMPACT = 0.6  # a hand that draws a tile brakes more than this
_POINTING_IMPACT = 0.45  # below it a finger may be following the trail in the air
_SNATCH_IMPACT = 0.2  # half that of the gentlest rendered snatch; below it a hand has only turned back in the air
_PINCH_REACH = 0.6  # a child's flat hand, seen from its end, reaches farther
_ARM_RISE = 0.2  # of its length, from the hand to the shoulder


@dataclass(frozen=True)
class Landing:
    attempt: Attempt  # a slap has its likeliest place first, and none if the hand seems to lie on no tile
    under: tuple[int, ...] = ()  # the tiles that the hand may mean, whichever is the thief
    beside: tuple[int, ...] = ()  # and all that it could take from where it lies


def landing_of(
    touch: Touch,
    round_number: int,
    reading: Reading,
    players: Sequence[Player],
    thief: int | None = None,
    stack_px: Array | None = None,
    is_drawing_time: bool = False,
) -> Landing | None:
    """A slap, or a call on the stack. None for a hand that draws a tile."""
    plane = reading.plane
    if plane is None or not reading.ring:
        return None
    centres = plane.on_table(np.array([seen.standing_at for seen in reading.ring]))
    chances, aways = _aim(touch, plane, centres)
    is_tile = np.array([seen.form != Form.HOUSE for seen in reading.ring])
    player = _owner(touch, plane, centres, players)
    may_draw = False
    if stack_px is not None:
        tips = [touch.tip] if touch.other_tip is None else [touch.tip, touch.other_tip]
        aims = [_aim(replace(touch, tip=tip), plane, plane.on_table(stack_px)) for tip in tips]
        chance, away = aims[0][0][0], min(away for _, [away] in aims)
        if away < _CALL_REACH and chance > chances.max():
            call = Attempt(round_number, touch.t, How.CALL, player, (), touch.frame_s)
            return None if is_drawing_time else _call(touch, plane, call)
        may_draw = is_drawing_time and bool(away < _STACK_REACH)
    is_passing = touch.is_glancing and touch.impact < _SNATCH_IMPACT
    is_on_one = not is_passing and (aways[is_tile] < 1).any() and chances[is_tile].max() * _IN_DOUBT >= chances.max()
    on_tiles = (chances + _MISPLACED * (aways < 1)) * is_tile
    places = _places(on_tiles, thief) if is_on_one else ()
    if places and thief is not None:
        places = (*places, *_second_opinion(touch, plane, centres, places, thief))
    under = np.flatnonzero(on_tiles * _IN_DOUBT > on_tiles.max()).tolist() if is_on_one else []
    may_be_in_the_air = not is_hard(touch, _POINTING_IMPACT if touch.pose is Pose.POINTING else 0)
    return Landing(
        Attempt(round_number, touch.t, How.SLAP, player, places, touch.frame_s, may_be_in_the_air or may_draw),
        tuple(dict.fromkeys((*places, *under))),
        tuple(np.flatnonzero(is_tile & ((aways < _GRASP_REACH) | _is_ahead(touch, plane, centres))).tolist()),
    )


def is_on_a_die(touch: Touch, reading: Reading) -> bool:
    if reading.plane is None or not reading.dice:
        return False
    dice = reading.plane.on_table(np.array([seen.outline.centre for seen in reading.dice]))
    return bool(_aim(touch, reading.plane, dice)[1].min() < 1)


def is_hard(touch: Touch, least_impact: float = _SLAP_IMPACT) -> bool:
    return (0 if touch.may_be_an_arm else touch.impact) >= least_impact and not touch.is_glancing


def _call(touch: Touch, plane: Plane, call: Attempt) -> Landing | None:
    """Glancing if the hand may be drawing a tile, and None if it surely is."""
    if is_slapped(touch) and not _is_curled(touch, plane, _PINCH_REACH):
        return Landing(call)
    return Landing(replace(call, is_glancing=True)) if may_be_slapped(touch) else None


def _lowered(touch: Touch, plane: Plane) -> tuple[Array, Array]:
    return _under(plane, touch.knuckles, _KNUCKLE_HEIGHT), _under(plane, touch.tip, _TIP_HEIGHT)


def _is_curled(touch: Touch, plane: Plane, within: float = _CURLED_REACH) -> bool:
    is_bent = touch.pose is Pose.GRIPPING and touch.flatness < SURELY_FLAT
    return is_bent and math.dist(*_lowered(touch, plane)) < within


def _aim(touch: Touch, plane: Plane, targets: Array) -> tuple[Array, Array]:
    """For each target, how well it explains where the hand lies, and how far off it is; below 1, it is on it."""
    knuckles, tip = _lowered(touch, plane)
    palm = tip if touch.pose is Pose.POINTING else knuckles
    reach = np.hypot(*(tip - knuckles))
    how_often = _HOW_OFTEN[::-1] if _is_curled(touch, plane) else _HOW_OFTEN
    distances = np.linalg.norm(targets[:, None] - (palm + _ALONG[:, None] * (tip - palm)), axis=2)
    reaches = _PALM_REACH + _ALONG * (_TIP_REACH - _PALM_REACH)
    chances = np.exp(-0.5 * (distances / _SCATTER) ** 2) @ how_often
    if touch.pose not in (Pose.FLAT, Pose.POINTING) and 0 < reach < _FIST_REACH:
        unseen = np.linalg.norm(targets[:, None] - knuckles - _UNSEEN_TIPS[:, None] * (tip - knuckles) / reach, axis=2)
        chances += _UNSEEN_HOW_OFTEN * np.exp(-0.5 * (unseen / (1.5 * _SCATTER)) ** 2).sum(1)
    return chances, (distances / reaches).min(1)


def _second_opinion(touch: Touch, plane: Plane, centres: Array, places: tuple[int, ...], thief: int) -> list[int]:
    """The place by which the other model would turn the ruling. Each may follow another of the spread fingers."""
    if touch.other_tip is None:
        return []
    chances, aways = _aim(replace(touch, tip=touch.other_tip), plane, centres)
    best = int(chances.argmax())
    if thief in places:
        return [best] if best not in places and aways[best] < 1 else []
    return [thief] if aways[thief] < (_GRASP_REACH if best == thief else 1) else []


def _is_ahead(touch: Touch, plane: Plane, targets: Array) -> Array:
    """The models agree on where fingers point far better than on how long they are."""
    knuckles, tip = _lowered(touch, plane)
    distances = np.linalg.norm(targets - knuckles, axis=1)
    along = (targets - knuckles) @ (tip - knuckles)
    return (distances < _LONGEST_FINGER) & (along > _AHEAD * distances * math.dist(knuckles, tip))


def _places(chances: Array, thief: int | None) -> tuple[int, ...]:
    """The benefit of the doubt goes only to a hand that lies on the thief more than on any other tile."""
    best, *others = np.argsort(-chances)[:3].tolist()
    odds = np.where(np.arange(len(chances)) == thief, _THIEF_ODDS, 1.0) * chances
    return (best, *(i for i in others if odds[i] * _IN_DOUBT > odds[best]))


def _under(plane: Plane, point_px: Array, height: float) -> Array:
    """The far side of the table is seen at a flatter angle than the near one."""
    long, short = plane.tile_px(point_px)
    slope = np.sqrt(max(0.0, (long / short) ** 2 - 1)) if plane.is_measured else np.tan(np.radians(plane.tilt_deg))
    return plane.below(point_px, height * slope / max(np.tan(np.radians(plane.tilt_deg)), 0.3))


def _owner(touch: Touch, plane: Plane, centres: Array, players: Sequence[Player]) -> str | None:
    """A tilted camera flattens the arm's direction, and sees its rise to the shoulder as leading away."""
    hand = plane.on_table(touch.knuckles)[0]
    seen = np.linalg.solve(plane.near(touch.knuckles), touch.way)
    seen /= np.hypot(*seen)
    lean = hand - _under(plane, touch.knuckles, _ARM_RISE)
    way = seen * (seen @ lean + np.sqrt(max(0.0, (seen @ lean) ** 2 + 1 - lean @ lean))) - lean
    # Seats are hours in the picture, which a knock may have turned against the plane.
    left, _, right = np.linalg.svd(plane.near(plane.in_picture(centres.mean(0))[0]))
    upright = left @ right
    x, y = upright @ (hand - (centres.max(0) + centres.min(0)) / 2) / (np.ptp(centres, axis=0).mean() / 2)
    across, down = upright @ way
    return owner(players, (x, y), (across, down))
