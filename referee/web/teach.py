"""Routes for teaching a box by tapping."""

from __future__ import annotations

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from flask import Blueprint, Response, abort, send_file

from referee.box.draft import Draft
from referee.box.draft_store import plain_fields
from referee.box.labels import MOST_GEMS, MOST_PHOTOS
from referee.box.review import Remark, review
from referee.errors import RefereeError
from referee.files.disk import write_bytes
from referee.files.photos import jpeg, load_photo
from referee.imaging.pyramid import Pyramid
from referee.rules.pieces import Thief
from referee.vision.detect.find import KINDS
from referee.web.exchange import (
    Explained,
    Json,
    checked_name,
    explained,
    given,
    home,
    say,
    tapped,
    thumbnail_response,
    uploaded_photo,
)

routes = Blueprint("teach", __name__)
_LABEL_KINDS = {"tile": ("thief", "switch", "subway"), "die": ("die",), "house": ("house",)}


@contextmanager
def _editing(box_id: str) -> Iterator[Draft]:
    with home().work:
        yield home().shelf.draft(box_id)
        home().shelf.keep_draft(box_id)


def _photo_path(box_id: str, photo: str) -> Path:
    if photo not in home().shelf.draft(box_id).photos:
        abort(404)
    return home().shelf.draft_folder(box_id) / f"photo-{photo}.jpg"


@routes.get("/drafts/<box_id>")
def state(box_id: str) -> Json:
    draft = home().shelf.draft(box_id)
    items = [
        plain_fields(item) | {"picture": f"/api/drafts/{box_id}/items/{item.id}?v={hash(item.cutout.jpeg):x}"}
        for item in draft.items
    ]
    return {"name": home().shelf.names[box_id], "photos": draft.photos, "gems": draft.gems, "items": items}


@routes.post("/drafts/<box_id>/photos")
def add_photo(box_id: str) -> Json:
    with _editing(box_id) as draft:
        if len(draft.photos) >= MOST_PHOTOS:
            raise RefereeError(f"more than the limit of {MOST_PHOTOS} photos")
        pixels, photo = uploaded_photo().pixels, secrets.token_hex(6)
        path = home().shelf.draft_folder(box_id) / f"photo-{photo}.jpg"
        write_bytes(path, jpeg(pixels, 92))
        try:
            with explained("no_pieces"):
                draft.add_photo(photo, Pyramid(pixels))
        except RefereeError:
            path.unlink()
            raise
    return state(box_id)


@routes.get("/drafts/<box_id>/photos/<photo>")
def photo_picture(box_id: str, photo: str) -> Response:
    return send_file(_photo_path(box_id, photo).resolve())


@routes.post("/drafts/<box_id>/photos/<photo>/remove")
def remove_photo(box_id: str, photo: str) -> Json:
    path = _photo_path(box_id, photo)
    with _editing(box_id) as draft:
        draft.remove_photo(photo)
    path.unlink(missing_ok=True)
    return state(box_id)


@routes.post("/drafts/<box_id>/photos/<photo>/add")
def add_piece(box_id: str, photo: str) -> Json:
    if given("form", str) not in KINDS:
        raise RefereeError("there is no such kind of piece")
    with _editing(box_id) as draft:
        pyramid = Pyramid(load_photo(_photo_path(box_id, photo)).pixels)
        draft.add_piece(photo, pyramid, given("form", str), tapped(pyramid.size_wh))
    return state(box_id)


@routes.post("/drafts/<box_id>/gems")
def set_gems(box_id: str) -> Json:
    with _editing(box_id) as draft:
        draft.set_gems(list(dict.fromkeys(map(checked_name, given("gems", list))))[:MOST_GEMS])
    return state(box_id)


@routes.get("/drafts/<box_id>/items/<item_id>")
def item_picture(box_id: str, item_id: str) -> Response:
    cutout = home().shelf.draft(box_id).item(item_id).cutout
    return thumbnail_response(cutout.jpeg, cutout.outline)


@routes.post("/drafts/<box_id>/items/<item_id>/label")
def relabel(box_id: str, item_id: str) -> Json:
    label = {
        key: list(map(checked_name, value))
        if key in ("gems", "features") and isinstance(value, list)
        else checked_name(value)
        for key, value in given("label", dict).items()
    }
    with _editing(box_id) as draft:
        item = draft.item(item_id)
        if label.get("kind") not in _LABEL_KINDS[item.form]:
            raise RefereeError(f"that is no label for a {item.form}")
        draft.relabel(item, label, given("alone", bool, False))
    return state(box_id)


@routes.post("/drafts/<box_id>/items/<item_id>/hand")
def point_to_hand(box_id: str, item_id: str) -> Json:
    with _editing(box_id) as draft:
        draft.item(item_id).hand_way = (tapped((2, 2)) - np.ones(2)).tolist()
    return state(box_id)


@routes.post("/drafts/<box_id>/items/<item_id>/retake")
def retake(box_id: str, item_id: str) -> Json:
    with _editing(box_id) as draft:
        draft.retake(draft.item(item_id), Pyramid(uploaded_photo().pixels))
    return state(box_id)


@routes.post("/drafts/<box_id>/items/<item_id>/remove")
def remove_item(box_id: str, item_id: str) -> Json:
    with _editing(box_id) as draft:
        draft.items.remove(draft.item(item_id))
    return state(box_id)


@routes.get("/drafts/<box_id>/review")
def slips(box_id: str) -> Json:
    """Every piece's label in words, and the remarks on the box that the draft would give."""
    with home().work:
        draft, words = home().shelf.draft(box_id), say()
        box, items = draft.box()
        labels = [piece.label for piece in box.pieces]
        remarks = review(box) + [Remark(flaw, (i,)) for i, item in enumerate(items) for flaw in item.flaws]
    if any(isinstance(label, Thief) and label.features for label in labels):
        remarks += [
            Remark("no_feature", (i,))
            for i, label in enumerate(labels)
            if isinstance(label, Thief) and not label.features
        ]
    return {
        "labels": {item.id: {"number": i + 1, "words": words.piece(labels[i])} for i, item in enumerate(items)},
        "remarks": [
            {"text": words.remark(remark, labels), "items": [items[i].id for i in remark.pieces]} for remark in remarks
        ],
    }


@routes.post("/drafts/<box_id>/finish")
def finish(box_id: str) -> Json:
    with home().work:
        box, _ = home().shelf.draft(box_id).box()
        if not box.pieces:
            raise Explained("nothing_labelled")
        home().shelf.store(box_id, box)
    return {"pieces": len(box.pieces)}
