"""The set-up routes, with a photo for the camera and no browser."""

import threading
import time
from dataclasses import replace

import pytest

from referee.calibrate import grader
from referee.web.app import create_app
from referee.web.exchange import Home
from referee.web.guard import Access
from referee.web.shelf import Shelf
from referee.web.station import Station

PLAYERS = [{"name": "Anna", "hour": 6}, {"name": "Ben", "hour": 12}]


@pytest.fixture
def station(samples):
    running = Station(str(samples / "thief.jpg"))
    thread = threading.Thread(target=running.run)
    thread.start()
    yield running
    running.stop()
    thread.join()


@pytest.fixture
def client(home, station):
    return create_app(Home(Shelf(home), station, Access(), "en")).test_client()


@pytest.fixture
def prints_unseen(monkeypatch):
    monkeypatch.setattr(grader, "read", lambda *args, real=grader.read: replace(real(*args), hands={}))


def graded(client):
    for _ in range(600):
        if (view := client.get("/api/table/view").json)["grade"] != "wait":
            return view
        time.sleep(0.1)
    raise AssertionError("the view was never graded")


def test_unread_prints_are_asked_for_and_never_guessed(prints_unseen, client, station):
    assert graded(client)["grade"] == "ask"
    reading = station.grader.view.reading
    beside_red = station.draft.directions.sides(reading)["red"]["ccw"] / reading.size_wh
    client.post("/api/table/tap", json={"at": beside_red.tolist()})
    assert graded(client)["grade"] == "ask"
    assert client.post("/api/play/start", json={"players": PLAYERS}).json["running"]
    assert station.session.setup.directions.given == {"red": "ccw"}


def test_a_damaged_profile_is_kept_aside_and_named(home, client):
    home.mkdir(exist_ok=True)
    (home / "table.yaml").write_text("format: [")
    assert graded(client)["grade"] in ("good", "fair")
    assert "table.yaml" in client.get("/api/aside").json["notices"][0]
    assert [path.read_text() for path in home.glob("table.damaged*")] == ["format: ["]


def test_a_later_releases_profile_blocks_nothing_and_stays(home, client):
    home.mkdir(exist_ok=True)
    (home / "table.yaml").write_text(later := "format: referee-table\nversion: 99\n")
    graded(client)
    assert client.post("/api/play/start", json={"players": PLAYERS}).json["running"]
    assert (home / "table.yaml").read_text() == later
