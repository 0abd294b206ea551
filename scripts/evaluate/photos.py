"""Rule on rendered scenes of editions that no model has seen: python -m scripts.evaluate.photos

Each edition is taught with a phone and played in seven homes, each with its own table, lamp and camera. Every scene is
ruled twice: with the box as taught, and after a person has confirmed what was in doubt on one other photo of that home.
"""

from __future__ import annotations

import argparse
import json
import multiprocessing
import os
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import lru_cache, partial
from pathlib import Path

import cv2
import numpy as np

from referee.box.additions import with_additions
from referee.box.box import Box
from referee.box.teach import learn
from referee.imaging.outline import Outline
from referee.rules.pieces import Piece
from referee.table.confirming import in_doubt, learnable
from referee.table.reader import interpret, read, sight
from referee.table.reading import Observation
from referee.table.ruling import Ruling, rule
from scripts.synth.edition import Edition, invent
from scripts.synth.scenes import Scene, game_scene, write_lesson
from scripts.synth.stock import Stock

HELD_OUT = 2005  # training seeds have three parts and these have two, four or five, so no edition is shared
SCENES = {"plain": 13, "hard": 12, "steep": 9, "phone": 4, "busy": 3, "heaped": 3, "blocked": 6}  # for each edition
SCENES |= dict.fromkeys(("lid", "beside", "die on tile", "screen", "two games"), 1)


@lru_cache(2)
def held_out_edition(number: int) -> Edition:
    return invent(np.random.default_rng([HELD_OUT, number]), Stock())


def taught(edition: Edition, seed: int) -> Box:
    with tempfile.TemporaryDirectory() as folder:
        labels = write_lesson(np.random.default_rng(seed), edition, Path(folder), by_phone=True)
        return learn(labels, Path(folder) / "box").box


def scene_at_home(number: int, tier: str, index: int) -> Scene:
    home, stranger = [HELD_OUT, number, list(SCENES).index(tier), 1], held_out_edition(number + 1000)
    return game_scene(np.random.default_rng([*home, index]), held_out_edition(number), tier, stranger, home)


def scenes_at_home(number: int, tier: str, count: int) -> Iterator[Scene]:
    return (scene_at_home(number, tier, i + 1) for i in range(count))


def true_label(scene: Scene, seen: Observation) -> Piece | None:
    """What a person would say that it is."""
    outlines = [Outline.of_polygon(truth.outline_px) for truth in scene.truths]
    distances = [np.hypot(*(outline.centre - seen.outline.centre)) / outline.radius for outline in outlines]
    return scene.truths[int(np.argmin(distances))].label if min(distances) < 0.8 else None


def after_confirming(box: Box, scene: Scene) -> Box:
    answers = [(seen, true_label(scene, seen)) for seen in in_doubt(read(scene.picture, box))]
    pieces = [piece for seen, label in answers if label and (piece := learnable(scene.picture, seen, box).get(label))]
    return with_additions(box, pieces) if pieces else box


def tally(scene: Scene, ruling: Ruling) -> Counter[str]:
    verdict, counts = ruling.verdict, Counter(scenes=1)
    thief = None if ruling.thief_at is None else np.linalg.norm(scene.centres_px - ruling.thief_at, axis=1).argmin()
    if (verdict.status, thief) == (scene.verdict.status, scene.verdict.thief):
        counts["right"] += 1
    else:
        counts["unsure" if verdict.status == "unsure" else "WRONG"] += 1
    if ruling.reading.fault == "two_rings":  # the second game has no truth
        return counts
    if ruling.reading.ring:  # a place that is lost without a gap gives a wrong verdict with other dice
        counts["PLACES LOST"] = max(0, len(scene.centres_px) - len(ruling.reading.ring))
    for seen in (*ruling.reading.ring, *ruling.reading.dice):
        if len(seen.options) == 1:
            counts["pieces named"] += 1
            counts["MISNAMED"] += seen.piece != true_label(scene, seen)
    counts["MISNAMED"] += len(ruling.reading.hands.items() - scene.ring.hands.items())
    return counts


def evaluate_edition(number: int, share: float) -> dict[str, Counter[str]]:
    box, totals = taught(held_out_edition(number), number), defaultdict[str, Counter[str]](Counter)
    for tier, count in SCENES.items():
        scenes = scenes_at_home(number, tier, 1 + max(1, round(share * count)))
        wiser = after_confirming(box, next(scenes))
        for i, scene in enumerate(scenes, 1):
            seen, hands = sight(scene.picture), None if scene.hands_visible else scene.ring.hands
            rulings = {one: rule(interpret(seen, one), one, hands) for one in {box, wiser}}
            for name, ruling in ((tier, rulings[box]), (f"{tier}, confirmed", rulings[wiser])):
                totals[name].update(counts := tally(scene, ruling))
                if any(counts[fault] for fault in ("WRONG", "MISNAMED", "PLACES LOST", "unsure")):
                    print(f"edition {number}, {name} {i}: {dict(+counts)} {ruling.verdict.doubt or ''}", flush=True)
    return dict(totals)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--editions", type=int, default=40)
    parser.add_argument("--first", type=int, default=100, help="editions below 100 were looked at while tuning")
    parser.add_argument("--share", type=float, default=1.0, help="of the 50 scenes of each edition")
    parser.add_argument("--processes", type=int, default=os.cpu_count())
    args = parser.parse_args()
    totals: dict[str, Counter[str]] = defaultdict(Counter)
    with multiprocessing.get_context("spawn").Pool(args.processes, cv2.setNumThreads, (1,)) as pool:
        numbers = range(args.first, args.first + args.editions)
        for result in pool.imap_unordered(partial(evaluate_edition, share=args.share), numbers):
            for tier, counts in result.items():
                totals[tier].update(counts)
    for tier, counts in totals.items():
        print(tier, json.dumps({"WRONG": 0, "MISNAMED": 0, **+counts}))


if __name__ == "__main__":
    main()
