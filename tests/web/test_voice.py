"""Who speaks, with the browser's list of voices mocked."""

from contextlib import closing
from dataclasses import replace

import pytest
from playwright.sync_api import expect

from referee.sources.frames import Cause, Fault
from referee.tracking.events import DiceRested, TableRead
from referee.web.voice import Voice
from scripts.page_driver import served
from tests.web.browsing import looks_right, press
from tests.web.staged import RING, THIEF, StagedTable

SPEAK = """async ([text, listed]) => {
  window.voices = listed;
  return (await import("/static/sound.js")).speak(text);
}"""
ENGLISH, GERMAN = ({"lang": lang, "localService": True} for lang in ("en-US", "de_DE"))


@pytest.fixture
def table(home, monkeypatch):
    with closing(StagedTable(home, monkeypatch)) as staged:
        yield staged


def has_said(page, words):
    page.wait_for_function("(words) => spoken.some((text) => text.includes(words))", arg=words, polling=100)


def test_german_is_read_only_by_a_german_voice_that_runs_on_this_device(visit, table):
    page = visit(f"{table.url}#phone", locale="de-DE")
    page.locator("h1").wait_for()
    for voices in ([], [ENGLISH], [ENGLISH, GERMAN | {"localService": False}]):
        assert page.evaluate(SPEAK, ["Ja", voices]) is False
    assert page.evaluate("spoken") == []
    assert page.evaluate(SPEAK, ["Ja", [ENGLISH, GERMAN]]) is True
    assert page.evaluate("[spoken, lastVoice]") == [["Ja"], "de_DE"]


def test_with_no_voice_it_says_how_to_get_one_and_a_paired_phone_speaks(visit, home, tmp_path):
    with served(home, "--source", tmp_path / "none") as url:
        laptop = visit(url, locale="de-DE")
        laptop.evaluate("window.voices = []; location.hash = 'phone/voice'")
        expect(laptop.locator(".voice-test")).to_contain_text("Mir fehlt hier eine deutsche Stimme.")
        press(laptop, "Handys hereinlassen")
        expect(laptop.get_by_role("button", name="Handys aussperren")).to_be_enabled()
        looks_right(laptop, "voice")
        phone = visit(laptop.request.get(f"{url}api/phone").json()["local_url"], "phone")
        phone.locator("h1").click()
        expect(laptop.locator("[data-voice=phone]")).to_be_visible()
        has_said(phone, "?")
        assert not any(laptop.evaluate("spoken"))


def test_a_phone_that_has_left_is_not_counted_on():
    now = [0.0]
    voice = Voice(lambda: now[0])
    assert not voice.say("Hallo", "de")
    voice.next_for("a", ["de"], wait_s=0)
    assert voice.next_for("b", ["de"], wait_s=0) == {"is_speaker": False}
    assert (voice.say("Hello", "en"), voice.say("Hallo", "de")) == (False, True)
    assert voice.next_for("a", ["de"], wait_s=0)["text"] == "Hallo"
    now[0] += 5
    assert not voice.say("Hallo", "de")


def test_it_speaks_the_remedy_and_tells_the_server_that_it_sounds(visit, table):
    page = visit(table.url)
    page.request.post(f"{table.url}api/play/start", data={"players": [{"name": "Anna"}, {"name": "Ben"}]})
    table.see()
    with page.expect_request(lambda request: "/sound/own" in request.url and request.post_data_json["ms"] > 0):
        page.goto(f"{table.url}#play")
    table.station.loop.feed(Fault(table.t, Cause.BLACK))
    has_said(page, "Open the camera's cover")


def test_it_speaks_the_remedy_for_a_doubt_and_ends_a_headline_as_a_sentence(visit, table):
    page = visit(table.url)
    players = [{"name": "Anna", "hour": 6}, {"name": "Ben", "hour": 12}]
    page.request.post(f"{table.url}api/play/start", data={"players": players})
    table.see()
    page.goto(f"{table.url}#play")
    reading = replace(table.reading(), dice=table.reading().dice[1:])
    table.show(DiceRested(table.t, reading, table.picture), TableRead(table.t, reading, table.picture))
    has_said(page, "Put it in the picture")
    table.throw()
    table.slap("Anna", (THIEF + 1) % len(RING.places))
    has_said(page, "Wrong. Anna")
