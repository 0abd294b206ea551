"""What lies on a family's table gives doubt or the right verdict, never a wrong one."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

from referee import learn, solve
from referee.box.additions import additions
from referee.rules.pieces import House, Thief, Unknown
from referee.table.confirming import in_doubt, learnable
from referee.table.reader import interpret, read, sight
from referee.table.ruling import rule
from referee.vision.detect.detection import Detection
from scripts.evaluate.photos import after_confirming
from scripts.synth import paint
from scripts.synth.response import Response
from scripts.synth.scenes import TIERS, game_scene, lay_table, write_lesson
from scripts.synth.things import Clutter, draw_all


class Round:
    """A throw whose thief lies between two thieves."""

    def __init__(self, edition, seed, is_oblong=False):
        self.rng = np.random.default_rng(seed)
        tables = (lay_table(self.rng, edition, is_oblong) for _ in range(99))
        self.table = next(table for table in tables if len(table.places) == 21)
        self.places = list(self.table.places)
        throws = (
            (*throw, solve(self.table.ring(), throw[0]).thief) for throw in map(self.table.throw, [self.rng] * 99)
        )
        self.roll, self.dice, self.thief = next(throw for throw in throws if throw[2] and 1 < throw[2] % 7 < 6)
        self.stage, self.film = self.table.stage(self.rng, TIERS["plain"])

    def ruled(self, box):
        draw_all(self.stage, [*self.places, *self.dice])
        self.picture = self.film.photograph(self.rng, self.stage.picture)
        return rule(read(self.picture, box), box, self.table.hands)

    def is_right(self, ruling):
        places = self.stage.camera.project(np.array([(*place.xy, 0) for place in self.table.places]))
        return ruling.thief_at and np.linalg.norm(places - ruling.thief_at, axis=1).argmin() == self.thief


@pytest.mark.parametrize("seed", range(4))
def test_a_block_in_a_houses_paint_is_not_walked_over(kit, kit_box, seed):
    played = Round(kit, seed)
    colour = list(kit.houses.values())[seed % 3]
    played.places[played.thief] = Clutter(
        played.places[played.thief].xy, seed, paint.rectangle(-20, -20, 20, 20), 34, colour
    )
    assert played.ruled(kit_box).verdict.status == "unsure"


@pytest.mark.parametrize(("seed", "share"), [(0, 0.45), (1, 0.55), (2, 0.7)])
def test_a_tile_under_its_neighbour_keeps_its_place(kit, kit_box, seed, share):
    played = Round(kit, seed)
    under, over = played.places[played.thief], played.places[played.thief - 1]
    played.places[played.thief - 1] = replace(over, xy=under.xy + share * (over.xy - under.xy), lift_mm=1)
    ruling = played.ruled(kit_box)
    assert ruling.verdict.status == "unsure" or played.is_right(ruling)
    assert len(ruling.reading.ring) >= len(played.places)


def test_an_oblong_ring_keeps_its_corners(kit, kit_box):
    played = Round(kit, 5, is_oblong=True)
    ruling = played.ruled(kit_box)
    assert ruling.verdict.status == "unsure" or played.is_right(ruling)  # tiles overlap at its corners
    assert (len(ruling.reading.ring), ruling.reading.loose) == (len(played.places), ())


def test_a_warm_photo_from_a_chat_app_is_ruled(kit, kit_box):
    played = Round(kit, 6)
    vivid = Response.invent(np.random.default_rng(0), "phone")
    played.film.response = replace(vivid, colour=vivid.colour * (0.6, 0.88, 1.1), smear_px=1.2, chat_quality=55)
    assert played.is_right(played.ruled(kit_box))


def test_white_and_black_houses_are_found(kit, tmp_path):
    edition = replace(kit, houses=dict(zip(kit.houses, [(235, 238, 240), (40, 38, 38), (40, 40, 200)], strict=True)))
    box = learn(write_lesson(np.random.default_rng(0), edition, tmp_path), tmp_path / "box").box
    ring = Round(edition, 7).ruled(box).ring
    assert {place.colour for place in ring.places if isinstance(place, House)} == set(kit.houses)


def test_a_tile_with_a_scribble_is_asked_about_once(kit, kit_box):
    scene = game_scene(np.random.default_rng(8), kit, "plain")
    label = next(place for place in scene.ring.places if isinstance(place, Thief))
    scribbled = [
        (
            tile,
            cv2.circle(art.copy(), (len(art) // 3,) * 2, len(art) // 8, (200, 30, 160), len(art) // 22)
            if tile == label
            else art,
        )
        for tile, art in kit.tiles
    ]
    edition = replace(kit, tiles=scribbled)
    first = game_scene(np.random.default_rng(8), edition, "plain")
    assert label in [seen.guesses[0] for seen in in_doubt(read(first.picture, kit_box))]
    box = after_confirming(kit_box, first)
    assert {piece.label for piece in additions(box)} == {label}
    scenes = (game_scene(np.random.default_rng(seed), edition, "plain") for seed in range(9, 20))
    later = next(scene for scene in scenes if label in scene.ring.places)
    assert not [seen for seen in read(later.picture, box).ring if isinstance(seen.piece, Unknown)]


@pytest.mark.parametrize("is_crisp", [True, False])
def test_a_covered_tile_teaches_nothing(kit, kit_box, monkeypatch, is_crisp):
    played = Round(kit, 0)
    tile = played.places[played.thief]
    played.dice.append(Clutter(tile.xy + 14, 0, paint.oval(0, 0, 16, 16), 10, (60, 160, 220)))
    reading = played.ruled(kit_box).reading
    at = played.stage.camera.project(np.array([*tile.xy, 0]))
    monkeypatch.setattr(Detection, "is_crisp", is_crisp)
    assert not learnable(played.picture, reading.ring[reading.place_at(at)], kit_box)


def test_a_bare_place_is_a_gap(kit, kit_box):
    played = Round(kit, 0)
    del played.places[played.thief]
    assert [seen.form for seen in played.ruled(kit_box).reading.ring if not seen.options] == ["gap"]


def test_a_tile_that_the_overview_missed_is_found_by_its_gap(kit, kit_box):
    played = Round(kit, 0)
    whole, first = played.ruled(kit_box).reading, sight(played.picture)
    tile = next(seen for seen in whole.ring if isinstance(seen.piece, Thief))
    others = [one for one in first.finds if tile.outline.reach(one.outline.centre) > 1]
    again = interpret(replace(first, finds=others), kit_box)
    assert [seen.piece for seen in again.ring] == [seen.piece for seen in whole.ring]
