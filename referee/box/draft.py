"""A box that is being taught by tapping: pieces found in photos, and what the owner has told of them."""

from __future__ import annotations

import json
import secrets
from collections import Counter
from collections.abc import Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from referee.arrays import Array
from referee.box.additions import as_taught
from referee.box.box import Back, Box
from referee.box.cutout import Cutout
from referee.box.labels import MOST_GEMS, MOST_PIECES, Spellings, parse_label
from referee.box.likeness import hand_side, same_face, same_house
from referee.box.locate import locate, locate_all
from referee.box.propose.colours import colour_distance
from referee.box.propose.symbols import face_symbols
from referee.box.review import picture_remarks
from referee.box.store import picture_key
from referee.errors import RefereeError
from referee.files import document
from referee.imaging.pyramid import Pyramid
from referee.rules.pieces import Piece, as_label, form_of
from referee.rules.words import COLOURS_IN_GERMAN, meaning
from referee.vision.detect.detection import Detection

EVERYTHING = "*"
FROM_TABLE = "table-"  # begins the name of a picture that the playing camera took
FEWEST_TILES = 8  # in a picture that is meant to show the tiles
_SAME_INK = 0.45  # of colour_distance: under half the way from red to orange
_NEAR_MIDDLE = 2.0  # in a piece's radii


def _new_id() -> str:
    return secrets.token_hex(6)


@dataclass(eq=False)
class Item:
    """A tile's label keeps what does not apply just now, such as a switch's features, in case that was a slip."""

    form: str  # tile, die, house or back
    cutout: Cutout
    label: dict[str, Any]
    id: str = field(default_factory=_new_id)
    group: str = field(default_factory=_new_id)  # repeats of a face or house share a label
    photo: str | None = None
    polygon: list[list[float]] = field(default_factory=list)  # in its photo, from 0 to 1
    hand_way: list[float] | None = None
    flaws: list[str] = field(default_factory=list)
    told: list[str] = field(default_factory=lambda: [EVERYTHING])  # the questions that the owner has answered
    retaken: list[str] = field(default_factory=list)  # the keys of its earlier pictures
    throw: str | None = None  # the same for dice that were found in one picture

    @property
    def side_px(self) -> float:
        """As large as it was seen, unless that was very large or small."""
        return self.cutout.outline.side

    def is_told(self, question: str) -> bool:
        return question in self.told or EVERYTHING in self.told


