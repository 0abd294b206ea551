import json

from playwright.sync_api import expect

from scripts.page_driver import tap
from tests.web.browsing import HOSTILE, looks_right, press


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
