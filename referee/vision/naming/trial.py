"""One taught picture laid over one piece, reduced to what the models judge it by."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Generic

import cv2
import numpy as np

from referee.arrays import Array, Homography, Image
from referee.vision.naming.candidates import Candidate
from referee.vision.naming.gallery import Label
from referee.vision.naming.symbol import symbol_picture
from referee.vision.naming.template_fit import TemplateFit

SPOTS = 16  # along a face's side; the smallest gem fills one
TINY = 1e-7
PREDICTED_LEVELS, RESIDUAL_LEVELS = 40, 100  # of a byte, for a value as large as the face's contrast
_FLAT = 0.04  # the contrast that even a blank face is taken to have


@dataclass(frozen=True, eq=False)
class Trial(Generic[Label]):
    label: Label
    is_added: bool  # its picture was confirmed at a table, perhaps under this very camera
    pose: Homography
    log_odds: float  # the ranker's
    cost: float
    spots: Array  # the residual at the size of a small detail
    pair: Image  # for the models: the prediction, the residual, the mask, the contrast, and if it is a symbol
    symbol: Image | None  # for the symbol model
    residuals: Array  # logarithms: overall, at the worst spot in brightness and in colour, and at a usual spot
    strains: Array  # logarithms: how far the fit had to go in all terms, in colour, gain, place and shape
    hue_shift: float
    colour_gap: float
    setting: Array  # what speaks neither for nor against it, but says how much the rest counts

    @classmethod
    def of(cls, candidate: Candidate[Label], fit: TemplateFit, votes: int) -> Trial[Label]:
        """`votes` is how many other pieces told the camera's response."""
        spots = cv2.resize(cv2.blur(fit.residual, (3, 3)), (SPOTS, SPOTS), interpolation=cv2.INTER_AREA)
        squares = np.square(spots).reshape(-1, 3)
        bright, colour = squares[:, 0], squares[:, 1] + squares[:, 2]
        usual = np.partition(bright + colour, 2 * len(bright) // 3)[2 * len(bright) // 3]
        drift = np.square(candidate.drift)
        strains = [fit.strain, fit.colour_strain, (np.log(fit.gain) / 0.3) ** 2, drift[:4].sum(), drift[4:].sum()]
        seen_px, taught_px = sorted(candidate.patch.pixel_size(candidate.pose)), candidate.exemplar.patch.pixel_size()
        return cls(
            candidate.exemplar.label,
            candidate.exemplar.source is not None,
            candidate.pose,
            candidate.guess.log_odds,
            fit.cost,
            spots,
            _pair(fit, candidate.is_symbol),
            symbol_picture(candidate, fit) if candidate.is_symbol else None,
            np.log(np.array([fit.cost, bright.max(), colour.max(), usual]) + TINY),
            np.log1p(np.abs(strains)),
            fit.hue_shift,
            fit.colour_gap,
            np.log([fit.contrast + _FLAT, *seen_px, taught_px.max(), 1 + min(votes, 16), fit.mask.mean() + 0.1]),
        )

    @property
    def colour_errors(self) -> tuple[float, float]:
        return self.hue_shift, self.colour_gap

    @property
    def stretch(self) -> float:
        """The factor by which `pair` is stretched."""
        return float(np.exp(-self.setting[0]))


def _pair(fit: TemplateFit, is_symbol: bool) -> Image:
    """Faint artwork is stretched, and its differences with it."""
    scale = 1 / (fit.contrast + _FLAT)
    middle = 128 - PREDICTED_LEVELS * scale * np.array(cv2.mean(fit.predicted))
    predicted = cv2.add(fit.predicted * (PREDICTED_LEVELS * scale), tuple(middle), dtype=cv2.CV_8U)
    residual = cv2.add(fit.residual * (RESIDUAL_LEVELS * scale), (128,) * 4, dtype=cv2.CV_8U)
    mask = cv2.convertScaleAbs(fit.mask, alpha=255)
    constants = (np.full_like(mask, value) for value in (min(255, int(10 * scale)), 255 * is_symbol))
    return cv2.merge([predicted, residual, mask, *constants])
