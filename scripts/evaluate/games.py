"""Referee whole simulated games: python -m scripts.evaluate.games [--propped]"""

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
from referee.play.commands import ConfirmHouses
from referee.play.loop import Loop
from referee.play.session import Session, Setup
from referee.rules.moves import STACK, Choice
from referee.rules.players import Player
from scripts.evaluate.photos import held_out_edition, taught
from scripts.evaluate.setting_up import set_up
from scripts.synth.film import Film
from scripts.synth.footage import Footage, bring_stack_into_view
from scripts.synth.games import STORIES, Round, Script, Slap
from scripts.synth.scenes import TIERS, Conditions, Table, lay_table
from scripts.synth.stage import Stage

Event = dict[str, Any]
PLAYERS = (Player("Anna", 6), Player("Ben", 9), Player("Cem", 12), Player("Dora", 3))
GAMES = ((60, "plain"), (30, "plain"), (30, "hard"), (15, "plain"), (10, "plain"))
_CONDITIONS = {
    "plain": replace(TIERS["plain"], size_wh=(1280, 720)),
    "hard": replace(TIERS["hard"], size_wh=(1920, 1080)),
    "propped": Conditions((1600, 900), (40, 55), (0, 0.3), plain_table=True),
}
_BY_FINGERS = 0.55
_IN_TIME_S = (-0.15, 1.0)
_GOOD = {f"{kind}{how}" for kind in ("rolls", "slaps", "calls") for how in ("", " right")}


def referee_footage(footage: Footage, box: Box) -> list[Event]:
    """The events of a game. The stack is tapped, and houses whose prints are out of sight are confirmed.

    What the referee leaves to the players is let go, so it costs its point.
    """
    script, events = footage.script, list[Event]()
    directions, stack = Directions.of(None, script.table.hands), footage.centres_px(0)[-1]
    session = Session(Setup(box, "en", script.players, directions, keeps_log=False, has_screen=True, call_at=stack))
    session.listeners.append(events.append)
    loop = Loop(session)
    for frame in footage.frames(np.random.default_rng(0)):
        loop.feed(frame)
        view = session.view()
        if not view.round and view.marks.arrows:
            session.apply(ConfirmHouses())
        if view.question:
            session.apply(Choice(view.question.round, view.question.step, None))
    loop.close()
    return events


def score(footage: Footage, events: list[Event]) -> dict[str, object]:
    counts, delays = Counter[str](), dict[str, list[float]](roll=[], slap=[], call=[])
    rounds = footage.script.rounds
    starts = [-np.inf, *(played.settled - 0.5 for played in rounds[1:]), np.inf]
    for played, start, end in zip(rounds, starts, starts[1:], strict=False):
        during = [event for event in events if start <= event["t"] < end]
        found = _score_roll(footage, played, during, delays["roll"])
        found += _score_hands(footage, "slap", played.slaps, during, delays["slap"])
        found += _score_hands(footage, "call", played.calls, during, delays["call"])
        found["asked who took the tile"] = sum(event["event"] == "taken" for event in during)
        counts.update(found)
        if faults := ", ".join(sorted(set(+found) - _GOOD)):
            print(f"  {footage.fps} fps, {played.settled:.1f} s, {played.story}: {faults}", flush=True)
    medians = {f"{kind} delay": round(float(np.median(values)), 3) for kind, values in delays.items() if values}
    return {"WRONG": 0, **+counts, **medians, "scores right": events[-1]["scores"] == footage.script.scores}


def _place(footage: Footage, event: Event) -> int | None:
    return event["at"] and int(np.linalg.norm(footage.centres_px(event["t"]) - event["at"], axis=1).argmin())


def _is_in_time(delay: float) -> bool:
    return _IN_TIME_S[0] <= delay <= _IN_TIME_S[1]


