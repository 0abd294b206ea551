"""A tile is named only if the part that decides its label can be seen."""

from collections import Counter

import cv2
import numpy as np
import pytest

from referee.box.box import Box
from referee.box.teach import learn
from referee.imaging.area import Area
from referee.imaging.outline import Outline
from referee.imaging.pyramid import Pyramid
from referee.table.reader import read
from referee.vision.detect.detection import Print
from referee.vision.naming.alignment import Aligner
from referee.vision.naming.gallery import Exemplar, Gallery
from referee.vision.naming.matcher import Matcher, Region
from referee.vision.naming.patch import Patch
from referee.vision.naming.prints import Ink, hand_ways, print_frame
from scripts.evaluate.photos import held_out_edition
from scripts.synth import paint
from scripts.synth.scenes import game_scene, write_lesson
from tests.vision.naming import named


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


def test_a_hidden_gem_may_be_there_or_not(kit):
    """The two were taught with other noise, which must not decide between them."""
    rng, outline = np.random.default_rng(0), Outline(np.full(2, 59.5), np.eye(2) * 40)
    one = cv2.copyMakeBorder(cv2.resize(kit.tiles[0][1], (80, 80), interpolation=cv2.INTER_AREA), 20, 20, 20, 20, 0)
    other = cv2.circle(one.copy(), (84, 36), 7, (0, 200, 20), -1)

    def noisy(picture):
        return Pyramid(np.clip(picture + rng.normal(0, 4, one.shape), 0, 255).astype(np.uint8))

    gallery = Gallery([Exemplar.cut("one gem", noisy(one), outline), Exemplar.cut("two gems", noisy(other), outline)])
    cover = Area(cv2.circle(np.zeros((120, 120), np.float32), (84, 36), 17, 1, -1), np.eye(3))
    hidden, shown = named(Matcher(noisy(one)), gallery, Region(outline, cover), Region(outline))
    assert set(hidden) == {"one gem", "two gems"}
    assert shown == ("one gem",)


def test_a_covered_tile_may_be_any_that_shares_its_visible_part(kit):
    """There are more of them than are ever fitted."""
    outline = Outline(np.full(2, 59.5), np.eye(2) * 40)
    plain = cv2.copyMakeBorder(cv2.resize(kit.tiles[0][1], (80, 80), interpolation=cv2.INTER_AREA), 20, 20, 20, 20, 0)
    twins = [cv2.circle(plain.copy(), (84, 36), 7, paint.hsv(i / 14, 1, 0.9), -1) for i in range(14)]
    gallery = Gallery([Exemplar.cut(i, Pyramid(twin), outline) for i, twin in enumerate(twins)])
    cover = Area(cv2.circle(np.zeros((120, 120), np.float32), (84, 36), 17, 1, -1), np.eye(3))
    (options,) = named(Matcher(Pyramid(twins[3])), gallery, Region(outline, cover))
    assert len(options) in (0, len(twins))


def test_twins_are_told_apart_from_an_outline_that_cuts_off_their_gem(near_twins):
    box, scene = near_twins
    tiles = [seen for seen in read(scene.picture, box).ring if seen.form == "tile"]
    small = [Outline(o.centre + o.axes @ (0.12, -0.12), o.axes * 0.86) for o in (seen.outline for seen in tiles)]
    options = named(Matcher(Pyramid(scene.picture)), box.knowledge.tiles, *map(Region, small))
    assert all(seen.piece in some for seen, some in zip(tiles, options, strict=True) if some)
    assert sum(len(some) == 1 for some in options) >= 0.85 * len(tiles)


def test_a_shadows_edge_across_the_ring_is_no_difference(near_twins):
    box, scene = near_twins
    stripes = np.sin(np.arange(scene.picture.shape[1]) / 70).clip(-0.05, 0.05) * 4 + 0.8
    reading = read((scene.picture * stripes[:, None]).astype(np.uint8), box)
    assert misnamed(reading, scene) == []
    assert sum(len(seen.options) == 1 for seen in reading.ring) >= 0.9 * len(scene.ring.places)


def test_a_mirrored_picture_is_read(near_twins):
    box, scene = near_twins
    reading = read(scene.picture[:, ::-1].copy(), box)
    assert reading.mirrored
    assert Counter(seen.piece for seen in reading.ring) == Counter(scene.ring.places)


@pytest.mark.parametrize("table", [(20, 60, 120), (235, 235, 235)])
def test_alignment_does_not_chase_the_table_round_a_faint_tile(table):
    def faint_tile(ground):
        picture = cv2.rectangle(np.full((120, 120, 3), ground, np.uint8), (20, 20), (99, 99), (170, 150, 110), -1)
        return Pyramid(cv2.line(picture, (40, 50), (75, 70), (160, 150, 125), 2))

    frame = Outline(np.full(2, 59.5), np.eye(2) * 40).matrix
    start = np.array([[1.08, 0, 0.06], [0, 1.08, -0.05], [0, 0, 1]])
    aligner = Aligner(Patch.cut(faint_tile((120, 110, 90)), frame), is_round=False, is_symbol=False)
    pose, _ = aligner.align(Patch.cut(faint_tile(table), frame), start)
    assert np.abs(pose - np.eye(3)).max() < 0.15


