"""The shipped clip, with the players who sit round it."""

from __future__ import annotations

from referee.assets import shipped
from referee.box.store import load_box
from referee.play.session import Setup
from referee.rules.players import Animal, Player
from referee.sources.video import VideoFile

PLAYERS = (Player("Anna", 6, Animal.LADYBIRD), Player("Ben", 10, Animal.FROG), Player("Cem", 2, Animal.LION))


def demo_source(paced: bool) -> VideoFile:
    return VideoFile(shipped("sample_images/demo.mp4"), paced)


def demo_setup(language: str | None) -> Setup:
    return Setup(load_box(), language, PLAYERS, keeps_log=False)
