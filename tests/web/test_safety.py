import io
import re
import zipfile

import pytest

from referee.box.store import box_files, zipped
from referee.web.app import create_app
from referee.web.exchange import Home
from referee.web.guard import Access
from referee.web.shelf import Shelf
from referee.web.station import Station


@pytest.fixture
def client_for(home, samples):
    return lambda access: create_app(Home(Shelf(home), Station(str(samples / "demo.mp4")), access)).test_client()


@pytest.fixture
def client(client_for):
    return client_for(Access())


def test_with_lan_every_route_needs_the_token(client_for):
    client = client_for(Access(1, ("referee.test",), "secret"))
    for rule in client.application.url_map.iter_rules():
        path, method = re.sub("<.*?>", "1", rule.rule), "POST" if "POST" in rule.methods else "GET"
        assert [client.open(path + query, method=method).status_code for query in ("", "?token=wröng")] == [403, 403]
    assert client.get("/?token=secret").status_code == client.get("/api/boxes").status_code == 200


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "evil.test"},
        {"Host": "localhost.evil.test"},
        {"Origin": "http://evil.test"},
        {"Origin": "null"},
        {"Origin": "http://localhost:1"},
        {"Sec-Fetch-Site": "cross-site"},
    ],
)
def test_a_foreign_host_or_origin_is_refused(client, headers):
    assert client.get("/api/play/picture", headers=headers).status_code == 403
    assert client.post("/api/boxes", json={"name": "a"}, headers=headers).status_code == 403


def test_an_imported_box_cannot_write_elsewhere_or_run_code(client, kit_box, tmp_path):
    files = box_files(kit_box)
    assert (
        client.post("/api/boxes/import?name=../../up.zip", data=zipped(files | {"../../escaped": b"x"})).status_code
        == 200
    )
    tagged = f'!!python/object/apply:os.mkdir ["{tmp_path}/escaped"]'.encode()
    assert client.post("/api/boxes/import", data=zipped(files | {"box.yaml": tagged})).status_code == 400
    assert list(tmp_path.rglob("escaped")) == []
    assert [box["name"] for box in client.get("/api/boxes").json["boxes"]] == [None, "up"]


def test_uploads_have_limits(client):
    bomb = io.BytesIO()
    with zipfile.ZipFile(bomb, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("box.yaml", bytes(30_000_000))
    assert "limit of 4 MB" in client.post("/api/boxes/import", data=bomb.getvalue()).json["detail"]
    answer = client.post("/api/disputes?lang=de", data=b"x", environ_overrides={"CONTENT_LENGTH": "200000000"})
    assert (answer.status_code, answer.json["error"]) == (413, "Die Datei ist größer als 100 MB.")


@pytest.mark.parametrize(
    "body", [None, [], {"name": 3, "players": [3], "at": ["a", 1], "gems": [[]], "label": {"kind": []}}]
)
def test_odd_requests_get_a_message_and_no_crash(client, body):
    box_id = client.post("/api/boxes", json={"name": "a"}).json["id"]
    for rule in client.application.url_map.iter_rules():
        for filler in (box_id, "..") if "POST" in rule.methods and "remove" not in rule.rule else ():
            assert client.post(re.sub("<.*?>", filler, rule.rule), json=body).status_code < 500, rule
    client.post("/api/play/leave")
