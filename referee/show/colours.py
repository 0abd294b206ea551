"""Colour names in German sentences: "am grünen Haus", or for an invented name "am Haus „Mint“"."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cache
from string import Formatter

from referee.rules.words import COLOURS_IN_GERMAN

_ENDINGS = ("e", "en", "er", "es", "em")
_STEMS = {name: name for name in (*COLOURS_IN_GERMAN.values(), "türkis", "violett", "bunt")} | {
    "orange": "orang", "beige": "beig", "gold": "golden", "golden": "golden", "silber": "silbern", "silbern": "silbern",
}  # fmt: skip
_UNINFLECTED = ("lila", "rosa")
_SHADES = ("", "hell", "dunkel")
_WITHOUT_UMLAUTS = str.maketrans({"ü": "ue", "ß": "ss"})


@cache
def adjectives() -> Mapping[str, Mapping[str, str]]:
    """Each usual colour's German forms by ending, under its names in lower case. The page gets this table too."""
    forms = {
        shade + name: {ending: shade + stem + ("" if name in _UNINFLECTED else ending) for ending in _ENDINGS}
        for name, stem in _STEMS.items()
        for shade in _SHADES
    }
    forms |= {name.translate(_WITHOUT_UMLAUTS): endings for name, endings in forms.items()}
    return forms | {english: forms[german] for english, german in COLOURS_IN_GERMAN.items()}


class Inflecting(Formatter):
    """Fills a phrase's blanks. `{house:en Haus}` is a colour with that ending, and the noun that it describes."""

    def format_field(self, value: object, format_spec: str) -> str:
        ending, _, noun = format_spec.partition(" ")
        if ending not in _ENDINGS or not noun:
            return format(value, format_spec)
        forms = adjectives().get(str(value).lower())
        return f"{forms[ending]} {noun}" if forms else f"{noun} „{value}“"
