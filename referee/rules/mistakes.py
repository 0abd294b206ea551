"""What a wrong slap or call shows that a player has yet to learn."""

from __future__ import annotations

from dataclasses import dataclass, replace
from enum import StrEnum

from referee.rules.pieces import House, Switch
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

    topic: Topic
    why: str
    name: str = ""


_TOPICS = {
    "gem": Topic.GEM,
    "switched": Topic.SWITCH,
    "skipped": Topic.SUBWAY,
    "never_reached": Topic.VANISHED,
    "earlier": Topic.ORDER,
}
_NOTHING = House("")  # a place that every trail passes over


def mistake_of(ring: Ring, roll: Roll, verdict: Verdict, place: int | None) -> Mistake | None:
    """Of a slap on `place`, or with None of a call. None if it was right, or there is no verdict."""
    if verdict.status == "unsure" or place == verdict.thief:
        return None
    if place is None:
        return Mistake(Topic.ORDER, "called")
    ruled = judge_slap(ring, roll, verdict, place)
    missed_a_switch = ruled.why == "switched" and solve(without(ring, Switch), roll).thief == place
    if ruled.why in ("earlier", "switched") and not missed_a_switch:
        if solve(ring, turned_round(roll)).thief == place:
            return Mistake(Topic.DIRECTION, "other_way")
        for other in from_other_houses(ring, roll):
            if solve(ring, other).thief == place and next_thief(ring, roll, verdict) != place:
                return Mistake(Topic.HOUSE, "other_house", other.house)
    lacking = Topic.VANISHED if verdict.status == "vanished" else Topic.FEATURE
    return Mistake(_TOPICS.get(ruled.why, lacking), ruled.why, ruled.name)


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
