"""Journeys run in Chromium, against the real server and pipeline, with the demo clip as the camera."""

import pytest
from playwright.sync_api import expect

from scripts.page_driver import chromium, chromium_path, served
from tests.web.browsing import SIZES

expect.set_options(timeout=30_000)
LISTENER = """
window.spoken = [];
window.voices = ["en-GB", "de-DE"].map((lang) => ({ lang, localService: true }));
window.SpeechSynthesisUtterance = function (text) { this.text = text; };
speechSynthesis.getVoices = () => voices;
speechSynthesis.speak = (utterance) => {
  spoken.push(utterance.text);
  window.lastVoice = utterance.voice?.lang;
  setTimeout(() => utterance.onend?.(), 450 + 65 * utterance.text.length);
};
"""


@pytest.fixture(scope="session")
def browser():
    if not chromium_path():
        pytest.skip("the browser journeys need Chromium on the PATH")
    with chromium() as opened:
        yield opened


@pytest.fixture
def url(home, samples):
    with served(home, "--source", samples / "demo.mp4") as address:
        yield address


@pytest.fixture
def visit(browser):
    """Opens a tab. Any script error, dialog or request to another host fails the test."""
    faults, contexts = [], []

    def open_tab(address, size="laptop", locale="en-GB"):
        contexts.append(
            browser.new_context(
                viewport=SIZES[size],
                locale=locale,
                has_touch=size == "phone",
                is_mobile=size == "phone",
                ignore_https_errors=True,
            )
        )
        page = contexts[-1].new_page()
        page.add_init_script(LISTENER)
        page.on("pageerror", faults.append)
        page.on("dialog", faults.append)
        page.on("request", lambda request: "//127.0.0.1:" in request.url or faults.append(request.url))
        page.goto(address)
        return page

    yield open_tab
    for context in contexts:
        context.close()
    assert faults == []
