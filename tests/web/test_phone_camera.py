"""Chromium as the phone, with a clip as its camera. REFEREE_SLOW_MOTION gives a busy machine more time."""

import os
import re
from urllib.parse import urlsplit

import cv2
import pytest
from playwright.sync_api import expect

from referee.web.network import lan_addresses
from scripts.page_driver import served
from scripts.phone_driver import Take, phone_filming, stream_game
from tests.web.browsing import looks_right, press

HIDE = """(hidden) => {
  Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
  document.dispatchEvent(new Event("visibilitychange"));
}"""
KEEP_TRACKS = """
window.tracks = [];
navigator.audioSession = {};
const open = navigator.mediaDevices.getUserMedia.bind(navigator.mediaDevices);
navigator.mediaDevices.getUserMedia = (kinds) => open(kinds).then((media) => (tracks.push(...media.getAudioTracks()), media));
"""  # noqa: E501
# Only the slow part moves this clock on.
SLOW_UPLINK = """async (cause) => {
  const { uplink } = await import("/static/uplink.js");
  let [now, onFrame] = [0, null];
  const spend = (part) => (now += part === cause ? 900 : 0);
  performance.now = () => now;
  window.createImageBitmap = async () => null;
  window.Worker = class extends EventTarget {
    terminate() {}
    postMessage() {
      spend("slow_phone");
      setTimeout(() => this.dispatchEvent(new MessageEvent("message", { data: new Blob(["jpeg"]) })));
    }
  };
  window.fetch = async () => {
    spend("slow_transfer");
    return Response.json({ is_camera: true, need: "all", longest: 1920, backlog_s: cause === "slow_computer" ? 1 : 0 });
  };
  const video = { videoWidth: 1920, videoHeight: 1080, requestVideoFrameCallback: (next) => (onFrame = next) };
  return new Promise((resolve) => {
    const report = (state) => (state === "sending" ? onFrame((now += 200), {}) : resolve(state));
    uplink(video, "a", new AbortController().signal, report, {});
    onFrame(now, {});
  });
}"""


@pytest.fixture
def still_clip(samples, tmp_path):
    clip, picture = tmp_path / "table.mjpeg", cv2.resize(cv2.imread(samples / "thief.jpg"), (1280, 720))
    cv2.imwrite(clip.with_suffix(".jpg"), picture)
    clip.write_bytes(clip.with_suffix(".jpg").read_bytes() * 2)
    return clip


def test_a_phone_streams_a_whole_game_through_jitter_and_an_outage(browser, truth, tmp_path):
    take = Take(outage_s=5, jitter_ms=200, slow=int(os.environ.get("REFEREE_SLOW_MOTION", 2)))
    outcome = stream_game(browser.browser_type, tmp_path, take)
    assert outcome.scores == truth["demo.mp4"]["scores"]
    assert "The phone is not connected." in outcome.faults


@pytest.mark.skipif(not lan_addresses(), reason="the code is shown only on a machine that is in a network")
def test_a_button_shows_the_code_and_the_phone_is_followed_until_it_is_locked_out(browser, visit, home, still_clip):
    with served(home, "--source", home / "none") as url, phone_filming(browser.browser_type, still_clip) as phone:
        laptop = visit(f"{url}#table")
        press(laptop, "Where does the camera go?")
        expect(laptop.locator(".arrangement")).to_have_count(4)
        looks_right(laptop, "arrangements")
        press(laptop, "Close")
        press(laptop, "Phone as the camera")
        code = urlsplit(laptop.locator("dialog .qr").get_attribute("alt"))
        looks_right(laptop, "invitation")
        phone.goto(code._replace(netloc=f"127.0.0.1:{code.port}", fragment="camera").geturl())
        expect(laptop.locator("dialog")).to_have_count(0)
        expect(phone.locator(".banner h2")).to_contain_text("The view")
        if folder := os.environ.get("REFEREE_SCREENSHOTS"):
            phone.screenshot(path=f"{folder}/filming.png")
            laptop.screenshot(path=f"{folder}/filmed.png")
        phone.evaluate(HIDE, True)
        expect(laptop.locator("main")).to_contain_text("The phone is locked")
        phone.evaluate(HIDE, False)
        expect(laptop.locator("main")).not_to_contain_text("The phone is")
        laptop.goto(f"{url}#phone")
        press(laptop, "Lock phones out")
        # A frame that is already on its way is refused for its code, before the network closes.
        expect(phone.locator(".banner")).to_contain_text(re.compile("cannot reach|code is old"))
        press(laptop, "Let phones in")
        expect(phone.locator(".banner")).to_contain_text("Scan the new one")


