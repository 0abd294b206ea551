"""Only what has changed is read again, and a die that still rolls is not named."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

from referee.imaging.area import Area
from referee.sources.frames import Frame
from referee.table import reader
from referee.table.reader import read
from referee.tracking import memory
from referee.tracking.dice import Dice
from referee.tracking.events import DiceRested
from referee.tracking.motion import Motion
from referee.tracking.tracker import TableTracker
from referee.vision.form import Form


@pytest.mark.parametrize("rolls_until", [0.5, 1.0])
def test_a_throw_ends_when_its_last_die_lies_still(kit_box, samples, rolls_until):
    picture = cv2.imread(str(samples / "thief.jpg"))
    die = read(picture, kit_box).dice[0]
    (x, y), reach = die.at, int(2.2 * die.outline.radius)
    area, tracker, rests = (
        np.s_[y - reach : y + reach, x - reach : x + reach],
        TableTracker(kit_box, dice=Dice.LIFTED),
        [],
    )
    for i in range(45):
        frame = picture.copy()
        if i / 30 < rolls_until:
            turn = cv2.getRotationMatrix2D((reach, reach), 25 * (i - 30 * rolls_until), 1)
            frame[area] = cv2.warpAffine(picture[area], turn, (2 * reach,) * 2, borderMode=cv2.BORDER_REFLECT)
        rests += [i / 30 for event in tracker.update(Frame(i / 30, frame)) if isinstance(event, DiceRested)]
    assert len(rests) == 1
    assert rolls_until <= rests[0] < rolls_until + 0.35


def test_noise_on_a_black_cloth_neither_moves_nor_settles():
    rng, motion, table = np.random.default_rng(0), Motion(), np.full((192, 320, 3), 190.0)
    table[:70] = 4
    moments = []
    for i in range(12):
        noisy = np.clip(table + rng.normal(0, 2, table.shape), 0, 255).astype(np.uint8)
        moments.append(motion.update(Frame(i / 15, noisy)))
        if i == 0:
            motion.looked()
    assert all(moment.moved.any() for moment in moments[5:])
    assert not any(moment.loose_px or moment.settled_px for moment in moments[5:])


def test_a_throw_is_read_at_once_although_something_moves_far_from_the_ring(kit_box, samples):
    picture = cv2.copyMakeBorder(cv2.imread(str(samples / "thief.jpg")), 0, 0, 0, 500, cv2.BORDER_REPLICATE)
    bare, tracker, rests = picture.copy(), TableTracker(kit_box), []
    for die in read(picture, kit_box).dice:
        hole = cv2.circle(np.zeros(picture.shape[:2], np.uint8), die.at, int(2.5 * die.outline.radius), 255, -1)
        bare = cv2.inpaint(bare, hole, 3, cv2.INPAINT_TELEA)
    for i in range(20):
        frame = (picture if i >= 6 else bare).copy()
        cv2.circle(frame, (frame.shape[1] - 120, 200 + 30 * (i % 7)), 20, (255, 255, 255), -1)
        rests += [i / 15 for event in tracker.update(Frame(i / 15, frame)) if isinstance(event, DiceRested)]
    assert len(rests) == 1
    assert rests[0] < 6 / 15 + 0.25


def test_the_light_is_measured_anew_when_its_tint_changes(kit_box, samples):
    picture, table, lights = cv2.imread(str(samples / "thief.jpg")), memory.TableMemory(kit_box), []
    for lamp in ((1, 1, 1), (0.7, 0.85, 1)):
        motion, lit = Motion(), cv2.transform(picture, np.diag(lamp))
        moment = [motion.update(Frame(t, lit)) for t in (0, 0.2)][-1]
        lights.append(table.read(moment, lit, []).reading.conditions.lighting.light)
    assert lights[1] / lights[0] == pytest.approx((0.7, 0.85, 1), abs=0.06)


@pytest.mark.parametrize(("shift", "is_hidden", "is_new"), [(0.8, True, False), (0.8, False, True), (2, True, True)])
def test_fingers_over_a_remembered_tile_are_no_second_tile(monkeypatch, kit_box, samples, shift, is_hidden, is_new):
    picture = cv2.imread(str(samples / "thief.jpg"))
    first = read(picture, kit_box)
    tile = next(
        one for one in reader.sight(picture).finds if one.form == Form.TILE and first.place_at(one.outline.centre)
    )
    kept = [first.ring[first.place_at(tile.outline.centre)]]
    outline = replace(tile.outline, centre=tile.outline.centre + shift * tile.outline.matrix[:2, 0])
    monkeypatch.setattr(reader, "detect", lambda *_: [replace(tile, outline=outline)])
    fingers = np.zeros(picture.shape[:2], np.uint8)
    cv2.circle(fingers, outline.polygon()[0].astype(int), int(outline.radius / 2), int(is_hidden), -1)
    known = reader.Known(first, kept, people=Area(fingers, np.eye(3)))
    assert len(reader.sight(picture, known).finds) == is_new


def test_a_die_that_was_all_but_at_rest_when_the_cloth_was_learnt_is_not_taken_for_it(monkeypatch, kit_box, samples):
    picture, motion, table = cv2.imread(str(samples / "thief.jpg")), Motion(), memory.TableMemory(kit_box)
    moment = [motion.update(Frame(t, picture)) for t in (0, 0.2)][-1]
    table.read(moment, np.zeros_like(picture), [])
    with monkeypatch.context() as patch:
        patch.setattr(memory, "lies_still", lambda *_: False)
        assert table.read(moment, picture, []).dice_moving
    assert len(table.read(moment, picture, []).reading.dice) == 3


def test_pieces_are_sought_round_the_ring_and_wherever_something_has_changed(kit_box, samples):
    sample = cv2.imread(str(samples / "thief.jpg"))
    picture = cv2.copyMakeBorder(sample, 0, 0, 0, 400, cv2.BORDER_REPLICATE)
    first, stray = read(picture, kit_box), np.array([picture.shape[1] - 100, 300])
    (x, y), known = first.dice[0].at, reader.Known(first, first.ring)
    picture[250:350, -150:-50] = sample[y - 50 : y + 50, x - 50 : x + 50]
    assert known.part[1, 0] < stray[0] - 50
    assert len(read(picture, kit_box, replace(known, changed_px=[stray])).dice) == 4


def test_while_all_dice_lie_only_what_has_changed_is_searched(kit_box, samples):
    first = read(cv2.imread(str(samples / "thief.jpg")), kit_box)
    laid, *others = first.ring
    known = reader.Known(replace(first, loose=()), (*others, *first.dice))
    assert known.part.mean(0) == pytest.approx(laid.outline.centre)
    assert np.ptp(known.part, axis=0).max() < 4 * laid.outline.side
    assert np.ptp(replace(known, kept=known.kept[:-1]).part, axis=0).min() > 6 * laid.outline.side
