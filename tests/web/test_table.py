"""The guided way through its routes, with a rendered family at the table and no browser."""

import errno
import itertools
import threading
import time
from collections import deque

import cv2
import numpy as np
import pytest

from referee.box.box import Box
from referee.sound.thuds import Thud
from referee.sources.frames import Frame
from referee.tracking.seats import hours_apart
from referee.web import guide, guide_steps
from referee.web.app import create_app
from referee.web.exchange import Home
from referee.web.guard import Access
from referee.web.shelf import KIT, Shelf
from referee.web.station import Station
from scripts.evaluate.photos import held_out_edition
from scripts.family import Family, with_unseen_prints

_FPS, _PATIENCE_S = 14, 60


class Camera:
    """Plays what it is given at three times its speed, and then holds the last picture."""

    name, device_name, is_live, is_idle = "test", None, True, False

    def __init__(self, picture):
        self.waiting = deque([picture])

    def __iter__(self):
        for number in itertools.count():
            time.sleep(1 / (3 * _FPS))
            yield Frame(number / _FPS, self.waiting.popleft() if len(self.waiting) > 1 else self.waiting[0])

    def close(self):
        pass


class Way:
    def __init__(self, home, family):
        self.family, self.camera, self.station = family, Camera(family.picture()), Station("none")
        self.station.use_source(lambda: self.camera)
        self.shelf = Shelf(home)
        self.client = create_app(Home(self.shelf, self.station, Access(), "en")).test_client()

    def post(self, path, **body):
        return self.client.post(f"/api/{path}", json=body).json

    def until(self, query="", says="", **wanted):
        """The guide's state, once it has these values and this in its remark."""
        deadline = time.monotonic() + _PATIENCE_S
        while True:
            state = self.client.get(f"/api/table/guide?{query}").json
            if state.items() >= wanted.items() and says in state["remark"]:
                return state
            assert time.monotonic() < deadline, state
            time.sleep(0.03)

    def show(self, *pictures, query=""):
        self.camera.waiting.extend(pictures)
        while len(self.camera.waiting) > 1:
            self.until(query)
            time.sleep(0.03)
        return self.until(query)

    def open(self, step, *animals):
        """With the houses answered, and these players."""
        self.post("table/step", step="houses")
        self.until("hold", says="Look at")
        for colour, way in self.family.table.hands.items():
            self.post("table/house", colour=colour, way=way)
        for animal in animals:
            self.post("table/player", id=self.post("players/save", animal=animal)["id"], plays=True)
        self.post("table/step", step=step)

    def start(self):
        self.until(step="start")
        return self.post("play/start", **self.post("table/ready")["game"])


@pytest.fixture(scope="module")
def family(kit):
    return Family(np.random.default_rng(5), with_unseen_prints(kit), 30)


@pytest.fixture
def way(home, family, monkeypatch):
    monkeypatch.setattr(guide, "_SHOWN_S", dict.fromkeys(guide.STEPS, 0.0))
    opened = Way(home, family)
    thread = threading.Thread(target=opened.station.run)
    thread.start()
    yield opened
    opened.station.stop()
    thread.join()


def test_each_unread_house_must_be_answered_and_is_asked_again_once_it_has_moved(way):
    way.post("table/step", step="houses")
    assert [house["way"] for house in way.until(says="Look at")["houses"]] == [None] * 3
    way.post("table/house", colour="red", way="ccw")
    assert "each house" in way.post("table/next", step="houses")["error"]
    way.post("table/house", colour="green", way="cw")
    blue = next(house for house in way.until()["houses"] if house["colour"] == "blue")
    way.post("table/tap", at=blue["sides"]["ccw"])
    answered = {house["colour"]: house["way"] for house in way.until("hold", is_done=True)["houses"]}
    assert answered == {"red": "ccw", "green": "cw", "blue": "ccw"}
    way.show(np.roll(way.family.picture(), 150, axis=1), query="hold")
    assert [house["way"] for house in way.until("hold", is_done=False)["houses"]] == [None] * 3


def test_the_game_gets_what_was_settled_and_only_one_device_starts_it(way):
    way.open("seats", "owl", "pig")
    way.post("table/rules", stack=17)
    way.post("table/tap", at=[0.5, 1])
    assert "sits there" in way.post("table/tap", at=[0.51, 0.99])["error"]
    way.post("table/tap", at=[1, 0.5])
    way.until(step="slap")
    for _ in range(2):
        way.post("table/next", step="slap")
    game = way.post("table/ready")["game"]
    assert way.post("table/ready")["game"] is None
    started = way.post("play/start", **game)
    assert [(one["name"], one["hour"]) for one in started["players"]] == [("Owl", 6), ("Pig", 3)]
    assert (started["stack"], way.station.session.directions.given) == (17, way.family.table.hands)
    assert way.until(says="I see the tiles")["step"] == "camera"  # the running game holds the next one up


def test_a_hand_counts_only_if_it_came_after_the_call_and_from_a_free_seat(way, monkeypatch):
    monkeypatch.setattr(guide_steps, "_PATIENCE_S", 0)
    family = way.family
    way.open("seats", "frog", "lion")
    way.until()
    way.show(*[family.picture()] * 5, *list(family.hand(4, 2.5))[:-14])
    way.until(asked="Lion")
    assert way.until(says="Frog, take your hand away")["asked"] == "Lion"
    way.post("table/step", step="seats")
    assert way.show(*[way.camera.waiting[0]] * 20)["asked"] == "Frog"  # the hand was there before the call
    for hour in (10, 6):
        way.show(*[family.picture()] * 12, *family.hand(hour, 1.8))
    seats = [one["hour"] for one in way.until(step="slap")["players"]]
    assert max(map(hours_apart, seats, (10, 6))) < 0.5
    way.post("table/next", step="slap")
    way.start()
    assert all(0.8 < way.station.session.setup.learned.palm_at(hour) < 2 for hour in seats)


