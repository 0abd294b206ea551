"""How a piece sides between two taught pictures, at the spots where they differ. Faults of both do not count there."""

from __future__ import annotations

from collections.abc import Sequence

import cv2
import numpy as np

from referee.arrays import Array, Image
from referee.imaging import nets
from referee.imaging.pyramid import unit_from_pixels
from referee.vision.naming.gallery import Label
from referee.vision.naming.patch import FACE_PX
from referee.vision.naming.trial import Trial

_PIXELS = unit_from_pixels(FACE_PX)
_NO_RESIDUAL = (128, 128, 128, 0)  # with an empty mask


def duel_picture(trial: Trial[Label], rival: Trial[Label]) -> Image:
    """For the duel model: the trial's prediction and residual, the rival's residual, their mask, and four constants."""
    theirs = cv2.warpPerspective(
        np.ascontiguousarray(rival.pair[..., 3:7]),
        np.linalg.solve(rival.pose @ _PIXELS, trial.pose @ _PIXELS),
        (FACE_PX, FACE_PX),
        flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
        borderValue=_NO_RESIDUAL,
    )
    picture, stretch = np.empty((FACE_PX, FACE_PX, 14), np.uint8), trial.stretch / rival.stretch
    picture[..., :6] = trial.pair[..., :6]
    picture[..., 6:9] = cv2.addWeighted(theirs, stretch, theirs, 0, 128 * (1 - stretch))[..., :3]
    picture[..., 9] = np.minimum(trial.pair[..., 6], theirs[..., 3])
    picture[..., 10:] = (*trial.pair[0, 0, 7:], 255 * trial.is_added, 255 * rival.is_added)
    return picture


def strengths(pieces: Sequence[Sequence[Trial[Label]]]) -> list[Array]:
    """Each trial's log odds against its piece's champion: the one that fits best, or the one that beats that."""
    results = _against([min(trials, key=lambda trial: trial.cost) for trials in pieces], pieces)
    upset = [i for i, odds in enumerate(results) if odds.max() > 0 and len(odds) > 2]
    champions = [pieces[i][int(results[i].argmax())] for i in upset]
    for i, odds in zip(upset, _against(champions, [pieces[i] for i in upset]), strict=True):
        results[i] = odds
    return results


def _against(champions: Sequence[Trial[Label]], pieces: Sequence[Sequence[Trial[Label]]]) -> list[Array]:
    rivals = [
        (champion, trial)
        for champion, trials in zip(champions, pieces, strict=True)
        for trial in trials
        if trial is not champion and any(other.label != champion.label for other in trials)
    ]
    odds = nets.run_in_batches("duel", [duel_picture(*two) for two in rivals]) if rivals else ()
    against = {trial: -float(lead) for (_, trial), lead in zip(rivals, odds, strict=True)}
    return [np.array([against.get(trial, 0.0) for trial in trials]) for trials in pieces]
