"""What players can ask for. A command names the round or step that it means, as the player's screen showed it."""

from __future__ import annotations

from dataclasses import dataclass

from referee.arrays import Array
from referee.box.box import Box
from referee.rules.moves import Adjust, Amend, Choice, End, Join, Leave, Redo, Rename, Shown, Undo, Void
from referee.rules.pieces import Piece


@dataclass(frozen=True)
class Call:
    """ "Spurlos verschwunden!" """

    round: int
    player: str


@dataclass(frozen=True)
class Correct:
    """What a die, or the piece at a place of the round's ring, really is."""

    round: int
    piece: Piece
    place: int | None = None


@dataclass(frozen=True)
class AskHint:
    round: int


@dataclass(frozen=True)
class TurnHouse:
    """A tap on a house turns its arrow, and one on its neighbour says that the hand faces that tile."""

    at: Array


@dataclass(frozen=True)
class ConfirmHouses:
    pass


@dataclass(frozen=True)
class UseBox:
    """The game's box has learnt something."""

    box: Box


@dataclass(frozen=True)
class NewGame:
    """With the same players and settings, once this one is over."""


# These are moves as they stand.
Plain = Choice | Adjust | Void | Shown | End | Undo | Redo | Amend | Join | Leave | Rename
Command = Plain | Call | Correct | AskHint | TurnHouse | ConfirmHouses | UseBox | NewGame
