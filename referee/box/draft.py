"""A box that is being taught by tapping: pieces found in photos, with labels that may be unfinished."""

from __future__ import annotations

import json
import secrets
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from referee.arrays import Array
from referee.box.additions import as_taught
from referee.box.box import Box
from referee.box.cutout import Cutout
from referee.box.labels import MOST_PIECES, Spellings, parse_label
from referee.box.likeness import hand_side, same_face, same_house
from referee.box.locate import locate, locate_all
from referee.box.review import picture_remarks
from referee.box.steady import steadied
from referee.errors import RefereeError
from referee.files import document
from referee.imaging.pyramid import Pyramid
from referee.rules.pieces import Piece, Switch, as_label, form_of
from referee.vision.detect.find import Detection


@dataclass
class Item:
    form: str
    cutout: Cutout
    label: dict[str, Any]
    id: str = field(default_factory=lambda: secrets.token_hex(6))
    group: str = field(default_factory=lambda: secrets.token_hex(6))  # repeats of a face or house share a label
    photo: str | None = None
    polygon: list[list[float]] = field(default_factory=list)  # in its photo, from 0 to 1
    hand_way: list[float] | None = None
    flaws: list[str] = field(default_factory=list)

    def piece(self, spellings: Spellings) -> Piece | None:
        """None while the label is unfinished."""
        try:
            return parse_label(document.parse(json.dumps(self.label, ensure_ascii=False).encode(), "label"), spellings)
        except RefereeError:
            return None


@dataclass
class Draft:
    items: list[Item] = field(default_factory=list)
    photos: list[str] = field(default_factory=list)
    gems: list[str] = field(default_factory=list)

    @classmethod
    def of(cls, box: Box) -> Draft:
        draft, groups = cls(gems=sorted(box.gem_colours)), dict[Piece, str]()
        for piece in as_taught(box).pieces:
            item = Item(form_of(piece.label), Cutout.of_taught(piece), as_label(piece.label))
            item.hand_way = None if piece.hand_way is None else piece.hand_way.tolist()
            if item.form != "tile":
                item.group = groups.setdefault(piece.label, item.group)
            draft.items.append(item)
        return draft

    def item(self, item_id: str) -> Item:
        for item in self.items:
            if item.id == item_id:
                return item
        raise RefereeError("that piece is no longer there")

    def add_photo(self, photo: str, pyramid: Pyramid) -> None:
        sightings = locate_all(pyramid)
        if not sightings:
            raise RefereeError("no pieces were found in the photo")
        self._require_room(len(sightings))
        self.photos.append(photo)
        for sighting in sightings:
            self._add(photo, pyramid, sighting, sighting.kind)

    def add_piece(self, photo: str, pyramid: Pyramid, form: str, point: Array) -> None:
        self._require_room(1)
        self._add(photo, pyramid, locate(pyramid, [(form, point)])[0], form)

    def retake(self, item: Item, pyramid: Pyramid) -> None:
        """Give an item the picture of the piece nearest a photo's middle. Its label stays."""
        middle = np.array(pyramid.size_wh) / 2
        found = [sighting for sighting in locate_all(pyramid) if sighting.kind == item.form]
        sighting = min(
            found or locate(pyramid, [(item.form, middle)]), key=lambda s: float(np.hypot(*(s.outline.centre - middle)))
        )
        item.cutout, item.flaws = Cutout.of(pyramid, sighting, item.form), picture_remarks(pyramid, sighting)
        item.photo, item.polygon, item.hand_way = None, [], None

    def remove_photo(self, photo: str) -> None:
        self.photos = [other for other in self.photos if other != photo]
        self.items = [item for item in self.items if item.photo != photo]

    def relabel(self, item: Item, label: Mapping[str, Any], alone: bool) -> None:
        if alone:
            item.group = secrets.token_hex(6)
        for member in self.items:
            if member.group == item.group:
                member.label = dict(label)

    def set_gems(self, gems: list[str]) -> None:
        self.gems = gems
        for item in self.items:
            if "gems" in item.label:
                item.label["gems"] = [gem for gem in item.label["gems"] if gem in gems]

    def box(self) -> tuple[Box, list[Item]]:
        """The box of all finished items, and those items in its order."""
        spellings = Spellings(self.gems)
        finished = [(item, self._completed(piece)) for item in self.items if (piece := item.piece(spellings))]
        ways = [None if item.hand_way is None else np.array(item.hand_way) for item, _ in finished]
        told = Box(
            tuple(
                item.cutout.taught(piece, way)
                for (item, piece), way in zip(finished, ways, strict=True)
                if way is not None
            )
        )
        for i, (item, _) in enumerate(finished):
            if ways[i] is None and item.cutout.prints:  # one tap per house teaches the prints; they tell the rest
                ways[i] = hand_side(item.cutout, told)
        pieces = tuple(item.cutout.taught(piece, way) for (item, piece), way in zip(finished, ways, strict=True))
        return steadied(Box(pieces)), [item for item, _ in finished]

    def _completed(self, piece: Piece) -> Piece:
        """With two colours nobody is asked what a switch changes to."""
        if isinstance(piece, Switch) and len(self.gems) == 2 and len(others := set(self.gems) - piece.gems) == 1:
            return Switch(piece.gems, others.pop())
        return piece

    def _require_room(self, count: int) -> None:
        if len(self.items) + count > MOST_PIECES:
            raise RefereeError(f"more than the limit of {MOST_PIECES} pieces")

    def _add(self, photo: str, pyramid: Pyramid, sighting: Detection, form: str) -> None:
        label: dict[str, Any] = {"kind": "thief", "gems": [], "features": []} if form == "tile" else {"kind": form}
        item = Item(
            form, Cutout.of(pyramid, sighting, form), label, photo=photo, flaws=picture_remarks(pyramid, sighting)
        )
        item.polygon = (sighting.outline.polygon() / pyramid.size_wh).round(4).tolist()
        if twin := self._twin(item):
            item.group, item.label = twin.group, dict(twin.label)
        self.items.append(item)

    def _twin(self, new: Item) -> Item | None:
        others = [item for item in self.items if item.form == new.form]
        if new.form == "tile":
            return None
        index = (same_face if new.form == "die" else same_house)(new.cutout, [item.cutout for item in others])
        return None if index is None else others[index]
