"""Whatever a player can read is there in both languages, and asks for no terminal."""

import mimetypes
import re

import pytest

from referee.web.app import _words, create_app
from referee.web.exchange import Home
from referee.web.guard import Access
from referee.web.shelf import Shelf
from referee.web.station import Station


@pytest.fixture
def client(home):
    return create_app(Home(Shelf(home), Station("none"), Access())).test_client()


def test_no_phrase_has_backticks_or_a_terminal_option():
    assert [key for key, pair in _words().items() if re.search(r"`|(^| )--[a-z]", " ".join(pair))] == []


def test_the_kit_and_ones_own_box_have_different_names():
    for language in (0, 1):
        assert _words()["view.default"][language] not in _words()["go.kit"][language] + _words()["kit.name"][language]


def test_a_bad_file_is_explained_in_german(client):
    for path, cause in (("disputes", "kein Bild"), ("boxes/import", "kein exportiertes Spiel")):
        assert cause in client.post(f"/api/{path}?lang=de&name=a", data=b"words").json["detail"]


def test_a_stray_address_shows_a_sentence_and_no_raw_data(client):
    answer = client.get("/api/boxes/gone/export?lang=de", headers={"Accept": "text/html"})
    assert (answer.mimetype, "<h1>Dieses Spiel gibt es nicht mehr" in answer.text) == ("text/html", True)


def test_scripts_keep_their_type_whatever_the_system_says(home):
    mimetypes.add_type("text/plain", ".js")
    with create_app(Home(Shelf(home), Station("none"), Access())).test_client().get("/static/main.js") as answer:
        assert answer.mimetype == "text/javascript"
