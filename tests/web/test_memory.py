import gc
import weakref

import cv2
import pytest

from referee.play.session import Setup
from referee.sources.frames import Frame
from referee.web.station import Station


@pytest.fixture
def station(samples):
    return Station(str(samples / "demo.mp4"))


def test_an_ended_game_frees_its_frames_without_the_garbage_collector(station, kit_box, samples):
    station.begin_game(Setup(kit_box, "en"))
    picture = cv2.imread(str(samples / "thief.jpg"))
    gc.disable()
    try:
        for i in range(10):
            station.loop.feed(Frame(i / 30, picture))
        held = weakref.ref(picture)
        del picture
        assert held() is not None
        station.end_game()
        station.loop.feed(Frame(1, None))
        assert held() is None
    finally:
        gc.enable()


def test_grading_the_view_ends_with_a_new_game_and_can_begin_again(station, kit_box):
    station.survey(kit_box, box_is_theirs=True)
    station.begin_game(Setup(kit_box, "en"))
    assert station.grader is None
    station.survey(kit_box, box_is_theirs=True)
    assert station.grader is not None
    station.end_game()
