"""The real server and page at a table that is staged: one photo for the camera, and events in place of the tracker."""

import json
import threading
import time
from dataclasses import replace
from itertools import count

import cv2
import numpy as np
from flask import request
from werkzeug.serving import make_server

from referee import Ring
from referee.assets import shipped
from referee.imaging.outline import Outline
from referee.imaging.plane import Plane
from referee.judging.seats import seat_direction
from referee.rules.pieces import House, Unknown
from referee.sources.frames import Frame
from referee.table.reading import Observation, Reading
from referee.tracking.contacts import Contacts
from referee.tracking.events import Contact, DiceRested, FrameSeen, TableRead
from referee.vision.form import Form
from referee.web.app import create_app
from referee.web.exchange import Home
from referee.web.guard import Access
from referee.web.shelf import Shelf
from referee.web.station import Station
from tests.live.tabletop import dice

TRUTH = json.loads(shipped("sample_images/truth.json").read_text())["thief.jpg"]
RING, ROLL, THIEF = Ring.parse(TRUTH["ring"]), ",".join(TRUTH["roll"].values()), TRUTH["thief"]
TILE_PX, FPS = 88, 10
_PICTURE_EVERY_S = 0.4  # the photo does not move, and the page would fetch it twenty times a second
_CONTACTS = count()


class _NoTracker:
    is_moving, people = True, None

    def __init__(self, box, is_live, dice, learned, stack_px):
        self.contacts = Contacts(learned)

    def update(self, frame, need):
        return [FrameSeen(frame.t)]

    def use(self, box=None):
        pass

    start_afresh = close = use


class StagedTable:
    """Time passes only when the test says so."""

    def __init__(self, home, monkeypatch):
        monkeypatch.setattr("referee.play.loop.TableTracker", _NoTracker)
        monkeypatch.setattr("referee.play.loop._Following._advice", lambda *args: [])
        self._home, self._access, self.t = home, Access(), 0.0
        self.picture = cv2.imread(str(shipped("sample_images/thief.jpg")))
        self._open()

    def _open(self):
        self.station = Station("none")
        app = create_app(Home(Shelf(self._home), self.station, self._access))
        app.before_request(lambda: time.sleep(_PICTURE_EVERY_S * request.path.endswith("/picture")))
        self._server = make_server("127.0.0.1", self._access.port, app, threaded=True)
        self._access.port, self.t = self._server.port, 0.0
        self.url = f"http://127.0.0.1:{self._server.port}/"
        threading.Thread(target=self._server.serve_forever, args=(0.02,)).start()

    def close(self):
        self._server.shutdown()
        self._server.server_close()
        self.station.end_game()

    def restart(self, page):
        """With nothing kept but the data folder. The page is opened anew where it was."""
        address = page.url
        page.goto("about:blank")
        self.close()
        self._open()
        page.goto(address)

    def reading(self, roll=ROLL, ring=RING):
        places = tuple(
            Observation(
                piece,
                Outline(np.array(at, float), np.eye(2) * TILE_PX / 2),
                Form.HOUSE if isinstance(piece, House) else Form.GAP if piece.kind == "unknown" else Form.TILE,
            )
            for piece, at in zip(ring.places, TRUTH["centres"], strict=True)
        )
        plane = Plane(np.diag([1 / TILE_PX, 1 / TILE_PX, 1]), np.array([960.0, 540]))
        lying = tuple(replace(die, outline=Outline(np.full(2, -99.0), np.eye(2))) for die in dice(roll))
        return Reading((1920, 1080), places, lying, hands=dict(ring.hands), plane=plane)

    def show(self, *events, seconds=1 / FPS):
        self.station._reopen.clear()  # no source is ever opened
        self.t += seconds
        loop = self.station.loop
        loop.feed(Frame(self.t, self.picture))
        assert loop.session.t == self.t, "the loop stumbled over the frame"
        loop.session.apply(*events)

    def see(self, **table):
        self.show(TableRead(self.t, self.reading(**table), self.picture))

    def throw(self, **table):
        reading = self.reading(**table)
        self.show(DiceRested(self.t, reading, self.picture), TableRead(self.t, reading, self.picture))

    def touch(self, name, place):
        hour = next(player.hour for player in self.station.session.view().players if player.name == name)
        at, t, way = np.array(TRUTH["centres"][place], float), self.t + 1 / FPS, np.array(seat_direction(hour or 6))
        return Contact(next(_CONTACTS), t, 1.0, 1.0, at, at, way, hour, t, is_final=True, within_s=1 / FPS)

    def slap(self, name, place=THIEF):
        self.show(self.touch(name, place))

    def wait(self, seconds):
        self.show(seconds=seconds)

    def film(self, frames=6):
        for _ in range(frames):
            self.show()

    def take(self):
        """The thief's tile is gone, and nobody was seen near it."""
        whole = self.reading()
        bare = whole.with_place(THIEF, replace(whole.ring[THIEF], piece=Unknown(), form=Form.GAP))
        for _ in range(2):
            self.show(TableRead(self.t, bare, self.picture), seconds=0.2)
