"""The box that a game was played with. A copy is kept, because the family may change or remove their own."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from referee.assets import data_folder
from referee.box.box import Box
from referee.box.store import box_files, load_box, zipped
from referee.errors import RefereeError
from referee.files.disk import write_bytes
from referee.judging.state import GameState
from referee.rules.pieces import as_label


def key_of(box: Box) -> str | None:
    """It changes with the taught pictures and their labels, but not with what is added at the table."""
    digest, pieces = hashlib.sha256(), _taught(box).pieces
    for piece in pieces:
        digest.update(piece.jpeg + json.dumps(as_label(piece.label), sort_keys=True).encode())
    return digest.hexdigest()[:16] if pieces else None


def keep(box: Box) -> None:
    """All games with the same box share one copy."""
    if (key := key_of(box)) and not (path := _folder() / f"{key}.zip").exists():
        write_bytes(path, zipped(box_files(_taught(box))))


def keep_only(keys: Collection[str | None]) -> None:
    for path in _folder().glob("*.zip"):
        if path.stem not in keys:
            with suppress(OSError):
                path.unlink()


def box_of(state: GameState, boxes: Sequence[Box]) -> Box:
    """The family's own box if it is among `boxes`, even after mending; otherwise the copy.

    A game with no copy gets the first box that has the most of its pieces.
    """
    key = state.game.settings.box
    if same := next((box for box in boxes if key and key_of(box) == key), None):
        return same
    with suppress(RefereeError):
        if key and key.isalnum():
            copy = _load(_folder() / f"{key}.zip")
            pictures = {piece.jpeg for piece in copy.pieces}
            shared = {box: len(pictures & {piece.jpeg for piece in box.pieces}) for box in boxes}
            best = max(boxes, key=shared.__getitem__)
            return best if 2 * shared[best] > len(pictures) else copy
    seen = {one.piece for table in state.tables.values() for one in (*table.reading.ring, *table.reading.dice)}
    return max(boxes, key=lambda box: len(seen & set(box.labels)))


def _taught(box: Box) -> Box:
    return replace(box, pieces=tuple(piece for piece in box.pieces if not piece.added))


@lru_cache(maxsize=2)
def _load(path: Path) -> Box:
    return load_box(path)


def _folder() -> Path:
    return data_folder() / "played_boxes"
