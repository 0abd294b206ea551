"""A game as a list of moves. Scores, turns, undo, redo and resuming all come from playing the list again."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

from referee.errors import RefereeError
from referee.rules.moves import (
    Adjust,
    Amend,
    Attempt,
    Choice,
    Claim,
    Directed,
    End,
    Escaped,
    Hinted,
    Join,
    Lapse,
    Late,
    Leave,
    Move,
    Redo,
    Rename,
    RoundMove,
    Settings,
    Shown,
    Throw,
    Turned,
    Undo,
    Undoable,
    Void,
)
from referee.rules.names import checked_name, name_key
from referee.rules.pieces import Way
from referee.rules.players import Player, checked, with_animals
from referee.rules.round import Round


@dataclass(frozen=True)
class Step:
    """A move with its number in the game."""

    number: int
    move: Move


class Game:
    def __init__(self, start: Settings, moves: Iterable[Move] = ()) -> None:
        self.start = start
        self._moves: list[Move] = []  # without undo and redo, which only strike moves out and restore them
        self._undone: set[int] = set()
        self._redoable: list[int] = []
        self._replay()
        for move in moves:
            self.play(move)

    @property
    def round(self) -> Round | None:
        return self.rounds[-1] if self.rounds else None

    def round_numbered(self, number: int) -> Round | None:
        return self.rounds[number - 1] if 1 <= number <= len(self.rounds) else None

    @property
    def scores(self) -> dict[str, int]:
        return {name: self._tiles[name] for name in self.settings.names}

    @property
    def everyone(self) -> dict[str, Player]:
        """All who have played, with those who have left."""
        settings = (self.start, *(played.settings for played in self.rounds), self.settings)
        return {player.name: player for one in settings for player in one.players}

    @property
    def escaped(self) -> int:
        """The thief's tiles, in a game together."""
        return sum(played.has_escaped for played in self.rounds)

    def caught_at(self, scores: Mapping[str, int]) -> int:
        """All players' tiles. Whoever leaves keeps theirs, and has them again on coming back."""
        return sum({**self._tiles, **scores}.values())

    def stack_at(self, scores: Mapping[str, int]) -> int:
        return max(0, self.settings.stack - self.caught_at(scores) - self.escaped)

    def is_over_at(self, scores: Mapping[str, int]) -> bool:
        target = self.settings.target
        piles = (self.caught_at(scores), self.escaped) if self.settings.is_together else scores.values()
        return self.is_ended or not self.stack_at(scores) or bool(target and max(piles, default=0) >= target)

    def leaders_at(self, scores: Mapping[str, int]) -> list[str]:
        """Together, all win unless the thief has more."""
        if self.settings.is_together:
            return list(scores) if self.caught_at(scores) >= self.escaped else []
        return [player for player, score in scores.items() if score == max(scores.values())]

    @property
    def is_over(self) -> bool:
        return self.is_over_at(self.scores)

    @property
    def winners(self) -> list[str]:
        return self.leaders_at(self.scores) if self.is_over else []

    @property
    def thrower(self) -> str | None:
        """Who throws next, clockwise at the table. A voided round is thrown again by the same player."""
        names, last = self.settings.names, self.round
        if not last or last.thrower is None:
            return next(iter(names), None)
        order = names if last.thrower in names else last.settings.names  # the last thrower may have left
        at, stride = order.index(last.thrower), -1 if last.mirrored and self.settings.has_seats else 1
        turns = (order[(at + stride * i) % len(order)] for i in range(0 if last.is_void else 1, len(order) + 1))
        return next((name for name in (*turns, *names) if name in names), None)

    @property
    def questions(self) -> list[tuple[int, Claim]]:
        """The claims that the players have to decide, each with its move's number; the newest round's first."""
        return [] if self.is_ended else [played.question for played in reversed(self.rounds) if played.question]

    @property
    def to_undo(self) -> Step | None:
        for number, move in reversed(list(enumerate(self._moves))):
            is_feint = isinstance(move, Attempt) and self.rounds[move.round - 1].is_feint(move)  # nobody saw it count
            if isinstance(move, Undoable) and number not in self._undone and not is_feint:
                return Step(number, move)
        return None

    def step(self, number: int) -> Step:
        return Step(number, self._moves[number])

    @property
    def to_redo(self) -> Step | None:
        return self.step(self._redoable[-1]) if self._redoable else None

    def accepts(self, move: Move) -> bool:
        """Whether the move would count for anything now."""
        self._check(move)
        match move:
            case Throw():
                return not self.is_over
            case Attempt():
                played = self.rounds[move.round - 1]
                is_on = played.is_caught or played.has_escaped or not self.is_over
                return not self.is_ended and is_on and played.hears(move)
            case Late():
                return self.rounds[move.round - 1].was_racing(move.attempt)
            case Hinted():
                played = self.rounds[move.round - 1]
                return played.is_open and not self.is_over and move.stage == played.hint + 1
            case Escaped():
                return self.rounds[move.round - 1].is_open and not self.is_over
            case Choice():
                return any((step, claim.round) == (move.step, move.round) for step, claim in self.questions)
            case Adjust():
                return self._tiles[move.player] + move.by >= 0
            case Void():
                return not self.rounds[move.round - 1].is_void
            case Shown():
                return not self.rounds[move.round - 1].is_shown
            case End():
                return not self.is_ended
            case Amend():
                return move.settings != self.settings
            case Join() | Leave():
                return not self.is_over and self._seated(move).players != with_animals(self.settings.players)
            case Rename():
                others = {*self.everyone, *self._tiles} - {move.name}
                is_free = name_key(checked_name(move.to)) not in map(name_key, others)
                return is_free and move.name in self.everyone and move.name != move.to
            case Directed():
                return move.hands != self.hands
            case Turned():
                return {**self.hands, **move.hands} != self.hands
            case Undo() | Redo():
                step = self.to_undo if isinstance(move, Undo) else self.to_redo
                return step is not None and step.number == move.step
        return True

    def play(self, move: Move) -> None:
        """Takes a move that was accepted, now or when it was logged."""
        self._check(move)
        if isinstance(move, Undo | Redo):
            self._strike(move)
            return
        if isinstance(move, Rename):
            self.start = _renamed_in(self.start, move)
            self._moves = [*(_renamed(earlier, move) for earlier in self._moves), move]
            self._replay()
            return
        self._moves.append(move)
        self._apply(len(self._moves) - 1, move)
        if isinstance(move, Undoable):
            self._redoable.clear()

    def _check(self, move: Move) -> None:
        player = move.player if isinstance(move, Attempt | Claim | Choice | Adjust) else None
        if player is not None and player not in self.settings.names:
            raise RefereeError(f"{player!r} is not playing", de=f"{player!r} spielt nicht mit")
        if isinstance(move, RoundMove) and not self.round_numbered(move.round):
            raise RefereeError(f"there is no round {move.round}", de=f"es gibt keine Runde {move.round}")
        if isinstance(move, Join | Leave) and not self.is_over:
            checked(list(self._seated(move).players), self.settings.fewest_players)

    def _seated(self, move: Join | Leave) -> Settings:
        return self.settings.joined_by(move.player) if isinstance(move, Join) else self.settings.left_by(move.name)

    def _strike(self, move: Undo | Redo) -> None:
        if not (0 <= move.step < len(self._moves) and isinstance(self._moves[move.step], Undoable)):
            raise RefereeError(f"move {move.step} cannot be undone")
        if isinstance(move, Undo):
            self._undone.add(move.step)
            self._redoable.append(move.step)
        else:
            self._undone.discard(move.step)
            self._redoable = [step for step in self._redoable if step != move.step]
        self._replay()

    def _replay(self) -> None:
        self.settings, self.is_ended = self.start, False
        self.rounds: list[Round] = []
        self.hands: dict[str, Way] = {}  # the houses' directions as the players have given them
        self._tiles = Counter[str]()
        for number, move in enumerate(self._moves):
            if number not in self._undone:
                self._apply(number, move)

    def _apply(self, number: int, move: Move) -> None:
        match move:
            case Amend():
                self.settings = self.settings.amended(move.settings)
            case Join() | Leave():
                self.settings = self._seated(move)
                if self.round and self.round.is_open:
                    self.round.players = self.settings.names
            case Directed():
                self.hands = dict(move.hands)
            case Turned():
                self.hands = {**self.hands, **move.hands}
            case Throw():
                if self.rounds:
                    self._apply(number, Lapse(len(self.rounds)))
                self.rounds.append(Round(len(self.rounds) + 1, self.settings, self.thrower, move.t, move.mirrored))
            case Adjust():
                self._give(move.player, move.by)
            case End():
                self.is_ended = True
            case _ if isinstance(move, RoundMove):
                played = self.rounds[move.round - 1]
                before = played.winner
                played.apply(number, move)
                if played.winner != before:
                    self._give(before, -1)
                    self._give(played.winner, 1)

    def _give(self, player: str | None, tiles: int) -> None:
        """Nobody can give back a tile that they no longer have, so nobody is ever in debt."""
        if player:
            self._tiles[player] = max(0, self._tiles[player] + tiles)


def _renamed_in(settings: Settings, rename: Rename) -> Settings:
    players = (replace(one, name=rename.to) if one.name == rename.name else one for one in settings.players)
    return replace(settings, players=tuple(players))


def _renamed(move: Move, rename: Rename) -> Move:
    match move:
        case Attempt() | Claim() | Choice() | Adjust() if move.player == rename.name:
            return replace(move, player=rename.to)
        case Late() if move.attempt.player == rename.name:
            return replace(move, attempt=replace(move.attempt, player=rename.to))
        case Join() if move.player.name == rename.name:
            return Join(replace(move.player, name=rename.to))
        case Leave() if move.name == rename.name:
            return Leave(rename.to)
        case Amend():
            return Amend(_renamed_in(move.settings, rename))
    return move
