"""The taught pictures in the order in which a piece may be them, each at its likeliest pose."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Generic

import cv2
import numpy as np

from referee.arrays import Array, Homography
from referee.vision.naming import ranking
from referee.vision.naming.gallery import QUARTERS, TURNS, Exemplar, Gallery, Label
from referee.vision.naming.patch import Patch

_MOST_GUESSES = 48
# In the ranker's log odds:
_HOPELESS_BELOW = -4.0  # backs and cloth, which are not worth a fit
_WORTH_STRAIGHTENING = -9.0  # a poor outline costs a piece about five
_UNSETTLED_BELOW = 4.0  # the likeliest picture may be a wrong one, so the next ones are tried as well
_PLAINLY = 7.0  # one picture of a label without rivals is enough
# Below the best. The ranker may overlook a tile's faint detail, and what lies on a tile leaks into the cells beside it.
_RIVAL_SYMBOL, _RIVAL_TILE, _RIVAL_COVERED = 6.0, 8.0, 9.0
_STRAIGHT_FIRST = 4.0  # twins start from one pose, or the wrong one wins by lying better
_OTHER_TURN = 4.0  # below the best; a picture with one big emblem also bends into place when it is turned wrongly
_RARE_POSE = 3.5  # of a symbol against its face's corners, as on a sticker; a wrong one would fit at some turn or size
_MOST_STRAIGHTENERS = 3
_OFF = 0.5  # standard deviations of an outline's error; the ranker forgives less


@dataclass(frozen=True)
class View:
    pose: Homography
    drift: Array = field(default_factory=lambda: np.zeros(8))  # how far alignment took it from the outline
    rarity: float = 0.0  # in the ranker's log odds: how much better than the usual view it must match


@dataclass(frozen=True)
class Guess(Generic[Label]):
    exemplar: Exemplar[Label]
    view: View
    quarter: int
    log_odds: float

    @property
    def pose(self) -> Homography:
        return self.view.pose @ QUARTERS[-self.quarter]

    @property
    def is_hopeful(self) -> bool:
        return self.log_odds > _HOPELESS_BELOW

    def light(self, patch: Patch) -> Array:
        """The seen face's mean over the taught one's, in blue, green and red."""
        seen, taught = (
            np.array(cv2.mean(face[6:-6, 6:-6])[:3]) for face in (patch.face(self.pose), self.exemplar.patch.face())
        )
        return (seen + 10) / (taught + 10)  # a channel that is nearly black says little


@dataclass(frozen=True)
class Ranked(Generic[Label]):
    """One piece against all taught pictures."""

    gallery: Gallery[Label]
    patch: Patch
    views: Sequence[View]
    log_odds: Array  # by exemplar, quarter turn and view

    @cached_property
    def guesses(self) -> list[Guess[Label]]:
        """The likeliest first."""
        head_starts = [_STRAIGHT_FIRST * view.drift.any() for view in self.views]
        best, view = self.log_odds.max(2), (self.log_odds + head_starts).argmax(2)
        order = np.unravel_index(np.argsort(-best, None)[:_MOST_GUESSES], best.shape)
        return [
            Guess(self.gallery.exemplars[exemplar], self.views[view[exemplar, quarter]], quarter, odds)
            for exemplar, quarter, odds in zip(*(part.tolist() for part in (*order, best[order])), strict=True)
        ]

    def is_rival(self, guess: Guess[Label]) -> bool:
        """Whether a picture may still be the right one.

        One that was added at this table leads for its camera alone, so the box's own are held against each other.
        """
        within = _RIVAL_SYMBOL if self.gallery.are_symbols else _RIVAL_COVERED if self.patch.cover else _RIVAL_TILE
        is_fair = guess.exemplar.source or not guess.is_hopeful
        leader = next(one for one in self.guesses if is_fair or not one.exemplar.source)
        return guess.log_odds > leader.log_odds - within

    @cached_property
    def is_plain(self) -> bool:
        """Whether one picture is so far ahead that no other is worth a fit."""
        best, *others = self.guesses
        is_alone = all(one.exemplar.label == best.exemplar.label for one in filter(self.is_rival, others))
        return is_alone and best.log_odds > _PLAINLY and not (best.exemplar.source or self.patch.cover)

    def straighter_views(self) -> list[View]:
        best, views = self.guesses[0], []
        if self.is_plain:
            return []
        if self.gallery.are_symbols:  # it is simple enough to be bent into another, so it is only turned and scaled
            usual = [view.pose for view in self.views]
            rare = (pose for pose in self.gallery.all_poses if not any(np.array_equal(pose, one) for one in usual))
            return [View(pose, rarity=_RARE_POSE) for pose in rare]
        if best.log_odds < _WORTH_STRAIGHTENING:
            return []
        # Round twins were taught at any turn, and what is hidden may be all that tells them apart.
        turns = TURNS if self.gallery.is_round and self.patch.cover else TURNS[:1]
        count, least = _MOST_STRAIGHTENERS if best.log_odds < _UNSETTLED_BELOW else 1, best.log_odds - _OTHER_TURN
        turned = [one for one in self.guesses[count:] if one.exemplar is best.exemplar and one.log_odds > least]
        for guess in (*self.guesses[:count], *turned):
            aligner = self.gallery.aligner(guess.exemplar, self.patch, guess.pose)
            pose, drift = aligner.align(self.patch, guess.pose)
            if np.abs(drift).max() > _OFF:
                views += [View(pose @ QUARTERS[guess.quarter] @ turn, drift) for turn in turns]
        return views


def ranked(
    gallery: Gallery[Label], patches: Sequence[Patch], views: Sequence[Sequence[View]], cast: Array
) -> list[Ranked[Label]]:
    """`cast` is the lamp's colour."""
    balance = np.diag(cast.min() / cast)
    faces = [
        cv2.transform(patch.face(view.pose), balance)
        for patch, some in zip(patches, views, strict=True)
        for view in some
    ]
    seen, results, first = ranking.features(faces), [], 0
    for patch, some in zip(patches, views, strict=True):
        visible = None if patch.cover is None else np.stack([_visible_cells(patch, view.pose) for view in some], 1)
        odds = ranking.log_odds(seen[:, first : (first := first + len(some))], gallery.features, visible)
        odds -= np.array([view.rarity for view in some], np.float32)[:, None]
        results.append(Ranked(gallery, patch, some, odds.reshape(len(some), -1, len(QUARTERS)).transpose(1, 2, 0)))
    return results


def straightened(pieces: Sequence[Ranked[Label]], cast: Array) -> list[Ranked[Label]]:
    """An outline that is off hides what tells twins apart. Any of them corrects it, and all are ranked from there."""
    results = list(pieces)
    if more := {i: views for i, piece in enumerate(pieces) if (views := piece.straighter_views())}:
        again = ranked(pieces[0].gallery, [pieces[i].patch for i in more], list(more.values()), cast)
        for i, new in zip(more, again, strict=True):
            views, log_odds = [*pieces[i].views, *new.views], np.dstack([pieces[i].log_odds, new.log_odds])
            results[i] = replace(new, views=views, log_odds=log_odds)
    return results


def _visible_cells(patch: Patch, pose: Homography) -> Array:
    visible = patch.visible(pose, 2 * ranking.CELLS)
    assert visible is not None
    return cv2.resize(visible, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA).ravel() ** 2
