"""Teaching on the page: from an empty home to a first throw, and the slips of a new user."""

import re
from collections import Counter

import cv2
import numpy as np
import pytest
from playwright.sync_api import expect

from referee import load_box
from referee.box.additions import with_additions
from referee.box.box import Box
from referee.box.labels import load_labels
from referee.web.shelf import Shelf
from scripts.page_driver import served, tap
from scripts.teaching_driver import Teacher
from tests.web.browsing import HOSTILE, looks_right, press

NAME = "Omas Häfen-Spiel (groß)"


def test_teaching_from_photos_outlasts_a_closed_tab_and_ends_with_a_test_throw(visit, home, lesson, samples, kit_box):
    with served(home, "--source", samples / "thief.jpg") as url:
        page = visit(url)
        press(page, "Teach my own box")
        expect(page.locator(".remark")).to_contain_text(re.compile(r"I see \d+ of 42"), timeout=90_000)
        other = visit(page.url, "phone")
        looks_right(other, "learn-tiles")
        page.get_by_role("button", name="Use photos instead").dblclick()
        for device in (page, other):
            expect(device.locator("[data-step=photos]")).to_be_visible()
        other.close()
        page.go_back()
        press(page, "Start again")
        page.locator("dialog .main").click()
        press(page, "Use photos instead")
        teacher = Teacher(page)
        teacher.upload(lesson)
        expect(page.get_by_text("Found: 42 tiles, 18 dice, 18 houses")).to_be_visible()
        looks_right(page, "photos")
        teacher.label_all(until="cap", look=lambda step: step.startswith("gem") or looks_right(page, step))
        looks_right(page, "sweep")
        page.close()

        teacher.page = page = visit(url)
        press(page, "Go on teaching")
        expect(page.locator("h1")).to_have_text("Who wears a cap?")
        press(page, "Undo")
        expect(page.locator("h1")).to_contain_text("gem in the corner")
        teacher.label_all()
        assert teacher.taps <= 10
        expect(page.locator("[aria-busy=false] .banner p")).to_have_text([re.compile("no cap, stripe")], timeout=90_000)
        looks_right(page, "review")
        press(page, "Save the box")
        expect(page.locator(".trial-screen .banner h2")).to_contain_text("The view will do", timeout=90_000)
        looks_right(page, "trial")
        press(page, "Read this throw")
        expect(page.locator(".banner")).to_contain_text("There is the thief!")
        looks_right(page, "trial-read")
        press(page, "let us play")
        expect(page.locator(".guide")).to_be_visible()
    shelf = Shelf(home)
    assert list(shelf.names.values()) == ["Our box"]
    assert Counter(piece.label for piece in shelf.box().pieces) == Counter(piece.label for piece in kit_box.pieces)


@pytest.fixture
def box_id(home, kit_box):
    """A saved box of six thieves, one switch, and the kit's dice and houses; and one picture learned at the table."""
    shelf, tiles = Shelf(home), kit_box.pieces[:6] + kit_box.pieces[36:37]
    others = tuple(piece for piece in kit_box.pieces if piece.label.kind in ("die", "house"))
    shelf.store(box_id := shelf.add(NAME), with_additions(Box(tiles + others[:12]), [others[-1]]))
    return box_id


