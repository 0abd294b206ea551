"""Flaws of real pictures that rendering lacks, and that say nothing about which piece it is."""

from __future__ import annotations

import cv2
import numpy as np
from numpy.random import Generator

from referee.arrays import Array, Homography, Image
from referee.imaging.pyramid import Pyramid
from referee.vision.naming.patch import FACE_PX, FROM_OPPONENT, TO_OPPONENT, blur, contrast
from scripts.synth.paint import clouds

_CROSS = cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3))


class Flawed(Pyramid):
    """A picture of which this share of patches comes out flawed."""

    def __init__(self, image: Pyramid, rng: Generator, share: float) -> None:
        self._image, self._rng, self._share, self.size_wh = image, rng, share, image.size_wh

    def patch(self, frame: Homography, side_px: int, border: int = cv2.BORDER_CONSTANT) -> Image:
        patch = self._image.patch(frame, side_px, border)
        while self._rng.random() < self._share:
            face, margin = cv2.transform(patch.astype(np.float32), TO_OPPONENT), (side_px - FACE_PX) // 2
            inner = face[margin:-margin, margin:-margin]
            added = _flaw(self._rng, face - inner.mean((0, 1)), contrast(inner) + 10)
            patch = cv2.add(patch, cv2.transform(added, FROM_OPPONENT), dtype=cv2.CV_8U)
        return patch


def _flaw(rng: Generator, face: Array, spread: float) -> Array:
    """What a real camera or a real piece adds to a face in opponent colours, whose contrast is `spread`."""
    kind, size, side = rng.integers(6), rng.normal(), len(face)

    def field(cells: int) -> Array:
        return clouds(rng, (side, side), (cells, cells))

    if kind == 0:  # the weight of lines
        return ((cv2.dilate if size > 0 else cv2.erode)(face, _CROSS) - face) * np.float32(0.3 * rng.random(3))
    if kind == 1:  # sharpening, and smeared colour
        sigma = rng.uniform(0.8, 2.5)
        return (blur(face, sigma, sigma) - face) * np.array([0.4 * size, *[rng.normal(0, 0.4)] * 2], np.float32)
    if kind == 2:  # a bent card, or another print
        across, down = (axis + 0.4 * size * field(5) for axis in np.indices(face.shape[:2], np.float32)[::-1])
        return cv2.remap(face, across, down, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE) - face
    if kind == 3:  # glare and shade, which change the contrast as well
        light = np.tanh(rng.uniform(0.5, 4) * field(int(rng.integers(4, 9))))[..., None] * np.float32(0.2 * size)
        return light * (np.array([0.8 * spread, 0, 0], np.float32) - face * np.float32(rng.uniform(-0.5, 1)))
    shape = np.zeros(face.shape[:2], np.float32)  # a relief under another lamp, or the table at an edge
    centre, axes = rng.normal(side / 2, 5, 2).tolist(), rng.uniform(20, 60, 2).tolist()
    cv2.ellipse(shape, (centre, axes, rng.uniform(0, 180)), (1,), -1)
    shape = blur(shape, sigma := rng.uniform(0.8, 2.5), sigma)
    if kind == 4:
        shape = sigma * (np.roll(shape, rng.integers(-1, 2, 2), (0, 1)) - shape)
    else:
        shape = (1 - shape) * (min(axes) > 0.8 * FACE_PX)
    return shape[..., None] * np.float32(size * spread * np.r_[0.5, rng.normal(0, 0.08, 2)])
