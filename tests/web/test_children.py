"""The children's journeys, at a staged table. Each goes on after a restart."""

import re
from contextlib import closing

import pytest
from playwright.sync_api import expect

from referee import Ring
from referee.play.coaching.coach import exercise_of
from referee.play.store import roster
from referee.play.store.history import progress_of
from referee.rules.pieces import Thief, Unknown
from referee.sources.frames import Cause, Fault
from tests.web.browsing import AXE, HOSTILE, looks_right, press, press_by_keys, serious_faults
from tests.web.playing import NOBODY_FITS, SEATS, WRONG, begin, has_said, resume, scores, seat
from tests.web.staged import RING, THIEF, StagedTable

COLOUR = "(element) => getComputedStyle(element).backgroundColor"


@pytest.fixture
def table(home, monkeypatch):
    with closing(StagedTable(home, monkeypatch)) as staged:
        yield staged


@pytest.fixture
def visit(visit):
    """Without a graphics card, animations would take most of the tests' time."""

    def still(*args):
        page = visit(*args)
        page.emulate_media(reduced_motion="reduce")
        return page

    return still


def test_axe_core_is_there_to_check_every_screen(visit, table):
    if not AXE.exists():
        pytest.skip("no screen was checked for accessibility: .ci/run installs axe-core")
    page = visit(table.url)
    page.locator(".card").first.evaluate("(card) => card.replaceChildren()")
    assert [fault.split(":")[0] for fault in serious_faults(page)] == ["link-name"]


def test_a_lesson_to_its_end_by_keyboard(visit, table):
    page = visit(f"{table.url}#players")
    press_by_keys(page, "Someone new")
    page.keyboard.type("Mia\n")
    press_by_keys(page, "Owl")
    expect(page.get_by_role("button", name="Owl")).to_have_attribute("aria-pressed", "true")
    looks_right(page, "animal")
    press_by_keys(page, "Done")
    press_by_keys(page, "Show me how")
    topics = []
    for number in range(1, 15, 2):
        page.locator(f"[data-sheet='{number}-solved']").wait_for()
        if number == 11:
            table.restart(page)
            page.locator(".beat").wait_for()
            looks_right(page, "lesson-example")
        if number == 13:
            page.locator(".walk").wait_for()
            while "All aboard" not in page.locator(".middle").inner_text():
                page.locator(".walk button").last.click()
            picture, sentence = (page.locator(part).bounding_box() for part in (".subject", ".middle > p"))
            assert sentence["y"] >= picture["y"] + picture["height"] - 1
        press_by_keys(page, "Now you!")
        page.locator(f"[data-sheet='{number + 1}-asked']").wait_for()
        sheet = roster.member("Mia").lesson
        topics.append(sheet.topic)
        if number == 3:
            looks_right(page, "lesson-task")
        thief = exercise_of(sheet).verdict.thief
        press_by_keys(page, "Spurlos" if thief is None else re.compile(f"^{thief + 1}: "))
        expect(page.locator(".banner")).to_contain_text("Right!")
        press_by_keys(page, re.compile("^Next$"))
    assert topics == ["house", "direction", "gem", "feature", "vanished", "switch", "subway"]
    expect(page.locator(".banner")).to_contain_text("Well done, Mia!")
    table.restart(page)
    expect(page.locator(".crowned .owl-art")).to_be_visible()
    looks_right(page, "lesson-done")


