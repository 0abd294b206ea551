"""How a piece sides between two taught pictures, at the spots where they differ. Faults of both do not count there."""

from __future__ import annotations

import cv2
import numpy as np

from referee.arrays import Array, Homography
from referee.imaging.pyramid import unit_from_pixels, warped
from referee.vision.naming.gallery import Label
from referee.vision.naming.trial import SPOTS, TINY, Trial

DUEL_COLUMNS = 15
_OF_BAND = np.array([[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 1, 1]], np.float32)  # luma, detail and colour


def duel(trial: Trial[Label], rival: Trial[Label], own_map: Array, rival_map: Array) -> list[float]:
    """How clearly the two differ; then figures that speak against `trial`. The maps are the difference model's."""
    to_rival = np.linalg.solve(rival.pose, trial.pose)
    other = _seen_from(rival.spots, to_rival, SPOTS)
    planes = np.square(np.stack([trial.spots, other, trial.spots - other])).reshape(3, -1, 3).sum(2)
    shares = np.square(planes[2]) + TINY**3
    shares /= shares.sum()
    mine, theirs, distance = (planes @ shares + TINY).tolist()
    noise, behind = float(np.exp(min(trial.residuals[3], rival.residuals[3]))), mine - theirs
    own, others = (_seen_from(*one, SPOTS).ravel() for one in ((own_map, np.eye(3)), (rival_map, to_rival)))
    return [
        np.log(distance / noise),
        min(max(behind / distance, -1.5), 1.5),
        np.arcsinh(behind / np.sqrt(distance * (noise + min(mine, theirs)))),
        np.log(mine / distance),
        np.log(mine / theirs),
        np.arcsinh(4 * np.log((trial.cost + TINY) / (rival.cost + TINY))),
        shares @ own,
        shares @ (own - others),
        np.arcsinh(behind / noise),
        *_by_band(trial.bands, _seen_from(rival.bands, to_rival, len(trial.bands))),
    ]


def _by_band(own: Array, other: Array) -> list[float]:
    """In each band, how far it is behind in units of that band's own noise: where the two differ most, and all over."""
    both = (own[..., 4] * other[..., 4]).ravel() ** 2
    planes = _OF_BAND @ np.square(np.stack([own, other, own - other])[..., :4]).reshape(3, -1, 4).transpose(0, 2, 1)
    weights = np.stack([np.square(planes[2]) * both, np.broadcast_to(both, planes[2].shape)]) + TINY**3
    mine, theirs, distance = np.einsum("pbi,wbi->pwb", planes, weights) / weights.sum(2) + TINY
    noise = np.minimum(mine, theirs)
    return list(np.arcsinh(2 * (mine - theirs) / np.sqrt(distance * (noise + noise[1]))).ravel())


def _seen_from(plane: Array, pose: Homography, side_px: int) -> Array:
    """A plane over one trial's face, laid over another's."""
    to_plane = np.linalg.solve(unit_from_pixels(len(plane)), pose @ unit_from_pixels(side_px))
    return warped(plane, to_plane, side_px, cv2.BORDER_REPLICATE)