@dataclass
class Draft:
    items: list[Item] = field(default_factory=list)
    photos: list[str] = field(default_factory=list)
    gems: list[str] = field(default_factory=list)

    @classmethod
    def of(cls, box: Box) -> Draft:
        draft, groups = cls(gems=sorted(box.gem_colours)), dict[Piece, str]()
        for number, piece in enumerate(as_taught(box).pieces):
            item = Item(form_of(piece.label), Cutout.of_taught(piece), as_label(piece.label))
            item.id = item.group = f"{number}-{picture_key(piece.jpeg)}"  # the same after a restart
            item.hand_way = None if piece.hand_way is None else piece.hand_way.tolist()
            if item.form != "tile":
                item.group = groups.setdefault(piece.label, item.group)
            draft.items.append(item)
        for back in box.backs:
            key = f"back-{picture_key(back.jpeg)}"
            draft.items.append(Item("back", Cutout(back.jpeg, back.outline), {"kind": "back"}, key, key))
        return draft

    def copy(self) -> Draft:
        items = [replace(i, label=deepcopy(i.label), told=list(i.told), retaken=list(i.retaken)) for i in self.items]
        return Draft(items, list(self.photos), list(self.gems))

    def item(self, item_id: str) -> Item:
        for item in self.items:
            if item.id == item_id:
                return item
        raise RefereeError("that piece is no longer there", de="dieses Teil ist nicht mehr da")

    def of_form(self, form: str) -> list[Item]:
        return [item for item in self.items if item.form == form]

    def groups(self, form: str) -> list[list[Item]]:
        groups: dict[str, list[Item]] = {}
        for item in self.of_form(form):
            groups.setdefault(item.group, []).append(item)
        return list(groups.values())

    def add_photo(self, photo: str, pyramid: Pyramid) -> None:
        sightings = locate_all(pyramid)
        if not sightings:
            raise RefereeError("no pieces were found in the photo", de="auf dem Foto sind keine Teile zu finden")
        if sum(one.form == "tile" for one in sightings) >= FEWEST_TILES:  # close-ups replace the playing camera's
            for earlier in [name for name in self.photos if name.startswith(FROM_TABLE)]:
                self.remove_photo(earlier)
        self.add_found(pyramid, sightings, photo)

    def add_piece(self, photo: str, pyramid: Pyramid, form: str, point: Array) -> None:
        self.add_found(pyramid, locate(pyramid, [(form, point)]), photo)

    def retake(self, item: Item, pyramid: Pyramid, anyway: bool = False) -> bool:
        """Give an item the picture of the piece in a photo's middle, unless that is none of its form."""
        middle = np.array(pyramid.size_wh) / 2
        sighting = min(locate_all(pyramid), key=lambda found: found.outline.reach(middle), default=None)
        if sighting is None or sighting.form != item.form or sighting.outline.reach(middle) > _NEAR_MIDDLE:
            if not anyway:
                return False
            if sighting is None or sighting.form != item.form:
                sighting = locate(pyramid, [(item.form, middle)])[0]
        item.retaken.append(picture_key(item.cutout.jpeg))
        item.cutout, item.flaws = Cutout.of(pyramid, sighting, item.form), picture_remarks(pyramid, sighting)
        item.photo, item.polygon, item.hand_way = None, [], None
        return True

    def remove_photo(self, photo: str) -> None:
        self.photos = [other for other in self.photos if other != photo]
        self.items = [item for item in self.items if item.photo != photo]

    def set_apart(self, item: Item) -> None:
        """For a die or house that was taken for a repeat of another."""
        item.group, item.told, item.label = _new_id(), [], {"kind": item.form}

    def colour(self, typed: str) -> str:
        """The name that this colour has here already, in any spelling or language."""
        labels = [item.label for item in self.items]
        used = [name for label in labels for name in (*label.get("gems", ()), label.get("colour")) if name]
        return next(
            (name for name in (*self.gems, *used, *COLOURS_IN_GERMAN) if meaning(name) == meaning(typed)), typed
        )

    def set_gem(self, typed: str, is_used: bool) -> None:
        gem = self.colour(typed)
        if not is_used:
            self.gems = [other for other in self.gems if other != gem]
        elif gem not in self.gems:
            if len(self.gems) == MOST_GEMS:
                raise RefereeError(
                    f"at most {MOST_GEMS} colours are possible", de=f"es gehen bis zu {MOST_GEMS} Farben"
                )
            self.gems.append(gem)

    def piece(self, item: Item) -> Piece | None:
        """None while the label is unfinished."""
        label = self._in_force(item.label) if item.form == "tile" else item.label
        if "gem" in label and label["gem"] not in self.gems:
            return None
        try:
            return parse_label(document.parse(json.dumps(label, ensure_ascii=False).encode(), "label"), Spellings())
        except RefereeError:
            return None

    def _in_force(self, label: Mapping[str, Any]) -> dict[str, Any]:
        kind, gems = label["kind"], [gem for gem in label["gems"] if gem in self.gems]
        if kind != "switch":
            return {"kind": kind, "gems": gems} | ({"features": label.get("features", [])} if kind == "thief" else {})
        others = [gem for gem in self.gems if gem not in gems]
        to = others[0] if len(self.gems) == 2 and len(others) == 1 else label.get("to")  # with two, nobody is asked
        return {"kind": kind, "gems": gems, "to": to if to in self.gems else None}

    def box(self) -> tuple[Box, list[Item]]:
        """The box of all finished items, and those items in its order."""
        finished = [(item, piece) for item in self.items if (piece := self.piece(item))]
        told = {
            item.id: item.cutout.taught(piece, np.array(item.hand_way)) for item, piece in finished if item.hand_way
        }
        pinned = Box(tuple(told.values()))  # one pin per house teaches the prints; they tell the rest
        pieces = [
            told.get(item.id) or item.cutout.taught(piece, hand_side(item.cutout, pinned)) for item, piece in finished
        ]
        backs = [Back(item.cutout.jpeg, item.cutout.outline) for item in self.of_form("back")]
        return Box(tuple(pieces), tuple(backs)), [item for item, _ in finished]

    def differs_from(self, box: Box) -> bool:
        """Whether saving would change the box."""
        saved, finished = Draft.of(box), [(item, piece) for item in self.items if (piece := self.piece(item))]
        ways = {item.cutout.jpeg: item.hand_way or [0, 0] for item in saved.items}
        return (
            any(EVERYTHING not in item.told for item in self.items)
            or Counter((item.cutout.jpeg, piece) for item, piece in finished)
            != Counter((piece.jpeg, piece.label) for piece in as_taught(box).pieces)
            or [item.cutout.jpeg for item in self.of_form("back")] != [back.jpeg for back in box.backs]
            or any(item.hand_way and np.dot(item.hand_way, ways[item.cutout.jpeg]) <= 0 for item, _ in finished)
        )

    def add_found(self, pyramid: Pyramid, found: Sequence[Detection], photo: str | None = None) -> None:
        """`photo` is the picture's name, if it is kept."""
        if not found:
            return
        if len(self.items) + len(found) > MOST_PIECES:
            raise RefereeError(f"more than the limit of {MOST_PIECES} pieces", de=f"mehr als {MOST_PIECES} Teile")
        new, throw = [], _new_id()
        for sighting in found:
            form = str(sighting.form)
            label: dict[str, Any] = {"kind": "thief", "gems": [], "features": []} if form == "tile" else {"kind": form}
            item = Item(form, Cutout.of(pyramid, sighting, form), label, photo=photo, told=[])
            item.flaws, item.throw = picture_remarks(pyramid, sighting), throw if form == "die" else None
            item.polygon = (sighting.outline.polygon() / pyramid.size_wh).round(4).tolist()
            new.append(item)
        dice = [item for item in (*self.items, *new) if item.form == "die"]
        symbols = face_symbols([item.cutout for item in dice])
        inks = {item.id: symbol.colour for item, symbol in zip(dice, symbols, strict=True) if symbol}
        for item in new:
            if twin := self._twin(item, inks):
                item.group, item.label, item.told = twin.group, dict(twin.label), ["label"] * twin.is_told("label")
            self.items.append(item)
        if photo and photo not in self.photos:
            self.photos.append(photo)

    def _twin(self, new: Item, inks: Mapping[str, Array]) -> Item | None:
        others = [
            item
            for item in self.of_form(new.form)
            if item.id not in inks or new.id not in inks or colour_distance(inks[item.id], inks[new.id]) < _SAME_INK
        ]
        if new.form == "tile" or not others:
            return None
        index = (same_face if new.form == "die" else same_house)(new.cutout, [item.cutout for item in others])
        return None if index is None else others[index]
