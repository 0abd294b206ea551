"""The roster and the past games, through the page's routes."""

import shutil
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest

from referee.errors import RefereeError
from referee.play.coaching.coach import exercise_of
from referee.play.store import history, roster
from referee.play.store.album import games_folder
from referee.play.store.log import LOG_NAME
from referee.web.app import create_app
from referee.web.exchange import Home
from referee.web.guard import Access
from referee.web.shelf import Shelf
from referee.web.station import Station
from tests.live.tabletop import ANNA, BEN, Sitting

STORED = Path(__file__).parents[1] / "stored"


class Page:
    def __init__(self, home):
        self.station, self.shelf = Station("none"), Shelf(home)
        self.client = create_app(Home(self.shelf, self.station, Access(), "en")).test_client()

    def get(self, path):
        return self.client.get(f"/api/{path}").json

    def post(self, path, **body):
        return self.client.post(f"/api/{path}", json=body).json

    def add(self, *names):
        return [self.post("players/save", name=name) for name in names]

    def play(self, players):
        """A game in which the first of them wins a round."""
        self.post(
            "play/start",
            players=[{"id": one["id"], "hour": hour} for one, hour in zip(players, (6, 12, 9), strict=False)],
        )
        game = Sitting()
        game.session = self.station.session
        return game.throw().slap(2, ANNA)

    def close(self):
        self.station.end_game()


@pytest.fixture
def page(home):
    with closing(Page(home)) as opened:
        yield opened


def test_a_namesake_and_a_taken_animal_are_refused_and_change_nothing(page):
    jorg, mia = page.add("Jörg", "\u200eMia\u00a0Lu ")
    assert "Jörg already" in page.post("players/save", name="jo\u0308rg", animal="owl")["error"]
    assert "Jörg's animal" in page.post("players/save", id=mia["id"], animal=jorg["animal"])["error"]
    assert (page.get("players")["players"], mia["name"]) == ([jorg, mia], "Mia Lu")
    assert page.post("players/save", animal="owl")["name"] == "Owl"


def test_a_renamed_child_keeps_every_game_and_a_new_one_of_the_old_name_gets_none(page):
    anna, ben = page.add("Anna", "Ben")
    Sitting().throw().slap(2, ANNA).session.close()  # from the command line, which knows names only
    folder = page.play([anna, ben]).session.log.folder
    page.close()
    page.post("players/save", id=anna["id"], name="Anne")
    assert roster.current("anna").name == "Anne"
    page.add("Anna")
    assert [page.post("players/progress", name=name)["tiles"] for name in ("Anne", "Anna")] == [[1, 1], []]
    assert [(one["name"], one["score"]) for one in page.post("play/resume", game=folder.name)["players"]] == [
        ("Anne", 1),
        ("Ben", 0),
    ]


def test_a_deleted_child_leaves_the_table_and_does_not_come_back(page):
    players = page.add("Anna", "Ben", "Cem")
    page.play(players)
    page.post("players/delete", name="Cem")
    assert [one["name"] for one in page.get("play")["players"]] == ["Anna", "Ben"]
    page.post("players/delete", name="Ben")
    assert not page.get("play")["running"]
    assert "error" in page.post("play/start", players=players)
    assert [one.name for one in roster.members()] == ["Anna"]


def test_a_roster_of_version_1_opens_whole_and_its_children_get_animals_of_their_own(page, home):
    home.mkdir(exist_ok=True)
    shutil.copy(STORED / "version_2" / "roster.json", home)
    before = page.get("players")["players"]
    assert [(one["name"], one["animal"], one["stars"]) for one in before] == [("Mia", "owl", 1), ("Jörg", "lion", 0)]
    assert (roster.member("Mia").practice.is_answered, before[1]["head_start_s"]) == (True, 4)
    page.post("players/delete", name="Mia")
    assert page.get("players")["players"] == before[1:]


def test_with_a_data_folder_that_cannot_be_written_children_are_added_and_play(home):
    home.write_text("a file in its place")
    with closing(Page(home)) as page:
        page.play(page.add("Anna", "Ben"))
        game = page.get("play")
        assert ([one["score"] for one in game["players"]], "cannot save" in game["alerts"][0]) == ([1, 0], True)
        assert any("cannot save the players" in notice for notice in page.get("aside")["notices"])


def test_going_back_and_in_again_sets_no_best_time(page):
    page.add("Mia")
    for _ in range(2):
        page.post("practice/practice/begin", name="Mia")
    for best_s in (None, 0.9):
        sheet = roster.member("Mia").practice
        thief = -1 if (place := exercise_of(sheet).verdict.thief) is None else place
        answered = page.post("practice/practice/answer", name="Mia", number=sheet.number, place=thief, ms=900)
        assert (answered["sheet"]["is_right"], answered["player"]["best_s"]) == (True, best_s)
        page.post("practice/practice/next", name="Mia", number=sheet.number)


def test_every_game_is_listed_and_can_be_deleted_even_if_it_cannot_be_read(page, monkeypatch):
    game = Sitting().throw().slap(2, BEN)
    game.session.close()
    log = (game.session.log.folder / LOG_NAME).read_bytes()
    logs = {f"2020-01-01_00-00-{i:02}": log for i in range(60)}
    logs |= {
        "damaged": log[:200] + b"\0\n" + log[200:],
        "empty": b"",
        "newer": b'{"format": "referee-game", "version": 99}\n',
    }
    for name, content in logs.items():
        (games_folder() / name).mkdir()
        (games_folder() / name / LOG_NAME).write_bytes(content)
        (games_folder() / name / "round_001.jpg").write_bytes(b"a picture")
    listed = {one["id"]: one for one in page.get("rounds")["games"]}
    assert (len(listed), "newer referee" in listed["newer"]["trouble"]) == (64, True)
    assert page.get("rounds/2020-01-01_00-00-00")["told"][0]["winner"]["name"] == "Ben"
    for name in ("damaged", "empty", "newer"):
        page.post("games/delete", game=name)
        assert ("trouble" in listed[name], (games_folder() / name).exists()) == (True, False)

    def unread(folder):
        raise RefereeError("a log was played again")

    history._summary.cache_clear()  # as after a restart
    monkeypatch.setattr(history, "load_game", unread)
    assert [one for one in page.get("rounds")["games"] if "trouble" in one] == []


def test_a_game_is_resumed_and_explained_with_its_own_box_which_goes_with_the_last_game(page, kit_box, home):
    own = replace(kit_box, pieces=tuple(replace(one, jpeg=one.jpeg + b"ours") for one in kit_box.pieces[:5]))
    page.shelf.store(box_id := page.shelf.add("Ours"), own)
    folder = page.play(page.add("Anna", "Ben")).session.log.folder
    page.close()
    page.shelf.remove(box_id)
    pictured = [place["picture"] for place in page.get(f"rounds/{folder.name}/1/walk")["dice"]]
    page.post("play/resume", game=folder.name)
    assert (page.station.session.setup.box.labels, pictured) == (own.labels, [None] * 3)
    page.close()
    page.post("games/delete", game=folder.name)
    assert list(home.glob("played_boxes/*")) == []
