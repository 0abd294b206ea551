"""A microphone's samples on their way to the loop, with a clock that the test turns, and from Chromium."""

import time
from contextlib import closing
from itertools import pairwise

import cv2
import numpy as np
import pytest
import soundfile
from playwright.sync_api import expect

from referee.web.app import create_app
from referee.web.exchange import Home
from referee.web.guard import Access
from referee.web.microphone import MOST_SOUND_BYTES, Microphone
from referee.web.shelf import Shelf
from referee.web.station import Station
from scripts.phone_driver import phone_filming, phone_playing
from tests.web.browsing import press
from tests.web.staged import StagedTable

RATE, CHUNK = 16_000, 800
MOUNT = """async () => {
  const { microphone } = await import("/static/microphone.js");
  document.querySelector("main").replaceChildren(microphone(new AbortController().signal));
}"""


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
    client = create_app(Home(Shelf(home), Station("none"), Access())).test_client()
    assert client.post(f"/api/sound?{query}", data=bytes(size)).status_code == status


@pytest.fixture
def staged(home, monkeypatch):
    with closing(StagedTable(home, monkeypatch)) as table:
        yield table


def asked(page, url):
    page.goto(f"{url}#kit")
    page.locator("h1").wait_for()
    page.evaluate(MOUNT)
    return page.locator(".microphone")


def test_a_race_keeps_its_spacing_through_the_browser_and_a_second_page_stays_quiet(browser, staged, tmp_path):
    t = np.arange(48_000) / 48_000
    loudness = sum((t > at) * np.exp(-abs(t - at) / 0.012) for at in (0.3, 0.45))
    soundfile.write(tmp_path / "race.wav", 0.2 * loudness * np.random.default_rng(0).normal(size=len(t)), 48_000)
    video = cv2.VideoWriter(tmp_path / "race.avi", cv2.VideoWriter.fourcc(*"MJPG"), 10, (160, 120))
    for number in range(10):
        video.write(np.full((120, 160, 3), 200 if number == 3 else 100, np.uint8))
    video.release()
    with phone_playing(
        browser.browser_type, staged.url, tmp_path, tmp_path / "race.avi", tmp_path / "race.wav", still_s=0.2
    ) as phone:
        expect(phone.locator(".microphone")).to_have_text("I am listening")
        expect(asked(phone.context.browser.new_page(), staged.url)).to_have_text("The phone is listening.")
        thuds, deadline = staged.station.loop.thuds, time.monotonic() + 30
        while len(thuds) < 8 and time.monotonic() < deadline:
            time.sleep(0.1)
        gaps = np.diff([thud.t for thud in list(thuds)])
        assert staged.station.phone.is_streaming
    assert np.median(gaps[gaps < 0.3]) == pytest.approx(0.15, abs=0.003)


def test_a_refused_microphone_is_explained_and_not_asked_for_again(visit, staged):
    page = visit(staged.url)
    page.evaluate("""() => {
      window.asks = 0;
      navigator.mediaDevices.enumerateDevices = async () => [{ kind: "audioinput" }];
      navigator.mediaDevices.getUserMedia = async () => {
        asks += 1;
        throw new DOMException("", "NotAllowedError");
      };
    }""")
    control = asked(page, staged.url)
    press(page, "Yes, listen")
    expect(control).to_contain_text("I can do without it")
    for _ in range(2):
        page.wait_for_event("response", lambda answer: "/api/sound" in answer.url)
    assert page.evaluate("asks") == 1


def test_the_games_screen_asks_for_the_microphone_and_a_no_is_remembered(browser, staged, tmp_path):
    with phone_filming(browser.browser_type, tmp_path / "unused.mjpeg") as page:
        page.request.post(f"{staged.url}api/play/start", data={"players": [{"name": "Anna"}, {"name": "Ben"}]})
        staged.see()
        page.goto(f"{staged.url}#play")
        press(page, "No, thanks")
        page.reload()
        press(page, "Microphone off")
        expect(page.locator(".microphone")).to_have_text("I am listening")
