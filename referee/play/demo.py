"""The shipped clip, with the players who sit round it."""

from __future__ import annotations

import json

import numpy as np

from referee.assets import shipped
from referee.box.store import load_box
from referee.play.session import Setup
from referee.rules.players import Animal, Player
from referee.sources.video import VideoFile

PLAYERS = (Player("Anna", 6, Animal.LADYBIRD), Player("Ben", 10, Animal.FROG), Player("Cem", 2, Animal.LION))


def demo_source(paced: bool) -> VideoFile:
    return VideoFile(shipped("sample_images/demo.mp4"), paced)


def demo_setup(language: str | None) -> Setup:
    stack = json.loads(shipped("sample_images/truth.json").read_text())["demo.mp4"]["stack"]  # as if it were tapped
    return Setup(load_box(), language, PLAYERS, call_at=np.array(stack, float), keeps_log=False)
