"""A game's folder: the append-only log, each round's pictures, and the lock of the referee that writes them."""

from __future__ import annotations

import logging
import os
import shutil
import tempfile
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

from filelock import FileLock, Timeout

from referee.arrays import Image
from referee.box.box import Box
from referee.errors import RefereeError
from referee.files.disk import MB, naming, read_bytes, write_bytes
from referee.files.photos import jpeg
from referee.judging.state import Entry, GameState
from referee.play.store import album
from referee.play.store.album import games_folder
from referee.play.store.log_format import entry_line, header_line, parse_log
from referee.play.store.roster import stamp
from referee.rules.moves import Settings
from referee.show.overlay import draw_ruling
from referee.show.replay import Clip
from referee.show.wording import Wording
from referee.table.ruling import Ruling

LOG_NAME, MOST_BYTES = "log.jsonl", 32 * MB  # a round takes about 6 kB
_OLD_LOG_NAME, _LOCK_NAME = "log.version_1.jsonl", "lock"
_log = logging.getLogger(__name__)


class GameLog:
    """A full disk does not stop play: lines wait in memory and are written once there is room."""

    def __init__(self, folder: Path, unwritten: bytes = b"") -> None:
        self.folder, self._unwritten, self._size = folder, unwritten, 0
        self.trouble: RefereeError | None = None
        self._lock = FileLock(folder / _LOCK_NAME, blocking=False, thread_local=False)  # a crash releases it
        self._painter = ThreadPoolExecutor(1, "freeze-frames")

    @classmethod
    def begin(cls, start: Settings) -> GameLog:
        """Nothing is written before the first move, so a game that never began hides no earlier one."""
        return cls(games_folder() / stamp(), header_line(start))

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
            if parsed.migrated is not None:
                write_bytes(path.with_name(_OLD_LOG_NAME), content)
                content = header_line(parsed.state.game.start) + b"".join(map(entry_line, parsed.migrated))
                write_bytes(path, content)
        except RefereeError:
            log.close()
            raise
        log._size = content.rfind(b"\n") + 1  # a crash may have left half a line; the next must not be glued to it
        return log, parsed.state

    def append(self, entries: Sequence[Entry]) -> None:
        if entries:
            self._unwritten += b"".join(map(entry_line, entries))
            self._flush()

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

    def _flush(self) -> None:
        def write() -> None:
            with naming(self.folder / LOG_NAME):
                self.folder.mkdir(parents=True, exist_ok=True)
                self._hold()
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
            written = (self.folder / LOG_NAME).read_bytes()[: self._size] if self._size else b""
            folder = Path(tempfile.mkdtemp(prefix="referee-game-"))
            write_bytes(folder / LOG_NAME, written + self._unwritten)
            self.trouble = RefereeError(
                f"{trouble}; the game was saved in {folder} instead",
                de=f"{trouble.worded('de')}; das Spiel liegt stattdessen in {folder}",
            )

        self._attempt(write)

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
    GameLog.resume(folder)[0].close()  # refuses a game that another referee is playing
    with naming(folder):
        shutil.rmtree(folder)


def saved_games() -> list[Path]:
    """Newest first."""
    return sorted((log.parent for log in games_folder().glob(f"*/{LOG_NAME}") if log.stat().st_size), reverse=True)


def latest_game() -> Path | None:
    return next(iter(saved_games()), None)


def load_game(folder: Path) -> GameState:
    """For looking at; `GameLog.resume` is for playing on."""
    return parse_log(read_bytes(_log_path(folder), MOST_BYTES), str(_log_path(folder))).state
