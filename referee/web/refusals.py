"""What the page is told when a request fails: a sentence in the reader's language, never raw data."""

from __future__ import annotations

from collections.abc import Callable
from html import escape

from flask import Flask, Response, jsonify, request
from werkzeug.exceptions import HTTPException

from referee.errors import RefereeError, is_lack_of_memory
from referee.language import LANGUAGES, system_language
from referee.web.exchange import Explained, home
from referee.web.guard import NotLetIn

_PAGE = """<!doctype html><html lang="{language}"><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1"><title>referee</title>
<link rel="icon" href="/static/icon.svg"><link rel="stylesheet" href="/static/refusal.css">
<main><a href="/"><img src="/static/icon.svg" alt="referee"></a><h1>{text}</h1><p>{detail}</main>"""


def reader_language() -> str:
    """A page that is only being opened has named none yet, so its browser's counts."""
    asked = request.args.get("lang") or home().language or request.accept_languages.best_match(LANGUAGES)
    return asked if asked in LANGUAGES else home().language or system_language()


def word_refusals(app: Flask, sentence: Callable[[str], str]) -> None:
    """`sentence` gives the words of an `error.*` key."""

    @app.errorhandler(RefereeError)
    def refusal(error: RefereeError) -> tuple[Response, int]:
        language = reader_language()
        cause = error.worded(language) if error.german or language == "en" else ""
        if isinstance(error, Explained):
            return _answer(sentence(error.key), cause), 400
        return _answer(cause[:1].upper() + cause[1:]) if error.german else _answer(sentence("other"), cause), 400

    @app.errorhandler(HTTPException)
    def http_refusal(error: HTTPException) -> tuple[Response, int]:
        if is_lack_of_memory(getattr(error, "original_exception", None) or error):
            return _answer(sentence("memory")), 507
        if isinstance(error, NotLetIn):
            return _answer(sentence("scan_again")), 403
        key = {413: "too_large", 404: "not_found"}.get(error.code or 500, "other")
        return _answer(str(error.description) if error.code == 403 else sentence(key)), error.code or 500


def _answer(text: str, detail: str = "") -> Response:
    is_shown_as_it_is = request.headers.get("Accept", "").startswith("text/html") or request.path == "/"
    if not is_shown_as_it_is:
        return jsonify(error=text, detail=detail)
    return Response(_PAGE.format(language=reader_language(), text=escape(text), detail=escape(detail)))