@pytest.mark.skipif(not lan_addresses(), reason="the code is shown only on a machine that is in a network")
def test_the_firewall_is_named_until_a_phone_arrives_and_a_call_button_hears_that_it_is_locked_out(visit, home):
    with served(home, "--source", home / "none") as url:
        laptop = visit(f"{url}#phone")
        press(laptop, "As a call button")
        press(laptop, "Let phones in")
        expect(laptop.locator(".qr")).to_have_attribute("src", re.compile("for=button"))
        expect(laptop.locator(".invitation")).to_contain_text("whether Python may use the network")
        laptop.evaluate("const now = Date.now; Date.now = () => now() + 30_000; null")
        expect(laptop.locator(".stuck")).to_contain_text(re.compile("firewall", re.IGNORECASE))
        phone = visit(f"{laptop.request.get(f'{url}api/phone').json()['local_url']}#buzzer", "phone")
        expect(laptop.locator(".stuck")).to_have_count(0)
        phone.locator("h1").wait_for()
        phone.context.set_offline(True)
        expect(phone.locator("#alert")).to_contain_text("does not answer")
        press(laptop, "Lock phones out")
        press(laptop, "Let phones in")
        phone.context.set_offline(False)
        expect(phone.locator("#alert")).to_contain_text("scan the QR code")


def test_during_a_game_a_phone_asks_before_it_films_and_the_camera_comes_back(browser, visit, home, still_clip):
    photo = still_clip.with_suffix(".jpg")
    with served(home, "--source", photo) as url, phone_filming(browser.browser_type, still_clip) as phone:
        laptop = visit(url)
        laptop.request.post(f"{url}api/play/start", data={"players": [{"name": "Anna"}, {"name": "Ben"}]})
        code = laptop.request.post(f"{url}api/phone/network", data={"open": True}).json()["local_url"]
        laptop.goto(f"{url}#play")
        phone.goto(f"{code}#camera")
        expect(phone.locator(".banner")).to_contain_text("Should this phone take its place?")
        looks_right(phone, "asks")
        claim = laptop.request.post(f"{url}api/camera/claim", data={"stream": "other"}).json()
        assert claim == {"is_camera": False, "asks": True}
        press(phone, "Film with this phone")
        expect(phone.locator(".banner")).to_contain_text("This phone is filming")
        phone.evaluate(HIDE, True)
        expect(laptop.locator(".banner")).to_contain_text("The phone is locked")
        phone.evaluate(HIDE, False)
        expect(laptop.locator(".banner")).not_to_contain_text("The phone")
        with phone.expect_response("**/camera/release*"):
            press(phone, "Home")
        assert not laptop.request.get(f"{url}api/phone").json()["is_camera"]
        phone.go_back()
        press(phone, "Film with this phone")
        expect(phone.locator(".banner")).to_contain_text("This phone is filming")
        phone.evaluate(HIDE, True)
        press(laptop, "Back to the computer's camera")
        expect(laptop.locator(".banner")).not_to_contain_text("The phone")


def test_the_camera_asks_once_for_the_microphone_and_sends_it_raw(browser, home, still_clip):
    with served(home, "--source", home / "none") as url, phone_filming(browser.browser_type, still_clip) as phone:
        code = phone.request.post(f"{url}api/phone/network", data={"open": True}).json()["local_url"]
        phone.add_init_script(KEEP_TRACKS)
        phone.goto(f"{code}#camera")
        expect(phone.locator(".microphone")).to_contain_text("not stored")
        looks_right(phone, "microphone")
        assert phone.evaluate("tracks.length") == 0
        press(phone, "Yes, listen")
        expect(phone.locator(".microphone")).to_have_text("I am listening")
        phone.reload()
        phone.wait_for_event("response", lambda answer: "first=" in answer.url and answer.json()["is_listener"])
        settings = phone.evaluate("tracks.at(-1).getSettings()")
        assert not any(settings[name] for name in ("echoCancellation", "noiseSuppression", "autoGainControl"))
        assert phone.evaluate("navigator.audioSession.type") == "play-and-record"
        press(phone, "I am listening")
        assert phone.evaluate("[tracks.at(-1).readyState, navigator.audioSession.type]") == ["ended", "playback"]


@pytest.mark.parametrize("cause", ["slow_phone", "slow_transfer", "slow_computer"])
def test_what_is_slow_is_named_rightly(visit, home, cause):
    with served(home, "--source", home / "none") as url:
        assert visit(url).evaluate(SLOW_UPLINK, cause) == cause
