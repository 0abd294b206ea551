"""A tile is named only if the part that decides its label can be seen."""

import cv2
import numpy as np
import pytest

from referee.box.box import Box
from referee.box.teach import learn
from referee.vision.reader import read
from scripts.evaluate_photos import held_out_edition
from scripts.synth.scenes import game_scene, write_lesson


@pytest.fixture(scope="module")
def near_twins(tmp_path_factory):
    """An edition whose thieves differ only in what is labelled."""
    editions = map(held_out_edition, range(50))
    edition = next(e for e in editions if (e.tiles[0][1] != e.tiles[1][1]).any(2).mean() < 0.12)
    folder = tmp_path_factory.mktemp("twins")
    box = learn(write_lesson(np.random.default_rng(0), edition, folder), folder / "box").box
    return box, game_scene(np.random.default_rng(1), edition, "plain")


def misnamed(reading, scene):
    places = (scene.ring.places[np.linalg.norm(scene.centres_px - seen.at, axis=1).argmin()] for seen in reading.ring)
    return [
        seen.piece for seen, true in zip(reading.ring, places, strict=True) if seen.options and true not in seen.options
    ]


def test_an_untaught_tile_is_not_taken_for_its_near_twin(near_twins):
    box, scene = near_twins
    untaught = [place for place in scene.ring.places if place.kind == "thief"][::3]
    reading = read(scene.picture, Box(tuple(p for p in box.pieces if p.label not in untaught)).knowledge)
    assert len(reading.ring) == len(scene.ring.places)
    assert misnamed(reading, scene) == []


@pytest.mark.parametrize("corner", range(4))
def test_a_thumb_on_a_corner_misnames_nothing(near_twins, corner):
    box, scene = near_twins
    picture = scene.picture.copy()
    for seen in read(picture, box.knowledge).ring[::2]:
        at = (
            seen.outline.centre
            + seen.outline.axes @ [(0.65, 0.65), (-0.65, 0.65), (-0.65, -0.65), (0.65, -0.65)][corner]
        )
        cv2.circle(picture, at.astype(int), int(seen.outline.side * 0.2), (120, 150, 205), -1)
    reading = read(picture, box.knowledge)
    assert reading.ring
    assert misnamed(reading, scene) == []
