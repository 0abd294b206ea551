"""Teaches a box on the page as a parent would, in either language. The browser tests use it, and so does

    python -m scripts.teaching_driver LABELS.yaml OUT.refbox

which teaches from the bare photos, with the labels standing in for the parent's eyes, and counts the taps.
"""

from __future__ import annotations

import argparse
import tempfile
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator
from playwright.sync_api import Locator, Page

from referee.box.labels import load_labels
from referee.files.photos import load_photo
from referee.imaging.outline import Outline
from referee.rules.pieces import Piece, form_of
from scripts.clip_camera import FPS, ClipCamera
from scripts.evaluate.proposals import Marked, agrees, right_answer, true_gems
from scripts.page_driver import chromium, served, tap
from scripts.synth import teaching
from scripts.synth.edition import Edition
from scripts.synth.film import Film
from scripts.synth.stage import Stage
from scripts.synth.things import Truth

_PATIENCE_MS = 240_000
_IDLE_POLLS = 20
_HELD_S = 1.5  # for which a scene lies still at least
Look = Callable[[str], object]


class Mark(NamedTuple):
    label: Piece
    at: tuple[float, float]
    hand_at: tuple[float, float] | None


def marks(truths: Iterable[Truth]) -> list[Mark]:
    centres = ((truth, Outline.of_polygon(truth.outline_px).centre) for truth in truths)
    return [
        Mark(truth.label, tuple(at), None if truth.hand_way_px is None else tuple(at + truth.hand_way_px))
        for truth, at in centres
        if truth.label
    ]


class Teacher:
    """Mends the first wrong proposal of a screen until none is left."""

    def __init__(self, page: Page) -> None:
        self.page, self.truth = page, dict[str, Marked]()
        self.taps = self.confirmations = 0

    def upload(self, labels: Path) -> None:
        self.page.locator("[data-step=photos]").wait_for()
        photos = load_labels(labels)
        self.page.set_input_files("input[type=file]", [photo.path for photo in photos])
        self.page.locator("figure").nth(len(photos) - 1).wait_for(timeout=_PATIENCE_MS)
        draft = self.draft()
        for name, photo in zip(draft["photos"], photos, strict=True):
            loaded, items = load_photo(photo.path), [item for item in draft["items"] if item["photo"] == name]
            self.recognise(items, photo.clicks, np.multiply(loaded.pixels.shape[1::-1], loaded.scale))

    def recognise(self, items: Iterable[dict[str, Any]], shown: Sequence[Marked], size_wh: Any) -> None:
        """Notes what each new item is, given the pieces of the picture that it was cut from."""
        for item in (item for item in items if item["polygon"] and item["id"] not in self.truth):
            centre = np.mean(item["polygon"], axis=0) * size_wh
            alike = [one for one in shown if form_of(one.label) == item["form"]] or shown
            self.truth[item["id"]] = alike[int(np.argmin([np.hypot(*(centre - one.at)) for one in alike]))]

    def label_all(self, until: str = "review", look: Look = str) -> None:
        self.page.locator(".teach-screen[data-step] nav").wait_for(timeout=_PATIENCE_MS)
        while (step := self.page.get_attribute(".teach-screen", "data-step") or "") != until:
            look(step)
            while self._mend(step):
                pass
            self.page.locator("nav .main").click()
            self.page.locator(f'.teach-screen[data-step]:not([data-step="{step}"])').wait_for(timeout=_PATIENCE_MS)
            self.confirmations += 1

    def draft(self, step: str = "photos") -> dict[str, Any]:
        return self.get(f"?step={step}")

    def get(self, path: str) -> dict[str, Any]:
        script = "(path) => fetch(`/api/drafts/${location.hash.split('/')[1]}${path}`).then((r) => r.json())"
        return dict(self.page.evaluate(script, path))

    def _mend(self, step: str) -> bool:
        draft, dialog = self.draft(step), self.page.locator("dialog")
        if step == "dice" and (gems := {*draft["gems"]} ^ {*true_gems(self.truth)}):
            self._choose(self.page.locator("main"), min(gems, key=lambda gem: gem in draft["gems"]))
            return True
        for asked in draft["asked"]:
            question, piece = asked["question"], self.truth[asked["id"]]
            element, wanted = self.page.locator(f'main [data-item="{asked["id"]}"]'), right_answer(piece, question)
            group = next(item["group"] for item in draft["items"] if item["id"] == asked["id"])
            repeats = [item["id"] for item in draft["items"] if item["group"] == group]
            strangers = [key for key in repeats if self.truth[key].label != piece.label]
            if not strangers and agrees(asked["value"], wanted):
                continue
            if question in ("dice", "houses", "switch", "subway"):
                element.click()
                self.taps += 1
            if strangers:
                self._tapped(self.page.locator(f'[data-apart="{strangers[0]}"]').click)
                dialog.locator(".spread button").click()
                self.taps += 1
            elif question == "hands":
                self._tapped(partial(tap, element.locator("img"), *(0.5 + 0.3 * np.array(wanted))))
            elif question == "to":
                self._choose(self.page.locator(f'[data-target="{asked["id"]}"]'), wanted)
            elif question in ("dice", "houses"):
                self._choose(dialog, " ".join(sorted(wanted.values())) if question == "dice" else wanted)
            elif question in ("switch", "subway"):
                self._choose(dialog, piece.label.kind)
            else:
                self._tapped(element.click)
            return True
        return False

    def _choose(self, within: Locator, value: str) -> None:
        within.wait_for()
        if (chip := within.locator(f'[data-value="{value}"]')).count():
            self._tapped(chip.click)
        else:
            within.locator("input").fill(value)
            self._tapped(partial(within.locator("input").press, "Enter"))

    def _tapped(self, action: Callable[[], None]) -> None:
        with self.page.expect_response(lambda response: response.request.method == "POST", timeout=_PATIENCE_MS):
            action()
        self.page.locator('.teach-screen[data-waiting="0"]').wait_for(timeout=_PATIENCE_MS)
        self.taps += 1


