"""Which of the hand model's finds are really people, and not a camera adjusting itself to their shadow."""

from __future__ import annotations

import cv2
import numpy as np

from referee.arrays import Array
from referee.live.background import differs, grown
from referee.vision.hands import Hand, find_hands

_SMALLEST = 0.0028  # of the picture


def find_people(small: Array, background: Array, moved: Array, before: Array) -> tuple[Array, list[Hand]]:
    """The mask of arms and heads, and the hands on it.

    `moved` marks what has changed in the last moment, and `before` is the last mask.
    """
    person, corner = np.zeros(small.shape[:2], np.uint8), np.array(small.shape[1::-1]) - 1
    changed = differs(small, background, 10)
    if cv2.countNonZero(changed) < _SMALLEST * person.size:
        return person, []
    chance, hands = find_hands(small, background)
    likely = (chance > 0.5).view(np.uint8) & grown(changed, 8)
    for contour in cv2.findContours(likely, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)[0]:
        rim = contour[np.all((contour > 3) & (contour < corner - 3), axis=2)]
        # People reach in from outside, so a small island is something else.
        if not len(rim) or cv2.contourArea(contour) < _SMALLEST * person.size * (3 if len(rim) == len(contour) else 1):
            continue
        has_hand = any(h.score > 0.45 and cv2.pointPolygonTest(contour, h.contact.tolist(), False) > 0 for h in hands)
        is_thin = 2 * cv2.contourArea(contour) / cv2.arcLength(contour, True) < 6  # an edge that has shifted
        if has_hand or (not is_thin and (_share(moved, rim) > 0.55 or _has_stayed(small, background, before, rim))):
            cv2.drawContours(person, [contour], -1, (255,), -1)
    person *= likely
    near = grown(person, 6)
    return person, [hand for hand in hands if near[tuple(np.clip(hand.contact, 0, corner).astype(int)[::-1])]]


def _has_stayed(small: Array, background: Array, before: Array, rim: Array) -> bool:
    """A person who holds still was there a moment ago, and has sharp edges."""
    difference = cv2.addWeighted(small, 0.5, background, -0.5, 128)
    edges = differs(cv2.blur(difference, (2, 2)), cv2.blur(difference, (8, 8)), 7)
    return _share(grown(before, 3), rim) > 0.85 and _share(grown(edges, 2), rim) > 0.72


def _share(mask: Array, points: Array) -> float:
    return float((mask[points[:, 1], points[:, 0]] > 0).mean())
