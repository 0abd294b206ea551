"""A box on disk: a folder with box.yaml and its pictures, or all of that in one zip file."""

from __future__ import annotations

import hashlib
import io
import re
import zipfile
import zlib
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from pathlib import Path

import numpy as np

from referee.arrays import Array
from referee.assets import data_folder, shipped
from referee.box.box import Back, Box, TaughtPiece
from referee.box.labels import MOST_PIECES, Spellings, parse_label
from referee.errors import RefereeError
from referee.files import document
from referee.files.disk import MB, naming, read_bytes, write_bytes
from referee.files.document import Node
from referee.imaging.outline import Outline
from referee.rules.pieces import PRINTS, as_label

FORMAT, VERSION = "referee-box", 3  # version 2 adds the box's name and `added`, version 3 `backs` and `vouched`
INDEX, PREVIOUS_INDEX, SHEET = "box.yaml", "box.previous.yaml", "contact_sheet.jpg"
MOST_ARCHIVE_BYTES, MOST_PICTURE_BYTES = 100 * MB, MB
MOST_BACKS = 8
Reader = Callable[[str, int], bytes]  # a file of the box, by its name and a limit in bytes
_PICTURE_NAME = re.compile(r"pictures/[0-9a-f]{16}\.jpg")


def load_box(path: str | Path | None = None) -> Box:
    """From a folder or an exported file; without a path, the kit's box with what was added to it at the table."""
    if path:
        return _parse(*_opened(Path(path)))
    kit = load_box(shipped("calibration/kit"))
    added = load_box(_kit_additions()).pieces if (_kit_additions() / INDEX).exists() else ()
    return replace(kit, pieces=kit.pieces + added)


def stored_name(path: Path) -> str | None:
    return name_in(*_opened(path))


def replace_box(box: Box, path: Path | None) -> None:
    """Store a changed box where `load_box(path)` finds it, under the name that it has there."""
    if path is None:  # the shipped files are never written to
        save_box(Box(tuple(piece for piece in box.pieces if piece.added)), _kit_additions())
    elif path.name != INDEX and path.is_file():
        write_bytes(path, zipped(box_files(box, stored_name(path))))
    else:
        save_box(box, path.parent if path.name == INDEX else path, stored_name(path))


def _kit_additions() -> Path:
    return data_folder() / "boxes" / "kit"


def _opened(path: Path) -> tuple[str, Reader]:
    folder = path.parent if path.name == INDEX else path
    with naming(folder):
        if folder.is_file():
            return str(folder), zip_reader(read_bytes(folder, MOST_ARCHIVE_BYTES), str(folder))
        if not (folder / INDEX).exists():
            raise RefereeError(
                f"{folder}: no box here ({INDEX} is missing); teach one first",
                de=f"{folder}: hier liegt kein Spiel ({INDEX} fehlt); bring mir zuerst eines bei",
            )
    return str(folder), lambda name, limit: read_bytes(folder / name, limit)


def require_room_for_box(folder: Path) -> None:
    """A box is only written to a new folder, an empty one, or over a box that this version knows."""
    with naming(folder):
        if (folder / INDEX).exists():
            try:
                root = document.load(folder / INDEX)
            except RefereeError:
                return  # damaged; teaching again is the remedy, and the old index is kept
            root.require_format(FORMAT, VERSION)
        elif folder.exists() and any(p.name != "pictures" and not p.name.startswith(".") for p in folder.iterdir()):
            raise RefereeError(
                f"{folder}: holds other files; give a new or empty folder for the box",
                de=f"{folder}: enthält andere Dateien; nimm einen neuen oder leeren Ordner",
            )


def save_box(box: Box, folder: Path, name: str | None = None) -> None:
    """Pictures are named by their content and the index comes last, so an older box stays whole."""
    require_room_for_box(folder)
    files = box_files(box, name)
    index = files.pop(INDEX)
    for picture, content in files.items():
        with naming(folder):
            is_there = (folder / picture).is_file() and (folder / picture).read_bytes() == content
        if not is_there:
            write_bytes(folder / picture, content)
    with naming(folder):
        if (folder / INDEX).exists() and (previous := (folder / INDEX).read_bytes()) != index:
            write_bytes(folder / PREVIOUS_INDEX, previous)
    write_bytes(folder / INDEX, index)
    _drop_unused_pictures(folder)


def _drop_unused_pictures(folder: Path) -> None:
    """Additions come and go for years; only the pictures of the two indexes stay."""
    with suppress(OSError):
        indexes = b"".join(path.read_bytes() for path in folder.glob("*.yaml"))
        for path in folder.glob("pictures/*.jpg"):
            if _PICTURE_NAME.fullmatch(f"pictures/{path.name}") and path.name.encode() not in indexes:
                path.unlink()


def box_files(box: Box, name: str | None = None) -> dict[str, bytes]:
    content: dict[str, object] = {"format": FORMAT, "version": VERSION}
    content |= {"name": name} if name else {}
    content["pieces"] = [_entry(piece) for piece in box.pieces]
    content |= {"backs": [_picture_entry(back) for back in box.backs]} if box.backs else {}
    pictures = [piece.jpeg for piece in box.pieces] + [back.jpeg for back in box.backs]
    return {INDEX: document.dump(content)} | {picture_name(jpeg): jpeg for jpeg in pictures}


def zipped(files: dict[str, bytes]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content)
    return buffer.getvalue()


