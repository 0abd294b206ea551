"""The rulebook, sentence by sentence. Places count from 0."""

import pytest

from referee import Ring, Roll, solve
from referee.rules.pieces import Subway, Thief, Unknown
from referee.rules.ring import parse_place
from referee.rules.slap import judge_slap, never_reached
from referee.show.wording import Wording

RED_CAP = Roll.parse("green,hand,red,cap")


def verdict(places, roll=RED_CAP):
    return solve(Ring.parse(f"house:green:cw {places}"), roll)


@pytest.mark.parametrize(
    ("rule", "places", "thief"),
    [
        ("the first with gem and feature", "thief:red:boots thief:blue:cap thief:red:cap thief:red:cap", 3),
        ("two gems count for both", "thief:blue+red:cap thief:red:cap", 1),
        ("a thief may have several features", "thief:red thief:red:boots+cap", 2),
        ("houses are passed over", "house:red house:blue thief:red:cap", 3),
        ("no thief fits", "thief:blue:cap thief:red:boots", None),
        ("a switch changes the gem", "switch:red:blue thief:red:cap thief:blue:cap", 3),
        ("a switch of another gem does nothing", "switch:blue:red thief:blue:cap thief:red:cap", 3),
        ("switches work several times", "switch:red:blue switch:blue:pink thief:blue:cap thief:pink:cap", 4),
        ("with two colours a switch means the other", "switch:red thief:red:cap thief:blue:cap", 3),
        ("a subway skips to the next station", "subway:red thief:red:cap subway:blue thief:red:cap", 4),
        ("a subway of another gem does nothing", "subway:blue thief:red:cap subway:red", 2),
        ("no boarding on arrival", "subway:red subway:red thief:red:cap subway:blue thief:red:cap", 3),
        ("skipped switches do nothing", "subway:red switch:red:blue subway:blue thief:blue:cap thief:red:cap", 5),
        ("after a switch it goes round again", "thief:blue:cap switch:red:blue", 1),
        ("skipped tiles count on the next lap", "subway:red thief:blue:cap subway:red switch:red:blue", 2),
        ("surfacing is not walking onto", "subway:red thief:red:boots subway:blue", None),
        ("a ride may pass the start", "thief:blue subway:blue thief:blue subway:red thief:red:cap", None),
        ("switches in a loop end", "switch:red:blue switch:blue:red", None),
    ],
)
def test_rulebook(rule, places, thief):
    answer = verdict(places)
    assert (answer.status, answer.thief) == ("vanished" if thief is None else "thief", thief), rule


def test_the_foot_leaves_on_the_other_side():
    assert verdict("thief:red:cap thief:red:cap", Roll.parse("green,foot,red,cap")).trail == [0, 2]


def test_a_thief_who_is_never_reached_is_named():
    ring = Ring.parse("house:green:cw subway:red thief:red:cap subway:blue")
    answer = solve(ring, RED_CAP)
    assert never_reached(ring, RED_CAP, answer) == [2]
    assert "never reaches" in Wording("en").story(ring, RED_CAP, answer)[-1][1]


@pytest.mark.parametrize(
    ("places", "status"),
    [
        ("thief:red:cap ?", "thief"),
        ("? thief:red:cap", "unsure"),
        ("thief:blue ?", "unsure"),
        ("subway:red ? subway:blue thief:red:cap", "unsure"),
        ("subway:red ? subway:blue thief:red:cap subway:blue", "thief"),
        ("switch:red thief:blue:cap thief:pink:cap", "unsure"),
        ("house:green thief:red:cap", "unsure"),
    ],
)
def test_doubt_counts_only_where_it_matters(places, status):
    assert verdict(places).status == status


@pytest.mark.parametrize(
    ("options", "thief"),
    [
        ("thief:blue:cap thief:red:boots", 2),
        ("thief:red:cap thief:red:cap+boots", 1),
        ("switch:red:blue thief:blue", 2),
        ("thief:red:cap thief:red:boots", None),
    ],
)
def test_an_unclear_tile_is_tried_in_every_reading(options, thief):
    house, last = Ring.parse("house:green thief:red+blue:cap").places
    unclear = Unknown(frozenset(map(parse_place, options.split())))
    assert solve(Ring((house, unclear, last), {"green": "cw"}), RED_CAP).thief == thief


def test_an_unknown_direction_gives_both_answers_unless_they_agree():
    assert solve(Ring.parse("house:green thief:red:cap thief:blue"), RED_CAP).thief == 1
    split = solve(Ring.parse("house:green thief:red:cap thief:red:cap"), RED_CAP)
    assert (split.status, [answer.thief for answer in split.either]) == ("unsure", [1, 2])


@pytest.mark.parametrize(
    ("index", "why"),
    [(1, "no_cap"), (2, "gem"), (3, "no_thief"), (4, "skipped"), (7, "switched"), (8, "right"), (9, "earlier")],
)
def test_a_slap_is_explained(index, why):
    ring = Ring.parse(
        "house:green:cw thief:red:boots thief:blue:cap subway:red thief:red:cap subway:blue "
        "switch:red:blue thief:red:cap thief:blue:cap thief:blue:cap"
    )
    ruling = judge_slap(ring, RED_CAP, solve(ring, RED_CAP), index)
    assert (ruling.why, ruling.correct) == (why, why == "right")


@pytest.mark.parametrize("extras", [[], [Subway(frozenset("a"))] * 3])
def test_the_layouts_have_no_problems(extras):
    houses = Ring.parse("house:a house:b house:c").places
    thieves = [Thief(frozenset("a"))] * 18
    assert Ring((*houses, *thieves, *extras)).problems() == []
    assert len(Ring((*houses, houses[0], *thieves[1:], *extras)).problems()) == 3
