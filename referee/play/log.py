"""The append-only log of a game, one JSON line per move, with a freeze frame for each round."""

from __future__ import annotations

import json
import os
import tempfile
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass
from datetime import datetime
from pathlib import Path
from typing import Any

from referee.arrays import Array
from referee.assets import data_folder
from referee.box.box import Box
from referee.errors import RefereeError
from referee.files.disk import MB, naming, read_bytes, write_bytes
from referee.files.photos import jpeg
from referee.rules.game import Adjust, Choice, Claim, End, Game, Move, Rejudge, Start, Throw, Undo, Void
from referee.rules.players import Player, checked
from referee.show.overlay import draw_ruling
from referee.show.wording import Wording
from referee.table.ruling import Ruling

FORMAT, VERSION = "referee-game", 1
LOG_NAME, MOST_BYTES = "log.jsonl", 4 * MB


@dataclass(frozen=True)
class SavedGame:
    folder: Path
    game: Game
    players: list[Player]


class GameLog:
    """A full disk does not stop play: lines wait in memory and are written once there is room."""

    def __init__(self, folder: Path, say: Wording, header: dict[str, object] | None = None) -> None:
        self.folder, self._say = folder, say
        self.trouble: str | None = None
        self._unwritten = _line(header) if header else b""
        self._painter = ThreadPoolExecutor(1, "freeze-frames")
        self._size = 0
        if header is None:
            # A crash may have left half a line; the next one must not be glued to it.
            self._size = read_bytes(folder / LOG_NAME, MOST_BYTES).rfind(b"\n") + 1

    @classmethod
    def begin(cls, start: Start, players: Sequence[Player], say: Wording) -> GameLog:
        """Nothing is written before the first move, so a game that never began hides no earlier one."""
        name = f"{datetime.now():%Y-%m-%d_%H-%M-%S_%f}"
        header = {"format": FORMAT, "version": VERSION, **asdict(start), "seats": {p.name: p.hour for p in players}}
        return cls(games_folder() / name, say, header)

    def append(self, move: Move) -> None:
        self._unwritten += _line({"move": type(move).__name__.lower(), **asdict(move)})
        self._flush()

    def round_picture(self, number: int) -> Path:
        return self.folder / f"round_{number:03}.jpg"

    def keep_round(self, number: int, ruling: Ruling, picture: Array, box: Box) -> None:
        """The frame as it was, and the frame with the verdict on it."""

        def paint() -> None:
            self._attempt(lambda: write_bytes(self.folder / f"round_{number:03}_photo.jpg", jpeg(picture, 85)))
            self._attempt(
                lambda: write_bytes(self.round_picture(number), jpeg(draw_ruling(picture, ruling, box, self._say), 75))
            )

        if self.trouble is None:
            self._painter.submit(paint)

    def close(self) -> None:
        self._painter.shutdown()
        if self.trouble:
            self._flush()
        if self.trouble and self._unwritten:
            self._rescue()

    def _flush(self) -> None:
        def write() -> None:
            with naming(self.folder / LOG_NAME):
                self.folder.mkdir(parents=True, exist_ok=True)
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
        """Scores matter more than pictures: give up one that the round's other picture can stand in for."""
        for spare in sorted(self.folder.glob("round_*_photo.jpg"))[:1]:
            return self._attempt(spare.unlink)
        return False

    def _rescue(self) -> None:
        def write() -> None:
            written = (self.folder / LOG_NAME).read_bytes()[: self._size] if self._size else b""
            folder = Path(tempfile.mkdtemp(prefix="referee-game-"))
            write_bytes(folder / LOG_NAME, written + self._unwritten)
            self.trouble = f"{self.trouble}; the game was saved in {folder} instead"

        self._attempt(write)

    def _attempt(self, write: Callable[[], None]) -> bool:
        try:
            write()
        except (RefereeError, OSError) as error:
            self.trouble = str(error)
            return False
        return True


def _line(content: dict[str, object]) -> bytes:
    return json.dumps(content).encode() + b"\n"


def games_folder() -> Path:
    return data_folder() / "games"


def latest_game() -> Path | None:
    logs = games_folder().glob(f"*/{LOG_NAME}")
    return max((log.parent for log in logs if log.stat().st_size), default=None)


def load_game(folder: Path) -> SavedGame:
    folder = folder.parent if folder.name == LOG_NAME else folder
    return SavedGame(folder, *parse_log(read_bytes(folder / LOG_NAME, MOST_BYTES), str(folder / LOG_NAME)))


def parse_log(content: bytes, source: str) -> tuple[Game, list[Player]]:
    """A last line that was cut off by a crash is left out."""
    number = 1
    try:
        header, *lines = content.split(b"\n")[:-1]
        game, players = _start(json.loads(header))
        for line in lines:
            number += 1
            if line.strip():
                game.play(_move(json.loads(line)))
    except RefereeError as error:
        raise RefereeError(f"{source}, line {number}: {error}") from None
    except (ValueError, KeyError, TypeError, RecursionError):
        raise RefereeError(f"{source}, line {number}: not part of a game log") from None
    return game, players


def _typed(entry: Any, key: str, *kinds: type | None) -> Any:
    value = entry[key]
    if (None if value is None else type(value)) not in kinds:
        raise TypeError(key)
    return value


def _start(header: Any) -> tuple[Game, list[Player]]:
    if header["format"] != FORMAT:
        raise TypeError("format")
    if _typed(header, "version", int) > VERSION:
        raise RefereeError(f"version {header['version']} needs a newer referee")
    names, seats = _typed(header, "players", list), _typed(header, "seats", dict)
    players = [Player(name, _typed(seats, name, int, float, None)) for name in names]
    start = Start(tuple(names), _typed(header, "target", int, None), _typed(header, "stack", int))
    return Game(start), checked(players) if players else []


def _claim(entry: Any) -> Claim:
    player, correct = _typed(entry, "player", str, None), _typed(entry, "correct", bool, None)
    return Claim(
        _typed(entry, "t", int, float), _typed(entry, "how", str), player, correct, _typed(entry, "may_win", bool)
    )


def _move(entry: Any) -> Move:
    match entry["move"]:
        case "throw":
            return Throw(_typed(entry, "t", int, float))
        case "claim":
            return _claim(entry)
        case "choice":
            return Choice(_typed(entry, "player", str, None), _typed(entry, "correct", bool))
        case "adjust":
            return Adjust(_typed(entry, "player", str), _typed(entry, "by", int))
        case "rejudge":
            return Rejudge()
    plain: dict[str, Move] = {"void": Void(), "end": End(), "undo": Undo()}
    return plain[entry["move"]]
