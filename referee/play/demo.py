"""The shipped clip, with the players who sit round it."""

from __future__ import annotations

from referee.assets import shipped
from referee.box.store import load_box
from referee.play.session import Setup
from referee.rules.players import Player
from referee.show.wording import Wording
from referee.sources.frames import VideoFile

PLAYERS = (Player("Anna", 6), Player("Ben", 10), Player("Cem", 2))


def demo_source(paced: bool) -> VideoFile:
    return VideoFile(shipped("sample_images/demo.mp4"), paced)


def demo_setup(say: Wording) -> Setup:
    return Setup(load_box(), say, PLAYERS, keeps_log=False)
