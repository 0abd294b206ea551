"""A microphone's samples on their way to the loop, with a clock that the test turns."""

from itertools import pairwise

import numpy as np
import pytest

from referee.web.app import create_app
from referee.web.exchange import Home
from referee.web.guard import Access
from referee.web.microphone import MOST_SOUND_BYTES, Microphone
from referee.web.shelf import Shelf

RATE, CHUNK = 16_000, 800


class Table:
    def __init__(self):
        self.now, self.heard = 100.0, []
        self.microphone = Microphone(self.heard.append, lambda: self.now)

    def send(self, number, late_s=0.0, name="a", is_camera=False):
        """The chunk of a recording that began at 100 s."""
        self.now = max(self.now, 100 + (number + 1) * CHUNK / RATE + late_s)
        return self.microphone.offer(name, is_camera, RATE, number * CHUNK, np.full(CHUNK, number, np.int16))


@pytest.fixture
def table():
    return Table()


def test_chunks_are_contiguous_and_timed_by_the_quickest_request(table):
    rng = np.random.default_rng(0)
    for number in range(400):
        table.send(number, 0.3 if number == 0 else 0.01 + rng.exponential(0.04))
    table.send(390)  # given up on, and came after all
    assert all(b.t == pytest.approx(a.until, abs=1e-9) for a, b in pairwise(table.heard))
    assert table.heard[-1].samples[0] == 399
    assert table.heard[-1].t == pytest.approx(100 + 399 * 0.05, abs=0.04)


def test_the_clock_is_set_again_when_the_recording_has_stood_still(table):
    for number in range(200):
        table.send(number, 0.0 if number < 50 else 1.0)
    assert table.heard[-1].until == pytest.approx(table.now)


def test_one_device_listens_and_the_camera_comes_first(table):
    assert [table.send(0), table.send(1, name="b"), table.send(2, name="c", is_camera=True)] == [True, False, True]
    assert (table.send(3), table.microphone.listener) == (False, "camera")
    table.now += 2
    assert (table.microphone.listener, table.send(60)) == (None, True)


def test_the_referees_own_sounds_are_marked_until_their_echo_has_died(table):
    for number in range(100):
        table.send(number)
        if number in (19, 39):
            table.microphone.sounding("laptop", 10 if number == 19 else 0)  # the speech ends sooner than was thought
    own = [sound.samples[0] for sound in table.heard if sound.is_own]
    assert (own[0], own[-1]) == pytest.approx((20, 46), abs=1)


@pytest.mark.parametrize(
    ("query", "size", "status"),
    [
        ("rate=16000&first=0", 1600, 200),
        ("rate=16000&first=0", 1601, 400),
        ("rate=16000&first=0", 0, 400),
        ("rate=1&first=0", 1600, 400),
        ("rate=16000&first=x", 1600, 400),
        ("rate=16000&first=0", MOST_SOUND_BYTES + 2, 413),
    ],
)
def test_the_route_has_limits(home, query, size, status):
    client = create_app(Home(Shelf(home), None, Access())).test_client()
    assert client.post(f"/api/sound?{query}", data=bytes(size)).status_code == status
