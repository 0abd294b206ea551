"""Talking to the terminal."""

from __future__ import annotations

import sys
import time

from referee.rules.words import is_printable

SUCCESS, UNUSABLE, UNSURE = 0, 2, 3
_QUIET_S = 2.0


def plain(text: str) -> str:
    """One line, in which names from files cannot steer the terminal."""
    return "".join(letter if is_printable(letter) else repr(letter)[1:-1] for letter in text)


def tell(text: str) -> None:
    print(plain(text), flush=True)


def complain(text: str) -> None:
    print(f"referee: {plain(text)}", file=sys.stderr, flush=True)


class Progress:
    """Says how far long work has come: in place on a terminal, and seldom in a log."""

    def __init__(self, unit: str) -> None:
        self._unit, self._said_at = unit, time.monotonic()

    def __call__(self, done: float, total: float) -> None:
        is_terminal = sys.stderr.isatty()
        if time.monotonic() - self._said_at > (_QUIET_S / 4 if is_terminal else 5 * _QUIET_S) and done < total:
            self._said_at = time.monotonic()
            print(
                f"{done:.0f} / {total:.0f} {self._unit}", end="\r" if is_terminal else "\n", file=sys.stderr, flush=True
            )
