"""A settings file that cannot be understood is moved aside, so that it blocks nothing and nothing in it is lost."""

from __future__ import annotations

import logging
from collections.abc import Callable
from datetime import datetime
from pathlib import Path
from typing import TypeVar

from referee.errors import NewerFormat, RefereeError
from referee.files.disk import naming

T = TypeVar("T")
_log = logging.getLogger(__name__)
_notices: dict[Path, RefereeError] = {}


def read_or_set_aside(path: Path, read: Callable[[Path], T]) -> T | None:
    """None if the file is missing, or if `read` refuses it with a RefereeError.

    A file of a later release, or one that the system will not open, stays where it is, and its error is raised.
    """
    with naming(path):
        if not path.exists():
            return None
    try:
        return read(path)
    except NewerFormat:
        raise
    except RefereeError as error:
        with naming(path):
            if path.is_file():
                path.open("rb").close()
        _set_aside(path, error)
        return None


def notices(folder: Path) -> list[RefereeError]:
    """One sentence for each file of this folder that was found damaged since the program started."""
    return [notice for path, notice in list(_notices.items()) if path.is_relative_to(folder)]


def _set_aside(path: Path, error: RefereeError) -> None:
    _log.warning("%s", error)
    kept = path.with_stem(f"{path.stem}.damaged_{datetime.now():%Y-%m-%d_%H-%M-%S_%f}")
    english = f"I could not read {path.name}, and go on without it."
    german = f"Ich konnte {path.name} nicht lesen und mache ohne die Datei weiter."
    try:
        path.rename(kept)
    except OSError:  # the folder is read-only, or another thread was quicker
        _notices.setdefault(path, RefereeError(english, de=german))
    else:
        _notices[path] = RefereeError(f"{english} It is kept as {kept}.", de=f"{german} Sie liegt jetzt unter {kept}.")
