"""All that a front end may know of a game, in one language. What it does not hold cannot be given away."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum

from referee.arrays import Array
from referee.rules.moves import Hint
from referee.rules.pieces import Face, Piece, Way
from referee.rules.players import Animal
from referee.show.zoom import WHOLE, Zoom
from referee.table.reading import Observation, Reading
from referee.table.ruling import Ruling


class Mood(StrEnum):
    WAIT = "wait"
    SEARCH = "search"
    WRONG = "wrong"
    ASK = "ask"
    UNSURE = "unsure"
    THIEF = "thief"
    VANISHED = "vanished"
    ESCAPED = "escaped"
    OVER = "over"
    FAULT = "fault"


@dataclass(frozen=True)
class PlayerView:
    name: str
    hour: float | None
    score: int
    is_out: bool
    throws: bool  # next
    may_call: bool
    is_waiting: bool  # has slapped or called, and the referee cannot judge it yet
    id: str | None = None  # in the roster
    animal: Animal | None = None
    has_won: bool = False  # this round
    wait_s: int = 0  # until another player's head start is over
    head_start_s: int = 0
    spare_tries: int | None = None  # None for a player without a second try


@dataclass(frozen=True)
class Chase:
    """In a game together."""

    caught: int
    escaped: int
    to_win: int
    seconds: int  # that a round lasts
    left_s: int | None  # None between rounds


@dataclass(frozen=True, eq=False)
class HintMarks:
    house: Observation
    inward: Array  # from the house towards the ring's middle
    towards: Observation | None = None  # the first place on the way
    gems: tuple[Observation, ...] = ()  # all tiles with the gem that was thrown


@dataclass(frozen=True)
class Question:
    """For the players to decide. It may be about an earlier round."""

    round: int
    step: int
    headline: str
    prompt: str
    candidates: tuple[str, ...]
    player: str | None
    correct: bool | None
    is_yes_or_no: bool = False  # whether that player's hand touched; the round's award stands meanwhile


@dataclass(frozen=True)
class StepView:
    number: int
    words: str


@dataclass(frozen=True, eq=False)
class Marks:
    """What is drawn on the present picture."""

    table: Reading | None = None  # as it is now
    answer: Ruling | None = None  # only once it may be shown
    doubts: tuple[Observation, ...] = ()
    directions: Mapping[str, Way | None] = field(default_factory=dict)  # of the houses' hand sides; None is a "?"
    arrows: Mapping[str, Way | None] = field(default_factory=dict)  # the same, while they are asked for or just turned
    hint: HintMarks | None = None
    gap: Observation | None = None  # where a tile from the stack is to go
    zoom: Zoom = WHOLE
    call_spot: tuple[int, int] | None = None  # the stack, where a hand is the call


@dataclass(frozen=True)
class GameView:
    language: str
    mood: Mood
    headline: str
    lines: tuple[str, ...]
    notices: tuple[str, ...]  # for the adults: camera, disk, undo
    round: int  # 0 before the first throw
    dice: tuple[Face, ...] | None  # those that are read; None between rounds
    players: tuple[PlayerView, ...]
    stack: int
    question: Question | None
    undo: StepView | None
    redo: StepView | None
    is_hidden: bool  # the round has an answer that is not shown
    can_void: bool
    winners: tuple[str, ...] | None  # None until the game is over
    alerts: tuple[str, ...] = ()  # those of the notices that must be seen without looking for them
    asks_hands: bool = False  # some house's direction is neither read nor given
    can_confirm: bool = False  # the arrows of the game before are offered for it
    speech: str = ""  # for the children's ears: no advice, and nothing about the camera
    roll_speech: str = ""
    caught: Piece | None = None  # the thief, once it may be shown
    hint: Hint = Hint.NONE
    can_hint: bool = False
    can_explain: bool = False
    checks_first: bool = False  # the players show the answer themselves
    chase: Chase | None = None
    marks: Marks = field(default_factory=Marks, compare=False)

    @property
    def scores(self) -> dict[str, int]:
        return {player.name: player.score for player in self.players}

    @property
    def awaits_choice(self) -> bool:
        """Whether a player's number answers the question. While a later round is on, it is that player's call."""
        calls_are_due = any(player.may_call for player in self.players)
        return self.question is not None and (self.question.round == self.round or not calls_are_due)
