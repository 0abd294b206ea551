"""A second opinion on symbols, from a network that has seen only dice, most of them small, blurred or dim."""

from __future__ import annotations

import cv2
import numpy as np

from referee.arrays import Array, Homography, Image
from referee.vision.naming.gallery import Exemplar
from referee.vision.naming.odds import Label
from referee.vision.naming.patch import FACE_PX, contrast, sample

SYMBOL_PX = 32
FACE_LEVELS, ERROR_LEVELS = 40, 100  # of a byte, for a value as large as the face's contrast
_FLAT = 0.02  # the contrast that even a blank face is taken to have
_LEVELS_PER_PX = 50
_CENTRED = np.r_[0:3, 6:12]  # planes whose mean says nothing


def symbol_picture(fitted: Array, spread: float, pixel: float, taught: Exemplar[Label], pose: Homography) -> Image:
    """The seen face, the residual, how the fit repainted the picture, the sharp picture, the mask, three constants.

    `fitted` is a row of `Pairs.pictures` in opponent colours; the seen face has this `spread` and size of a `pixel`.
    """
    predicted, residual, repaint, mask = np.split(fitted.transpose(1, 2, 0), (3, 6, 9), 2)
    sharp, scale = sample(taught.patch.colours, cv2.invert(pose)[1], FACE_PX), 1 / (spread + _FLAT)
    planes = [FACE_LEVELS * scale * (predicted + residual), ERROR_LEVELS * scale * residual]
    planes += [ERROR_LEVELS * scale * repaint, FACE_LEVELS / (contrast(sharp) + _FLAT) * sharp, 255 * mask - 128]
    small = np.dstack([cv2.resize(plane, (SYMBOL_PX, SYMBOL_PX), interpolation=cv2.INTER_AREA) for plane in planes])
    small[..., _CENTRED] -= small[..., _CENTRED].mean((0, 1))
    constants = np.full((SYMBOL_PX, SYMBOL_PX, 3), [5 * scale, _LEVELS_PER_PX * pixel, 255 * bool(taught.source)])
    return np.dstack([small + 128.5, constants]).clip(0, 255).astype(np.uint8)
