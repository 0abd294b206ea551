"""Takes a family through the guided way in Chromium, with rendered clips as the only camera, and counts its taps.

python -m scripts.evening_driver [EDITION ...]

For each edition that no model has seen: a first evening from an empty home, a second one, and then 28 photos ruled by
the box that was taught at the table and by one taught from close-ups.
"""

from __future__ import annotations

import argparse
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from playwright.sync_api import Page

from referee.box.box import Box
from referee.rules.trail import solve
from referee.show.wording import Wording
from referee.table.reader import interpret, sight
from referee.table.ruling import rule
from referee.tracking.seats import hours_apart
from referee.web.shelf import Shelf
from scripts.clip_camera import ClipCamera, clip_camera
from scripts.evaluate.photos import held_out_edition, scenes_at_home, tally, taught
from scripts.family import Family, with_unseen_prints
from scripts.page_driver import chromium, served, tap
from scripts.teaching_driver import Look, teach_at_table

SEATS = {"frog": 7.0, "lion": 2.0}
PATIENCE_MS = 240_000
_TILTS_DEG = (15, 25, 35)
_PHOTOS = {"plain": 10, "phone": 6, "hard": 6, "steep": 3, "busy": 3}
_STUCK_MS, _TRIES = 12_000, 3  # after so many such waits a parent skips a step whose advice they cannot follow
_WATCHING = """
window.spoken = [];
window.SpeechSynthesisUtterance = class { constructor(text) { this.text = text; } };
speechSynthesis.getVoices = () => ["de-DE", "en-GB"].map((lang) => ({ lang, name: lang, localService: true }));
speechSynthesis.speak = (utterance) => (spoken.push(utterance.text), setTimeout(() => utterance.onend?.(), 200));
if (navigator.mediaDevices) navigator.mediaDevices.enumerateDevices = async () => [{ kind: "audioinput" }];
addEventListener("pointerdown", () => (sessionStorage.taps = Number(sessionStorage.taps ?? 0) + 1), true);
"""


