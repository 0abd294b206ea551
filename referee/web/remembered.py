"""The phones that have been let in. Each keeps a key in a cookie; this computer stores only the keys' hashes."""

from __future__ import annotations

import hashlib
import logging
import secrets
import threading
from dataclasses import dataclass
from pathlib import Path

from referee.errors import RefereeError
from referee.files.disk import MB, naming, read_bytes, write_bytes
from referee.files.versioned import Format

_MOST_PHONES = 32  # The oldest makes room.
_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class _Stored:
    hashes: tuple[str, ...] = ()
    port: int = 0  # that their bookmarks name


_FORMAT = Format("referee-phones", 1, _Stored)


def _hashed(key: str) -> str:
    return hashlib.sha256(key.encode()).hexdigest()


class RememberedPhones:
    """With no path, or one that cannot be written, they are remembered until the program ends."""

    def __init__(self, path: Path | None = None) -> None:
        self._path, self._lock, self._stored = path, threading.Lock(), _Stored()
        try:
            if path and path.exists():
                self._stored = _FORMAT.parse(read_bytes(path, MB), path)
        except (RefereeError, OSError) as error:  # It costs one scan of the code.
            _log.warning("%s", error)

    def __len__(self) -> int:
        return len(self._stored.hashes)

    def __contains__(self, key: str) -> bool:
        return _hashed(key) in self._stored.hashes

    @property
    def port(self) -> int:
        return self._stored.port

    def add(self, port: int) -> str:
        """Gives the new phone's key."""
        key = secrets.token_urlsafe(32)
        with self._lock:
            self._stored = _Stored((*self._stored.hashes, _hashed(key))[-_MOST_PHONES:], port)
            try:
                if self._path:
                    write_bytes(self._path, _FORMAT.dump(self._stored))
            except RefereeError as error:
                _log.warning("%s", error)
        return key

    def forget_all(self) -> None:
        """Raises if the file stays, since the phones would be let in again after a restart."""
        with self._lock:
            self._stored = _Stored()
            if self._path:
                with naming(self._path):
                    if self._path.exists():
                        self._path.unlink()
