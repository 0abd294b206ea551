"""Pieces that the first look overlooks, outlines badly, or takes for something else."""

import pytest

from referee.table.reader import read
from referee.table.ruling import rule
from scripts.evaluate.photos import held_out_edition, scenes_at_home, tally, taught


@pytest.mark.parametrize(
    ("edition", "tier", "scenes"),
    [(939, "steep", 2), (901, "plain", 13), (1216, "busy", 3)],
    ids=[
        "a tile that a low camera squashes",
        "a white die that looks like a tile from close up",
        "dice on a checked cloth",
    ],
)
def test_the_verdict_is_not_kept_back_by(edition, tier, scenes):
    (*_, scene), box = scenes_at_home(edition, tier, scenes), taught(held_out_edition(edition), edition)
    assert tally(scene, rule(read(scene.picture, box), box, scene.ring.hands))["right"]
