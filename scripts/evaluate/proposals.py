"""Counts the corrections that teaching's proposals need on invented editions, without a browser.

python -m scripts.evaluate.proposals [--editions 12] [--seed 1]
"""

from __future__ import annotations

import argparse
import tempfile
from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Protocol

import numpy as np

from referee.box.draft import Draft
from referee.box.labels import load_labels
from referee.box.proposer import gem_colours, proposals
from referee.box.questions import GEM, SPECIALS, answer, is_sweep, questions
from referee.files.photos import load_photo
from referee.imaging.pyramid import Pyramid
from referee.rules.pieces import Piece, as_label, form_of
from scripts.synth.edition import invent
from scripts.synth.scenes import write_lesson
from scripts.synth.stock import Stock


class Marked(Protocol):
    """A piece in a picture, as a labels file has it."""

    @property
    def label(self) -> Piece: ...

    @property
    def at(self) -> tuple[float, float]: ...

    @property
    def hand_at(self) -> tuple[float, float] | None: ...


def right_answer(click: Marked, question: str) -> Any:
    label: dict[str, Any] = as_label(click.label)
    if question in SPECIALS:
        return label["kind"] == question
    if is_sweep(question):
        return question.removeprefix(GEM) in label.get("gems" if question.startswith(GEM) else "features", ())
    if question == "hands":
        way = np.subtract(click.hand_at or click.at, click.at)
        return (way / np.hypot(*way)).tolist() if way.any() else None
    return (
        {key: value for key, value in label.items() if key != "kind"}
        if question == "dice"
        else label.get("to" if question == "to" else "colour")
    )


def agrees(proposed: Any, right: Any) -> bool:
    if isinstance(right, list):
        return proposed is not None and bool(np.dot(proposed, right) > 0.5)
    return right is None or bool(proposed == right)


def drafted(labels: Path) -> tuple[Draft, dict[str, Marked]]:
    """The draft of the bare photos, and what each of its items is."""
    draft, truth = Draft(), dict[str, Marked]()
    for photo in load_labels(labels):
        loaded = load_photo(photo.path)
        draft.add_photo(photo.path.stem, Pyramid(loaded.pixels))
        for item in (item for item in draft.items if item.id not in truth):
            centre = np.mean(item.polygon, axis=0) * loaded.pixels.shape[1::-1] * loaded.scale
            truth[item.id] = photo.clicks[int(np.argmin([np.hypot(*(centre - click.at)) for click in photo.clicks]))]
    draft.items = [item for item in draft.items if form_of(truth[item.id].label) == item.form]
    return draft, truth


def true_gems(truth: Mapping[str, Marked]) -> list[str]:
    return sorted({gem for click in truth.values() for gem in getattr(click.label, "gems", ())})


def corrections(draft: Draft, truth: Mapping[str, Marked]) -> Counter[str]:
    """Answers every question as an owner would, who mends the least sure wrong proposal until none is left."""
    draft.gems = true_gems(truth)
    counts, done = Counter(colours=len({*draft.gems} ^ {*gem_colours(draft)})), set[str]()
    for first, *repeats in (*draft.groups("die"), *draft.groups("house")):
        for item in (item for item in repeats if truth[item.id].label != truth[first.id].label):
            draft.set_apart(item)
            counts["repeats"] += 1
    while question := next((q for q in questions(draft) if q not in done), None):
        proposed = proposals(draft, question)
        wrong = [key for key, one in proposed.items() if not agrees(one.value, right_answer(truth[key], question))]
        if wrong:
            key = min(wrong, key=lambda key: proposed[key].sureness)
            answer(draft, draft.item(key), question, right_answer(truth[key], question))
            counts["gems" if question.startswith(GEM) else question] += 1
            continue
        for key, one in proposed.items():
            if one.value is not None:
                answer(draft, draft.item(key), question, one.value)
        done.add(question)
    return +counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--editions", type=int, default=12)
    parser.add_argument("--seed", type=int, default=1)
    totals, args = [], parser.parse_args()
    for number in range(args.editions):
        rng = np.random.default_rng([args.seed, number])
        with tempfile.TemporaryDirectory() as folder:
            counts = corrections(*drafted(write_lesson(rng, invent(rng, Stock()), Path(folder))))
        totals.append(counts.total())
        print(number, counts.total(), dict(counts), flush=True)
    print(f"corrections per edition: median {np.median(totals):.0f}, most {max(totals)}")


if __name__ == "__main__":
    main()
