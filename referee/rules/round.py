"""One round: its attempts are judged in the order in which they happened, against the answer as it now stands."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from functools import cached_property

from referee.rules.moves import (
    Answer,
    Attempt,
    Choice,
    Claim,
    Correction,
    How,
    Lapse,
    Renumbered,
    RoundMove,
    Ruled,
    Shown,
    Snatched,
    Void,
)
from referee.rules.trail import unsure

_SAME_FRAME = 0.9  # of the time between frames; stamps jitter, so neighbours may be a little less than 1 apart


@dataclass
class Standing:
    """Claims are kept by their move's number, in order of time."""

    heard: dict[int, Claim] = field(default_factory=dict)  # as the referee judged them
    unclear: dict[int, Claim] = field(default_factory=dict)  # those that the players have yet to decide
    waiting: list[Attempt] = field(default_factory=list)  # for a verdict
    out: list[str] = field(default_factory=list)
    deciding: int | None = None  # the claim that wins the round, or holds it up while it is unclear
    winning: Claim | None = None


@dataclass
class Round:
    number: int
    players: tuple[str, ...]
    thrower: str | None
    rested_at: float
    mirrored: bool = False
    answer: Answer = field(default_factory=lambda: Answer(unsure("no_table")))
    attempts: dict[int, Attempt | Claim] = field(default_factory=dict)
    corrections: list[Correction] = field(default_factory=list)
    is_void: bool = False
    is_shown: bool = False  # someone asked for the answer
    is_past: bool = False  # its dice are gone
    _snatched: set[int] = field(default_factory=set)
    _choices: dict[tuple[int, object], Choice] = field(default_factory=dict)  # each holds for one answer only

    def apply(self, step: int, move: RoundMove) -> None:
        match move:
            case Ruled():
                self.answer = move.answer
            case Renumbered():
                self.answer = Answer(unsure("no_ring"), self.answer.roll)
                self._renumber({old: new for old, new in enumerate(move.places) if new is not None})
            case Correction():
                self.corrections.append(move)
                self.answer = move.answer
            case Attempt() | Claim():
                self.attempts[step] = move
            case Snatched():
                self._snatched.add(move.place)
            case Choice():
                self._choices[move.step, self.answer.outcome] = move
            case Shown():
                self.is_shown = True
            case Lapse():
                self.is_past = True
            case Void():
                self.is_void = True
        vars(self).pop("standing", None)

    def _renumber(self, places: dict[int, int]) -> None:
        for step, attempt in self.attempts.items():
            if isinstance(attempt, Attempt):
                self.attempts[step] = replace(attempt, places=tuple(places[i] for i in attempt.places if i in places))
        self._snatched = {places[i] for i in self._snatched if i in places}
        self.corrections = [
            move if move.place is None else replace(move, place=places[move.place])
            for move in self.corrections
            if move.place is None or move.place in places
        ]

    @cached_property
    def standing(self) -> Standing:
        standing = Standing()
        coming = sorted(self.attempts.items(), key=lambda entry: entry[1].t)
        while coming and not standing.winning:
            step, attempt = coming.pop(0)
            if attempt.player in standing.out or self.is_feint(attempt):
                continue
            if isinstance(attempt, Attempt):
                if standing.waiting or not (self.is_past or self._can_judge(attempt)):
                    standing.waiting.append(attempt)
                    continue
                level = [entry for entry in coming if _is_level(attempt, entry[1]) and not self.is_feint(entry[1])]
                coming = [entry for entry in coming if entry not in level]
                is_tie = any(other.player not in (attempt.player, *standing.out) for _, other in level)
                attempt = self._judged(replace(attempt, player=None) if is_tie else attempt)
            standing.heard[step] = attempt
            self._weigh(step, attempt, standing)
        return standing

    def _weigh(self, step: int, claim: Claim, standing: Standing) -> None:
        if choice := self._choices.get((step, self.answer.outcome)):
            if choice.player is None or choice.player in standing.out:
                return
            claim = replace(claim, player=choice.player, correct=choice.correct)
        if claim.player is None or claim.correct is None:
            standing.unclear[step] = claim
        if standing.deciding is not None:
            return
        if claim.correct or (claim.correct is None and claim.may_win):
            standing.deciding, standing.winning = step, claim if claim.correct else None
        elif claim.correct is False and claim.player:
            standing.out.append(claim.player)

    def is_feint(self, attempt: Attempt | Claim) -> bool:
        """A snatch and a hand that thinks better of it look alike, and nobody is put out on a doubt."""
        if not (isinstance(attempt, Attempt) and attempt.is_glancing):
            return False
        return self.answer.verdict.thief not in attempt.places and not self._snatched & set(attempt.places[:1])

    def _can_judge(self, attempt: Attempt) -> bool:
        """Without a verdict, only a slap that is wrong in any case."""
        is_cleared = bool(attempt.places) and set(attempt.places) <= set(self.answer.cleared)
        return self.answer.verdict.status != "unsure" or is_cleared

    def _judged(self, attempt: Attempt) -> Claim:
        verdict, claim = self.answer.verdict, Claim(self.number, attempt.t, attempt.how, attempt.player, None)
        hit = verdict.thief in attempt.places
        if not self._can_judge(attempt):
            return claim
        if attempt.how == How.TAKEN or (attempt.how == How.SLAP and not attempt.places):
            return replace(claim, correct=hit or None)
        if attempt.how == How.CALL:
            claim = replace(claim, correct=verdict.status == "vanished")
        else:
            claim = replace(claim, correct=hit if len(attempt.places) == 1 else None, may_win=hit)
        return replace(claim, player=None) if attempt.after_gap and (hit or claim.correct) else claim

    @property
    def out(self) -> list[str]:
        return self.standing.out

    @property
    def is_caught(self) -> bool:
        return self.standing.winning is not None

    @property
    def winner(self) -> str | None:
        claim = self.standing.winning
        return claim.player if claim and not self.is_void else None

    @property
    def is_open(self) -> bool:
        all_out = bool(self.players) and len(self.out) == len(self.players)
        return not (self.is_void or self.is_past or self.is_caught or all_out)

    @property
    def question(self) -> tuple[int, Claim] | None:
        """What the players have to decide. A close call that cannot win lapses once the round is won or past."""
        standing = self.standing
        if self.is_void or not self.players or self.winner:
            return None
        if standing.deciding is not None:
            return standing.deciding, standing.unclear[standing.deciding]
        return None if self.is_past else next(iter(standing.unclear.items()), None)

    def hears(self, attempt: Attempt) -> bool:
        """A decided round still hears a hand that landed no later than the one that decided it."""
        standing = self.standing
        if self.is_void or self.is_past or attempt.player in standing.out:
            return False
        if standing.winning:
            return attempt.t < standing.winning.t + _SAME_FRAME * attempt.frame_s
        repeats = any(
            (w.how, w.player, w.places) == (attempt.how, attempt.player, attempt.places) for w in standing.waiting
        )
        return self.is_open and not repeats


def _is_level(first: Attempt, other: Attempt | Claim) -> bool:
    """On one tile within one frame."""
    return (
        isinstance(other, Attempt)
        and (first.how, first.places) == (other.how, other.places)
        and other.t - first.t < _SAME_FRAME * other.frame_s
    )
