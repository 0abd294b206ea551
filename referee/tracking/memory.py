"""The table as last seen. Only what may have changed is read again, and what hands hide is remembered."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np

from referee.arrays import Array, Image
from referee.box.box import Box
from referee.imaging.area import Area
from referee.imaging.outline import Outline
from referee.imaging.pyramid import Pyramid
from referee.rules.pieces import Piece, Unknown
from referee.table.dice import kinds_of
from referee.table.reader import Known, read
from referee.table.reading import Observation, Reading
from referee.tracking.motion import UNCHANGED, Moment, difference, lies_still
from referee.tracking.snapshot import Snapshot
from referee.vision.form import Form

_SAME_OUTLINE_PX = 2.0
_NEW_TINT = 0.08  # as a logarithm, between two channels; the fit of a single piece absorbs less
_FRESH_S = 3.0  # for so long, a spot that has changed is looked at again and never taken for the cloth
_MOST_CLOTH = 200  # spots
_REMEMBERED = 1e6  # the odds of a house's colour once it has been named


class TableMemory:
    def __init__(self, box: Box) -> None:
        self.reads_prints = True  # false where the houses' directions are given
        self._box = box
        self._reading: Reading | None = None
        self._changes: list[tuple[float, Array]] = []
        self._pieces: list[tuple[Observation, Array]] = []  # each with its picture when it was read
        self._cloth: list[tuple[Outline, Array]] = []  # likewise, what was no piece
        self._directed: set[Piece | Unknown] = set()  # houses whose prints can be read from here

    def read(self, moment: Moment, picture: Image, touched_px: Sequence[Array]) -> Snapshot:
        """`picture` is the moment's, or a cleaner one. Where hands have stopped, a tile may have been swapped."""
        pyramid = moment.frame.pyramid if picture is moment.frame.picture else Pyramid(picture)
        people, is_clear = Area(moment.people.mask, moment.people.to_picture), not moment.people.mask.any()
        if is_clear and _is_relit(pyramid, self._pieces):
            self._pieces = []  # only a whole ring tells the new light, by which colours are judged
        kept = [(seen, patch) for seen, patch in self._pieces if _still_holds(people, pyramid, seen, patch, touched_px)]
        self._cloth = [(one, patch) for one, patch in self._cloth if _shows(pyramid, one, patch) or people.touches(one)]
        self._changes = [(t, at) for t, at in self._changes if t > moment.frame.t - _FRESH_S][-20:]
        self._changes += [(moment.frame.t, at) for at in moment.settled_px[:20]]
        held, changed = [seen for seen, _ in kept], [at for _, at in reversed(self._changes)]
        cloth = [outline for outline, _ in self._cloth]
        known = Known(self._reading, held, cloth, changed, moment.loose_px, people) if self._reading else None
        self._reading = reading = read(pyramid, self._box, known, self.reads_prints)

        dice = [seen for seen in reading.dice if seen.options or not people.touches(seen.outline)]
        old_dice = [seen for seen in held if seen.form == Form.DIE]
        # A flower may have passed for a die from the start. It is found out when the real die is thrown beside it.
        thrown = [kinds_of(seen) for seen in dice if seen.options and not _is_among(seen, old_dice)]
        flowers = [seen for seen in old_dice if kinds_of(seen) in thrown]
        dice = [seen for seen in dice if not _is_among(seen, flowers)]
        still = tuple(seen for seen in dice if lies_still(moment, seen.outline.surroundings(1.1)))
        self._remember(moment, people, pyramid, replace(reading, dice=still), kept)
        fresh = [*changed, *moment.loose_px]
        clutter = [one for one in reading.clutter if all(one.reach(at) > 2 for at in fresh) and not people.touches(one)]
        self._cloth += [(one, _patch(pyramid, one)) for one in (*clutter, *(seen.outline for seen in flowers))]
        self._cloth = self._cloth[-_MOST_CLOTH:] if reading.ring else []
        return Snapshot(
            moment.frame.t,
            moment.before.t,
            replace(reading, dice=still),
            picture,
            lambda seen: people.touches(seen.outline),
            len(still) < len(dice),
            bool(moment.people.hands),
            is_clear,
        )

    def _remember(
        self, moment: Moment, people: Area, pyramid: Pyramid, reading: Reading, kept: list[tuple[Observation, Array]]
    ) -> None:
        """Named pieces are kept, and unnamed ones off the ring, such as the stack."""
        named = [seen for seen in (*reading.ring, *reading.dice) if len(seen.options) == 1]
        pieces = [*named, *(seen for seen in reading.loose if reading.ring or len(seen.options) == 1)]
        # The reader may hand a kept piece back as a copy, so pieces are told by where they lie.
        remembered = [entry for entry in kept if entry[0].form != Form.DIE or _is_among(entry[0], pieces)]
        old = [seen for seen, _ in remembered]
        self._directed |= {seen.piece for seen in pieces if seen.hand_way is not None}
        for seen in (seen for seen in pieces if not _is_among(seen, old)):
            if people.touches(seen.outline) or not lies_still(moment, seen.outline.matrix):
                # The same piece under a passing shadow keeps its old picture.
                remembered += [one for one in self._pieces if seen.form != Form.DIE and _is_same(one[0], seen)][:1]
            elif seen.hand_way is not None or seen.piece not in self._directed or not self.reads_prints:
                if seen.form == Form.HOUSE and seen in named:
                    seen = replace(seen, odds=dict.fromkeys(seen.options, _REMEMBERED))
                remembered.append((seen, _patch(pyramid, seen.outline)))
        self._pieces = remembered


def _is_among(seen: Observation, others: Sequence[Observation]) -> bool:
    centre = seen.outline.centre.tolist()
    return any(math.dist(centre, other.outline.centre) < _SAME_OUTLINE_PX for other in others)


def _is_same(before: Observation, now: Observation) -> bool:
    return before.piece == now.piece and before.outline.reach(now.outline.centre) < 0.3


def _is_relit(pyramid: Pyramid, pieces: Sequence[tuple[Observation, Array]]) -> bool:
    """Whether most pieces have changed their tint since they were read."""
    means = [[cv2.mean(one)[:3] for one in (_patch(pyramid, seen.outline), patch)] for seen, patch in pieces[::3]]
    gains = np.diff(np.log(np.reshape(means, (-1, 2, 3)) + 4), axis=1)
    return len(gains) > 2 and bool(np.ptp(np.median(gains, axis=0)) > _NEW_TINT)


def _still_holds(people: Area, pyramid: Pyramid, seen: Observation, patch: Array, touched_px: Sequence[Array]) -> bool:
    if seen.form == Form.TILE and any(seen.outline.reach(point) < 1.7 for point in touched_px):
        return False
    return _shows(pyramid, seen.outline, patch) or (seen.form != Form.DIE and people.touches(seen.outline))


def _shows(pyramid: Pyramid, outline: Outline, patch: Array) -> bool:
    return difference(_patch(pyramid, outline), patch) < UNCHANGED


def _patch(pyramid: Pyramid, outline: Outline) -> Array:
    return pyramid.patch(outline.matrix, 32)
