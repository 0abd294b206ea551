"""Things that once passed for a die's top or for a house. No pictures."""

from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest

from referee import Roll
from referee.box.box import Box
from referee.imaging.outline import Outline
from referee.imaging.plane import Plane
from referee.rules.pieces import FeatureFace, GemFace, House, StartFace, Thief, Unknown
from referee.table import dice, houses
from referee.table.reader import Known
from referee.table.reading import Observation, Reading
from referee.table.ring import ring_of
from referee.table.ruling import faces_of, rule
from referee.vision.detect.detection import Detection, Proposal
from referee.vision.form import Form
from referee.vision.naming.houses import Paint, by_paint

TILTED = Plane(np.array([[1, 0, 0], [0, 1.5, 0], [0, 1e-3, 1]]), np.zeros(2))
RED, GREEN, BLUE = map(House, ("red", "green", "blue"))
THIEF = Thief(frozenset(["red"]))


def seen(piece, form, x, y, radius=0.2, confidence=0.9):
    return Observation(piece, Outline(np.array([x, y], float), np.eye(2) * radius), Form(form), confidence)


def either(*pieces):
    return Unknown(frozenset(pieces))


@pytest.mark.parametrize("top", [StartFace("red", "hand"), Unknown()])
def test_a_side_never_stands_in_for_the_top(top):
    faces = [seen(StartFace("red", "foot"), "die", 0, 0.3), seen(top, "die", 0, 0)]
    assert [face.piece for face in dice.tops_only(faces, TILTED)] == [top]


def test_a_faint_side_gives_way_to_a_likelier_top_that_cannot_be_read():
    faces = [
        seen(StartFace("red", "foot"), "die", 0, 0.3, confidence=0.3),
        seen(Unknown(), "die", 0, 0, confidence=0.7),
    ]
    assert dice.tops_only(faces, TILTED) == faces[1:]


RECTANGLE = Plane(np.array([[1, 0, 0], [0, 1.5, 0], [0, 0.08, 1]]), np.zeros(2), is_measured=False)
OBLONGS_FROM_ABOVE = replace(TILTED, is_measured=False)


@pytest.mark.parametrize(
    ("plane", "ground_y", "is_top"),
    [(TILTED, 0.3, True), (TILTED, -0.1, False), (RECTANGLE, -0.1, False), (OBLONGS_FROM_ABOVE, -0.1, True)],
)
def test_a_side_is_no_top_even_where_the_top_was_overlooked(plane, ground_y, is_top):
    outline, blank = Outline(np.zeros(2), np.diag([0.2, 0.15])), np.zeros((32, 32))
    proposal, ground = Proposal(outline.centre, 0.2, form=Form.DIE), np.array([0, ground_y])
    face = Detection(proposal, {Form.DIE: 1}, 1, outline, ground, 1, np.eye(3), blank, blank)
    assert (dice.levelled(face, plane) is not None) == is_top


def test_two_dice_that_touch_both_count():
    both = [seen(GemFace("red"), "die", 0, 0.3), seen(StartFace("red", "hand"), "die", 0, 0)]
    assert len(dice.tops_only(both, TILTED)) == 2


def test_a_blurred_die_is_the_kind_that_the_other_two_are_not():
    blurred = either(GemFace("red"), StartFace("red", "hand"))
    three = [
        seen(piece, "die", x, 0) for x, piece in enumerate([blurred, StartFace("blue", "foot"), FeatureFace("cap")])
    ]
    assert dice.told_apart(three, None)[0].piece == GemFace("red")
    assert dice.told_apart(three[:2], None)[0].piece == blurred


@pytest.mark.parametrize(("confidence", "count"), [(0.5, 3), (0.9, 4)])
def test_a_second_gem_die_is_a_flower_only_if_it_hardly_looks_like_a_die(confidence, count):
    three = [seen(face, "die", x, 0) for x, face in enumerate(faces_of(Roll.parse("green,hand,red,cap")))]
    assert len(dice.told_apart([*three, seen(GemFace("blue"), "die", 3, 0, 0.2, confidence)], TILTED)) == count


@pytest.mark.parametrize(("radius", "unread", "counts"), [(0.2, 0, True), (0.13, 0, False), (0.2, 1, False)])
def test_a_faint_die_counts_if_it_has_the_size_and_no_other_could_be_it(radius, unread, counts):
    faint = seen(GemFace("red"), "die", 3, 0, radius, 0.5)
    others = [
        seen(piece, "die", 0, 0) for piece in (StartFace("red", "hand"), FeatureFace("cap"), *[Unknown()] * unread)
    ]
    assert (faint.piece in [die.piece for die in dice.told_apart([*others, faint], TILTED)]) == counts


