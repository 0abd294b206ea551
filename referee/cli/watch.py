"""referee watch and referee demo"""

from __future__ import annotations

import signal
from argparse import Namespace
from collections.abc import Iterable
from contextlib import ExitStack, closing, suppress
from functools import partial
from pathlib import Path

from referee.cli.console import SUCCESS, Progress, complain, tell
from referee.files.disk import refuse_overwriting
from referee.play.announcer import Announcement
from referee.play.demo import demo_setup, demo_source
from referee.play.events import EventFile
from referee.play.loop import Loop
from referee.play.session import Session, Setup
from referee.play.watching import plan
from referee.show.recorder import Recorder
from referee.show.screen import Screen
from referee.show.wording import Wording
from referee.sound.samples import SoundFile
from referee.sources.frames import Fault, Frame, Source
from referee.sources.video import VideoFile
from referee.window.keys import press
from referee.window.window import Window, screen_problem

_OPTIONS = ("hands", "table", "sound", "call_at", "first", "short", "stack", "reveal", "resume")


def watch(args: Namespace) -> int:
    options = {name: getattr(args, name) for name in _OPTIONS}
    planned, say = plan(args.source, args.box, args.players, language=args.lang, **options), Wording(args.lang)
    refuse_overwriting(args.events, Path(planned.source), args.table, args.sound, args.record)
    refuse_overwriting(args.record, Path(planned.source), args.table, args.sound)
    if not args.source:
        complain(say("opening_camera", name=planned.source))
    with ExitStack() as held:
        source, sound = planned.open(held, not args.headless, lambda _: complain(say("camera.asking")))
        _run(planned.setup, source, sound, args.headless, args.events, args.record)
    return SUCCESS


def demo(args: Namespace) -> int:
    headless = args.headless or screen_problem() is not None
    record = args.record or (Path("referee-demo.mp4") if headless else None)
    with closing(demo_source(paced=not headless)) as source:
        _run(demo_setup(args.lang), source, None, headless, args.events, record)
    if record:
        tell(Wording(args.lang)("video_written", path=record))
    return SUCCESS


def _run(
    setup: Setup, source: Source, sound: SoundFile | None, headless: bool, events: Path | None, record: Path | None
) -> None:
    setup.has_screen, say = not headless, Wording(setup.language)
    with ExitStack() as held:
        window = None if headless else held.enter_context(closing(Window()))
        recorder = held.enter_context(closing(Recorder(record, may_drop=source.is_live))) if record else None
        written = held.enter_context(ExitStack())  # closed after the game, whose last event is its end
        session = Session(setup)
        session.listeners.append(partial(_tell, say, headless))
        loop = Loop(session)
        held.callback(_finish, loop, session, say)
        if events:  # not before the game has been accepted, because this empties the file
            file = EventFile(events, lambda error: complain(error.worded(say.language)))
            written.enter_context(closing(file)).begin(session)
        held.callback(signal.signal, signal.SIGTERM, signal.signal(signal.SIGTERM, signal.default_int_handler))
        with suppress(KeyboardInterrupt):
            items = loop.run(source, sound=sound)
            _show(loop, session, items if window else _with_progress(items, source), window, recorder)


def _with_progress(items: Iterable[Frame | Fault], source: Source) -> Iterable[Frame | Fault]:
    progress = Progress("s")
    for item in items:
        if isinstance(source, VideoFile):
            progress(item.t, source.seconds)
        yield item


def _show(
    loop: Loop, session: Session, items: Iterable[Frame | Fault], window: Window | None, recorder: Recorder | None
) -> None:
    screen = Screen(with_keys=window is not None)
    loop.needs_every_frame = recorder is not None
    for item in items:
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


def _tell(say: Wording, tells_rounds: bool, event: Announcement) -> None:
    """The events in words, for the terminal."""
    match event:
        case {"event": "camera", "fault": fault}:
            complain(say(f"camera.{fault or 'back'}"))
        case {"event": "notice", "text": str(text)}:
            complain(text)
        case {"event": "end", "scores": dict(scores)} if scores:
            tell(", ".join(f"{name} {score}" for name, score in scores.items()))
        case {"event": "roll", "status": str(status), "t": t} if tells_rounds:
            tell(f"{t:7.1f} s  {say('caught' if status == 'thief' else status)}")
        case {"event": "slap" | "call", "player": player, "correct": correct, "t": t} if tells_rounds:
            verdict = say("too_close" if correct is None else "right" if correct else "wrong")
            tell(f"{t:7.1f} s    {player or '?'}: {verdict}")
        case {"event": "taken", "t": t, "player": player} if tells_rounds:
            tell(f"{t:7.1f} s    {say('scores', name=player) if player else say('taken')}")
