"""A small seeded part of scripts/evaluate/photos.py, held against a committed baseline."""

import json
from collections import Counter
from pathlib import Path

import pytest

from scripts.evaluate.photos import SCENES, evaluate_edition

BASELINE = json.loads((Path(__file__).parent / "baseline.json").read_text())


@pytest.mark.parametrize("edition", BASELINE)
def test_no_wrong_verdict_and_as_many_right_ones_as_before(edition):
    totals = evaluate_edition(int(edition), share=0.1)
    assert not any(counts["WRONG"] or counts["MISNAMED"] for counts in totals.values())
    counts = sum((totals[tier] for tier in SCENES), Counter())
    # Another processor or library version may round one close case the other way.
    assert counts["right"] >= BASELINE[edition]["right"] - 1
    assert counts["pieces named"] >= 0.97 * BASELINE[edition]["pieces named"]