def test_each_destructive_step_can_be_undone(visit, box_id, url, lesson, home):
    page = visit(f"{url}#teach/{box_id}/photos")
    photos = load_labels(lesson)[2:4]
    page.set_input_files("input[type=file]", [photo.path for photo in photos])
    found = page.get_by_text("Found:")
    expect(found).to_contain_text("7 tiles, 12 dice, 12 houses", timeout=90_000)
    page.get_by_role("button", name="Remove this photo").first.dblclick()
    expect(found).to_contain_text("9 dice")
    press(page, "Undo")
    expect(page.locator("figure")).to_have_count(2)
    die = next(click for click in photos[0].clicks if click.label.kind == "die")
    tap(page.locator("figure .picture").first, *np.divide(die.at, (2016, 1512)))
    press(page, "Remove this piece")
    expect(found).to_contain_text("11 dice")
    press(page, "Undo")
    expect(found).to_contain_text("12 dice")
    press(page, "Discard the changes")
    expect(found).to_contain_text("6 dice")
    page.locator(".undo").get_by_role("button", name="Undo").click()
    expect(found).to_contain_text("12 dice")
    press(page, "To the overview")
    expect(page.get_by_role("button", name="Save the box")).to_be_visible()

    press(page, "Home")
    expect(page.locator(".banner")).to_contain_text("not saved")
    looks_right(page, "unsaved")
    press(page, "Discard the changes")
    expect(page.locator(".banner")).to_have_count(0)
    press(page, "My boxes")
    press(page, "Learned at the table (1)")
    expect(page.locator(".addition")).to_have_count(1)
    looks_right(page, "additions")
    press(page, "Take back")
    expect(page.get_by_text("Taken back")).to_be_visible()
    press(page, "Undo")
    expect(page.locator(".addition:not(.gone)")).to_have_count(1)
    press(page, "My boxes")
    below = page.get_by_text("Import a box file").bounding_box()
    press(page, "Remove")
    expect(page.get_by_role("heading", name=NAME)).to_have_count(0)
    assert page.get_by_text("Import a box file").bounding_box() == below
    press(page, "Undo")
    expect(page.locator(".panel", has_text=NAME)).to_contain_text("In use")
    looks_right(page, "boxes")
    assert len(Shelf(home).box().pieces) == 7 + 12 + 1


def test_a_name_can_be_changed_and_survives_export(visit, box_id, url, tmp_path):
    page = visit(f"{url}#boxes")
    with page.expect_download() as download:
        press(page, "Export")
    download.value.save_as(tmp_path / "Kopie (2).refbox")
    press(page, "Rename")
    page.get_by_label("Name of the box").fill("")
    page.keyboard.press("Enter")
    expect(page.locator("dialog").get_by_role("alert")).to_contain_text("name is missing")
    page.get_by_label("Name of the box").fill(HOSTILE)
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", name=HOSTILE)).to_be_visible()
    expect(page.get_by_role("alert")).to_be_hidden()
    page.set_input_files("input[type=file]", tmp_path / "Kopie (2).refbox")
    expect(page.locator(".panel", has_text=NAME)).to_contain_text("Learned at the table (1)")
    assert len(load_box(tmp_path / "Kopie (2).refbox").pieces) == 20


def test_a_colour_that_is_being_typed_outlasts_a_change_from_another_device(visit, box_id, url):
    page, other = (visit(f"{url}#teach/{box_id}/dice") for _ in range(2))
    page.get_by_label("Another colour").fill("Ge")
    other.get_by_role("button", name="green", exact=True).first.click()
    expect(page.locator("main [aria-pressed=true]")).to_have_text(["red", "blue", "green"])
    page.keyboard.type("lb\n")
    expect(page.locator("main [aria-pressed=true]")).to_have_text(["red", "blue", "green", "yellow"])
    expect(page.get_by_label("Another colour")).to_be_empty()


