"""Whatever part of a table was not read, true answers lead to the true verdict."""

import random

from referee.rules.interview import Interview, Question
from referee.rules.pieces import FEATURES, PRINTS, House, Subway, Switch, Thief, Unknown
from referee.rules.ring import Ring, Roll
from referee.rules.trail import solve
from referee.table.ruling import faces_of
from scripts.evaluate.disputes import true_answer

GEMS, HOUSES = ("red", "blue", "green"), ("pink", "white", "black")


def any_table(rng):
    def some(names, least):
        return frozenset(rng.sample(names, rng.randint(least, 2)))

    places = [*map(House, HOUSES), *(Thief(some(GEMS, 1), some(FEATURES, 0)) for _ in range(18))]
    places += [Switch(frozenset([GEMS[i]]), GEMS[i - rng.randint(1, 2)]) for i in range(rng.choice([0, 3]))]
    places += [Subway(some(GEMS, 1)) for _ in range(rng.choice([0, 3]))]
    rng.shuffle(places)
    ring = Ring(tuple(places), {house: rng.choice(["cw", "ccw"]) for house in HOUSES})
    return ring, Roll(*map(rng.choice, (HOUSES, PRINTS, GEMS, FEATURES)))


def asked_until_settled(read, faces, ring, roll):
    answers = {}
    while isinstance(asked := Interview(read, faces, GEMS, answers).outcome(), Question):
        assert asked not in answers
        answers[asked] = true_answer(ring, roll, asked.topic, asked.place, asked.gem)
        assert answers[asked] in asked.options
    return asked.verdict, answers


def test_true_answers_give_the_true_trail():
    for rng in map(random.Random, range(400)):
        (ring, roll), unread = any_table(rng), rng.choice([0.1, 0.5, 1])
        places = [
            Unknown(frozenset(rng.choice([[], [place, rng.choice(ring.places)]]))) if rng.random() < unread else place
            for place in ring.places
        ]
        faces = [face for face in faces_of(roll) if rng.random() > unread]
        verdict, _ = asked_until_settled(Ring(tuple(places), rng.choice([{}, ring.hands])), faces, ring, roll)
        assert verdict == solve(ring, roll)


def test_only_what_is_in_doubt_and_on_the_trail_is_asked():
    ring = Ring.parse("house:pink:cw thief:red:boots thief:red:cap thief:blue:cap")
    read, roll = Ring.parse("house:pink:cw thief:red:boots ? ?"), Roll("pink", "hand", "red", "cap")
    assert asked_until_settled(read, faces_of(roll), ring, roll)[1] == {Question("tile", 2, "red", "cap"): "yes"}
