"""Memory over a long evening, with a clip played over and over: python -m scripts.benchmark endurance"""

from __future__ import annotations

import argparse
from contextlib import closing
from itertools import islice
from pathlib import Path

import numpy as np

from referee.box.store import load_box
from referee.play.screen import Screen
from referee.play.session import Session, Setup
from referee.process import prepare_process
from referee.rules.players import parse_players
from referee.show.wording import Wording
from referee.sources.frames import Frame, VideoFile
from scripts.benchmark.memory import NOW, megabytes, status_of

_EVERY = 3  # frames; an hour then takes minutes


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clip", type=Path)
    parser.add_argument("--box", type=Path)
    parser.add_argument("--minutes", type=float, default=60)
    args = parser.parse_args()
    prepare_process()
    players = parse_players("Anna@6,Ben@9,Cem@12,Dora@3")
    session = Session(Setup(load_box(args.box), Wording("en"), players, reveal="always", has_screen=True))
    screen, offset, sizes = Screen(), 0.0, []
    while offset < 60 * args.minutes:
        with closing(VideoFile(args.clip)) as video:
            for frame in islice(video, 0, None, _EVERY):
                session.update(Frame(offset + frame.t, frame.picture))
                screen.picture(session)
                sizes.append(megabytes(status_of(), NOW))
        offset += video.seconds
        if session.match.game.is_over:
            session.new_game()
    session.close()
    sixths = [round(float(np.mean(part))) for part in np.array_split(sizes, 6)]
    print(f"{offset / 60:.0f} minutes of play: {sixths} MB by sixths, {max(sizes):.0f} MB at most")


if __name__ == "__main__":
    main()
