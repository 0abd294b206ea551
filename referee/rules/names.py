"""The one rule for the names that people give to players, boxes and colours."""

from __future__ import annotations

import unicodedata

from referee.errors import RefereeError
from referee.rules.words import is_printable

LONGEST_NAME = 60


def clean_name(text: str) -> str:
    """The name without what pasting brings along unseen: odd spaces, direction marks and decomposed accents."""
    visible = "".join(letter for letter in text if unicodedata.category(letter) != "Cf" or is_printable(letter))
    return checked_name(unicodedata.normalize("NFC", " ".join(visible.split())))


def checked_name(name: str) -> str:
    if not name:
        raise RefereeError("the name is missing", de="der Name fehlt")
    if len(name) > LONGEST_NAME:
        raise RefereeError(
            f"a name has at most {LONGEST_NAME} characters", de=f"ein Name darf höchstens {LONGEST_NAME} Zeichen haben"
        )
    if not is_printable(name):
        raise RefereeError(
            f"the name {name!r} has a character that is not printable",
            de=f"im Namen {name!r} steht ein Zeichen, das sich nicht anzeigen lässt",
        )
    return name


def name_key(name: str) -> str:
    """Equal for two spellings of one name."""
    return unicodedata.normalize("NFC", name).casefold()
