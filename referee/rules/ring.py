"""A ring and a roll, and their one-line text forms."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from urllib.parse import quote, unquote

from referee.errors import RefereeError
from referee.rules.pieces import FEATURES, PRINTS, House, Place, Subway, Switch, Thief, Unknown, Way, opposite
from referee.rules.words import keyword, known_name, meaning

THIEVES, HOUSES, STATIONS = 18, 3, 3
LAYOUT_SIZES = (21, 24, 27)  # base, slow start, full
_PLACE_FORMS = "thief:GEMS:FEATURES, switch:GEMS:GEM, subway:GEMS, house:COLOUR:cw|ccw or ?"


@dataclass(frozen=True)
class Roll:
    house: str
    print: str
    gem: str
    feature: str

    @classmethod
    def parse(cls, text: str) -> Roll:
        """From "green,foot,red,cap". Keywords may be German, in any letter case; colours may hold commas."""
        words = text.split(",")
        at = next((i for i in range(1, len(words) - 2) if meaning(words[i]) in PRINTS), None)
        if at is not None:
            words = [",".join(words[:at]), words[at], ",".join(words[at + 1 : -1]), words[-1]]
        parts = [unquote(word.strip()) for word in words]
        if len(parts) != 4 or not all(parts):
            raise RefereeError(
                f"roll {text!r}: expected HOUSE,PRINT,GEM,FEATURE, such as green,foot,red,cap",
                de=f"Wurf {text!r}: erwartet wird HAUS,ABDRUCK,EDELSTEIN,MERKMAL, etwa grün,Fuß,rot,Mütze",
            )
        return cls(parts[0], keyword(parts[1], PRINTS, "print"), parts[2], keyword(parts[3], FEATURES, "feature"))

    def __str__(self) -> str:
        return ",".join(map(_escaped, (self.house, self.print, self.gem, self.feature)))

    def spelled_like(self, houses: Iterable[str], gems: Iterable[str]) -> Roll:
        """The same roll with its colours as they were taught."""
        return Roll(
            known_name(self.house, houses, "house"), self.print, known_name(self.gem, gems, "gem"), self.feature
        )


@dataclass(frozen=True)
class Ring:
    """Places in clockwise order, and which way each house's hand side faces, where that is known."""

    places: tuple[Place, ...]
    hands: Mapping[str, Way] = field(default_factory=dict)

    @classmethod
    def parse(cls, text: str) -> Ring:
        """From "house:red:cw thief:red+blue:cap+boots switch:red:blue subway:blue ?"."""
        places: list[Place] = []
        hands: dict[str, Way] = {}
        for number, word in enumerate(re.sub(r"\s*([:+])\s*", r"\1", text).split(), 1):
            try:
                place = parse_place(word)
                if isinstance(place, House) and word.count(":") == 2:
                    hands[place.colour] = parse_way(word.rsplit(":", 1)[1])
            except RefereeError as error:
                raise error.about(f"ring, place {number}", f"Kreis, Platz {number}") from None
            places.append(place)
        if not places:
            raise RefereeError("the ring has no places", de="der Kreis hat keine Plätze")
        return cls(tuple(places), hands)

    def __str__(self) -> str:
        ways: dict[Place, str] = {House(colour): f":{way}" for colour, way in self.hands.items()}
        return " ".join(place_text(place) + ways.get(place, "") for place in self.places)

    def turned(self, steps: int) -> Ring:
        steps %= len(self.places)
        return Ring(self.places[steps:] + self.places[:steps], self.hands)

    def mirrored(self) -> Ring:
        return Ring(self.places[::-1], {colour: opposite(way) for colour, way in self.hands.items()})

    def gem_colours(self) -> set[str]:
        corners = {gem for p in self.places if isinstance(p, Thief | Switch | Subway) for gem in p.gems}
        return corners | {p.to for p in self.places if isinstance(p, Switch) and p.to}

    def problems(self) -> list[str]:
        """Every way in which this differs from the rulebook's layouts. Such a ring can still be ruled."""
        counts = Counter(place.kind for place in self.places)
        allowed = {"thief": (THIEVES,), "house": (HOUSES,), "switch": (0, 3), "subway": (0, STATIONS)}
        found = [
            f"{kind}: {counts[kind]} in the ring, expected {' or '.join(map(str, numbers))}"
            for kind, numbers in allowed.items()
            if not any(counts[kind] <= number <= counts[kind] + counts["unknown"] for number in numbers)
        ]
        houses = Counter(place.colour for place in self.places if isinstance(place, House))
        return found + [f"house {colour} stands {count} times" for colour, count in houses.items() if count > 1]


def parse_way(word: str) -> Way:
    return "cw" if keyword(word, ("cw", "ccw"), "direction") == "cw" else "ccw"


def parse_place(word: str) -> Place:
    head, *fields = (part.strip() for part in word.split(":"))
    if head == "?" and not fields:
        return Unknown()
    kind = keyword(head, ("thief", "switch", "subway", "house"), "kind")
    lists = [[unquote(name.strip()) for name in part.split("+")] for part in fields]
    if all(name for names in lists for name in names):
        match kind, lists:
            case "thief", [gems, *rest] if len(rest) < 2:
                features = (keyword(name, FEATURES, "feature") for names in rest for name in names)
                return Thief(frozenset(gems), frozenset(features))
            case "switch", [gems]:
                return Switch(frozenset(gems))
            case "switch", [gems, [to]]:
                return Switch(frozenset(gems), to)
            case "subway", [gems]:
                return Subway(frozenset(gems))
            case "house", [[colour]] | [[colour], [_]]:
                return House(colour)
    raise RefereeError(
        f"{word!r} is none of {_PLACE_FORMS}", de=f"{word!r} passt zu keiner dieser Formen: {_PLACE_FORMS}"
    )


def place_text(place: Place) -> str:
    match place:
        case Thief():
            lists: list[Iterable[str]] = [place.gems, place.features]
        case Switch():
            lists = [place.gems, [place.to] if place.to else []]
        case Subway():
            lists = [place.gems]
        case House():
            lists = [[place.colour]]
        case Unknown():
            return "?"
    return ":".join([place.kind, *("+".join(map(_escaped, sorted(names))) for names in lists if names)])


def _escaped(name: str) -> str:
    return re.sub(r"[\s:+,%]", lambda match: quote(match[0], safe=""), name)
