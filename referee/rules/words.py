"""Words as people type them: any letter case, German or English."""

from __future__ import annotations

import unicodedata
from collections.abc import Iterable
from functools import lru_cache

from referee.errors import RefereeError

COLOURS_IN_GERMAN = {
    "red": "rot", "blue": "blau", "green": "grün", "yellow": "gelb", "orange": "orange", "purple": "lila",
    "white": "weiß", "black": "schwarz", "pink": "rosa", "brown": "braun", "grey": "grau",
}  # fmt: skip
_OTHER_SPELLINGS = {
    "thief": "dieb", "switch": "wechsel spurwechsel", "subway": "ubahn station", "house": "haus",
    "die": "würfel dice", "gem": "edelstein stein", "gems": "edelsteine steine",
    "feature": "merkmal", "features": "merkmale", "cap": "mütze kappe",
    "stripes": "streifen gestreift ringelhemd striped stripedshirt", "boots": "stiefel", "foot": "fuß",
    "cw": "clockwise uhrzeigersinn imuhrzeigersinn",
    "ccw": "counterclockwise anticlockwise gegenuhrzeigersinn gegendenuhrzeigersinn",
    "kind": "art", "colour": "color farbe", "print": "abdruck", "to": "nach zu", "at": "bei",
    "en": "english englisch", "de": "deutsch german", "always": "immer", "key": "taste", "decided": "entschieden",
    "players": "spieler", "hour": "uhr", "hands": "hände", "camera": "kamera",
    "hand_at": "handbei", "photos": "fotos", "image": "bild", "pieces": "teile",
}  # fmt: skip


@lru_cache(maxsize=512)
def _folded(word: str) -> str:
    plain = unicodedata.normalize("NFC", word).casefold()
    return plain.translate(str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "-": "", "_": "", " ": ""})).strip()


_ENGLISH = {
    _folded(other): _folded(english)
    for english, others in (_OTHER_SPELLINGS | COLOURS_IN_GERMAN).items()
    for other in others.split()
}


def meaning(word: str) -> str:
    """The same string for all spellings of a word."""
    folded = _folded(word)
    return _ENGLISH.get(folded, folded)


def keyword(word: str, allowed: Iterable[str], what: str) -> str:
    allowed = list(allowed)
    for candidate in allowed:
        if meaning(candidate) == meaning(word):
            return candidate
    raise RefereeError(
        f"unknown {what} {word!r}: expected {', '.join(allowed) or 'none'}",
        de=f"{word!r} ist hier unbekannt; möglich ist: {', '.join(allowed) or 'nichts'}",
    )


def known_name(word: str, names: Iterable[str], what: str) -> str:
    """The taught name that a typed word stands for."""
    names = sorted(names)
    return word if word in names else keyword(word, names, what)


def is_printable(text: str) -> bool:
    """Like str.isprintable, but for emoji too: they hold joiners and flags' tags, and may be newer than Python."""
    return all(
        letter.isprintable()
        or letter in "\u200c\u200d"
        or 0x1F000 <= ord(letter) <= 0x1FAFF
        or 0xE0020 <= ord(letter) <= 0xE007F
        for letter in text
    )
