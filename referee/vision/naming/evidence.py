"""From the trials of a picture's pieces to the chance that each trial shows its piece."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from referee.arrays import Array
from referee.imaging import nets
from referee.imaging.pyramid import unit_from_pixels, warped
from referee.vision.naming.candidates import MOST_CANDIDATES, may_vote
from referee.vision.naming.gallery import Label
from referee.vision.naming.trial import SPOTS, TINY, Trial

# A row of evidence begins with its setting. Every later column speaks against the trial as it grows.
SETTING, AGAINST = 12, 25
RANK_COLUMNS = (SETTING + 1, SETTING + 16)
# The most strain in colour and in gain, which one in a hundred right trials exceeds in training. Beyond it the fit has
# repainted or erased its picture, and then anything fits: a flower on the cloth, or a blank back.
_STRAIN_COLUMNS, _MOST_STRAIN = slice(SETTING + 9, SETTING + 11), (4.6, 2.7)
_RELATIVE = 5  # the first measures are also taken relative to the rest of the picture
_FEWEST_FOR_USUAL, _MOST_FOR_USUAL = 3, 64  # pieces
_BATCH = 64
_SPOT_FRAME = unit_from_pixels(SPOTS)


def weigh(
    pieces: Sequence[Sequence[Trial[Label]]], earlier: Sequence[Array], flags: tuple[bool, bool]
) -> tuple[Array, tuple[Array, ...]]:
    """The evidence by piece, trial and column; and what the best trials measure, with the `earlier` ones."""
    pairs = [trial.pair for trials in pieces for trial in trials]
    batches = [nets.run("difference", np.stack(pairs[i : i + _BATCH])) for i in range(0, len(pairs), _BATCH)]
    maps = np.sort(np.concatenate(batches).reshape(len(pairs), -1))
    anywhere = maps[:, -1] + np.log(np.exp(maps - maps[:, -1:]).sum(1))
    differences = iter(np.c_[anywhere, maps[:, -1], maps[:, -12]])
    measured = [np.array([_measures(trial, next(differences)) for trial in trials]) for trials in pieces]
    best = [
        rows[rows[:, 0].argmin()] for trials, rows in zip(pieces, measured, strict=True) if may_vote(trials[0].log_odds)
    ]
    known = (*earlier, *best)[-_MOST_FOR_USUAL:]
    usual = np.median(known, axis=0) if len(known) >= _FEWEST_FOR_USUAL else None
    evidence = np.zeros((len(pieces), MOST_CANDIDATES, SETTING + AGAINST), np.float32)
    for table, trials, rows in zip(evidence, pieces, measured, strict=True):
        by_cost = sorted(trials, key=lambda trial: trial.cost)
        relative = (rows - (rows if usual is None else usual))[:, :_RELATIVE]
        for i, trial in enumerate(trials):
            rival = next((other for other in by_cost if other.label != trial.label), None)
            contrast, *against = _duel(trial, rival) if rival else [0.0] * 6
            setting = [1.0, usual is not None, *flags, rival is not None, contrast, *trial.setting]
            table[i] = np.concatenate([setting, rows[i], relative[i], against])
    return evidence, known


def _measures(trial: Trial[Label], difference: Array) -> Array:
    stand_out = trial.residuals[1:3] - trial.residuals[3]
    return np.concatenate(
        [difference[:1], [-trial.log_odds], trial.residuals, stand_out, trial.strains, difference[1:]]
    )


def _duel(trial: Trial[Label], rival: Trial[Label]) -> list[float]:
    """How clearly two pictures differ, and how the piece sides where they do; faults of both do not count there."""
    other = warped(rival.spots, np.linalg.solve(rival.pose @ _SPOT_FRAME, trial.pose @ _SPOT_FRAME), SPOTS)
    planes = np.square(np.stack([trial.spots, other, trial.spots - other])).reshape(3, -1, 3).sum(2)
    weights = np.square(planes[2])
    mine, theirs, distance = (planes @ weights / (weights.sum() + TINY**3) + TINY).tolist()
    noise = float(np.exp(min(trial.residuals[3], rival.residuals[3])))
    behind = mine - theirs
    return [
        np.log(distance / noise),
        min(max(behind / distance, -1.5), 1.5),
        np.arcsinh(behind / np.sqrt(distance * (noise + min(mine, theirs)))),
        np.log(mine / distance),
        np.log(mine / theirs),
        np.arcsinh(4 * np.log((trial.cost + TINY) / (rival.cost + TINY))),
    ]


def chances(evidence: Array, stranger_odds: float) -> Array:
    """By piece and trial. What is missing to 1 is the chance that the piece is none of its trials.

    `stranger_odds` is how much rarer untaught pieces are than in training, as a logarithm.
    """
    among_taught, is_taught = nets.run("acceptance", evidence)
    is_intact = (evidence[..., _STRAIN_COLUMNS] < _MOST_STRAIN).all(2)
    return np.exp(among_taught) * nets.sigmoid(is_taught + stranger_odds) * is_intact
