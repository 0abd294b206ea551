"""Pieces in doubt in set-up and in a game. The reader is made to doubt a tile until the box has an addition."""

import threading
from dataclasses import replace

import pytest
from playwright.sync_api import expect
from werkzeug.serving import make_server

from referee import Ring, load_box
from referee.box.additions import additions
from referee.rules.pieces import Unknown
from referee.table import reader
from referee.web.app import create_app
from referee.web.exchange import Home
from referee.web.guard import Access
from referee.web.shelf import Shelf
from referee.web.station import Station
from tests.live.clips import throw_clip
from tests.web.browsing import looks_right, press


@pytest.fixture
def thief(truth):
    return Ring.parse(truth["thief.jpg"]["ring"]).places[truth["thief.jpg"]["thief"]]


@pytest.fixture
def address(home, samples, truth, tmp_path, monkeypatch, thief):
    at = truth["thief.jpg"]["centres"][truth["thief.jpg"]["thief"]]

    def read(picture, box, *more):
        reading = reader.read(picture, box, *more)
        if additions(box) or (index := reading.place_at(at)) is None:
            return reading
        return reading.with_place(index, replace(reading.ring[index], piece=Unknown(), guesses=(thief,)))

    for user in ("referee.tracking.memory", "referee.calibrate.grader"):
        monkeypatch.setattr(f"{user}.read", read)
    station = Station(str(throw_clip(samples / "thief.jpg", tmp_path / "throw.mp4")))
    server = make_server("127.0.0.1", 0, create_app(Home(Shelf(home), station, access := Access())), threaded=True)
    access.port = server.port
    threads = [threading.Thread(target=run) for run in (server.serve_forever, station.run)]
    for thread in threads:
        thread.start()
    yield f"http://127.0.0.1:{server.port}/"
    server.shutdown()
    station.stop()
    for thread in threads:
        thread.join()


def test_a_tile_that_is_confirmed_in_set_up_is_read_from_then_on(visit, address, thief):
    page = visit(f"{address}#table")
    press(page, "Help me read")
    expect(page.locator(".doubt")).to_have_count(1)
    looks_right(page, "set-up-doubts")
    press(page, "Yes, that is right")
    expect(page.locator(".doubt")).to_have_count(0)
    assert [piece.label for piece in additions(load_box())] == [thief]


def test_a_tile_that_is_confirmed_in_a_round_settles_it_and_a_turned_die_teaches_nothing(visit, address, thief):
    page = visit(address)
    page.request.post(f"{address}api/play/start", data={"players": [{"name": "Anna"}, {"name": "Ben"}]})
    page.goto(f"{address}#play")
    page.locator("[data-player=Ben] .call").click()
    expect(page.locator(".banner")).to_contain_text("Ben has called")
    looks_right(page, "game-doubts")
    press(page, "Help me read")
    press(page, "Yes, that is right")
    expect(page.locator(".banner")).to_contain_text("Ben sits this round out")
    expect(page.locator(".doubt")).to_have_count(0)
    page.locator(".dice .piece").nth(1).click()
    expect(page.locator("dialog img.seen")).to_be_visible()
    with page.expect_response("**/do/correct*"):
        page.locator("dialog .piece").first.click()
    assert [piece.label.kind for piece in additions(load_box())] == [thief.kind]
