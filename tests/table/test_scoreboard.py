"""One edition of the scoreboard. `python -m scripts.evaluate.scoreboard` runs all of it."""

import pytest
import yaml

from scripts.evaluate.scoreboard import BOARD, outcome

FROZEN = yaml.safe_load(BOARD.read_text("utf-8"))
TIERS = ("plain", "hard", "steep", "heaped", "blocked", "lid", "beside", "die on tile", "screen")


@pytest.fixture(scope="module")
def work(tmp_path_factory):
    return tmp_path_factory.mktemp("scoreboard")


@pytest.mark.parametrize("scene", [*(f"538/{tier}/1" for tier in TIERS), "532/two games/1"])
def test_a_scene_is_ruled_as_it_was_frozen_or_rightly(work, scene):
    assert outcome(scene, work) in (FROZEN[scene], "right")
