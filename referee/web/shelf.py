"""The family's boxes and choices in their data folder. Names are only ever text in one file, never paths."""

from __future__ import annotations

import json
import secrets
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from referee.box.additions import additions, as_taught, carried_over, with_additions, without_additions
from referee.box.box import Box, TaughtPiece
from referee.box.draft import Draft
from referee.box.draft_store import INDEX as DRAFT_INDEX
from referee.box.draft_store import can_undo, load_draft, save_draft, undone
from referee.box.store import INDEX, box_files, load_box, picture_key, replace_box, save_box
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
        self.removed: dict[str, str] = {}  # their folders stay, so that they can be brought back
        self.chosen = self._stored_choice = KIT
        self._taken_back: dict[str, list[TaughtPiece]] = {}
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
                raise RefereeError(
                    f"{self._index}: version {content['version']} needs a newer referee",
                    de=f"{self._index}: Version {content['version']} braucht einen neueren Schiedsrichter",
                )
            self.names, self.camera = dict(content["names"]), content["camera"]
            self.removed = dict(content.get("removed", {}))
            self.chosen = self._stored_choice = content["chosen"] if content["chosen"] in self.names else KIT
        except (ValueError, LookupError, TypeError):
            raise RefereeError(
                f"{self._index}: the file is damaged; move it away to start afresh",
                de=f"{self._index}: die Datei ist beschädigt; verschiebe sie, um neu zu beginnen",
            ) from None

    def save(self) -> None:
        if self.chosen != GIVEN:  # that one is for this run only
            self._stored_choice = self.chosen
        content = {
            "format": FORMAT,
            "version": VERSION,
            "names": self.names,
            "removed": self.removed,
            "chosen": self._stored_choice,
            "camera": self.camera,
        }
        write_bytes(self._index, json.dumps(content, indent=1).encode())
        self.is_new = False

    def _known(self, box_id: str) -> str:
        if box_id not in self.names:
            raise RefereeError("there is no such box", de="dieses Spiel gibt es nicht mehr")
        return box_id

    def box_folder(self, box_id: str) -> Path:
        return self._folder / "boxes" / self._known(box_id)

    def draft_folder(self, box_id: str) -> Path:
        return self._folder / "drafts" / self._known(box_id)

    def is_taught(self, box_id: str) -> bool:
        return box_id == KIT or box_id in self._boxes or (self.box_folder(box_id) / INDEX).exists()

    def box(self, box_id: str | None = None) -> Box:
        box_id = box_id or self.chosen
        if box_id not in self._boxes:  # two requests may load it at once; `learn` needs both to get the same one
            self._boxes.setdefault(box_id, load_box(None if box_id == KIT else self.box_folder(box_id)))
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

    def rename(self, box_id: str, name: str) -> None:
        self.names[self._known(box_id)] = name
        self.save()

    def remove(self, box_id: str) -> None:
        self.removed[box_id] = self.names.pop(self._known(box_id))
        self._boxes.pop(box_id, None)
        self.chosen = KIT if self.chosen == box_id else self.chosen
        self.save()

    def restore(self, box_id: str) -> None:
        if box_id in self.removed:
            self.names[box_id] = self.removed.pop(box_id)
            self.choose(box_id) if self.is_taught(box_id) else self.save()

    def store(self, box_id: str, box: Box, retaken: Mapping[str, str] | None = None) -> None:
        """An earlier box's additions are kept."""
        with suppress(RefereeError):  # there is none, or it is damaged and this mends it
            box = carried_over(self.box(box_id), box, retaken)
        save_box(box, self.box_folder(box_id))
        self._boxes[box_id] = box
        self._taken_back.pop(box_id, None)
        self.choose(box_id)

    def take_back(self, box_id: str, keys: Collection[str]) -> None:
        pieces = [piece for piece in additions(self.box(box_id)) if picture_key(piece.jpeg) in keys]
        self.change(box_id, lambda box: without_additions(box, keys))
        self._taken_back[box_id] = pieces

    def put_back(self, box_id: str) -> None:
        """Undoes the last `take_back`."""
        self.change(box_id, lambda box: with_additions(box, self._taken_back.pop(box_id, [])))

    def learn(self, box: Box, pieces: Sequence[TaughtPiece]) -> Box:
        """Add confirmed pieces to the box that `box` is, or was before it last changed."""
        taught = as_taught(box).pieces
        box_id = next((key for key, own in list(self._boxes.items()) if as_taught(own).pieces == taught), None)
        if box_id is None:  # it was edited or removed meanwhile, so its labels may mean other pieces now
            return with_additions(box, pieces)
        return self.change(box_id, lambda stored: with_additions(stored, pieces)) if pieces else self.box(box_id)

    def change(self, box_id: str, changed: Callable[[Box], Box]) -> Box:
        """Starts from what is on the disk, which the command line may have changed meanwhile."""
        held, stored = as_taught(self.box(box_id)), load_box(self._place(box_id))
        is_same = box_files(held) == box_files(as_taught(stored))
        box = changed(Box((*held.pieces, *additions(stored))) if is_same else stored)
        replace_box(box, self._place(box_id))
        self._boxes[box_id] = box
        return box

    def _place(self, box_id: str) -> Path | None:
        return None if box_id == KIT else self._given_box if box_id == GIVEN else self.box_folder(box_id)

    def draft(self, box_id: str) -> Draft:
        folder = self.draft_folder(box_id)
        if box_id not in self._drafts:
            if (folder / DRAFT_INDEX).exists():
                loaded = load_draft(folder)
            else:
                loaded = Draft.of(self.box(box_id)) if self.is_taught(box_id) else Draft()
            self._drafts.setdefault(box_id, loaded)  # a change that was kept meanwhile is newer
        return self._drafts[box_id]

    def keep_draft(self, box_id: str, draft: Draft, screen: str = "") -> None:
        earlier = None
        with suppress(RefereeError):  # a damaged draft can still be discarded
            earlier = self.draft(box_id)
        save_draft(draft, self.draft_folder(box_id), earlier, screen)
        self._drafts[box_id] = draft

    def undo_draft(self, box_id: str) -> str:
        """Gives the screen on which the change shows."""
        if not can_undo(self.draft_folder(box_id)):
            return ""
        self._drafts[box_id], screen = undone(self.draft_folder(box_id))
        return screen

    def is_unsaved(self, box_id: str) -> bool:
        """Whether a box that is in force has changes that are not."""
        if not (self.is_taught(box_id) and (self.draft_folder(box_id) / DRAFT_INDEX).exists()):
            return False
        try:
            return self.draft(box_id).differs_from(self.box(box_id))
        except RefereeError:
            return True

    def is_blank(self, box_id: str) -> bool:
        return not self.is_taught(box_id) and not (self.draft_folder(box_id) / DRAFT_INDEX).exists()
