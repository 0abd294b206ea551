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
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from playwright.sync_api import Browser, Locator, Page, sync_playwright

from referee.box.labels import Click, load_labels
from referee.files.photos import load_photo
from referee.rules.pieces import as_label

_QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]


def chromium_path() -> str | None:
    return next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)


@contextmanager
def chromium() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium_path(), args=_QUIET)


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
    """Works on the English page, from the photo step on."""

    def __init__(self, page: Page, labels: Path) -> None:
        self.page, self.photos, self.taps = page, load_labels(labels), 0

    def upload(self) -> None:
        self.page.set_input_files("input[type=file]", [photo.path for photo in self.photos])
        self.page.locator("figure").nth(len(self.photos) - 1).wait_for(timeout=120_000)

    def label_all(self) -> None:
        self._truth = self._match_items()
        gems = sorted({gem for click in self._truth.values() for gem in getattr(click.label, "gems", ())})
        while (step := self._next()) != "review":
            if step == "colours":
                for gem in gems:
                    self._press(self.page.locator("main"), gem)
            elif step in ("to", "houses", "dice"):
                for item in [
                    panel.get_attribute("data-item") for panel in self.page.locator("section[data-item]").all()
                ]:
                    self._name(str(item))
            else:
                for item, click in self._truth.items():
                    label: dict[str, Any] = as_label(click.label)
                    if step in (
                        label["kind"],
                        *label.get("features", ()),
                        *(f"gem-{gem}" for gem in label.get("gems", ())),
                    ):
                        self.page.click(f'button[data-item="{item}"]')
                        self.taps += 1

    def _next(self) -> str:
        before = self.page.get_attribute(".teach-screen", "data-step")
        self.page.get_by_role("button", name="Next").click()
        return str(
            self.page.locator(f'.teach-screen[data-step]:not([data-step="{before}"])').get_attribute("data-step")
        )

    def _match_items(self) -> dict[str, Click]:
        draft = self.page.evaluate("fetch('/api/drafts/' + location.hash.split('/')[1]).then((r) => r.json())")
        truth = {}
        for photo_id, photo in zip(draft["photos"], self.photos, strict=True):
            items = [item for item in draft["items"] if item["photo"] == photo_id]
            if len(items) != len(photo.clicks):
                raise ValueError(f"{photo.path.name}: {len(items)} pieces found, {len(photo.clicks)} labelled")
            loaded = load_photo(photo.path)
            for item in items:
                centre = np.mean(item["polygon"], axis=0) * loaded.pixels.shape[1::-1] * loaded.scale
                truth[item["id"]] = photo.clicks[
                    int(np.argmin([np.hypot(*(centre - click.at)) for click in photo.clicks]))
                ]
        return truth

    def _press(self, within: Locator, name: str) -> None:
        within.get_by_role("button", name=name, exact=True).click()
        within.locator("[aria-pressed=true]", has_text=name).wait_for()
        self.taps += 1

    def _name(self, item: str) -> None:
        panel, click = self.page.locator(f'section[data-item="{item}"]'), self._truth[item]
        label: dict[str, Any] = as_label(click.label)
        if "print" in label:
            self._press(panel, f"{label['print']} {label['house']}")
        elif "gem" in label:
            self._press(panel, f"◆ {label['gem']}")
        else:
            self._press(panel, next(label[key] for key in ("to", "colour", "feature") if key in label))
        if click.hand_at:
            way = np.subtract(click.hand_at, click.at)
            tap(panel.locator("img"), *(0.5 + 0.3 * way / np.hypot(*way)))
            panel.locator(".pin").wait_for()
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
        print(page.locator(".banner").inner_text())
        page.get_by_role("button", name="Save the box").click()
        with page.expect_download() as download:
            page.get_by_role("link", name="Export").click()
        download.value.save_as(args.out)
        print(f"{teacher.taps} labelling taps")


if __name__ == "__main__":
    main()
