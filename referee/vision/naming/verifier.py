"""Fitting each piece's candidates to it, and judging the fits."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Generic

import cv2
import numpy as np

from referee.arrays import Array, Homography, Image, Mask
from referee.imaging import nets
from referee.imaging.outline import Outline
from referee.vision.naming.gallery import INSET
from referee.vision.naming.lighting import Lighting, agreed
from referee.vision.naming.odds import Label
from referee.vision.naming.patch import FACE_PX, UNMOVED, blur, face_mask, sample
from referee.vision.naming.shortlist import Guess, Ranked
from referee.vision.naming.symbol import symbol_picture
from referee.vision.naming.template_fit import SMOOTHING_PX, Pairs

# What the network is told of a candidate, beside its pictures.
CUES = (
    "rank",
    "is symbol",
    "is added",
    "seen pixel, short",
    "seen pixel, long",
    "taught pixel",
    "drift in place",
    "drift in shape",
    "voters",
    "usual cost",
    "cost",
    "contrast",
    "gain",
    "strain",
    "colour strain",
)
FACE_PLANES, ERROR_PLANES = [0, 1, 2, 9], slice(3, 9)  # of `Pairs.pictures`
_STRONGEST = 4.0  # of their values; a byte in the training samples holds no more
_FEWEST_FOR_USUAL = 3  # voters
_MARGIN = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (5, 5))  # it widens an edge by the inset
# The first candidate gives the shared frame. Without this shift it alone would escape the blur of resampling.
_SHIFT = Outline(np.full(2, 0.5 / FACE_PX), np.eye(2)).matrix


@dataclass(frozen=True)
class Candidate(Generic[Label]):
    piece: int  # its number in the batch
    guess: Guess[Label]
    pose: Homography
    drift: Array


@dataclass(frozen=True)
class Evidence:
    """The network's inputs, one row for each candidate."""

    pictures: Array  # see `Pairs.pictures`; the candidates of a piece share one frame
    cues: Array
    pieces: Array  # the number of its piece
    symbols: list[Image]  # for the symbol network; none for tiles

    def judged(self) -> tuple[Array, Array]:
        """Each candidate's score among its rivals, and the log odds that the piece shows it and no untaught picture.

        Beating every rival proves nothing: an untaught five is far more like a three than like any other face.
        """
        face, errors = (self.pictures[:, some].clip(-_STRONGEST, _STRONGEST) for some in (FACE_PLANES, ERROR_PLANES))
        scores, log_odds = nets.run("verifier", face, errors=errors, cues=self.cues, pieces=self.pieces).T.astype(float)
        return (scores + nets.run("symbol", np.stack(self.symbols))) / 2 if self.symbols else scores, log_odds


def evidence_of(
    pieces: Sequence[Ranked[Label]], candidates: Sequence[Candidate[Label]], lightings: dict[str | None, Lighting]
) -> Evidence:
    """Candidates come piece by piece. `lightings` gains what they say about the picture."""
    gallery, numbers = pieces[0].gallery, np.array([one.piece for one in candidates])
    frames = {one.piece: (UNMOVED if gallery.are_symbols else one.pose) @ _SHIFT for one in reversed(candidates)}
    faces = {number: _seen(pieces[number], frame) for number, frame in frames.items()}
    pictures = np.empty((len(candidates), 10, FACE_PX, FACE_PX), np.float32)
    cues = np.empty((len(candidates), len(CUES)), np.float32)
    symbols: dict[int, Image] = {}
    sources = [one.guess.exemplar.source for one in candidates]
    for source in dict.fromkeys(sources):
        rows = [i for i, one in enumerate(sources) if one == source]
        some = [candidates[i] for i in rows]
        taught = [
            sample(gallery.prepared(one.guess.exemplar).picture, cv2.invert(one.pose)[1] @ frames[one.piece], FACE_PX)
            for one in some
        ]
        seen, masks, seen_px = map(np.stack, zip(*(faces[one.piece] for one in some), strict=True))
        taught_px = np.array([[one.guess.exemplar.patch.pixel_size().max()] for one in some])
        pairs = Pairs(
            [cv2.cvtColor(face, cv2.COLOR_BGRA2BGR) for face in taught],
            seen,
            masks * np.stack([face[..., 3] for face in taught]),
            np.sqrt(np.maximum(seen_px**2 - taught_px**2, 0)),
            gallery.has_round_faces,
        )
        ranks, drifts = np.array([one.guess.log_odds for one in some]), np.square([one.drift for one in some])
        rough = lightings.get(source) or Lighting.measured([one.guess.light(pieces[one.piece].patch) for one in some])
        lighting, response = agreed(pairs, numbers[rows], ranks > 0, rough)
        lightings[source], fits, voters = lighting, pairs.fit(response), len(lighting.costs)
        pictures[rows] = pairs.pictures(fits, response)
        for i, row in enumerate(rows if gallery.are_symbols else ()):
            fitted, one = pictures[row].copy(), candidates[row]
            fitted[:-1] *= float(pairs.units[i])
            symbols[row] = symbol_picture(fitted, pairs.contrast[i], seen_px[i].max(), one.guess.exemplar, one.pose)
        cues[rows] = np.stack(
            np.broadcast_arrays(
                ranks / 8,
                gallery.are_symbols,
                source is not None,
                *np.log([seen_px.min(1), seen_px.max(1), taught_px[:, 0]]),
                *np.log1p([drifts[:, :4].sum(1), drifts[:, 4:].sum(1)]),
                np.log1p(min(voters, 16)),
                _level(np.median(lighting.costs)) if voters >= _FEWEST_FOR_USUAL else 0,
                _level(fits.cost),
                np.log(pairs.contrast + 0.04) + 2,
                *np.log1p([(np.log(fits.gain) / 0.3) ** 2, fits.strain, fits.colour_strain]),
            ),
            1,
        )
    return Evidence(pictures, cues, numbers.astype(np.int64), [symbols[row] for row in sorted(symbols)])


def _level(cost: Array | np.floating) -> Array:
    return np.log(np.asarray(cost) + 0.002) + 3


def _seen(piece: Ranked[Label], pose: Homography) -> tuple[Array, Mask, Array]:
    """The face by channel, the part of it that is the piece's own, and the size of the picture's pixels on it."""
    patch, mask = piece.patch, face_mask(FACE_PX, piece.gallery.has_round_faces, INSET)
    if unseen := patch.beside or patch.cover:
        mask = mask * (1 - cv2.dilate(np.clip(4 * unseen.within(patch.frame @ pose, FACE_PX) - 1.5, 0, 1), _MARGIN))
    face = blur(patch.face(pose) / np.float32(255), SMOOTHING_PX, SMOOTHING_PX)
    return face.transpose(2, 0, 1), mask, patch.pixel_size(pose)
