"""Houses as they are hardest to read: small prints from a flat angle, and a plain roof from above."""

from dataclasses import replace

import pytest

from referee.rules.ring import HOUSES
from referee.show.wording import Wording
from referee.table.reader import read
from referee.table.ruling import rule
from scripts.evaluate.photos import held_out_edition, scenes_at_home, taught, true_label


def last_reading(edition, tier, scenes):
    *_, scene = scenes_at_home(edition, tier, scenes)
    return scene, read(scene.picture, taught(held_out_edition(edition), edition))


def test_small_prints_are_read_from_a_flat_angle():
    scene, reading = last_reading(532, "steep", 3)
    assert reading.hands.items() <= scene.ring.hands.items()
    assert scene.roll.house in reading.hands


def test_a_plain_house_that_looks_like_a_block_fills_the_only_place_that_is_left():
    _, reading = last_reading(538, "plain", 4)
    assert sum(seen.piece.kind == "house" for seen in reading.ring) == HOUSES


def test_a_black_house_that_melts_into_a_dark_table_gives_no_wrong_direction():
    scene, reading = last_reading(719, "hard", 5)
    assert reading.hands.items() <= scene.ring.hands.items()


@pytest.mark.parametrize(
    ("edition", "tier", "scenes"),
    [(970, "steep", 2), (935, "plain", 2), (971, "plain", 5)],
    ids=["a pale gable under a painted roof", "black round two bright panels", "a plain roof that looks like a tile"],
)
def test_a_house_is_named_by_its_paint_however_little_of_it_shows(edition, tier, scenes):
    scene, reading = last_reading(edition, tier, scenes)
    assert [true_label(scene, seen) == seen.piece for seen in reading.ring if seen.form == "house"] == [True] * HOUSES


def test_a_tile_behind_a_house_is_no_second_house_of_its_paint():
    _, reading = last_reading(924, "steep", 8)
    assert sum(seen.piece.kind == "house" for seen in reading.ring) == HOUSES


def test_a_tall_house_stands_where_its_walls_do_and_leaves_no_gap_before_it():
    scene, reading = last_reading(1238, "steep", 3)
    assert len(reading.ring) == len(scene.ring.places)


def test_a_house_is_named_by_its_lit_roof_where_its_gable_lies_in_deep_shade():
    _, reading = last_reading(1244, "phone", 5)
    assert sum(seen.piece.kind == "house" for seen in reading.ring) == HOUSES


def test_the_doubt_names_the_house_that_hides_a_tile_of_the_trail():
    scene, reading = last_reading(1254, "steep", 3)
    doubt = rule(reading, taught(held_out_edition(1254), 1254), scene.ring.hands).verdict.doubt
    assert (doubt.cause, doubt.name) == ("gap", "yellow")
    assert Wording("de").doubt(doubt).startswith("Das Haus (gelb) verdeckt")
    assert "Lücke" in Wording("de").doubt(replace(doubt, name=""))
