"""A die's top is outlined from any rough start, and its symbol is read at any turn."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

from referee.box.box import Box
from referee.imaging.outline import Outline, turned
from referee.imaging.pyramid import Pyramid
from referee.rules.pieces import Face
from referee.vision.detect.die import top_near
from referee.vision.naming.gallery import Exemplar, Gallery
from referee.vision.naming.lighting import Conditions
from referee.vision.naming.matcher import Matcher, Region
from scripts.synth import layout
from scripts.synth.cubes import Cube, Stuff
from scripts.synth.dice import resin_die
from scripts.synth.paint import clouds
from scripts.synth.stage import Camera
from scripts.synth.stock import Stock
from scripts.synth.things import draw_all
from tests.vision.naming import named


def clear_die(kit, seed):
    """Seen from 32 degrees, with a hard shadow."""
    rng = np.random.default_rng(seed)
    stage = layout.empty_stage(rng, Stock(), Camera((256, 256), 500, 1300, np.radians(32)), plain=True)
    stage.light.shadow, stage.light.softness_px = 0.7, 1.0
    die = layout.thrown_die(rng, kit, resin_die(rng), 3, np.zeros(2))
    [truth] = draw_all(stage, [Cube(**vars(die), stuff=Stuff(gloss=1, glow=0.6, clearness=0.5))])
    return Pyramid(stage.picture), Outline.of_polygon(truth.outline_px), truth.ground_px


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(("size", "depth"), [(0.55, 0), (1.35, 0.5)], ids=["its symbol", "the whole cube"])
def test_the_top_of_a_clear_die_is_found_from(kit, seed, size, depth):
    image, top, ground = clear_die(kit, seed)
    found = top_near(image, Outline(top.centre + depth * (ground - top.centre), top.axes * size))
    assert found.odds > 0
    assert found.outline.is_about(top.centre, top.radius)


def test_the_bare_table_is_no_die(kit):
    image, top, _ = clear_die(kit, 0)
    assert top_near(image, Outline(np.array([45.0, 45]), top.axes * 0.7)).odds < 0


def test_a_face_that_was_stored_with_the_outline_of_its_sticker_is_outlined_anew(kit_box):
    face = next(piece for piece in kit_box.pieces if isinstance(piece.label, Face))
    sticker = Outline(face.outline.centre, 0.7 * face.outline.axes @ turned(0.6), squareness=0.1)
    [exemplar] = Box((replace(face, outline=sticker),)).knowledge.dice.exemplars
    assert Outline.of_frame(exemplar.patch.frame, 1).is_about(face.outline.centre, face.outline.radius)


@pytest.mark.parametrize(("turn", "size"), [(0, 1), (0.7, 1), (0.4, 0.8)])
def test_a_sticker_is_read_however_it_lies_on_its_face(kit_box, turn, size):
    for piece in [piece for piece in kit_box.pieces if isinstance(piece.label, Face)][::4]:
        region = Region(replace(piece.outline, axes=size * piece.outline.axes @ turned(turn)))
        matcher = Matcher(piece.pyramid(), Conditions(mirrored=False))
        assert named(matcher, kit_box.knowledge.dice, region) == [(piece.label,)]


@pytest.mark.parametrize("seed", range(4))
def test_a_blank_face_is_named_although_it_glints_otherwise(seed):
    rng, outline = np.random.default_rng(seed), Outline(np.full(2, 47.5), np.eye(2) * 28)

    def face(sign=""):
        picture = (np.array([140, 50, 220]) * (1 + 0.04 * clouds(rng, (96, 96), (9, 9))[..., None])).clip(0, 255)
        return Pyramid(cv2.putText(picture.astype(np.uint8), sign, (30, 62), 0, 1.6, (250, 250, 250), 5))

    gallery = Gallery([Exemplar.cut(sign, face(sign), outline) for sign in ("", "+")], are_symbols=True)
    assert named(Matcher(face(), Conditions(mirrored=False)), gallery, Region(outline)) == [("",)]
