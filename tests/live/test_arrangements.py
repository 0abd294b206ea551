"""Each arrangement that the page draws, rendered as a phone or a laptop would see the printed kit."""

import numpy as np
import pytest

from referee.calibrate.arrangements import ARRANGEMENTS
from referee.calibrate.quality import assess
from referee.rules.pieces import Thief
from referee.table.reader import Known, read
from referee.vision.naming.matcher import Region
from scripts.evaluate import setting_up
from scripts.synth.film import Film
from scripts.synth.layout import empty_stage
from scripts.synth.scenes import lay_table
from scripts.synth.stage import Camera
from scripts.synth.stock import Stock
from scripts.synth.things import Cottage, draw_all

FOCAL_PX = 1450  # 67 degrees across 1920 pixels, as a phone's main camera and most lids have


def graded(kit, box, height_cm, away_cm):
    rng = np.random.default_rng(3)
    table = next(table for table in (lay_table(rng, kit) for _ in range(99)) if len(table.places) == 27)
    tilt, distance = np.arctan2(away_cm, height_cm), 10 * np.hypot(away_cm, height_cm)
    # Aimed at the middle of what the ring covers in the picture, which is a little short of the ring's.
    camera = Camera((1920, 1080), distance, FOCAL_PX, tilt, shift_px=(0, -90 * np.sin(tilt)))
    stage = empty_stage(rng, Stock(), camera, plain=True)
    draw_all(stage, [*table.places, *table.throw(rng)[1]])
    picture = Film.invent(rng, camera.size_wh, 0.1).expose(stage.picture)
    return assess(picture, read(picture, box))


@pytest.mark.parametrize("arrangement", ARRANGEMENTS, ids=lambda arrangement: arrangement.name)
def test_the_largest_ring_is_in_view_and_read(kit, kit_box, arrangement):
    view = graded(kit, kit_box, arrangement.height_cm, arrangement.away_cm)
    assert view.advice == ()
    assert sum(isinstance(seen.piece, Thief) for seen in view.reading.ring) == 18
    assert sum(len(seen.options) == 1 for seen in view.reading.dice) == 3


def test_a_camera_that_is_too_low_is_told_to_go_up(kit, kit_box):
    assert {"far_small", "steep"} & set(graded(kit, kit_box, 38, 62).advice)


def behind_a_house(kit, tile_sides):
    rng = np.random.default_rng(3)
    table = lay_table(rng, kit)
    house = max((place for place in table.places if isinstance(place, Cottage)), key=lambda place: abs(place.xy[0]))
    camera = Camera((1920, 1080), 850, 1900, np.radians(54))
    behind = min((p for p in table.places if p.xy[1] > house.xy[1]), key=lambda p: np.hypot(*(p.xy - house.xy)))
    sight = house.xy - camera.position[:2]
    behind.xy = house.xy + tile_sides * kit.tile_mm[0] * sight / np.hypot(*sight)
    return table, empty_stage(rng, Stock(), camera, plain=True), Film.invent(rng, camera.size_wh, 0.1)


def test_a_tile_behind_a_house_is_named_in_the_advice_and_doing_as_told_mends_it(kit, kit_box):
    table, bare, film = behind_a_house(kit, 0.95)
    assert "hidden" in setting_up.graded(table, bare, film, kit_box).advice
    view = setting_up.graded(table, setting_up.set_up(table, bare, film, kit_box), film, kit_box)
    assert [len(seen.options) for seen in view.reading.ring] == [1] * len(table.places)


def test_a_tile_that_is_laid_behind_a_remembered_house_is_known_to_be_covered(kit, kit_box, monkeypatch):
    table, bare, film = behind_a_house(kit, 1.5)
    draw_all(bare, table.places)
    first, covers = read(picture := film.expose(bare.picture), kit_box), []
    monkeypatch.setattr(Region, "of", lambda tile, houses, real=Region.of: covers.append(houses) or real(tile, houses))
    houses = [seen for seen in first.ring if seen.form == "house"]
    again = read(picture, kit_box, Known(first, houses))
    assert [seen.piece for seen in again.ring] == [seen.piece for seen in first.ring]
    assert {len(silhouettes) for silhouettes in covers} == {3}


def test_a_ring_that_leaves_no_room_for_hands_is_named_in_the_advice(kit, kit_box):
    assert "tight" in graded(kit, kit_box, 78, 0).advice