def zip_reader(content: bytes, source: str) -> Reader:
    """Reads members by name and within a limit. Nothing is ever extracted to the disk."""
    faults = (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError)
    try:
        archive = zipfile.ZipFile(io.BytesIO(content))
    except faults:
        raise RefereeError(
            f"{source}: not an exported box, or cut off", de=f"{source}: kein exportiertes Spiel, oder unvollständig"
        ) from None

    def read(name: str, limit: int) -> bytes:
        try:
            member = archive.getinfo(name)
            if member.file_size > limit or member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise RefereeError(
                    f"{source}: {name} is beyond the limit of {limit // MB} MB or oddly packed",
                    de=f"{source}: {name} ist größer als {limit // MB} MB oder ungewöhnlich gepackt",
                )
            with archive.open(member) as file:
                return file.read(limit)
        except KeyError:
            raise RefereeError(f"{source}: {name} is missing from it", de=f"{source}: darin fehlt {name}") from None
        except faults:
            raise RefereeError(f"{source}: {name} is damaged", de=f"{source}: {name} ist beschädigt") from None

    return read


def unpack_box(content: bytes, source: str) -> Box:
    return _parse(source, zip_reader(content, source))


def name_in(source: str, read: Reader) -> str | None:
    """The name that the owner gave the box, if it was stored with one."""
    fields = _index(source, read)
    return fields["name"].text() if "name" in fields else None


def picture_key(jpeg: bytes) -> str:
    return hashlib.sha256(jpeg).hexdigest()[:16]


def picture_name(jpeg: bytes) -> str:
    return f"pictures/{picture_key(jpeg)}.jpg"


def _rounded(values: Array) -> list[float]:
    return [round(float(value), 3) for value in values]


def outline_numbers(outline: Outline) -> list[float]:
    return _rounded(np.r_[outline.centre, outline.axes.ravel(), outline.squareness])


def _picture_entry(piece: TaughtPiece | Back) -> dict[str, object]:
    return {"picture": picture_name(piece.jpeg), "outline": outline_numbers(piece.outline)}


def _entry(piece: TaughtPiece) -> dict[str, object]:
    entry = as_label(piece.label) | _picture_entry(piece)
    for key, values in (("paint", piece.paint), ("hand_way", piece.hand_way)):
        if values is not None:
            entry[key] = _rounded(values)
    if piece.prints:
        entry["prints"] = [{"print": name, "outline": outline_numbers(outline)} for name, outline in piece.prints]
    if piece.added:
        entry["added"] = piece.added
    if piece.is_vouched:
        entry["vouched"] = "yes"
    return entry


def _index(source: str, read: Reader) -> dict[str, Node]:
    root = document.parse(read(INDEX, document.MOST_BYTES), f"{source}/{INDEX}")
    root.require_format(FORMAT, VERSION)
    return root.fields(["format", "version", "pieces"], ["name", "backs"])


def _parse(source: str, read: Reader) -> Box:
    index = _index(source, read)
    root = index["pieces"]
    entries = root.items()
    if len(entries) > MOST_PIECES:
        raise root.error(f"more than the limit of {MOST_PIECES} pieces", de=f"mehr als {MOST_PIECES} Teile")
    pieces, spellings, total = [], Spellings(), 0
    for entry in entries:
        pieces.append(_piece(entry, spellings, read))
        if (total := total + len(pieces[-1].jpeg)) > MOST_ARCHIVE_BYTES:
            raise root.error(
                f"its pictures are beyond the limit of {MOST_ARCHIVE_BYTES // MB} MB",
                de=f"die Bilder sind größer als {MOST_ARCHIVE_BYTES // MB} MB",
            )
    listed = index["backs"].items()[:MOST_BACKS] if "backs" in index else []
    backs = [node.fields(["picture", "outline"]) for node in listed]
    return Box(tuple(pieces), tuple(Back(_picture(back["picture"], read), _outline(back["outline"])) for back in backs))


def _picture(node: Node, read: Reader) -> bytes:
    if not _PICTURE_NAME.fullmatch(name := node.text()):
        raise node.error(f"{name!r} is not one of the box's pictures", de=f"{name!r} ist kein Bild des Spiels")
    jpeg = read(name, MOST_PICTURE_BYTES)
    if picture_name(jpeg) != name:
        raise node.error(f"{name} is damaged", de=f"{name} ist beschädigt")
    return jpeg


def _piece(entry: Node, spellings: Spellings, read: Reader) -> TaughtPiece:
    stored = ["picture", "outline", "paint", "hand_way", "prints", "added", "vouched"]
    label = parse_label(entry, spellings, stored)
    fields = entry.fields(stored[:2], [*stored[2:], *as_label(label), "features", "to"])
    prints = [node.fields(["print", "outline"]) for node in fields["prints"].items()[:4]] if "prints" in fields else []
    return TaughtPiece(
        label,
        _picture(fields["picture"], read),
        _outline(fields["outline"]),
        np.clip(fields["paint"].numbers(3), 0, 1) if "paint" in fields else None,
        np.array(fields["hand_way"].numbers(2)) if "hand_way" in fields else None,
        tuple((one["print"].keyword(PRINTS, "print"), _outline(one["outline"])) for one in prints),
        _time(fields["added"]) if "added" in fields else None,
        "vouched" in fields,
    )


def _time(node: Node) -> str:
    try:
        datetime.fromisoformat(node.text())
    except ValueError:
        raise node.error("expected a date and time", de="erwartet: Datum und Uhrzeit") from None
    return node.text()


def outline_of(numbers: list[float]) -> Outline:
    return Outline(np.array(numbers[:2]), np.reshape(numbers[2:6], (2, 2)), numbers[6])


def _outline(node: Node) -> Outline:
    numbers = node.numbers(7)
    outline = outline_of(numbers)
    if outline.side < 0.5 or np.abs(numbers).max() > 1e5:
        raise node.error("not a piece's outline", de="kein Umriss eines Teils")
    return outline
