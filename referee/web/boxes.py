"""Routes for choosing, exporting and importing boxes."""

from __future__ import annotations

import io
from pathlib import PurePosixPath

from flask import Blueprint, Response, abort, request, send_file
from werkzeug.utils import secure_filename

from referee.box.store import box_files, picture_key, unpack_box, zipped
from referee.web.exchange import Json, checked_name, explained, given, home, thumbnail_response
from referee.web.shelf import GIVEN, KIT

routes = Blueprint("boxes", __name__)


@routes.get("/boxes")
def listing() -> Json:
    shelf = home().shelf
    fixed = [{"id": KIT, "name": None}, *([{"id": GIVEN, "name": shelf.given_name}] if shelf.given_name else [])]
    own = [
        {"id": key, "name": name, "own": True, "unfinished": not shelf.is_taught(key)}
        for key, name in list(shelf.names.items())
    ]
    return {"boxes": [*fixed, *own], "chosen": shelf.chosen, "is_new": shelf.is_new and not shelf.given_name}


@routes.post("/boxes")
def create() -> Json:
    with home().work:
        return {"id": home().shelf.add(checked_name(given("name", str)))}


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
    name = secure_filename(shelf.names.get(box_id, box_id)) or "box"
    return send_file(
        io.BytesIO(zipped(box_files(shelf.box(box_id)))), as_attachment=True, download_name=f"{name}.refbox"
    )


@routes.post("/boxes/import")
def import_box() -> Json:
    name = "".join(filter(str.isprintable, PurePosixPath(request.args.get("name", "")).stem))[:60].strip() or "box"
    with home().work:
        with explained("bad_box"):
            box = unpack_box(request.get_data(cache=False), name)
            _ = box.knowledge  # decodes every picture, so that a bad one is refused now
        home().shelf.store(home().shelf.add(name), box)
    return listing()


@routes.get("/pictures/<key>")
def picture(key: str) -> Response:
    piece = home().pictures.get(key)
    piece = piece or next((piece for piece in home().shelf.box().pieces if picture_key(piece.jpeg) == key), None)
    if piece is None:
        abort(404)
    return thumbnail_response(piece.jpeg, piece.outline)
