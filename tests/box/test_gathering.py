"""Teaching under the playing camera, without a browser."""

from collections import Counter

import cv2
import numpy as np
import pytest

from referee.box.draft import FROM_TABLE, Draft
from referee.box.gathering import Still, first_stage, gather, poor_pictures
from referee.calibrate.stills import StillTaker
from referee.files.photos import load_photo
from referee.imaging.outline import Outline
from referee.imaging.pyramid import Pyramid
from referee.sources.frames import Frame
from scripts.evaluate.photos import held_out_edition
from scripts.family import Family, with_unseen_prints
from scripts.synth import teaching


@pytest.fixture(scope="module")
def pictures(kit):
    """The tiles, two of them turned over, the first turn of the dice, and a ring."""
    family = Family(rng := np.random.default_rng(2), kit, 25)
    return [*(family.picture(scene.things) for scene in teaching.scenes(rng, kit, family.bare)[:3]), family.picture()]


@pytest.fixture(scope="module")
def spread(pictures):
    draft = Draft()
    assert gather(draft, Still(pictures[0]), f"{FROM_TABLE}0", "tiles") == "backs"
    return draft


def forms(draft):
    return Counter(item.form for item in draft.items)


def test_each_stage_ends_by_itself_and_a_piece_that_stays_counts_once(spread, pictures):
    draft = spread.copy()
    assert gather(draft, Still(pictures[0]), "1", "backs") == "backs"
    assert gather(draft, Still(pictures[1]), "2", "backs") == first_stage(draft) == "dice"
    for _ in range(2):
        gather(draft, Still(pictures[2], is_new=lambda _: False), "3", "dice")
    assert (forms(draft), draft.photos) == ({"tile": 42, "back": 2, "die": 3, "house": 3}, [f"{FROM_TABLE}0"])


@pytest.mark.parametrize(("stage", "tiles"), [("backs", 42), ("tiles", 41)])
def test_without_backs_or_with_a_lost_tile_it_goes_on_once_the_table_is_cleared(spread, pictures, stage, tiles):
    draft = Draft(spread.items[:tiles])
    assert gather(draft, Still(pictures[2]), "1", stage) == "dice"
    assert forms(draft) == {"tile": tiles, "die": 3, "house": 3}


def test_houses_whose_prints_are_out_of_sight_are_gathered():
    family = Family(rng := np.random.default_rng(100), with_unseen_prints(held_out_edition(100)), 25)
    draft = Draft()
    gather(draft, Still(family.picture(teaching.scenes(rng, family.edition, family.bare)[2].things)), "1", "dice")
    assert [[item.flaws for item in group] for group in draft.groups("house")] == [[[]]] * 3


def test_a_ring_that_still_lay_there_leaves_nothing_behind(pictures):
    draft = Draft()
    assert gather(draft, Still(pictures[3]), "ring", "tiles") == "tiles"
    gather(draft, Still(pictures[0]), "spread", "tiles")
    assert (forms(draft), draft.photos) == ({"tile": 42}, ["spread"])


def test_a_poor_camera_is_named_and_close_ups_replace_its_pictures(pictures, lesson):
    small = cv2.resize(pictures[0], None, fx=0.45, fy=0.45, interpolation=cv2.INTER_AREA)
    draft = Draft()
    assert gather(draft, Still(small), f"{FROM_TABLE}0", "tiles") == "tiles"
    assert poor_pictures(draft, "tile") == "small"
    draft.add_photo("close", Pyramid(load_photo(lesson.parent / "photo_1.jpg").pixels))
    assert (forms(draft), draft.photos, poor_pictures(draft, "tile")) == ({"tile": 21}, ["close"], None)


def filmed(seconds, paint):
    """The still pictures of a clip at 10 frames a second, each with its time."""
    taker, rng, stills = StillTaker(), np.random.default_rng(0), []
    for t in np.arange(0, seconds, 0.1):
        picture = rng.integers(117, 124, (360, 640, 3), np.uint8)
        paint(picture, t)
        if still := taker.update(Frame(t, picture)):
            stills.append((t, still))
    return stills


def spot(x):
    return Outline(np.array([x, 100.0]), np.eye(2) * 20)


def test_a_picture_is_taken_once_after_each_change_and_is_the_mean_of_several_frames():
    def paint(picture, t):
        cv2.circle(picture, (100, 100), 12, (0, 0, 255), -1)
        cv2.circle(picture, (int(np.interp(t, (1, 2), (300, 400))), 100), 12, (255, 0, 0), -1)

    (first_t, _), (second_t, second) = filmed(5, paint)
    assert first_t < 1 < 2.4 < second_t < 2.7
    assert (second.is_new(spot(100)), second.is_new(spot(400))) == (False, True)
    assert second.picture[200:].std() < 1.2  # 2.0 in one frame


def test_a_child_who_never_keeps_still_holds_nothing_up():
    def paint(picture, t):
        cv2.circle(picture, (100, 100), 12, (0, 0, 255), -1)
        cv2.circle(picture, (int(300 + 60 * t), 100), 18, (255, 0, 0), -1)

    t, still = filmed(3, paint)[0]
    assert (still.is_at_rest(spot(100)), still.is_at_rest(spot(300 + 60 * t))) == (True, False)
