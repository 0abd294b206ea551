from collections import Counter
from random import Random

import pytest

from referee import RefereeError, Ring, Roll, solve
from referee.kit import deck as kit
from referee.rules.mistakes import Topic, mistake_of, next_thief
from referee.rules.pieces import House, Subway, Switch, Thief
from referee.rules.practice import LESSON, Deck, Goal, next_topic
from referee.show.walk import told, walk
from referee.show.wording import Wording

PIECES = [*kit.tiles(), *map(House, kit.HOUSES), *(face for die in kit.dice() for face in die)]
DECK = Deck(PIECES)
RING = Ring.parse(
    "house:green:cw thief:blue:cap thief:red:boots subway:red thief:red:cap subway:blue switch:red:blue thief:red:cap "
    "thief:blue:cap thief:blue:cap house:red:cw thief:red:cap thief:red:cap"
)
ROLL = Roll.parse("green,hand,red,cap")


@pytest.mark.parametrize(
    ("place", "topic", "words"),
    [
        (1, Topic.GEM, "This gem is not red."),
        (2, Topic.FEATURE, "This one has no cap."),
        (4, Topic.SUBWAY, "The subway goes right past this one."),
        (7, Topic.SWITCH, "After the switch we look for blue."),
        (9, Topic.ORDER, "Nearly! Another one comes first."),
        (None, Topic.ORDER, "But there is a thief who fits."),
        (12, Topic.DIRECTION, "That is the other way round. Look: hand or foot?"),
        (11, Topic.HOUSE, "That would be right from the red house, but we start elsewhere."),
    ],
)
def test_each_kind_of_mistake_is_named(place, topic, words):
    mistake = mistake_of(RING, ROLL, solve(RING, ROLL), place)
    assert (mistake.topic, told(mistake, RING, ROLL, place, Wording("en")).words) == (topic, words)


def test_where_two_reasons_fit_neither_is_claimed():
    """The second thief is also the first one the other way round."""
    ring = Ring.parse("house:green:cw thief:red:cap thief:blue thief:red:cap thief:blue")
    mistake = mistake_of(ring, ROLL, solve(ring, ROLL), 3)
    assert (mistake.topic, told(mistake, ring, ROLL, 3, Wording("en")).words) == (None, "The trail does not end here.")


@pytest.mark.parametrize("topic", Topic)
def test_a_child_who_overlooks_one_thief_is_never_blamed_for_anything_else(topic):
    for dealt in (DECK.deal(topic, Random(seed)) for seed in range(8)):
        if dealt.verdict.thief is not None and (place := next_thief(dealt.ring, dealt.roll, dealt.verdict)) is not None:
            assert dealt.mistake(place).topic in (Topic.ORDER, None)


def test_the_walk_tells_each_tile_with_ticks_and_crosses():
    beats = walk(RING, ROLL, solve(RING, ROLL), Wording("en"))
    assert [(beat.place, beat.words, [has for _, has in beat.checks]) for beat in beats[1:]] == [
        (1, "Not red.", [False, True]),
        (2, "No cap.", [True, False]),
        (3, "The subway is red. All aboard!", [True]),
        (5, "Here we get off again.", [None]),
        (6, "A switch! Now we look for blue.", [None]),
        (7, "Not blue.", [False, True]),
        (8, "Gem blue and cap: there is the thief!", [True, True]),
    ]


@pytest.mark.parametrize("in_lesson", [False, True])
@pytest.mark.parametrize("topic", Topic)
def test_an_exercise_turns_on_its_topic_and_every_wrong_tap_has_words(topic, in_lesson):
    for seed in range(6):
        dealt = DECK.deal(topic, Random(seed), in_lesson)
        assert dealt.turns_on_its_topic()
        assert Counter(dealt.ring.places) <= Counter(PIECES)
        assert walk(dealt.ring, dealt.roll, dealt.verdict, Wording("de"), dealt.goal)
        for place in [None, *range(len(dealt.ring.places))]:
            mistake = dealt.mistake(place)
            assert (mistake is None) == (place == dealt.verdict.thief)
            assert mistake is None or told(mistake, dealt.ring, dealt.roll, place, Wording("de"), dealt.goal).words
        if dealt.goal == Goal.THIEF:
            assert dealt.verdict == solve(dealt.ring, dealt.roll)


def test_the_lesson_leaves_out_what_a_box_lacks_and_too_small_a_box_is_refused():
    assert Deck(piece for piece in PIECES if not isinstance(piece, Switch | Subway)).lesson == list(LESSON[:-2])
    with pytest.raises(RefereeError, match="6 thieves"):
        Deck(piece for piece in PIECES if not isinstance(piece, Thief))


def test_a_box_in_which_no_trail_can_vanish_still_deals_a_ring_with_a_verdict():
    everything = Thief(frozenset(kit.GEMS), frozenset(["cap", "stripes", "boots"]))
    deck = Deck([*[everything] * 9, *(piece for piece in PIECES if not isinstance(piece, Thief))])
    assert deck.deal(Topic.VANISHED, Random(0)).verdict.status == "thief"


def test_questions_lean_towards_mistakes_and_forget_nothing():
    rng = Random(0)
    asked = Counter(next_topic(list(Topic), [Topic.GEM] * 3, rng) for _ in range(400))
    assert asked[Topic.GEM] > 200
    assert set(asked) == set(Topic)