@pytest.mark.parametrize(("radius", "rivals", "counts"), [(0.2, 0, True), (0.27, 0, False), (0.2, 1, False)])
def test_a_gem_on_an_unread_place_is_a_die_only_if_it_has_the_size_and_no_rival(radius, rivals, counts):
    gem, place = seen(GemFace("red"), "die", 3, 0, radius), seen(Unknown(), "tile", 3.1, 0, 0.5)
    faces = (StartFace("red", "hand"), FeatureFace("cap"), *[GemFace("blue")] * rivals)
    told = dice.told_apart([*(seen(face, "die", 0, 0) for face in faces), gem], TILTED, [place.outline])
    assert {die.piece for die in told} == {*faces, *[gem.piece] * counts}


def test_where_all_dice_are_faint_those_without_a_rival_give_the_size():
    three = [seen(face, "die", 0, 0, 0.2, 0.6) for face in faces_of(Roll.parse("green,hand,red,cap"))]
    flower = seen(GemFace("blue"), "die", 3, 0, 0.14, 0.6)
    assert [die.piece for die in dice.told_apart([*three, flower], TILTED)] == [die.piece for die in three]


def test_a_faint_die_is_believed_only_where_something_came_to_rest():
    known = Known(Reading((99, 99)), (), lambda outline: True, [np.array([50.0, 50])])
    thrown, flower = (known.credited(Proposal(np.array([x, 50.0]), 10, 0.3, Form.DIE)).score for x in (55, 90))
    assert thrown > flower == 0.3


def test_a_houses_shadow_is_no_house():
    real = [seen(THIEF, "tile", 0, 0, 0.5), seen(RED, "house", 3, 0, 0.5)]
    assert houses.with_room([*real, seen(GREEN, "house", 3.8, 0, 0.5, 0.5)], TILTED) == real


@pytest.mark.parametrize(
    ("claims", "told"),
    [
        ([RED, GREEN, either(RED, BLUE)], [RED, GREEN, BLUE]),
        ([RED, either(GREEN, BLUE), either(GREEN, BLUE)], [RED, either(GREEN, BLUE), either(GREEN, BLUE)]),
        ([RED, GREEN, BLUE, RED], [Unknown(), GREEN, BLUE, Unknown()]),
        ([RED, GREEN, BLUE, either(RED, GREEN)], [Unknown(), Unknown(), BLUE, Unknown()]),
    ],
)
def test_a_place_is_a_house_only_if_no_toy_could_stand_there(claims, told):
    ring = [seen(piece, "house", 3 * x, 0) for x, piece in enumerate(claims)]
    assert [place.piece for place in houses.told_apart(ring)] == told


@pytest.mark.parametrize(
    ("other", "faint"),
    [
        (seen(THIEF, "tile", 3, 0), GREEN),
        (seen(GREEN, "house", 3, 0), Unknown()),
        (seen(Unknown(), "gap", 3, 0), Unknown()),
    ],
)
def test_what_hardly_looks_like_a_house_is_one_only_if_that_house_can_be_nowhere_else(other, faint):
    told = houses.told_apart([seen(GREEN, "house", 0, 0, confidence=0.4), other])
    assert [place.piece for place in told] == [faint, other.piece]


@pytest.mark.parametrize(("places", "faint"), [(23, Unknown()), (24, GREEN)])
def test_what_hardly_looks_like_a_house_is_none_in_a_ring_that_has_lost_a_place(places, faint):
    """A hand lay on a corner tile, and the cloth between its fingers passed for the house beside it."""
    tiles = [seen(THIEF, "tile", x, 0) for x in range(1, places)]
    assert houses.told_apart([seen(GREEN, "house", 0, 0, confidence=0.4), *tiles])[0].piece == faint


@pytest.mark.parametrize(("nearest", "told"), [((GREEN, BLUE), GREEN), ((GREEN, GREEN), either(GREEN, BLUE))])
def test_two_like_paints_are_told_apart_if_each_house_is_nearest_to_its_own(nearest, told):
    claims = zip([RED, either(GREEN, BLUE), either(GREEN, BLUE)], [RED, *nearest], strict=True)
    ring = [replace(seen(piece, "house", 3 * x, 0), guesses=(guess,)) for x, (piece, guess) in enumerate(claims)]
    assert houses.told_apart(ring)[1].piece == told


@pytest.mark.parametrize(("confidence", "found"), [(0.37, False), (0.8, True)])
def test_a_faint_tile_that_is_like_no_taught_one_is_a_gap(confidence, found):
    circle = [(2.4 * np.cos(i * np.pi / 6), 2.4 * np.sin(i * np.pi / 6)) for i in range(12)]
    pieces = [seen(RED, "house", *circle[0], 0.5), seen(Unknown(), "tile", *circle[1], 0.5, confidence)]
    ring = ring_of([*pieces, *(seen(THIEF, "tile", *at, 0.5) for at in circle[2:])], Plane(np.eye(3), np.zeros(2)))
    assert [place.found for place in ring if not place.options] == [found]


