import threading
from contextlib import contextmanager
from dataclasses import replace

import cv2
import numpy as np
from playwright.sync_api import expect
from werkzeug.serving import make_server

from referee import Ring, check, load_box
from referee.box.additions import additions
from referee.rules.pieces import House, Unknown
from referee.show.wording import Wording
from referee.table.ruling import rule
from referee.vision.form import Form
from referee.web.app import create_app
from referee.web.exchange import Home
from referee.web.guard import Access
from referee.web.shelf import Shelf
from scripts.page_driver import tap
from tests.web.browsing import looks_right, press


def test_settle_a_dispute(visit, url, samples, truth, tmp_path):
    want, page = truth["thief.jpg"], visit(f"{url}#dispute")
    looks_right(page, "dispute-start")
    thief, picture = want["centres"][want["thief"]], cv2.imread(str(samples / "thief.jpg"))
    die = next(seen for seen in check(samples / "thief.jpg").ruling.reading.dice if seen.piece.die == "gem")
    for at, radius in ((thief, 52), (die.at, 42)):
        cv2.circle(picture, at, radius, np.median(picture.reshape(-1, 3), axis=0).tolist(), -1)
    cv2.imwrite(str(tmp_path / "late.png"), picture)
    page.set_input_files("input[type=file]", tmp_path / "late.png")
    expect(page.locator(".banner")).to_contain_text("I cannot see the gem die")
    press(page, "gem die")
    page.locator("dialog").get_by_role("button", name=want["roll"]["gem"]).click()
    press(page, "Name this place")
    words = Wording("en").piece(Ring.parse(want["ring"]).places[want["thief"]])
    page.locator("dialog").get_by_role("button", name=words, exact=True).click()
    expect(page.locator(".banner")).to_contain_text("There is the thief!")
    press(page, "Step by step")
    press(page, "Next")
    expect(page.get_by_text("Step 1 of")).to_be_visible()
    tap(page.locator(".picture img"), *np.divide(thief, (1920, 1080)))
    expect(page.locator(".banner").first).to_contain_text("Right: this is the thief")
    looks_right(page, "dispute")


def dispute_with(home, samples, change):
    """A server in this process whose reading of the sample photo was changed as the test needs."""
    state = Home(Shelf(home), None, Access())
    client = create_app(state).test_client()
    key = client.post("/api/disputes", data=(samples / "thief.jpg").read_bytes()).json["id"]
    state.disputes[key].reading = change(state.disputes[key].reading)
    return client, key


def doubted(seen, *guesses):
    return replace(seen, piece=Unknown(), guesses=guesses)


@contextmanager
def serving(client):
    server = make_server("127.0.0.1", 0, client.application, threaded=True)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    try:
        yield f"http://127.0.0.1:{server.port}/"
    finally:
        server.shutdown()


def test_one_tap_confirms_the_guesses_and_one_more_mends_one(visit, home, samples, kit_box):
    right = []

    def in_doubt(reading):
        index, die = rule(reading, kit_box).verdict.thief, reading.dice[0]
        right.extend([die.piece, reading.ring[index].piece])
        wrong = next(label for label in kit_box.labels if label != right[1])
        reading = reading.with_place(index, doubted(reading.ring[index], wrong, right[1]))
        return replace(reading, dice=(doubted(die, die.piece), *reading.dice[1:]))

    client, key = dispute_with(home, samples, in_doubt)
    assert additions(load_box()) == []  # a guess alone teaches nothing
    with serving(client) as address:
        page = visit(f"{address}#dispute/{key}")
        expect(page.locator(".doubt")).to_have_count(2)
        looks_right(page, "confirm")
        page.locator(".doubt .others .piece").click()
        page.get_by_role("button", name="Yes, that is right").dblclick()
        expect(page.locator(".banner")).to_contain_text("There is the thief!")
        expect(page.get_by_role("alert")).to_be_hidden()
    assert [piece.label for piece in additions(load_box())] == right


def test_a_covered_house_is_named_at_its_mark_and_its_hand_side_is_tapped(visit, home, samples, truth, kit_box):
    want = truth["thief.jpg"]
    house = House(want["roll"]["house"])

    def covered(reading):
        index = next(i for i, seen in enumerate(reading.ring) if seen.piece == house)
        return replace(reading.with_place(index, replace(doubted(reading.ring[index]), form=Form.TILE)), hands={})

    client, key = dispute_with(home, samples, covered)
    with serving(client) as address:
        page = visit(f"{address}#dispute/{key}")
        press(page, "Name this place")
        expect(page.locator("dialog .piece")).to_have_count(sum(label.kind != "die" for label in kit_box.labels))
        press(page, f"house {house.colour}")
        way = Ring.parse(want["ring"]).hands[house.colour]
        expect(page.locator("[data-way]")).to_have_count(2)
        looks_right(page, "hand-side")
        page.click(f"[data-way={way}]")
        expect(page.locator(".banner")).to_contain_text("There is the thief!")
    assert client.application.extensions["referee"].disputes[key].ruling.verdict == check(samples / "thief.jpg").verdict
    assert additions(load_box()) == []  # the picture shows what covers the house


def offer_for(client, key, seen, reading):
    target = {"at": (seen.outline.centre / reading.size_wh).tolist()}
    return target, client.post(f"/api/disputes/{key}/choices", json=target).json["choices"]


def test_only_saying_what_a_doubted_piece_is_teaches_the_box(home, samples, kit_box):
    reading = check(samples / "thief.jpg").ruling.reading
    tile, die = next(seen for seen in reading.ring if seen.piece.kind == "thief"), reading.dice[0]
    client, key = dispute_with(home, samples, lambda reading: reading)
    for seen in (tile, die):  # what lay at a refilled place, and what a turned die showed
        target, choices = offer_for(client, key, seen, reading)
        assert not any(choice["may_teach"] for choice in choices)
        client.post(f"/api/disputes/{key}/correct", json=target | {"label": choices[1]["label"], "remember": True})
    assert additions(load_box()) == []
    label, in_doubt = kit_box.labels.index(tile.piece), reading.with_place(reading.ring.index(tile), doubted(tile))
    for told, remember, learned in ((label + 9, True, []), (label, False, []), (label, True, [tile.piece])):
        client, key = dispute_with(home, samples, lambda _: in_doubt)
        target, choices = offer_for(client, key, tile, reading)
        assert [choice["label"] for choice in choices if choice["may_teach"]] == [label]
        client.post(f"/api/disputes/{key}/correct", json=target | {"label": told % 30, "remember": remember})
        assert [piece.label for piece in additions(load_box())] == learned
