"""A draft on disk. It is saved after every tap, with its earlier states, so nothing is lost."""

from __future__ import annotations

import json
from contextlib import suppress
from dataclasses import fields
from pathlib import Path
from typing import Any

import numpy as np

from referee.box.cutout import Cutout
from referee.box.draft import Draft, Item
from referee.box.store import MOST_PICTURE_BYTES, outline_numbers, outline_of, picture_name
from referee.errors import RefereeError
from referee.files.disk import MB, naming, read_bytes, write_bytes
from referee.vision.detect.detection import Print

FORMAT, VERSION = "referee-draft", 3  # version 2 adds `told` and `retaken`, version 3 backs and `throw`
INDEX = "draft.json"
_MOST_UNDO_STEPS, _MOST_BYTES = 100, 20 * MB


def photo_path(folder: Path, photo: str) -> Path:
    return folder / f"photo-{photo}.jpg"


def save_draft(draft: Draft, folder: Path, earlier: Draft | None = None, screen: str = "") -> None:
    """`earlier`, and the screen on which it was changed, are what `undone` is to give."""
    if earlier is not None:
        if _index(earlier) == _index(draft):
            return
        steps = _steps(folder)
        _write(earlier, folder, folder / "undo" / f"{int(steps[-1].stem) + 1 if steps else 0:09}.json", screen)
    _write(draft, folder, folder / INDEX)
    _forget_old_steps(folder)


def can_undo(folder: Path) -> bool:
    return bool(_steps(folder))


def undone(folder: Path) -> tuple[Draft, str]:
    """The draft before its last change, which is then the stored one, and the screen of that change."""
    step = _steps(folder)[-1]
    draft, content = load_draft(folder, step), read_bytes(step, _MOST_BYTES)
    write_bytes(folder / INDEX, _index(draft))
    with naming(step):
        step.unlink()
    return draft, json.loads(content).get("screen", "")


def _steps(folder: Path) -> list[Path]:
    return sorted(folder.glob(f"undo/{'[0-9]' * 9}.json"))


def _forget_old_steps(folder: Path) -> None:
    """In batches, and with them the photos that only they could bring back."""
    if len(steps := _steps(folder)) > 2 * _MOST_UNDO_STEPS:
        with suppress(OSError):
            for step in steps[:-_MOST_UNDO_STEPS]:
                step.unlink()
            kept = b"".join(path.read_bytes() for path in (folder / INDEX, *_steps(folder)))
            for photo in folder.glob("photo-*.jpg"):
                if photo.stem.removeprefix("photo-").encode() not in kept:
                    photo.unlink()


def _write(draft: Draft, folder: Path, index: Path, screen: str = "") -> None:
    for item in draft.items:
        if not (path := folder / picture_name(item.cutout.jpeg)).exists():
            write_bytes(path, item.cutout.jpeg)
    write_bytes(index, _index(draft, screen))


def _index(draft: Draft, screen: str = "") -> bytes:
    content = {"format": FORMAT, "version": VERSION, "photos": draft.photos, "gems": draft.gems}
    content |= {"screen": screen} if screen else {}
    return json.dumps(content | {"items": [_entry(item) for item in draft.items]}).encode()


def _entry(item: Item) -> dict[str, Any]:
    cutout = item.cutout
    return {field.name: getattr(item, field.name) for field in fields(item) if field.name != "cutout"} | {
        "picture": picture_name(cutout.jpeg),
        "outline": outline_numbers(cutout.outline),
        "paint": None if cutout.paint is None else cutout.paint.tolist(),
        "prints": [[outline_numbers(seen.outline), seen.way.tolist()] for seen in cutout.prints],
    }


def load_draft(folder: Path, index: Path | None = None) -> Draft:
    index = index or folder / INDEX
    try:
        content = json.loads(read_bytes(index, _MOST_BYTES))
        if content["version"] > VERSION:
            raise RefereeError(
                f"{index}: version {content['version']} needs a newer referee",
                de=f"{index}: Version {content['version']} braucht einen neueren Schiedsrichter",
            )
        return Draft([_item(entry, folder) for entry in content["items"]], content["photos"], content["gems"])
    except (ValueError, LookupError, TypeError):
        raise RefereeError(f"{index}: the file is damaged", de=f"{index}: die Datei ist beschädigt") from None


def _item(entry: dict[str, Any], folder: Path) -> Item:
    picture, paint = read_bytes(folder / entry.pop("picture"), MOST_PICTURE_BYTES), entry.pop("paint")
    prints = tuple(Print(outline_of(numbers), np.array(way)) for numbers, way in entry.pop("prints"))
    return Item(cutout=Cutout(picture, outline_of(entry.pop("outline")), paint and np.array(paint), prints), **entry)
