"""Takes the pictures of docs/schnellstart.md from the German page, and the README's, with a rendered family.

python -m scripts.make_quick_start
"""

from __future__ import annotations

import tempfile
from functools import partial
from pathlib import Path

from playwright.sync_api import Page

from scripts.evening_driver import PATIENCE_MS, evenings, family_with
from scripts.page_driver import chromium, served

_FOLDER = Path(__file__).parents[1] / "docs" / "schnellstart"
_FILES = {
    "home": "startseite",
    "camera": "kamera",
    "learn-dice": "beibringen",
    "teach-cap": "vorschlag",
    "houses": "haeuser",
    "seats": "plaetze",
}
_EDITION = 104
_HOLD_A_WIN = """() => {
  if (!document.querySelector(".gap")) return false;
  window.wonAt ??= Date.now();
  return Date.now() - wonAt > 200 && (window.fetch = () => new Promise(() => {}));
}"""


def _shoot(page: Page, screen: str) -> None:
    """Of a screen that comes more than once, the last picture stays."""
    if screen in _FILES:
        page.wait_for_function("[...document.images].every((image) => image.hidden || image.naturalWidth)")
        page.screenshot(path=_FOLDER / f"{_FILES[screen]}.jpg", quality=72, animations="disabled")


def _demo_round(page: Page, url: str, path: Path) -> None:
    """The first round, held on the screen once it is won."""
    page.set_default_timeout(PATIENCE_MS)
    page.emulate_media(reduced_motion="reduce")
    page.goto(f"{url}#demo")
    page.wait_for_function(_HOLD_A_WIN, polling=50)
    page.screenshot(path=path, quality=80)
    page.close()


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, chromium() as browser:
        new_page = partial(browser.new_page, viewport={"width": 1366, "height": 700}, device_scale_factor=0.8)
        for locale, path in (("de-DE", _FOLDER / "spiel.jpg"), ("en-GB", _FOLDER.parent / "game.jpg")):
            with served(Path(folder) / locale) as url:
                _demo_round(new_page(locale=locale), url, path)
        next(evenings(family_with(_EDITION), Path(folder) / "home", partial(new_page, locale="de-DE"), _shoot))


if __name__ == "__main__":
    main()
