"""The lines of `watch --events`, from how the game has changed. Unlike the view, they hide nothing."""

from __future__ import annotations

from dataclasses import asdict

from referee.arrays import Homography
from referee.judging.state import Entry, GameState
from referee.rules.moves import Adjust, Attempt, Choice, Correction, End, Escaped, Hinted, Redo, Undo, Void
from referee.rules.pieces import as_label
from referee.rules.round import Round
from referee.table.reading import Reading

Announcement = dict[str, object]


class Announcer:
    def __init__(self, state: GameState) -> None:
        self._state, self._was_over = state, state.game.is_over
        self._round, self._told = 0, set[int]()
        self._asked, self._reading = set[int](), Reading((0, 0))
        self._roll: object = None
        self._outcome: object = None
        self.news([], None, 0.0)  # a resumed game's past is no news

    def news(
        self, entries: list[Entry], placed: Reading | None, lead_s: float, to_camera: Homography | None = None
    ) -> list[Announcement]:
        """After `entries` were added. `placed` is the round's ring in the present view, which `to_camera` moves."""
        game = self._state.game
        news = [
            {"event": name, **values, "scores": game.scores} for name, values in filter(None, map(_decision, entries))
        ]
        if (last := game.round_numbered(self._round)) and last is not game.round:
            news += self._claims(last, self._reading, lead_s)  # it was settled as the dice were thrown again
        if (current := game.round) and (seen := self._state.tables.get(current.number)):
            reading = placed or seen.reading
            self._reading = reading = reading if to_camera is None else reading.moved(to_camera)
            news += self._ruling(current, reading) + self._claims(current, reading, lead_s)
        asked = dict(game.questions)
        for step in sorted(asked.keys() - self._asked):
            news.append({"event": "question", "round": asked[step].round, "about": str(asked[step].how)})
        self._asked |= asked.keys()
        if game.is_over and not self._was_over:
            news.append({"event": "won", "winners": game.winners, "scores": game.scores})
        self._was_over = game.is_over
        return news

    def _ruling(self, current: Round, reading: Reading) -> list[Announcement]:
        answer, verdict, news = current.answer, current.answer.verdict, list[Announcement]()
        if current.number != self._round:
            self._round, self._roll, self._told = current.number, None, set()
        elif answer.outcome != self._outcome and self._told and self._roll != "unsure":
            self._told = set()
            news.append({"event": "rejudge", "scores": self._state.game.scores})
        roll = "unsure" if verdict.status == "unsure" else (answer.outcome, answer.roll)
        if roll != self._roll:
            at = None if verdict.thief is None else reading.ring[verdict.thief].at
            shown = {"roll": answer.roll and asdict(answer.roll), "status": verdict.status, "at": at}
            news.append(
                {"event": "roll", **shown, "doubt": verdict.doubt and verdict.doubt.cause, "round": current.number}
            )
        self._roll, self._outcome = roll, answer.outcome
        return news

    def _claims(self, current: Round, reading: Reading, lead_s: float) -> list[Announcement]:
        news: list[Announcement] = []
        for step, claim in current.standing.heard.items():
            attempt = current.attempts[step]
            if step not in self._told and isinstance(attempt, Attempt):
                at = reading.ring[attempt.places[0]].at if attempt.places else None
                judged = {"player": claim.player, "at": at, "correct": claim.correct}
                news.append(
                    {"event": str(claim.how), **judged, "landed": round(claim.t - lead_s, 3), "round": claim.round}
                )
        self._told |= set(current.standing.heard)
        return news


def _decision(entry: Entry) -> tuple[str, Announcement] | None:
    match entry:
        case Choice() | Adjust() | Void() | Undo() | Redo() | Hinted():
            return type(entry).__name__.lower(), asdict(entry)
        case Correction():
            return "correct", {"round": entry.round, "piece": as_label(entry.piece)}
        case Escaped():
            return "escaped", {"round": entry.round}
        case End():
            return "stop", {}
    return None
