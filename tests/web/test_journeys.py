"""Every journey in Chromium, against the real server and pipeline, with the demo clip as the camera.

With REFEREE_SCREENSHOTS set to a folder, each screen is saved there at both sizes in both languages.
"""

import json
import os
import re
from collections import Counter
from pathlib import Path

import cv2
import numpy as np
import pytest
from playwright.sync_api import expect

from referee import Ring, check, load_box
from referee.show.wording import Wording
from scripts.page_driver import Teacher, chromium, chromium_path, served, tap

pytestmark = pytest.mark.skipif(not chromium_path(), reason="the browser journeys need Chromium on the PATH")
expect.set_options(timeout=30_000)
SIZES = {"laptop": {"width": 1366, "height": 768}, "phone": {"width": 390, "height": 780}}
HOSTILE = "<img src=x onerror=alert(1)>"
LISTENER = "window.spoken = []; speechSynthesis.speak = (utterance) => spoken.push(utterance.text)"


@pytest.fixture(scope="module")
def browser():
    with chromium() as opened:
        yield opened


@pytest.fixture
def url(home, samples):
    with served(home, "--source", samples / "demo.mp4") as address:
        yield address


@pytest.fixture
def visit(browser):
    """Opens a tab. Any script error, dialog or request to another host fails the test."""
    faults, contexts = [], []

    def open_tab(address, size="laptop", locale="en-GB"):
        contexts.append(
            browser.new_context(
                viewport=SIZES[size], locale=locale, has_touch=size == "phone", is_mobile=size == "phone"
            )
        )
        page = contexts[-1].new_page()
        page.add_init_script(LISTENER)
        page.on("pageerror", faults.append)
        page.on("dialog", faults.append)
        page.on("request", lambda request: "//127.0.0.1:" in request.url or faults.append(request.url))
        page.goto(address)
        return page

    yield open_tab
    for context in contexts:
        context.close()
    assert faults == []


def press(page, name):
    page.get_by_role("button", name=name).or_(page.get_by_role("link", name=name)).first.click()


def looks_right(page, name):
    """Nothing sticks out at either size."""
    folder = os.environ.get("REFEREE_SCREENSHOTS")
    for language in ("de", "en") if folder and not page.locator("dialog").count() else ("en",):
        if folder and not page.locator("dialog").count():
            page.click(f"header button[lang={language}]")
            page.wait_for_timeout(900)
        for size in ("phone", "laptop"):
            page.set_viewport_size(SIZES[size])
            assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), (name, size)
            if folder:
                page.screenshot(path=Path(folder) / f"{name}-{language}-{size}.png")


def test_first_run_demo_and_kit(visit, url):
    page = visit(url)
    expect(page.locator(".card strong")).to_have_text(["See the demo", "Print our kit", "Teach my own box"])
    looks_right(page, "home")
    press(page, "See the demo")
    looks_right(page, "demo")
    expect(page.locator(".banner")).to_contain_text("gets a tile")
    assert any("There is the thief!" in text for text in page.evaluate("spoken"))
    press(page, "Home")
    press(page, "Print our kit")
    looks_right(page, "kit")
    with page.expect_download() as download:
        press(page, "Letter")
    assert Path(download.value.path()).read_bytes().startswith(b"%PDF")
    expect(visit(url, "phone", "de-DE").locator("h1")).to_have_text("Wer war der Dieb?")


