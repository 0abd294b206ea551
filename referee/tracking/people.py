"""Which of the hand model's finds are really people, and not a camera adjusting itself to their shadow."""

from __future__ import annotations

from dataclasses import dataclass, replace

import cv2
import numpy as np

from referee.arrays import Array, Homography
from referee.tracking.background import FAINT_CHANGE, NoiseLevel, differs, grown
from referee.vision.hands.arms import CLEAR_SCORE, FAINT_SCORE, Hand, area_round, find_hands
from referee.vision.hands.shadow import shade_round

_SMALLEST = 0.0028  # of the picture
_SMALLEST_ISLAND = 3 * _SMALLEST  # people reach in from outside, so a small island is something else
_SMALLEST_HAND = _SMALLEST / 4  # at the far edge of a tilted view, only a child's fingers may be in the picture
_THINNEST_PX = 5  # of a wrist; noise and shifted edges are thinner


@dataclass(frozen=True)
class People:
    mask: Array  # of arms and heads, in the small frame
    to_picture: Homography  # from the small frame
    hands: list[Hand]  # in the picture's pixels

    def cover(self, points_px: Array) -> Array:
        """For each point, whether a person is over it."""
        cells = (points_px - self.to_picture[:2, 2]) / self.to_picture.diagonal()[:2]
        x, y = np.clip(np.round(cells).astype(int), 0, np.array(self.mask.shape[::-1]) - 1).T
        return self.mask[y, x] > 0


def find_people(
    small: Array, background: Array, moved: Array, before: Array, noise: NoiseLevel
) -> tuple[Array, list[Hand]]:
    """The mask of arms and heads, and the hands on it.

    `moved` marks what has changed in the last moment, and `before` is the last mask.
    """
    person, corner = np.zeros(small.shape[:2], np.uint8), np.array(small.shape[1::-1]) - 1
    changed = differs(small, background, noise.above(FAINT_CHANGE))
    if cv2.countNonZero(changed) < _SMALLEST * person.size:
        return person, []
    solid = cv2.morphologyEx(changed, cv2.MORPH_OPEN, np.ones((_THINNEST_PX, _THINNEST_PX), np.uint8)) | before
    if not cv2.countNonZero(solid):
        return person, []
    chance, hands = find_hands(small, background, area_round(solid))
    likely = (chance > 0.5).view(np.uint8) & grown(changed, 8)
    clear_hands = [hand.seen_at(corner).tolist() for hand in hands if hand.score > CLEAR_SCORE]
    for contour in cv2.findContours(likely, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)[0]:
        rim = contour[np.all((contour > 3) & (contour < corner - 3), axis=2)]
        has_hand = any(cv2.pointPolygonTest(contour, at, False) >= 0 for at in clear_hands)
        least = _SMALLEST_ISLAND if len(rim) == len(contour) else _SMALLEST_HAND if has_hand else _SMALLEST
        if not len(rim) or cv2.contourArea(contour) < least * person.size:
            continue
        has_moved = _share(moved, rim) > 0.55
        if not has_moved and _has_left(small, background, rim):
            continue
        is_thin = 2 * cv2.contourArea(contour) / cv2.arcLength(contour, True) < 6  # an edge that has shifted
        if has_hand or (not is_thin and (has_moved or _has_stayed(small, background, before, rim))):
            cv2.drawContours(person, [contour], -1, (255,), -1)
    person *= likely | (changed > 0)  # the model loses faith in the middle of a plain head or sleeve
    hands = _one_for_each_arm(hands, grown(person, 6))
    hands = [replace(hand, shade=shade_round(hand, small, background, person)) for hand in hands]
    return person, [
        _with_true_tip(hand, (chance > 0.25) & (changed > 0)) if hand.pointing > 0.5 else hand for hand in hands
    ]


def _with_true_tip(hand: Hand, body: Array) -> Hand:
    """The model puts a pointing finger in the middle of the hand; the outline shows where it is."""
    finger = hand.tip - hand.knuckles
    length = float(np.hypot(*finger))
    spokes = np.argwhere(body)[:, ::-1] - hand.knuckles
    reaches = np.linalg.norm(spokes, axis=1)
    ahead = (spokes @ finger > 0.75 * reaches * length) & (reaches < 2 * length)
    farthest = reaches[ahead].max(initial=0)
    if not 0.7 * length < farthest < 1.7 * length:  # no finger, or it runs into someone else
        return hand
    return replace(hand, tip=hand.knuckles + spokes[ahead & (reaches > farthest - 4)].mean(0))


def _one_for_each_arm(hands: list[Hand], bodies: Array) -> list[Hand]:
    """The hands that lie on a body. A faint one beside a clearer one is that arm's thumb or elbow."""
    if not hands:
        return []
    corner = np.array(bodies.shape[::-1]) - 1
    x, y = np.array([hand.seen_at(corner) for hand in hands], int).T
    on = (cv2.connectedComponents(bodies)[1] if len(hands) > 1 else bodies)[y, x]
    scores = np.array([hand.score for hand in hands])
    return [
        hand
        for hand, body in zip(hands, on, strict=True)
        if body and (hand.score > FAINT_SCORE or hand.score == scores[on == body].max())
    ]


def _has_left(small: Array, background: Array, rim: Array) -> bool:
    """An arm that was in the first frame is in the background, and differs from the table once it is gone."""
    now, before = (
        cv2.morphologyEx(picture, cv2.MORPH_GRADIENT, np.ones((5, 5), np.uint8))[rim[:, 1], rim[:, 0]].max(1)
        for picture in (small, background)
    )
    return bool(np.mean(before > now + 10.0) > 0.15 + 2 * np.mean(now > before + 10.0))


def _has_stayed(small: Array, background: Array, before: Array, rim: Array) -> bool:
    """A person who holds still was there a moment ago, and has sharp edges."""
    difference = cv2.addWeighted(small, 0.5, background, -0.5, 128)
    edges = differs(cv2.blur(difference, (2, 2)), cv2.blur(difference, (8, 8)), 7)
    return _share(grown(before, 3), rim) > 0.85 and _share(grown(edges, 2), rim) > 0.72


def _share(mask: Array, points: Array) -> float:
    return float((mask[points[:, 1], points[:, 0]] > 0).mean())
