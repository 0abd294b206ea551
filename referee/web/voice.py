"""A phone lends its voice to a page that has none for its language."""

from __future__ import annotations

import math
import threading
import time
from collections.abc import Callable, Sequence

from flask import Blueprint, current_app

from referee.language import LANGUAGES
from referee.web.exchange import Json, given, say

routes = Blueprint("voice", __name__)
_WAIT_S = 2.0  # that a phone's request is held open. Only one phone's is, so this takes one thread
_GONE_S, _STALE_S, _WANTED_S = 3.5, 2.0, 60.0
_MOST_LETTERS = 1000


class Voice:
    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock, self._news = clock, threading.Condition()
        self._phone, self._languages = "", tuple[str, ...]()
        self._seen_at = self._asked_at = -math.inf
        self._due: Json | None = None

    @property
    def languages(self) -> tuple[str, ...]:
        """Those that a phone is ready to speak."""
        return self._languages if self._clock() - self._seen_at < _GONE_S else ()

    @property
    def is_wanted(self) -> bool:
        return self._clock() - self._asked_at < _WANTED_S

    def say(self, text: str, language: str) -> bool:
        """It cuts off what is being said, so an empty text is a hush. False if no phone can say it."""
        with self._news:
            self._asked_at = self._clock()
            if language not in self.languages:
                return False
            self._due = {"text": text[:_MOST_LETTERS], "language": language}
            self._news.notify_all()
            return True

    def next_for(self, phone: str, languages: Sequence[str], wait_s: float = _WAIT_S) -> Json:
        with self._news:
            if self.languages and phone != self._phone:
                return {"is_speaker": False}
            self._phone, self._languages, self._seen_at = phone, tuple(languages), self._clock()
            self._news.wait_for(lambda: self._due, wait_s)
            due, self._due = self._due, None
            return {"is_speaker": True} | (due if due and self._clock() - self._asked_at < _STALE_S else {})


def _voice() -> Voice:
    voice: Voice = current_app.extensions["voice"]
    return voice


@routes.get("/voice")
def state() -> Json:
    return {"languages": _voice().languages, "is_wanted": _voice().is_wanted}


@routes.put("/voice")
def lend() -> Json:
    return {"is_said": _voice().say(given("text", str), say().language)}


@routes.put("/voice/next")
def next_words() -> Json:
    offered = given("languages", list)
    return _voice().next_for(given("page", str), [language for language in LANGUAGES if language in offered])
