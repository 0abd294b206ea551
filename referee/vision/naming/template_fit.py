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

from referee.arrays import Array
from referee.vision.naming.patch import FACE_PX, FROM_OPPONENT, TO_OPPONENT, blur, grid, rim

SMOOTHING_PX = 0.7  # of the face; it evens out resampling and sharpening
_LENS_PX = 0.75  # the blur of a usual lens, in the picture's pixels
# The residual that is worth one standard deviation of a term: the errors of the model grow with the face's contrast.
_NOISE, _NOISE_PER_CONTRAST = 0.04, 0.8
_BLANK = 0.12  # the contrast that a blank face counts for, or the fit would repaint it to be rid of its glints

# The planes of which a prediction is mixed.
_FACE, _HUMP, _ESS, _ACROSS, _DOWN, _SMEAR, _INK = (slice(first, first + 3) for first in range(0, 21, 3))
_XX, _YY, _XY, _ONE, _X, _Y, _BOW_X, _BOW_Y, _RIM, _RIM_X, _RIM_Y, _RIM_SIDES = range(21, 33)
_PLANES, _SEEN = 33, slice(33, 36)  # the seen face is laid beside them
_CROSS = cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3))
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
TERMS = len(_TERMS)
_MIXES = np.zeros((TERMS, 3, _PLANES))  # the planes themselves are blue, green and red
for _mix, (_, _planes, _weights, _shared, _own) in zip(_MIXES, _TERMS, strict=True):
    _mix[:, _planes] = _weights @ TO_OPPONENT if _planes in (_FACE, _ACROSS, _DOWN, _SMEAR, _INK) else _weights
