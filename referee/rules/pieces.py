"""What a piece means, apart from how it looks."""

from __future__ import annotations

from dataclasses import dataclass
from typing import ClassVar, Literal

Way = Literal["cw", "ccw"]
FEATURES = ("cap", "stripes", "boots")
PRINTS = ("hand", "foot")
DICE = ("start", "gem", "feature")


@dataclass(frozen=True)
class Thief:
    kind: ClassVar[str] = "thief"
    gems: frozenset[str]
    features: frozenset[str] = frozenset()


@dataclass(frozen=True)
class Switch:
    """Changes the gem sought to `to`; None means the other colour of a two-colour box."""

    kind: ClassVar[str] = "switch"
    gems: frozenset[str]
    to: str | None = None


@dataclass(frozen=True)
class Subway:
    kind: ClassVar[str] = "subway"
    gems: frozenset[str]


@dataclass(frozen=True)
class House:
    kind: ClassVar[str] = "house"
    colour: str


@dataclass(frozen=True)
class StartFace:
    kind: ClassVar[str] = "die"
    die: ClassVar[str] = "start"
    house: str
    print: str


@dataclass(frozen=True)
class GemFace:
    kind: ClassVar[str] = "die"
    die: ClassVar[str] = "gem"
    gem: str


@dataclass(frozen=True)
class FeatureFace:
    kind: ClassVar[str] = "die"
    die: ClassVar[str] = "feature"
    feature: str


Tile = Thief | Switch | Subway
Face = StartFace | GemFace | FeatureFace
Piece = Tile | House | Face


@dataclass(frozen=True)
class Unknown:
    """A piece not read with confidence: one of `options`, or anything at all if there are none."""

    kind: ClassVar[str] = "unknown"
    options: frozenset[Piece] = frozenset()


Place = Tile | House | Unknown


def opposite(way: Way) -> Way:
    return "ccw" if way == "cw" else "cw"


def form_of(piece: Piece) -> str:
    """What kind of object it is: tile, die or house."""
    return "tile" if isinstance(piece, Tile) else piece.kind


def as_label(piece: Piece | Unknown) -> dict[str, object]:
    """The piece with the keys that a labels file gives it."""
    label: dict[str, object] = {"kind": piece.kind}
    if isinstance(piece, Unknown):
        return label
    if isinstance(piece, Face):
        label["die"] = piece.die
    for key, value in vars(piece).items():
        if value is not None:
            label[key] = sorted(value) if isinstance(value, frozenset) else value
    return label
