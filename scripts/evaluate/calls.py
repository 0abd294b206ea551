"""Slaps on the stack against hands that reach for it: python -m scripts.evaluate.calls

At each propped table all four players do both. It prints how they were taken, and the weights that would fit them.
"""

from __future__ import annotations

import argparse
import multiprocessing
from collections import Counter

import cv2
import numpy as np

from referee.arrays import Array
from referee.judging.calls import call_evidence, is_slapped
from referee.tracking.events import Touch
from referee.tracking.tracker import TableTracker
from scripts.evaluate.games import PLAYERS, table_set_up
from scripts.evaluate.photos import held_out_edition, taught
from scripts.synth.footage import Footage
from scripts.synth.games import Script

_FPS = 15
_SAME_TOUCH_S = 0.45
_RIDGE = 0.02


def landings(number: int) -> list[tuple[bool, Touch | None]]:
    """Whether each hand slapped, and the touch that was seen of it."""
    rng, box = np.random.default_rng([number, _FPS]), taught(held_out_edition(number), number)
    table, bare, film = table_set_up(rng, number, "propped", box)
    script, tracker = Script(rng, table, PLAYERS, []), TableTracker(box)
    hands = [(script.touch_stack(player, is_slap), is_slap) for player in PLAYERS for is_slap in (True, False)]
    frames = Footage(script, bare, film, _FPS, dropped=0.05).frames(rng)
    touches = [event for frame in frames for event in tracker.update(frame) if isinstance(event, Touch)]
    return [(is_slap, next((one for one in touches if abs(one.t - t) < _SAME_TOUCH_S), None)) for t, is_slap in hands]


def fitted(evidence: Array, is_slap: Array) -> Array:
    """A logistic regression, by Newton's method."""
    weights = np.zeros(evidence.shape[1])
    for _ in range(25):
        chances = 1 / (1 + np.exp(-evidence @ weights))
        curvature = (evidence.T * chances * (1 - chances)) @ evidence + _RIDGE * np.eye(len(weights))
        weights += np.linalg.solve(curvature, evidence.T @ (is_slap - chances) - _RIDGE * weights)
    return weights


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--first", type=int, default=900, help="the first table's edition")
    parser.add_argument("--tables", type=int, default=80)
    args = parser.parse_args()
    with multiprocessing.get_context("spawn").Pool(2, cv2.setNumThreads, (1,)) as pool:
        hands = [hand for some in pool.map(landings, range(args.first, args.first + args.tables)) for hand in some]
    for name, kind in (("slaps", True), ("reaches", False)):
        taken = Counter(touch and is_slapped(touch) for _, touch in filter(lambda hand: hand[0] == kind, hands))
        print(f"{name}: {taken[True]} taken for slaps, {taken[False]} for reaches, {taken[None]} not seen")
    evidence, is_slap = zip(*((call_evidence(touch), is_slap) for is_slap, touch in hands if touch), strict=True)
    print("weights:", fitted(np.array(evidence), np.array(is_slap)).round(2).tolist())


if __name__ == "__main__":
    main()
