"""The guided way in the browser, with rendered clips as the only camera."""

import numpy as np
from playwright.sync_api import expect

from scripts.clip_camera import clip_camera
from scripts.evening_driver import evenings, family_with
from scripts.family import Family, with_unseen_prints
from scripts.page_driver import served, tap
from tests.web.browsing import HOSTILE, looks_right, press

# Notes each control that has moved within a step, and each part of a step that does not fit the window.
WATCH_LAYOUT = """
const places = new Map();
setInterval(() => {
  const guide = document.querySelector(".guide");
  if (!guide || guide.querySelector(".live img[hidden]")) return;
  const faults = new Set(JSON.parse(sessionStorage.layout ?? "[]"));
  const screen = [guide.dataset.step, innerWidth, document.documentElement.lang];
  for (const area of guide.querySelectorAll("nav, .tools, .exhibit")) {
    area.querySelectorAll("button, a").forEach((control, i) => {
      const { x, y, width, height, right, bottom } = control.getBoundingClientRect();
      const asking = control.closest(".microphone")?.dataset.state ?? ""; // once answered, it shows another button
      const [key, place] = [`${screen} ${area.className} ${i} ${asking}`, `${[x, y, width, height].map(Math.round)}`];
      if ((places.get(key) ?? place) !== place) faults.add(`moved: ${key}`);
      if (right > innerWidth || bottom > innerHeight) faults.add(`outside: ${key}`);
      places.set(key, place);
    });
  }
  if (document.documentElement.scrollHeight > innerHeight) faults.add(`scrolls: ${screen}`);
  sessionStorage.layout = JSON.stringify([...faults]);
}, 100);
"""


def test_from_an_empty_home_to_a_ruled_throw_and_a_short_second_evening(visit, home):
    def new_page():
        page = visit("about:blank")
        page.add_init_script(WATCH_LAYOUT)
        return page

    seen = set()

    def look(page, name):
        if name not in seen:
            seen.add(name)
            looks_right(page, f"guide-{name}")

    for evening, most_taps in zip(evenings(family_with(103), home, new_page, look), (25, 6), strict=True):
        assert evening.first_throw_is_ruled_right()
        assert (evening.taps <= most_taps, evening.uploads, evening.skipped) == (True, 0, []), evening.taps
        assert evening.page.evaluate("sessionStorage.layout") == "[]"
        assert "Frog, put your hand flat on the table, inside the ring." in evening.page.evaluate("spoken")
    assert seen >= {"camera", "ring", "houses", "players", "sound", "seats", "slap"}


def test_two_devices_go_the_same_way_and_one_game_starts(visit, home, kit):
    family = Family(np.random.default_rng(5), with_unseen_prints(kit), 30)
    with clip_camera(family.picture()) as camera, served(home, "--source", camera.url) as url:
        laptop = visit(f"{url}#table/houses")
        phone = visit(f"{url}#table", "phone", "de-DE")
        expect(laptop.locator(".marks .open:visible")).to_have_count(3)
        expect(laptop.locator("nav button").last).to_be_disabled()
        for page, colour in ((laptop, "red"), (phone, "green"), (phone, "blue")):
            page.click(f".side[data-house={colour}][data-way=ccw]")
        press(phone, "Eule")
        press(laptop, "Pig")
        press(laptop, "Animal and chances for Pig")
        laptop.get_by_label("Name", exact=True).fill(HOSTILE)
        press(laptop, "Done")
        expect(laptop.locator(".candidates [aria-pressed=true]")).to_have_text(["Eule", HOSTILE])
        press(laptop, "Rules")
        laptop.get_by_label("Tiles in the stack").select_option("16")
        looks_right(laptop, "guide-rules")
        press(laptop, "Close")
        press(laptop, "Next")
        expect(phone.locator(".guide")).to_have_attribute("data-step", "sound")
        press(phone, "Zurück")
        expect(laptop.locator("h1")).to_have_text("Who is playing?")
        press(laptop, "Next")
        expect(laptop.locator("h1")).to_have_text("A quick sound check.")
        press(phone, "Wir hören dich")
        expect(phone.locator("h1")).to_contain_text("Eule, leg deine Hand")
        tap(phone.locator(".picture > img"), 0.5, 0.98)
        expect(laptop.locator("h1")).to_contain_text(HOSTILE)
        tap(laptop.locator(".picture > img"), 0.5, 0.02)
        press(laptop, "Skip")
        expect(laptop.locator(".banner")).to_contain_text("Eule, throw")
        expect(phone.locator(".banner")).to_contain_text("Eule, du bist dran")
        game = laptop.request.get(f"{url}api/play").json()
        assert (game["stack"], game["asks_hands"], [one["hour"] for one in game["players"]]) == (16, False, [6, 12])
