"""Flaws of real pictures that rendering lacks, and that say nothing about which piece it is.

Faces are in opponent colours, in the levels of a trial's residual.
"""

from __future__ import annotations

import cv2
import numpy as np
from numpy.random import Generator

from referee.arrays import Array
from referee.vision.naming.patch import FACE_PX, blur
from scripts.synth.paint import clouds

_CROSS = cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3))


def _clouds(rng: Generator, cells: int) -> Array:
    return clouds(rng, (FACE_PX, FACE_PX), (cells, cells))


def flaw(rng: Generator, face: Array) -> Array:
    """What a real camera or a real piece adds to a face, beyond what the fit explains."""
    kind, size = rng.integers(6), rng.normal()
    if kind == 0:  # the weight of lines
        return ((cv2.dilate if size > 0 else cv2.erode)(face, _CROSS) - face) * np.float32(0.25 * rng.random(3))
    if kind == 1:  # sharpening, and smeared colour
        sigma = rng.uniform(0.8, 2.5)
        return (blur(face, sigma, sigma) - face) * np.array([0.3 * size, *[rng.normal(0, 0.4)] * 2], np.float32)
    if kind == 2:  # a bent card, or another print
        across, down = (axis + 0.35 * size * _clouds(rng, 3) for axis in np.indices(face.shape[:2], np.float32)[::-1])
        return cv2.remap(face, across, down, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE) - face
    if kind == 3:  # glare and shade, which change the contrast as well
        light = np.tanh(rng.uniform(0.5, 4) * _clouds(rng, int(rng.integers(3, 6))))[..., None] * np.float32(0.2 * size)
        return light * (np.array([80, 0, 0], np.float32) - face * np.float32(rng.uniform(-0.5, 1)))
    shape = np.zeros(face.shape[:2], np.float32)  # a relief under another lamp, or the table at an edge
    centre, axes = rng.normal(FACE_PX / 2, 5, 2).tolist(), rng.uniform(20, 60, 2).tolist()
    cv2.ellipse(shape, (centre, axes, rng.uniform(0, 180)), (1,), -1)
    shape = blur(shape, sigma := rng.uniform(0.8, 2.5), sigma)
    if kind == 4:
        shape = sigma * (np.roll(shape, rng.integers(-1, 2, 2), (0, 1)) - shape)
    else:
        shape = (1 - shape) * (min(axes) > 0.8 * FACE_PX)
    return shape[..., None] * np.float32(size * np.r_[50, rng.normal(0, 8, 2)])