def test_the_slap_test_says_whether_it_was_heard(way):
    way.open("slap", "frog", "lion")
    way.until()
    slap = [*[way.family.picture()] * 8, *way.family.slap(6, 4)]
    way.show(*slap, query="listening")
    way.until("listening", says="did not hear it", is_done=False)
    way.show(*slap, query="listening&hold")
    way.until("listening&hold", says="do not hear them", is_done=True)
    way.station.loop.thuds.append(Thud(way.station.guide.trial.slaps[-1].at + 0.2, 25.0))
    marked = way.until("listening&hold", says="saw that and heard it", is_done=True)["at"]
    slapped = way.family.bare.camera.project(np.array([(*way.family.table.places[4].xy, 0)]))[0]
    assert np.multiply(marked, (1920, 1080)) == pytest.approx(slapped, abs=10)


def test_the_slap_test_goes_on_when_no_hand_is_seen_to_land(way, monkeypatch):
    monkeypatch.setattr("referee.calibrate.trial_slaps._TOUCHED", 1.0)
    way.open("slap", "frog", "lion")
    way.until()
    for remark in ("not seen a slap", "see slaps poorly"):
        way.show(*[way.family.picture()] * 8, *way.family.slap(6, 4), query="hold")
        state = way.until("hold", says=remark)
    assert state["is_done"]


def grey(picture):
    return cv2.cvtColor(cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY), cv2.COLOR_GRAY2BGR)


def test_the_view_is_proven_part_by_part(way):
    table, picture = way.family.table, way.family.picture()
    way.post("table/step", step="ring")
    way.show(way.family.picture(table.places), query="hold")
    checks = way.until("hold", says="three dice")["checks"]
    assert checks == {"picture": True, "ring": True, "dice": False, "stack": False}
    way.show(grey(picture), query="hold")
    way.until("hold", says="no colour")
    way.show(picture, query="hold")
    way.post("table/tap", at=[0.9, 0.5])
    assert 28 < way.until("hold", is_done=True)["die_px"] < 40


def test_a_phone_is_asked_for_more_pixels_before_anyone_has_to_move_it(way, monkeypatch):
    monkeypatch.setattr("referee.calibrate.quality._SMALLEST_DIE_PX", 50)
    way.post("table/step", step="ring")
    way.until(says="dice are too small")
    monkeypatch.setattr(way.station, "uses_phone", True)
    monkeypatch.setattr(way.station.phone, "ask_for_more", lambda: True)
    way.until(says="sharper picture")


def test_the_tiles_pick_their_box_and_only_strange_ones_lead_to_teaching(way, kit_box):
    stranger = Family(np.random.default_rng(1), held_out_edition(1), 10)
    way.camera.waiting[0] = stranger.picture()
    way.until(step="box", teach=True)
    dice_alone = Box(tuple(piece for piece in kit_box.pieces if piece.label.kind == "die"))
    way.shelf.store(way.shelf.add("Dice"), dice_alone)
    way.until(teach=False)
    way.show(way.family.picture(), query="hold")
    way.until("hold", says="I know these tiles")
    assert way.shelf.chosen == KIT


def test_last_evenings_players_are_kept_unless_one_was_deleted(way):
    way.open("seats", "frog", "lion")
    for at in ([0.5, 1], [0.5, 0]):
        way.post("table/tap", at=at)
    way.until(step="slap")
    way.post("table/next", step="slap")
    frog = way.start()["players"][0]
    way.post("play/leave")
    way.post("players/save", id=frog["id"], name="Anna")
    way.open("players")
    assert [(one["name"], one["hour"]) for one in way.until(step="seats")["players"]] == [
        ("Anna", None),
        ("Lion", None),
    ]
    way.post("players/delete", name="Lion")
    assert [one["name"] for one in way.until(step="players")["players"]] == ["Anna"]


def test_a_damaged_profile_is_kept_aside_and_named(home, way):
    home.mkdir(exist_ok=True)
    (home / "table.yaml").write_text("format: [")
    assert way.until()["step"] == "camera"
    assert "table.yaml" in way.client.get("/api/aside").json["notices"][0]
    assert [path.read_text() for path in home.glob("table.damaged*")] == ["format: ["]


def test_a_later_releases_profile_blocks_nothing_and_stays(home, way):
    home.mkdir(exist_ok=True)
    (home / "table.yaml").write_text(later := "format: referee-table\nversion: 99\n")
    way.open("slap")
    assert way.start()["running"]
    assert (home / "table.yaml").read_text() == later


@pytest.mark.parametrize("cause", [errno.ENOSPC, errno.EROFS])
def test_a_data_folder_that_takes_nothing_blocks_no_set_up(way, monkeypatch, cause):
    def refuse(*args):
        raise OSError(cause, "refused")

    monkeypatch.setattr("os.fsync", refuse)
    way.open("slap", "frog", "lion")
    way.post("table/next", step="slap")
    started = way.start()
    assert (started["running"], len(started["players"])) == (True, 2)
