"""The game's screen under a grown-up's finger."""

import re
from contextlib import closing
from dataclasses import replace

import pytest
from playwright.sync_api import expect

from referee import Ring
from referee.play.store import roster
from referee.rules.moves import Adjust
from tests.web.browsing import SIZES, looks_right, press
from tests.web.playing import WRONG, begin, scores, seat
from tests.web.staged import RING, THIEF, StagedTable

SIX = {"Maximiliane": 6, "Oma Hildegard": 8, "Anna-Katharina": 10, "Konstantin": 12, "Onkel Wolfgang": 2, "Cem": 4}
PLACES = """(holder) => Object.fromEntries([...document.querySelectorAll(`${holder} :is(button, a)`)].map((control) => {
  const { x, y } = control.getBoundingClientRect();
  return [control.getAttribute("aria-label") ?? control.textContent, [Math.round(x), Math.round(y)]];
}))"""


@pytest.fixture
def table(home, monkeypatch):
    with closing(StagedTable(home, monkeypatch)) as staged:
        yield staged


def moved(page, before, holder):
    return [name for name, place in page.evaluate(PLACES, holder).items() if before.get(name, place) != place]


@pytest.mark.parametrize("size", SIZES)
def test_no_button_moves_whatever_is_done_or_undone(visit, table, size):
    page = begin(visit, table)
    page.set_viewport_size(SIZES[size])
    press(page, "For grown-ups")
    before = page.evaluate(PLACES, ".stage")
    table.throw()
    table.slap("Ben", WRONG)
    table.slap("Cem")
    scores(page, Cem=1)
    assert moved(page, before, ".stage") == []
    before = page.evaluate(PLACES, ".drawer")
    press(page, "Undo")
    scores(page, Cem=0)
    assert moved(page, before, ".drawer") == []
    plus = page.get_by_label("One more for Anna").bounding_box()
    for count in (1, 2):
        page.mouse.click(plus["x"] + 5, plus["y"] + 5)
        scores(page, Anna=count, Ben=0)
    press(page, "Anna leaves")
    expect(page.locator(".tally.absent")).to_have_text("Anna has left")
    assert moved(page, before, ".drawer") == []
    press(page, "Close")
    page.keyboard.press("u")
    expect(page.locator(".alerts p")).to_have_text("Undone: Anna leaving the game.")
    expect(page.locator(".alerts p")).to_be_visible()
    scores(page, Anna=2, Ben=0, Cem=0)


def test_a_call_is_not_lost_when_the_screen_changes_during_the_press(visit, table):
    page = begin(visit, table)
    table.throw()
    expect(seat(page, "Ben").locator(".call")).to_be_enabled()
    seat(page, "Ben").locator(".call").hover()
    page.evaluate("window.setTimeout = ((wait) => (work, ms) => wait(work, ms === 1000 ? 60000 : ms))(setTimeout)")
    page.mouse.down()
    table.station.session.apply(Adjust("Cem", 1))
    scores(page, Cem=1)
    page.mouse.up()
    expect(seat(page, "Ben").get_by_alt_text("out this round")).to_be_visible()


def test_six_names_are_whole_and_the_drawer_leaves_the_ring_in_view(visit, table):
    page = begin(visit, table, SIX)
    table.throw()
    page.locator(".banner.search").wait_for()
    for size in ("phone", "laptop"):
        page.set_viewport_size(SIZES[size])
        cut = "(names) => names.filter((name) => name.scrollWidth > name.clientWidth).map((name) => name.textContent)"
        assert page.locator(".player h3").evaluate_all(cut) == []
    looks_right(page, "six")
    press(page, "For grown-ups")
    ring, drawer = (page.locator(part).bounding_box() for part in (".room", ".drawer"))
    assert ring["x"] + ring["width"] <= drawer["x"]
    looks_right(page, "six-drawer", lambda: page.locator(".corner button").last.click())


