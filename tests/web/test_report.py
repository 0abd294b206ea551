"""The button "That was wrong"."""

import zipfile
from contextlib import closing

import numpy as np
import pytest
from playwright.sync_api import expect

from referee.play.reporting import round_file
from referee.sound.samples import Sound
from tests.web.browsing import HOSTILE, looks_right, press
from tests.web.playing import WRONG, begin, scores
from tests.web.staged import TRUTH, StagedTable


@pytest.fixture
def table(home, monkeypatch):
    with closing(StagedTable(home, monkeypatch)) as staged:
        yield staged


def save(page):
    with page.expect_download() as download:
        press(page, "Save the file")
    assert download.value.suggested_filename.endswith(round_file.SUFFIX)
    return download.value.path()


def test_a_round_is_shown_before_it_is_saved_and_its_sound_goes_in_only_if_ticked(visit, table):
    page = begin(visit, table)
    table.throw()
    table.slap("Ben", WRONG)
    for observer in table.station.loop.observers:
        observer.sound(Sound(table.t, np.ones(800, np.int16), 8000))
    table.slap("Cem")
    table.wait(1)
    table.throw()
    page.locator("[data-round='2']").wait_for()
    press(page, "That was wrong")
    expect(page.locator("dialog")).to_contain_text("once the round is decided")
    page.locator("dialog").get_by_role("button", name="Round 1").click()
    expect(page.locator("dialog")).to_contain_text("Cem gets a tile")
    page.locator("dialog .member", has_text="Ben").click()
    press(page, "Ben was wrongly put out")
    press(page, "Choose a tile")
    page.get_by_role("button", name=f"{WRONG + 1}: ").first.click()
    page.get_by_label("What happened?").fill(HOSTILE)
    path = save(page)
    said = round_file.load(path).facts.said
    assert said == round_file.Said("Ben", tuple(map(round, TRUTH["centres"][WRONG])), ("Ben",), HOSTILE)
    page.get_by_label("Add the sound").check()
    assert ["sound.wav" in zipfile.ZipFile(one).namelist() for one in (path, save(page))] == [False, True]
    looks_right(page, "report", lambda: page.locator(".actions button").last.click())
    scores(page, Ben=0, Cem=1)