def test_a_mistake_in_practice_is_explained_and_counts_towards_progress(visit, table):
    roster.enrol("Mia")
    page = visit(f"{table.url}#practice/Mia", "phone")
    page.locator("[data-sheet='1-asked']").wait_for()
    looks_right(page, "practice")
    assert "beats" not in page.request.post(f"{table.url}api/practice/practice/begin", data={"name": "Mia"}).text()
    asked = exercise_of(roster.member("Mia").practice)
    bare = next(
        i for i, p in enumerate(asked.ring.places) if isinstance(p, Thief) and asked.roll.feature not in p.features
    )
    page.locator(".spot").nth(bare).dblclick()
    has_said(page, f"This one has no {asked.roll.feature}.")
    table.restart(page)
    expect(page.locator(".banner")).to_contain_text(f"This one has no {asked.roll.feature}.")
    expect(page.locator(".spot").nth(bare)).to_have_attribute("data-act", "mistake")
    looks_right(page, "practice-mistake")
    press(page, re.compile("^Next$"))
    page.locator("[data-sheet='2-asked']").wait_for()
    thief = exercise_of(roster.member("Mia").practice).verdict.thief
    page.locator(".middle .call" if thief is None else f".spot >> nth={thief}").click()
    expect(page.get_by_label("Stars: 1")).to_be_visible()
    looks_right(page, "practice-right")
    press(page, "Back")
    expect(page.get_by_text("To practise next")).to_be_visible()
    press(page, "Practise at the table")
    page.locator(".chase").wait_for()
    table.throw()
    table.wait(2.2)
    table.slap("Mia")
    expect(page.locator(".banner")).to_contain_text("2.4 seconds!")
    looks_right(page, "alone")
    page.goto(f"{table.url}#player/Mia")
    expect(page.locator(".figures")).to_contain_text("2.4 sBest time at the table")
    looks_right(page, "progress")
    press(page, "Delete this player")
    press(page, "Yes, delete")
    expect(page.locator(".member")).to_have_text(["Someone new"])
    looks_right(page, "roster")


def test_a_game_with_a_head_start_and_a_second_try(visit, table):
    page = begin(visit, table)
    press(page, "For grown-ups")
    press(page, "Animal and chances for Anna")
    press(page, "4 s")
    press(page, "A second try")
    page.locator("dialog [aria-pressed=true]", has_text="A second try").wait_for()
    press(page, "Done")
    press(page, "Close")
    expect(seat(page, "Anna").get_by_alt_text("throws next")).to_be_visible()
    looks_right(page, "wait")
    table.throw()
    has_said(page, "Anna may start.")
    table.slap("Ben")
    expect(page.locator(".banner")).to_contain_text("Too early, Ben!")
    expect(page.locator(".player.held")).to_have_count(2)
    looks_right(page, "head-start")
    table.slap("Anna", WRONG)
    expect(page.locator(".banner")).to_contain_text("Anna has one more try.")
    resume(table, page)
    expect(page.locator(".player.held")).to_have_count(2)
    expect(page.locator(".spare")).to_have_count(0)
    table.wait(4)
    table.slap("Cem", WRONG)
    expect(seat(page, "Cem").get_by_alt_text("out this round")).to_be_visible()
    for hint in ("Start at this house.", "Follow the arrow.", "These tiles have the gem."):
        page.keyboard.press("h")
        has_said(page, hint)
    looks_right(page, "hints")
    assert page.request.get(f"{table.url}api/rounds/now/1/walk").status == 404
    table.slap("Anna")
    scores(page, Anna=1, Ben=0, Cem=0)
    has_said(page, "Anna gets a tile. Fill the gap! Ben, throw the dice!")
    looks_right(page, "caught")
    page.keyboard.press("w")
    expect(page.locator(".middle p")).to_contain_text("We start at")

    def step_to(words):
        while words not in page.locator(".middle p").inner_text():
            page.locator(".walk button").last.click()

    step_to("Cem slapped here. This one has no")
    looks_right(page, "explained", lambda: (page.keyboard.press("w"), step_to("Cem")))


def test_a_game_together(visit, table):
    page = begin(visit, table, chase_s=12, target=2)
    table.throw()
    table.wait(5)
    expect(page.locator(".road b")).to_have_text("7")
    looks_right(page, "chase")
    table.wait(8)
    expect(page.locator(".banner")).to_contain_text("The thief got away!")
    looks_right(page, "escaped")
    resume(table, page)
    expect(page.get_by_label("You 0, the thief 1")).to_be_visible()
    table.throw()
    table.slap("Cem")
    table.throw(ring=NOBODY_FITS)
    page.locator("[data-round='3'] .banner.search").wait_for()
    page.keyboard.press("1")
    expect(page.locator(".banner")).to_contain_text("You beat the thief!")
    expect(page.locator(".crowned")).to_have_count(3)
    looks_right(page, "team-wins")


