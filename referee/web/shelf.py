"""The family's boxes and choices in their data folder. Names are only ever text in one file, never paths."""

from __future__ import annotations

import json
import secrets
from collections.abc import Callable, Sequence
from pathlib import Path

from referee.box.additions import as_taught, carried_over, with_additions
from referee.box.box import Box, TaughtPiece
from referee.box.draft import Draft
from referee.box.draft_store import INDEX as DRAFT_INDEX
from referee.box.draft_store import load_draft, save_draft
from referee.box.store import INDEX, load_box, replace_box, save_box
from referee.errors import RefereeError
from referee.files.disk import MB, read_bytes, write_bytes

FORMAT, VERSION = "referee-shelf", 1
KIT, GIVEN = "kit", "given"


class Shelf:
    def __init__(self, folder: Path, given_box: Path | None = None) -> None:
        self._folder, self._index = folder, folder / "shelf.json"
        self._boxes: dict[str, Box] = {}
        self._drafts: dict[str, Draft] = {}
        self.names: dict[str, str] = {}
        self.chosen: str = KIT
        self.camera: str | None = None
        self.is_new = not self._index.exists()
        if not self.is_new:
            self._read()
        self._given_box = given_box
        self.given_name = given_box.name if given_box else None
        if given_box:
            self._boxes[GIVEN], self.chosen = load_box(given_box), GIVEN

    def _read(self) -> None:
        try:
            content = json.loads(read_bytes(self._index, MB))
            if content["version"] > VERSION:
                raise RefereeError(f"{self._index}: version {content['version']} needs a newer referee")
            self.names, self.camera = dict(content["names"]), content["camera"]
            self.chosen = content["chosen"] if content["chosen"] in self.names else KIT
        except (ValueError, LookupError, TypeError):
            raise RefereeError(f"{self._index}: the file is damaged; move it away to start afresh") from None

    def save(self) -> None:
        content = {
            "format": FORMAT,
            "version": VERSION,
            "names": self.names,
            "chosen": self.chosen,
            "camera": self.camera,
        }
        write_bytes(self._index, json.dumps(content, indent=1).encode())
        self.is_new = False

    def _known(self, box_id: str) -> str:
        if box_id not in self.names:
            raise RefereeError("there is no such box")
        return box_id

    def box_folder(self, box_id: str) -> Path:
        return self._folder / "boxes" / self._known(box_id)

    def draft_folder(self, box_id: str) -> Path:
        return self._folder / "drafts" / self._known(box_id)

    def is_taught(self, box_id: str) -> bool:
        return box_id == KIT or box_id in self._boxes or (self.box_folder(box_id) / INDEX).exists()

    def box(self, box_id: str | None = None) -> Box:
        box_id = box_id or self.chosen
        if box_id not in self._boxes:
            self._boxes[box_id] = load_box(None if box_id == KIT else self.box_folder(box_id))
        return self._boxes[box_id]

    def choose(self, box_id: str) -> None:
        self.box(box_id)
        self.chosen = box_id
        self.save()

    def add(self, name: str) -> str:
        box_id = secrets.token_hex(6)
        self.names[box_id] = name
        self.save()
        return box_id

    def remove(self, box_id: str) -> None:
        """Takes it off the shelf. Its folder stays, in case that was a slip."""
        del self.names[self._known(box_id)]
        self.chosen = KIT if self.chosen == box_id else self.chosen
        self.save()

    def store(self, box_id: str, box: Box) -> None:
        box = carried_over(self.box(box_id), box) if self.is_taught(box_id) else box
        save_box(box, self.box_folder(box_id))
        self._boxes[box_id] = box
        self.choose(box_id)

    def learn(self, box: Box, pieces: Sequence[TaughtPiece]) -> Box:
        """Add confirmed pieces to the box that `box` is, or was before it last changed."""
        taught = as_taught(box).pieces
        box_id = next((key for key, own in self._boxes.items() if as_taught(own).pieces == taught), None)
        if box_id is None:  # it was edited or removed meanwhile, so its labels may mean other pieces now
            return with_additions(box, pieces)
        return self.change(box_id, lambda stored: with_additions(stored, pieces)) if pieces else self.box(box_id)

    def change(self, box_id: str, changed: Callable[[Box], Box]) -> Box:
        box = changed(self.box(box_id))
        replace_box(box, self._place(box_id))
        self._boxes[box_id] = box
        return box

    def _place(self, box_id: str) -> Path | None:
        return None if box_id == KIT else self._given_box if box_id == GIVEN else self.box_folder(box_id)

    def draft(self, box_id: str) -> Draft:
        folder = self.draft_folder(box_id)
        if box_id not in self._drafts:
            if (folder / DRAFT_INDEX).exists():
                self._drafts[box_id] = load_draft(folder)
            else:
                self._drafts[box_id] = Draft.of(self.box(box_id)) if self.is_taught(box_id) else Draft()
        return self._drafts[box_id]

    def keep_draft(self, box_id: str) -> None:
        save_draft(self.draft(box_id), self.draft_folder(box_id))
