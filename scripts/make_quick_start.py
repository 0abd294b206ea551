"""Takes the pictures of docs/schnellstart.md from the German page, and the README's, with rendered photos of the kit.

python -m scripts.make_quick_start
"""

from __future__ import annotations

import tempfile
from pathlib import Path

import numpy as np
from playwright.sync_api import Page

from referee.assets import shipped
from scripts.page_driver import Teacher, chromium, served, tap
from scripts.synth.kit import kit_edition
from scripts.synth.scenes import write_lesson

_FOLDER = Path(__file__).parents[1] / "docs" / "schnellstart"
_PATIENCE_MS = 120_000
_HOLD_A_WIN = """() => {
  if (!document.querySelector(".gap")) return false;
  window.wonAt ??= Date.now();
  return Date.now() - wonAt > 200 && (window.fetch = () => new Promise(() => {}));
}"""


def _shoot(page: Page, name: str) -> None:
    page.wait_for_function("[...document.images].every((image) => image.hidden || image.naturalWidth)")
    page.screenshot(path=_FOLDER / f"{name}.jpg", quality=72)


def _teach(page: Page, url: str, labels: Path) -> None:
    page.goto(f"{url}#view")
    page.locator("aside .main").click()
    teacher = Teacher(page, labels)
    teacher.upload()
    teacher.label_all(until="cap")
    page.click("header button[lang=de]")
    page.get_by_text("Wer trägt").wait_for()
    _shoot(page, "beibringen")


def _play(page: Page, url: str) -> None:
    page.goto(url)
    page.locator(".card").first.wait_for()
    _shoot(page, "startseite")
    page.goto(f"{url}#table")
    page.locator(".banner.good").wait_for()
    for number, (name, (x, y)) in enumerate({"Anna": (0.5, 0.99), "Ben": (0.03, 0.02)}.items()):
        tap(page.locator(".picture img").first, x, y)
        page.get_by_label("Name", exact=True).nth(number).fill(name)
    _shoot(page, "tisch")
    _demo_round(page, url, _FOLDER / "spiel.jpg")


def _demo_round(page: Page, url: str, path: Path) -> None:
    """The first round, held on the screen once it is won."""
    page.set_viewport_size({"width": 1366, "height": 700})
    page.emulate_media(reduced_motion="reduce")
    page.goto(f"{url}#demo")
    page.wait_for_function(_HOLD_A_WIN, polling=50)
    page.screenshot(path=path, quality=80)
    page.goto(url)


def main() -> None:
    with (
        tempfile.TemporaryDirectory() as folder,
        served(Path(folder) / "home", "--source", shipped("sample_images/thief.jpg")) as url,
        chromium() as browser,
    ):
        pages = [
            browser.new_page(viewport={"width": 1200, "height": 700}, device_scale_factor=0.8, locale=locale)
            for locale in ("de-DE", "en-GB")
        ]
        for page in pages:
            page.set_default_timeout(_PATIENCE_MS)
        _play(pages[0], url)
        _demo_round(pages[1], url, _FOLDER.parent / "game.jpg")
        _teach(pages[1], url, write_lesson(np.random.default_rng(3), kit_edition(), Path(folder) / "lesson"))


if __name__ == "__main__":
    main()
