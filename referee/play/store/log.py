"""A game's folder: the append-only log, each round's pictures, and the lock of the referee that writes them."""

from __future__ import annotations

import logging
import os
import shutil
import tempfile
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from referee.arrays import Image
from referee.box.box import Box
from referee.errors import RefereeError
from referee.files.disk import MB, naming, read_bytes, write_bytes
from referee.files.photos import jpeg
from referee.judging.state import Entry, GameState
from referee.play.store import album, played_boxes
from referee.play.store.album import games_folder
from referee.play.store.log_format import VERSION, entry_line, header_line, log_of, parse_log
from referee.play.store.roster import stamp
from referee.rules.moves import Settings
from referee.show.overlay import draw_ruling
from referee.show.replay import Clip
from referee.show.wording import Wording
from referee.table.ruling import Ruling

LOG_NAME, MOST_BYTES = "log.jsonl", 32 * MB  # a round takes about 6 kB
_LOCK_NAME = "lock"
_log = logging.getLogger(__name__)


class GameLog:
    """A full disk does not stop play: lines wait in memory and are written once there is room."""

    def __init__(self, folder: Path, unwritten: bytes = b"") -> None:
        self.folder, self._unwritten, self._size = folder, unwritten, 0
        self.trouble: RefereeError | None = None
        self._replacements: dict[Path, bytes] = {}  # files that must be written before any further line
        self._box: Box | None = None  # of which no copy is kept yet
        self._lock = FileLock(folder / _LOCK_NAME, blocking=False, thread_local=False)  # a crash releases it
        self._painter = ThreadPoolExecutor(1, "freeze-frames")

    @classmethod
    def begin(cls, start: Settings, opening: Sequence[Entry] = ()) -> GameLog:
        """Nothing is written before the first move, so a game that never began hides no earlier one."""
        return cls(games_folder() / stamp(), header_line(start) + b"".join(map(entry_line, opening)))

    @classmethod
    def resume(cls, folder: Path) -> tuple[GameLog, GameState]:
        path = _log_path(folder)
        read_bytes(path, MOST_BYTES)  # what is no game gets no lock file
        log = cls(path.parent)
        with suppress(OSError):  # a disk that cannot be written is named at the first move
            log._hold()
        try:
            content = read_bytes(path, MOST_BYTES)
            parsed = parse_log(content, str(path))
        except RefereeError:
            log.close()
            raise
        if parsed.version < VERSION:
            old, content = content, log_of(parsed.state)
            log._replacements = {path.with_name(f"log.version_{parsed.version}.jsonl"): old, path: content}
            log._attempt(log._replace)
        log._size = content.rfind(b"\n") + 1  # a crash may have left half a line; the next must not be glued to it
        return log, parsed.state

    def append(self, entries: Sequence[Entry]) -> None:
        if entries:
            self._unwritten += b"".join(map(entry_line, entries))
            self._flush()
        if entries and self.trouble is None and (box := self._box):
            self._box = None
            self._painter.submit(self._attempt, lambda: played_boxes.keep(box))

    def keep_box(self, box: Box) -> None:
        """A copy is stored with the next move."""
        self._box = box

    def keep_round(self, number: int, ruling: Ruling, picture: Image, box: Box, say: Wording) -> None:
        """The frame as it was, and the frame with the verdict on it."""

        def paint() -> None:
            self._attempt(lambda: album.keep(round_photo(self.folder, number), jpeg(picture, 85)))
            drawn = jpeg(draw_ruling(picture, ruling, box, say), 75)
            self._attempt(lambda: album.keep(round_picture(self.folder, number), drawn))

        if self.trouble is None and album.is_kept():
            self._painter.submit(paint)

    def keep_film(self, number: int, clip: Clip) -> None:
        if self.trouble is None and clip and album.is_kept():
            self._painter.submit(self._attempt, lambda: album.keep_film(self.folder, number, clip))

    def close(self) -> None:
        self._painter.shutdown()
        if self.trouble:
            self._flush()
        if self.trouble and self._unwritten:
            self._rescue(self.trouble)
        self._lock.release(force=True)

    def _hold(self) -> None:
        try:
            if not self._lock.is_locked:
                self._lock.acquire()
        except Timeout:
            english = "another referee is playing this game; close that one first"
            german = "ein anderer Schiedsrichter leitet dieses Spiel; beende zuerst ihn"
            raise RefereeError(english, de=german) from None

    def _replace(self) -> None:
        for path, content in list(self._replacements.items()):
            write_bytes(path, content)
            del self._replacements[path]

    def _flush(self) -> None:
        def write() -> None:
            with naming(self.folder / LOG_NAME):
                self.folder.mkdir(parents=True, exist_ok=True)
                self._hold()
                self._replace()
                with (self.folder / LOG_NAME).open("ab", buffering=0) as file:
                    file.truncate(self._size)
                    rest = self._unwritten
                    while rest:
                        rest = rest[file.write(rest) :]
                    os.fsync(file.fileno())
            self._size, self._unwritten, self.trouble = self._size + len(self._unwritten), b"", None

        self._attempt(write)
        if self._unwritten and self._free_a_picture():
            self._attempt(write)

    def _free_a_picture(self) -> bool:
        """Scores matter more than pictures: give up a film, or a photo that the freeze frame can stand in for."""
        for spare in [*sorted(self.folder.glob("round_*.zip")), *sorted(self.folder.glob("round_*_photo.jpg"))][:1]:
            return self._attempt(spare.unlink)
        return False

    def _rescue(self, trouble: RefereeError) -> None:
        def write() -> None:
            path = self.folder / LOG_NAME
            written = self._replacements.get(path) or (path.read_bytes()[: self._size] if self._size else b"")
            folder = Path(tempfile.mkdtemp(prefix="referee-game-"))
            write_bytes(folder / LOG_NAME, written + self._unwritten)
            self.trouble = RefereeError(
                f"{trouble}; the game was saved in {folder} instead",
                de=f"{trouble.worded('de')}; das Spiel liegt stattdessen in {folder}",
            )

        if not self._attempt(write):
            self.trouble = trouble

    def _attempt(self, write: Callable[[], None]) -> bool:
        try:
            with naming(self.folder):
                write()
        except RefereeError as error:
            _log.warning("%s", error)
            self.trouble = error.with_traceback(None)
            return False
        return True


