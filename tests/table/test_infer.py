"""From scored finds to a table. No pictures: lengths are in tile sides."""

from dataclasses import replace

import numpy as np
import pytest

from referee import Roll
from referee.box.box import Box
from referee.imaging.outline import Outline
from referee.imaging.plane import Plane
from referee.rules.pieces import GemFace, House, StartFace, Thief, Unknown
from referee.show.wording import Wording
from referee.table import dice
from referee.table.infer import infer
from referee.table.reading import Observation, Reading
from referee.table.roles import shares
from referee.table.ruling import faces_of, rule
from referee.vision.detect.detection import Detection, Proposal
from referee.vision.form import Form
from referee.vision.naming.odds import RISK, credible

LEVEL = Plane(np.eye(3), np.zeros(2))
TILTED = Plane(np.array([[1, 0, 0], [0, 1.5, 0], [0, 1e-3, 1]]), np.zeros(2))
RED, GREEN, BLUE = HOUSES = tuple(map(House, ("red", "green", "blue")))
THIEF = Thief(frozenset(["red"]), frozenset(["cap"]))
HAND, GEM, CAP = THROW = faces_of(Roll.parse("green,hand,red,cap"))
SPOTS = 4 * np.c_[np.cos(np.arange(21) * 2 * np.pi / 21), np.sin(np.arange(21) * 2 * np.pi / 21)]
PLAIN, FAINT = 30.0, 0.3  # the odds of a piece by its looks


def find(form, at, odds, looks=PLAIN, side=1.0):
    outline = Outline(np.array(at, float), np.eye(2) * side / 2)
    seen = Observation(Unknown(), outline, Form(form), looks / (1 + looks), looks=looks, odds=odds, guesses=(*odds,))
    return seen.narrowed(credible(odds, 0.001))


def die(at, odds, looks=PLAIN, side=0.38):
    return find("die", at, odds if isinstance(odds, dict) else {odds: 1e3}, looks, side)