def test_an_unread_house_is_answered_and_mended_in_mid_game(visit, table):
    page = begin(visit, table)
    start = table.reading().dice[0].piece.house
    table.throw(ring=Ring(RING.places, {house: way for house, way in RING.hands.items() if house != start}))
    table.slap("Ben")
    expect(page.locator(".question button")).to_have_text(["The houses' hands"])
    looks_right(page, "unread-house")
    press(page, "The houses' hands")
    sides = page.get_by_label(re.compile(f"house {start}: the hand faces", re.IGNORECASE))
    expect(sides.and_(page.locator("[aria-pressed=false]"))).to_have_count(2)
    right, wrong = (sides.last, sides.first) if RING.hands[start] == "cw" else (sides.first, sides.last)
    wrong.click()
    expect(seat(page, "Ben").get_by_alt_text("out this round")).to_be_attached()
    right.click()
    scores(page, Ben=1)
    looks_right(page, "arrows")


def test_the_last_round_can_be_explained_and_voided_and_a_tile_without_a_slap_is_told(visit, table):
    page = begin(visit, table, target=1)
    table.throw()
    table.take()
    page.locator(".replies").get_by_role("button", name="Ben").click()
    expect(page.locator(".banner")).to_contain_text("Ben wins!")
    looks_right(page, "last-round")
    press(page, "Who was first?")
    expect(page.locator("dialog")).to_contain_text("Ben got the tile, but I did not see the slap.")
    press(page, "Close")
    page.locator(".actions").get_by_role("button", name="Why?").click()
    expect(page.locator(".middle p")).to_contain_text("We start at")
    page.keyboard.press("Escape")
    press(page, "For grown-ups")
    press(page, "Void this round")
    expect(page.locator(".banner")).to_contain_text("throw the dice")


def test_a_slap_in_doubt_is_asked_about_with_yes_and_no(visit, table):
    page = begin(visit, table)
    for answer, anna, ben in (("No", 0, 1), ("Yes", 1, 1)):
        table.throw()
        table.show(replace(table.touch("Anna", THIEF), touch=0.6, slap=0.4))
        table.wait(0.5)
        table.slap("Ben")
        expect(page.locator(".question")).to_contain_text("Did Anna slap the thief first?")
        page.locator(".question").get_by_role("button", name=answer).press("Enter")
        expect(page.locator(".question")).to_have_count(0)
        scores(page, Anna=anna, Ben=ben)


def test_a_call_button_is_chosen_before_the_game_and_a_child_is_renamed_in_it(visit, table):
    roster.enrol("Ben")
    phone = visit(f"{table.url}#buzzer", "phone")
    press(phone, "Ben")
    expect(phone.locator(".huge")).to_be_disabled()
    looks_right(phone, "buzzer-waiting")
    before, page = phone.evaluate(PLACES, "main"), begin(visit, table)
    table.throw()
    phone.locator(".huge:enabled").click()
    expect(phone.locator(".banner")).to_contain_text("Ben sits this round out")
    assert moved(phone, before, "main") == []
    press(page, "For grown-ups")
    press(page, "Animal and chances for Ben")
    expect(page.locator("dialog .member", has_text="Anna")).to_be_disabled()
    looks_right(page, "animal-taken")
    page.get_by_label("Name", exact=True).fill("anna")
    press(page, "Done")
    expect(page.locator("dialog")).to_contain_text("already")
    page.get_by_label("Name", exact=True).fill("Benno")
    page.get_by_role("button", name="Done").press("Enter")
    expect(seat(page, "Benno").get_by_alt_text("out this round")).to_be_visible()
    expect(phone.locator("h1")).to_have_text("Benno")
    assert [one.name for one in roster.members()] == ["Benno", "Anna", "Cem"]


def test_a_call_button_that_was_offline_learns_that_its_code_is_old(visit, table):
    phone = visit(f"{table.url}#buzzer", "phone")
    expect(phone.get_by_text("Your button appears here")).to_be_visible()
    phone.route("**/api/play?*", lambda route: route.abort())
    expect(phone.locator("#alert")).to_contain_text("does not answer")
    phone.route("**/api/play?*", lambda route: route.fulfill(status=403, json={"error": "Please scan again."}))
    expect(phone.locator("#alert")).to_contain_text("scan again")
