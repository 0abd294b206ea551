"""The few taught pictures that a piece may be, each aligned with it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Generic

import cv2
import numpy as np

from referee.arrays import Array, Homography
from referee.vision.naming import ranking
from referee.vision.naming.gallery import QUARTERS, TURNS, Exemplar, Gallery
from referee.vision.naming.odds import Label
from referee.vision.naming.patch import FACE_PX, Patch, face_mask, sample

MOST_CANDIDATES = 10
_MOST_GUESSES, _MOST_OFFERED = 48, 12  # pictures and turns: that may be rivals, and whose labels a person is shown
# In the ranker's log odds:
HOPELESS_BELOW = -6.0  # backs and cloth, which are not worth a fit
_POOR_OUTLINE = 4.0  # what it costs the right picture; so a corrected view also has this head start
_CLEAR_FROM = 7.0  # one picture of a label without rivals is enough
_RIVAL_WITHIN = 7.5  # of the best; the ranker may overlook a faint detail
_SECOND_WITHIN = 2.5  # of the best, for another turn or picture of a label that is listed already
_RARE_POSE = 3.5  # of a symbol against its face's corners, as on a sticker; a wrong one would fit at some turn or size
_OFF = 0.5  # standard deviations of an outline's error; the ranker forgives less
_UNSEEN = 0.04  # of a face, within a wide rim; a poor outline leaves out less, and a cover more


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

    def light(self, patch: Patch) -> Array:
        """The seen face's mean over the taught one's, in blue, green and red."""
        seen, taught = (np.array(cv2.mean(one.around[18:-18, 18:-18])[:3]) for one in (patch, self.exemplar.patch))
        return (seen + 10) / (taught + 10)  # a channel that is nearly black says little


@dataclass(frozen=True, eq=False)
class Ranked(Generic[Label]):
    """One piece against all taught pictures."""

    gallery: Gallery[Label]
    patch: Patch
    views: Sequence[View]
    log_odds: Array  # by view, and by exemplar and quarter turn

    @cached_property
    def _order(self) -> list[tuple[int, float]]:
        best = self.log_odds.max(0)
        order = np.argsort(-best)[:_MOST_GUESSES]
        return list(zip(order.tolist(), best[order].tolist(), strict=True))

    @cached_property
    def rivals(self) -> list[Guess[Label]]:
        """The pictures and turns that may be the right one, the likeliest first.

        Pictures confirmed at the table score higher because they share the camera, so the box's own set the bar.
        """
        exemplars, head_starts = self.gallery.exemplars, [_POOR_OUTLINE * view.drift.any() for view in self.views]
        own = next((odds for i, odds in self._order if not exemplars[i // 4].source), self._order[0][1])
        return [
            Guess(exemplars[i // 4], self.views[int((self.log_odds[:, i] + head_starts).argmax())], i % 4, odds)
            for i, odds in self._order
            if odds > own - _RIVAL_WITHIN
        ]

    @property
    def best(self) -> Guess[Label]:
        return self.rivals[0]

    @cached_property
    def labels(self) -> list[Label]:
        return list(dict.fromkeys(self.gallery.exemplars[i // 4].label for i, _ in self._order[:_MOST_OFFERED]))

    @cached_property
    def is_clear(self) -> bool:
        is_alone = all(one.exemplar.label == self.best.exemplar.label for one in self.rivals)
        return is_alone and self.best.log_odds > _CLEAR_FROM and not (self.best.exemplar.source or self.patch.cover)

    def shortlist(self) -> list[Guess[Label]]:
        """Each rival label's likeliest picture, then other turns and pictures that are nearly the best."""
        if self.is_clear or self.best.log_odds < HOPELESS_BELOW:
            return [self.best] * self.is_clear
        firsts = {(one.exemplar.label, not one.exemplar.source): one for one in reversed(self.rivals)}.values()
        # A cover may hide which way up a tile lies. A twin that alone was fitted at the right turn would win by that.
        seconds = self.rivals if self.patch.cover else self.rivals[:3]
        near = (one for one in seconds if one.log_odds > self.best.log_odds - _SECOND_WITHIN)
        listed = {id(one): one for one in (*sorted(firsts, key=lambda one: -one.log_odds), *near)}
        return list(listed.values())[:MOST_CANDIDATES]

    def aligned(self, guess: Guess[Label]) -> tuple[Homography, Array]:
        """The pose at which the picture lies on the piece, and its drift from the outline."""
        start = guess.pose
        pose, drift = self.gallery.aligner(guess.exemplar, self.patch, start).align(self.patch, start)
        return pose, np.hypot(guess.view.drift, drift)

    def corrected(self) -> tuple[Patch, list[View]]:
        """Further views to rank it from, and its patch with any cover that these bring to light."""
        gallery, patch, best = self.gallery, self.patch, self.best
        if self.is_clear or best.log_odds < HOPELESS_BELOW - _POOR_OUTLINE:
            return patch, []
        if gallery.are_symbols:  # it is simple enough to be bent into another, so it is only turned and scaled
            return patch, [View(pose, rarity=_RARE_POSE) for pose in gallery.all_poses[len(self.views) :]]
        # Any twin corrects the outline as well as the right one, but a picture at a wrong turn does not.
        turns = {one.quarter: one for one in reversed(self.rivals) if one.log_odds > best.log_odds - _POOR_OUTLINE}
        seeds = [best] if best.log_odds > _CLEAR_FROM else sorted(turns.values(), key=lambda one: -one.log_odds)[:3]
        views = [View(pose @ QUARTERS[one.quarter], drift) for one in seeds for pose, drift in [self.aligned(one)]]
        if patch.beside:
            inner = face_mask(16, gallery.is_round, 0.15)
            if np.vdot(patch.beside.within(patch.frame @ views[0].pose, 16) > 0.5, inner) > _UNSEEN * inner.sum():
                patch = replace(patch, cover=patch.beside)
        # Round twins were taught at any turn, and what is hidden may be all that tells them apart.
        spins = TURNS if gallery.is_round and patch.cover else TURNS[:1]
        moved = (view for view in views if view.drift.max() > _OFF or patch is not self.patch)
        return patch, [View(view.pose @ spin, view.drift) for view in moved for spin in spins]


