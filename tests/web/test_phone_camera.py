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


def test_a_phone_streams_a_whole_game_through_jitter_and_an_outage(browser, truth, tmp_path):
    take = Take(outage_s=5, jitter_ms=200, slow=int(os.environ.get("REFEREE_SLOW_MOTION", 2)))
    outcome = stream_game(browser.browser_type, tmp_path, take)
    assert outcome.scores == truth["demo.mp4"]["scores"]
    assert "The phone is not connected." in outcome.faults


@pytest.mark.skipif(not lan_addresses(), reason="the code is shown only on a machine that is in a network")
def test_a_button_shows_the_code_and_the_phone_is_followed_until_it_is_locked_out(
    browser, visit, home, samples, tmp_path
):
    clip, picture = tmp_path / "table.mjpeg", cv2.resize(cv2.imread(samples / "thief.jpg"), (1280, 720))
    clip.write_bytes(cv2.imencode(".jpg", picture)[1].tobytes() * 2)
    with served(home, "--source", tmp_path / "none") as url, phone_filming(browser.browser_type, clip) as phone:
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
        for page in (laptop, phone):
            expect(page.locator(".banner h2").first).to_contain_text("The view")
        if folder := os.environ.get("REFEREE_SCREENSHOTS"):
            phone.screenshot(path=f"{folder}/filming.png")
            laptop.screenshot(path=f"{folder}/filmed.png")
        phone.evaluate(HIDE, True)
        expect(laptop.locator(".banner h2").first).to_contain_text("The phone is locked")
        phone.evaluate(HIDE, False)
        expect(laptop.locator(".banner h2").first).to_contain_text("The view")
        laptop.goto(f"{url}#phone")
        press(laptop, "Lock phones out")
        # A frame that is already on its way is refused for its code, before the network closes.
        expect(phone.locator(".banner")).to_contain_text(re.compile("cannot reach|code is old"))
        press(laptop, "Let phones in")
        expect(phone.locator(".banner")).to_contain_text("Scan the new one")
