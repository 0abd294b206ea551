import numpy as np
from playwright.sync_api import expect

from referee import Ring
from scripts.page_driver import served, tap
from tests.web.browsing import press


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
