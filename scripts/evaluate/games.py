"""Referee whole simulated games, with no question answered: python -m scripts.evaluate.games

Games with an odd number have no sound. The films are kept in --work, so a second run only referees them.
"""

from __future__ import annotations

import argparse
import json
import multiprocessing
import os
from collections import Counter
from dataclasses import asdict
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any

import referee
from referee.process import prepare_process
from scripts.evaluate.evenings import Truth, film
from scripts.synth.play.evening import Slap

Event = dict[str, Any]
_IN_TIME_S = (-0.15, 1.0)
_GOOD = {"rolls", "rolls right", "slaps", "slaps right", "calls", "calls right", "tiles right"}


class Score:
    """A game's events against its truth."""

    def __init__(self, truth: Truth, events: list[Event]) -> None:
        self.counts, self.faults, self.delays = Counter[str](), list[str](), dict[str, list[float]]()
        self._truth = truth
        starts = [-1.0, *(played.settled - 0.5 for played in truth.rounds[1:]), float("inf")]
        for number, played in enumerate(truth.rounds):
            during = [event for event in events if starts[number] <= event["t"] < starts[number + 1]]
            found = self._roll(number, during)
            found += self._hands("slap", played.slaps, during) + self._hands("call", played.calls, during)
            found += self._questions(during) + self._award(played.winner, during, events)
            self.counts += found
            if faults := ", ".join(sorted(set(+found) - _GOOD)):
                self.faults.append(f"round {number + 1} at {played.settled:.1f} s, {sorted(played.story)}: {faults}")
        self.counts.update({"games": 1, "scores right": events[-1]["scores"] == truth.scores})

    def _questions(self, events: list[Event]) -> Counter[str]:
        """After a tie the referee lets the child who was first take the tile, and then needs no answer."""
        asked = [event for event in events if event["event"] == "question"]
        is_taken = any(event["event"] == "taken" and event["player"] for event in events)
        is_tie = is_taken and any(event["event"] == "slap" and event["player"] is None for event in events)
        settled = int(is_tie and bool(asked))
        return Counter({"questions": len(asked) - settled, "ties settled by the table": settled})

    def _award(self, winner: str, during: list[Event], events: list[Event]) -> Counter[str]:
        """Who has the round's tile in the end. That may be told after the next throw."""
        rounds = {event["round"] for event in during if event["event"] == "roll"}
        told = [event for event in events if event.get("round") in rounds]
        winners = [event["player"] for event in told if event.get("correct") and event["player"]]
        if not winners:
            return Counter(["tiles left open"])
        was_asked = any(event["event"] == "question" for event in told)
        return Counter(
            ["tiles right" if winners[-1] == winner else "tiles wrong but asked" if was_asked else "WRONG tiles"]
        )

    def _place(self, number: int, event: Event) -> int | None:
        return event["at"] and self._truth.place_at(number, event["t"], event["at"])

    def _roll(self, number: int, events: list[Event]) -> Counter[str]:
        played = self._truth.rounds[number]
        sure = [event for event in events if event["event"] == "roll" and event["status"] != "unsure"]
        counts, right = Counter(rolls=1, repeated=max(0, len(sure) - 1)), played.verdict
        told = [(event["roll"], event["status"], self._place(number, event)) for event in sure]
        if any(one != (asdict(played.roll), right.status, right.thief) for one in told):
            counts["WRONG rolls"] += 1
        elif sure:
            delay = sure[0]["t"] - max(played.settled, played.filled)
            self.delays.setdefault("roll", []).append(delay)
            counts["rolls right" if delay <= _IN_TIME_S[1] else "rolls right but late"] += 1
        else:
            counts["rolls unsure"] += 1
        return counts

    def _hands(self, kind: str, slaps: list[Slap], events: list[Event]) -> Counter[str]:
        """A slap after the winning one is not counted either way."""
        counts, heard, is_won = Counter[str](), [event for event in events if event["event"] == kind], False
        for slap in slaps:
            near = [event for event in heard if abs(event["landed"] - slap.t) < 0.4]
            match = next((one for name in (slap.player, None) for one in near if one["player"] == name), None)
            heard = [event for event in heard if event is not match]
            if not is_won:
                counts.update([f"{kind}s", self._outcome(kind, slap, match)])
            is_won |= slap.correct
        for event in heard:
            is_put_out = event["correct"] is False and event["player"] is not None
            counts["wrongly put out" if is_put_out else f"false {kind}s"] += 1
        return counts

    def _outcome(self, kind: str, slap: Slap, event: Event | None) -> str:
        if event is None or event["player"] is None or event["correct"] is None:
            return f"{kind}s left open" if event else f"{kind}s missed"
        if event["correct"] != slap.correct:
            return "wrongly put out" if slap.correct else f"WRONG {kind}s"
        self.delays.setdefault(kind, []).append(delay := event["t"] - slap.t)
        return f"{kind}s right" if delay <= _IN_TIME_S[1] else f"{kind}s right but late"


def refereed(folder: Path, truth: Truth, has_sound: bool) -> list[Event]:
    """The houses' directions and the seats are given, as set-up does. The stack is not."""
    players, sound = [f"{one.name}@{one.hour}" for one in truth.players], folder / "game.wav" if has_sound else None
    return list(referee.watch(folder / "game.mp4", folder / "box", players, hands=truth.hands, sound=sound))


def evaluate(work: Path, number: int) -> Score:
    truth, has_sound = film(number, folder := work / str(number)), number % 2 == 0
    score = Score(truth, refereed(folder, truth, has_sound))
    lines = [
        f"{number}: {truth.story}, {'sound' if has_sound else 'silent'}: {json.dumps(score.counts)}",
        *score.faults,
    ]
    print("\n  ".join(lines), flush=True)
    return score


def _prepare(work: Path) -> None:
    os.environ["REFEREE_HOME"] = str(work / "home")
    prepare_process()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=24)
    parser.add_argument("--first", type=int, default=200, help="the first game's edition")
    parser.add_argument("--work", type=Path, default=Path("build/games"))
    parser.add_argument("--processes", type=int, default=os.cpu_count())
    args = parser.parse_args()
    with multiprocessing.get_context("spawn").Pool(args.processes, _prepare, (args.work,)) as pool:
        scores = pool.map(partial(evaluate, args.work), range(args.first, args.first + args.games), chunksize=1)
    print("all:", json.dumps(dict(sorted(sum((score.counts for score in scores), Counter[str]()).items()))))
    print("most questions in a game:", max(score.counts["questions"] for score in scores))
    for kind in ("roll", "slap", "call"):
        if delays := [delay for score in scores for delay in score.delays.get(kind, ())]:
            print(f"a {kind} is announced after {median(delays):.2f} s (median)")


if __name__ == "__main__":
    main()
