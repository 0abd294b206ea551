"""Things that once passed for a die's top or for a house."""

from dataclasses import replace

import numpy as np
import pytest

from referee import Roll
from referee.imaging.outline import Outline
from referee.imaging.plane import Plane
from referee.rules.pieces import FeatureFace, GemFace, House, StartFace, Thief, Unknown
from referee.table.doubles import dice_told_apart, houses_told_apart, without_doubles
from referee.table.reader import Known
from referee.table.reading import Observation, Reading
from referee.table.ruling import faces_of
from referee.vision.detect.find import Proposal

TILTED = Plane(np.array([[1, 0, 0], [0, 1.5, 0], [0, 1e-3, 1]]), np.zeros(2))


def seen(piece, form, x, y, radius=0.2, confidence=0.9):
    return Observation(piece, Outline(np.array([x, y], float), np.eye(2) * radius), form, confidence)


@pytest.mark.parametrize("top", [StartFace("red", "hand"), Unknown()])
def test_a_side_never_stands_in_for_the_top(top):
    faces = [seen(StartFace("red", "foot"), "die", 0, 0.3), seen(top, "die", 0, 0)]
    assert [face.piece for face in without_doubles(faces, TILTED)] == [top]


def test_two_dice_that_touch_both_count():
    dice = [seen(GemFace("red"), "die", 0, 0.4), seen(StartFace("red", "hand"), "die", 0, 0)]
    assert len(without_doubles(dice, TILTED)) == 2


def test_a_tiles_gem_is_no_die_and_a_shadow_no_house():
    real = [seen(Thief(frozenset(["red"])), "tile", 0, 0, 0.5), seen(House("red"), "house", 3, 0, 0.5)]
    false = [seen(GemFace("red"), "die", 0.3, 0.3, confidence=0.6), seen(House("green"), "house", 3.8, 0, 0.5, 0.5)]
    assert [one.piece for one in without_doubles(real + false, TILTED)] == [one.piece for one in real]


@pytest.mark.parametrize(("confidence", "first"), [(0.5, House("green")), (0.85, Unknown())])
def test_a_second_house_of_one_colour_is_an_unknown_place(confidence, first):
    ring = [seen(House("green"), "house", 0, 0), seen(House("green"), "house", 9, 0, confidence=confidence)]
    assert [place.piece for place in houses_told_apart(ring)] == [first, Unknown()]


@pytest.mark.parametrize(("covered", "count"), [([], 1), ([(0.2, 0.2)], 2)])
def test_a_clear_die_on_a_tile_is_print_unless_it_covers_the_tile(covered, count):
    tile = replace(seen(Thief(frozenset(["red"])), "tile", 0, 0, 0.5), covered_px=np.reshape(covered, (-1, 2)))
    assert len(without_doubles([tile, seen(GemFace("red"), "die", 0.2, 0.2)], TILTED)) == count


def test_a_blurred_die_is_the_kind_that_the_other_two_are_not():
    either = Unknown(frozenset([GemFace("red"), StartFace("red", "hand")]))
    dice = [seen(piece, "die", x, 0) for x, piece in enumerate([either, StartFace("blue", "foot"), FeatureFace("cap")])]
    assert dice_told_apart(dice, None)[0].piece == GemFace("red")
    assert dice_told_apart(dice[:2], None)[0].piece == either


@pytest.mark.parametrize(("radius", "count"), [(0.13, 3), (0.2, 4)])
def test_a_second_gem_die_is_a_flower_only_if_its_size_is_wrong(radius, count):
    dice = [seen(face, "die", x, 0) for x, face in enumerate(faces_of(Roll.parse("green,hand,red,cap")))]
    assert len(dice_told_apart([*dice, seen(GemFace("blue"), "die", 3, 0, radius)], TILTED)) == count


def test_a_faint_die_is_believed_only_where_something_came_to_rest():
    known = Known(Reading((99, 99)), (), lambda outline: True, [np.array([50.0, 50])])
    thrown, flower = (known.credited(Proposal(np.array([x, 50.0]), 10, 0.3, "die")).score for x in (55, 90))
    assert thrown > flower == 0.3
