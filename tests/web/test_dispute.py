import threading
from contextlib import contextmanager
from dataclasses import replace

import cv2
import numpy as np
from playwright.sync_api import expect
from werkzeug.serving import make_server

from referee import Ring, check, load_box
from referee.box.additions import additions
from referee.files.photos import jpeg
from referee.rules.pieces import House, Unknown
from referee.table.ruling import rule
from referee.vision.form import Form
from referee.web.app import create_app
from referee.web.exchange import Home
from referee.web.guard import Access
from referee.web.shelf import Shelf
from scripts.evaluate.disputes import true_answer
from scripts.page_driver import tap
from scripts.synth.edition import invent
from scripts.synth.scenes import game_scene
from scripts.synth.stock import Stock
from tests.web.browsing import looks_right, press


def answer_all(page, ring, roll, shown=()):
    """As a person who sees the table. Gives the topics that were asked."""
    topics = []
    while page.locator(f'[data-answers="{len(topics)}"]').wait_for() or page.locator(".interview").count():
        asked = page.locator(".interview").evaluate("(panel) => ({ ...panel.dataset })")
        if asked["topic"] in shown and asked["topic"] not in topics:
            looks_right(page, f"dispute-{asked['topic']}")
        place = int(asked["place"]) if "place" in asked else None
        page.click(f'[data-value="{true_answer(ring, roll, asked["topic"], place, asked["gem"])}"]')
        topics.append(asked["topic"])
    return topics


def tap_place(page, client, key, at):
    area = np.array(client.get(f"/api/disputes/{key}").json["area"]) * (1920, 1080)
    tap(page.locator(".picture img"), *((at - area[0]) / (area[1] - area[0])))


def test_with_a_box_only_a_missing_die_and_a_taken_tile_are_asked(visit, home, samples, truth, tmp_path):
    want, ruling = truth["thief.jpg"], check(samples / "thief.jpg").ruling
    thief, picture = want["centres"][want["thief"]], cv2.imread(str(samples / "thief.jpg"))
    die = next(seen for seen in ruling.reading.dice if seen.piece.die == "gem")
    for at, radius in ((thief, 52), (die.at, 42)):
        cv2.circle(picture, at, radius, np.median(picture.reshape(-1, 3), axis=0).tolist(), -1)
    cv2.imwrite(str(tmp_path / "late.png"), picture)
    client = create_app(Home(Shelf(home), None, Access())).test_client()
    with serving(client) as address:
        page = visit(f"{address}#dispute")
        looks_right(page, "dispute-photo")
        page.set_input_files("input[type=file]", tmp_path / "late.png")
        assert answer_all(page, ruling.ring, ruling.roll) == ["gem", "tile"]
        expect(page.locator(".banner")).to_contain_text("There is the thief!")
        forward = page.get_by_role("button", name="Next step")
        place = forward.bounding_box()
        forward.click(click_count=2)
        expect(page.get_by_text("Step 1 of")).to_be_visible()
        assert forward.bounding_box() == place
        tap_place(page, client, page.url.split("/")[-1], thief)
        expect(page.locator(".banner").first).to_contain_text("Right: this is the thief")
        looks_right(page, "dispute")


def test_a_box_that_was_never_taught_is_settled_by_asking(visit, home):
    rng = np.random.default_rng(4)
    scene = game_scene(rng, invent(rng, Stock()), "plain")
    client = create_app(state := Home(Shelf(home), None, Access())).test_client()
    key = client.post("/api/disputes", data=jpeg(scene.picture)).json["id"]
    seen = state.disputes[key].reading.ring
    nearest = [int(np.linalg.norm(scene.centres_px - one.at, axis=1).argmin()) for one in seen]
    ring = Ring(tuple(scene.ring.places[i] for i in nearest), scene.ring.hands)
    slip = {"value": client.get(f"/api/disputes/{key}").json["asked"]["options"][0]["value"], "answers": 0}
    answers = [client.post(f"/api/disputes/{key}/answer", json=slip).json["answers"] for _ in range(2)]
    with serving(client) as address:
        page = visit(f"{address}#dispute/{key}", "phone")
        press(page, "Last answer back")
        topics = answer_all(page, ring, scene.roll, ("start", "gem", "side", "tile", "switch", "exit"))
        assert (answers, topics[:5]) == ([1, 1], ["start", "gem", "feature", "side", "tile"])
        expect(page.locator(".banner")).to_contain_text("There is the thief!")
        looks_right(page, "dispute-untaught")
    assert nearest[state.disputes[key].outcome()[0].verdict.thief] == scene.verdict.thief
    assert additions(load_box()) == []


def test_a_photo_without_a_ring_gets_advice_for_a_photo(visit, home):
    client = create_app(Home(Shelf(home), None, Access())).test_client()
    key = client.post("/api/disputes", data=jpeg(np.full((600, 800, 3), 150, np.uint8))).json["id"]
    with serving(client) as address:
        expect(visit(f"{address}#dispute/{key}").locator(".banner")).to_contain_text("Take a new one")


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
        page.get_by_text("Teach me the pieces").click()
        expect(page.locator(".doubt")).to_have_count(2)
        looks_right(page, "confirm", page.locator("summary").click)
        page.locator(".doubt .others .piece").click()
        page.get_by_role("button", name="Yes, that is right").dblclick()
        expect(page.locator(".banner")).to_contain_text("There is the thief!")
        expect(page.get_by_role("alert")).to_be_hidden()
    assert [piece.label for piece in additions(load_box())] == right


def test_the_page_is_told_when_a_named_piece_was_not_kept(home, samples, kit_box):
    reading = check(samples / "thief.jpg").ruling.reading
    tile = next(seen for seen in reading.ring if seen.piece.kind == "thief")
    other = next(label for label in reversed(kit_box.labels) if label.kind == "subway")
    client, key = dispute_with(
        home, samples, lambda _: reading.with_place(reading.ring.index(tile), doubted(tile, other))
    )
    question = client.get(f"/api/disputes/{key}").json["unread"]["id"]
    told = client.post(f"/api/questions/{question}/answer", json={"labels": [kit_box.labels.index(other)]}).json
    assert (told, additions(load_box())) == ({"named": 1, "kept": 0}, [])


def test_a_covered_house_is_pointed_out_and_its_hand_side_is_tapped(visit, home, samples, truth, kit_box):
    want = truth["thief.jpg"]
    house = House(want["roll"]["house"])

    def covered(reading):
        index = next(i for i, seen in enumerate(reading.ring) if seen.piece == house)
        return replace(reading.with_place(index, replace(doubted(reading.ring[index]), form=Form.TILE)), hands={})

    client, key = dispute_with(home, samples, covered)
    with serving(client) as address:
        page = visit(f"{address}#dispute/{key}")
        ruling = check(samples / "thief.jpg").ruling
        assert answer_all(page, ruling.ring, ruling.roll) == ["house", "side"]
        expect(page.locator(".banner")).to_contain_text("There is the thief!")
    assert client.application.extensions["referee"].disputes[key].outcome()[0].verdict == ruling.verdict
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
