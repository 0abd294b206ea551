import cv2
import numpy as np
from playwright.sync_api import expect

from referee import Ring, check
from referee.show.wording import Wording
from scripts.page_driver import tap
from tests.web.browsing import looks_right, press


def test_settle_a_dispute(visit, url, samples, truth, tmp_path):
    want, page = truth["thief.jpg"], visit(f"{url}#dispute")
    looks_right(page, "dispute-start")
    thief, picture = want["centres"][want["thief"]], cv2.imread(str(samples / "thief.jpg"))
    die = next(seen for seen in check(samples / "thief.jpg").ruling.reading.dice if seen.piece.die == "gem")
    for at, radius in ((thief, 52), (die.at, 42)):
        cv2.circle(picture, at, radius, np.median(picture.reshape(-1, 3), axis=0).tolist(), -1)
    cv2.imwrite(str(tmp_path / "late.png"), picture)
    page.set_input_files("input[type=file]", tmp_path / "late.png")
    expect(page.locator(".banner")).to_contain_text("I cannot see the gem die")
    press(page, "gem die")
    page.locator("dialog").get_by_role("button", name=want["roll"]["gem"]).click()
    press(page, "Name a taken or misread tile")
    tap(page.locator(".picture img"), *np.divide(thief, (1920, 1080)))
    words = Wording("en").piece(Ring.parse(want["ring"]).places[want["thief"]])
    page.locator("dialog").get_by_role("button", name=words, exact=True).click()
    expect(page.locator(".banner")).to_contain_text("There is the thief!")
    press(page, "Step by step")
    press(page, "Next")
    expect(page.get_by_text("Step 1 of")).to_be_visible()
    tap(page.locator(".picture img"), *np.divide(thief, (1920, 1080)))
    expect(page.locator(".banner").first).to_contain_text("Right: this is the thief")
    looks_right(page, "dispute")
