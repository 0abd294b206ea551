"""What a wrong slap or call shows that a player has yet to learn."""

from __future__ import annotations

from dataclasses import dataclass, replace
from enum import StrEnum

from referee.rules.pieces import House, Subway, Switch
from referee.rules.ring import Ring, Roll
from referee.rules.slap import judge_slap
from referee.rules.trail import Verdict, solve


class Topic(StrEnum):
    HOUSE = "house"
    DIRECTION = "direction"
    GEM = "gem"
    FEATURE = "feature"
    ORDER = "order"  # only the first thief who fits counts
    VANISHED = "vanished"
    SWITCH = "switch"
    SUBWAY = "subway"


@dataclass(frozen=True)
class Mistake:
    """`why` is a key of the wording, and `name` the gem or house that it speaks of."""

    topic: Topic | None  # None if several reasons fit
    why: str
    name: str = ""


_TOPICS = {
    "gem": Topic.GEM,
    "switched": Topic.SWITCH,
    "skipped": Topic.SUBWAY,
    "never_reached": Topic.VANISHED,
    "earlier": Topic.ORDER,
}
_FITTING = ("earlier", "switched", "skipped", "never_reached")  # the tile fits the dice; the trail misses it
_NOTHING = House("")  # a place that every trail passes over


def mistake_of(ring: Ring, roll: Roll, verdict: Verdict, place: int | None) -> Mistake | None:
    """Of a slap on `place`, or with None of a call. None if it was right, or there is no verdict."""
    if verdict.status == "unsure" or place == verdict.thief:
        return None
    if place is None:
        return Mistake(Topic.ORDER, "called")
    ruled = judge_slap(ring, roll, verdict, place)
    lacking = Topic.VANISHED if verdict.status == "vanished" else Topic.FEATURE
    plain = Mistake(_TOPICS.get(ruled.why, lacking), ruled.why, ruled.name)
    if ruled.why not in _FITTING:
        return plain
    reasons = _leading_to(ring, roll, verdict, place)
    if len(reasons) > 1:
        return Mistake(None, "elsewhere") if ruled.why == "earlier" else replace(plain, topic=None)
    if Topic.DIRECTION in reasons:
        return Mistake(Topic.DIRECTION, "other_way")
    if Topic.HOUSE in reasons:
        return Mistake(Topic.HOUSE, "other_house", reasons[Topic.HOUSE].house)
    return replace(plain, topic=next(iter(reasons), plain.topic))


def _leading_to(ring: Ring, roll: Roll, verdict: Verdict, place: int) -> dict[Topic, Roll]:
    """Each rule that leads to this place when it is ignored, with the roll that was followed then."""
    slips = [
        (Topic.DIRECTION, ring, turned_round(roll)),
        *((Topic.HOUSE, ring, other) for other in from_other_houses(ring, roll)),
        (Topic.SWITCH, without(ring, Switch), roll),
        (Topic.SUBWAY, without(ring, Subway), roll),
    ]
    reasons = {topic: followed for topic, seen, followed in slips if solve(seen, followed).thief == place}
    return reasons | {Topic.ORDER: roll} if next_thief(ring, roll, verdict) == place else reasons


def without(ring: Ring, kind: type) -> Ring:
    """As someone sees it who walks past such tiles."""
    return Ring(tuple(_NOTHING if isinstance(place, kind) else place for place in ring.places), ring.hands)


def turned_round(roll: Roll) -> Roll:
    return replace(roll, print="foot" if roll.print == "hand" else "hand")


def from_other_houses(ring: Ring, roll: Roll) -> list[Roll]:
    return [replace(roll, house=p.colour) for p in ring.places if isinstance(p, House) and p.colour != roll.house]


def next_thief(ring: Ring, roll: Roll, verdict: Verdict) -> int | None:
    """Where someone ends up who overlooks the thief."""
    places = tuple(_NOTHING if i == verdict.thief else place for i, place in enumerate(ring.places))
    return solve(Ring(places, ring.hands), roll).thief
