"""Logs of version 1 held judged claims and no tables. They are played by their own rules, then retold."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import Any

from referee.errors import RefereeError
from referee.files.records import from_json
from referee.judging.state import Entry
from referee.rules.game import Game
from referee.rules.moves import Adjust, Claim, End, How, Lapse, Settings, Throw, Void


@dataclass
class _Round:
    t: float
    claims: list[Claim] = field(default_factory=list)
    is_void: bool = False

    def standing(self) -> tuple[Claim | None, set[str]]:
        out: set[str] = set()
        for claim in self.claims:
            if claim.player not in out and (claim.correct or (claim.correct is None and claim.may_win)):
                return claim, out
            if claim.correct is False and claim.player:
                out.add(claim.player)
        return None, out

    @property
    def winner(self) -> str | None:
        claim = self.standing()[0]
        return claim.player if claim and claim.correct and not self.is_void else None

    def hears(self, player: str | None, players: int) -> bool:
        deciding, out = self.standing()
        return not (self.is_void or (deciding and deciding.correct) or player in out or 0 < players == len(out))

    def open_claim(self) -> Claim | None:
        deciding, out = self.standing()
        unclear = (c for c in self.claims if (c.player is None or c.correct is None) and c.player not in out)
        return None if self.is_void or self.winner else deciding or next(unclear, None)


class Version1:
    def __init__(self, start: Settings) -> None:
        self._start = start
        self._lines: list[Any] = []  # those that counted
        self._replay()

    def add(self, line: Any) -> None:
        if (player := line.get("player") if isinstance(line, dict) else None) not in (None, *self._start.names):
            raise RefereeError(f"{player!r} is not playing", de=f"{player!r} spielt nicht mit")
        if line["move"] != "undo":
            self._lines += [line] if self._apply(line) else []
        elif undoable := [i for i, earlier in enumerate(self._lines) if earlier["move"] != "throw"]:
            del self._lines[undoable[-1]]
            self._replay()

    def entries(self) -> list[Entry]:
        """Claims counted in the order of their lines; what plus and minus came to is told last."""
        moves: list[Any] = []
        for number, played in enumerate(self._rounds, 1):
            moves.append(Throw(played.t))
            t = played.t
            for claim in played.claims:
                moves.append(replace(claim, round=number, t=(t := max(t, claim.t))))
            moves += [Void(number)] if played.is_void else []
        moves += [Lapse(len(self._rounds))] if self._rounds else []
        won = Game(self._start, moves).scores
        moves += [Adjust(name, self._score(name) - tiles) for name, tiles in won.items() if self._score(name) != tiles]
        return moves + ([End()] if self._is_ended else [])

    def _score(self, player: str) -> int:
        return max(0, self._adjusted[player] + sum(played.winner == player for played in self._rounds))

    def _replay(self) -> None:
        self._rounds: list[_Round] = []
        self._adjusted, self._is_ended = dict.fromkeys(self._start.names, 0), False
        for line in self._lines:
            self._apply(line)

    def _apply(self, line: Any) -> bool:
        """False if the line counts for nothing."""
        current, players = self._rounds[-1] if self._rounds else None, len(self._start.players)
        match line["move"]:
            case "throw" if not self._is_ended:
                self._rounds.append(_Round(from_json(line["t"], float)))
            case "claim" if current and current.hears(line["player"], players) and not self._is_ended:
                current.claims.append(from_json(line | {"round": 0, "how": How(line["how"])}, Claim))
            case "choice" if current and players and (claim := current.open_claim()):
                at, correct = current.claims.index(claim), from_json(line["correct"], bool)
                chosen = replace(claim, player=line["player"], correct=correct, may_win=True)
                current.claims[at : at + 1] = [chosen] if chosen.player else []
            case "rejudge" if current:
                current.claims = []
            case "adjust" if self._score(line["player"]) + from_json(line["by"], int) >= 0:
                self._adjusted[line["player"]] += line["by"]
            case "void" if current and not current.is_void:
                current.is_void = True
            case "end" if not self._is_ended:
                self._is_ended = True
            case "throw" | "claim" | "choice" | "rejudge" | "adjust" | "void" | "end":
                return False
            case other:
                raise KeyError(other)
        return True
