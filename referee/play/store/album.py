"""The pictures kept with games: whether to keep them, how much room they get, and the films of slaps."""

from __future__ import annotations

import io
import zipfile
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from referee.assets import data_folder
from referee.errors import RefereeError
from referee.files.disk import MB, naming, read_bytes, write_bytes
from referee.files.versioned import Format
from referee.show.replay import Clip

MOST_BYTES = 300 * MB
_INDEX, _MOST_FILM_BYTES = "film.json", 20 * MB


@dataclass(frozen=True)
class _Choice:
    keep: bool


@dataclass(frozen=True)
class _Film:
    times_ms: tuple[int, ...]  # of play; each frame is the file `{time}.jpg`


_CHOICE, _FILM = Format("referee-pictures", 1, _Choice), Format("referee-film", 1, _Film)


def games_folder() -> Path:
    return data_folder() / "games"


def _choice_path() -> Path:
    return data_folder() / "pictures.json"


def is_kept() -> bool:
    """A choice that cannot be read counts as no: it was most likely made to switch them off."""
    try:
        return not _choice_path().exists() or _CHOICE.parse(read_bytes(_choice_path(), MB), _choice_path()).keep
    except RefereeError:
        return False


def set_kept(keep: bool) -> None:
    write_bytes(_choice_path(), _CHOICE.dump(_Choice(keep)))


def pictures(folders: Iterable[Path] | None = None) -> dict[Path, int]:
    """With their sizes, oldest first; of all games unless some are named."""
    sizes = {}
    for folder in sorted(games_folder().glob("*") if folders is None else folders):
        for path in sorted(folder.glob("round_*")):
            with suppress(OSError):  # another thread may just have deleted it
                sizes[path] = path.stat().st_size
    return sizes


def delete(paths: Iterable[Path]) -> None:
    for path in paths:
        with naming(path):
            path.unlink(missing_ok=True)


def keep(path: Path, content: bytes) -> None:
    """The oldest pictures make room."""
    sizes = pictures()
    excess = sum(sizes.values()) + len(content) - MOST_BYTES
    for old, size in sizes.items():
        if excess > 0:
            delete([old])
            excess -= size
    write_bytes(path, content)


def keep_film(folder: Path, number: int, clip: Clip) -> None:
    frames, packed = {round(1000 * t): content for t, content in clip}, io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr(_INDEX, _FILM.dump(_Film(tuple(frames))))
        for time_ms, content in frames.items():
            archive.writestr(f"{time_ms}.jpg", content)
    keep(folder / f"round_{number:03}_film_{min(frames)}-{max(frames)}.zip", packed.getvalue())


def film_frames(folder: Path, number: int) -> dict[int, Path]:
    """The times of a round's filmed frames in order, each with its file. A damaged film is left out."""
    frames: dict[int, Path] = {}
    for path in folder.glob(f"round_{number:03}_film_*.zip"):
        if index := _unpacked(path, _INDEX):
            with suppress(RefereeError):
                frames |= dict.fromkeys(_FILM.parse(index, path).times_ms, path)
    return dict(sorted(frames.items()))


def film_frame(folder: Path, number: int, time_ms: int) -> bytes | None:
    path = film_frames(folder, number).get(time_ms)
    return _unpacked(path, f"{time_ms}.jpg") if path else None


def _unpacked(path: Path, name: str) -> bytes | None:
    try:
        with zipfile.ZipFile(path) as archive, archive.open(name) as file:
            return file.read(_MOST_FILM_BYTES)
    except (OSError, KeyError, zipfile.BadZipFile):
        return None
