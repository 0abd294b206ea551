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
        api = f"{address.split('?')[0]}api"
        assert laptop.request.post(f"{api}/play/start", data={"players": [{"name": "Anna"}, {"name": "Ben"}]}).ok
        laptop.goto(f"{address}#play")
        expect(laptop.locator(".banner")).to_contain_text("Find the thief!")
        past_rounds = f"{api}/rounds"
        assert laptop.request.get(past_rounds).json()["games"][0]["rounds"] == []  # its picture would spoil it
        press(phone, "Home")
        press(phone, "Be a call button")
        press(phone, "Ben")
        looks_right(phone, "buzzer")
        press(phone, "Spurlos verschwunden!")
        expect(laptop.locator(".score")).to_have_text(["0", "1"])
        assert laptop.request.get(past_rounds).json()["games"][0]["rounds"] == [1]
