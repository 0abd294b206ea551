"""A game as a list of moves. Scores, turns, undo and resuming all come from playing the list again."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field

from referee.errors import RefereeError

STACK = 18
FEWEST_PLAYERS, MOST_PLAYERS = 2, 6


@dataclass(frozen=True)
class Start:
    players: tuple[str, ...]  # in throwing order; none if only the tiles are judged
    target: int | None = None  # of a short game
    stack: int = STACK


@dataclass(frozen=True)
class Throw:
    t: float


@dataclass(frozen=True)
class Claim:
    """A slap or a call. Where `player` or `correct` is None, the players are to decide."""

    t: float
    how: str  # slap, call, or taken: the tile is gone and no slap was seen
    player: str | None
    correct: bool | None
    may_win: bool = True


@dataclass(frozen=True)
class Choice:
    """The players' decision on the oldest open claim; with no player it is dismissed."""

    player: str | None
    correct: bool = True


@dataclass(frozen=True)
class Adjust:
    player: str
    by: int


@dataclass(frozen=True)
class Rejudge:
    """Drops the round's claims, to be judged anew after a player has corrected what was read."""


@dataclass(frozen=True)
class Void:
    pass


@dataclass(frozen=True)
class End:
    pass


@dataclass(frozen=True)
class Undo:
    pass


Move = Throw | Claim | Choice | Adjust | Rejudge | Void | End | Undo


@dataclass
class Round:
    players: tuple[str, ...]
    claims: list[Claim] = field(default_factory=list)
    void: bool = False

    def _standing(self) -> tuple[Claim | None, list[str]]:
        """The claim that decides the round or holds it up, and who is out by then."""
        out: list[str] = []
        for claim in self.claims:
            if claim.player in out:
                continue
            if claim.correct or (claim.correct is None and claim.may_win):
                return claim, out
            if claim.correct is False and claim.player:
                out.append(claim.player)
        return None, out

    @property
    def out(self) -> list[str]:
        return self._standing()[1]

    @property
    def is_caught(self) -> bool:
        claim = self._standing()[0]
        return bool(claim and claim.correct)

    @property
    def winner(self) -> str | None:
        claim = self._standing()[0]
        return claim.player if claim and claim.correct and not self.void else None

    @property
    def is_open(self) -> bool:
        all_out = bool(self.players) and len(self.out) == len(self.players)
        return not (self.void or self.is_caught or all_out)

    @property
    def open_claim(self) -> Claim | None:
        """What the players have to decide. A close call that cannot win lapses once the round is won."""
        deciding, out = self._standing()
        if self.void or not self.players or self.winner:
            return None
        unclear = (c for c in self.claims if (c.player is None or c.correct is None) and c.player not in out)
        return deciding or next(unclear, None)


class Game:
    def __init__(self, start: Start, moves: Iterable[Move] = ()) -> None:
        self.start = start
        self._moves: list[Move] = []
        self._reset()
        for move in moves:
            self.play(move)

    def _reset(self) -> None:
        self.rounds: list[Round] = []
        self._adjusted = dict.fromkeys(self.start.players, 0)
        self._ended = False

    @property
    def round(self) -> Round | None:
        return self.rounds[-1] if self.rounds else None

    @property
    def scores(self) -> dict[str, int]:
        scores = dict(self._adjusted)
        for played in self.rounds:
            if winner := played.winner:
                scores[winner] += 1
        return {player: max(0, score) for player, score in scores.items()}

    @property
    def stack(self) -> int:
        return max(0, self.start.stack - sum(self.scores.values()))

    @property
    def is_over(self) -> bool:
        reached = self.start.target is not None and max(self.scores.values(), default=0) >= self.start.target
        return self._ended or reached or self.stack == 0

    @property
    def winners(self) -> list[str]:
        scores = self.scores
        return [player for player in scores if self.is_over and scores[player] == max(scores.values())]

    @property
    def thrower(self) -> str | None:
        """Who throws next. A voided round is thrown again by the same player."""
        players = self.start.players
        return players[sum(not played.void for played in self.rounds) % len(players)] if players else None

    @property
    def can_undo(self) -> bool:
        return any(not isinstance(move, Throw) for move in self._moves)

    def counts(self, player: str | None) -> bool:
        """Whether a slap or call by this player would be heard now."""
        return bool(self.round and self.round.is_open and player not in self.round.out and not self.is_over)

    def play(self, move: Move) -> None:
        player = getattr(move, "player", None)
        if player is not None and player not in self.start.players:
            raise RefereeError(f"{player!r} is not playing")
        if not isinstance(move, Undo):
            if self._apply(move):
                self._moves.append(move)
        elif self.can_undo:
            del self._moves[max(i for i, earlier in enumerate(self._moves) if not isinstance(earlier, Throw))]
            self._reset()
            for earlier in self._moves:
                self._apply(earlier)

    def _apply(self, move: Move) -> bool:
        """False if the move counts for nothing."""
        current = self.round
        match move:
            case Throw() if not self._ended:
                self.rounds.append(Round(self.start.players))
            case Claim() if current and current.is_open and move.player not in current.out and not self._ended:
                current.claims.append(move)
            case Choice() if current and (claim := current.open_claim):
                at = current.claims.index(claim)
                current.claims[at : at + 1] = (
                    [Claim(claim.t, claim.how, move.player, move.correct)] if move.player else []
                )
            case Rejudge() if current:
                current.claims = []
            case Adjust() if self.scores[move.player] + move.by >= 0:
                self._adjusted[move.player] += move.by
            case Void() if current and not current.void:
                current.void = True
            case End() if not self._ended:
                self._ended = True
            case _:
                return False
        return True
