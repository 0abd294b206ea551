"""One taught picture laid over one piece, reduced to what the models judge it by."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Generic

import cv2
import numpy as np

from referee.arrays import Array, Homography, Image
from referee.vision.naming.candidates import Candidate
from referee.vision.naming.gallery import Label
from referee.vision.naming.template_fit import TemplateFit

SPOTS = 16  # along a face's side; the smallest gem fills one
TINY = 1e-7
_DETAIL_PX = 5  # of a face at half size
_FLAT = 0.04  # the contrast that even a blank face is taken to have


@dataclass(frozen=True, eq=False)
class Trial(Generic[Label]):
    label: Label
    is_added: bool  # its picture was confirmed at a table, perhaps under this very camera
    pose: Homography
    log_odds: float  # the ranker's
    cost: float
    spots: Array  # the residual at the size of a small detail
    bands: Array  # the residual at half size: luma, its fine detail alone, the two colours; and the mask
    pair: Image  # for the difference model: the prediction, the residual, the mask and the contrast
    residuals: Array  # logarithms: overall, at the worst spot in brightness and in colour, and at a usual spot
    strains: Array  # logarithms: how far the fit had to go in all terms, in colour, gain, place and shape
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
            _bands(fit),
            _pair(fit),
            np.log(np.array([fit.cost, bright.max(), colour.max(), usual]) + TINY),
            np.log1p(np.abs(strains)),
            np.log([fit.contrast + _FLAT, *seen_px, taught_px.max(), 1 + min(votes, 16), fit.mask.mean() + 0.1]),
        )


def _bands(fit: TemplateFit) -> Array:
    """Shadows and relief spoil luma, smear spoils colour, and blur spoils detail; seldom are all three spoilt."""
    residual, mask = (
        cv2.resize(one, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA) for one in (fit.residual, fit.mask)
    )
    luma = np.ascontiguousarray(residual[..., 0])
    detail = luma - mask * cv2.blur(luma, (_DETAIL_PX,) * 2) / (cv2.blur(mask, (_DETAIL_PX,) * 2) + 0.01)
    return np.dstack([luma, detail, residual[..., 1:], mask])


def _pair(fit: TemplateFit) -> Image:
    """Faint artwork is stretched, and its differences with it."""
    scale = 1 / (fit.contrast + _FLAT)
    middle = 128 - 40 * scale * np.array(cv2.mean(fit.predicted))
    predicted = cv2.add(fit.predicted * (40 * scale), tuple(middle), dtype=cv2.CV_8U)
    residual = cv2.add(fit.residual * (100 * scale), (128,) * 4, dtype=cv2.CV_8U)
    mask = cv2.convertScaleAbs(fit.mask, alpha=255)
    return cv2.merge([predicted, residual, mask, np.full_like(mask, min(255, int(10 * scale)))])
