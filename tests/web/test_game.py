import socket

import pytest
from playwright.sync_api import expect

from scripts.page_driver import served
from tests.live.clips import throw_clip
from tests.web.browsing import HOSTILE, looks_right, press


def test_a_game_from_the_camera_to_its_end(visit, url, truth):
    page, scores = visit(url), truth["demo.mp4"]["scores"]
    players = [{"name": name, "hour": hour} for name, hour in {"Anna": 6, "Ben": 10, HOSTILE: 2}.items()]
    start(page, url, players=players, call_at="{},{}".format(*truth["demo.mp4"]["stack"]))
    expect(page.locator(".banner")).to_contain_text("Find the thief!")
    expect(page.locator(".banner")).to_contain_text("sits this round out")
    expect(page.locator("[data-round='3'] .banner")).to_contain_text("gets a tile", timeout=120_000)
    for name, score in zip(("Anna", "Ben", HOSTILE), scores.values(), strict=True):
        expect(page.locator(f"[data-player='{name}'] .score")).to_have_text(str(score))
    looks_right(page, "play")

    press(page, "For grown-ups")
    press(page, "Past rounds")
    expect(page.locator("figure")).to_have_count(3)
    looks_right(page, "rounds")
    press(page, "Back to the game")

    def total():
        return sum(player["score"] for player in page.request.get(f"{url}api/play").json()["players"])

    press(page, "For grown-ups")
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
    press(page, "For grown-ups")
    press(page, "End the game")
    expect(page.locator(".banner h2")).to_contain_text("win")


PLAYERS = [{"name": "Anna", "hour": 6}, {"name": "Ben", "hour": 12}]


@pytest.fixture(scope="module")
def vanished(samples, tmp_path_factory):
    return throw_clip(samples / "vanished.jpg", tmp_path_factory.mktemp("clip") / "vanished.mp4")


def start(page, address, **settings):
    page.request.post(f"{address}api/play/start", data={"players": PLAYERS, **settings})
    page.goto(f"{address}#play")


def test_after_a_restart_the_open_tab_offers_every_unfinished_game_and_the_round_goes_on(
    visit, home, vanished, samples
):
    with socket.create_server(("127.0.0.1", 0)) as free:  # the server cannot reuse a port that it picked itself
        port = free.getsockname()[1]
    with served(home, "--source", vanished, "--port", port) as address:
        page = visit(address)
        for name in ("Ben", "Anna"):
            start(page, address, reveal="key")
            page.request.post(f"{address}api/play/do/plus", data={"player": name})
        expect(page.locator(".score")).to_have_text(["1", "0"])
        expect(page.locator(".banner")).to_contain_text("Find the thief!")
        page.route("**/api/games?*", lambda route: route.abort(), times=1)  # as if asked while the server stops
    with served(home, "--source", samples / "vanished.jpg", "--port", port):
        expect(page.locator(".unfinished h3")).to_have_text(["Anna 1 Ben 0", "Anna 0 Ben 1"])
        looks_right(page, "no-game")
        press(page, "Resume")
        expect(page.locator(".banner")).to_contain_text("Find the thief!")
        page.locator("[data-player=Ben] .call").click()
        press(page, "Show the answer")
        expect(page.locator(".score")).to_have_text(["1", "1"])
        press(page, "For grown-ups")
        press(page, "Undo")
        expect(page.locator(".notice").first).to_have_text("Undone: the call by Ben in round 1.")
        press(page, "Redo")
        expect(page.locator(".score")).to_have_text(["1", "1"])


def test_the_demo_asks_before_it_interrupts_a_game_and_each_screen_has_its_language(visit, home, vanished):
    with served(home, "--source", vanished) as address:
        laptop = visit(address)
        start(laptop, address)
        assert not laptop.request.post(f"{address}api/play/demo").ok
        phone = visit(f"{address}#demo", "phone", "de-DE")
        expect(phone.locator("dialog")).to_contain_text("Unterbrechen?")
        press(phone, "Zurück zum Spiel")
        expect(phone.locator(".banner")).to_contain_text("Sucht den Dieb!")
        expect(laptop.locator(".banner")).to_contain_text("Find the thief!")
        phone.goto(f"{address}#demo")
        press(phone, "Spiel unterbrechen")
        expect(laptop.locator(".drawer")).to_contain_text("rendered clip")


def test_a_lost_camera_is_the_headline(visit, home, tmp_path):
    with served(home, "--source", tmp_path / "gone.mp4") as address:
        page = visit(address)
        start(page, address)
        expect(page.locator(".banner h2")).to_contain_text("The video cannot be played.")
        looks_right(page, "fault")
