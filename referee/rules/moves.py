"""All that can happen in a game. Rounds are numbered from 1, and times are in seconds of play."""

from __future__ import annotations

from dataclasses import dataclass
from enum import StrEnum

from referee.rules.pieces import Piece
from referee.rules.players import Player
from referee.rules.ring import Roll
from referee.rules.trail import Verdict

STACK = 18


class Reveal(StrEnum):
    """When the answer is shown."""

    DECIDED = "decided"
    KEY = "key"  # when someone asks for it
    ALWAYS = "always"


class How(StrEnum):
    SLAP = "slap"
    CALL = "call"
    TAKEN = "taken"  # the tile is gone and no slap was seen


@dataclass(frozen=True)
class Settings:
    players: tuple[Player, ...] = ()  # clockwise in the picture from the first thrower; none if only tiles are judged
    target: int | None = None  # of a short game
    reveal: Reveal = Reveal.DECIDED
    stack: int = STACK

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(player.name for player in self.players)

    @property
    def has_seats(self) -> bool:
        return any(player.hour is not None for player in self.players)


@dataclass(frozen=True)
class Answer:
    """The referee's ruling on a round. It is a move, so that no later reader can change a stored score."""

    verdict: Verdict
    roll: Roll | None = None
    cleared: tuple[int, ...] = ()  # while unsure: the places that are not the thief's however the doubt is settled

    @property
    def outcome(self) -> tuple[str, int | None]:
        return self.verdict.status, self.verdict.thief


@dataclass(frozen=True)
class Amend:
    """Other settings from here on."""

    settings: Settings


@dataclass(frozen=True)
class Throw:
    t: float
    mirrored: bool = False  # the picture; the turn then passes anticlockwise in it


@dataclass(frozen=True)
class Ruled:
    round: int
    answer: Answer


@dataclass(frozen=True)
class Renumbered:
    """The ring was counted anew. This is what each earlier place has become; the round awaits another ruling."""

    round: int
    places: tuple[int | None, ...]


@dataclass(frozen=True)
class Attempt:
    """A slap or call as it happened, whatever the answer. A slap has two places if it fell between them."""

    round: int
    t: float
    how: How
    player: str | None
    places: tuple[int, ...] = ()
    frame_s: float = 0.0  # how far apart the frames were
    is_glancing: bool = False  # the hand turned back so soon that it may not have touched
    after_gap: bool = False  # frames were lost in which someone else may have been first


@dataclass(frozen=True)
class Claim:
    """A judged attempt; where `player` or `correct` is None, the players are to decide.

    It is a move only in games begun with a log of version 1, which kept no more than this.
    """

    round: int
    t: float
    how: How
    player: str | None
    correct: bool | None
    may_win: bool = True


@dataclass(frozen=True)
class Snatched:
    """A tile has gone with the hand that glanced off it."""

    round: int
    place: int


@dataclass(frozen=True)
class Choice:
    """The players' decision on the attempt that was move number `step`; with no player it is dismissed."""

    round: int
    step: int
    player: str | None
    correct: bool = True


@dataclass(frozen=True)
class Correction:
    """A player has said what a die, or the piece at a place, really is; `answer` follows from it."""

    round: int
    piece: Piece
    place: int | None
    answer: Answer


@dataclass(frozen=True)
class Shown:
    round: int


@dataclass(frozen=True)
class Lapse:
    """The round's dice or ring left the table while the referee was away."""

    round: int


@dataclass(frozen=True)
class Void:
    round: int


@dataclass(frozen=True)
class Adjust:
    player: str
    by: int


@dataclass(frozen=True)
class End:
    pass


@dataclass(frozen=True)
class Undo:
    step: int


@dataclass(frozen=True)
class Redo:
    step: int


Undoable = Attempt | Claim | Choice | Correction | Void | Adjust | End
RoundMove = Ruled | Renumbered | Attempt | Claim | Snatched | Choice | Correction | Shown | Lapse | Void
Move = Amend | Throw | RoundMove | Adjust | End | Undo | Redo