def test_teach_my_box_change_it_and_take_it_elsewhere(visit, url, lesson, samples, kit_box, tmp_path):
    page = visit(url)
    press(page, "Teach my own box")
    expect(page.locator(".banner h2")).to_contain_text("The view is good")
    looks_right(page, "view")
    page.get_by_label("Name of the box").fill(f"../{HOSTILE}")
    press(page, "Next")
    page.set_input_files("input[type=file]", {"name": "a.jpg", "mimeType": "image/jpeg", "buffer": b"no photo"})
    expect(page.get_by_role("alert")).to_contain_text("cannot open that as a photo")
    teacher = Teacher(page, lesson)
    teacher.upload()
    photo, first = page.locator("figure .picture").first, np.divide(teacher.photos[0].clicks[0].at, (2016, 1512))
    tap(photo, *first)
    press(page, "Remove this piece")
    expect(page.get_by_text("Found: 41 tiles, 18 dice, 18 houses")).to_be_visible()
    tap(photo, *first)
    press(page, "A tile")
    expect(page.get_by_text("Found: 42 tiles")).to_be_visible()
    looks_right(page, "photos")
    teacher.label_all()
    assert teacher.taps <= 150
    address = page.url.rsplit("/", 1)[0]
    page.close()

    page = visit(url)
    for step in ("colours", "gem-red", "houses", "dice", "review"):
        page.goto(f"{address}/{step}")
        expect(page.locator(f"[data-step={step}]")).to_be_visible()
        looks_right(page, step)
    page.locator(".piece", has_text=re.compile("· red, cap$")).first.click()
    page.locator("dialog").get_by_role("button", name="boots").click()
    looks_right(page, "editor")
    press(page, "Close")
    expect(page.locator(".piece", has_text="red, cap, boots")).to_have_count(2)
    page.locator(".piece", has_text="red, cap, boots").first.click()
    page.locator("dialog").get_by_role("button", name="boots").click()
    x, y = map(int, teacher.photos[0].clicks[1].at)
    cv2.imwrite(
        str(tmp_path / "one.png"), cv2.imread(str(teacher.photos[0].path))[max(0, y - 260) : y + 260, x - 260 : x + 260]
    )
    press(page, "Close")
    page.locator(".piece", has_text="red, stripes").first.click()
    before = page.locator("dialog img").get_attribute("src")
    page.set_input_files("dialog input[type=file]", tmp_path / "one.png")
    expect(page.locator("dialog img")).not_to_have_attribute("src", before)
    press(page, "Close")
    press(page, "Save the box")
    expect(page.get_by_role("heading", name=HOSTILE)).to_be_visible()
    looks_right(page, "boxes")
    with page.expect_download() as download:
        press(page, "Export")
    download.value.save_as(tmp_path / "ours.refbox")
    box = load_box(tmp_path / "ours.refbox")
    assert Counter(piece.label for piece in box.pieces) == Counter(piece.label for piece in kit_box.pieces)
    assert check(samples / "thief.jpg", box).verdict == check(samples / "thief.jpg", kit_box).verdict

    with served(tmp_path / "other machine") as other:
        page = visit(f"{other}#boxes")
        page.set_input_files("input[type=file]", tmp_path / "ours.refbox")
        expect(page.locator(".panel", has_text="ours")).to_contain_text("In use")


def test_set_up_the_table_and_play(visit, url, truth, home):
    page, scores = visit(f"{url}#table"), truth["demo.mp4"]["scores"]
    expect(page.locator(".banner h2")).to_contain_text("The view is good")
    for number, (name, (x, y)) in enumerate({"Anna": (0.5, 0.995), "Ben": (0.03, 0.02), HOSTILE: (0.97, 0.02)}.items()):
        tap(page.locator(".picture img"), x, y)
        page.get_by_label("Name").nth(number).fill(name)
    press(page, "Start the game")
    expect(page.locator(".banner")).to_contain_text("Find the thief!")
    expect(page.locator(".banner")).to_contain_text("sits this round out")
    expect(page.locator("[data-round='3'] .banner")).to_contain_text("gets a tile")
    expect(page.locator(".score")).to_have_text([str(score) for score in scores.values()])
    looks_right(page, "play")

    press(page, "Past rounds")
    expect(page.locator("figure")).to_have_count(3)
    looks_right(page, "rounds")
    press(page, "Back to the game")

    def total():
        return sum(player["score"] for player in page.request.get(f"{url}api/play").json()["players"])

    page.locator(".dice .piece").last.click()
    expect(page.locator("dialog")).to_be_visible()
    looks_right(page, "correct")
    other = next(name for name in ("cap", "boots") if name != truth["demo.mp4"]["rounds"][-1]["roll"]["feature"])
    page.locator("dialog").get_by_role("button", name=other).click()
    expect(page.locator(".dice .piece").last).to_have_text(other)
    before = total()
    with page.expect_response("**/do/plus*"):
        press(page, "One more for Ben")
    assert total() == before + 1
    with page.expect_response("**/do/undo*"):
        press(page, "Undo")
    assert total() == before
    press(page, "Slow replay")
    press(page, "Back to live")
    page.request.post(f"{url}api/play/leave")
    press(page, "Home")
    looks_right(page, "home-again")
    press(page, "Resume the last game")
    press(page, "End the game")
    expect(page.locator(".banner h2")).to_contain_text("win")
    header = json.loads(next(home.glob("games/*/log.jsonl")).read_text().splitlines()[0])
    assert header["seats"] == {"Anna": 6, "Ben": 10, HOSTILE: 2}
    page.goto(f"{url}#table")
    expect(page.locator(".pin")).to_have_count(3)
    looks_right(page, "table")


