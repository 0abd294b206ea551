"""referee watch and referee demo"""

from __future__ import annotations

import json
import signal
from argparse import Namespace
from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path

import numpy as np

from referee.box.store import load_box
from referee.calibrate.directions import Directions
from referee.calibrate.profile import Profile, default_profile_path, load_profile
from referee.cli.console import SUCCESS, Progress, complain, tell
from referee.errors import RefereeError
from referee.files.disk import naming, refuse_overwriting
from referee.play.announcer import Announcement
from referee.play.demo import demo_setup, demo_source
from referee.play.loop import Loop
from referee.play.session import Session, Setup
from referee.play.store.log import latest_game
from referee.rules.moves import Reveal
from referee.rules.options import parse_hands, parse_point
from referee.rules.players import parse_players
from referee.show.recorder import Recorder
from referee.show.screen import Screen
from referee.show.wording import Wording
from referee.sources.frames import Source
from referee.sources.opening import open_when_allowed
from referee.sources.video import VideoFile
from referee.window.keys import press
from referee.window.window import Window, screen_problem


def watch(args: Namespace) -> int:
    box, profile = load_box(args.box), _profile(args)
    setup = Setup(
        box,
        args.lang,
        players=parse_players(args.players) if args.players else profile.players if profile else (),
        directions=Directions.of(parse_hands(args.hands or "", box.house_colours), profile.hands if profile else None),
        reveal=args.reveal and Reveal(args.reveal),
        target=args.short,
        first=args.first,
        profile=profile,
        call_at=np.array(parse_point(args.call_at)) if args.call_at else None,
        resume=_game_to_resume(args.resume),
    )
    name = args.source or (profile and profile.camera) or "0"
    refuse_overwriting(args.events, Path(name), args.table, args.record)
    refuse_overwriting(args.record, Path(name))
    say = Wording(args.lang)
    if not args.source:
        complain(say("opening_camera", name=name))
    source = open_when_allowed(name, not args.headless, lambda _: complain(say("camera.asking")))
    return _run(setup, source, args.headless, args.events, args.record)


def demo(args: Namespace) -> int:
    headless = args.headless or screen_problem() is not None
    record = args.record or (Path("referee-demo.mp4") if headless else None)
    setup = demo_setup(args.lang)
    status = _run(setup, demo_source(paced=not headless), headless, args.events, record)
    if record:
        tell(Wording(args.lang)("video_written", path=record))
    return status


def _profile(args: Namespace) -> Profile | None:
    """The stored profile is for the table's own camera, not for any file that is played."""
    if args.table:
        return load_profile(args.table)
    is_stored = not (args.source and Path(args.source).is_file()) and default_profile_path().exists()
    return load_profile(default_profile_path()) if is_stored else None


def _game_to_resume(given: str | None) -> Path | None:
    folder = None if given is None else Path(given) if given else latest_game()
    if given is not None and folder is None:
        raise RefereeError("there is no earlier game to resume", de="es gibt kein früheres Spiel zum Fortsetzen")
    return folder


def _run(setup: Setup, source: Source, headless: bool, events: Path | None, record: Path | None) -> int:
    setup.has_screen, say = not headless, Wording(setup.language)
    with ExitStack() as closing:
        closing.callback(source.close)
        window = None if headless else Window()
        recorder = Recorder(record, may_drop=source.is_live) if record else None
        journal = _Journal(events, say, speaks=headless)
        for part in (window, recorder, journal):
            if part:
                closing.callback(part.close)
        session = Session(setup)
        session.listeners.append(journal.add)
        loop = Loop(session)
        closing.callback(_finish, loop, session, say)
        journal.open()
        closing.callback(signal.signal, signal.SIGTERM, signal.signal(signal.SIGTERM, signal.default_int_handler))
        with suppress(KeyboardInterrupt):
            _show(loop, session, source, window, recorder)
    return SUCCESS


def _show(loop: Loop, session: Session, source: Source, window: Window | None, recorder: Recorder | None) -> None:
    screen, progress = Screen(with_keys=window is not None), Progress("s")
    loop.needs_every_frame = recorder is not None
    for item in loop.run(source):
        if isinstance(source, VideoFile) and window is None:
            progress(item.t, source.seconds)
        if not (window or recorder):
            continue
        view, live = session.view(), loop.frame.picture if loop.frame else None
        picture = screen.picture(view, session.setup.box, live, loop.replay.picture(item.t))
        if recorder and loop.frame:
            recorder.add(item.t, picture)
        if window:
            if (key := window.show(picture)) == "q":
                return
            press(key, window.clicks, view, session, loop.replay, screen)


def _finish(loop: Loop, session: Session, say: Wording) -> None:
    loop.close()
    if session.log and session.log.trouble:
        complain(session.log.trouble.worded(say.language))


class _Journal:
    """Events go to the file as they happen, and to the terminal in words."""

    def __init__(self, path: Path | None, say: Wording, speaks: bool) -> None:
        self._path, self._say, self._speaks = path, say, speaks
        self._files = ExitStack()
        self._write: Callable[[bytes], object] | None = None

    def open(self) -> None:
        if self._path:
            with naming(self._path):
                self._path.parent.mkdir(parents=True, exist_ok=True)
                self._write = self._files.enter_context(self._path.open("wb", buffering=0)).write

    def add(self, event: Announcement) -> None:
        if self._write:
            try:
                self._write(json.dumps(event).encode() + b"\n")
            except OSError as error:
                self._write = None
                complain(f"{self._path}: {error.strerror}; the game goes on without it")
        say = self._say
        match event:
            case {"event": "camera", "fault": fault}:
                complain(say(f"camera.{fault or 'back'}"))
            case {"event": "notice", "text": str(text)}:
                complain(text)
            case {"event": "end", "scores": dict(scores)} if scores:
                tell(", ".join(f"{name} {score}" for name, score in scores.items()))
            case {"event": "roll", "status": str(status), "t": t} if self._speaks:
                tell(f"{t:7.1f} s  {say('caught' if status == 'thief' else status)}")
            case {"event": "slap" | "call", "player": player, "correct": correct, "t": t} if self._speaks:
                verdict = say("too_close" if correct is None else "right" if correct else "wrong")
                tell(f"{t:7.1f} s    {player or '?'}: {verdict}")
            case {"event": "taken", "t": t} if self._speaks:
                tell(f"{t:7.1f} s    {say('taken')}")

    def close(self) -> None:
        self._files.close()