def test_no_camera_is_believed_to_turn_red_into_purple():
    red, purple = Paint("red", np.array([0.15, 0.1, 0.9])), Paint("purple", np.array([0.8, 0.05, 0.65]))
    bluish = SimpleNamespace(light=np.ones(3), paint=lambda bgr: 0.5 * bgr + (0.4 * (bgr[2] - bgr[1]), 0.1, 0))
    assert by_paint(np.array([0.44, 0.15, 0.42]), [red, purple], {None: bluish})[0][0] == "purple"


@pytest.mark.parametrize("seen", [(0.17, 0.13, 0.13), (0.16, 0.16, 0.14)])
def test_a_black_house_keeps_its_name_whatever_tint_a_dim_picture_gives_it(seen):
    black, purple = Paint("black", np.array([0.07, 0.1, 0.11])), Paint("purple", np.array([0.59, 0.22, 0.53]))
    assert by_paint(np.array(seen), [black, purple], {})[0] == ("black",)


@pytest.mark.parametrize(
    ("radius", "other", "told"), [(0.2, Unknown(), RED), (0.3, THIEF, RED), (0.3, Unknown(), None)]
)
def test_a_fist_is_no_house_while_that_house_may_stand_at_an_unread_place(radius, other, told):
    fist = seen(RED, "house", 0, 0, radius, confidence=0.66)
    ring = [fist, seen(GREEN, "house", 3, 0), seen(BLUE, "house", 6, 0), seen(other, "tile", 9, 0)]
    assert houses.told_apart(ring, TILTED)[0].piece == (told or Unknown())


@pytest.mark.parametrize(("flowers", "is_put_aside"), [(1, True), (3, False)])
def test_the_best_of_many_like_flowers_does_not_put_a_faint_die_aside(flowers, is_put_aside):
    others = [seen(face, "die", 0, 0) for face in (StartFace("red", "hand"), FeatureFace("cap"))]
    orange = [seen(GemFace("orange"), "die", 2, 0, confidence=chance) for chance in (0.77, 0.4, 0.3)[:flowers]]
    faint = seen(GemFace("green"), "die", 1, 0, confidence=0.5)
    assert (
        faint.piece not in [die.piece for die in dice.told_apart([*others, *orange, faint], TILTED)]
    ) == is_put_aside


@pytest.mark.parametrize("radius", [0.11, 0.38])
def test_an_emblem_of_quite_another_size_is_no_fourth_die(radius):
    three = [seen(face, "die", 0, 0) for face in faces_of(Roll.parse("green,hand,red,cap"))]
    assert len(dice.told_apart([*three, seen(GemFace("blue"), "die", 2, 0, radius, 0.8)], TILTED)) == 3


@pytest.mark.parametrize(("hand_way", "told"), [(None, Unknown()), (np.array([1.0, 0]), RED)])
def test_a_house_whose_prints_are_read_keeps_its_colour_from_a_toy(hand_way, told):
    ring = [replace(seen(RED, "house", 0, 0), hand_way=hand_way), seen(RED, "house", 3, 0)]
    assert [place.piece for place in houses.told_apart(ring)] == [told, Unknown()]


@pytest.mark.parametrize(("x", "confidence", "is_doubt"), [(1.5, 0.9, False), (0.4, 0.9, True), (1.5, 0.8, True)])
def test_a_strange_die_is_a_brick_unless_a_named_one_may_be_its_side_or_a_flower(x, confidence, is_doubt):
    ring = [seen(THIEF if i else RED, "tile", 3 * np.cos(i / 2), 3 * np.sin(i / 2), 0.5) for i in range(12)]
    three = [seen(face, "die", 0, 0, confidence=confidence) for face in faces_of(Roll.parse("red,hand,red,cap"))]
    verdict = rule(Reading((9, 9), tuple(ring), (*three, seen(Unknown(), "die", x, 0))), Box(())).verdict
    assert (verdict.doubt and verdict.doubt.cause) == ("die_extra" if is_doubt else None)


@pytest.mark.parametrize(("confidence", "places"), [(0.7, 14), (0.93, 12)])
def test_a_plain_tile_under_its_neighbour_is_no_bare_table_beside_a_hidden_one(confidence, places):
    circle = [2.4 * np.array([np.cos(turn), np.sin(turn)]) for turn in np.r_[0, 1.25, 2, 2.75, 4:12] * np.pi / 6]
    pieces = [seen(THIEF, "tile", *at, 0.5) for at in circle]
    pieces[2], pieces[7] = seen(Unknown(), "tile", *circle[2], 0.5, confidence), seen(RED, "house", *circle[7], 0.5)
    assert len(ring_of(pieces, Plane(np.eye(3), np.zeros(2)))) == places


def test_a_die_is_not_forced_into_a_faint_option_by_a_misread_neighbour():
    cap, hand = FeatureFace("cap"), StartFace("red", "hand")
    real = replace(seen(either(cap, hand), "die", 0, 0), guesses=(cap, hand))
    assert dice.told_apart([real, seen(cap, "die", 1, 0), seen(GemFace("red"), "die", 2, 0)], None)[0] is real
