from dataclasses import replace

from hypothesis import given
from hypothesis import strategies as st

from referee import Ring, Roll, solve
from referee.rules.pieces import FEATURES, PRINTS, House, Subway, Switch, Thief, Unknown


def tiles(names):
    gems = st.frozensets(names, min_size=1, max_size=2)
    thieves = st.builds(Thief, gems, st.frozensets(st.sampled_from(FEATURES), max_size=2))
    return st.one_of(thieves, thieves, st.builds(Switch, gems, names), st.builds(Subway, gems))


def rolls(houses, gems):
    return st.builds(Roll, houses, st.sampled_from(PRINTS), gems, st.sampled_from(FEATURES))


GEMS, WAYS = st.sampled_from(["red", "blue", "pink"]), st.sampled_from(["cw", "ccw"])
ROLLS = rolls(st.just("green"), GEMS)
RINGS = st.builds(
    lambda rest, way: Ring((House("green"), *rest), {"green": way}),
    st.lists(tiles(GEMS), max_size=26).filter(lambda rest: sum(isinstance(t, Subway) for t in rest) <= 3),
    WAYS,
)
ANY_NAME = st.text(min_size=1, max_size=6)


@given(RINGS, ROLLS, st.integers(0, 30))
def test_turning_the_ring_changes_nothing(ring, roll, steps):
    turned = solve(ring.turned(steps), roll)
    assert [(place + steps) % len(ring.places) for place in turned.trail] == solve(ring, roll).trail


@given(RINGS, ROLLS)
def test_mirroring_the_ring_with_its_houses_changes_nothing(ring, roll):
    mirrored, plain = solve(ring.mirrored(), roll), solve(ring, roll)
    assert mirrored.status == plain.status
    assert [len(ring.places) - 1 - place for place in mirrored.trail] == plain.trail


@given(RINGS, ROLLS)
def test_every_trail_ends(ring, roll):
    verdict = solve(ring, roll)
    assert verdict.status != "unsure"
    assert len(verdict.steps) <= 1 + 2 * 3 * len(ring.places)


@given(RINGS, ROLLS, st.sets(st.integers(0, 26), max_size=3))
def test_covering_places_never_gives_another_verdict(ring, roll, covered):
    places = tuple(Unknown() if i in covered else place for i, place in enumerate(ring.places))
    partial, whole = solve(replace(ring, places=places), roll), solve(ring, roll)
    assert partial.status == "unsure" or (partial.status, partial.thief) == (whole.status, whole.thief)


@given(st.lists(tiles(ANY_NAME) | st.just(Unknown()), max_size=5), ANY_NAME, WAYS, rolls(ANY_NAME, ANY_NAME))
def test_text_forms_round_trip_with_any_names(places, house, way, roll):
    ring = Ring((*places, House(house)), {house: way})
    assert Ring.parse(str(ring)) == ring
    assert Roll.parse(str(roll)) == roll
    assert len(f"{ring}{roll}".splitlines()) == 1
