import numpy as np
from playwright.sync_api import expect

from referee import Ring
from scripts.page_driver import served, tap
from tests.web.browsing import press


def test_a_second_device_and_another_language_keep_seats_names_and_houses(visit, home, samples, truth):
    want = truth["thief.jpg"]
    ring = Ring.parse(want["ring"])
    index, house = next((i, place) for i, place in enumerate(ring.places) if place.kind == "house")
    with served(home, "--source", samples / "thief.jpg") as address:
        laptop = visit(f"{address}#table")
        expect(laptop.locator(".banner h2")).to_contain_text("The view will do")
        expect(laptop.locator(".banner")).to_contain_text("Hands on the outermost tiles run out of the picture")
        with laptop.expect_response("**/table/tap*"):
            tap(laptop.locator(".picture img"), *np.divide(want["centres"][index], (1920, 1080)))
        for number, (name, y) in enumerate({"Anna": 0.99, "Ben": 0.01}.items()):
            tap(laptop.locator(".picture img"), 0.5, y)
            laptop.get_by_label("Name").nth(number).fill(name)
        phone = visit(f"{address}#table", "phone")
        expect(phone.locator(".pin")).to_have_text(["Anna", "Ben"])
        phone.get_by_label("Name").first.fill("Oma")
        expect(laptop.locator(".pin")).to_have_text(["Oma", "Ben"])
        laptop.click("header button[lang=de]")
        expect(laptop.locator(".banner h2")).to_contain_text("Die Sicht reicht aus")
        expect(laptop.locator(".pin")).to_have_text(["Oma", "Ben"])
        expect(phone.locator(".banner h2")).to_contain_text("The view will do")
        press(laptop, "Spiel starten")
        expect(laptop.locator(".banner")).to_contain_text("Oma, würfle!")
    assert f"{house.colour}: {ring.mirrored().hands[house.colour]}" in (home / "table.yaml").read_text()
