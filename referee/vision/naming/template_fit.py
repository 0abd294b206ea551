"""A taught picture as a model of how its piece looks under another camera and lamp.

Colour, tone and blur are linear terms, fitted by least squares. All pieces of a picture share most of each term,
so each piece is held near what the others show. What is left over is a real difference.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np

from referee.arrays import Array, Mask
from referee.vision.naming.patch import FACE_PX, FROM_OPPONENT, TO_OPPONENT, blur, contrast, grid, rim

SMOOTHING_PX = 0.7  # of the face; it evens out resampling and sharpening
_LENS_PX = 0.75  # the blur of a usual lens, in the picture's pixels
# The residual that is worth one standard deviation of a term: the errors of the model grow with the face's contrast.
_NOISE, _NOISE_PER_CONTRAST = 0.04, 0.8
_BLANK = 0.12  # the contrast that a blank face counts for, or the fit would repaint it to be rid of its glints

# The planes of which a prediction is mixed.
_FACE, _HUMP, _ESS, _ACROSS, _DOWN, _SMEAR, _INK = (slice(first, first + 3) for first in range(0, 21, 3))
_XX, _YY, _XY, _ONE, _X, _Y, _BOW_X, _BOW_Y, _RIM, _RIM_X, _RIM_Y, _RIM_SIDES = range(21, 33)
_PLANES = 33
_GREY, _RED, _BLUE = _SAME = np.eye(3)
_WARM, _GREEN = np.array([-1, 0, 1]), np.array([-0.5, 1, -0.5])

# Name, planes, their mix into opponent colours, and the standard deviation between pictures and between pieces.
_TERMS: list[tuple[str, slice | int, Array, float, float]] = [
    ("gain", _FACE, _SAME, 0, 10),
    ("haze", _ONE, _GREY, 0.15, 0.25),
    ("warmth", _FACE, TO_OPPONENT * _WARM @ FROM_OPPONENT, 0.2, 0.045),
    ("green cast", _FACE, TO_OPPONENT * _GREEN @ FROM_OPPONENT, 0.07, 0.025),
    ("saturation", _FACE, np.diag([0, 1, 1]), 0.35, 0.1),
    ("red against blue saturation", _FACE, np.diag([0, 1, -1]), 0.09, 0.025),
    ("blue into red", _FACE, np.outer(_RED, _BLUE), 0.1, 0.025),
    ("red into blue", _FACE, np.outer(_BLUE, _RED), 0.1, 0.025),
    ("red into brightness", _FACE, np.outer(_GREY, _RED), 0.15, 0.05),
    ("blue into brightness", _FACE, np.outer(_GREY, _BLUE), 0.15, 0.05),
    ("red haze", _ONE, _RED, 0.04, 0.008),
    ("blue haze", _ONE, _BLUE, 0.06, 0.012),
    ("gamma", _HUMP, TO_OPPONENT, 0.6, 0.2),
    ("warm gamma", _HUMP, TO_OPPONENT * _WARM, 0.25, 0.02),
    ("contrast curve", _ESS, TO_OPPONENT, 0.9, 0.15),
    ("light across", _ACROSS, _SAME, 0, 0.15),
    ("light down", _DOWN, _SAME, 0, 0.15),
    ("glare across", _X, _GREY, 0, 0.08),
    ("glare down", _Y, _GREY, 0, 0.08),
    ("shade in the middle, across", _BOW_X, _GREY, 0, 0.05),
    ("shade in the middle, down", _BOW_Y, _GREY, 0, 0.05),
    ("weight of dark lines", _INK, _SAME, 0.25, 0.08),
    ("blur across", _XX, _GREY, 0.4, 0.4),
    ("blur down", _YY, _GREY, 0.4, 0.4),
    ("blur aslant", _XY, _GREY, 0, 0.6),
    ("wide blur", _SMEAR, np.diag([1, 0, 0]), 0.4, 0.25),
    ("colour smear", _SMEAR, np.diag([0, 1, 1]), 0.7, 0.25),
    ("table's brightness", _RIM, _GREY, 0, 0.4),
    ("table on the left or right", _RIM_X, _GREY, 0, 0.4),
    ("table above or below", _RIM_Y, _GREY, 0, 0.4),
    ("table on two sides", _RIM_SIDES, _GREY, 0, 0.4),
    ("table's red", _RIM, _RED, 0, 0.15),
    ("table's blue", _RIM, _BLUE, 0, 0.15),
]
_MIXES = np.zeros((len(_TERMS), 3, _PLANES))
for _mix, _term in zip(_MIXES, _TERMS, strict=True):
    _mix[:, _term[1]] = _term[2]
_FLAT_MIXES = _MIXES.reshape(len(_TERMS), -1)
_SHARED, _OWN = (np.array(column, float) ** 2 + 1e-8 for column in list(zip(*_TERMS, strict=True))[3:])
_COLOUR_TERMS = slice(2, 15)
_INNER = slice(FACE_PX // 8, -FACE_PX // 8)  # without the rim, into which the table's colour shines
_OTHER_HUE = 1.0  # radians; more says no more
_GREY_SHARE = 0.02  # of a face's variance; less colour than this is the camera's own


@dataclass(frozen=True)
class Vote:
    """What one piece says about the terms that its picture shares, as a Gaussian in information form."""

    precision: Array
    pull: Array


SAME_CAMERA = Vote(np.diag(1 / _OWN), np.zeros(len(_TERMS)))  # of a piece that looks just as it was taught


@dataclass(frozen=True)
class Response:
    """How a picture differs from the taught ones: the terms to expect of a piece, relative to its gain."""

    mean: Array
    stiffness: Array

    @classmethod
    def of(cls, votes: Sequence[Vote]) -> Response:
        covariance = _inverse(np.diag(1 / _SHARED) + sum(vote.precision for vote in votes))
        mean = covariance @ sum((vote.pull for vote in votes), np.zeros(len(_TERMS)))
        relative = np.eye(len(_TERMS))
        relative[1:, 0] = -mean[1:]
        return cls(mean, relative.T @ _inverse(covariance + np.diag(_OWN)) @ relative)

    def paint(self, bgr: Array) -> Array:
        """How a plain colour comes out."""
        planes = np.zeros(_PLANES)
        planes[_FACE], planes[_ONE] = TO_OPPONENT @ bgr, 1
        planes[_HUMP], planes[_ESS] = _tone_curves(bgr)
        return FROM_OPPONENT @ np.tensordot(np.r_[1, self.mean[1:]], _MIXES, 1) @ planes


@dataclass(frozen=True)
class TemplateFit:
    """Pictures are rows, columns and opponent colours."""

    predicted: Array
    unpainted: Array  # the same in the colours that the other pieces expect
    residual: Array  # zero outside the mask
    mask: Mask
    gain: float
    contrast: float  # of the seen face
    cost: float  # the mean square of the residual, with the price of the strain
    strain: float  # how far the terms had to leave what was expected, in squared standard deviations
    colour_strain: float  # the part of that which changes colours
    hue_shift: float  # in radians, from the expected colours to the seen ones; less where the face has little colour
    colour_gap: float  # between the same two, from 0 to 1; it also grows where one is grey and the other is not


class Comparison:
    """One taught face and one seen face, aligned, with the sums that a fit under any response needs."""

    def __init__(self, taught: Array, seen: Array, mask: Mask, is_round: bool, pixel_size: Array) -> None:
        """`pixel_size` is by how much the seen face is coarser, across and down, in pixels of the face."""
        self._planes, self._seen, self._mask = _planes_of(taught, is_round, pixel_size), seen, mask
        self._contrast = contrast(seen)
        self._variance = (_NOISE + _NOISE_PER_CONTRAST * max(self._contrast, _BLANK - contrast(taught))) ** 2
        weighted = self._planes * mask.ravel()
        self._gram = (_MIXES @ (weighted @ self._planes.T)).reshape(len(_TERMS), -1) @ _FLAT_MIXES.T
        self._moments = _FLAT_MIXES @ (weighted @ seen.reshape(-1, 3)).T.ravel()

    def fit(self, response: Response) -> TemplateFit:
        terms = cv2.solve(
            self._gram + self._variance * response.stiffness, self._moments[:, None], flags=cv2.DECOMP_CHOLESKY
        )[1][:, 0]
        predicted = self._mixed(terms)
        residual = (self._seen - predicted) * cv2.merge([self._mask] * 3)
        gain = max(float(terms[0]), 0.1)
        strains = terms * (response.stiffness @ terms)
        cost = (float(np.vdot(residual, residual)) + self._variance * strains.sum()) / (float(self._mask.sum()) + 1)
        strain, colour_strain = strains.sum() / gain**2, abs(strains[_COLOUR_TERMS]).sum() / gain**2
        terms[_COLOUR_TERMS] = gain * response.mean[_COLOUR_TERMS]
        errors = self._colour_errors(unpainted := self._mixed(terms))
        return TemplateFit(
            predicted, unpainted, residual, self._mask, gain, self._contrast, cost, strain, colour_strain, *errors
        )

    def _mixed(self, terms: Array) -> Array:
        mix = (terms @ _FLAT_MIXES).reshape(3, -1).astype(np.float32)
        return (self._planes.T @ mix.T).reshape(self._seen.shape)

    def _colour_errors(self, unpainted: Array) -> tuple[float, float]:
        """A small red symbol is repainted orange or black at little cost, so colours are compared before that."""
        weights = self._mask[_INNER, _INNER].ravel()
        weights = weights / (weights.sum() + 1)
        expected, seen = (face[_INNER, _INNER].reshape(-1, 3) for face in (unpainted, self._seen))
        seen = seen - weights @ seen
        # Colours as complex numbers, whose angle is the hue.
        wanted, shown = expected[:, 1] + 1j * expected[:, 2], seen[:, 1] + 1j * seen[:, 2]
        wanted -= weights @ wanted
        shared, energy = np.vdot(wanted, weights * shown), weights @ np.square(seen).sum(1) + _NOISE**4
        hue_shift = min(abs(np.angle(shared)), _OTHER_HUE) * np.sqrt(abs(shared) / energy)
        both = weights @ (np.abs(wanted) ** 2 + np.abs(shown) ** 2)
        gap = np.sqrt(max(both - 2 * shared.real, 0) / (2 * both + _GREY_SHARE * energy))
        return float(hue_shift), float(gap)

    def vote(self, fit: TemplateFit, trust: float) -> Vote:
        """`trust` runs from 0 to 1. The piece's own share of each term is integrated out."""
        gram = self._gram * (trust / self._variance)
        moments = (self._moments / fit.gain - self._gram[0]) * (trust / self._variance)
        keep = np.eye(len(_TERMS)) - gram @ _inverse(gram + np.diag(1 / _OWN))
        return Vote(keep @ gram, keep @ moments)


