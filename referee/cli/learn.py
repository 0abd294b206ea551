"""referee learn"""

from __future__ import annotations

from argparse import Namespace

from referee.box import teach
from referee.box.store import SHEET
from referee.cli.console import SUCCESS, Progress, tell
from referee.errors import RefereeError
from referee.show.wording import Wording


def learn(args: Namespace) -> int:
    if args.box is None:
        raise RefereeError("say where to store the box, with --box DIR")
    say, lesson = Wording(args.lang), teach.learn(args.labels, args.box, Progress("photos"))
    labels = [piece.label for piece in lesson.box.pieces]
    for remark in lesson.remarks:
        tell(f"{say('warning')}: {say.remark(remark, labels)}")
    tell(say("taught", count=len(labels), sheet=args.box / SHEET))
    return SUCCESS
