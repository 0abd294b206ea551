"""All that can happen in a game. Rounds are numbered from 1, and times are in seconds of play."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from enum import IntEnum, StrEnum

from referee.rules.pieces import Piece, Way
from referee.rules.players import FEWEST_PLAYERS, Player, throwing_order, with_animals
from referee.rules.ring import Roll
from referee.rules.trail import Verdict

STACK = 18


class Reveal(StrEnum):
    """When the answer is shown."""

    DECIDED = "decided"
    KEY = "key"  # when someone asks for it
    ALWAYS = "always"


class Hint(IntEnum):
    """Each stage adds to those before it."""

    NONE = 0
    HOUSE = 1
    DIRECTION = 2
    GEM = 3


class How(StrEnum):
    SLAP = "slap"
    CALL = "call"
    TAKEN = "taken"  # a tile was carried off the ring
    DRAWN = "drawn"  # a tile was taken from the stack, and no call was seen


@dataclass(frozen=True)
class Settings:
    players: tuple[Player, ...] = ()  # clockwise in the picture from the first thrower; none if only tiles are judged
    target: int | None = None  # of a short game
    reveal: Reveal = Reveal.DECIDED
    stack: int = STACK
    chase_s: int | None = None  # if given, all play together, and the thief escapes this long after a throw
    hint_after_s: int | None = None  # of silence; with None, hints come only on request
    box: str | None = None  # names the copy of the box that is kept with the games

    @property
    def is_together(self) -> bool:
        return self.chase_s is not None

    @property
    def fewest_players(self) -> int:
        """One child against the thief is practice."""
        return 1 if self.is_together else FEWEST_PLAYERS

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(player.name for player in self.players)

    @property
    def has_seats(self) -> bool:
        return any(player.hour is not None for player in self.players)

    def joined_by(self, player: Player) -> Settings:
        """The newcomer throws when the turn reaches their seat. A player of that name is replaced."""
        if player.name in self.names:
            players = [player if other.name == player.name else other for other in with_animals(self.players)]
        else:
            players = [*with_animals(self.players), player]
        return replace(self, players=throwing_order(with_animals(players)))

    def left_by(self, name: str) -> Settings:
        return replace(self, players=tuple(player for player in with_animals(self.players) if player.name != name))

    def amended(self, new: Settings) -> Settings:
        """The same people play on. `new` lists others only if somebody's joining or leaving has since been undone."""
        if set(new.names) == set(self.names):
            return new
        changed = {player.name: player for player in new.players}
        return replace(new, players=tuple(changed.get(player.name, player) for player in self.players))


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
    """Other settings and seats from here on."""

    settings: Settings


@dataclass(frozen=True)
class Join:
    """For someone who is playing already, it changes their seat, animal and chances."""

    player: Player


@dataclass(frozen=True)
class Leave:
    name: str


@dataclass(frozen=True)
class Rename:
    """It holds for the whole game, earlier rounds included."""

    name: str
    to: str


@dataclass(frozen=True)
class Directed:
    """All the houses' directions that the players vouch for, as a game begins or is resumed."""

    hands: Mapping[str, Way]


@dataclass(frozen=True)
class Turned:
    """A player has said which way these houses' hand sides face. It holds from `round` on."""

    round: int
    hands: Mapping[str, Way]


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
    frame_s: float = 0.0  # how exactly its time is known
    is_glancing: bool = False  # it is sure enough to win, but not to put its player out
    after_gap: bool = False  # someone else may have been first, in lost frames, or under this hand
    is_unsure: bool = False  # it counts only if the players say so


@dataclass(frozen=True)
class Late:
    """An attempt just after the winning one. It counts for nothing, and shows how close the race was."""

    round: int
    attempt: Attempt


@dataclass(frozen=True)
class Hinted:
    round: int
    stage: Hint


@dataclass(frozen=True)
class Escaped:
    """In a game together, the time is up."""

    round: int
    t: float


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
    """A tile has gone with the hand that glanced off it. Only logs of version 2 hold this."""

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


Undoable = Attempt | Claim | Choice | Correction | Escaped | Void | Adjust | Join | Leave | Turned | End
_Race = Attempt | Late | Claim | Snatched | Choice | Hinted | Escaped
RoundMove = Ruled | Renumbered | _Race | Correction | Shown | Lapse | Void
Move = Amend | Join | Leave | Rename | Directed | Turned | Throw | RoundMove | Adjust | End | Undo | Redo
