"""A draft's answers, proposals and undo, without a browser."""

import json
import shutil
from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from referee.box.box import Box
from referee.box.draft import Draft
from referee.box.draft_store import load_draft, save_draft, undone
from referee.box.labels import Click
from referee.box.propose.faces import as_one_throw
from referee.box.propose.motifs import SHAPES
from referee.box.proposer import completed, misfits, proposals, upright_outline
from referee.box.questions import answer, asked_about
from referee.files.photos import from_jpeg, jpeg
from referee.imaging.outline import Outline, turned
from referee.rules.pieces import House, StartFace
from referee.web.shelf import Shelf
from scripts.evaluate.proposals import corrections, drafted
from scripts.synth.edition import invent
from scripts.synth.scenes import write_lesson
from scripts.synth.stock import Stock


@pytest.fixture
def draft(kit_box):
    return Draft.of(kit_box)


def labels(draft):
    return [draft.piece(item) for item in draft.items]


def untold(draft):
    """The draft as it comes from the photos, and what each item is."""
    truth, bare = {}, draft.copy()
    for item, label in zip(bare.items, labels(draft), strict=True):
        truth[item.id] = Click(label, (0, 0), item.hand_way and tuple(item.hand_way), None)
        item.label = {"kind": "thief", "gems": [], "features": []} if item.form == "tile" else {"kind": item.form}
        item.told, item.hand_way = [], None
    return bare, truth


def test_an_invented_edition_is_taught_with_few_corrections(tmp_path):
    rng = np.random.default_rng(5)
    draft, truth = drafted(write_lesson(rng, invent(rng, Stock()), tmp_path))
    assert corrections(draft, truth).total() <= 8
    assert labels(draft) == [truth[item.id].label for item in draft.items]


def test_tiles_that_lie_any_way_up_are_sorted_too(draft):
    bare, truth = untold(draft)
    for item in bare.of_form("tile")[::3]:
        item.cutout = upside_down(item.cutout)
    assert corrections(bare, truth).total() <= 6
    assert labels(bare) == labels(draft)


def test_a_camera_on_the_far_side_sees_all_tiles_upside_down_and_they_are_shown_upright(draft):
    for item in draft.of_form("tile"):
        item.cutout = upside_down(item.cutout)
    assert all(upright_outline(draft, item).axes[1, 1] < 0 for item in draft.of_form("tile"))


def test_the_gems_colours_are_taken_from_the_dice(draft):
    assert completed(Draft(untold(draft)[0].items))[0].gems == draft.gems


def test_a_blurred_hand_is_no_gem_if_the_gem_die_lies_beside_it():
    gem, blurred = np.log([(0.02, 0.02, 0.9, 0.02, 0.02, 0.02), (0.3, 0.05, 0.5, 0.05, 0.05, 0.05)])
    assert [SHAPES[row.argmax()] for row in as_one_throw(np.array([gem, blurred]))] == ["gem", "hand"]


def upside_down(cutout):
    picture = from_jpeg(cutout.jpeg)
    centre = np.array(picture.shape[1::-1]) - 1 - cutout.outline.centre
    outline = Outline(centre, turned(np.pi) @ cutout.outline.axes, cutout.outline.squareness)
    return replace(cutout, jpeg=jpeg(picture[::-1, ::-1].copy()), outline=outline)


def test_a_proposal_is_not_an_answer(draft):
    bare, _ = untold(draft)
    assert Counter(one.value for one in proposals(bare, "switch").values()) == {True: 3, False: 39}
    assert completed(bare)[1]
    assert labels(bare) == [None] * len(bare.items)


def test_unticking_a_colour_or_calling_a_thief_a_switch_erases_nothing(draft):
    before = labels(draft)
    draft.set_gem("red", False)
    assert labels(draft) != before
    draft.set_gem("Rot", True)
    for is_switch in (True, False):
        answer(draft, draft.items[0], "switch", is_switch)
    assert labels(draft) == before


def test_two_answers_about_one_tile_add_up(draft):
    answer(draft, draft.items[0], "boots", True)
    answer(draft, draft.items[0], "gem-blue", True)
    assert (labels(draft)[0].gems, "boots" in labels(draft)[0].features) == ({"red", "blue"}, True)


def test_mending_a_house_or_face_mends_its_repeats(draft):
    house = next(item for item in draft.items if item.label.get("colour") == "red")
    answer(draft, house, "houses", "orange")
    assert labels(draft).count(House("orange")) == 6
    assert StartFace("orange", "hand") in labels(draft)
    group = max(draft.groups("die"), key=len)
    answer(draft, group[-1], "dice", {"die": "feature", "feature": "cap"})
    assert {item.label["feature"] for item in group} == {"cap"}


def test_what_does_not_fit_the_pictures_is_flagged(draft):
    assert [misfits(draft, question) for question in ("cap", "gem-red", "dice", "hands")] == [[]] * 4
    tile, house = draft.items[0], asked_about(draft, "hands")[0]
    gem = next(item for item in asked_about(draft, "dice") if item.label.get("gem") == "red")
    answer(draft, tile, "gem-blue", True)
    answer(draft, gem, "dice", {"die": "gem", "gem": "blue"})
    answer(draft, house, "hands", [-part for part in house.hand_way])
    for question, item in (("gem-blue", tile), ("dice", gem), ("hands", house)):
        assert [misfit.item for misfit in misfits(draft, question)] == [item.id]


def test_a_change_counts_as_unsaved_until_it_is_undone_even_after_a_restart(home, kit_box):
    shelf = Shelf(home)
    shelf.store(box_id := shelf.add("a"), Box(kit_box.pieces[:3]))
    answer(draft := shelf.draft(box_id).copy(), draft.items[0], "boots", True)
    shelf.keep_draft(box_id, draft)
    shelf = Shelf(home)
    assert shelf.is_unsaved(box_id)
    shelf.undo_draft(box_id)
    assert not shelf.is_unsaved(box_id)


def test_a_version_1_draft_can_be_changed_and_the_change_undone(tmp_path):
    folder = shutil.copytree(Path(__file__).parents[1] / "stored" / "version_1" / "draft", tmp_path / "draft")
    old = load_draft(folder)
    save_draft(Draft(), folder, old)
    assert json.loads((folder / "draft.json").read_text())["version"] == 3
    assert labels(undone(folder)[0]) == labels(old)
