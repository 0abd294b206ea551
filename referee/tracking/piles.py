"""Face-down piles beside the ring. They are sought when the table has changed there, and then watched."""

from __future__ import annotations

import math
from dataclasses import dataclass

import cv2
import numpy as np

from referee.arrays import Array
from referee.imaging.outline import Outline
from referee.imaging.pyramid import Pyramid, mapped, scaled
from referee.rules.pieces import Unknown
from referee.sources.shrunk import Shrunk
from referee.table.reading import Observation, Reading
from referee.tracking.events import PileGone, PileSeen
from referee.tracking.motion import Moment
from referee.tracking.places import is_near
from referee.tracking.snapshot import Snapshot
from referee.tracking.traces import redrawn
from referee.vision.detect.finder import propose

BESIDE_RING = (1.2, 7.0)  # tile sides from the nearest place; nearer is a tile of the ring that has slipped
SAME_PILE = 1.0  # tile sides
_PATCH_PX, _INSIDE, _SURROUNDINGS = 24, np.s_[8:16, 8:16], 2.2  # the patch is so many times as wide as the pile
_RIM = cv2.copyMakeBorder(np.zeros((18, 18), np.uint8), 3, 3, 3, 3, cv2.BORDER_CONSTANT, value=(1,))
_LIKE_A_PILE, _SIDES = 0.3, (0.75, 1.7)  # the overview's chance; the size in tile sides
_ZOOMS = (1.0, 0.6)  # a tall stack is larger than the pieces that the finder knows
_TALL = 1.5  # tile sides by which a full stack reaches out from its middle, with its side and its shadow
_CHECK_S, _GONE_S, _MOST_CHANGES = 0.1, 0.3, 30


def is_beside_the_ring(reading: Reading, point_px: Array) -> bool:
    if reading.plane is None or not reading.ring:
        return False
    places = reading.plane.on_table(np.array([seen.standing_at for seen in reading.ring]))
    return bool(
        BESIDE_RING[0] < np.linalg.norm(places - reading.plane.on_table(point_px), axis=1).min() < BESIDE_RING[1]
    )


def _is_free(reading: Reading, point_px: Array) -> bool:
    pieces = (*(seen for seen in reading.loose if seen.options), *reading.dice)
    return is_beside_the_ring(reading, point_px) and all(seen.outline.reach(point_px) > 1 for seen in pieces)


def piles_in(picture: Pyramid, reading: Reading) -> list[Outline]:
    """What is as large as a tile, lies beside the ring, and is no piece that was taught.

    From close up a tall stack looks like a die or a house, so only the overview is asked.
    """
    if (plane := reading.plane) is None or not reading.ring:
        return []
    piles: list[Outline] = []
    for one in (one for one in propose(picture, _ZOOMS) if one.score > _LIKE_A_PILE):
        outline = Outline(one.centre, plane.near(one.centre) / 2)
        has_its_size = _SIDES[0] < 2 * one.radius / plane.tile_px(one.centre)[0] < _SIDES[1]
        if has_its_size and _is_free(reading, one.centre) and not any(_is_at(outline, other) for other in piles):
            piles.append(outline)
    return piles


def stack_in(picture: Pyramid, reading: Reading) -> Array | None:
    """Before a game, the only face-down pile is the stack."""
    return piles[0].centre if len(piles := piles_in(picture, reading)) == 1 else None


@dataclass(eq=False)
class _Pile:
    outline: Outline
    look: Array
    seen_at: float
    was_covered: bool = False
    was_handled: bool = False  # since the last search; it may be lower now, or have shifted


