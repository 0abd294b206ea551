"""referee solve"""

from __future__ import annotations

import json
from argparse import Namespace
from contextlib import suppress
from dataclasses import asdict, replace

from referee.cli.console import SUCCESS, UNSURE, tell
from referee.errors import RefereeError
from referee.rules import trail
from referee.rules.pieces import House
from referee.rules.ring import Ring, Roll, place_text
from referee.rules.words import known_name
from referee.show.wording import Wording


def solve(args: Namespace) -> int:
    ring, roll, say = Ring.parse(args.ring), Roll.parse(args.roll), Wording(args.lang)
    # A colour that the ring lacks is no mistake: the trail vanishes, or the house is covered.
    with suppress(RefereeError):
        roll = replace(roll, gem=known_name(roll.gem, ring.gem_colours(), "gem"))
    with suppress(RefereeError):
        roll = replace(
            roll, house=known_name(roll.house, [p.colour for p in ring.places if isinstance(p, House)], "house")
        )
    verdict = trail.solve(ring, roll)
    if args.json:
        reason = say.doubt(verdict.doubt) if verdict.doubt else None
        print(
            json.dumps(
                {
                    "status": verdict.status,
                    "thief": verdict.thief,
                    "reason": reason,
                    "roll": asdict(roll),
                    "trail": verdict.trail,
                    "problems": ring.problems(),
                }
            )
        )
    else:
        tell(say.headline(verdict))
        for _, line in say.story(ring, roll, verdict):
            tell(f"  {line}")
        for number, step in enumerate(verdict.steps):
            tell(f"  {number:>4}  [{step.place}] {place_text(ring.places[step.place])}")
    return UNSURE if verdict.status == "unsure" else SUCCESS
