"""What the journeys through the page share.

With REFEREE_SCREENSHOTS set to a folder, each screen is saved there at three sizes in both languages.
"""

import os
from pathlib import Path

SIZES = {"laptop": {"width": 1366, "height": 650}, "phone": {"width": 390, "height": 780}}
PROJECTOR = {"projector": {"width": 1920, "height": 1080}}
HOSTILE = "<img src=x onerror=alert(1)>"
AXE = Path(__file__).parents[2] / ".ci" / "node_modules" / "axe-core" / "axe.min.js"  # .ci/run installs it

_SERIOUS_FAULTS = """async () => (await axe.run({ resultTypes: ["violations"], preload: false })).violations
  .filter(({ impact }) => ["serious", "critical"].includes(impact))
  .flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`))"""
_OFF_STAGE = """() => [...document.querySelectorAll(".stage > :not(.drawer) :is(.player, button, a, h2), .stage > .banner > div")]
  .filter((part) => {
    const [box, room] = [part, part.closest(".seats, .banner") ?? document.querySelector(".stage")].map((one) => one.getBoundingClientRect());
    return box.width && (box.left < room.left - 1 || box.top < room.top - 1 || box.right > room.right + 1 || box.bottom > room.bottom + 1);
  }).map((part) => part.textContent)"""  # noqa: E501
_LAID_OUT = "new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)))"


def press(page, name):
    page.get_by_role("button", name=name).or_(page.get_by_role("link", name=name)).first.click()


def press_by_keys(page, name):
    """Tabs to the control whose name holds this, and presses Enter."""
    control = page.get_by_role("button", name=name).or_(page.get_by_role("link", name=name)).last
    control.wait_for()
    for _ in range(80):
        if control.evaluate("(control) => control === document.activeElement"):
            return page.keyboard.press("Enter")
        page.keyboard.press("Tab")
    raise AssertionError(f"the keyboard does not reach {name!r}")


def looks_right(page, name, reopen=None):
    """Nothing sticks out at any size, and axe-core finds no serious fault.

    Changing the language closes a dialog, so one is saved in English alone unless `reopen` brings it back.
    """
    folder = os.environ.get("REFEREE_SCREENSHOTS")
    in_both = folder and (reopen or not page.locator("dialog").count())
    for language in ("de", "en") if in_both else ("en",):
        if in_both:
            page.dispatch_event(f"header button[lang={language}]", "click")
            page.wait_for_timeout(900)
            if reopen:
                reopen()
        for size, viewport in reversed((SIZES | PROJECTOR if folder else SIZES).items()):
            page.set_viewport_size(viewport)
            page.evaluate(_LAID_OUT)
            if folder:
                page.screenshot(path=Path(folder) / f"{name}-{language}-{size}.png", animations="disabled")
            assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), (name, size)
            assert page.evaluate(_OFF_STAGE) == [], (name, language, size)
    if AXE.exists():
        assert serious_faults(page) == [], name


def serious_faults(page):
    if not page.evaluate("'axe' in window"):
        page.evaluate(AXE.read_text("utf-8"))
    return page.evaluate(_SERIOUS_FAULTS)
