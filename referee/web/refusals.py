"""What the page is told when a request fails: a sentence in the reader's language, never raw data."""

from __future__ import annotations

from collections.abc import Callable
from html import escape

from flask import Flask, Response, jsonify, request
from werkzeug.exceptions import HTTPException

from referee.errors import RefereeError, is_lack_of_memory
from referee.web.exchange import Explained, say


def word_refusals(app: Flask, sentence: Callable[[str], str]) -> None:
    """`sentence` gives the words of an `error.*` key."""

    @app.errorhandler(RefereeError)
    def refusal(error: RefereeError) -> tuple[Response, int]:
        language = say().language
        cause = error.worded(language) if error.german or language == "en" else ""
        if isinstance(error, Explained):
            return _answer(sentence(error.key), cause), 400
        return _answer(cause[:1].upper() + cause[1:]) if error.german else _answer(sentence("other"), cause), 400

    @app.errorhandler(HTTPException)
    def http_refusal(error: HTTPException) -> tuple[Response, int]:
        if is_lack_of_memory(getattr(error, "original_exception", None) or error):
            return _answer(sentence("memory")), 507
        key = {413: "too_large", 404: "not_found"}.get(error.code or 500, "other")
        return _answer(str(error.description) if error.code == 403 else sentence(key)), error.code or 500


def _answer(text: str, detail: str = "") -> Response:
    is_shown_as_it_is = request.headers.get("Accept", "").startswith("text/html") or request.path == "/"
    if not is_shown_as_it_is:
        return jsonify(error=text, detail=detail)
    head = '<!doctype html><meta charset="utf-8"><meta name="viewport" content="width=device-width">'
    return Response(f'{head}<title>referee</title><h1>{escape(text)}</h1><p>{escape(detail)}<p><a href="/">referee</a>')
