"""A second reading of a die's symbol, by a model that has seen many of them small, blurred and dimly lit."""

from __future__ import annotations

import cv2
import numpy as np

from referee.arrays import Array, Image
from referee.vision.naming.candidates import Candidate
from referee.vision.naming.gallery import Label
from referee.vision.naming.patch import contrast
from referee.vision.naming.template_fit import TemplateFit

SYMBOL_PX = 32
FACE_LEVELS, ERROR_LEVELS = 40, 100  # of a byte, for a value as large as the face's contrast
_FLAT = 0.02  # the contrast that even a blank face is taken to have
_LEVELS_PER_PX = 50


def symbol_picture(candidate: Candidate[Label], fit: TemplateFit) -> Image:
    """The seen face, the residual, how the fit repainted the picture, the sharp picture, the mask, three constants."""
    scale, seen = 1 / (fit.contrast + _FLAT), fit.predicted + fit.residual
    planes = [
        _centred(seen, FACE_LEVELS * scale),
        _levels(fit.residual, ERROR_LEVELS * scale),
        _centred(fit.predicted - fit.unpainted, ERROR_LEVELS * scale),
        _centred(candidate.taught, FACE_LEVELS / (contrast(candidate.taught) + _FLAT)),
        cv2.convertScaleAbs(_small(fit.mask), alpha=255),
    ]
    coarseness = candidate.patch.pixel_size(candidate.pose).max()
    constants = np.array([5 * scale, _LEVELS_PER_PX * coarseness, 255 * (candidate.exemplar.source is not None)])
    return np.dstack([*planes, np.full((SYMBOL_PX, SYMBOL_PX, 3), constants.clip(0, 255), np.uint8)])


def _small(picture: Array) -> Array:
    return cv2.resize(picture, (SYMBOL_PX, SYMBOL_PX), interpolation=cv2.INTER_AREA)


def _levels(picture: Array, scale: float) -> Image:
    return cv2.add(_small(picture) * scale, (128,) * 4, dtype=cv2.CV_8U)


def _centred(picture: Array, scale: float) -> Image:
    return _levels(picture - np.array(cv2.mean(picture)[:3], np.float32), scale)
