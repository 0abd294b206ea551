"""Ruling by asking: a person tells the roll, and as much of the unread tiles as the trail needs."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from referee.rules.pieces import (
    FEATURES,
    PRINTS,
    Face,
    FeatureFace,
    GemFace,
    House,
    Place,
    StartFace,
    Subway,
    Switch,
    Thief,
    Unknown,
    Way,
    opposite,
)
from referee.rules.ring import HOUSES, STATIONS, Ring, Roll
from referee.rules.trail import Step, Verdict, fits, solve

NO, YES = "no", "yes"
_TILE_ANSWERS = (YES, NO, "switch", "plain switch", "subway", "plain subway", "house")
_PASSED = Thief(frozenset())


@dataclass(frozen=True)
class Question:
    """The topics, and what an answer means:

    - print, gem, feature: what a die shows
    - house: the number of the start house's place
    - start: that number and the print, with a space between
    - side: the way round the ring that the thrown print faces
    - tile: whether it is a thief with this gem and feature, or else its kind; a "plain" one lacks this gem
    - switch: the new colour, or "no" if its corner lacks this gem
    - subway: whether its corner shows this gem
    - exit: the number of the next station's place
    """

    topic: str
    place: int | None = None
    gem: str = ""
    detail: str = ""  # the print, feature or way that it is about
    options: tuple[str, ...] = field(default=(), compare=False)


@dataclass(frozen=True)
class Settled:
    ring: Ring  # with what was told, and the rest unknown
    roll: Roll
    verdict: Verdict


@dataclass(frozen=True)
class Interview:
    ring: Ring  # as read
    faces: Sequence[Face]  # of the dice that were read
    colours: tuple[str, ...]  # that a gem may have
    answers: Mapping[Question, str]

    def outcome(self) -> Question | Settled:
        """The next question, or the verdict once none is left."""
        shown = {type(face): face for face in self.faces}
        start, gem, feature = (shown.get(kind) for kind in (StartFace, GemFace, FeatureFace))
        house = House(start.house) if isinstance(start, StartFace) else None
        starts, answered = self._starts(house), ["", ""]
        if house is None and len(starts) == HOUSES:
            both = Question("start", options=tuple(f"{place} {name}" for name in PRINTS for place in starts))
            if both not in self.answers:
                return both
            answered = self.answers[both].split()
        known = {
            Question("house", options=tuple(map(str, starts))): self._only_place(house) or answered[0],
            Question("print", options=PRINTS): start.print if isinstance(start, StartFace) else answered[1],
            Question("gem", options=self.colours): gem.gem if isinstance(gem, GemFace) else None,
            Question("feature", options=FEATURES): feature.feature if isinstance(feature, FeatureFace) else None,
        }
        told = []
        for question, read in known.items():
            if not (value := read or self.answers.get(question)):
                return question
            told.append(value)
        place, standing = int(told[0]), self.ring.places[int(told[0])]
        colour = house.colour if house else standing.colour if isinstance(standing, House) else "?"
        roll, side = Roll(colour, *told[1:]), Question("side", place, detail=told[1], options=("cw", "ccw"))
        hand: Way | None = self.ring.hands.get(colour)
        if side in self.answers:
            hand = "cw" if self.answers[side] == "cw" else "ccw"
            hand = hand if roll.print == "hand" else opposite(hand)
        return side if hand is None else self._walk(roll, place, hand)

    def _only_place(self, house: House | None) -> str | None:
        return str(self.ring.places.index(house)) if house and self.ring.places.count(house) == 1 else None

    def _starts(self, house: House | None) -> list[int]:
        """Where the start house may stand. An unread place counts only while the house may be missing."""
        houses = [i for i, place in enumerate(self.ring.places) if isinstance(place, House)]
        unread = [i for i, place in enumerate(self.ring.places) if isinstance(place, Unknown)]
        return houses if house is None and len(houses) >= HOUSES else houses + unread

    def _walk(self, roll: Roll, start: int, hand: Way) -> Question | Settled:
        """The trail is followed as if all that is untold were passed. It is right up to its first open question."""
        told = [self._as_told(i, roll) for i in range(len(self.ring.places))]
        told = [Unknown() if place == House(roll.house) else place for place in told]
        told[start] = House(roll.house)
        assumed = Ring(tuple(_PASSED if isinstance(place, Unknown) else place for place in told), {roll.house: hand})
        verdict = solve(assumed, roll, frozenset(self.colours))
        for before, step in pairwise(verdict.steps):
            for question in self._questions(before, step, roll, assumed, verdict.way == "cw"):
                if step.place != start and question not in self.answers:
                    return question
        return Settled(Ring(tuple(told), assumed.hands), roll, verdict)

    def _said(self, topic: str, index: int) -> dict[Question, str]:
        return {asked: said for asked, said in self.answers.items() if (asked.topic, asked.place) == (topic, index)}

    def _kind(self, index: int) -> str | None:
        """If it was said to be no thief."""
        if any(asked.topic == "exit" and said == str(index) for asked, said in self.answers.items()):
            return "subway"
        return next((said.split()[-1] for said in self._said("tile", index).values() if said not in (YES, NO)), None)

    def _corner(self, index: int, kind: str) -> dict[str, str]:
        """For each gem that a switch or subway was asked about, the answer to its own question."""
        implied = {f"plain {kind}": NO, "subway": YES}
        corner = {asked.gem: implied[said] for asked, said in self._said("tile", index).items() if said in implied}
        return corner | {asked.gem: said for asked, said in self._said(kind, index).items()}

    def _as_told(self, index: int, roll: Roll) -> Place:
        place = self.ring.places[index]
        if not isinstance(place, Unknown):
            return place
        if (kind := self._kind(index)) in ("switch", "subway"):
            corner = {gem: said for gem, said in self._corner(index, kind).items() if said != NO}
            gems = frozenset(corner)
            return Subway(gems) if kind == "subway" else Switch(gems, next(iter(corner.values()), None))
        said = self._said("tile", index)
        gems = frozenset(asked.gem for asked in said if said[asked] == YES and asked.detail == roll.feature)
        return Thief(gems, frozenset([roll.feature])) if gems else place

    def _questions(self, before: Step, step: Step, roll: Roll, assumed: Ring, is_cw: bool) -> Iterator[Question]:
        """What must have been answered for a step to be certain."""
        place, gem, count = self.ring.places[step.place], before.gem, len(self.ring.places)
        if step.action == "surface":
            onward = [(before.place + (i if is_cw else -i)) % count for i in range(1, count + 1)]
            skipped = [i for i in onward[: onward.index(step.place)] if self._may_be_station(i)]
            if skipped and sum(isinstance(one, Subway) for one in assumed.places) < STATIONS:
                exits = tuple(str(i) for i in (*skipped, step.place) if i != before.place)
                yield Question("exit", before.place, detail="cw" if is_cw else "ccw", options=exits)
        elif isinstance(place, Unknown):
            kind = self._kind(step.place)
            if kind and gem in self._corner(step.place, kind):
                return
            if kind == "switch":
                yield Question("switch", step.place, gem, options=(NO, *(one for one in self.colours if one != gem)))
            elif kind == "subway":
                yield Question("subway", step.place, gem, options=(YES, NO))
            elif kind is None and not _is_surely_passed(place, gem, roll.feature):
                yield Question("tile", step.place, gem, roll.feature, _TILE_ANSWERS)

    def _may_be_station(self, index: int) -> bool:
        place = self.ring.places[index]
        if not isinstance(place, Unknown) or self._kind(index):
            return False
        return not place.options or any(isinstance(option, Subway) for option in place.options)


def _is_surely_passed(place: Unknown, gem: str, feature: str) -> bool:
    acts = (gem in option.gems for option in place.options if isinstance(option, Switch | Subway))
    caught = (fits(option, gem, feature) for option in place.options if isinstance(option, Thief))
    return bool(place.options) and not any(acts) and not any(caught)
