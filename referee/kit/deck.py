"""What is in the kit, and how large it is printed."""

from __future__ import annotations

from itertools import combinations

from referee.rules.pieces import (
    FEATURES,
    PRINTS,
    Face,
    FeatureFace,
    GemFace,
    StartFace,
    Subway,
    Switch,
    Thief,
    Tile,
)

GEMS = ("red", "blue")
HOUSES = ("red", "green", "blue")
TILE_MM, DIE_MM = 48.0, 22.0
HOUSE_MM = (44.0, 38.0, 18.0, 17.0)  # from hand to foot side, across, wall, roof


def tiles() -> list[Tile]:
    """Each gem meets each feature equally often, and seldom enough for a trail to vanish now and then."""
    red, blue, both = frozenset(GEMS[:1]), frozenset(GEMS[1:]), frozenset(GEMS)
    singles = [frozenset([feature]) for feature in FEATURES]
    pairs = [frozenset(pair) for pair in combinations(FEATURES, 2)]
    deck: list[Tile] = [Thief(gem, look) for gem in (red, blue) for look in singles * 4 + pairs + [frozenset()]]
    deck += [Thief(both, look) for look in [*singles, frozenset[str]()]]
    return [
        *deck,
        Switch(red, "blue"),
        Switch(blue, "red"),
        Switch(red, "blue"),
        Subway(red),
        Subway(blue),
        Subway(blue),
    ]


def dice() -> list[list[Face]]:
    return [
        [StartFace(house, name) for house in HOUSES for name in PRINTS],
        [GemFace(gem) for gem in GEMS * 3],
        [FeatureFace(feature) for feature in FEATURES * 2],
    ]
