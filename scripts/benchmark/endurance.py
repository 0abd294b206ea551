"""Memory over a long evening, with a clip played over and over: python -m scripts.benchmark endurance"""

from __future__ import annotations

import argparse
from contextlib import closing
from itertools import islice
from pathlib import Path

import numpy as np

from referee.box.store import load_box
from referee.play.commands import NewGame
from referee.play.loop import Loop
from referee.play.session import Session, Setup
from referee.process import prepare_process
from referee.rules.moves import Reveal
from referee.rules.players import parse_players
from referee.show.screen import Screen
from referee.sources.frames import Frame
from referee.sources.video import VideoFile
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
    session = Session(Setup(load_box(args.box), "en", players, reveal=Reveal.ALWAYS, has_screen=True))
    loop, screen, offset, sizes = Loop(session), Screen(), 0.0, []
    while offset < 60 * args.minutes:
        with closing(VideoFile(args.clip)) as video:
            for frame in islice(video, 0, None, _EVERY):
                loop.feed(Frame(offset + frame.t, frame.picture))
                screen.picture(session.view(), session.setup.box, frame.picture)
                sizes.append(megabytes(status_of(), NOW))
        offset += video.seconds
        session.apply(NewGame())
    loop.close()
    sixths = [round(float(np.mean(part))) for part in np.array_split(sizes, 6)]
    print(f"{offset / 60:.0f} minutes of play: {sixths} MB by sixths, {max(sizes):.0f} MB at most")


if __name__ == "__main__":
    main()
