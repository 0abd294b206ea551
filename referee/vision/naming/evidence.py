"""From the trials of a picture's pieces to the chance that each trial shows its piece."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from referee.arrays import Array
from referee.imaging import nets
from referee.vision.naming.candidates import MOST_CANDIDATES, may_vote
from referee.vision.naming.duel import DUEL_COLUMNS, duel
from referee.vision.naming.gallery import Label
from referee.vision.naming.trial import Trial

# A row of evidence begins with its setting. Every later column speaks against the trial as it grows.
SETTING, AGAINST = 14, 19 + DUEL_COLUMNS
RANK_COLUMNS, STRAIN_COLUMNS = (SETTING + 1, SETTING + 16), range(SETTING + 8, SETTING + 13)
DIFFERENCE_COLUMNS = (SETTING, SETTING + 13, SETTING + 14, SETTING + 25)
RELATIVE_DIFFERENCE_COLUMNS = (SETTING + 15, SETTING + 26)
# The most strain in colour and in gain, which one in a hundred right trials exceeds in training. Beyond it the fit has
# repainted or erased its picture, and then anything fits: a flower on the cloth, or a blank back.
_BOUNDED_STRAINS, _MOST_STRAIN = slice(SETTING + 9, SETTING + 11), (4.6, 2.7)
_RELATIVE = 5  # the first measures are also taken relative to the rest of the picture
_FEWEST_FOR_USUAL, _MOST_FOR_USUAL = 3, 64  # pieces
_FAR_WORSE = 4.0  # times the cost; one right tile in 200 fits so, when its alignment has failed
_BATCH = 64


def weigh(
    pieces: Sequence[Sequence[Trial[Label]]], earlier: Sequence[Array], flags: tuple[bool, bool]
) -> tuple[Array, tuple[Array, ...]]:
    """The evidence by piece, trial and column; and what the best trials measure, with the `earlier` ones."""
    pairs = [trial.pair for trials in pieces for trial in trials]
    batches = [nets.run("difference", np.stack(pairs[i : i + _BATCH])) for i in range(0, len(pairs), _BATCH)]
    maps = np.concatenate(batches)[:, 0]
    ordered = np.sort(maps.reshape(len(pairs), -1))
    anywhere = ordered[:, -1] + np.log(np.exp(ordered - ordered[:, -1:]).sum(1))
    differences = iter(np.c_[anywhere, ordered[:, -1], ordered[:, -12]])
    measured = [np.array([_measures(trial, next(differences)) for trial in trials]) for trials in pieces]
    map_of = dict(zip((trial for trials in pieces for trial in trials), maps, strict=True))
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
            rival = _rival(trial, by_cost)
            contrast, *against = duel(trial, rival, map_of[trial], map_of[rival]) if rival else [0.0] * DUEL_COLUMNS
            sources = [trial.is_added, rival is not None and rival.is_added]
            setting = [
                _is_in_the_running(trial, trials),
                usual is not None,
                *flags,
                rival is not None,
                *sources,
                contrast,
                *trial.setting,
            ]
            table[i] = np.concatenate([setting, rows[i], relative[i], against])
    return evidence, known


def _measures(trial: Trial[Label], difference: Array) -> Array:
    stand_out = trial.residuals[1:3] - trial.residuals[3]
    return np.concatenate(
        [difference[:1], [-trial.log_odds], trial.residuals, stand_out, trial.strains, difference[1:]]
    )


def _is_in_the_running(trial: Trial[Label], trials: Sequence[Trial[Label]]) -> bool:
    """A picture that fits far worse than another is right only by luck, which the models must not learn to hope for."""
    return all(trial.cost <= _FAR_WORSE * other.cost for other in trials if other.is_added == trial.is_added)


def _rival(trial: Trial[Label], by_cost: Sequence[Trial[Label]]) -> Trial[Label] | None:
    """The best fitting other label. An added picture fits better for its camera alone, so like meets like first."""
    others = [other for other in by_cost if other.label != trial.label]
    return next((other for other in others if trial.is_added or not other.is_added), next(iter(others), None))


def chances(evidence: Array, taught_odds: Array) -> Array:
    """By piece and trial. What is missing to 1 is the chance that the piece is none of its trials.

    `taught_odds` is how much likelier than in training each piece is a taught one, as a logarithm.
    """
    among_taught, is_taught = nets.run("acceptance", evidence)
    is_intact = (evidence[..., _BOUNDED_STRAINS] < _MOST_STRAIN).all(2)
    return np.exp(among_taught) * nets.sigmoid(is_taught + taught_odds[:, None]) * is_intact