def _inverse(matrix: Array) -> Array:
    return cv2.invert(matrix)[1]


def _tone_curves(bgr: Array) -> tuple[Array, Array]:
    hump = bgr * (1 - bgr)
    return hump, hump * (2 * bgr - 1)


def _planes_of(taught: Array, is_round: bool, pixel_size: Array) -> Array:
    across, down = np.hypot(SMOOTHING_PX, np.minimum(_LENS_PX * pixel_size, 5)).tolist()
    soft = blur(taught, across, down)
    planes = _fixed_planes(is_round).copy()
    face = planes[_FACE]
    face[:] = soft.transpose(2, 0, 1)
    planes[_HUMP], planes[_ESS] = _tone_curves((FROM_OPPONENT @ face.reshape(3, -1)).reshape(face.shape))
    planes[_ACROSS], planes[_DOWN] = face * planes[_X], face * planes[_Y]
    planes[_SMEAR] = blur(soft, 0.6 + across, 0.6 + down).transpose(2, 0, 1) - face
    planes[_INK] = (blur(_thinned(taught), across, down) - soft).transpose(2, 0, 1)
    # Scaled by the blur that is there, so that one value of a term suits near and far pieces.
    for plane, order, size in ((_XX, (2, 0), across**2), (_YY, (0, 2), down**2), (_XY, (1, 1), across * down)):
        planes[plane] = cv2.Sobel(face[0], cv2.CV_32F, *order, ksize=3, scale=size / 8)
    return planes.reshape(_PLANES, -1)


def _thinned(face: Array) -> Array:
    """Where light has eaten a pixel's width into all that is dark."""
    bgr = cv2.dilate(cv2.transform(face, FROM_OPPONENT), cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3)))
    return cv2.transform(bgr, TO_OPPONENT)


@cache
def _fixed_planes(is_round: bool) -> Array:
    planes = np.ones((_PLANES, FACE_PX, FACE_PX), np.float32)
    planes[_X], planes[_Y] = grid(FACE_PX)
    planes[_BOW_X], planes[_BOW_Y] = planes[_X] ** 2 - 1 / 3, planes[_Y] ** 2 - 1 / 3
    planes[_RIM] = rim(FACE_PX, is_round)
    planes[_RIM_X:] = planes[_RIM] * np.stack([planes[_X], planes[_Y], planes[_X] ** 2 - planes[_Y] ** 2])
    return planes
