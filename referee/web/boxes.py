"""Routes for the shelf: choosing, naming, exporting and importing boxes, and their additions."""

from __future__ import annotations

import io
import re
from itertools import chain, count
from pathlib import PurePosixPath

from flask import Blueprint, Response, abort, request, send_file

from referee.box.additions import additions, vouched_for
from referee.box.store import box_files, name_in, picture_key, unpack_box, zip_reader, zipped
from referee.errors import RefereeError
from referee.rules.names import LONGEST_NAME, clean_name
from referee.rules.words import is_printable
from referee.web.exchange import (
    Json,
    explained,
    given,
    home,
    label_choice,
    picture_address,
    say,
    thumbnail_response,
)
from referee.web.shelf import GIVEN, KIT

routes = Blueprint("boxes", __name__)
_NO_FILE_NAME = re.compile(r'[<>:"/\\|?*]')


def _added(box_id: str) -> Json:
    try:
        box = home().shelf.box(box_id)
    except RefereeError:  # unfinished, or damaged; choosing it tells which
        return {"added": 0, "not_counted": 0}
    return {"added": len(additions(box)), "not_counted": len(box.pieces) - len(box.counted)}


@routes.get("/boxes")
def listing() -> Json:
    shelf = home().shelf
    fixed: list[Json] = [
        {"id": KIT, "name": None},
        *([{"id": GIVEN, "name": shelf.given_name}] if shelf.given_name else []),
    ]
    own: list[Json] = [
        {"id": key, "name": name, "own": True, "unfinished": not shelf.is_taught(key), "unsaved": shelf.is_unsaved(key)}
        for key, name in list(shelf.names.items())
    ]
    return {
        "boxes": [box | _added(box["id"]) for box in (*fixed, *own)],
        "removed": [{"id": key, "name": name} for key, name in list(shelf.removed.items())],
        "chosen": shelf.chosen,
        "is_new": shelf.is_new and not shelf.given_name,
        "notices": _notices(),
    }


def _notices() -> list[str]:
    shelf, words = home().shelf, say()
    names = ", ".join(shelf.names[box_id] for box_id in shelf.found_again if box_id in shelf.names)
    found = [words("shelf.found_again", names=names)] if names else []
    return found + ([words("shelf.not_stored", cause=shelf.warning.worded(words.language))] if shelf.warning else [])


@routes.post("/boxes")
def create() -> Json:
    """An unfinished box is taken up again, so that going back and forth leaves only one."""
    shelf, name = home().shelf, clean_name(given("name", str))
    with home().work:
        taken = set(shelf.names.values())
        numbered = (f"{name[: LONGEST_NAME - 4]} {number}" for number in count(2))
        return {"id": shelf.unfinished() or shelf.add(next(one for one in chain([name], numbered) if one not in taken))}


@routes.post("/boxes/<box_id>/rename")
def rename(box_id: str) -> Json:
    with home().work:
        home().shelf.rename(box_id, clean_name(given("name", str)))
    return listing()


@routes.post("/boxes/<box_id>/restore")
def restore(box_id: str) -> Json:
    with home().work:
        home().shelf.restore(box_id)
    return listing()


@routes.get("/boxes/<box_id>/additions")
def added(box_id: str) -> Json:
    box = home().shelf.box(box_id)
    return {
        "additions": [
            {"key": picture_key(piece.jpeg), "picture": picture_address(piece), "when": piece.added}
            | {"taught": label_choice(box, piece.label), "counts": piece in box.counted}
            for piece in reversed(additions(box))
        ]
    }


@routes.post("/boxes/<box_id>/additions/take-back")
def take_back(box_id: str) -> Json:
    with home().work:
        home().shelf.take_back(box_id, given("keys", list))
    return added(box_id)


@routes.post("/boxes/<box_id>/additions/vouch")
def vouch(box_id: str) -> Json:
    with home().work:
        home().shelf.change(box_id, lambda box: vouched_for(box, given("key", str)))
    return added(box_id)


@routes.post("/boxes/<box_id>/additions/put-back")
def put_back(box_id: str) -> Json:
    with home().work:
        home().shelf.put_back(box_id, given("key", str))
    return added(box_id)


@routes.post("/boxes/<box_id>/choose")
def choose(box_id: str) -> Json:
    with home().work:
        home().shelf.choose(box_id)
    return listing()


@routes.post("/boxes/<box_id>/remove")
def remove(box_id: str) -> Json:
    with home().work:
        home().shelf.remove(box_id)
    return listing()


@routes.get("/boxes/<box_id>/export")
def export(box_id: str) -> Response:
    shelf = home().shelf
    name = shelf.names.get(box_id)
    file_name = _NO_FILE_NAME.sub("_", name or box_id).strip(". ") or "box"
    content = zipped(box_files(shelf.box(box_id), name))
    return send_file(io.BytesIO(content), as_attachment=True, download_name=f"{file_name}.refbox")


@routes.post("/boxes/import")
def import_box() -> Json:
    file_name, content = request.args.get("name", "")[:200], request.get_data(cache=False)
    with home().work:
        with explained("bad_box"):
            box = unpack_box(content, file_name)
            _ = box.knowledge  # decodes every picture, so that a bad one is refused now
            name = name_in(file_name, zip_reader(content, file_name)) or PurePosixPath(file_name).stem
        shown = "".join(letter for letter in name if is_printable(letter) or letter.isspace())[:LONGEST_NAME]
        home().shelf.store(home().shelf.add(clean_name(shown.strip() or "Box")), box)
    return listing()


@routes.get("/pictures/<key>")
def picture(key: str) -> Response:
    piece = home().pictures.get(key)
    piece = piece or next((piece for piece in home().shelf.box().pieces if picture_key(piece.jpeg) == key), None)
    if piece is None:
        abort(404)
    return thumbnail_response(piece.jpeg, piece.outline)
