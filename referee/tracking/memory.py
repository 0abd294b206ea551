"""The table as last seen. Only what may have changed is read again, and what hands hide is remembered."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import cv2
import numpy as np

from referee.arrays import Array, Homography, Image
from referee.box.box import Box
from referee.imaging.outline import Outline
from referee.imaging.pyramid import Pyramid
from referee.rules.pieces import Piece, Unknown
from referee.table.reader import Known, read
from referee.table.reading import Observation, Reading
from referee.tracking.motion import UNCHANGED, Moment, difference, lies_still
from referee.tracking.scenery import Scenery
from referee.tracking.snapshot import Snapshot
from referee.vision.detect.detection import CERTAIN, Detection
from referee.vision.form import Form

_SAME_OUTLINE_PX = 2.0
_NEW_TINT = 0.08  # as a logarithm, between two channels; the fit of a single piece absorbs less
_ROLLS = 0.7  # the confidence from which something that moves is a die, and no finger or shadow
_MOST_UNEXPLAINED = 20  # beyond it the light or the camera has changed, and the scenery is taken anew


def _is_hidden(moment: Moment, seen: Observation | Detection) -> bool:
    outline = seen.outline
    return bool(
        moment.people.cover(
            np.vstack([outline.centre, outline.centre + 1.15 * (outline.polygon() - outline.centre)])
        ).any()
    )


def _die_rests(moment: Moment, top: Outline) -> bool:
    return lies_still(moment, top.surroundings(1.1))


class TableMemory:
    def __init__(self, box: Box) -> None:
        self._box = box
        self._reading: Reading | None = None
        self._scenery: Scenery | None = None
        self._changes: list[tuple[float, Array]] = []
        self._doubted: list[Outline] = []
        self._pieces: list[tuple[Observation, Array]] = []  # each with its picture when it was read
        self._directed: set[Piece | Unknown] = set()  # houses whose prints can be read from here

    def read(
        self, moment: Moment, picture: Image, touched_px: Sequence[Array], camera_shift: Homography | None
    ) -> Snapshot:
        """`picture` is the moment's, or a cleaner one. Where hands have stopped, a tile may have been swapped."""
        pyramid = moment.frame.pyramid if picture is moment.frame.picture else Pyramid(picture)
        if camera_shift is not None:
            self._pieces = [(seen.moved(camera_shift), patch) for seen, patch in self._pieces]
            self._doubted = [outline.moved(camera_shift) for outline in self._doubted]
            self._scenery = self._scenery and self._scenery.moved(camera_shift)
        if not moment.people.mask.any() and _is_relit(pyramid, self._pieces):
            self._pieces, self._doubted = [], []  # only a whole ring tells the new light, by which colours are judged
        kept = [(seen, patch) for seen, patch in self._pieces if _still_holds(moment, pyramid, seen, patch, touched_px)]

        unexplained: list[Outline] = []

        def is_worth_a_look(outline: Outline) -> bool:
            if moment.people.cover(outline.centre[None])[0] or (
                self._scenery and self._scenery.explains(pyramid, outline)
            ):
                return False
            unexplained.append(outline)
            return True

        rolling: list[Detection] = []

        def is_rolling(one: Detection) -> bool:
            if one.form == Form.DIE and not _die_rests(moment, one.outline):
                rolling.append(one)
            return one in rolling

        self._changes = [(t, at) for t, at in self._changes if t > moment.frame.t - 3][-20:]
        self._changes += [(moment.frame.t, at) for at in moment.settled_px[:20]]
        changed = [at for _, at in reversed(self._changes)]
        held, is_hidden = [seen for seen, _ in kept], partial(_is_hidden, moment)
        last = self._reading
        known = (
            Known(last, held, is_worth_a_look, changed, is_rolling, self._doubted, is_hidden, moment.loose_px)
            if last
            else None
        )
        self._reading = reading = read(pyramid, self._box, known)
        dice = [seen for seen in reading.dice if seen.options or not _is_hidden(moment, seen)]
        if self._scenery and (false := self._scenery.false_dice(pyramid, dice)):
            self._scenery, dice = self._scenery.without(false), [seen for seen in dice if seen not in false]
        still = tuple(seen for seen in dice if _die_rests(moment, seen.outline))
        self._remember(moment, pyramid, (*reading.ring, *reading.loose, *still), kept)
        self._note_doubts(moment, (*reading.ring, *still))
        is_clear = not moment.people.mask.any()
        if not reading.ring:
            self._scenery = None
        elif self._scenery is None or (len(unexplained) > _MOST_UNEXPLAINED and is_clear):
            # A die that is all but at rest, or not yet named, would be passed over as cloth from now on.
            thrown = [seen for seen in dice if seen.options or seen.confidence > CERTAIN]
            self._scenery = Scenery(pyramid, [*reading.ring, *thrown, *rolling])
        return Snapshot(
            moment.frame.t,
            moment.before.t,
            replace(reading, dice=still),
            picture,
            is_hidden,
            len(still) < len(dice) or any(one.confidence > _ROLLS and not _is_hidden(moment, one) for one in rolling),
            bool(moment.people.hands),
            is_clear,
        )

    def _note_doubts(self, moment: Moment, pieces: Sequence[Observation]) -> None:
        """A look past a hand, or at a piece that is still being laid, was no fair try."""
        unread = [seen for seen in pieces if seen.guesses and len(seen.options) != 1]
        self._doubted = [outline for outline in self._doubted if moment.people.cover(outline.centre[None])[0]] + [
            seen.outline for seen in unread if not _is_hidden(moment, seen) and lies_still(moment, seen.outline.matrix)
        ]

    def _remember(
        self, moment: Moment, pyramid: Pyramid, pieces: Sequence[Observation], kept: list[tuple[Observation, Array]]
    ) -> None:
        # The reader may hand a kept piece back as a copy, so pieces are told by where they lie.
        # A remembered die that has since turned out to be a side is forgotten.
        remembered = [entry for entry in kept if entry[0].form != Form.DIE or _is_among(entry[0], pieces)]
        old = [seen for seen, _ in remembered]
        self._directed |= {seen.piece for seen in pieces if seen.hand_way is not None}
        for seen in (seen for seen in pieces if len(seen.options) == 1 and not _is_among(seen, old)):
            if _is_hidden(moment, seen) or not lies_still(moment, seen.outline.matrix):
                # The same piece under a passing shadow keeps its old picture.
                remembered += [entry for entry in self._pieces if seen.form != Form.DIE and _is_same(entry[0], seen)][
                    :1
                ]
            elif seen.hand_way is not None or seen.piece not in self._directed:  # or else it is worth another look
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


def _still_holds(
    moment: Moment, pyramid: Pyramid, seen: Observation, patch: Array, touched_px: Sequence[Array]
) -> bool:
    if seen.form == Form.TILE and any(seen.outline.reach(point) < 1.7 for point in touched_px):
        return False
    return difference(_patch(pyramid, seen.outline), patch) < UNCHANGED or (
        seen.form != Form.DIE and _is_hidden(moment, seen)
    )


def _patch(pyramid: Pyramid, outline: Outline) -> Array:
    return pyramid.patch(outline.matrix, 32)
