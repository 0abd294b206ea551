"""A photo of the table under a camera that moves."""

import cv2
import numpy as np
import pytest

from referee.imaging.pyramid import mapped
from referee.play.loop import Loop
from referee.play.session import Session, Setup
from referee.sources.frames import Frame
from referee.tracking.stabiliser import Stabiliser
from scripts.synth.play.stand import Stand

SIZE_WH, CORNERS = (960, 540), np.array([(200.0, 100), (760, 100), (200, 440), (760, 440)])


@pytest.fixture
def table(samples):
    return cv2.resize(cv2.imread(str(samples / "thief.jpg")), SIZE_WH, interpolation=cv2.INTER_AREA)


def moved(picture, view):
    return cv2.warpAffine(picture, view, picture.shape[1::-1], borderMode=cv2.BORDER_REFLECT)


@pytest.mark.parametrize(
    "stand",
    [Stand(sway=0.004), Stand(ringing=0.015), Stand(drift=0.03), Stand(zoom=0.15), Stand(knocked_at=1)],
    ids=["sway", "ringing", "drift", "zoom", "knock"],
)
def test_every_frame_is_registered_to_the_table(table, stand):
    stabiliser, errors = Stabiliser(), []
    for t in np.arange(0, 2.5, 1 / 15):
        view = stand.view_at(t, 2.5, [0.5], SIZE_WH)
        steadying = stabiliser.register(Frame(t, moved(table, view)), None, np.inf).steadying
        found = CORNERS if steadying.to_camera is None else mapped(steadying.to_camera, CORNERS)
        errors.append(np.abs(found - cv2.transform(CORNERS[None], view)[0]).max())
    assert (steadying.view, steadying.is_held, max(errors) < 1.5) == (1, True, True)


def test_a_still_camera_s_frames_are_left_alone_although_much_moves_on_the_table(table):
    stabiliser = Stabiliser()
    for i in range(12):
        picture = cv2.circle(table.copy(), (100 + 40 * i, 270), 150, (90, 130, 200), -1)
        assert stabiliser.register(Frame(i / 15, picture)).picture is picture


def shaken(picture, i):
    return moved(picture, cv2.getRotationMatrix2D((0, 0), 25 * np.sin(7.3 * i), 1.2 + 0.2 * np.sin(i)))


def greyed(picture, _):
    return cv2.cvtColor(cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY), cv2.COLOR_GRAY2BGR)


@pytest.mark.parametrize(
    ("spoil", "words"),
    [(shaken, "shakes"), (lambda picture, _: cv2.GaussianBlur(picture, (0, 0), 5), "blurred"), (greyed, "no colour")],
    ids=["shaky", "blurred", "colourless"],
)
def test_the_headline_says_why_a_picture_is_of_no_use_and_stops_when_it_recovers(table, kit_box, spoil, words):
    loop = Loop(Session(Setup(kit_box, "en", keeps_log=False)))
    for i in range(20):
        loop.feed(Frame(i / 8, spoil(table, i)))
    assert words in loop.session.view().headline
    for i in range(20, 52):
        loop.feed(Frame(i / 8, table))
    assert loop.session.view().mood != "fault"
