"""The shipped clip, with the players who sit round it."""

from __future__ import annotations

from referee.assets import shipped
from referee.box.store import load_box
from referee.live.frames import VideoFile
from referee.live.seats import Player
from referee.live.session import Setup
from referee.show.wording import Wording

PLAYERS = (Player("Anna", 6), Player("Ben", 10), Player("Cem", 2))


def demo_source(paced: bool) -> VideoFile:
    return VideoFile(shipped("sample_images/demo.mp4"), paced)


def demo_setup(say: Wording) -> Setup:
    return Setup(load_box(), say, PLAYERS, keeps_log=False)
