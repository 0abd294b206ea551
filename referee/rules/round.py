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
    Escaped,
    Hint,
    Hinted,
    How,
    Lapse,
    Late,
    Renumbered,
    RoundMove,
    Ruled,
    Settings,
    Shown,
    Snatched,
    Void,
)
from referee.rules.trail import unsure

_SAME_FRAME = 0.9  # of the time between frames; stamps jitter, so neighbours may be a little less than 1 apart
_RACE_S = 1.5  # a hand that lands later than this after the winner's was not racing it


@dataclass
class Standing:
    """Claims are kept by their move's number, in order of time."""

    heard: dict[int, Claim] = field(default_factory=dict)  # as the referee judged them
    unclear: dict[int, Claim] = field(default_factory=dict)  # those that the players have yet to decide
    waiting: list[Attempt] = field(default_factory=list)  # for a verdict
    early: dict[int, Attempt] = field(default_factory=dict)  # during another player's head start
    missed: dict[int, str] = field(default_factory=dict)  # the wrong claims, and whose they were
    out: list[str] = field(default_factory=list)
    deciding: int | None = None  # the claim that wins the round, or holds it up while it is unclear
    winning: Claim | None = None


@dataclass
class Round:
    number: int
    settings: Settings  # as they were at the throw
    thrower: str | None
    rested_at: float
    mirrored: bool = False
    answer: Answer = field(default_factory=lambda: Answer(unsure("no_table")))
    attempts: dict[int, Attempt | Claim] = field(default_factory=dict)
    corrections: list[Correction] = field(default_factory=list)
    late: list[Attempt] = field(default_factory=list)
    hint: Hint = Hint.NONE
    escaped_at: float | None = None
    is_void: bool = False
    is_shown: bool = False  # someone asked for the answer
    is_past: bool = False  # its dice are gone
    _snatched: set[int] = field(default_factory=set)
    _choices: dict[tuple[int, object], Choice] = field(default_factory=dict)  # each holds for one answer only

    def __post_init__(self) -> None:
        self.players = self.settings.names  # someone may join or leave while the round is open

    def starts_at(self, name: str | None) -> float:
        """From when this player's slaps count."""
        head_starts = {player.name: player.head_start_s for player in self.settings.players}
        longest = max(head_starts.values(), default=0)
        return self.rested_at + longest - head_starts.get(name or "", longest)

    def spare_tries(self, name: str) -> int:
        has_one = any(player.name == name and player.second_try for player in self.settings.players)
        return int(has_one and name not in self.standing.missed.values())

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
            case Attempt() if len(self.players) == 1:
                self.attempts[step] = replace(move, player=self.players[0], after_gap=False)
            case Attempt() | Claim():
                self.attempts[step] = move
            case Late():
                self.late.append(move.attempt)
            case Hinted():
                self.hint = move.stage
            case Escaped():
                self.escaped_at = move.t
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
        def moved(attempt: Attempt) -> Attempt:
            return replace(attempt, places=tuple(places[i] for i in attempt.places if i in places))

        self.attempts = {step: moved(one) if isinstance(one, Attempt) else one for step, one in self.attempts.items()}
        self.late = list(map(moved, self.late))
        self._snatched = {places[i] for i in self._snatched if i in places}
        self.corrections = [
            move if move.place is None else replace(move, place=places[move.place])
            for move in self.corrections
            if move.place is None or move.place in places
        ]

    @cached_property
    def standing(self) -> Standing:
        standing = Standing()
        standing.early = {step: a for step, a in self.attempts.items() if isinstance(a, Attempt) and self._is_early(a)}
        coming = sorted((e for e in self.attempts.items() if e[0] not in standing.early), key=lambda entry: entry[1].t)
        while coming and not standing.winning:
            step, attempt = coming.pop(0)
            is_passed_over = self.is_feint(attempt) and (step, self.answer.outcome) not in self._choices
            if attempt.player in standing.out or is_passed_over or self._repeats_a_miss(attempt, standing):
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
        if standing.deciding in standing.unclear:
            self._settle_by_the_table(standing)
        return standing

    def _settle_by_the_table(self, standing: Standing) -> None:
        """Where the referee could not tell, the tile is theirs whom the others let carry it off."""
        for step, attempt in self.carried.items():
            claim = self._judged(attempt)
            if claim.correct and claim.player not in standing.out and step not in standing.early:
                standing.heard[step], standing.deciding, standing.winning = claim, step, claim
                return

    @property
    def carried(self) -> dict[int, Attempt]:
        """The attempts in which someone was seen to take a tile away."""
        attempts = ((step, one) for step, one in self.attempts.items() if isinstance(one, Attempt))
        return {step: one for step, one in attempts if one.how in (How.TAKEN, How.DRAWN) and one.player}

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
            has_second_try = any(p.name == claim.player and p.second_try for p in self.settings.players)
            if not has_second_try or claim.player in standing.missed.values():
                standing.out.append(claim.player)
            standing.missed[step] = claim.player

    def _is_early(self, attempt: Attempt) -> bool:
        starts_at = self.starts_at(attempt.player)
        return starts_at > self.rested_at and attempt.t < starts_at and not self.is_feint(attempt)

    def _repeats_a_miss(self, attempt: Attempt | Claim, standing: Standing) -> bool:
        """A hand that bounces, or a button pressed twice, must not cost the second try."""
        before = (self.attempts[step] for step, player in standing.missed.items() if player == attempt.player)
        return isinstance(attempt, Attempt) and any(
            isinstance(one, Attempt) and (one.how, one.places) == (attempt.how, attempt.places) for one in before
        )

    def is_feint(self, attempt: Attempt | Claim) -> bool:
        """Whether it is passed over in silence. Nobody is put out on a doubt, or for picking up the wrong tile."""
        if not isinstance(attempt, Attempt):
            return False
        verdict = self.answer.verdict
        if attempt.how == How.TAKEN and attempt.player and attempt.places:
            return verdict.thief not in attempt.places and self._can_judge(attempt)
        if attempt.is_unsure or not attempt.is_glancing:
            return attempt.is_unsure
        if attempt.how != How.SLAP:
            return verdict.status != "vanished"
        return verdict.thief not in attempt.places and not self._snatched & set(attempt.places[:1])

    def _can_judge(self, attempt: Attempt) -> bool:
        """Without a verdict, only a slap that is wrong in any case."""
        is_cleared = bool(attempt.places) and set(attempt.places) <= set(self.answer.cleared)
        return self.answer.verdict.status != "unsure" or is_cleared

    def _judged(self, attempt: Attempt) -> Claim:
        verdict, claim = self.answer.verdict, Claim(self.number, attempt.t, attempt.how, attempt.player, None)
        hit = verdict.thief in attempt.places
        if not self._can_judge(attempt):  # a child who has kept a tile until the next throw has won it
            is_kept = self.is_past and attempt.how == How.TAKEN and attempt.player and attempt.places
            return replace(claim, correct=True) if is_kept else claim
        if attempt.how == How.TAKEN or (attempt.how == How.SLAP and not attempt.places):
            return replace(claim, correct=hit or None)
        if attempt.how in (How.CALL, How.DRAWN):
            claim = replace(claim, correct=verdict.status == "vanished")
        else:
            claim = replace(claim, correct=None if hit and len(attempt.places) > 1 else hit, may_win=hit)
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
        return not (self.is_void or self.is_past or self.is_caught or self._is_lost)

    @property
    def _is_lost(self) -> bool:
        return self.escaped_at is not None or (bool(self.players) and set(self.players) <= set(self.out))

    @property
    def has_escaped(self) -> bool:
        """In a game together: the tile is the thief's."""
        return self.settings.is_together and self._is_lost and not (self.is_void or self.is_caught)

    @property
    def question(self) -> tuple[int, Claim] | None:
        """What the players have to decide. A close call that cannot win lapses once the round is won or past."""
        standing = self.standing
        if self.is_void or not self.players:
            return None
        if self.winner:
            return None if self.is_past else self._doubt
        if standing.deciding is not None:
            return standing.deciding, standing.unclear[standing.deciding]
        return None if self.is_past else next(iter(standing.unclear.items()), None)

    @property
    def _doubt(self) -> tuple[int, Claim] | None:
        """An unsure slap that would give the tile to someone else, if it was one. The award stands meanwhile."""
        won = self.standing.winning
        for step, one in self.attempts.items():
            if not (won and isinstance(one, Attempt) and one.is_unsure and one.player and one.t < won.t):
                continue
            is_right = self.answer.verdict.thief in one.places
            matters = one.player != won.player if is_right else one.player == won.player
            is_heard = one.player not in self.out and one.t >= self.starts_at(one.player)
            is_open = (step, self.answer.outcome) not in self._choices
            if matters and is_heard and is_open and (is_right or not self.spare_tries(one.player)):
                return step, Claim(self.number, one.t, one.how, one.player, is_right)
        return None

    def hears(self, attempt: Attempt) -> bool:
        """A decided round still hears a hand that landed no later than the one that decided it."""
        standing = self.standing
        if self.is_void or self.is_past:
            return False
        if attempt.how == How.TAKEN and attempt.player and (self.is_open or self.is_caught):
            return attempt.player != self.winner  # whoever it was, the referee has something to say
        if attempt.player in standing.out:
            return False
        if standing.winning:
            return attempt.t < standing.winning.t + _SAME_FRAME * attempt.frame_s
        if self.escaped_at is not None:
            return attempt.t < self.escaped_at
        repeats = any(
            (w.how, w.player, w.places) == (attempt.how, attempt.player, attempt.places) for w in standing.waiting
        )
        return self.is_open and not repeats and not self._repeats_a_miss(attempt, standing)

    def was_racing(self, attempt: Attempt) -> bool:
        """Whether an attempt that is no longer heard is worth remembering."""
        won = self.standing.winning
        if (
            won is None
            or attempt.how == How.TAKEN
            or self.is_void
            or self.is_past
            or attempt.t > won.t + _RACE_S
            or self.is_feint(attempt)
        ):
            return False
        return attempt.player not in (None, won.player, *self.out, *(one.player for one in self.late))


def _is_level(first: Attempt, other: Attempt | Claim) -> bool:
    """On one tile, and too close in time to be told apart."""
    return (
        isinstance(other, Attempt)
        and (first.how, first.places) == (other.how, other.places)
        and other.t - first.t < _SAME_FRAME * other.frame_s
    )
