"""The few taught pictures that a piece may be, each aligned and compared with it."""

from __future__ import annotations

from dataclasses import replace
from typing import Generic

import cv2
import numpy as np

from referee.arrays import Array, Homography, Mask
from referee.vision.naming.gallery import QUARTERS, Label
from referee.vision.naming.guessing import Guess, Ranked, View
from referee.vision.naming.patch import FACE_PX, FROM_OPPONENT, TO_OPPONENT, UNMOVED, blur, face_mask, sample
from referee.vision.naming.template_fit import SMOOTHING_PX, Comparison

MOST_CANDIDATES = 10
# In the ranker's log odds:
_NEAR_THE_BEST = 3.0  # for any picture of a label but its likeliest
_SECOND_WITHIN = 2.0  # below a label's likeliest picture
_VOTES_FROM = 0.0
_MOST_SECONDS = {False: 1, True: 3}  # of a label: a tile's half turn, and all turns of a blurred symbol
_RIM_PX, _BETTER_LIE = 6, 0.02  # of a face, left out of its likeness; and a gain in likeness that is no noise
_INSET = 0.08  # half sides of the rim that are not compared
_DEEPEST_EDGE = 0.22  # half sides; so much of a rim can hide no whole gem
_MARGIN = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (5, 5))  # it widens an edge by the inset


def may_vote(log_odds: float) -> bool:
    """Whether a piece is so likely a taught one that it may speak for its picture."""
    return log_odds > _VOTES_FROM


def contenders(piece: Ranked[Label]) -> list[Guess[Label]]:
    """Each rival's likeliest picture, then those of its others that are nearly as likely."""
    best = piece.guesses[0]
    if not best.is_hopeful or piece.is_plain:
        return [best] * best.is_hopeful
    rivals: dict[tuple[Label, bool], list[Guess[Label]]] = {}
    for guess in piece.guesses:
        key = (guess.exemplar.label, guess.exemplar.source is None)
        if key not in rivals:
            # The box's own picture is always tried: it tells the response, by which all its rivals are judged.
            if piece.is_rival(guess) or key == (best.exemplar.label, True):
                rivals[key] = [guess]
        elif guess.log_odds > max(best.log_odds - _NEAR_THE_BEST, rivals[key][0].log_odds - _SECOND_WITHIN):
            rivals[key].append(guess)
    seconds = [one for some in rivals.values() for one in some[1 : 1 + _MOST_SECONDS[piece.gallery.are_symbols]]]
    return [*(some[0] for some in rivals.values()), *sorted(seconds, key=lambda one: -one.log_odds)]


def _within_its_edge(beside: Mask, is_round: bool) -> Mask:
    """A picture that was taught too large reaches onto the table, and a neighbour may lie on a tile's rim."""
    edge = cv2.dilate(np.clip(4 * beside - 1.5, 0, 1), _MARGIN)
    return np.maximum(1 - edge, face_mask(FACE_PX, is_round, _DEEPEST_EDGE))


class Candidate(Generic[Label]):
    def __init__(self, piece: Ranked[Label], guess: Guess[Label]) -> None:
        gallery, patch = piece.gallery, piece.patch
        self.guess, self.patch, self.exemplar, self._is_round = guess, patch, guess.exemplar, gallery.has_round_faces
        self.is_symbol = gallery.are_symbols
        self.pose, drift = gallery.aligner(self.exemplar, patch, guess.pose).align(patch, guess.pose)
        self.drift = np.hypot(guess.view.drift, drift)
        self.taught, self._seen = gallery.prepared(self.exemplar).face, sample(patch.colours, self.pose, FACE_PX)
        self.mask = face_mask(FACE_PX, self._is_round, _INSET)
        if (visible := patch.visible(self.pose, FACE_PX)) is not None:
            self.mask = self.mask * visible
        if patch.beside:
            beside = patch.beside.on_face(patch.frame @ self.pose, FACE_PX)
            self.mask = self.mask * _within_its_edge(beside, self._is_round)

    def compare(self, light: Array) -> Comparison:
        seen = blur(cv2.transform(self._seen, TO_OPPONENT / light @ FROM_OPPONENT), SMOOTHING_PX, SMOOTHING_PX)
        coarser = self.patch.pixel_size(self.pose) ** 2 - self.exemplar.patch.pixel_size(UNMOVED) ** 2
        return Comparison(self.taught, seen, self.mask, self._is_round, np.sqrt(np.maximum(coarser, 0)))

    def likeness(self, pose: Homography) -> float:
        """The correlation of the two faces, if the taught one lay so."""
        inner = np.s_[_RIM_PX:-_RIM_PX, _RIM_PX:-_RIM_PX]
        seen = self._seen if pose is self.pose else sample(self.patch.colours, pose, FACE_PX)
        one, other = (face[inner] - np.array(cv2.mean(face[inner])[:3], np.float32) for face in (seen, self.taught))
        return float(np.vdot(one, other) / np.sqrt(np.vdot(one, one) * np.vdot(other, other) + 1e-12))


def candidates(piece: Ranked[Label]) -> list[Candidate[Label]]:
    """A symbol gets the chance to lie as the best lying one does, or another could win by its size alone."""
    aligned = [Candidate(piece, guess) for guess in contenders(piece)[:MOST_CANDIDATES]]
    if len(aligned) < 2 or not piece.gallery.are_symbols:
        return aligned
    likenesses = [one.likeness(one.pose) for one in aligned]
    leader = aligned[int(np.argmax(likenesses))]
    view = View(leader.pose @ QUARTERS[leader.guess.quarter], leader.drift)
    for i, one in enumerate(aligned):
        guess = replace(one.guess, view=view)
        if likenesses[i] < max(likenesses) - _BETTER_LIE and one.likeness(guess.pose) > likenesses[i] + _BETTER_LIE:
            aligned[i] = Candidate(piece, guess)
    return aligned
