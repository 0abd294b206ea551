"""What the journeys through the page share.

With REFEREE_SCREENSHOTS set to a folder, each screen is saved there at both sizes in both languages.
"""

import os
from pathlib import Path

SIZES = {"laptop": {"width": 1366, "height": 768}, "phone": {"width": 390, "height": 780}}
HOSTILE = "<img src=x onerror=alert(1)>"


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
