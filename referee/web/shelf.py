"""The family's boxes and choices in their data folder. Names are only ever text in files, never paths."""

from __future__ import annotations

import json
import re
import secrets
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from referee.box.additions import additions, as_taught, carried_over, with_additions, without_additions
from referee.box.box import Box, TaughtPiece
from referee.box.draft import Draft
from referee.box.draft_store import INDEX as DRAFT_INDEX
from referee.box.draft_store import can_undo, load_draft, save_draft, undone
from referee.box.store import INDEX, load_box, picture_key, replace_box, save_box, stored_name
from referee.errors import NewerFormat, RefereeError
from referee.files.aside import read_or_set_aside
from referee.files.disk import MB, read_bytes, write_bytes
from referee.files.records import from_json

FORMAT, VERSION = "referee-shelf", 1
KIT, GIVEN = "kit", "given"
_BOX_ID = re.compile(r"[0-9a-f]{12}")


class Shelf:
    def __init__(self, folder: Path, given_box: Path | None = None) -> None:
        self._folder, self._index = folder, folder / "shelf.json"
        self._boxes: dict[str, Box] = {}
        self._drafts: dict[str, Draft] = {}
        self._taken_back: dict[str, list[TaughtPiece]] = {}
        self.names: dict[str, str] = {}
        self.removed: dict[str, str] = {}  # their folders stay, so that they can be brought back
        self._choice = KIT  # it may be a removed box, which is in use again once it is brought back
        self.camera: str | None = None
        self.warning: RefereeError | None = None  # why the last choice could not be stored
        self.is_new = not self._index.exists()
        was_read = read_or_set_aside(self._index, self._read)
        self.found_again = self._find_unlisted()
        if self.found_again:
            if not was_read:
                self._choice = next(filter(self.is_taught, reversed(self.found_again)), KIT)
            self.save()
        self._given_box, self._uses_given = given_box, given_box is not None
        self.given_name = given_box.name if given_box else None
        if given_box:
            self._boxes[GIVEN] = load_box(given_box)

    @property
    def chosen(self) -> str:
        return GIVEN if self._uses_given else self._choice if self._choice in self.names else KIT

    def _read(self, index: Path) -> bool:
        try:
            content = json.loads(read_bytes(index, MB))
            if content["version"] > VERSION:
                raise NewerFormat.of(content["version"]).about(index)
            names, removed = (dict(listed) for listed in (content["names"], content.get("removed", {})))
            for text in (*names.values(), *removed.values(), content["chosen"], content["camera"] or ""):
                from_json(text, str)
        except (ValueError, LookupError, TypeError, RecursionError):
            raise RefereeError(f"{index}: the file is damaged", de=f"{index}: die Datei ist beschädigt") from None
        self.names, self.removed, self._choice, self.camera = names, removed, content["chosen"], content["camera"]
        return True

    def _find_unlisted(self) -> list[str]:
        """Lists the boxes and drafts on the disk that a lost index knew of. Gives them, the last changed last."""
        indexes = [*self._folder.glob(f"boxes/*/{INDEX}"), *self._folder.glob(f"drafts/*/{DRAFT_INDEX}")]
        on_disk = dict.fromkeys(path.parent.name for path in sorted(indexes, key=lambda path: path.stat().st_mtime))
        found = [key for key in on_disk if _BOX_ID.fullmatch(key) and key not in self.names | self.removed]
        for box_id in found:
            self.names[box_id] = f"Box {len(self.names) + 1}"
            with suppress(RefereeError):  # it is only a draft, or damaged
                self.names[box_id] = stored_name(self.box_folder(box_id)) or self.names[box_id]
        return found

    def _write(self) -> None:
        content = {
            "format": FORMAT,
            "version": VERSION,
            "names": self.names,
            "removed": self.removed,
            "chosen": self._choice,
            "camera": self.camera,
        }
        write_bytes(self._index, json.dumps(content, indent=1).encode())
        self.is_new, self.warning = False, None

    def save(self) -> None:
        """For the choice of box and camera. If the disk refuses, they hold for this run, and `warning` says so."""
        try:
            self._write()
        except RefereeError as error:
            self.is_new, self.warning = False, error

    @contextmanager
    def _stored_or_undone(self) -> Iterator[None]:
        before = dict(self.names), dict(self.removed)
        try:
            yield
            self._write()
        except RefereeError:
            self.names, self.removed = before
            raise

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

    def taught_ids(self) -> list[str]:
        """Of every box that can be played with, the chosen one first."""
        given = [GIVEN] if self._given_box else []
        return list(dict.fromkeys([self.chosen, *given, *filter(self.is_taught, list(self.names)), KIT]))

    def box(self, box_id: str | None = None) -> Box:
        box_id = box_id or self.chosen
        if box_id not in self._boxes:
            self._boxes.setdefault(box_id, load_box(None if box_id == KIT else self.box_folder(box_id)))
        return self._boxes[box_id]

    def choose(self, box_id: str) -> None:
        self.box(box_id)
        self._uses_given = box_id == GIVEN  # that one is for this run only
        if not self._uses_given:
            self._choice = box_id
        self.save()

    def add(self, name: str) -> str:
        box_id = secrets.token_hex(6)
        with self._stored_or_undone():
            self.names[box_id] = name
        return box_id

    def unfinished(self) -> str | None:
        """The box that is being taught. Of several that an earlier release has left, one with pieces is preferred."""
        untaught = [box_id for box_id in reversed(self.names) if not self.is_taught(box_id)]
        return max(untaught, key=lambda box_id: (self.draft_folder(box_id) / DRAFT_INDEX).exists(), default=None)

    def rename(self, box_id: str, name: str) -> None:
        with self._stored_or_undone():
            self.names[self._known(box_id)] = name
        with suppress(RefereeError):  # the copy of the name in the box only serves to rebuild a lost index
            save_box(load_box(self.box_folder(box_id)), self.box_folder(box_id), name)

    def remove(self, box_id: str) -> None:
        with self._stored_or_undone():
            self.removed[box_id] = self.names.pop(self._known(box_id))
        self._boxes.pop(box_id, None)

    def restore(self, box_id: str) -> None:
        if box_id in self.removed:
            with self._stored_or_undone():
                self.names[box_id] = self.removed.pop(box_id)

    def store(self, box_id: str, box: Box, retaken: Mapping[str, str] | None = None) -> None:
        """An earlier box's additions are kept."""
        with suppress(RefereeError):  # there is none, or it is damaged and this mends it
            box = carried_over(self.box(box_id), box, retaken)
        save_box(box, self.box_folder(box_id), self.names[box_id])
        self._boxes[box_id] = box
        self._taken_back.pop(box_id, None)
        self.choose(box_id)

    def take_back(self, box_id: str, keys: Collection[str]) -> None:
        pieces = [piece for piece in additions(self.box(box_id)) if picture_key(piece.jpeg) in keys]
        self.change(box_id, lambda box: without_additions(box, keys))
        self._taken_back.setdefault(box_id, []).extend(pieces)

    def put_back(self, box_id: str, key: str) -> None:
        """Undoes `take_back` for one picture."""
        pieces = [piece for piece in self._taken_back.get(box_id, []) if picture_key(piece.jpeg) == key]
        self.change(box_id, lambda box: with_additions(box, pieces[-1:]))

    def learn(self, box: Box, pieces: Sequence[TaughtPiece]) -> Box:
        """Add confirmed pieces to the box that `box` is, or was before it last learned something."""
        for box_id in self.taught_ids():
            with suppress(RefereeError):  # another box is damaged, or the disk is full and play goes on
                if _is_taught_alike(self.box(box_id), box):
                    return self.change(box_id, lambda own: with_additions(own, pieces)) if pieces else self.box(box_id)
        return with_additions(box, pieces)  # if it was edited meanwhile, its labels may mean other pieces now

    def change(self, box_id: str, changed: Callable[[Box], Box]) -> Box:
        """Starts from what is on the disk, which the command line may have changed meanwhile."""
        held, stored = as_taught(self.box(box_id)), load_box(self._place(box_id))
        if _is_taught_alike(held, stored):  # the pictures in memory keep what has been worked out from them
            stored = replace(held, pieces=(*held.pieces, *additions(stored)))
        replace_box(box := changed(stored), self._place(box_id))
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


def _is_taught_alike(one: Box, other: Box) -> bool:
    first, second = ([(piece.label, piece.jpeg) for piece in as_taught(box).pieces] for box in (one, other))
    return first == second
