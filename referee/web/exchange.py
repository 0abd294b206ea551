"""What every route shares: the app's state, checked input, and pictures as answers."""

from __future__ import annotations

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, TypeVar
from weakref import WeakValueDictionary

import cv2
import numpy as np
from flask import Response, current_app, request

from referee.arrays import Array
from referee.box.box import Box, TaughtPiece, picture_pyramid
from referee.box.store import picture_key
from referee.errors import RefereeError
from referee.files.photos import Photo, decode_photo
from referee.imaging.outline import Outline
from referee.imaging.pyramid import Pyramid
from referee.rules.names import clean_name
from referee.rules.pieces import DICE, Face, Piece, form_of
from referee.show.wording import LANGUAGES, Wording
from referee.table.reading import Observation, Reading
from referee.table.ruling import Ruling, faces_of
from referee.web.guard import Access
from referee.web.shelf import Shelf
from referee.web.station import Station

T = TypeVar("T")
Json = dict[str, Any]


@dataclass
class Home:
    shelf: Shelf
    station: Station
    access: Access
    language: str | None = None
    disputes: dict[str, Any] = field(default_factory=dict)
    questions: dict[str, Any] = field(default_factory=dict)
    pictures: WeakValueDictionary[str, TaughtPiece] = field(default_factory=WeakValueDictionary)  # those handed out
    work: threading.Lock = field(default_factory=threading.Lock)  # one change to boxes or photos at a time


class Explained(RefereeError):
    """An error with a sentence for the page, in its language; the message itself is the detail."""

    def __init__(self, key: str, detail: str = "", de: str | None = None) -> None:
        super().__init__(detail, de=de)
        self.key = key


@contextmanager
def explained(key: str) -> Iterator[None]:
    try:
        yield
    except Explained:
        raise
    except RefereeError as error:
        raise Explained(key, str(error), error.german) from error


def home() -> Home:
    state: Home = current_app.extensions["referee"]
    return state


def say() -> Wording:
    language = request.args.get("lang")
    return Wording(language if language in LANGUAGES else home().language)


def given(key: str, kind: type[T], default: T | None = None) -> T:
    body = request.get_json(silent=True)
    value = body.get(key, default) if isinstance(body, dict) else default
    if not isinstance(value, kind):
        raise RefereeError(f"the request lacks {key!r}")
    return value


def checked_name(name: object) -> str:
    with explained("bad_name"):
        return clean_name(name if isinstance(name, str) else "")


def tapped(size_wh: tuple[int, int]) -> Array:
    """Taps come as shares of the picture's width and height."""
    at = given("at", list)
    if len(at) != 2 or not all(isinstance(share, int | float) and 0 <= share <= 1 for share in at):
        raise RefereeError("the tap lies outside the picture")
    return np.multiply(at, size_wh)


def uploaded_photo() -> Photo:
    """The request's body, or with ?camera the station's newest frame."""
    if "camera" in request.args:
        if (frame := home().station.frame) is None:
            raise Explained("no_picture")
        return Photo(frame.picture)
    with explained("bad_photo"):
        return decode_photo(request.get_data(cache=False), request.args.get("name", "photo")[:200])


def picture_response(picture: Array, longest_px: int = 1280) -> Response:
    scale = longest_px / max(picture.shape[:2])
    small = Pyramid(picture).whole(scale)[0] if scale < 1 else picture
    return Response(cv2.imencode(".jpg", small, [cv2.IMWRITE_JPEG_QUALITY, 84])[1].tobytes(), mimetype="image/jpeg")


def thumbnail_response(jpeg: bytes, outline: Outline) -> Response:
    return close_up(picture_pyramid(jpeg), outline)


def close_up(pyramid: Pyramid, outline: Outline) -> Response:
    reach = np.abs(outline.polygon() - outline.centre).max() / outline.radius
    response = picture_response(pyramid.patch(outline.surroundings(1.08 * reach), 200))
    response.headers["Cache-Control"] = "private, max-age=3600"
    return response


def picture_address(piece: TaughtPiece) -> str:
    home().pictures[key := picture_key(piece.jpeg)] = piece
    return f"/api/pictures/{key}"


def label_choice(box: Box, piece: Piece) -> Json:
    index = box.labels.index(piece) if piece in box.labels else None
    taught = box.piece(piece)
    return {"label": index, "words": say().piece(piece), "picture": taught and picture_address(taught)}


def dice_shown(ruling: Ruling, box: Box) -> list[Json]:
    read = faces_of(ruling.roll) if ruling.roll else [s.piece for s in ruling.reading.dice if isinstance(s.piece, Face)]
    faces = {face.die: label_choice(box, face) for face in read}
    return [{"die": die, "words": say()(f"die.{die}"), "picture": None} | faces.get(die, {}) for die in DICE]


def meant(reading: Reading) -> Observation | None:
    """The piece that a request points to: by `at`, or by `die` if only one die can be of that kind."""
    if die := given("die", str, ""):
        showing = [seen for seen in reading.dice if any(getattr(face, "die", "") == die for face in seen.options)]
        showing = showing or [seen for seen in reading.dice if not seen.options]
        return showing[0] if len(showing) == 1 else None
    point = tapped(reading.size_wh)
    index = reading.place_at(point, 2.0)
    near = [seen for seen in reading.dice if seen.outline.reach(point) < 2.5]
    near += [] if index is None else [reading.ring[index]]
    return min(near, key=lambda seen: seen.outline.reach(point), default=None)


def likeliest_first(box: Box, seen: Observation | None, die: str = "") -> list[Json]:
    """Every face for a die, or those of one kind of die; every tile and house for a place of the ring."""
    likely = [*seen.guesses, *seen.options] if seen else []
    is_die = bool(die) or (seen is not None and seen.form == "die")
    labels = [
        label for label in box.labels if isinstance(label, Face) == is_die and die in ("", getattr(label, "die", ""))
    ]

    def rank(label: Piece) -> tuple[int, bool, str]:
        is_other_form = form_of(label) != ("house" if seen and seen.form == "house" else "tile")
        return likely.index(label) if label in likely else len(likely), is_other_form, say().piece(label)

    return [label_choice(box, label) for label in sorted(labels, key=rank)]


def choices(box: Box, reading: Reading) -> list[Json]:
    """What the die named, or the piece tapped, may be corrected to."""
    seen, die = meant(reading), given("die", str, "")
    return likeliest_first(box, seen, die) if seen or die else []


def correction(box: Box, reading: Reading) -> tuple[Piece, Array | None]:
    index = given("label", int)
    if not 0 <= index < len(box.labels):
        raise RefereeError("there is no such piece")
    return box.labels[index], None if isinstance(box.labels[index], Face) else tapped(reading.size_wh)
