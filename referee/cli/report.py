"""referee report"""

from __future__ import annotations

import json
from argparse import Namespace
from contextlib import closing, nullcontext
from pathlib import Path

from referee.box.store import load_box
from referee.checking import check
from referee.cli.console import SUCCESS, UNSURE, tell
from referee.errors import RefereeError
from referee.files.disk import refuse_overwriting, write_bytes
from referee.play.reporting.replay import Event, replay_round
from referee.play.reporting.round_file import SUFFIX, is_round
from referee.reports import pack_report, replay_report
from referee.rules.options import parse_hands
from referee.rules.ring import Roll
from referee.show.recorder import Recorder
from referee.show.wording import Wording


def report(args: Namespace) -> int:
    say = Wording(args.lang)
    is_packed = args.photo and args.photo.suffix.lower() in (".zip", SUFFIX)
    if packed := args.replay or (args.photo if is_packed else None):
        if is_round(packed):
            return _replay_round(packed, args.events, args.out, say)
        replay = replay_report(packed)
        tell(f"{say.headline(replay.checked.verdict)} {say('report_agrees' if replay.passes else 'report_differs')}")
        return SUCCESS if replay.passes else UNSURE
    if args.photo is None:
        raise RefereeError(
            "name the photo that was misread, or a report with --replay",
            de="nenne das falsch gelesene Foto, oder mit --replay einen Bericht",
        )
    box, out = load_box(args.box), args.out or Path(f"referee-report-{args.photo.stem}.zip")
    hands = parse_hands(args.hands or "", box.house_colours)
    roll = Roll.parse(args.roll).spelled_like(box.house_colours, box.gem_colours) if args.roll else None
    refuse_overwriting(out, args.photo, args.box)
    write_bytes(out, pack_report(check(args.photo, box, hands, roll), box, hands, roll, args.expect, args.note))
    tell(say("report_written", path=out))
    return SUCCESS


def _replay_round(path: Path, events: Path | None, film: Path | None, say: Wording) -> int:
    refuse_overwriting(events, path)
    with closing(Recorder(film, may_drop=False)) if film else nullcontext() as recorder:
        replay = replay_round(path, recorder)
    if replay.facts.said.note:
        tell(f"{say('report.note')} {replay.facts.said.note}")
    for title, ruled in (("report.then", replay.recorded), ("report.now", replay.replayed)):
        tell(say(title))
        for line in [_in_words(event, say) for event in ruled] or [say("report.silent")]:
            tell(f"  {line}")
    tell(say("report.same" if replay.is_same else "report.other"))
    if replay.is_as_said is not None:
        tell(say("report.as_said" if replay.is_as_said else "report.not_as_said"))
    if events:
        write_bytes(events, "".join(f"{json.dumps(event)}\n" for event in replay.replayed).encode())
    return SUCCESS if replay.passes else UNSURE


def _in_words(event: Event, say: Wording) -> str:
    if event["event"] == "roll":
        told = say({"thief": "caught", "vanished": "vanished"}.get(str(event.get("status")), "unsure"))
    elif event["event"] == "question":
        told = say("report.question")
    else:
        verdict = "too_close" if event.get("correct") is None else "right" if event["correct"] else "wrong"
        told = say(f"report.{event['event']}", name=event.get("player") or say("someone")) + f" {say(verdict)}"
    return f"{event['t']:7.1f} s  {told}"
