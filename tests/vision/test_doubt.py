"""A tile is named only if the part that decides its label can be seen."""

import cv2
import numpy as np
import pytest

from referee.box.box import Box
from referee.box.knowledge import TILE_STYLE
from referee.box.teach import learn
from referee.imaging.pyramid import Pyramid
from referee.table.reader import read
from referee.vision.naming.gallery import Exemplar, Gallery
from referee.vision.naming.identify import Identification, Limits
from referee.vision.naming.shade import unshaded
from scripts.evaluate.photos import held_out_edition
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
    reading = read(scene.picture, Box(tuple(p for p in box.pieces if p.label not in untaught)))
    assert len(reading.ring) == len(scene.ring.places)
    assert misnamed(reading, scene) == []


@pytest.mark.parametrize("corner", range(4))
def test_a_thumb_on_a_corner_misnames_nothing(near_twins, corner):
    box, scene = near_twins
    picture = scene.picture.copy()
    for seen in read(picture, box).ring[::2]:
        at = (
            seen.outline.centre
            + seen.outline.axes @ [(0.65, 0.65), (-0.65, 0.65), (-0.65, -0.65), (0.65, -0.65)][corner]
        )
        cv2.circle(picture, at.astype(int), int(seen.outline.side * 0.2), (120, 150, 205), -1)
    reading = read(picture, box)
    assert reading.ring
    assert misnamed(reading, scene) == []


def test_a_hidden_difference_leaves_both_tiles_possible():
    """The two were taught with other noise, which once decided between them."""
    rng, frame = np.random.default_rng(0), np.array([[24, 0, 23.5], [0, 24, 23.5], [0, 0, 1]])
    one = cv2.resize(rng.integers(40, 220, (6, 6, 3), np.uint8), (48, 48))
    other = cv2.circle(one.copy(), (36, 36), 5, (0, 220, 220), -1)
    smudged = one.copy()
    smudged[10:16, 10:16] += 12
    gallery = Gallery([Exemplar("one gem", smudged, False), Exemplar("two gems", other, False)], TILE_STYLE)
    cover = cv2.circle(np.zeros((48, 48), np.float32), (36, 36), 11, 1, -1)
    picture = np.clip(one + rng.normal(0, 5, one.shape), 0, 255).astype(np.uint8)
    naming = Identification(gallery, Pyramid(picture), frame, 4, (cover, np.eye(3))).name(
        np.ones(3), Limits(0.4, 0.1, 1)
    )
    assert set(naming.labels) == {"one gem", "two gems"}


def test_a_shadows_edge_is_divided_out_but_no_tile_is_painted_onto_a_cloth(kit_box):
    gallery, frame = kit_box.knowledge.tiles, np.array([[24, 0, 23.5], [0, 24, 23.5], [0, 0, 1]])
    tile = gallery.exemplars[0].patch
    shaded = (tile * np.interp(np.arange(48), (22, 26), (1, 0.45))[:, None]).astype(np.uint8)
    gains = unshaded(Pyramid(shaded), frame, gallery, 4).patch(frame, 48).mean((0, 2)) / tile.mean((0, 2))
    assert gains[4:18].mean() == pytest.approx(gains[30:44].mean(), rel=0.15)
    assert unshaded(Pyramid(np.full_like(tile, 150)), frame, gallery, 4) is None
