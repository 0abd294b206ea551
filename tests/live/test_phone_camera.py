"""The phone's frames on their way to the loop, with a clock that the test turns."""

import numpy as np
import pytest

from referee import RefereeError
from referee.files.photos import jpeg
from referee.sources.frames import Cause, Frame
from referee.sources.phone import PhoneLink, Shot, packed, unpacked

SIZE = (160, 96)
GREY = jpeg(np.full((96, 160, 3), 120, np.uint8))


class Phone:
    def __init__(self, monkeypatch):
        monkeypatch.setattr("referee.sources.phone._FAULT_EVERY_S", 0.001)
        self.now = 0.0
        self.link = PhoneLink(lambda: self.now)
        self.items = iter(self.link.open())
        self.link.claim("a")

    def send(self, *times, picture=GREY, stream="a"):
        return self.link.offer(stream, [Shot(t, picture, SIZE) for t in times])

    def times(self, count):
        return np.array([next(self.items).t for _ in range(count)])


@pytest.fixture
def phone(monkeypatch):
    return Phone(monkeypatch)


def test_frames_keep_the_spacing_of_their_capture_however_they_arrive(phone):
    phone.send(50.0)
    first = phone.times(1)
    phone.now += 0.45
    phone.send(50.05, 50.1, 50.2)
    phone.send(50.05, 50.25)  # the first of these was given up on, and came after all
    assert phone.times(4) - first == pytest.approx([0.05, 0.1, 0.2, 0.25])


def test_more_pixels_are_asked_for_a_step_at_a_time_while_the_phone_gives_them(phone):
    def films(side, most=4000):
        phone.now += 5
        phone.link.offer("a", [Shot(phone.now, GREY, (side, 1000))], most)

    films(1920, most=1920)
    assert not phone.link.ask_for_more()
    films(1920)
    assert [(phone.link.ask_for_more(), phone.link.longest_px) for _ in range(2)] == [(True, 2560)] * 2
    films(1920)  # its camera did not follow
    assert not phone.link.ask_for_more()
    films(2560)
    assert (phone.link.ask_for_more(), phone.link.longest_px) == (True, 3200)
    films(3200)
    assert not phone.link.can_give_more
    phone.link.claim("b", by_force=True)
    assert phone.link.longest_px == 1920


def test_a_slow_computer_skips_frames_and_is_never_more_than_a_second_behind(phone):
    phone.send(0.0)
    first = phone.times(1)
    phone.send(*np.arange(1, 61) / 30)
    taken = []
    while not taken or taken[-1] < 2 - 1e-6:
        taken += list(phone.times(1) - first)
    assert taken[0] >= 1 - 1e-6
    assert len(taken) < 22
    assert np.diff(taken).max() < 0.11


def test_a_locked_or_lost_phone_is_named_and_time_goes_on_although_its_clock_stood_still(phone):
    phone.send(7.0)
    first = phone.times(1)[0]
    phone.link.pause("a")
    phone.now += 30
    assert next(phone.items).cause == Cause.PHONE_LOCKED
    phone.link.claim("a")
    phone.send(7.1)
    assert phone.times(1)[0] - first == pytest.approx(30, abs=0.01)
    phone.now += 3
    assert next(phone.items).cause == Cause.PHONE_GONE
    phone.link.claim("reloaded")
    phone.send(0.2, stream="reloaded")
    assert phone.times(1)[0] - first == pytest.approx(33, abs=0.01)


def test_a_second_phone_takes_over_only_when_asked_to(phone):
    assert not phone.link.claim("b")
    assert not phone.send(1.0, stream="b")
    assert phone.link.claim("b", by_force=True)
    assert not phone.send(1.0)


def test_a_smaller_jpeg_is_the_same_camera_and_a_damaged_one_is_skipped(phone):
    phone.send(1.0, picture=GREY[:300])
    phone.send(1.1, picture=jpeg(np.full((64, 106, 3), 120, np.uint8)))
    phone.send(1.2, picture=jpeg(np.zeros((96, 160, 3), np.uint8)))
    frame = next(phone.items)
    assert isinstance(frame, Frame)
    assert frame.picture.shape == (96, 160, 3)
    assert next(phone.items).cause == Cause.BLACK


@pytest.mark.parametrize(
    ("batch", "size"),
    [
        (b"short", SIZE),
        (packed([(1.0, b"no jpeg")]), SIZE),
        (packed([(1.0, b"")]), SIZE),
        (packed([(1.0, GREY)])[:-5], SIZE),
        (packed([(float("nan"), GREY)]), SIZE),
        (packed([(1.0, GREY)] * 100), SIZE),
        (packed([(1.0, GREY)]), (60_000, 60_000)),
        (packed([(1.0, jpeg(np.zeros((64, 5000, 3), np.uint8)))]), SIZE),
    ],
    ids=range(8),
)
def test_what_is_no_batch_of_frames_is_refused(batch, size):
    with pytest.raises(RefereeError):
        unpacked(batch, size)
