"""A taught picture as a model of how its piece can appear under another camera and lamp.

Light, colour, blur and small errors of the outline are fitted by least squares, each held near its
usual value. What is left over is a real difference between the two pictures.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np

from referee.arrays import Array

# Brightness and two colour differences, from BGR. Colour counts more: shadows do not change it.
TO_OPPONENT = np.array([[1 / 3, 1 / 3, 1 / 3], [0, -0.6, 0.6], [0.6, -0.3, -0.3]], np.float32)
_FROM_OPPONENT = np.linalg.inv(TO_OPPONENT)
_TINTS = np.array([[-1, 0, 1], [-0.5, 1, -0.5]], np.float32)
SMOOTHING_PX = 0.8  # applied to every observed patch
_COLOUR_BLUR = 1.45  # JPEG and video keep colour at half the resolution
_GAIN, _TINT, _BLUR, _WARP = 0, slice(3, 5), slice(9, 11), slice(14, 22)
_MODEL_ERROR = 0.15  # how much residual one standard deviation of a fitted term is worth


@dataclass(frozen=True)
class Style:
    """How one kind of piece is compared."""

    side_px: int
    inset: float  # the rim that is left out, since the table shines into it
    corner: float
    tint: float  # how far the light's colour may differ from the scene's
    slack: float  # how far the outline may be off
    perspective: float


@dataclass
class Fit:
    residual: Array  # observed minus predicted, zero outside the mask
    predicted: Array
    terms: Array
    cost: float

    @property
    def gain(self) -> float:
        return float(self.terms[_GAIN])

    @property
    def light(self) -> Array:
        """Observed over taught, for blue, green and red."""
        return self.gain * np.exp(np.clip(self.terms[_TINT] / max(self.gain, 0.05), -1, 1) @ _TINTS)

    @property
    def extra_blur(self) -> float:
        """The variance, in square pixels, by which the observed patch is softer than predicted."""
        return float(self.terms[_BLUR].sum() / max(self.gain, 0.05))

    @property
    def correction(self) -> Array:
        """The homography that moves the patch's frame onto the piece."""
        gain = max(self.gain, 0.15)
        a, b, c, d, e, f, g, h = (min(max(-term / gain, -0.12), 0.12) for term in self.terms[_WARP].tolist())
        return np.array([[1 + a, b, c], [d, 1 + e, f], [g, h, 1]])


@cache
def grid(side_px: int) -> tuple[Array, Array]:
    steps = (np.arange(side_px, dtype=np.float32) + 0.5) * 2 / side_px - 1
    x, y = np.meshgrid(steps, steps)
    return x, y


@cache
def face_mask(side_px: int, inset: float, corner: float) -> Array:
    """1 on a square with rounded corners, less its rim. A corner above 1 gives a disc of that radius."""
    x, y = (np.maximum(np.abs(axis) - max(0, 1 - corner), 0) for axis in grid(side_px))
    return np.clip((corner - inset - np.hypot(x, y)) * side_px / 2 + 0.5, 0, 1).astype(np.float32)


def opponent(patch: Array, light: Array) -> Array:
    """Planes of brightness and colour, with the scene's light divided out."""
    colours = cv2.transform(patch.astype(np.float32), TO_OPPONENT / (255 * light.astype(np.float32)))
    return np.ascontiguousarray(cv2.GaussianBlur(colours, (5, 5), SMOOTHING_PX).transpose(2, 0, 1))


def smoothed(planes: Array, sigma_px: float) -> Array:
    return np.stack([cv2.GaussianBlur(plane, (0, 0), sigma_px) for plane in planes])


class Look:
    def __init__(self, patch: Array, mask: Array, style: Style, blur_px: float) -> None:
        self.planes = opponent(patch, np.ones(3))
        if blur_px:
            brightness, colour = self.planes[:1], self.planes[1:]
            self.planes = np.vstack([smoothed(brightness, blur_px), smoothed(colour, _COLOUR_BLUR * blur_px)])
        self.mask = mask
        self._basis = (_terms(self.planes) * mask).reshape(22, -1)
        self._gram, self._style = self._basis @ self._basis.T, style
        self._inverses: dict[bool, Array] = {}
        area = mask.sum()
        centred = (self.planes - (self.planes * mask).sum((1, 2), keepdims=True) / area) * mask
        self.contrast = float(np.sqrt((centred**2).sum() / area))

    def fit(self, observed: Array, seen: Array | None = None, any_tint: bool = False) -> Fit:
        """`seen` weighs the pixels, 0 where the piece is covered."""
        basis, weights, stiffness = self._basis, self.mask, _stiffness(self._style, any_tint)
        if seen is None:
            if any_tint not in self._inverses:
                self._inverses[any_tint] = _inverse(self._gram, stiffness)
            inverse = self._inverses[any_tint]
        else:
            basis, weights = (basis.reshape(22, 3, -1) * seen.ravel()).reshape(22, -1), weights * seen
            inverse = _inverse(basis @ basis.T, stiffness)
        target = (observed * weights).ravel()
        terms = inverse @ (basis @ target)
        predicted = terms.astype(np.float32) @ basis
        residual = target - predicted
        cost = float(residual @ residual + stiffness[:14] @ terms[:14] ** 2) / max(float(weights.sum()), 1.0)
        return Fit(residual.reshape(observed.shape), predicted.reshape(observed.shape), terms, cost)


@cache
def _stiffness(style: Style, any_tint: bool) -> Array:
    light, tint, blur, warp = [10, 0.5, 0.15], [style.tint] * 2, [1.0] * 4, [style.slack] * 6
    usual = np.array([*light, *tint, 0.2, 0.2, 0.1, 0.1, *blur, 0.3, *warp, *[style.perspective] * 2])
    stiffness = (_MODEL_ERROR / usual) ** 2
    stiffness[_TINT] *= 0.03 if any_tint else 1
    return stiffness


def _inverse(gram: Array, stiffness: Array) -> Array:
    return cv2.invert(gram + np.diag(stiffness))[1]


def _terms(planes: Array) -> Array:
    """How the picture changes with each of the 22 fitted quantities."""
    side = planes.shape[1]
    x, y = grid(side)
    tall = planes.reshape(-1, side)

    def derivative(order_x: int, order_y: int, scale: float) -> Array:
        return cv2.Sobel(tall, cv2.CV_32F, order_x, order_y, ksize=3, scale=scale).reshape(planes.shape)

    dx, dy = derivative(1, 0, side / 16), derivative(0, 1, side / 16)
    dxx, dyy, dxy = derivative(2, 0, 0.25), derivative(0, 2, 0.25), derivative(1, 1, 0.25)
    grey, colour = np.zeros_like(planes), np.array([0, 1, 1], np.float32)[:, None, None]
    grey[0] = 1
    tints = [np.tensordot(TO_OPPONENT * tint @ _FROM_OPPONENT, planes, 1) for tint in _TINTS]
    outward = -(dx * x + dy * y)
    light = [planes, grey, planes * colour, *tints, planes * x, planes * y, grey * x, grey * y]
    lens = [dxx, dyy, dxy, (dxx + dyy) * colour * 2, planes * (planes[0] - 0.5)]
    return np.stack([*light, *lens, dx * x, dx * y, dx, dy * x, dy * y, dy, outward * x, outward * y])
