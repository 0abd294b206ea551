"""A game without the page: what `referee watch` and `referee.watch` share, and the latter."""

from __future__ import annotations

import json
import os
import threading
from collections.abc import Callable, Generator, Mapping, Sequence
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Any

import numpy as np

from referee.box.box import Box
from referee.box.store import load_box
from referee.calibrate.directions import Directions
from referee.calibrate.profile import load_profile, stored_profile
from referee.errors import RefereeError
from referee.language import LANGUAGES
from referee.play.announcer import Announcement
from referee.play.loop import Loop
from referee.play.session import Session, Setup
from referee.play.store import played_boxes
from referee.play.store.log import latest_game, load_game
from referee.rules.moves import STACK, Reveal
from referee.rules.options import parse_hands, parse_point
from referee.rules.players import parse_players
from referee.rules.words import keyword
from referee.sound.samples import SoundFile
from referee.sources.frames import Cause, Source
from referee.sources.opening import open_when_allowed

LARGEST_STACK = 99
_POLL_S = 0.2  # Windows does not let Ctrl+C interrupt a wait with no limit


@dataclass(frozen=True)
class Plan:
    """A checked game, whose camera is not open yet."""

    setup: Setup
    source: str
    sound: Path | None

    def open(
        self, held: ExitStack, paced: bool, on_waiting: Callable[[Cause], object] = lambda _: None
    ) -> tuple[Source, SoundFile | None]:
        sound = held.enter_context(closing(SoundFile(self.sound))) if self.sound else None
        return held.enter_context(closing(open_when_allowed(self.source, paced, on_waiting))), sound


def plan(
    source: str | None,
    box: Box | Path | None,
    players: str | None,
    *,
    hands: str | None,
    table: Path | None,
    sound: Path | None,
    call_at: str | None,
    first: str | None,
    short: int | None,
    stack: int | None,
    reveal: str | None,
    resume: str | None,
    language: str | None,
) -> Plan:
    """From the options as the command line spells them."""
    is_file = bool(source and os.path.isfile(source))
    if sound and not is_file:
        raise RefereeError(
            "a sound file goes with a video file as the source",
            de="eine Tondatei gehört zu einer Videodatei als Quelle",
        )
    # The stored profile is for the table's own camera, not for any file that is played.
    profile = load_profile(table) if table else None if is_file else stored_profile()
    folder, played_with = _game_to_resume(resume), box if isinstance(box, Box) else load_box(box)
    if folder and box is None:
        played_with = played_boxes.box_of(load_game(folder), [played_with])
    setup = Setup(
        played_with,
        language and keyword(language, LANGUAGES, "language"),
        players=parse_players(players) if players else profile.players if profile else (),
        directions=Directions.of(
            parse_hands(hands or "", played_with.house_colours), profile.hands if profile else None
        ),
        reveal=Reveal(keyword(reveal, Reveal, "reveal mode")) if reveal else None,
        target=_count(short, "short", STACK),
        stack=_count(stack, "stack", LARGEST_STACK),
        first=first,
        profile=profile,
        call_at=np.array(parse_point(call_at)) if call_at else None,
        resume=folder,
    )
    return Plan(setup, source or (profile and profile.camera) or "0", sound)


def _count(given: int | None, name: str, most: int) -> int | None:
    if given is not None and given not in range(1, most + 1):
        raise RefereeError(
            f"{name}: expected a whole number from 1 to {most}", de=f"{name}: erwartet wird eine Zahl von 1 bis {most}"
        )
    return given


def _game_to_resume(given: str | None) -> Path | None:
    folder = None if given is None else Path(given) if given else latest_game()
    if given is not None and folder is None:
        raise RefereeError("there is no earlier game to resume", de="es gibt kein früheres Spiel zum Fortsetzen")
    return folder


def watch(
    source: str | int | Path,
    box: Box | str | Path | None = None,
    players: str | Sequence[str] | None = None,
    *,
    hands: str | Mapping[str, str] | None = None,
    table: str | Path | None = None,
    sound: str | Path | None = None,
    call_at: str | Sequence[float] | None = None,
    first: str | None = None,
    short: int | None = None,
    stack: int | None = None,
    reveal: str | None = None,
    resume: bool | str | Path = False,
    language: str | None = None,
    paced: bool = False,
) -> Generator[dict[str, Any], None, None]:
    """Referees a game, and yields the events of `referee watch --events`. The options are that command's.

    The game runs on a thread of its own, so taking time over an event delays nothing. It stops when the source ends
    or the generator is closed. A video file is taken as fast as possible, or with `paced` at its own speed.
    """
    planned = plan(
        os.path.expanduser(str(source)),
        box if isinstance(box, Box) else _path(box),
        _joined(players),
        hands=_joined([f"{house}={way}" for house, way in hands.items()] if isinstance(hands, Mapping) else hands),
        table=_path(table),
        sound=_path(sound),
        call_at=_joined(call_at),
        first=first,
        short=short,
        stack=stack,
        reveal=reveal,
        resume="" if resume is True else str(resume) if resume else None,
        language=language,
    )
    return _events(planned, paced)


def _path(given: str | Path | None) -> Path | None:
    return Path(given).expanduser() if given else None


def _joined(given: str | Sequence[object] | None) -> str | None:
    return given if given is None or isinstance(given, str) else ",".join(map(str, given))


def _events(planned: Plan, paced: bool) -> Generator[dict[str, Any], None, None]:
    news: SimpleQueue[Announcement | Exception] = SimpleQueue()
    is_unwanted = threading.Event()
    with ExitStack() as held:
        source, sound = planned.open(held, paced)  # on the caller's thread: macOS opens cameras only on the main one
        session = Session(planned.setup)
        session.listeners.append(news.put)

        def referee() -> None:
            try:
                with closing(Loop(session)) as loop:
                    for _ in loop.run(source, sound=sound):
                        if is_unwanted.is_set():
                            break
            except Exception as error:
                news.put(error)

        game = threading.Thread(target=referee, name="game", daemon=True)
        game.start()
        held.callback(game.join)
        held.callback(is_unwanted.set)
        while game.is_alive() or not news.empty():
            with suppress(Empty):
                if isinstance(event := news.get(timeout=_POLL_S), Exception):
                    raise event
                yield json.loads(json.dumps(event))  # plain lists and strings, as in the file