def test_a_tap_turns_a_house(visit, home, samples, truth):
    want = truth["thief.jpg"]
    ring = Ring.parse(want["ring"])
    index, house = next((i, place) for i, place in enumerate(ring.places) if place.kind == "house")
    with served(home, "--source", samples / "thief.jpg") as address:
        page = visit(f"{address}#table")
        expect(page.locator(".banner h2")).to_contain_text("The view is good")
        with page.expect_response("**/table/tap*"):
            tap(page.locator(".picture img"), *np.divide(want["centres"][index], (1920, 1080)))
        press(page, "Start the game")
        expect(page.locator(".dice .piece")).to_have_count(3)
    assert f"{house.colour}: {ring.mirrored().hands[house.colour]}" in (home / "table.yaml").read_text()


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
    press(page, "Name a taken or misread tile")
    tap(page.locator(".picture img"), *np.divide(thief, (1920, 1080)))
    words = Wording("en").piece(Ring.parse(want["ring"]).places[want["thief"]])
    page.locator("dialog").get_by_role("button", name=words, exact=True).click()
    expect(page.locator(".banner")).to_contain_text("There is the thief!")
    press(page, "Step by step")
    press(page, "Next")
    expect(page.get_by_text("Step 1 of")).to_be_visible()
    tap(page.locator(".picture img"), *np.divide(thief, (1920, 1080)))
    expect(page.locator(".banner").first).to_contain_text("Right: this is the thief")
    looks_right(page, "dispute")


def test_a_phone_joins_takes_a_photo_and_calls(visit, home, samples):
    with served(home, "--lan", "--source", samples / "vanished.jpg") as address:
        laptop = visit(f"{address}#phone")
        expect(laptop.locator(".qr").first.or_(laptop.get_by_text("in no network"))).to_be_visible()
        looks_right(laptop, "phone")
        expect(visit(address.split("?")[0], "phone").locator("body")).to_contain_text("QR")
        phone = visit(f"{address}#dispute", "phone")
        phone.set_input_files("input[capture]", samples / "vanished.jpg")
        expect(phone.locator(".banner")).to_contain_text("Spurlos verschwunden!")
        laptop.goto(f"{address}#table")
        laptop.get_by_label("No seats").check()
        press(laptop, "Add a player")
        press(laptop, "Add a player")
        press(laptop, "Start the game")
        expect(laptop.locator(".banner")).to_contain_text("Find the thief!")
        past_rounds = f"{address.split('?')[0]}api/rounds"
        assert laptop.request.get(past_rounds).json() == {"games": []}  # the freeze frame would spoil the round
        press(phone, "Home")
        press(phone, "Be a call button")
        press(phone, "Player 2")
        looks_right(phone, "buzzer")
        press(phone, "Spurlos verschwunden!")
        expect(laptop.locator(".score")).to_have_text(["0", "1"])
        assert laptop.request.get(past_rounds).json()["games"][0]["rounds"] == [1]