_FLAT_MIXES = _MIXES.reshape(TERMS, -1)
_SHARED, _OWN = (np.array(column, float) ** 2 + 1e-8 for column in list(zip(*_TERMS, strict=True))[3:])
SAME_CAMERA = np.c_[np.diag(1 / _OWN), np.zeros(TERMS)]  # the vote of a piece that looks just as it was taught
_COLOUR_TERMS = slice(2, 15)
_INNER = slice(FACE_PX // 8, -FACE_PX // 8, 2)  # without the rim, into which the table's colour shines


@dataclass(frozen=True)
class Response:
    """How a picture differs from the taught ones: the terms to expect of a piece, relative to its gain.

    It comes from votes. A vote is what one piece says of the shared terms, as a Gaussian in information form: the
    precision matrix, with the information vector as a last column. Votes add up.
    """

    mean: Array
    stiffness: Array

    @classmethod
    def of(cls, votes: Array) -> Response:
        """From one sum of votes, or from a stack of sums."""
        covariance = np.linalg.inv(np.diag(1 / _SHARED) + votes[..., :-1])
        mean = (covariance @ votes[..., -1:])[..., 0]
        relative = np.zeros_like(covariance) + np.eye(TERMS)
        relative[..., 1:, 0] = -mean[..., 1:]
        return cls(mean, relative.mT @ np.linalg.solve(covariance + np.diag(_OWN), relative))

    def paint(self, bgr: Array) -> Array:
        """How plain colours come out, one in each row."""
        planes = np.zeros((len(bgr), _PLANES))
        planes[:, _FACE], planes[:, _ONE], planes[:, _HUMP] = bgr, 1, bgr * (1 - bgr)
        planes[:, _ESS] = planes[:, _HUMP] * (2 * bgr - 1)
        return planes @ (FROM_OPPONENT @ (np.r_[1, self.mean[1:]] @ _FLAT_MIXES).reshape(3, -1)).T


@dataclass(frozen=True)
class Fits:
    """One row for each pair."""

    terms: Array
    gain: Array
    cost: Array  # the mean square of the residual with the price of the strain, relative to the face's contrast
    strain: Array  # how far the terms had to leave what was expected, in squared standard deviations
    colour_strain: Array  # the part of that which changes colours


class Pairs:
    """Taught faces laid over seen ones, with the sums that a fit under any lamp and response needs."""

    def __init__(self, taught: Sequence[Array], seen: Array, masks: Array, coarser: Array, is_round: bool) -> None:
        """Faces are blue, green and red from 0 to 1; `seen` is pair, channel, row, column.

        `coarser` is by how much each seen face is coarser than the taught one, across and down, in its pixels.
        """
        planes = np.empty((len(seen), _SEEN.stop, FACE_PX, FACE_PX), np.float32)
        sigmas = np.hypot(SMOOTHING_PX, np.minimum(_LENS_PX * coarser, 5)).tolist()
        for some, face, (across, down) in zip(planes, taught, sigmas, strict=True):
            _fill(some, face, across, down)
        planes[:, _ONE:_PLANES], planes[:, _SEEN] = _fixed_planes(is_round), seen
        # The faces are smooth, so every second pixel is enough for the sums.
        sparse = (planes[..., ::2, ::2] * (2 * np.sqrt(masks[:, None, ::2, ::2]))).reshape(*planes.shape[:2], -1)
        self._planes, self.masks, self._sums = planes, masks, (sparse @ sparse.mT).astype(float)
        mixes = _MIXES.transpose(1, 0, 2)
        self._gram = (mixes @ self._sums[:, None, :_PLANES, :_PLANES] @ mixes.mT).sum(1)
        self._spreads = [_covariances(planes[:, part]) for part in (_FACE, _SEEN)]

    def light(self, light: Array) -> None:
        """Divide the seen faces by a lamp's blue, green and red. Call this before a fit."""
        self._balance = balance = TO_OPPONENT / light
        self._moments = (balance @ self._sums[:, _SEEN, :_PLANES]).reshape(len(self._sums), -1) @ _FLAT_MIXES.T
        self._energy = (balance @ self._sums[:, _SEEN, _SEEN] * balance).sum((1, 2))
        taught, self.contrast = (
            np.sqrt(abs((one @ spread * one).sum((1, 2))))
            for one, spread in zip((TO_OPPONENT, balance), self._spreads, strict=True)
        )
        self._variance = (_NOISE + _NOISE_PER_CONTRAST * np.maximum(self.contrast, _BLANK - taught)) ** 2

    def fit(self, response: Response) -> Fits:
        stiffened = self._gram + self._variance[:, None, None] * response.stiffness
        terms = np.linalg.solve(stiffened, self._moments[..., None])[..., 0]
        gain, strains = np.maximum(terms[:, 0], 0.1), terms * (response.stiffness @ terms[..., None])[..., 0]
        cost = abs(self._energy - (terms * self._moments).sum(1)) / (self._sums[:, _ONE, _ONE] + 1) / self._variance
        return Fits(terms, gain, cost, abs(strains.sum(1)) / gain**2, abs(strains[:, _COLOUR_TERMS]).sum(1) / gain**2)

    def votes(self, rows: Array, fits: Fits, trust: Array) -> Array:
        """Of the pairs in these rows. `trust` runs from 0 to 1. A piece's own share of each term is integrated out."""
        gram, pull = self._gram[rows], self._moments[rows] / fits.gain[rows, None] - self._gram[rows, 0]
        said = np.dstack([gram, pull]) * (trust / self._variance[rows])[:, None, None]
        return np.linalg.solve(said[..., :-1] * _OWN + np.eye(TERMS), said)

    @property
    def units(self) -> Array:
        """What a value of 1 in `pictures` stands for, in opponent colours."""
        return np.sqrt(self._variance)

    def pictures(self, fits: Fits, response: Response) -> Array:
        """Pair, channel, row, column: the prediction, the residual and how the fit repainted the taught face, each in
        opponent colours and relative to the face's contrast; and the mask."""
        repaint, count = np.zeros_like(fits.terms), len(fits.terms)
        repaint[:, _COLOUR_TERMS] = (fits.terms - fits.gain[:, None] * response.mean)[:, _COLOUR_TERMS]
        mix = np.zeros((count, 10, _SEEN.stop))
        mix[:, :3, :_PLANES], mix[:, 6:9, :_PLANES] = (
            (terms @ _FLAT_MIXES).reshape(count, 3, -1) for terms in (fits.terms, repaint)
        )
        mix[:, 3:6], mix[:, 3:6, _SEEN] = -mix[:, :3], self._balance
        means = self._sums[:, :, _ONE, None] / (self._sums[:, _ONE, _ONE, None, None] + 1)
        mix[:, :3, _ONE] -= (mix[:, :3] @ means)[..., 0]
        mix /= self.units[:, None, None]
        mix[:, 9, _ONE] = 1
        pictures = mix.astype(np.float32) @ self._planes.reshape(count, _SEEN.stop, -1)
        pictures *= self.masks.reshape(count, 1, -1)
        return pictures.reshape(count, -1, FACE_PX, FACE_PX)


def _covariances(faces: Array) -> Array:
    pixels = faces[..., _INNER, _INNER].reshape(len(faces), 3, -1)
    pixels = pixels - pixels.mean(2, keepdims=True)
    return pixels @ pixels.mT / pixels.shape[2]


def _fill(planes: Array, taught: Array, across: float, down: float) -> None:
    soft, (x, y) = blur(taught, across, down), grid(FACE_PX)
    thinned = blur(cv2.dilate(taught, _CROSS), across, down)  # where light has eaten into all that is dark
    for part, picture in ((_FACE, soft), (_INK, thinned - soft), (_SMEAR, blur(soft, 0.6 + across, 0.6 + down) - soft)):
        cv2.split(picture, list(planes[part]))
    face, grey = planes[_FACE], cv2.cvtColor(soft, cv2.COLOR_BGR2GRAY)
    np.multiply(face, 1 - face, planes[_HUMP])
    np.multiply(planes[_HUMP], 2 * face - 1, planes[_ESS])
    np.multiply(face, x, planes[_ACROSS])
    np.multiply(face, y, planes[_DOWN])
    # Scaled by the blur that is there, so that one value of a term suits near and far pieces.
    for plane, order, size in ((_XX, (2, 0), across**2), (_YY, (0, 2), down**2), (_XY, (1, 1), across * down)):
        cv2.Sobel(grey, cv2.CV_32F, *order, planes[plane], 3, size / 8)


@cache
def _fixed_planes(is_round: bool) -> Array:
    (x, y), edge = grid(FACE_PX), rim(FACE_PX, is_round)
    return np.stack([np.ones_like(x), x, y, x**2 - 1 / 3, y**2 - 1 / 3, edge, edge * x, edge * y, edge * (x**2 - y**2)])
