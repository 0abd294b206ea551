"""Face-down piles beside the ring. They are sought when the table has changed there, and then watched."""

from __future__ import annotations

import math
from dataclasses import dataclass

import cv2
import numpy as np

from referee.arrays import Array
from referee.imaging.outline import Outline
from referee.imaging.pyramid import Pyramid, scaled
from referee.rules.pieces import Unknown
from referee.table.reading import Observation, Reading
from referee.tracking.events import PileGone, PileSeen
from referee.tracking.motion import Moment
from referee.tracking.snapshot import Snapshot
from referee.vision.detect.finder import propose

BESIDE_RING = (1.2, 7.0)  # tile sides from the nearest place; nearer is a tile of the ring that has slipped
SAME_PILE = 1.0  # tile sides
_PATCH_PX, _INSIDE, _SURROUNDINGS = 24, np.s_[8:16, 8:16], 2.2  # the patch is so many times as wide as the pile
_RIM = cv2.copyMakeBorder(np.zeros((18, 18), np.uint8), 3, 3, 3, 3, cv2.BORDER_CONSTANT, value=(1,))
_LIKE_A_PILE, _SIDES = 0.3, (0.75, 1.45)  # the overview's chance; the size in tile sides
_CHECK_S, _GONE_S, _MOST_CHANGES = 0.1, 0.3, 30


def is_beside_the_ring(reading: Reading, point_px: Array) -> bool:
    if reading.plane is None or not reading.ring:
        return False
    places = reading.plane.on_table(np.array([seen.standing_at for seen in reading.ring]))
    return bool(
        BESIDE_RING[0] < np.linalg.norm(places - reading.plane.on_table(point_px), axis=1).min() < BESIDE_RING[1]
    )


def piles_in(picture: Pyramid, reading: Reading) -> list[Outline]:
    """What is as large as a tile, lies beside the ring, and is no piece that was taught.

    From close up a tall stack looks like a die or a house, so only the overview is asked.
    """
    plane, named = reading.plane, [seen.outline for seen in (*reading.loose, *reading.dice) if seen.options]
    if plane is None or not reading.ring:
        return []
    return [
        Outline(one.centre, plane.near(one.centre) / 2)
        for one in propose(picture, (1.0,))
        if one.score > _LIKE_A_PILE
        and _SIDES[0] < 2 * one.radius / plane.tile_px(one.centre)[0] < _SIDES[1]
        and is_beside_the_ring(reading, one.centre)
        and all(other.reach(one.centre) > 1 for other in named)
    ]


def stack_in(picture: Pyramid, reading: Reading) -> Array | None:
    """Before a game, the only face-down pile is the stack."""
    return piles[0].centre if len(piles := piles_in(picture, reading)) == 1 else None


@dataclass(eq=False)
class _Pile:
    outline: Outline
    look: Array
    seen_at: float
    was_covered: bool = False


class Piles:
    def __init__(self, marked_px: Array | None = None) -> None:
        """A spot that the players have marked is watched like a pile, whatever lies there."""
        self._piles: list[_Pile] = []
        self._marked_px, self._checked_at = marked_px, -math.inf
        self._changed_px: list[Array] | None = None  # since the last search; None before the first

    def found(self, snapshot: Snapshot) -> list[PileSeen]:
        reading, picture = snapshot.reading, Pyramid(snapshot.picture)
        if reading.plane is None or not reading.ring:
            return []
        changed, self._changed_px = self._changed_px, []
        if changed is not None and not any(is_beside_the_ring(reading, at) for at in changed):
            return []
        outlines = [one for one in piles_in(picture, reading) if not snapshot.hides(Observation(Unknown(), one))]
        if (marked := self._marked_px) is not None and all(one.reach(marked) > 2 * SAME_PILE for one in outlines):
            outlines.append(Outline(marked, reading.plane.near(marked) / 2))
        self._marked_px = None
        for outline in outlines:
            self._piles = [pile for pile in self._piles if pile.outline.reach(outline.centre) > 2 * SAME_PILE]
            self._piles.append(_Pile(outline, _looks(picture, outline)[0], snapshot.t))
        return [PileSeen(snapshot.t, outline.centre) for outline in outlines]

    def watch(self, moment: Moment) -> list[PileSeen | PileGone]:
        """Tells of a pile when a hand has uncovered it, or its place."""
        t, shrunk, news = moment.frame.t, moment.frame.shrunk, list[PileSeen | PileGone]()
        if self._changed_px is not None and moment.settled_px:
            self._changed_px = [*self._changed_px, *moment.settled_px][-_MOST_CHANGES:]
        if t < self._checked_at + _CHECK_S:
            return []
        self._checked_at = t
        for pile in list(self._piles):
            outline = pile.outline
            if moment.people.cover(
                outline.centre + 1.2 * np.vstack([(0, 0), outline.polygon() - outline.centre])
            ).any():
                pile.seen_at, pile.was_covered = t, True
            elif pile.was_covered:
                to_preview = scaled(2, 2) @ np.linalg.inv(shrunk.to_picture)
                now, bare = _looks(Pyramid(shrunk.preview), outline.moved(to_preview))
                if math.dist(now, pile.look) <= 1.5 * math.dist(now, bare):
                    pile.was_covered = False
                    news.append(PileSeen(t, outline.centre))
                elif t > pile.seen_at + _GONE_S:
                    self._piles.remove(pile)
                    news.append(PileGone(t, outline.centre))
        return news


def _looks(picture: Pyramid, outline: Outline) -> tuple[Array, Array]:
    """Colour and contrast of the pile, and of the table round it. Both are relative to that table, for any light."""
    patch = picture.patch(outline.surroundings(_SURROUNDINGS), _PATCH_PX, cv2.BORDER_REPLICATE)
    inside, around = np.ravel(cv2.meanStdDev(patch[_INSIDE])), np.ravel(cv2.meanStdDev(patch, mask=_RIM))
    level = np.tile(around[:3], 2) + 20
    return inside / level, around / level
