"""A photo as a source of one frame."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

from referee.files.photos import load_photo
from referee.sources.frames import Frame


class Still:
    is_live = is_idle = False
    device_name: str | None = None

    def __init__(self, path: Path) -> None:
        self.name, self._picture = str(path), load_photo(path).pixels

    def __iter__(self) -> Iterator[Frame]:
        yield Frame(0.0, self._picture)

    def close(self) -> None:
        """Nothing is held open."""
