"""Hold the reader against its frozen results, scene by scene: python -m scripts.evaluate.scoreboard

A scene is named EDITION/TIER/NUMBER. The board has a few of every tier, and each scene that once showed a fault.
Scenes and boxes are kept in --work; delete that folder after a change to the renderer or to teaching.
"""

from __future__ import annotations

import argparse
import pickle
import sys
from collections import Counter, defaultdict
from functools import lru_cache
from pathlib import Path

import yaml

from referee.box.box import Box
from referee.box.store import load_box, save_box
from referee.files.disk import write_bytes
from referee.table.reader import read
from referee.table.ruling import rule
from scripts.evaluate.photos import held_out_edition, scene_at_home, tally, taught
from scripts.synth.scenes import Scene

BOARD = Path(__file__).with_suffix(".yaml")
FAULTS = ("WRONG", "MISNAMED", "PLACES LOST")


@lru_cache(1)
def box_of(edition: int, work: Path) -> Box:
    if not (folder := work / f"box_{edition}").exists():
        save_box(taught(held_out_edition(edition), edition), folder)
    return load_box(folder)


def scene_of(name: str, work: Path) -> Scene:
    edition, tier, number = name.split("/")
    if not (path := work / f"{edition}_{tier}_{number}.pickle").exists():
        write_bytes(path, pickle.dumps(scene_at_home(int(edition), tier, int(number))))
    scene: Scene = pickle.loads(path.read_bytes())
    return scene


def outcome(name: str, work: Path) -> str:
    """The worst that happened, with the cause of a doubt."""
    scene, box = scene_of(name, work), box_of(int(name.split("/")[0]), work)
    ruling = rule(read(scene.picture, box), box, None if scene.hands_visible else scene.ring.hands)
    counts, doubt = tally(scene, ruling), ruling.verdict.doubt
    worst = next(key for key in (*FAULTS, "unsure", "right") if counts[key])
    return f"unsure, {doubt.cause}" if worst == "unsure" and doubt else worst


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help="only the scenes whose names hold one of these")
    parser.add_argument("--work", type=Path, default=Path("build/scoreboard"))
    parser.add_argument("--freeze", action="store_true", help="write these results to the board")
    args = parser.parse_args()
    board: dict[str, str] = yaml.safe_load(BOARD.read_text("utf-8"))
    results, totals = {}, defaultdict[str, Counter[str]](Counter)
    for name in (name for name in board if any(part in name for part in args.parts or [""])):
        results[name] = now = outcome(name, args.work)
        totals[name.split("/")[1]].update({"scenes": 1, "right": now == "right", "before": board[name] == "right"})
        if now != board[name] or now in FAULTS:
            print(f"{name}: {now} (was {board[name]})", flush=True)
    for tier, counts in totals.items():
        print(f"{tier}: {counts['right']} of {counts['scenes']} right (was {counts['before']})")
    if args.freeze:
        write_bytes(BOARD, yaml.safe_dump(board | results, sort_keys=False).encode())
    sys.exit(any(result in FAULTS for result in results.values()))


if __name__ == "__main__":
    main()
