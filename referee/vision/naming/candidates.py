"""The few taught pictures that a piece may be, each aligned and compared with it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Generic

import cv2
import numpy as np

from referee.arrays import Array, Homography
from referee.imaging.outline import Outline
from referee.vision.naming import ranking
from referee.vision.naming.alignment import Aligner
from referee.vision.naming.gallery import QUARTERS, Exemplar, Gallery, Label
from referee.vision.naming.patch import FACE_PX, FROM_OPPONENT, TO_OPPONENT, UNMOVED, Patch, blur, face_mask, sample
from referee.vision.naming.template_fit import SMOOTHING_PX, Comparison

MOST_CANDIDATES = 10
_RIVAL_WITHIN = 6.0  # log odds below the best; the ranker is hardly ever further off
_SECOND_WITHIN = 2.0  # log odds below a label's likeliest picture
_PLAINLY = 7.0  # log odds from which one picture of a label without rivals is enough
_HOPELESS_BELOW = -4.0  # log odds; backs and cloth, which are not worth a fit
_VOTES_FROM = 0.0  # log odds
_INSET = 0.08  # half sides of the rim that are not compared


@dataclass(frozen=True)
class Guess(Generic[Label]):
    exemplar: Exemplar[Label]
    pose: Homography
    log_odds: float

    @property
    def is_hopeful(self) -> bool:
        return self.log_odds > _HOPELESS_BELOW

    def light(self, patch: Patch) -> Array:
        """The seen face's mean over the taught one's, in blue, green and red."""
        seen, taught = (
            np.array(cv2.mean(face[6:-6, 6:-6])[:3]) for face in (patch.face(self.pose), self.exemplar.patch.face())
        )
        return (seen + 10) / (taught + 10)  # a channel that is nearly black says little


def guesses(
    gallery: Gallery[Label], patches: Sequence[Patch], outlines: Sequence[Outline], cast: Array
) -> list[list[Guess[Label]]]:
    """For each piece, the likeliest exemplars at their likeliest poses, best first. `cast` is the lamp's colour."""
    views = [gallery.views(outline) for outline in outlines]
    shown = [(patch, pose) for patch, poses in zip(patches, views, strict=True) for pose in poses]
    balance = np.diag(cast.min() / cast)
    seen, ranked, first = ranking.features([cv2.transform(patch.face(pose), balance) for patch, pose in shown]), [], 0
    for patch, poses in zip(patches, views, strict=True):
        visible = None if patch.cover is None else np.stack([_visible_cells(patch, pose) for pose in poses], 1)
        odds = ranking.log_odds(seen[:, first : (first := first + len(poses))], gallery.features, visible)
        odds = odds.reshape(len(poses), -1, 4).transpose(1, 2, 0)  # exemplar, quarter, view
        best, view = odds.max(2), odds.argmax(2)
        order = zip(*np.unravel_index(np.argsort(-best, None)[: 4 * MOST_CANDIDATES], best.shape), strict=True)
        ranked.append(
            [Guess(gallery.exemplars[e], poses[view[e, q]] @ QUARTERS[-q], float(best[e, q])) for e, q in order]
        )
    return ranked


def _visible_cells(patch: Patch, pose: Homography) -> Array:
    visible = patch.visible(pose, 2 * ranking.CELLS)
    assert visible is not None
    return cv2.resize(visible, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA).ravel() ** 2


def may_vote(log_odds: float) -> bool:
    """Whether a piece is so likely a taught one that it may speak for its picture."""
    return log_odds > _VOTES_FROM


def shortlist(ranked: Sequence[Guess[Label]]) -> list[Guess[Label]]:
    """Each rival's likeliest picture; and, as room allows, its next if that is nearly as likely, often a half turn."""
    best = ranked[0]
    firsts: dict[tuple[Label, bool], Guess[Label]] = {}
    seconds: dict[tuple[Label, bool], Guess[Label]] = {}
    for guess in ranked if best.is_hopeful else ():
        key = (guess.exemplar.label, guess.exemplar.source is None)
        if key not in firsts:
            # The box's own picture is always tried: it tells the response, by which all its rivals are judged.
            if guess.log_odds > best.log_odds - _RIVAL_WITHIN or key == (best.exemplar.label, True):
                firsts[key] = guess
        elif guess.log_odds > max(best.log_odds - _RIVAL_WITHIN / 2, firsts[key].log_odds - _SECOND_WITHIN):
            seconds.setdefault(key, guess)
    if len(firsts) == 1 and best.log_odds > _PLAINLY:
        return [best]
    return [*firsts.values(), *seconds.values()][:MOST_CANDIDATES]


class Candidate(Generic[Label]):
    def __init__(self, gallery: Gallery[Label], patch: Patch, guess: Guess[Label]) -> None:
        self.guess, self.patch, self.exemplar = guess, patch, guess.exemplar
        self._is_round = gallery.is_round and not gallery.are_symbols
        prepared = gallery.prepared(self.exemplar, self._is_round)
        visible = patch.visible(guess.pose, FACE_PX)
        aligner = prepared.aligner if visible is None else Aligner(self.exemplar.patch, self._is_round, visible)
        self.pose, self.drift = aligner.align(patch, guess.pose)
        self._taught, self._seen = prepared.face, sample(patch.colours, self.pose, FACE_PX)
        self.mask = face_mask(FACE_PX, self._is_round, _INSET)
        if (visible := patch.visible(self.pose, FACE_PX)) is not None:
            self.mask = self.mask * visible

    def compare(self, light: Array) -> Comparison:
        seen = blur(cv2.transform(self._seen, TO_OPPONENT / light @ FROM_OPPONENT), SMOOTHING_PX, SMOOTHING_PX)
        coarser = self.patch.pixel_size(self.pose) ** 2 - self.exemplar.patch.pixel_size(UNMOVED) ** 2
        return Comparison(self._taught, seen, self.mask, self._is_round, np.sqrt(np.maximum(coarser, 0)))
