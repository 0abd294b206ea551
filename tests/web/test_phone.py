from playwright.sync_api import expect

from scripts.page_driver import served
from tests.live.clips import throw_clip
from tests.web.browsing import looks_right, press


def test_a_phone_joins_takes_a_photo_and_calls(visit, home, samples, tmp_path):
    with served(home, "--lan", "--source", throw_clip(samples / "vanished.jpg", tmp_path / "a.mp4")) as address:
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
