"""Rule on rendered scenes of editions that no model has seen: python -m scripts.evaluate.photos"""

from __future__ import annotations

import argparse
import json
import multiprocessing
import tempfile
from collections import Counter, defaultdict
from pathlib import Path

import cv2
import numpy as np

from referee.box.box import Box
from referee.box.teach import learn
from referee.rules.pieces import Unknown
from referee.table.reader import read
from referee.table.ruling import Ruling, rule
from scripts.synth.edition import Edition, invent
from scripts.synth.scenes import Scene, game_scene, write_lesson
from scripts.synth.stock import Stock

HELD_OUT = 2005  # training seeds have three parts and these have two or four, so no edition is shared
TIER_CYCLE = ("plain", "phone", "hard", "plain", "blocked", "steep", "plain", "busy", "hard", "blocked")


def held_out_edition(number: int) -> Edition:
    return invent(np.random.default_rng([HELD_OUT, number]), Stock())


def taught(edition: Edition, seed: int) -> Box:
    with tempfile.TemporaryDirectory() as folder:
        return learn(write_lesson(np.random.default_rng(seed), edition, Path(folder)), Path(folder) / "box").box


def tally(scene: Scene, ruling: Ruling) -> Counter[str]:
    pitch = np.median(np.linalg.norm(np.diff(scene.centres_px, axis=0), axis=1))

    def true_place(at: list[int] | None) -> int | None:
        distances = np.linalg.norm(scene.centres_px - (at or np.inf), axis=1)
        return int(distances.argmin()) if distances.min() < 0.6 * pitch else None

    verdict, counts = ruling.verdict, Counter(scenes=1)
    if (verdict.status, true_place(ruling.thief_at)) == (scene.verdict.status, scene.verdict.thief):
        counts["right"] += 1
    else:
        counts["unsure" if verdict.status == "unsure" else "WRONG"] += 1
    for seen in ruling.reading.ring:
        if seen.form == "tile" and not isinstance(seen.piece, Unknown) and (index := true_place(seen.at)) is not None:
            counts["tiles named"] += 1
            counts["tiles misnamed"] += seen.piece != scene.ring.places[index]
    return counts


def evaluate_edition(number: int, scenes: int) -> dict[str, Counter[str]]:
    edition, stranger = held_out_edition(number), held_out_edition(number + 1000)
    box, totals = taught(edition, number), defaultdict[str, Counter[str]](Counter)
    for i in range(scenes):
        tier = TIER_CYCLE[i % len(TIER_CYCLE)]
        scene = game_scene(np.random.default_rng([HELD_OUT, number, i, 1]), edition, tier, stranger)
        ruling = rule(read(scene.picture, box), box, None if scene.hands_visible else scene.ring.hands)
        counts = tally(scene, ruling)
        totals[tier].update(counts)
        if counts["WRONG"] or counts["tiles misnamed"] or (counts["unsure"] and tier == "plain"):
            print(f"edition {number}, scene {i}, {tier}: {dict(+counts)} {ruling.verdict.doubt or ''}", flush=True)
    return dict(totals)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--editions", type=int, default=25)
    parser.add_argument("--first", type=int, default=100, help="editions below 100 were looked at while tuning")
    parser.add_argument("--scenes", type=int, default=40, help="for each edition")
    args = parser.parse_args()
    jobs = [(args.first + i, args.scenes) for i in range(args.editions)]
    totals: dict[str, Counter[str]] = defaultdict(Counter)
    with multiprocessing.get_context("spawn").Pool(2, cv2.setNumThreads, (1,)) as pool:
        for result in pool.starmap(evaluate_edition, jobs, chunksize=1):
            for tier, counts in result.items():
                totals[tier].update(counts)
    for tier, counts in totals.items():
        print(tier, json.dumps({"WRONG": 0, **+counts}))


if __name__ == "__main__":
    main()
