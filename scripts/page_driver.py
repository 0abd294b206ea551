"""Drives the page in Chromium as a parent would. The browser tests use it, and so does

    python -m scripts.page_driver LABELS.yaml OUT.refbox

which teaches a box from the bare photos, with the labels standing in for the parent's eyes, and counts the taps.
"""

from __future__ import annotations

import argparse
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from playwright.sync_api import Browser, Locator, Page, sync_playwright

from referee.box.labels import Click, load_labels
from referee.files.photos import load_photo
from scripts.evaluate.proposals import agrees, right_answer

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]


def chromium_path() -> str | None:
    return next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)


@contextmanager
def chromium() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium_path(), args=QUIET)


@contextmanager
def served(home: Path, *words: str | Path) -> Iterator[str]:
    """The address of a real `referee serve` that keeps its data in `home`."""
    command = [sys.executable, "-m", "referee", "serve", "--port", "0", "--no-browser", *map(str, words)]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, text=True, env=os.environ | {"REFEREE_HOME": str(home)}
    ) as server:
        try:
            assert server.stdout
            yield re.findall(r"http://\S+", server.stdout.readline())[0]
        finally:
            server.terminate()


def tap(element: Locator, x: float, y: float) -> None:
    """At shares of the element's width and height."""
    element.wait_for()
    box = element.bounding_box()
    assert box
    element.click(position={"x": x * box["width"], "y": y * box["height"]})


class Teacher:
    """Works on the English page, from the photo step on. It mends the first wrong proposal until none is left."""

    def __init__(self, page: Page, labels: Path) -> None:
        self.truth: dict[str, Click] = {}
        self.page, self.photos, self.taps, self.confirmations = page, load_labels(labels), 0, 0

    def upload(self) -> None:
        self.page.locator("[data-step=photos]").wait_for()
        self.page.set_input_files("input[type=file]", [photo.path for photo in self.photos])
        self.page.locator("figure").nth(len(self.photos) - 1).wait_for(timeout=240_000)

    def label_all(self, until: str = "review") -> None:
        self.truth = self._match_items()
        while (step := self.page.get_attribute(".teach-screen", "data-step") or "") != until:
            if step == "colours":
                for gem in sorted({gem for click in self.truth.values() for gem in getattr(click.label, "gems", ())}):
                    self._press(self.page.locator("main"), gem)
            while step not in ("photos", "colours") and self._mend(step):
                pass
            self.page.locator("nav .main").click()
            self.page.locator(f'.teach-screen[data-step]:not([data-step="{step}"])').wait_for(timeout=60_000)
            self.confirmations += 1

    def draft(self, step: str = "photos") -> dict[str, Any]:
        script = "(step) => fetch(`/api/drafts/${location.hash.split('/')[1]}?step=${step}`).then((r) => r.json())"
        return dict(self.page.evaluate(script, step))

    def _match_items(self) -> dict[str, Click]:
        draft, truth = self.draft(), {}
        for photo_id, photo in zip(draft["photos"], self.photos, strict=True):
            items = [item for item in draft["items"] if item["photo"] == photo_id]
            if len(items) != len(photo.clicks):
                raise ValueError(f"{photo.path.name}: {len(items)} pieces found, {len(photo.clicks)} labelled")
            loaded = load_photo(photo.path)
            for item in items:
                centre = np.mean(item["polygon"], axis=0) * loaded.pixels.shape[1::-1] * loaded.scale
                truth[item["id"]] = photo.clicks[int(np.argmin([np.hypot(*(centre - c.at)) for c in photo.clicks]))]
        return truth

    def _mend(self, step: str) -> bool:
        draft = self.draft(step)
        for asked in draft["asked"]:
            click, element = self.truth[asked["id"]], self.page.locator(f'main [data-item="{asked["id"]}"]')
            group = next(item["group"] for item in draft["items"] if item["id"] == asked["id"])
            strangers = [
                i["id"] for i in draft["items"] if i["group"] == group and self.truth[i["id"]].label != click.label
            ]
            wanted = right_answer(click, step)
            if not strangers and agrees(asked["value"], wanted):
                continue
            if step == "dice":
                element.click()
                self.taps += 1
            if strangers:
                self._tapped(self.page.locator(f'[data-apart="{strangers[0]}"]').click)
                self.page.keyboard.press("Escape")
            elif step == "dice":
                names = {"start": "{print} {house}", "gem": "◆ {gem}", "feature": "{feature}"}
                self._press(self.page.locator("dialog"), names[wanted["die"]].format(**wanted))
            elif step == "hands":
                self._tapped(partial(tap, element.locator("img"), *(0.5 + 0.3 * np.divide(wanted, np.hypot(*wanted)))))
            elif step in ("to", "houses"):
                self._press(element, wanted)
            else:
                self._tapped(element.click)
            return True
        return False

    def _press(self, within: Locator, name: str) -> None:
        if (chip := within.get_by_role("button", name=name, exact=True)).count():
            self._tapped(chip.click)
        else:
            within.get_by_label("Another colour").fill(name)
            self._tapped(partial(within.get_by_label("Another colour").press, "Enter"))

    def _tapped(self, action: Callable[[], None]) -> None:
        with self.page.expect_response(lambda response: response.request.method == "POST", timeout=60_000):
            action()
        self.page.locator('.teach-screen[data-waiting="0"]').wait_for()
        self.taps += 1


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("labels", type=Path)
    parser.add_argument("out", type=Path)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as home, served(Path(home), "--lang", "en") as url, chromium() as browser:
        page = browser.new_page()
        page.goto(f"{url}#view")
        page.get_by_role("button", name="Next").click()
        teacher = Teacher(page, args.labels)
        teacher.upload()
        teacher.label_all()
        print(page.locator("[aria-busy=false] .banner").inner_text(timeout=120_000))
        page.get_by_role("button", name="Save the box").click()
        page.get_by_role("link", name="Later").click(timeout=120_000)
        with page.expect_download() as download:
            page.get_by_role("link", name="Export").click()
        download.value.save_as(args.out)
        print(f"{teacher.taps} labelling taps, and {teacher.confirmations} to go on")


if __name__ == "__main__":
    main()