def ranked(
    gallery: Gallery[Label], patches: Sequence[Patch], views: Sequence[Sequence[View]], light: Array
) -> list[Ranked[Label]]:
    balance = np.diag(light.min() / light)
    arounds = [cv2.transform(patch.around, balance) for patch in patches]
    faces = [sample(around, view.pose, FACE_PX) for around, some in zip(arounds, views, strict=True) for view in some]
    seen, results, first = ranking.features(faces), [], 0
    for patch, some in zip(patches, views, strict=True):
        visible = None if patch.cover is None else np.stack([_visible_cells(patch, view.pose) for view in some], 1)
        odds = ranking.log_odds(seen[:, first : (first := first + len(some))], gallery.features, visible)
        results.append(Ranked(gallery, patch, some, odds - np.array([[view.rarity] for view in some], np.float32)))
    return results


def ranked_again(pieces: Sequence[Ranked[Label]], light: Array) -> list[Ranked[Label]]:
    """A poor outline hides what tells twins apart. The likeliest picture corrects it, and all are ranked from there."""
    more = {piece: (patch, views) for piece in pieces for patch, views in [piece.corrected()] if views}
    patches, views = [patch for patch, _ in more.values()], [some for _, some in more.values()]
    again = ranked(pieces[0].gallery, patches, views, light) if more else []
    merged = {
        old: replace(new, views=[*old.views, *new.views], log_odds=np.vstack([old.log_odds, new.log_odds]))
        for old, new in zip(more, again, strict=True)
    }
    return [merged.get(piece, piece) for piece in pieces]


def _visible_cells(patch: Patch, pose: Homography) -> Array:
    visible = patch.visible(pose, 2 * ranking.CELLS)
    assert visible is not None
    return cv2.resize(visible, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA).ravel() ** 2
