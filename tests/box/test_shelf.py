"""The list of boxes outlasts damage, a full disk and a parent's slips."""

import pytest

from referee.box.box import Box
from referee.box.draft import Draft
from referee.errors import NewerFormat, RefereeError
from referee.web.app import create_app
from referee.web.exchange import Home
from referee.web.guard import Access
from referee.web.shelf import KIT, Shelf


@pytest.fixture
def shelf(home, kit_box):
    shelf = Shelf(home)
    for name in ("Oma", "Opa"):
        shelf.store(shelf.add(name), Box(kit_box.pieces[:3]))
    return shelf


def client_of(shelf):
    return create_app(Home(shelf, None, Access())).test_client()


@pytest.mark.parametrize(
    "content", [b"", b'{"version": 1, "nam', b"[]", b'{"version":1,"names":{"a":7},"chosen":[],"camera":null}', None]
)
def test_boxes_are_found_again_without_their_index(shelf, home, kit_box, content):
    shelf.rename(shelf.chosen, "Opas Spiel")
    shelf.keep_draft(draft := shelf.add("half"), Draft.of(Box(kit_box.pieces[:1])))
    (home / "shelf.json").unlink() if content is None else (home / "shelf.json").write_bytes(content)
    again = Shelf(home)
    assert (set(again.names), again.names[again.chosen], again.unfinished()) == (set(shelf.names), "Opas Spiel", draft)
    assert "Oma, Opas Spiel" in client_of(again).get("/api/boxes").json["notices"][0]
    assert [path.read_bytes() for path in home.glob("shelf.damaged*")] == [content] * (content is not None)
    assert Shelf(home).found_again == []


def test_an_index_of_a_later_release_is_left_alone(shelf, home):
    (home / "shelf.json").write_text('{"version": 99}')
    with pytest.raises(NewerFormat):
        Shelf(home)
    assert (home / "shelf.json").exists()


def test_a_full_disk_refuses_changes_to_the_list_but_no_choice(shelf, monkeypatch):
    def full(*_):
        raise RefereeError("no space left on device")

    monkeypatch.setattr("referee.web.shelf.write_bytes", full)
    client, box_id = client_of(shelf), shelf.chosen
    before = client.get("/api/boxes").json
    for path in (f"boxes/{box_id}/remove", f"boxes/{box_id}/rename", "boxes"):
        assert client.post(f"/api/{path}", json={"name": "new"}).status_code == 400
        assert client.get("/api/boxes").json == before
    after = client.post("/api/boxes/kit/choose").json
    assert (after["chosen"], "no space left" in after["notices"][0]) == (KIT, True)


@pytest.mark.parametrize("removed", [0, 1])
def test_bringing_a_box_back_leaves_the_choice_as_it_was_even_after_a_restart(shelf, home, removed):
    chosen, box_id = shelf.chosen, list(shelf.names)[removed]
    shelf.remove(box_id)
    assert shelf.chosen == (KIT if box_id == chosen else chosen)
    (again := Shelf(home)).restore(box_id)
    assert (again.chosen, len(again.box(box_id).pieces)) == (chosen, 3)


def test_beginning_again_takes_up_the_one_draft_and_a_photo_counts_once(shelf, lesson):
    client, photo = client_of(shelf), (lesson.parent / "photo_3.jpg").read_bytes()
    box_id = client.post("/api/boxes", json={"name": "Oma"}).json["id"]
    assert len(client.post(f"/api/drafts/{box_id}/photos?step=photos", data=photo).json["photos"]) == 1
    assert client.post("/api/boxes", json={"name": "Oma"}).json["id"] == box_id
    assert "already" in client.post(f"/api/drafts/{box_id}/photos?step=photos", data=photo).json["error"]
    assert (list(shelf.names.values()), len(shelf.draft(box_id).photos)) == (["Oma", "Opa", "Oma 2"], 1)


def test_a_pasted_name_is_taken_and_survives_export(shelf):
    client, box_id = client_of(shelf), shelf.chosen
    client.post(f"/api/boxes/{box_id}/rename", json={"name": "\u200eOmas\u00a0Spiel 🕵️\u200d♀️"})
    client.post("/api/boxes/import?name=a.refbox", data=client.get(f"/api/boxes/{box_id}/export").data)
    assert list(shelf.names.values())[1:] == ["Omas Spiel 🕵️\u200d♀️"] * 2