def _score_roll(footage: Footage, played: Round, events: list[Event], delays: list[float]) -> Counter[str]:
    sure = [event for event in events if event["event"] == "roll" and event["status"] != "unsure"]
    counts, truth = Counter(rolls=1, repeated=max(0, len(sure) - 1)), played.verdict
    if any(
        (e["roll"], e["status"], _place(footage, e)) != (asdict(played.roll), truth.status, truth.thief) for e in sure
    ):
        counts["WRONG"] += 1
    elif sure:
        delays.append(sure[0]["t"] - max(played.settled, played.filled))
        is_right = played.settled + _IN_TIME_S[0] <= sure[0]["t"] and delays[-1] <= _IN_TIME_S[1]
        counts["rolls right" if is_right else "rolls right but late"] += 1
    else:
        counts["rolls unsure"] += 1
    return counts


def _score_hands(
    footage: Footage, kind: str, slaps: list[Slap], events: list[Event], delays: list[float]
) -> Counter[str]:
    counts, heard, is_won = Counter[str](), [event for event in events if event["event"] == kind], False
    for slap in slaps:
        timely = [event for event in heard if _is_in_time(event["t"] - slap.t)]
        own = [event for event in timely if event["player"] == slap.player]
        match = next(iter(own or [event for event in timely if _place(footage, event) == slap.index] or timely), None)
        if match:
            heard.remove(match)
        if is_won:
            continue
        counts[f"{kind}s"] += 1
        if match is None or match["player"] is None or match["correct"] is None:
            counts[f"{kind}s left open" if match else f"{kind}s missed"] += 1
        elif (match["player"], match["correct"]) != (slap.player, slap.correct):
            counts["WRONG"] += 1
        elif _place(footage, match) != slap.index:
            counts[f"{kind}s put on another wrong tile"] += 1
        else:
            counts[f"{kind}s right"] += 1
            delays.append(match["t"] - slap.t)
        is_won = slap.correct
    counts[f"false {kind}s"] = len(heard)
    return counts


def table_set_up(rng: np.random.Generator, number: int, tier: str, box: Box) -> tuple[Table, Stage, Film]:
    """The family has done what set-up advises."""
    table = lay_table(rng, held_out_edition(number))
    bare, film = table.stage(rng, _CONDITIONS[tier])
    bring_stack_into_view(rng, table, bare.camera)
    bare = set_up(table, bare, film, box)
    bring_stack_into_view(rng, table, bare.camera)  # a camera that was moved back leaves it more room
    return table, bare, film


def simulated(number: int, fps: int, tier: str, rounds: int, box: Box) -> Footage:
    """A hard game has a knock on the camera and a change of lamp; every game drops one frame in twenty."""
    rng = np.random.default_rng([number, fps])
    table, bare, film = table_set_up(rng, number, tier, box)
    script = Script(rng, table, PLAYERS, [STORIES[(number + i) % len(STORIES)] for i in range(rounds)], _BY_FINGERS)
    knock, lamp = (script.seconds * share if tier == "hard" else np.inf for share in (0.3, 0.6))
    return Footage(script, bare, film, fps, 0.05, knock, lamp)


def evaluate_game(number: int, fps: int, tier: str, rounds: int) -> None:
    box = taught(held_out_edition(number), number)
    events = referee_footage(footage := simulated(number, fps, tier, rounds, box), box)
    tilt = np.degrees(footage.bare.camera.tilt)
    print(f"{number}: {fps} fps, {tier}, {tilt:.0f} degrees:", json.dumps(score(footage, events)), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=len(STORIES), choices=range(1, STACK + 1), metavar="N")
    parser.add_argument("--first", type=int, default=100, help="the first game's edition")
    parser.add_argument("--propped", type=int, nargs="?", const=8, help="this many games from 40 to 55 degrees instead")
    args = parser.parse_args()
    games = [(15, "propped")] * args.propped if args.propped else GAMES
    with multiprocessing.get_context("spawn").Pool(2, cv2.setNumThreads, (1,)) as pool:
        pool.starmap(evaluate_game, [(args.first + i, *game, args.rounds) for i, game in enumerate(games)], chunksize=1)


if __name__ == "__main__":
    main()
