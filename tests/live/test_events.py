"""Other programs follow a game, and none of them holds it up."""

import json
import os
import re
import subprocess
import sys
import threading
from contextlib import ExitStack, closing
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import Request, urlopen

import pytest

import referee
from referee.play.events import EventFile
from referee.play.session import Notice
from referee.rules.moves import Adjust, Reveal, Shown
from referee.web.app import create_app
from referee.web.exchange import Home
from referee.web.guard import Access
from referee.web.server import MOST_STREAMS, Server
from referee.web.shelf import Shelf
from referee.web.station import Station
from scripts.page_driver import served
from tests.live.tabletop import ANNA, BEN, Sitting

MANUAL = (Path(__file__).parents[2] / "docs" / "events.md").read_text("utf-8")


def spoilers(game):
    return [(event["event"], event["spoiler"]) for event in game.events]


def test_the_roll_is_a_spoiler_until_the_round_is_decided():
    game = Sitting().throw().slap(1, ANNA).slap(2, BEN)
    assert spoilers(game) == [("roll", True), ("slap", False), ("slap", False), ("reveal", False)]
    assert (game.events[-1]["winner"], game.events[-1]["at"]) == ("Ben", game.events[0]["at"])
    assert spoilers(Sitting(reveal=Reveal.ALWAYS).throw().slap(2, BEN)) == [("roll", False), ("slap", False)]


def test_when_the_players_check_first_slaps_and_scores_are_spoilers_too():
    game = Sitting(reveal=Reveal.KEY).throw().slap(1, ANNA).slap(2, BEN).do(Adjust("Anna", 1)).do(Shown(1))
    assert [spoiler for _, spoiler in spoilers(game)] == [True, True, True, True, False]
    assert game.events[-1]["event"] == "reveal"


def test_the_lamp_of_the_manual_flashes(samples, tmp_path):
    asked = []

    class Lamp(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            self.send_response(200)
            self.end_headers()

    example = re.search(r"```python\n(.*?)```", MANUAL, re.DOTALL)[1]
    with HTTPServer(("127.0.0.1", 0), Lamp) as lamp:
        threading.Thread(target=lamp.serve_forever, daemon=True).start()
        address = f"http://127.0.0.1:{lamp.server_port}"
        subprocess.run([sys.executable, "-c", example, samples / "demo.mp4", address], check=True)
        lamp.shutdown()
    assert len(example.splitlines()) == 10
    assert ["G=255" in path for path in asked[::2]] == [False, True, True, True]
    assert set(asked[1::2]) == {"/win&T=0"}


def test_watch_yields_what_the_command_writes_and_does_not_wait_for_its_reader(samples, tmp_path, request):
    source, path = samples / "thief.jpg", tmp_path / "events.jsonl"
    request.getfixturevalue("referee")("watch", "--source", source, "--headless", "--events", path)
    assert list(referee.watch(source)) == [json.loads(line) for line in path.read_text().splitlines()]
    with closing(referee.watch(samples / "demo.mp4", players=["Anna@6", "Ben@10"], short=1)) as events:
        next(events)
        assert "game" in [thread.name for thread in threading.enumerate()]
    assert "game" not in [thread.name for thread in threading.enumerate()]


@pytest.mark.parametrize(
    ("options", "cause"),
    [({"players": "Anna@6"}, "2 to 6"), ({"short": 0}, "1 to 18"), ({"reveal": "x"}, "reveal"), ({}, "nothing.mp4")],
)
def test_watch_names_what_it_cannot_use(options, cause, tmp_path):
    with pytest.raises(referee.RefereeError, match=cause):
        next(referee.watch(tmp_path / "nothing.mp4", **options))


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no named pipes in its file system")
def test_a_pipe_that_is_not_read_and_then_closed_never_stops_the_game(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    game, troubles, reader = Sitting(), [], os.open(pipe, os.O_RDONLY | os.O_NONBLOCK)
    with closing(EventFile(pipe, troubles.append)) as file:
        file.begin(game.session)
        for i in range(2000):  # far more than a pipe holds
            game.do(t=20.0 * i).do(Notice("stumbled"))
        assert game.throw().slap(2, BEN).scores == (0, 1)
        os.close(reader)
    assert ["goes on without it" in str(trouble) for trouble in troubles] == [True]


def next_event(stream):
    return json.loads(next(line for line in stream if line.startswith(b"data: "))[6:])


def test_listeners_need_the_token_and_cannot_use_up_the_server(home):
    game, station = Sitting(), Station("none")
    app = create_app(Home(Shelf(home), station, Access(token="secret")))
    station.loop.play(game.session)
    with closing(Server(app, "127.0.0.1", 0)) as server, ExitStack() as held:

        def listen(path="events?token=secret", **headers):
            return held.enter_context(urlopen(Request(f"http://127.0.0.1:{server.port}/api/{path}", headers=headers)))

        def refusal(*args, **headers):
            with pytest.raises(HTTPError) as refused:
                listen(*args, **headers)
            return held.enter_context(refused.value).code

        assert (refusal("events"), refusal(Host="elsewhere.example")) == (403, 403)
        first, *_ = (listen() for _ in range(MOST_STREAMS - 1))
        game.throw().slap(2, BEN)
        assert [next_event(first) for _ in game.events] == game.events
        assert next_event(listen(**{"Last-Event-ID": "1"})) == game.events[1]
        assert (refusal(), listen("play?token=secret").status) == (503, 200)


def test_serve_writes_the_events_of_the_pages_game(home, tmp_path):
    with served(home, "--events", tmp_path / "events.jsonl") as url, urlopen(f"{url}api/events") as stream:
        urlopen(Request(f"{url}api/play/demo", method="POST")).close()
        heard = next_event(stream)
        next_event(stream)  # stopping the server may cut off the event that is being handed round
    written = [json.loads(line) for line in (tmp_path / "events.jsonl").read_text().splitlines()]
    assert (written[0], written[-1]["event"]) == (heard, "end")
