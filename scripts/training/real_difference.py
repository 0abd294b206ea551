"""Where a piece really differs from a taught picture, going by their artwork with no camera in between."""

from __future__ import annotations

import cv2
import numpy as np

from referee.arrays import Array, Homography
from referee.imaging.pyramid import unit_from_pixels, warped
from referee.vision.naming.candidates import Candidate
from referee.vision.naming.patch import FACE_PX, TO_OPPONENT, contrast
from referee.vision.naming.trial import Trial
from scripts.synth.sheets import Sheet, Shown

SAME, DIFFERENT, NEITHER = 0, 1, 2
_CELLS = 12
_ASKEW = 0.3  # half sides by which the right picture may lie off, and still be the same
_PIXELS = unit_from_pixels(FACE_PX)


def real_difference(
    play: Sheet, candidate: Candidate[object], trial: Trial[object], truth: Shown, taught: Shown
) -> Array | None:
    """None where it cannot be said: the right picture lying askew, or a wrong one that differs nowhere."""
    frame = candidate.patch.frame @ candidate.pose
    distance, least = _distance(candidate, truth, taught)
    owner = cv2.warpPerspective(
        play.owner, frame @ _PIXELS, (FACE_PX, FACE_PX), flags=cv2.INTER_NEAREST | cv2.WARP_INVERSE_MAP
    )
    hidden = _cells((owner > len(play.pieces)) * candidate.mask)
    if truth.label == taught.label:
        if lies_askew(candidate, truth, taught):
            return None
        distance[:] = 0
    elif distance.max() < least:
        return None
    # Only what the fit has left of a difference can be seen.
    left = np.linalg.norm(_cells(trial.spots), axis=2) * ((distance > least) | (hidden > 0.8))
    is_same = (distance < least / 3) & (hidden < 0.05)
    return np.where(left > 0.5 * left.max(), DIFFERENT, np.where(is_same, SAME, NEITHER)).astype(np.uint8)


def lies_askew(candidate: Candidate[object], truth: Shown, taught: Shown) -> bool:
    """Whether it is the right picture, but so far off its place or turn that it shows something else there."""
    if truth.label != taught.label:
        return False
    one = np.linalg.solve(truth.frame, candidate.patch.frame @ candidate.pose)
    other = np.linalg.solve(taught.frame, candidate.exemplar.patch.frame)
    if np.abs(one / one[2, 2] - other / other[2, 2]).max() < _ASKEW:
        return False
    distance, least = _distance(candidate, truth, taught)
    return bool(distance.max() > 3 * least)


def _distance(candidate: Candidate[object], truth: Shown, taught: Shown) -> tuple[Array, float]:
    """Between the two artworks in each cell, and the distance from which a cell differs."""
    art = _artwork(truth, candidate.patch.frame @ candidate.pose)
    apart = cv2.blur(art - _artwork(taught, candidate.exemplar.patch.frame), (3, 3)) * candidate.mask[..., None]
    return np.linalg.norm(_cells(apart), axis=2), 0.025 + 0.25 * contrast(art)


def _artwork(piece: Shown, frame: Homography) -> Array:
    art = cv2.resize(piece.art, (FACE_PX, FACE_PX), interpolation=cv2.INTER_AREA)
    to_art = np.linalg.solve(piece.frame @ _PIXELS, frame @ _PIXELS)
    return cv2.transform(warped(art, to_art, FACE_PX, cv2.BORDER_REPLICATE).astype(np.float32), TO_OPPONENT / 255)


def _cells(plane: Array) -> Array:
    return cv2.resize(plane, (_CELLS, _CELLS), interpolation=cv2.INTER_AREA)
