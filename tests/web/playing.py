"""Playing on the page at a staged table."""

from playwright.sync_api import expect

from referee import Ring, Roll
from referee.rules.pieces import Thief
from tests.web.browsing import press
from tests.web.staged import RING, ROLL

SEATS = {"Anna": 6, "Ben": 10, "Cem": 2}
NOBODY_FITS = Ring(tuple(Thief(p.gems) if isinstance(p, Thief) else p for p in RING.places), RING.hands)
WRONG = next(
    i for i, p in enumerate(RING.places) if isinstance(p, Thief) and Roll.parse(ROLL).feature not in p.features
)


def begin(visit, table, seats=SEATS, **settings):
    page = visit(table.url)
    page.emulate_media(reduced_motion="reduce")
    players = [{"name": name, "hour": hour} for name, hour in seats.items()]
    assert page.request.post(f"{table.url}api/play/start", data={"players": players, **settings}).ok
    table.see()
    page.goto(f"{table.url}#play")
    page.locator(".picture > img").wait_for()
    return page


def resume(table, page):
    table.restart(page)
    press(page, "Resume")
    page.locator(".stage").wait_for()
    table.see()


def seat(page, name):
    return page.locator(f"[data-player='{name}']")


def scores(page, **wanted):
    for name, score in wanted.items():
        expect(seat(page, name).locator(".score")).to_have_text(str(score))


def has_said(page, words):
    page.wait_for_function("(words) => spoken.some((text) => text.includes(words))", arg=words, polling=100)
