"""From the trials of a picture's pieces to the chance that each trial shows its piece."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from referee.arrays import Array
from referee.imaging import nets
from referee.vision.naming.candidates import MOST_CANDIDATES, may_vote
from referee.vision.naming.duel import strengths
from referee.vision.naming.gallery import Label
from referee.vision.naming.trial import TINY, Trial

# A row of evidence begins with its setting. Every later column speaks against the trial as it grows.
SETTING, AGAINST = 13, 26
RANK_COLUMNS, STRAIN_COLUMNS = (SETTING + 1, SETTING + 16), range(SETTING + 8, SETTING + 13)
DIFFERENCE_COLUMNS = (SETTING, SETTING + 13, SETTING + 14)
RELATIVE_DIFFERENCE_COLUMN = SETTING + 15
SYMBOL_COLUMNS = (SETTING + 24, SETTING + 25)  # the symbol model's odds, by themselves and behind the best rival's
# Whether there is one, whether it was added, and the duel with it.
RIVAL_COLUMNS = (4, 6, SETTING + 20, SETTING + 21, SETTING + 22, SETTING + 23, SYMBOL_COLUMNS[1])
# The most difference, and strain in colour and in gain, that 99 in 100 named pieces keep to in training.
# Beyond it the piece shows more than its picture, or the fit has repainted or erased that, and then anything fits.
_BOUNDED, _BOUNDS = [SETTING, SETTING + 9, SETTING + 10], (4.0, 4.6, 2.7)
_RELATIVE = 5  # the first measures are also taken relative to the rest of the picture
_FEWEST_FOR_USUAL, _MOST_FOR_USUAL = 3, 64  # pieces
_FAR_WORSE = 4.0  # times the cost of the best fitting picture
_WON_DUEL, _TRUER = 15.0, 0.3  # log odds, and either colour error; more says no more


def weigh(
    pieces: Sequence[Sequence[Trial[Label]]], earlier: Sequence[Array], flags: tuple[bool, bool]
) -> tuple[Array, tuple[Array, ...]]:
    """The evidence by piece, trial and column; and what the best trials measure, with the `earlier` ones."""
    running = [[trial for trial in trials if _is_in_the_running(trial, trials)] for trials in pieces]
    maps = nets.run_in_batches("difference", [trial.pair for trials in running for trial in trials])
    ordered = np.sort(maps.reshape(len(maps), -1))
    anywhere = ordered[:, -1] + np.log(np.exp(ordered - ordered[:, -1:]).sum(1))
    differences = iter(np.c_[anywhere, ordered[:, -1], ordered[:, -12]])
    measured = [np.array([_measures(trial, next(differences)) for trial in trials]) for trials in running]
    best = [
        rows[rows[:, 0].argmin()] for trials, rows in zip(pieces, measured, strict=True) if may_vote(trials[0].log_odds)
    ]
    known = (*earlier, *best)[-_MOST_FOR_USUAL:]
    usual = np.median(known, axis=0) if len(known) >= _FEWEST_FOR_USUAL else None
    evidence = np.zeros((len(pieces), MOST_CANDIDATES, SETTING + AGAINST), np.float32)
    for table, every, trials, rows, odds in zip(evidence, pieces, running, measured, strengths(running), strict=True):
        relative = (rows - (rows if usual is None else usual))[:, :_RELATIVE]
        symbols = _symbol_columns(trials)
        for i, trial in enumerate(trials):
            rivals = [j for j, other in enumerate(trials) if other.label != trial.label]
            behind, dearer, falser, is_rival_added = -_WON_DUEL, 1 / _FAR_WORSE, np.zeros(2), False
            if rivals:
                rival = trials[strongest := max(rivals, key=odds.__getitem__)]
                behind, is_rival_added = odds[strongest] - odds[i], rival.is_added
                dearer = (trial.cost + TINY) / (rival.cost + TINY)
                falser = np.subtract(trial.colour_errors, rival.colour_errors).clip(-_TRUER, _TRUER)
            setting = [True, usual is not None, *flags, bool(rivals), trial.is_added, is_rival_added, *trial.setting]
            duel = [min(max(behind, -_WON_DUEL), _WON_DUEL), np.arcsinh(4 * np.log(dearer)), *falser]
            table[every.index(trial)] = np.concatenate([setting, rows[i], relative[i], duel, symbols[i]])
    return evidence, known


def _measures(trial: Trial[Label], difference: Array) -> Array:
    stand_out = trial.residuals[1:3] - trial.residuals[3]
    return np.concatenate(
        [difference[:1], [-trial.log_odds], trial.residuals, stand_out, trial.strains, difference[1:]]
    )


def _symbol_columns(trials: Sequence[Trial[Label]]) -> Array:
    """Zero for tiles."""
    if not (pictures := [trial.symbol for trial in trials if trial.symbol is not None]):
        return np.zeros((len(trials), 2))
    odds = nets.run_in_batches("symbol", pictures)
    is_rival = np.array([[other.label != trial.label for other in trials] for trial in trials])
    return np.c_[-odds, np.where(is_rival, odds, -np.inf).max(1) - odds].clip(-_WON_DUEL, _WON_DUEL)


def _is_in_the_running(trial: Trial[Label], trials: Sequence[Trial[Label]]) -> bool:
    """A picture that fits far worse than another is right only by luck, which the models must not learn to hope for."""
    return all(trial.cost <= _FAR_WORSE * other.cost for other in trials if other.is_added == trial.is_added)


def chances(evidence: Array, taught_odds: Array) -> Array:
    """By piece and trial. What is missing to 1 is the chance that the piece is none of its trials.

    `taught_odds` is how much likelier than in training each piece is a taught one, as a logarithm. Whether it is one
    is asked of its likeliest trial: the same face fits worse at another turn, and a rival that fits badly is still one.
    """
    among_taught, is_taught = nets.run("acceptance", evidence)
    is_intact = (evidence[..., _BOUNDED] < _BOUNDS).all(2)
    matches = nets.sigmoid(is_taught + taught_odds[:, None]) * is_intact
    return np.exp(among_taught) * np.take_along_axis(matches, among_taught.argmax(1)[:, None], 1)