def ring(changes=()):
    """Houses stand at places 0, 7 and 14."""
    places = {
        i: find("tile", at, {THIEF: 1e3}) if i % 7 else find("house", at, {HOUSES[i // 7]: 5})
        for i, at in enumerate(SPOTS)
    }
    return [seen for seen in (places | dict(changes)).values() if seen]


def throw(*faces):
    return [die((x - 1, 1), face) for x, face in enumerate(faces)]


def read(*finds, plane=LEVEL):
    table = infer(finds, plane, has_all_faces=True)
    return Reading((9, 9), tuple(table.ring), tuple(table.dice), tuple(table.loose), plane=plane)


def ruled(*finds, plane=LEVEL):
    return rule(read(*finds, plane=plane), Box(()), dict.fromkeys(("red", "green", "blue"), "cw"))


def places(*finds):
    reading = read(*finds)
    return [reading.ring[reading.place_at(at)].piece for at in SPOTS]


@pytest.mark.parametrize(
    ("weights", "rest", "options"),
    [({1: 1, 2: RISK / 2}, 0, [1]), ({1: 1, 2: 2 * RISK}, 0, [1, 2]), ({1: 1}, 2 * RISK, [])],
)
def test_the_options_leave_no_more_than_the_limit_on_risk(weights, rest, options):
    assert credible(weights, rest) == options


def test_no_find_takes_two_roles():
    chances = shares(np.array([[9.0, 9], [0, 1]]), 1e-6, np.ones(2), 0.1)
    assert chances == pytest.approx(np.array([[1, 0], [0, 1], [0, 0]]), abs=1e-4)


def test_a_blurred_die_is_the_kind_that_the_other_two_are_not():
    assert ruled(*ring(), *throw(HAND, CAP, {GEM: 50, StartFace("red", "foot"): 50})).roll.gem == "red"


def test_a_die_is_not_forced_into_a_faint_face_by_a_misread_neighbour():
    assert ruled(*ring(), *throw({CAP: 1e3, HAND: 0.1}, CAP, GEM)).roll is None


def test_two_dice_that_may_be_each_other_are_not_named():
    reading = read(*ring(), *throw({CAP: 50, HAND: 5}, {CAP: 5, HAND: 5}, GEM))
    assert [seen.piece for seen in reading.dice if seen.options] == [GEM]


def test_a_flower_loses_to_the_die_of_its_kind_and_a_second_die_does_not():
    flower, second = die((0, -1), {GemFace("blue"): 20}, FAINT), die((0, -1), GemFace("blue"))
    assert ruled(*ring(), *throw(*THROW), flower).roll.gem == "red"
    assert ruled(*ring(), *throw(*THROW), second).verdict.doubt.cause == "die_extra"


@pytest.mark.parametrize(("side", "counts"), [(0.38, True), (0.22, False)])
def test_a_faint_die_counts_only_if_it_has_the_size_of_the_others(side, counts):
    assert bool(ruled(*ring(), *throw(HAND, CAP), die((0, -1), {GEM: 20}, FAINT, side)).roll) == counts


def test_a_flower_does_not_stand_in_for_a_die_that_cannot_be_read():
    assert ruled(*ring(), *throw(HAND, CAP, {}), die((0, -1), {GEM: 5}, FAINT)).roll is None


def test_a_strange_fourth_die_is_a_toy():
    assert ruled(*ring(), *throw(*THROW), die((0, -1), {})).verdict.status == "thief"


def test_two_dice_that_touch_both_count():
    assert ruled(*ring(), die((0, 0), HAND), die((0, 0.3), GEM), die((1, 1), CAP), plane=TILTED).roll


@pytest.mark.parametrize(("top", "shown"), [(HAND, "hand"), ({}, None)])
def test_a_side_never_stands_in_for_the_top(top, shown):
    cube = die((0, 0), top), die((0, 0.3), StartFace("green", "foot"))
    roll = ruled(*ring(), *throw(GEM, CAP), *cube, plane=TILTED).roll
    assert (roll and roll.print) == shown


@pytest.mark.parametrize(("ground_y", "is_top"), [(0.3, True), (-0.1, False)])
def test_a_face_with_the_table_above_it_is_a_side(ground_y, is_top):
    outline, blank = Outline(np.zeros(2), np.diag([0.2, 0.15])), np.zeros((32, 32))
    proposal, ground = Proposal(outline.centre, 0.2, form=Form.DIE), np.array([0, ground_y])
    face = Detection(proposal, {Form.DIE: 1}, outline, ground, 1, np.eye(3), blank, blank)
    assert (dice.levelled(face, TILTED)[1] > 0.1) == is_top


def test_a_die_may_lie_on_a_tile():
    assert ruled(*ring(), *throw(HAND, GEM), die(SPOTS[3], CAP)).verdict.status == "thief"
    assert ruled(*ring(), *throw(HAND, GEM), die(SPOTS[3], {})).verdict.doubt.cause == "die_on_tile"


def test_the_doubt_names_a_die_that_hides_a_tile_of_the_trail():
    hidden = ring({8: find("tile", SPOTS[8], {})})
    assert ruled(*hidden, *throw(HAND, GEM), die(SPOTS[8], CAP)).verdict.doubt.cause == "die_on_tile"


def test_the_last_colour_goes_to_the_house_that_is_left():
    assert places(*ring({14: find("house", SPOTS[14], {RED: 5, BLUE: 5})}))[::7] == [RED, GREEN, BLUE]


def test_two_like_paints_keep_both_colours():
    alike = {i: find("house", SPOTS[i], {GREEN: 5, BLUE: 5}) for i in (7, 14)}
    assert places(*ring(alike))[::7] == [RED, *[Unknown(frozenset([GREEN, BLUE]))] * 2]


@pytest.mark.parametrize(("hand_way", "told"), [(None, Unknown()), (np.array([0, 1.0]), RED)])
def test_a_toy_in_a_houses_paint_makes_both_unknown_unless_the_prints_are_read(hand_way, told):
    house = replace(find("house", SPOTS[0], {RED: 5}), hand_way=hand_way)
    seen = places(*ring({0: house, 3: find("house", SPOTS[3], {RED: 2}, looks=5)}))
    assert (seen[0], seen[3]) == (told, Unknown())


@pytest.mark.parametrize(("hidden", "told"), [({}, RED), ({1: None}, Unknown())])
def test_a_faint_house_counts_only_if_it_can_be_nowhere_else(hidden, told):
    assert places(*ring({0: find("house", SPOTS[0], {RED: 2}, looks=0.6)} | hidden))[0] == told


def test_a_fist_is_no_house_while_that_house_may_lie_under_it():
    fist = find("house", SPOTS[1], {RED: 2}, looks=2, side=1.7)
    assert places(*ring({0: None, 1: fist}))[:2] == [Unknown()] * 2


def test_a_houses_shadow_is_no_house():
    reading = read(*ring(), find("house", SPOTS[0] + (0.8, 0), {GREEN: 1}, looks=1))
    assert ([seen.piece for seen in reading.ring if seen.form == Form.HOUSE], reading.loose) == ([BLUE, RED, GREEN], ())


@pytest.mark.parametrize(("looks", "found"), [(FAINT, False), (PLAIN, True)])
def test_a_faint_tile_that_is_like_no_taught_one_is_a_gap(looks, found):
    reading = read(*ring({3: find("tile", SPOTS[3], {}, looks)}))
    assert [place.found for place in reading.ring if not place.options] == [found]


def test_a_tile_beside_its_gap_leaves_the_place_unknown():
    assert places(*ring({3: find("tile", 1.3 * SPOTS[3], {THIEF: 1e3})}))[3] == Unknown()


def test_a_second_ring_is_noticed():
    other = [seen.moved(np.array([[1, 0, 11], [0, 1, 0]])) for seen in ring()]
    assert infer([*ring(), *other], LEVEL, has_all_faces=True).has_second_ring


def test_the_doubt_names_the_house_that_hides_a_tile_of_the_trail():
    tall = find("house", (SPOTS[7] + SPOTS[8]) / 2, {GREEN: 5}, side=1.3)
    doubt = ruled(*ring({7: replace(tall, ground=SPOTS[7]), 8: None}), *throw(*THROW)).verdict.doubt
    assert Wording("de").doubt(doubt).startswith("Das grüne Haus verdeckt")
    assert "Lücke" in Wording("de").doubt(replace(doubt, name=""))
