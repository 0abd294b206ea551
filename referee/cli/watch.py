"""referee watch and referee demo"""

from __future__ import annotations

import json
import signal
from argparse import Namespace
from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path

from referee.box.store import load_box
from referee.calibrate.directions import Directions
from referee.calibrate.profile import Profile, default_profile_path, load_profile
from referee.cli.console import SUCCESS, Progress, complain, tell
from referee.errors import RefereeError
from referee.files.disk import naming, refuse_overwriting
from referee.play.demo import demo_setup, demo_source
from referee.play.log import latest_game
from referee.play.match import Event
from referee.play.screen import Screen
from referee.play.session import Session, Setup
from referee.rules.options import parse_hands
from referee.rules.players import parse_players
from referee.show.recorder import Recorder
from referee.show.wording import Wording
from referee.sources.camera import Camera, open_source
from referee.sources.frames import Source, VideoFile
from referee.window.window import Window, press, screen_problem


def watch(args: Namespace) -> int:
    box, profile = load_box(args.box), _profile(args)
    setup = Setup(
        box,
        Wording(args.lang),
        players=parse_players(args.players) if args.players else profile.players if profile else (),
        directions=Directions.of(parse_hands(args.hands or "", box.house_colours), profile.hands if profile else None),
        reveal=args.reveal,
        target=args.short,
        first=args.first,
        profile=profile,
        resume=_game_to_resume(args.resume),
    )
    name = args.source or (profile and profile.camera) or "0"
    refuse_overwriting(args.events, Path(name), args.table, args.record)
    refuse_overwriting(args.record, Path(name))
    if not args.source:
        complain(setup.say("opening_camera", name=name))
    return _run(setup, open_source(name, paced=not args.headless), args.headless, args.events, args.record)


def demo(args: Namespace) -> int:
    headless = args.headless or screen_problem() is not None
    record = args.record or (Path("referee-demo.mp4") if headless else None)
    setup = demo_setup(Wording(args.lang))
    status = _run(setup, demo_source(paced=not headless), headless, args.events, record)
    if record:
        tell(setup.say("video_written", path=record))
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
        raise RefereeError("there is no earlier game to resume")
    return folder


def _run(setup: Setup, source: Source, headless: bool, events: Path | None, record: Path | None) -> int:
    setup.is_live, setup.has_screen = source.is_live, not headless
    setup.camera = source.name if isinstance(source, Camera) and source.is_device else None
    with ExitStack() as closing:
        closing.callback(source.close)
        window = None if headless else Window()
        recorder = Recorder(record, may_drop=source.is_live) if record else None
        journal = _Journal(events, setup.say, speaks=headless)
        for part in (window, recorder, journal):
            if part:
                closing.callback(part.close)
        session = Session(setup, journal.add)
        closing.callback(_finish, session)
        journal.open()
        closing.callback(signal.signal, signal.SIGTERM, signal.signal(signal.SIGTERM, signal.default_int_handler))
        with suppress(KeyboardInterrupt):
            _follow(session, source, window, recorder)
    return SUCCESS


def _follow(session: Session, source: Source, window: Window | None, recorder: Recorder | None) -> None:
    screen, progress = Screen(with_keys=window is not None), Progress("s")
    for item in source:
        session.update(item)
        source.is_idle = session.is_idle and recorder is None
        if isinstance(source, VideoFile) and window is None:
            progress(item.t, source.seconds)
        if window or recorder:
            picture = screen.picture(session)
        if recorder and session.frame:
            recorder.add(item.t, picture)
        if window:
            if (key := window.show(picture)) == "q":
                return
            while window.clicks:
                point = window.clicks.popleft()
                if session.to_ask:
                    session.turn_house(point)
            press(key, session, screen)


def _finish(session: Session) -> None:
    session.close()
    if (log := session.match.log) and log.trouble:
        complain(log.trouble)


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

    def add(self, event: Event) -> None:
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