def test_a_past_race_is_replayed(visit, table, home):
    page = begin(visit, table)
    table.throw()
    table.film()
    table.slap("Cem")
    table.film(1)
    table.slap("Ben")
    table.film()
    table.throw()
    press(page, "For grown-ups")
    page.locator("[data-round='2']").wait_for()
    press(page, "Void this round")
    expect(page.locator(".banner")).to_contain_text("throw the dice")
    page.goto(f"{table.url}#rounds")
    table.restart(page)
    expect(page.locator("figure")).to_contain_text(["This round was voided.", "Cem, 0.2 s before Ben"])
    looks_right(page, "rounds")

    def reopen():
        page.locator("figure").last.locator("button").first.click()
        page.locator(".finish").last.click()
        expect(page.locator(".mark")).to_have_count(2)

    reopen()
    expect(page.locator(".finish")).to_contain_text(["Cem", "Ben"])
    assert page.locator(".film img[alt='Slow replay']").evaluate("(image) => image.naturalWidth") > 0
    looks_right(page, "race", reopen)
    press(page, "Close")
    press(page, "Delete all pictures")
    press(page, "Yes, delete")
    expect(page.locator("figure img[loading]")).to_have_count(0)
    assert list(home.glob("games/*/round_*")) == []
    page.locator("figure").last.locator("button").first.click()
    expect(page.locator("dialog")).to_contain_text("Cem, 0.2 s before Ben")


def test_a_sixth_player_joins_in_mid_game_and_a_phone_that_waited_gets_its_button(visit, table):
    phone = visit(f"{table.url}#buzzer", "phone")
    expect(phone.get_by_text("Your button appears here")).to_be_visible()
    page = begin(visit, table, {**SEATS, HOSTILE: 8, "Oma Hildegard": 12}, target=2)
    table.throw()
    table.slap("Ben")
    press_by_keys(page, "For grown-ups")
    press_by_keys(page, "Someone joins")
    press_by_keys(page, "Someone new")
    page.keyboard.type("Dora\n")
    press_by_keys(page, "Done")
    press_by_keys(page, "Seat at 4 o'clock")
    scores(page, Dora=0, Ben=1)
    looks_right(page, "drawer", lambda: page.locator(".corner button").last.click())
    press(phone, "Dora")
    expect(phone.locator(".huge")).to_be_visible()
    looks_right(phone, "buzzer")
    phone.close()
    resume(table, page)
    table.throw(ring=Ring(tuple(Unknown() if i == THIEF else p for i, p in enumerate(RING.places)), RING.hands))
    expect(page.locator(".banner")).to_contain_text("I cannot read everything.")
    looks_right(page, "unread")
    table.throw()
    table.show(table.touch("Dora", THIEF), table.touch("Cem", THIEF))
    expect(page.locator(".banner")).to_contain_text("Too close to call")
    looks_right(page, "too-close")
    page.locator(".replies").get_by_role("button", name="Dora").click()
    scores(page, Dora=1, Ben=1)
    table.throw(ring=NOBODY_FITS)
    table.slap("Ben")
    page.locator("[data-round='4'] .player.out").wait_for()
    wrong_slap = page.locator(".banner.wrong").evaluate(COLOUR)
    seat(page, "Anna").locator(".call").click()
    expect(page.locator(".vanishing")).to_be_visible()
    looks_right(page, "vanished")
    table.station.loop.feed(Fault(table.t, Cause.LOST))
    expect(page.locator(".banner")).to_contain_text("unplugged")
    expect(page.locator(".banner .camera-art")).to_be_visible()
    assert page.locator(".banner").evaluate(COLOUR) != wrong_slap
    looks_right(page, "fault")
    table.throw()
    table.slap("Cem", WRONG)
    table.slap("Dora")
    has_said(page, "Dora wins!")
    expect(page.locator(".player.out")).to_have_count(0)
    looks_right(page, "victory")
    assert progress_of(roster.member("Dora")).tiles == (2,)


def test_the_thief_flies_to_the_pile_unless_motion_is_reduced_and_mute_is_silent(visit, table):
    page = begin(visit, table)
    page.emulate_media(reduced_motion="no-preference")
    table.throw()
    page.locator(".banner.search").wait_for()
    table.slap("Cem")
    page.locator(".flying").wait_for(state="attached")
    page.locator(".flying").wait_for(state="detached")
    page.emulate_media(reduced_motion="reduce")
    press(page, "Sound on")
    page.evaluate("spoken.length = 0; AudioContext.prototype.createOscillator = () => spoken.push('a tone'); null")
    table.throw()
    table.slap("Ben")
    expect(page.locator(".emblem .frog-art")).to_be_visible()
    assert page.evaluate("[spoken, document.querySelector('.flying')]") == [[], None]
    page.wait_for_function("() => !document.getAnimations().length")
