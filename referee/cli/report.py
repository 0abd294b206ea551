"""referee report"""

from __future__ import annotations

from argparse import Namespace
from pathlib import Path

from referee.box.store import load_box
from referee.checking import check
from referee.cli.console import SUCCESS, UNSURE, tell
from referee.errors import RefereeError
from referee.files.disk import refuse_overwriting, write_bytes
from referee.reports import pack_report, replay_report
from referee.rules.options import parse_hands
from referee.rules.ring import Roll
from referee.show.wording import Wording


def report(args: Namespace) -> int:
    say = Wording(args.lang)
    if args.replay:
        replay = replay_report(args.replay)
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
