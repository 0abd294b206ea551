"""Who was first, and by how much."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from enum import StrEnum

from referee.rules.moves import Attempt, How
from referee.rules.round import Round

_FINEST_S = 0.1  # a landing is known to a frame or two, so no hundredths are claimed


class Result(StrEnum):
    WON = "won"
    SECOND = "second"  # right, but another was first
    WRONG = "wrong"
    EARLY = "early"  # during a head start
    UNCOUNTED = "uncounted"


@dataclass(frozen=True)
class Finish:
    attempt: Attempt
    player: str | None
    result: Result
    seconds: float  # after the dice came to rest, no finer than the frames allow


@dataclass(frozen=True)
class Lead:
    winner: str
    second: str
    seconds: float  # 0 if the frames cannot tell them apart
    is_at_most: bool = False  # the order is clear, but the time is less than `seconds`


def finishes(played: Round) -> list[Finish]:
    """Every slap and call of a round, in order of time."""
    standing, verdict, found = played.standing, played.answer.verdict, []
    for step, attempt in [*played.attempts.items(), *((-1, one) for one in played.late)]:
        if not isinstance(attempt, Attempt) or attempt.how in (How.TAKEN, How.DRAWN) or played.is_feint(attempt):
            continue
        is_right = verdict.status == "vanished" if attempt.how == How.CALL else verdict.thief in attempt.places
        player, result = attempt.player, Result.SECOND if is_right and standing.winning else Result.UNCOUNTED
        if step in standing.early:
            result = Result.EARLY
        elif step in standing.missed:
            player, result = standing.missed[step], Result.WRONG
        elif standing.winning and step == standing.deciding:
            player, result = player or standing.winning.player, Result.SECOND
        elif player in standing.out or (standing.winning and step in standing.heard):
            result = Result.UNCOUNTED
        found.append(Finish(attempt, player, result, _rounded(attempt.t - played.rested_at, attempt)))
    found.sort(key=lambda finish: finish.attempt.t)
    winner = standing.winning and standing.winning.player
    won = next((one for one in found if one.result == Result.SECOND and one.player == winner), None)
    return [replace(one, result=Result.WON) if one is won else one for one in found]


def lead_of(race: list[Finish]) -> Lead | None:
    won = next((one for one in race if one.result == Result.WON), None)
    if won is None or won.player is None:
        return None
    second = next((one for one in race if one.result == Result.SECOND and one.player not in (None, won.player)), None)
    if second is None or second.player is None or won.attempt.after_gap or second.attempt.after_gap:
        return None
    coarser = max(won.attempt, second.attempt, key=lambda attempt: attempt.frame_s)
    gap_s, grain_s = second.attempt.t - won.attempt.t, _grain_s(coarser)
    if gap_s <= coarser.frame_s / 2:
        return Lead(won.player, second.player, 0)
    return Lead(won.player, second.player, max(grain_s, _rounded(gap_s, coarser)), round(gap_s, 2) < grain_s)


def _grain_s(attempt: Attempt) -> float:
    return round(_FINEST_S * max(1, math.ceil(round(attempt.frame_s / _FINEST_S, 2))), 1)


def _rounded(seconds: float, attempt: Attempt) -> float:
    return max(0.0, round(round(seconds / _grain_s(attempt)) * _grain_s(attempt), 1))
