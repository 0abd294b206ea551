"""Referee whole simulated games at several frame rates: python -m scripts.evaluate.games"""

from __future__ import annotations

import argparse
import json
import multiprocessing
from collections import Counter
from dataclasses import asdict, replace
from typing import Any

import cv2
import numpy as np

from referee.box.box import Box
from referee.calibrate.directions import Directions
from referee.play.commands import Call, ConfirmHouses
from referee.play.loop import Loop
from referee.play.session import Session, Setup
from referee.rules.moves import STACK, Choice
from referee.rules.players import Player
from scripts.evaluate.photos import held_out_edition, taught
from scripts.synth.footage import Footage
from scripts.synth.games import STORIES, Round, Script
from scripts.synth.scenes import TIERS, lay_table

PLAYERS = (Player("Anna", 6), Player("Ben", 9), Player("Cem", 12), Player("Dora", 3))
GAMES = ((60, "plain"), (30, "plain"), (30, "steep"), (30, "hard"), (15, "plain"), (10, "plain"))
_IN_TIME_S = (-0.15, 1.0)


def referee_footage(footage: Footage, box: Box) -> list[dict[str, Any]]:
    """The events of a game. Houses whose prints are out of sight are confirmed, and calls keyed in, as scripted.

    What the referee leaves to the players is let go, so it costs its point.
    """
    script, events = footage.script, list[dict[str, Any]]()
    directions = Directions.of(None, script.table.hands)
    session = Session(Setup(box, "en", script.players, directions, keeps_log=False, has_screen=True))
    session.listeners.append(events.append)
    calls, loop = [played.call for played in script.rounds if played.call], Loop(session)
    for frame in footage.frames(np.random.default_rng(0)):
        loop.feed(frame)
        view = session.view()
        if not view.round and view.marks.arrows:
            session.apply(ConfirmHouses())
        if calls and frame.t >= calls[0][0]:
            session.apply(Call(view.round, calls.pop(0)[1]))
        if view.question:
            session.apply(Choice(view.question.round, view.question.step, None))
    loop.close()
    return events


def score(footage: Footage, events: list[dict[str, Any]]) -> dict[str, object]:
    counts, delays = Counter[str](), dict[str, list[float]](roll=[], slap=[])
    rounds = footage.script.rounds
    starts = [-np.inf, *(played.settled - 0.5 for played in rounds[1:]), np.inf]
    for played, start, end in zip(rounds, starts, starts[1:], strict=False):
        during = [event for event in events if start <= event["t"] < end]
        found = _score_round(footage, played, during, delays)
        counts.update(found)
        if faults := {key for key in +found if key not in ("rolls", "rolls right", "slaps", "slaps right")}:
            print(
                f"  {footage.fps} fps, {played.settled:.1f} s, {played.story}: {', '.join(sorted(faults))}", flush=True
            )
    medians = {f"{kind} delay": round(float(np.median(values)), 3) for kind, values in delays.items() if values}
    return {"WRONG": 0, **+counts, **medians, "scores right": events[-1]["scores"] == footage.script.scores}


def _score_round(
    footage: Footage, played: Round, events: list[dict[str, Any]], delays: dict[str, list[float]]
) -> Counter[str]:
    def place(event: dict[str, Any]) -> int | None:
        return event["at"] and int(np.linalg.norm(footage.centres_px(event["t"]) - event["at"], axis=1).argmin())

    sure = [event for event in events if event["event"] == "roll" and event["status"] != "unsure"]
    counts = Counter(rolls=1, repeated=max(0, len(sure) - 1))
    if any(
        (e["roll"], e["status"], place(e)) != (asdict(played.roll), played.verdict.status, played.verdict.thief)
        for e in sure
    ):
        counts["WRONG"] += 1
    elif sure:
        delays["roll"].append(sure[0]["t"] - played.settled)
        counts["rolls right" if _IN_TIME_S[0] <= delays["roll"][-1] <= _IN_TIME_S[1] else "rolls right but late"] += 1
    else:
        counts["rolls unsure"] += 1
    heard, is_won = [event for event in events if event["event"] == "slap"], False
    for slap in played.slaps:
        match = next(
            (e for e in heard if _IN_TIME_S[0] <= e["t"] - slap.t <= _IN_TIME_S[1] and place(e) == slap.index), None
        )
        counts["slaps"] += not is_won
        if match:
            heard.remove(match)
        if is_won:
            continue
        if match is None or match["player"] is None or match["correct"] is None:
            counts["slaps left open" if match else "slaps missed"] += 1
        elif (match["player"], match["correct"]) == (slap.player, slap.correct):
            counts["slaps right"] += 1
            delays["slap"].append(match["t"] - slap.t)
        else:
            counts["WRONG"] += 1
        is_won = slap.correct
    counts["false slaps"] = len(heard)
    counts["asked who took the tile"] = sum(event["event"] == "taken" for event in events)
    return counts


def simulated(number: int, fps: int, tier: str, rounds: int) -> Footage:
    """A hard game has a knock on the camera and a change of lamp; every game drops one frame in twenty."""
    rng = np.random.default_rng([number, fps])
    table = lay_table(rng, held_out_edition(number))
    conditions = replace(TIERS[tier], size_wh=(1920, 1080) if tier != "plain" else (1280, 720))
    bare, film = table.stage(rng, conditions)
    script = Script(rng, table, PLAYERS, [STORIES[i % len(STORIES)] for i in range(rounds)])
    knock, lamp = (script.seconds * share if tier == "hard" else np.inf for share in (0.3, 0.6))
    return Footage(script, bare, film, fps, 0.05, knock, lamp)


def evaluate_game(number: int, fps: int, tier: str, rounds: int) -> None:
    footage = simulated(number, fps, tier, rounds)
    events = referee_footage(footage, taught(footage.script.table.edition, number))
    print(f"{fps} fps, {tier}:", json.dumps(score(footage, events)), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=STACK)
    parser.add_argument("--first", type=int, default=100, help="the first game's edition")
    args = parser.parse_args()
    with multiprocessing.get_context("spawn").Pool(2, cv2.setNumThreads, (1,)) as pool:
        pool.starmap(evaluate_game, [(args.first + i, *game, args.rounds) for i, game in enumerate(GAMES)], chunksize=1)


if __name__ == "__main__":
    main()
