"""Settles photos as disputes about a box that was never taught, and counts the taps.

python -m scripts.evaluate.disputes PHOTO...

Each photo has a JSON file of the same name with its `ring`, `hands` and `roll`, which stands in for the parent's eyes.
"""

from __future__ import annotations

import argparse
import json
import time
from pathlib import Path

import numpy as np

from referee import load_box
from referee.box.labels import Spellings, parse_label
from referee.files import document
from referee.files.photos import load_photo
from referee.rules.pieces import Face, House, Place, Subway, Switch, Thief, Unknown, opposite
from referee.rules.ring import Ring, Roll
from referee.rules.trail import fits, solve
from referee.web.disputed import Dispute


def true_answer(ring: Ring, roll: Roll, topic: str, place: int | None, gem: str) -> str:
    """What a person who sees the whole table says."""
    way = ring.hands[roll.house] if roll.print == "hand" else opposite(ring.hands[roll.house])
    if topic in ("house", "start"):
        start = ring.places.index(House(roll.house)) if House(roll.house) in ring.places else None
        return f"{start} {roll.print}" if topic == "start" else str(start)
    if place is None or topic == "side":
        return way if topic == "side" else str(getattr(roll, topic))
    count, piece = len(ring.places), ring.places[place]
    if topic == "exit":
        onward = ((place + (i if way == "cw" else -i)) % count for i in range(1, count + 1))
        return str(next(i for i in onward if isinstance(ring.places[i], Subway)))
    if isinstance(piece, Switch | Subway) and topic != "tile":
        return "no" if gem not in piece.gems else str(piece.to) if isinstance(piece, Switch) else "yes"
    if isinstance(piece, Thief):
        return "yes" if fits(piece, gem, roll.feature) else "no"
    return "plain " * (gem not in piece.gems) + piece.kind if isinstance(piece, Switch | Subway) else "house"


def settle(dispute: Dispute, ring: Ring, roll: Roll, centres_px: list[list[int]]) -> tuple[str, int]:
    """Gives "right", "unsure" or "WRONG", and the number of answers. `centres_px` are those of the true ring."""
    seen = dispute.reading.ring
    nearest = [int(np.linalg.norm(np.subtract(centres_px, one.at), axis=1).argmin()) for one in seen]
    places = [
        ring.places[i] if one.outline.reach(np.array(centres_px[i])) < 1.5 else Unknown()
        for i, one in zip(nearest, seen, strict=True)
    ]
    while asked := dispute.outcome()[1]:
        said = true_answer(Ring(tuple(places), ring.hands), roll, asked.topic, asked.place, asked.gem)
        if said not in asked.options:
            break
        dispute.answers[asked] = said
    got, want = dispute.outcome()[0].verdict, solve(ring, roll)
    is_right = (got.status, None if got.thief is None else nearest[got.thief]) == (want.status, want.thief)
    return "right" if is_right else "unsure" if got.status == "unsure" else "WRONG", len(dispute.answers)


def _place(entry: dict[str, object]) -> Place:
    piece = parse_label(document.parse(json.dumps(entry).encode(), "ring"), Spellings(), ["at"])
    assert not isinstance(piece, Face)
    return piece


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("photos", type=Path, nargs="+")
    results, box = [], load_box()
    for path in parser.parse_args().photos:
        truth, picture = json.loads(path.with_suffix(".json").read_text()), load_photo(path).pixels
        ring, started = Ring(tuple(map(_place, truth["ring"])), truth["hands"]), time.process_time()
        dispute = Dispute.of(picture, [box])
        seconds, centres = time.process_time() - started, [place["at"] for place in truth["ring"]]
        results.append(settle(dispute, ring, Roll(**truth["roll"]), centres))
        print(path, *results[-1], f"{len(dispute.reading.ring)} of {len(centres)} places, {seconds:.2f} s", flush=True)
    outcomes, taps = zip(*results, strict=True)
    print(
        {name: outcomes.count(name) for name in sorted(set(outcomes))},
        f"taps: median {np.median(taps)}, most {max(taps)}",
    )


if __name__ == "__main__":
    main()
