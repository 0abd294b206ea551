"""The languages that the referee speaks."""

from __future__ import annotations

import locale
import os

LANGUAGES = ("en", "de")


def system_language() -> str:
    names = [os.environ.get(name) for name in ("LC_ALL", "LC_MESSAGES", "LANG", "LANGUAGE")]
    name = next(filter(None, names), None) or locale.setlocale(locale.LC_CTYPE)
    return "de" if name.lower().startswith(("de", "german")) else "en"
