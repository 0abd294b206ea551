"""referee learn and referee additions"""

from __future__ import annotations

from argparse import Namespace

from referee.box import teach
from referee.box.additions import additions as additions_of
from referee.box.additions import without_additions
from referee.box.store import SHEET, load_box, picture_key, replace_box
from referee.cli.console import SUCCESS, Progress, tell
from referee.errors import RefereeError
from referee.rules.words import meaning
from referee.show.wording import Wording


def learn(args: Namespace) -> int:
    if args.box is None and not args.add:
        raise RefereeError("say where to store the box, with --box DIR", de="nenne mit --box den Ordner für das Spiel")
    say, lesson = (
        Wording(args.lang),
        (teach.add_labelled if args.add else teach.learn)(args.labels, args.box, Progress("photos")),
    )
    labels = [piece.label for piece in lesson.box.pieces]
    for remark in lesson.remarks:
        tell(f"{say('warning')}: {say.remark(remark, labels)}")
    tell(say("added", count=len(labels)) if args.add else say("taught", count=len(labels), sheet=args.box / SHEET))
    return SUCCESS


def additions(args: Namespace) -> int:
    say, box = Wording(args.lang), load_box(args.box)
    added = {picture_key(piece.jpeg): piece for piece in additions_of(box)}
    if not args.take_back:
        for key, piece in added.items():
            tell(
                f"{key}  {piece.added}  {say.piece(piece.label)}"
                + f"  ({say('not_counted')})" * (piece not in box.counted)
            )
        tell(say("additions", count=len(added)))
        return SUCCESS
    keys = set(added) if {"all", "alle"} & set(map(meaning, args.take_back)) else set(map(str.lower, args.take_back))
    if strange := sorted(keys - set(added)):
        raise RefereeError(
            f"{strange[0]}: not an addition of this box", de=f"{strange[0]}: keine Ergänzung dieses Spiels"
        )
    if keys:
        replace_box(without_additions(box, keys), args.box)
    tell(say("taken_back", count=len(keys)))
    return SUCCESS