class Piles:
    def __init__(self, marked_px: Array | None = None) -> None:
        """A spot that the players have marked is watched like a pile, whatever lies there."""
        self._piles: list[_Pile] = []
        self._marked_px, self._checked_at = marked_px, -math.inf
        self._changed_px: list[Array] = []  # since the last search
        self._first: Array | None = None  # the small frame at the first search, without the piles that have gone since

    def found(self, snapshot: Snapshot) -> list[PileSeen]:
        reading, picture = snapshot.reading, Pyramid(snapshot.picture)
        if reading.plane is None or not reading.ring:
            return []
        changed, self._changed_px = self._changed_px, []
        if self._first is not None and not any(is_beside_the_ring(reading, at) for at in changed):
            return []
        outlines = [one for one in self._sought(picture, snapshot) if not snapshot.hides(Observation(Unknown(), one))]
        if (marked := self._marked_px) is not None and all(one.reach(marked) > 2 * SAME_PILE for one in outlines):
            outlines.append(Outline(marked, reading.plane.near(marked) / 2))
        self._marked_px = None
        for outline in outlines:
            self._piles = [pile for pile in self._piles if not _is_at(pile.outline, outline)]
            self._piles.append(_Pile(outline, _looks(picture, outline)[0], snapshot.t))
        return [PileSeen(snapshot.t, outline.centre) for outline in outlines]

    def _sought(self, picture: Pyramid, snapshot: Snapshot) -> list[Outline]:
        """A later pile must differ from the table at first, unlike a square of the cloth. Then any shape will do."""
        reading, shrunk = snapshot.reading, Shrunk.of(snapshot.picture)
        if self._first is None:
            self._first = shrunk.small
            return piles_in(picture, reading)
        known = [pile.outline for pile in self._piles]
        arrived = [one for one in _arrivals(self._first, shrunk, reading) if not _is_beside(one, known)]
        handled = [pile.outline for pile in self._piles if pile.was_handled]
        for pile in self._piles:
            pile.was_handled = False
        if not (handled or arrived):
            return []
        piles = [one for one in piles_in(picture, reading) if any(_is_at(one, other) for other in (*handled, *arrived))]
        shapeless = (one for one in arrived if not _is_beside(one, piles))
        return piles + [one for one in shapeless if not is_near(reading, one.centre, 1)]  # in the ring, it is the dice

    def watch(self, moment: Moment) -> list[PileSeen | PileGone]:
        """Tells of a pile when a hand has uncovered it, or its place."""
        t, shrunk, news = moment.frame.t, moment.frame.shrunk, list[PileSeen | PileGone]()
        if moment.settled_px:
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
                    pile.was_covered, pile.was_handled = False, True
                    news.append(PileSeen(t, outline.centre))
                elif t > pile.seen_at + _GONE_S:
                    self._remove(pile, shrunk)
                    news.append(PileGone(t, outline.centre))
        return news

    def _remove(self, pile: _Pile, shrunk: Shrunk) -> None:
        self._piles.remove(pile)
        if self._first is not None:
            spot, outline = (
                np.zeros(self._first.shape[:2], np.uint8),
                pile.outline.moved(np.linalg.inv(shrunk.to_picture)),
            )
            cv2.circle(spot, outline.centre.astype(int).tolist(), round(2.5 * _TALL * outline.radius), (255,), -1)
            cv2.copyTo(shrunk.small, spot, self._first)


def _is_at(one: Outline, other: Outline) -> bool:
    return one.reach(other.centre) <= 2 * SAME_PILE


def _is_beside(one: Outline, piles: list[Outline]) -> bool:
    return any(pile.reach(one.centre) <= 2 * _TALL for pile in piles)


def _arrivals(first: Array, now: Shrunk, reading: Reading) -> list[Outline]:
    """What has come to lie beside the ring, is about as large as a pile, and is no piece that was taught."""
    assert reading.plane is not None
    plane, found = reading.plane, []
    edges = cv2.morphologyEx(redrawn(first, now.small), cv2.MORPH_CLOSE, np.ones((7, 7), np.uint8))
    for contour in cv2.findContours(edges, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
        middle, sides, _ = cv2.minAreaRect(mapped(now.to_picture, contour[:, 0]).astype(np.float32))
        at, (long, short) = np.array(middle), plane.tile_px(np.array(middle))
        is_in_view = bool(((contour > 1) & (contour < np.array(edges.shape[::-1]) - 2)).all())
        if is_in_view and min(sides) > _SIDES[0] * short and max(sides) < 2 * _TALL * long and _is_free(reading, at):
            found.append(Outline(at, plane.near(at) / 2))

    def contrast(small: Array, outline: Outline) -> float:
        return math.dist(*_looks(Pyramid(small), outline.moved(np.linalg.inv(now.to_picture))))

    return [one for one in found if contrast(now.small, one) > contrast(first, one)]  # or else something has left


def _looks(picture: Pyramid, outline: Outline) -> tuple[Array, Array]:
    """Colour and contrast of the pile, and of the table round it. Both are relative to that table, for any light."""
    patch = picture.patch(outline.surroundings(_SURROUNDINGS), _PATCH_PX, cv2.BORDER_REPLICATE)
    inside, around = np.ravel(cv2.meanStdDev(patch[_INSIDE])), np.ravel(cv2.meanStdDev(patch, mask=_RIM))
    level = np.tile(around[:3], 2) + 20
    return inside / level, around / level
