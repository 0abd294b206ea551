"""A small seeded part of scripts/evaluate_photos.py, held against a committed baseline."""

import json
from collections import Counter
from pathlib import Path

import pytest

from scripts.evaluate.photos import evaluate_edition

BASELINE = json.loads((Path(__file__).parent / "baseline.json").read_text())


@pytest.mark.parametrize("edition", BASELINE)
def test_no_wrong_verdict_and_as_many_right_ones_as_before(edition):
    counts = sum(evaluate_edition(int(edition), 10).values(), Counter())
    assert (counts["WRONG"], counts["tiles misnamed"]) == (0, 0)
    # Another processor or library version may round one close case the other way.
    assert counts["right"] >= BASELINE[edition]["right"] - 1
    assert counts["tiles named"] >= 0.97 * BASELINE[edition]["tiles named"]
