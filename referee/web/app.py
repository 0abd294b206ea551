"""The Flask application."""

from __future__ import annotations

import io
import mimetypes
from collections.abc import Mapping
from functools import cache
from importlib.resources import files

from flask import Flask, Response, abort, request, send_file

from referee.box.store import MOST_ARCHIVE_BYTES
from referee.files.disk import MB
from referee.kit.pdf import PAPERS, kit_pdf
from referee.rules.words import COLOURS_IN_GERMAN
from referee.show.colours import adjectives
from referee.show.wording import LANGUAGES, phrases, phrases_in
from referee.web import boxes, camera, confirm, dispute, learn, microphone, phone, play, table, teach, voice
from referee.web.exchange import Home, Json
from referee.web.guard import guard
from referee.web.network import Network
from referee.web.refusals import reader_language, word_refusals

MOST_UPLOAD_BYTES = MOST_ARCHIVE_BYTES
_MOST_JSON_BYTES = 20_000
# Windows' registry may call a script plain text, and browsers then refuse to run it.
_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml", ".html": "text/html"}


@cache
def _words() -> Mapping[str, list[str]]:
    page = phrases_in(files("referee.web") / "words")
    colours = {f"colour.{english}": [english, german] for english, german in COLOURS_IN_GERMAN.items()}
    return phrases() | colours | page


def _sentence(key: str) -> str:
    return _words()[f"error.{key}"][LANGUAGES.index(reader_language())].format(megabytes=MOST_UPLOAD_BYTES // MB)


def create_app(state: Home) -> Flask:
    for suffix, kind in _TYPES.items():
        mimetypes.add_type(kind, suffix)
    app = Flask(__name__)
    app.extensions["referee"] = state
    app.extensions["network"] = Network(state.access)
    app.extensions["microphone"] = microphone.Microphone(lambda sound: state.station.loop.hear(sound))
    app.extensions["voice"] = voice.Voice()
    app.config["MAX_CONTENT_LENGTH"] = MOST_UPLOAD_BYTES
    guard(app, state.access)
    for module in (boxes, camera, confirm, dispute, learn, microphone, phone, play, table, teach, voice):
        app.register_blueprint(module.routes, url_prefix="/api")
    app.before_request(_limit_json)
    app.add_url_rule("/", view_func=lambda: app.send_static_file("index.html"))
    app.add_url_rule("/api/words", view_func=_page_words)
    app.add_url_rule("/kit/<paper>.pdf", view_func=_kit)
    word_refusals(app, _sentence)
    return app


def _limit_json() -> None:
    if request.is_json:
        request.max_content_length = _MOST_JSON_BYTES
        try:
            request.get_json(silent=True)
        except RecursionError:
            abort(400, "The request is nested too deeply.")


def _page_words() -> Json:
    language = reader_language()
    words = {key: pair[LANGUAGES.index(language)] for key, pair in _words().items()}
    return {"language": language, "words": words, "adjectives": adjectives(), "megabytes": MOST_UPLOAD_BYTES // MB}


def _kit(paper: str) -> Response:
    if paper not in PAPERS:
        abort(404)
    pdf = kit_pdf(paper, reader_language())
    return send_file(io.BytesIO(pdf), as_attachment=True, download_name=f"referee-kit-{paper}.pdf")