class Evening:
    """Does what each screen asks for, in either language. `look` is called with the name of each screen."""

    def __init__(self, page: Page, family: Family, camera: ClipCamera, teaches: bool, look: Look = str) -> None:
        self.page, self.family, self.camera, self._teaches, self._look = page, family, camera, teaches, look
        self.steps: list[str] = []
        self.skipped: list[str] = []  # the advice that was not followed
        self.uploads = self.teaching_taps = 0
        page.set_default_timeout(PATIENCE_MS)
        page.add_init_script(_WATCHING)
        page.on("request", self._count_upload)

    @property
    def taps(self) -> int:
        return int(self.page.evaluate("sessionStorage.taps ?? 0"))

    def set_up(self, url: str) -> None:
        """From the first screen until the game asks for a throw."""
        self.page.goto(url)
        self.page.locator('a.card[href="#table"]').wait_for()
        self._look("home")
        self.page.click('a.card[href="#table"]')
        while (step := self._next_step()) != "play":
            self.steps.append(step)
            getattr(self, f"_{step}", lambda: None)()

    def first_throw_is_ruled_right(self) -> bool:
        family, game = self.family, self._get("play")
        seats = {player["animal"]: player["hour"] for player in game["players"]}
        assert seats.keys() == SEATS.keys()
        assert all(hours_apart(seats[animal], hour) < 0.6 for animal, hour in SEATS.items()), seats
        self.page.wait_for_timeout(3000)  # the game's first look at the dice that lie there
        self.camera.play(family.throw(SEATS["frog"]))
        self.page.locator(".stage .banner.search").wait_for()
        self._look("throw")
        self.page.request.post(self._address("play/do/reveal"), data={})
        verdict = solve(family.table.ring(), family.roll)
        told = self._get("play")
        thief = None if verdict.thief is None else family.table.places[verdict.thief].label
        caught = told["caught"] and told["caught"]["words"]
        return bool(told["mood"] == verdict.status and caught == (thief and Wording("en").piece(thief)))

    def _next_step(self) -> str:
        script = """(last) => {
          const step = document.querySelector(".guide")?.dataset.step ?? location.hash.match(/^#(learn|play)/)?.[1];
          return step !== last && step;
        }"""
        return str(self.page.wait_for_function(script, arg=self.steps[-1] if self.steps else None).json_value())

    def _camera(self) -> None:
        self._look("camera")
        if self._teaches:
            family = self.family
            teach_at_table(self.page, self.camera, family.rng, family.edition, family.bare, family.film, self._look)
            self.teaching_taps = self.taps - 1

    def _ring(self) -> None:
        self.camera.play([self.family.picture()])
        self.camera.wait()
        self._look("ring")
        remarks = Counter[str]()
        while self._stays("ring"):
            state = self._get("table/guide?hold")
            remarks[state["remark"]] += not (state["is_waiting"] or state["is_done"])
            if state["doubts"]:
                self.page.locator(".tools .main:visible").click()
                self.page.locator("dialog .confirm > .main").click()
            elif [name for name, is_fine in state.get("checks", {}).items() if not is_fine] == ["stack"]:
                tap(self.page.locator(".picture > img"), *self.family.stack_at())
            elif remarks[state["remark"]] > _TRIES:
                self.skipped.append(state["remark"])
                self.page.locator("nav button").last.click()

    def _houses(self) -> None:
        for house in self._get("table/guide?hold").get("houses", ()):
            if house["way"] is None:
                way = self.family.table.hands[house["colour"]]
                self._look("houses")
                self.page.click(f'.side[data-house="{house["colour"]}"][data-way={way}]')

    def _players(self) -> None:
        for animal in SEATS:
            self.page.click(f".candidates .member:has(.{animal})")
            self.page.locator(f".candidates .member[aria-pressed=true]:has(.{animal})").wait_for()
        self._look("players")
        self.page.locator("nav .main").click()

    def _sound(self) -> None:
        self.page.locator(".voice-test button").first.wait_for()
        self.page.locator(".microphone[data-state=ask]").wait_for()
        self._look("sound")
        self.page.locator(".voice-test button").first.click()
        self._look("microphone")
        self.page.locator(".microphone button").last.click()  # a clip has no sound to hear

    def _seats(self) -> None:
        for animal, hour in SEATS.items():
            self.page.locator(f".queue [aria-current] .{animal}").wait_for()
            self._look("seats")
            self.page.wait_for_timeout(1500)  # the child listens to the sentence
            self.camera.play(self.family.hand(hour, 3))
            self.camera.wait()

    def _slap(self) -> None:
        self._look("slap")
        self.page.wait_for_timeout(1500)
        self.camera.play(self.family.slap(SEATS["frog"], 4))

    def _stays(self, step: str) -> bool:
        for _ in range(_STUCK_MS // 250):
            if not self.page.locator(f".guide[data-step={step}]").count():
                return False
            self.page.wait_for_timeout(250)
        return True

    def _address(self, path: str) -> str:
        return f"{self.page.url.partition('#')[0]}api/{path}{'&' if '?' in path else '?'}lang=en"

    def _get(self, path: str) -> dict[str, Any]:
        return dict(self.page.request.get(self._address(path)).json())

    def _count_upload(self, request: Any) -> None:
        self.uploads += request.headers.get("content-type") == "application/octet-stream"


def evenings(
    family: Family, home: Path, new_page: Callable[[], Page], look: Callable[[Page, str], object] = lambda *_: None
) -> Iterator[Evening]:
    """The first evening and the second, each set up until the game asks for a throw. The referee restarts between."""
    for is_first in (True, False):
        picture = family.picture([] if is_first else None)
        with clip_camera(picture) as camera, served(home, "--source", camera.url) as url:
            page = new_page()
            evening = Evening(page, family, camera, is_first, partial(look, page))
            evening.set_up(url)
            yield evening
            page.close()
        family.lay_afresh()


def family_with(number: int) -> Family:
    """With an edition that no model has seen, whose houses' prints cannot be seen from above."""
    edition = with_unseen_prints(held_out_edition(number))
    return Family(np.random.default_rng(number), edition, _TILTS_DEG[number % len(_TILTS_DEG)])


def compared(number: int, boxes: dict[str, Box]) -> dict[str, Counter[str]]:
    """How each box rules on the same photos, none of them from the camera that it was taught under."""
    totals = {name: Counter[str]() for name in boxes}
    for tier, count in _PHOTOS.items():
        for scene in scenes_at_home(number, tier, count):
            seen = sight(scene.picture)
            for name, box in boxes.items():
                totals[name] += tally(scene, rule(interpret(seen, box), box, scene.ring.hands))
    return totals


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("editions", type=int, nargs="*", default=[103, 104, 105])
    for number in parser.parse_args().editions:
        with tempfile.TemporaryDirectory() as folder, chromium() as browser:
            family = family_with(number)
            for count, evening in enumerate(evenings(family, Path(folder), browser.new_page), 1):
                ruled = "right" if evening.first_throw_is_ruled_right() else "NOT RIGHT"
                taps = f"{evening.taps} taps ({evening.teaching_taps} to teach)"
                print(f"edition {number}, evening {count}: {taps}, {evening.uploads} uploads, {ruled}")
                print(*(f"  skipped: {advice}\n" for advice in evening.skipped), end="", flush=True)
            boxes = {"at the table": Shelf(Path(folder)).box(), "from close-ups": taught(family.edition, number)}
        for name, counts in compared(number, boxes).items():
            print(f"  taught {name}: {counts['right']} of {counts['scenes']} right, {counts['WRONG']} wrong")


if __name__ == "__main__":
    main()
