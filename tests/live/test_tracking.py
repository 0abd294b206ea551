"""Throws, tiles that go, gaps and the timing of reads, without pictures; then the tracker on a still one."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

from referee.sources.frames import Frame
from referee.table import reader
from referee.tracking.clock import FrameClock
from referee.tracking.dice import Dice, DiceTracker
from referee.tracking.events import DiceRested, FramesLost, TableRead
from referee.tracking.places import Places
from referee.tracking.schedule import ReadSchedule
from referee.tracking.snapshot import Snapshot
from referee.tracking.tracker import Need, TableTracker
from tests.live.tabletop import dice, table


def snapshot(reading, hidden=False, **more):
    return Snapshot(0, 0, reading, None, lambda seen: hidden, **more)


def events_of(looks, state=Dice.UNSEEN):
    tracker = DiceTracker(state)
    told = (tracker.update(snapshot(replace(table(), dice=look)), i / 2) for i, look in enumerate(looks))
    return " ".join(type(event).__name__.removeprefix("Dice") for events in told for event in events)


@pytest.mark.parametrize(
    ("story", "looks", "events"),
    [
        ("there from the start", [dice()], ""),
        ("all three nudged", [dice(shift=(0.3, 0.3, 0.3))], ""),
        ("one knocked over", [dice("green,hand,blue,cap")], ""),
        ("two thrown again", [dice()[:1], dice(shift=(0, 2, 2))], ""),
        ("all thrown, to the same faces", [(), dice(shift=(0.3, 0.3, 0.3))], "Lifted Rested"),
        ("all thrown between two looks", [dice(shift=(2, -2, 2))], "Lifted Rested"),
        ("overlooked once", [(), dice()], "Lifted Found"),
        ("one is not found yet", [(), *[dice(shift=(2, 2, 2))[:2]] * 2], "Lifted"),
        ("one has left the picture", [(), *[dice(shift=(2, 2, 2))[:2]] * 3], "Lifted Rested"),
    ],
)
def test_dice(story, looks, events):
    assert events_of([dice(), *looks]) == events, story


def test_three_dice_that_are_never_in_view_together_are_a_throw_from_when_two_lay():
    tracker, (first, second, third) = DiceTracker(Dice.LIFTED), dice()
    looks = (snapshot(replace(table(), dice=some), hidden=True) for some in ((first, second), (second, third)))
    events = [tracker.update(replace(one, still_since=t, has_hands=True), t) for t, one in enumerate(looks, 1)]
    assert (events[0], set(events[1][0].reading.dice), events[1][0].rested_at) == ([], {first, second, third}, 1)


def test_dice_that_a_dark_first_frame_did_not_show_were_not_thrown():
    tracker = DiceTracker(Dice.UNSEEN)
    assert tracker.update(snapshot(replace(table(), ring=(), dice=())), 0) + tracker.update(snapshot(table()), 1) == []


@pytest.mark.parametrize(
    ("now", "hidden", "count"),
    [("thief:blue:cap ?", False, 1), ("thief:blue:cap ?", True, 0), ("thief:blue:cap thief:red", False, 1)],
)
def test_a_tile_is_gone_once_if_its_place_is_seen_bare_or_refilled(now, hidden, count):
    assert departures((table(), ()), *[(table(now), [2] * hidden)] * 3) == count


def departures(*looks):
    places, count = Places(), 0
    for t, (reading, hidden) in enumerate(looks):
        places.see(t, reading, frozenset(hidden))
        for place in places.all:
            count, place.departure = count + bool(place.departure), None
    return count


def test_a_tile_that_one_look_overlooks_has_not_left():
    assert departures((table(), ()), (table("thief:blue:cap ?"), ()), (table(), ())) == 0


def test_a_tile_is_missed_although_its_place_was_misjudged_under_an_arm():
    without_place = replace(table(), ring=table().ring[:2] + table().ring[3:])
    assert departures((table(), ()), (without_place, [1]), *[(table("thief:blue:cap ?"), ())] * 2) == 1


@pytest.mark.parametrize(("fps", "gap_s", "is_gap"), [(30, 0.14, False), (30, 0.3, True), (10, 0.21, False)])
def test_gaps(fps, gap_s, is_gap):
    clock = FrameClock()
    assert not any(clock.update(i / fps) for i in range(fps + 1))
    assert clock.update(1 + gap_s) == (FramesLost(1, 1 + gap_s) if is_gap else None)


@pytest.mark.parametrize(
    ("has_ring", "knows_tiles", "reads"), [(True, True, 899), (False, True, 32), (False, False, 11)]
)
def test_a_changing_picture_with_no_ring_is_seldom_read(has_ring, knows_tiles, reads):
    schedule, count = ReadSchedule(0), 0
    for t in np.arange(0, 60, 1 / 30):
        if schedule.is_due(t, has_changed=True, is_urgent=True):
            schedule.asked(t)
            schedule.saw(t, has_ring, knows_tiles)
            count += 1
    assert count == pytest.approx(reads, rel=0.1)


@pytest.fixture
def picture(samples):
    return cv2.imread(str(samples / "thief.jpg"))


def test_dice_that_lie_still_are_remembered_once(kit_box, picture, monkeypatch):
    kept = []

    def read(picture, box, known, _reads_prints):
        kept.append(sum(seen.form == "die" for seen in known.kept) if known else 0)
        reading = reader.read(picture, box, known)
        return replace(reading, dice=tuple(replace(seen) for seen in reading.dice))

    monkeypatch.setattr("referee.tracking.memory.read", read)
    tracker = TableTracker(kit_box)
    for i in range(20):
        tracker.update(Frame(i / 5, picture), Need.READING)
    assert kept[:5] == [0, 3, 3, 3, 3]


def test_a_house_whose_print_was_overlooked_once_is_looked_at_again(kit_box, picture, monkeypatch):
    hands = []

    def read(picture, box, known, _reads_prints):
        is_blind = len(hands) == 1
        reading = reader.read(picture, box, None if is_blind else known)
        hands.append(len(reading.hands))
        return (
            replace(reading, ring=tuple(replace(seen, hand_way=None) for seen in reading.ring)) if is_blind else reading
        )

    monkeypatch.setattr("referee.tracking.memory.read", read)
    tracker = TableTracker(kit_box)
    monkeypatch.setattr("referee.tracking.memory._still_holds", lambda *_: len(hands) != 1)
    for i in range(12):
        tracker.update(Frame(i / 5, picture), Need.READING)
    assert hands[0] == hands[2] == 3


@pytest.mark.parametrize("threaded", [False, True])
def test_a_read_that_fails_is_logged_and_tried_again(kit_box, picture, monkeypatch, caplog, threaded):
    failures = [cv2.error("a bad patch")]

    def read(*arguments):
        if failures:
            raise failures.pop()
        return reader.read(*arguments)

    monkeypatch.setattr("referee.tracking.memory.read", read)
    tracker = TableTracker(kit_box, threaded, Dice.LIFTED)
    assert any(isinstance(event, DiceRested) for i in range(9000) for event in tracker.update(Frame(i / 30, picture)))
    assert "a bad patch" in caplog.text
    tracker.close()


def test_a_table_that_stays_in_doubt_is_read_from_the_mean_of_its_frames(kit_box, picture):
    rng, tracker = np.random.default_rng(0), TableTracker(kit_box)
    noise = rng.integers(0, 41, picture.shape, np.uint8)
    frames = (Frame(i / 30, cv2.add(picture, np.roll(noise, 7 * i, (0, 1)))) for i in range(30))
    reads = [e for frame in frames for e in tracker.update(frame, Need.READING) if isinstance(e, TableRead)]
    first, last = (np.std(read.picture[:200].astype(int) - picture[:200]) for read in (reads[0], reads[-1]))
    assert last < 0.6 * first  # the first is a mean of four frames already, the last of sixteen


def test_rolling_dice_are_seldom_read_and_at_once_when_they_rest():
    schedule = ReadSchedule(0)
    schedule.asked(1)
    assert [schedule.is_due(t, True, True, may_roll) for t, may_roll in [(1.1, True), (1.1, False), (1.8, True)]] == [
        False,
        True,
        True,
    ]


def test_the_ring_of_another_box_is_seldom_read(kit_box, picture, monkeypatch):
    foreign = replace(table(), ring=tuple(seen.narrowed(()) for seen in table().ring), dice=())
    monkeypatch.setattr("referee.tracking.memory.read", lambda *_: foreign)
    tracker, small = TableTracker(kit_box), cv2.resize(picture, (320, 192))
    frames = (Frame(i / 5, cv2.circle(small.copy(), (40 + 9 * (i // 2), 90), 4, 0, -1)) for i in range(50))
    assert sum(isinstance(event, TableRead) for frame in frames for event in tracker.update(frame)) <= 6