def teach_at_table(
    page: Page, camera: ClipCamera, rng: Generator, edition: Edition, bare: Stage, film: Film, look: Look = str
) -> Teacher:
    """From spreading the tiles to the saved box. `look` is called with the name of each screen."""
    teacher, due, known = Teacher(page), "", list[dict[str, Any]]()
    shown: list[list[Mark]] = [[]]
    for scene in teaching.scenes(rng, edition, bare):
        if page.locator(".teach-screen").count():
            break  # every side has been seen
        if scene.name != due:
            _leave_stage(page, due)
        stage, truths = scene.drawn(bare)
        camera.play(teaching.changing_to(rng, stage, film, round(_HELD_S * FPS)))
        camera.wait()
        page.locator(".learning, .teach-screen").wait_for(timeout=_PATIENCE_MS)
        _wait_for_gathering(teacher, known)
        shown.append(marks(truths))  # on a slow computer, a piece may still come from the scene before
        teacher.recognise(known := teacher.draft()["items"], shown[-1] + shown[-2], bare.camera.size_wh)
        if scene.name != due:
            look(f"learn-{(due := scene.name)}")
    _leave_stage(page, due)
    teacher.recognise(teacher.draft()["items"], shown[-1] + shown[-2], bare.camera.size_wh)
    teacher.label_all(look=lambda step: look(f"teach-{step.partition('-')[0]}"))
    page.locator("[aria-busy=false]").wait_for(timeout=_PATIENCE_MS)
    look("teach-review")
    page.locator("nav .main").click()
    page.locator(".teach-screen").wait_for(state="detached", timeout=_PATIENCE_MS)
    return teacher


def _wait_for_gathering(teacher: Teacher, known: list[dict[str, Any]]) -> None:
    """Until the referee has taken in something new, or has had nothing to do for a while."""
    idle = 0
    while idle < _IDLE_POLLS and teacher.page.locator(".learning").count():
        has_news, is_busy = teacher.draft()["items"] != known, teacher.get("/table")["is_busy"]
        if has_news and not is_busy:
            return
        idle = 0 if is_busy else idle + 1
        teacher.page.wait_for_timeout(500)


def _leave_stage(page: Page, stage: str) -> None:
    """By a tap, if the stage does not end by itself."""
    shown = page.locator(f'.learning[data-stage="{stage}"]')
    for _ in range(20):
        if not shown.count():
            return
        page.wait_for_timeout(250)
    shown.locator("nav button").last.click()
    shown.wait_for(state="detached")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("labels", type=Path)
    parser.add_argument("out", type=Path)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as home, served(Path(home), "--lang", "en") as url, chromium() as browser:
        page = browser.new_page()
        page.goto(f"{url}#learn")
        page.get_by_role("button", name="Use photos instead").click()
        teacher = Teacher(page)
        teacher.upload(args.labels)
        teacher.label_all()
        print(page.locator("[aria-busy=false] .banner").inner_text(timeout=_PATIENCE_MS))
        page.get_by_role("button", name="Save the box").click()
        page.get_by_role("link", name="Later").click(timeout=_PATIENCE_MS)
        with page.expect_download() as download:
            page.get_by_role("link", name="Export").click()
        download.value.save_as(args.out)
        print(f"{teacher.taps} labelling taps, and {teacher.confirmations} to go on")


if __name__ == "__main__":
    main()