def pips(number, shade=1.0):
    picture = cv2.rectangle(np.full((90, 90, 3), 90, np.uint8), (15, 15), (74, 74), (30, 25, 150), -1)
    spots = {1: [(0, 0)], 2: [(-1, 1), (1, -1)], 4: [(-1, 1), (1, -1), (1, 1), (-1, -1)]}
    for x, y in spots.get(number) or spots[number - 1] + spots[1]:
        cv2.circle(picture, (45 + 17 * x, 45 + 17 * y), 6, (235, 235, 235), -1, cv2.LINE_AA)
    return Pyramid((picture * shade).astype(np.uint8))


@pytest.mark.parametrize(("number", "labels"), [(3, (3,)), (5, ())])
def test_a_face_that_holds_a_taught_one_and_more_is_not_named(number, labels):
    """However clearly it beats the other faces."""
    outline = Outline(np.full(2, 44.5), np.eye(2) * 30)
    gallery = Gallery([Exemplar.cut(n, pips(n), outline) for n in (1, 2, 3)], are_symbols=True)
    assert named(Matcher(pips(number, 0.8)), gallery, Region(outline)) == [labels]


@pytest.mark.parametrize(("shown", "labels"), [("A", ("A",)), ("Ä", ())])
def test_an_untaught_letter_with_dots_is_not_taken_for_the_one_without(shown, labels):
    def tile(letter, shade=1.0):
        picture = cv2.rectangle(np.full((120, 120, 3), 90, np.uint8), (20, 20), (99, 99), (190, 225, 235), -1)
        cv2.putText(picture, letter, (42, 82), (30, 30, 30), cv2.FontFace("sans"), 52, 600)
        return Pyramid((picture * shade).astype(np.uint8))

    outline = Outline(np.full(2, 59.5), np.eye(2) * 40)
    gallery = Gallery([Exemplar.cut(letter, tile(letter), outline) for letter in "ABO"])
    assert named(Matcher(tile(shown, 0.8)), gallery, Region(outline)) == [labels]


@pytest.mark.parametrize(
    ("ink", "ground"),
    [((35, 35, 35), 60), ((205, 205, 205), (60, 223, 223)), ((240, 240, 240), (150, 40, 20))],
    ids=["faint", "as bright as its roof", "lighter than its roof"],
)
def test_a_print_is_read_by_one_that_was_taught_in_black_on_white(ink, ground):
    def house(is_hand, ink, ground):
        picture = np.full((80, 80, 3), ground, np.uint8)
        for angle in range(-60, 61, 30) if is_hand else [0]:
            cv2.ellipse(picture, (40, 40), (3 if is_hand else 9, 18), angle, 0, 360, ink, -1, cv2.LINE_AA)
        return Pyramid(picture)

    outline = Outline(np.full(2, 40.0), np.eye(2) * 17)
    taught = [Exemplar.cut(one, Ink(house(one, (10,) * 3, 240)), print_frame(outline)) for one in (True, False)]
    gallery, seen = Gallery(taught, True, True, any_size=False), Print(outline, np.array([1.0, 0]))
    ways = [hand_ways(house(is_hand, ink, ground), [[seen]], gallery)[0] for is_hand in (True, False)]
    assert [way[0] for way in ways] == [1, -1]


def test_round_twins_that_were_taught_at_any_turn_all_stay_options_of_a_covered_tile(kit):
    outline = Outline(np.full(2, 59.5), np.eye(2) * 35, 0.0)
    plain = cv2.copyMakeBorder(cv2.resize(kit.tiles[0][1], (80, 80), interpolation=cv2.INTER_AREA), 20, 20, 20, 20, 0)
    plain *= cv2.circle(np.zeros_like(plain), (60, 60), 40, (1, 1, 1), -1)
    twins = [cv2.circle(plain.copy(), (80, 40), 7, paint.hsv(i / 14, 1, 0.9), -1) for i in range(14)]
    turned = [
        cv2.warpAffine(twin, cv2.getRotationMatrix2D((59.5, 59.5), 23 * i, 1), (120, 120))
        for i, twin in enumerate(twins)
    ]
    gallery = Gallery([Exemplar.cut(i, Pyramid(twin), outline) for i, twin in enumerate(turned)])
    cover = Area(cv2.circle(np.zeros((120, 120), np.float32), (80, 40), 17, 1, -1), np.eye(3))
    off = Outline(outline.centre + (6, -5), outline.axes * 1.1, 0.0)
    (options,) = named(Matcher(Pyramid(twins[3])), gallery, Region(off, cover))
    assert len(options) in (0, len(twins))
