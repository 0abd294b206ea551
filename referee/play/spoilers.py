"""Marks the events that tell more than the screen shows, so that a lamp or a sound need not give the thief away."""

from __future__ import annotations

from collections.abc import Iterable

from referee.play.announcer import Announcement
from referee.play.viewing import may_tell, secret_round
from referee.rules.game import Game


class Spoilers:
    def __init__(self) -> None:
        self._hidden_roll: Announcement | None = None

    def marked(self, game: Game, news: Iterable[Announcement]) -> list[Announcement]:
        """Each event with `spoiler`, followed by `reveal` once the screen shows an answer that it had kept back."""
        current = game.round
        is_hidden = current is not None and not may_tell(game, current)
        marked = [told | {"spoiler": is_hidden and _gives_away(game, told)} for told in news]
        for roll in (told for told in marked if told["event"] == "roll"):
            self._hidden_roll = roll if roll["spoiler"] or self._is_about(roll["round"]) else None
        if self._hidden_roll and current and not is_hidden:
            answer = {key: self._hidden_roll[key] for key in ("round", "status", "at")}
            if self._is_about(current.number) and not (current.is_void or current.is_past):
                marked.append({"event": "reveal", **answer, "winner": current.winner, "spoiler": False})
            self._hidden_roll = None
        return marked

    def _is_about(self, number: object) -> bool:
        return self._hidden_roll is not None and self._hidden_roll["round"] == number


def _gives_away(game: Game, told: Announcement) -> bool:
    """The screen tells of a wrong slap at once, unless the players check each round themselves."""
    if told["event"] == "roll":
        return True
    if secret_round(game):
        return "correct" in told or "scores" in told or told["event"] == "question"
    return told.get("correct", False) is not False and told["event"] != "choice"
