"""A draft on disk. It is saved after every tap, so a closed tab loses nothing."""

from __future__ import annotations

import json
from dataclasses import fields
from pathlib import Path
from typing import Any

import numpy as np

from referee.box.cutout import Cutout
from referee.box.draft import Draft, Item
from referee.box.store import MOST_PICTURE_BYTES, outline_numbers, outline_of, picture_name
from referee.errors import RefereeError
from referee.files.disk import MB, read_bytes, write_bytes
from referee.vision.detect.find import Print

FORMAT, VERSION = "referee-draft", 1
INDEX = "draft.json"


def save_draft(draft: Draft, folder: Path) -> None:
    for item in draft.items:
        if not (path := folder / picture_name(item.cutout.jpeg)).exists():
            write_bytes(path, item.cutout.jpeg)
    content = {"format": FORMAT, "version": VERSION, "photos": draft.photos, "gems": draft.gems}
    write_bytes(folder / INDEX, json.dumps(content | {"items": [_entry(item) for item in draft.items]}).encode())


def plain_fields(item: Item) -> dict[str, Any]:
    return {field.name: getattr(item, field.name) for field in fields(item) if field.name != "cutout"}


def _entry(item: Item) -> dict[str, Any]:
    cutout = item.cutout
    return plain_fields(item) | {
        "picture": picture_name(cutout.jpeg),
        "outline": outline_numbers(cutout.outline),
        "paint": None if cutout.paint is None else cutout.paint.tolist(),
        "prints": [[outline_numbers(seen.outline), seen.way.tolist()] for seen in cutout.prints],
    }


def load_draft(folder: Path) -> Draft:
    try:
        content = json.loads(read_bytes(folder / INDEX, 20 * MB))
        if content["version"] > VERSION:
            raise RefereeError(
                f"{folder / INDEX}: version {content['version']} needs a newer referee",
                de=f"{folder / INDEX}: Version {content['version']} braucht einen neueren Schiedsrichter",
            )
        return Draft([_item(entry, folder) for entry in content["items"]], content["photos"], content["gems"])
    except (ValueError, LookupError, TypeError):
        raise RefereeError(
            f"{folder / INDEX}: the file is damaged", de=f"{folder / INDEX}: die Datei ist beschädigt"
        ) from None


def _item(entry: dict[str, Any], folder: Path) -> Item:
    picture, paint = read_bytes(folder / entry.pop("picture"), MOST_PICTURE_BYTES), entry.pop("paint")
    prints = tuple(Print(outline_of(numbers), np.array(way)) for numbers, way in entry.pop("prints"))
    return Item(cutout=Cutout(picture, outline_of(entry.pop("outline")), paint and np.array(paint), prints), **entry)
