import re
from collections import Counter

import cv2
import numpy as np
from playwright.sync_api import expect

from referee import check, load_box
from scripts.page_driver import Teacher, served, tap
from tests.web.browsing import HOSTILE, looks_right, press


def test_teach_my_box_change_it_and_take_it_elsewhere(visit, url, lesson, samples, kit_box, tmp_path):
    page = visit(url)
    press(page, "Teach my own box")
    expect(page.locator(".banner h2")).to_contain_text("The view is good")
    looks_right(page, "view")
    page.get_by_label("Name of the box").fill(f"../{HOSTILE}")
    press(page, "Next")
    page.set_input_files("input[type=file]", {"name": "a.jpg", "mimeType": "image/jpeg", "buffer": b"no photo"})
    expect(page.get_by_role("alert")).to_contain_text("cannot open that as a photo")
    teacher = Teacher(page, lesson)
    teacher.upload()
    photo, first = page.locator("figure .picture").first, np.divide(teacher.photos[0].clicks[0].at, (2016, 1512))
    tap(photo, *first)
    press(page, "Remove this piece")
    expect(page.get_by_text("Found: 41 tiles, 18 dice, 18 houses")).to_be_visible()
    tap(photo, *first)
    press(page, "A tile")
    expect(page.get_by_text("Found: 42 tiles")).to_be_visible()
    looks_right(page, "photos")
    teacher.label_all()
    assert teacher.taps <= 150
    address = page.url.rsplit("/", 1)[0]
    page.close()

    page = visit(url)
    for step in ("colours", "gem-red", "houses", "dice", "review"):
        page.goto(f"{address}/{step}")
        expect(page.locator(f"[data-step={step}]")).to_be_visible()
        looks_right(page, step)
    page.locator(".piece", has_text=re.compile("· red, cap$")).first.click()
    page.locator("dialog").get_by_role("button", name="boots").click()
    looks_right(page, "editor")
    press(page, "Close")
    expect(page.locator(".piece", has_text="red, cap, boots")).to_have_count(2)
    page.locator(".piece", has_text="red, cap, boots").first.click()
    page.locator("dialog").get_by_role("button", name="boots").click()
    x, y = map(int, teacher.photos[0].clicks[1].at)
    cv2.imwrite(
        str(tmp_path / "one.png"), cv2.imread(str(teacher.photos[0].path))[max(0, y - 260) : y + 260, x - 260 : x + 260]
    )
    press(page, "Close")
    page.locator(".piece", has_text="red, stripes").first.click()
    before = page.locator("dialog img").get_attribute("src")
    page.set_input_files("dialog input[type=file]", tmp_path / "one.png")
    expect(page.locator("dialog img")).not_to_have_attribute("src", before)
    press(page, "Close")
    press(page, "Save the box")
    expect(page.get_by_role("heading", name=HOSTILE)).to_be_visible()
    looks_right(page, "boxes")
    with page.expect_download() as download:
        press(page, "Export")
    download.value.save_as(tmp_path / "ours.refbox")
    box = load_box(tmp_path / "ours.refbox")
    assert Counter(piece.label for piece in box.pieces) == Counter(piece.label for piece in kit_box.pieces)
    assert check(samples / "thief.jpg", box).verdict == check(samples / "thief.jpg", kit_box).verdict

    with served(tmp_path / "other machine") as other:
        page = visit(f"{other}#boxes")
        page.set_input_files("input[type=file]", tmp_path / "ours.refbox")
        expect(page.locator(".panel", has_text="ours")).to_contain_text("In use")