def test_a_tap_is_stored_or_shown_as_not_stored_and_counts_once(visit, box_id, url):
    page = visit(f"{url}#teach/{box_id}/dice", "phone")
    page.get_by_label("Another colour").fill("Rot")
    page.keyboard.press("Enter")
    page.get_by_label("Another colour").fill("Gelb")
    page.keyboard.press("Enter")
    expect(page.locator("main [aria-pressed=true]")).to_have_text(["red", "blue", "yellow"])
    page.get_by_role("button", name="Next").dblclick()
    expect(page.locator("h1")).to_have_text("On which side is each house's hand?")
    page.goto(f"{url}#teach/{box_id}/gem-yellow")
    page.route("**/answer*", lambda route: route.abort())
    page.locator(".without .piece").first.click()
    expect(page.get_by_role("alert")).to_contain_text("not stored")
    expect(page.locator(".with .piece")).to_have_count(0)
    page.unroute("**/answer*")
    other = visit(page.url)
    page.locator(".without .piece").last.click()
    expect(page.get_by_role("alert")).to_be_hidden()
    expect(other.locator(".with .piece")).to_have_count(1)
    page.click("header button[lang=de]")
    page.set_viewport_size({"width": 320, "height": 400})
    expect(page.locator("h1")).to_have_text("Welche Kärtchen haben in der Ecke einen gelben Edelstein?")
    page.locator(".without .piece").last.scroll_into_view_if_needed()
    expect(page.locator("h1")).to_be_in_viewport()
    assert page.evaluate("[scrollY > 0, document.documentElement.scrollWidth]") == [True, 320]
    press(page, "Startseite")
    expect(page.locator(".brand")).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") == 320


def test_mending_and_retaking_in_the_review(visit, box_id, url, lesson, home, tmp_path):
    page, photos = visit(f"{url}#teach/{box_id}/review", "phone"), load_labels(lesson)
    expect(page.locator("[aria-busy=false]")).to_be_visible(timeout=90_000)
    thief = page.locator(".piece", has_text=re.compile("· red, cap$")).last
    thief = page.locator(f'[data-item="{thief.get_attribute("data-item")}"]')
    thief.evaluate("(piece) => piece.scrollIntoView({block: 'center'})")
    place = thief.bounding_box()["y"]
    thief.click()
    page.locator("dialog").get_by_role("button", name="boots").click()
    expect(thief).to_contain_text("red, cap, boots")
    looks_right(page, "editor")
    page.set_viewport_size({"width": 390, "height": 780})
    before = page.locator("dialog img").get_attribute("src")
    page.set_input_files("dialog input[type=file]", {"name": "a.jpg", "mimeType": "image/jpeg", "buffer": b"no photo"})
    expect(page.locator("dialog").get_by_role("alert")).to_contain_text("cannot open that as a photo")
    page.set_input_files("dialog input[type=file]", photos[2].path)
    press(page, "Keep the old picture")
    expect(page.locator("dialog img")).to_have_attribute("src", before)
    x, y = map(int, photos[0].clicks[8].at)
    cv2.imwrite(str(tmp_path / "one.png"), cv2.imread(str(photos[0].path))[y - 260 : y + 260, x - 260 : x + 260])
    page.set_input_files("dialog input[type=file]", tmp_path / "one.png")
    expect(page.locator("dialog img")).not_to_have_attribute("src", before)
    press(page, "Close")
    expect(page.locator("[aria-busy=false]")).to_be_visible(timeout=90_000)
    expect(thief).to_be_in_viewport()
    assert page.evaluate("scrollY") > 0 < place
    expect(page.get_by_text("Not saved yet")).to_be_visible()
    press(page, "Save the box")
    expect(page.get_by_text("Learned at the table (1)")).to_be_visible()
    expect(page.locator(".banner")).to_have_count(0)
    assert any(getattr(piece.label, "features", ()) == {"cap", "boots"} for piece in Shelf(home).box().pieces)


def test_photos_dropped_anywhere_each_get_their_error(visit, box_id, url):
    page = visit(f"{url}#teach/{box_id}/photos")
    expect(page.locator(".drop")).to_be_visible()
    files = page.evaluate_handle(
        "(names) => names.reduce((d, n) => d.items.add(new File(['x'], n)) && d, new DataTransfer())",
        ["a.jpg", "b.jpg"],
    )
    page.dispatch_event("header", "drop", {"dataTransfer": files})
    expect(page.get_by_role("alert").locator("small")).to_contain_text(["a.jpg", "b.jpg"])
