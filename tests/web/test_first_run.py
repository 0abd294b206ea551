from pathlib import Path

from playwright.sync_api import expect

from tests.web.browsing import looks_right, press


def test_first_run_demo_and_kit(visit, url):
    page = visit(url)
    expect(page.locator(".card strong")).to_have_text(["Let us play", "See the demo", "Print our kit"])
    looks_right(page, "home")
    press(page, "See the demo")
    looks_right(page, "demo")
    expect(page.locator(".banner")).to_contain_text("gets a tile")
    assert any("There is the thief!" in text for text in page.evaluate("spoken"))
    expect(page.locator(".victory")).to_contain_text("Now it is your turn!", timeout=120_000)
    looks_right(page, "demo-ending")
    press(page, "Home")
    press(page, "Print our kit")
    looks_right(page, "kit")
    with page.expect_download() as download:
        press(page, "Letter")
    assert Path(download.value.path()).read_bytes().startswith(b"%PDF")
    expect(visit(url, "phone", "de-DE").locator("h1")).to_have_text("Wer war der Dieb?")