def _log_path(folder: Path) -> Path:
    return folder if folder.name == LOG_NAME else folder / LOG_NAME


def round_picture(folder: Path, number: int) -> Path:
    return folder / f"round_{number:03}.jpg"


def round_photo(folder: Path, number: int) -> Path:
    return folder / f"round_{number:03}_photo.jpg"


def delete_game(folder: Path) -> None:
    """Whether or not its log can be read, but not while another referee is playing it."""
    with suppress(OSError), closing(GameLog(folder)) as log:  # a full disk has no room for the lock
        log._hold()
    with naming(folder):
        shutil.rmtree(folder)


def game_folders() -> list[Path]:
    """Newest first, with those whose log is damaged or lost."""
    with suppress(OSError):
        return sorted((path for path in games_folder().iterdir() if path.is_dir()), reverse=True)
    return []


def saved_games() -> list[Path]:
    """Newest first."""
    return [folder for folder in game_folders() if _has_log(folder)]


def _has_log(folder: Path) -> bool:
    with suppress(OSError):
        return (folder / LOG_NAME).stat().st_size > 0
    return False


def latest_game() -> Path | None:
    return next(iter(saved_games()), None)


def load_game(folder: Path) -> GameState:
    """For looking at; `GameLog.resume` is for playing on."""
    return parse_log(read_bytes(_log_path(folder), MOST_BYTES), str(_log_path(folder))).state
