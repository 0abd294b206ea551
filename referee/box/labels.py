"""The labels file: which piece lies where in which photo."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from referee.arrays import Point
from referee.files import document
from referee.files.document import Node
from referee.rules.pieces import (
    DICE,
    FEATURES,
    PRINTS,
    FeatureFace,
    GemFace,
    House,
    Piece,
    StartFace,
    Subway,
    Switch,
    Thief,
)
from referee.rules.words import meaning

MOST_PIECES, MOST_PHOTOS, MOST_GEMS = 2000, 500, 12
_MEANING_KEYS = ("gems", "features", "to", "colour", "die", "house", "print", "gem", "feature")
_KEYS = {  # required, optional
    "thief": (["gems"], ["features"]),
    "switch": (["gems"], ["to"]),
    "subway": (["gems"], []),
    "house": (["colour"], []),
    "start": (["die", "house", "print"], []),
    "gem": (["die", "gem"], []),
    "feature": (["die", "feature"], []),
}


@dataclass(frozen=True)
class Click:
    label: Piece
    at: Point
    hand_at: Point | None
    origin: Node


@dataclass(frozen=True)
class LabelledPhoto:
    path: Path
    clicks: list[Click]


class Spellings:
    """Keeps "Red", "red" and "rot" one colour, spelled as it first came."""

    def __init__(self, known: Iterable[str] = ()) -> None:
        self._first = {meaning(name): name for name in known}

    def __call__(self, node: Node) -> str:
        return self._first.setdefault(meaning(node.text()), node.text())


def load_labels(path: Path, known_colours: Iterable[str] = ()) -> list[LabelledPhoto]:
    return parse_labels(document.load(path), path.parent, known_colours)


def parse_labels(root: Node, folder: Path, known_colours: Iterable[str] = ()) -> list[LabelledPhoto]:
    entries = root.fields(["photos"], ["version"])["photos"].items()
    if len(entries) > MOST_PHOTOS:
        raise root.error(f"more than the limit of {MOST_PHOTOS} photos", de=f"mehr als {MOST_PHOTOS} Fotos")
    photos: list[LabelledPhoto] = []
    spellings, count = Spellings(known_colours), 0
    for entry in entries:
        fields = entry.fields(["image"], ["pieces"])
        pieces = fields["pieces"].items() if "pieces" in fields else []
        if (count := count + len(pieces)) > MOST_PIECES:
            raise entry.error(f"more than the limit of {MOST_PIECES} pieces", de=f"mehr als {MOST_PIECES} Teile")
        clicks = [click for piece in pieces if (click := _click(piece, spellings))]
        photos.append(LabelledPhoto(folder / fields["image"].text().replace("\\", "/"), clicks))
    if not any(photo.clicks for photo in photos):
        raise root.error("no piece is labelled", de="kein Teil ist beschriftet")
    return photos


def _click(node: Node, spellings: Spellings) -> Click | None:
    fields = node.fields(["at"], ["kind", "hand_at", *_MEANING_KEYS])
    if set(fields) == {"at"} or ("kind" in fields and meaning(fields["kind"].text()) == "unknown"):
        return None
    label = parse_label(node, spellings, ["at", "hand_at"])
    return Click(label, _point(fields["at"]), _point(fields["hand_at"]) if "hand_at" in fields else None, node)


def _point(node: Node) -> Point:
    x, y = node.numbers(2)
    return x, y


def parse_label(node: Node, colour: Spellings, other_keys: Iterable[str] = ()) -> Piece:
    fields = node.fields(["kind"], [*_MEANING_KEYS, *other_keys])
    kind = fields["kind"].keyword(("thief", "switch", "subway", "house", "die"), "kind")
    if kind == "die":
        kind = node.fields(["kind", "die"], [*_MEANING_KEYS, *other_keys])["die"].keyword(DICE, "die")
    required, optional = _KEYS[kind]
    fields = node.fields(["kind", *required], [*optional, *other_keys])
    match kind:
        case "house":
            return House(colour(fields["colour"]))
        case "start":
            return StartFace(colour(fields["house"]), fields["print"].keyword(PRINTS, "print"))
        case "gem":
            return GemFace(colour(fields["gem"]))
        case "feature":
            return FeatureFace(fields["feature"].keyword(FEATURES, "feature"))
    if not 0 < len(fields["gems"].items()) <= MOST_GEMS:
        raise fields["gems"].error(
            f"a tile has from 1 to {MOST_GEMS} gems", de=f"ein Kärtchen hat 1 bis {MOST_GEMS} Edelsteine"
        )
    gems = frozenset(map(colour, fields["gems"].items()))
    if kind == "subway":
        return Subway(gems)
    if kind == "switch":
        return Switch(gems, colour(fields["to"]) if "to" in fields else None)
    features = fields["features"].items() if "features" in fields else []
    return Thief(gems, frozenset(feature.keyword(FEATURES, "feature") for feature in features))
