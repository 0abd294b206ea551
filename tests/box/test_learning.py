"""What a box may learn at the table, and which of its stored additions count."""

from dataclasses import replace

import numpy as np
import pytest

from referee.box.additions import additions, vouched_for, with_additions
from referee.box.box import Back
from referee.box.cutout import Cutout
from referee.box.store import box_files, picture_key, unpack_box, zipped
from referee.imaging.outline import Outline
from referee.imaging.pyramid import Pyramid
from referee.rules.pieces import Unknown
from referee.table.confirming import learnable
from referee.table.reading import Observation
from referee.vision.detect.close_up import inspect
from referee.vision.detect.detection import Proposal
from scripts.synth import layout, people
from scripts.synth.edition import invent
from scripts.synth.stock import Stock
from scripts.synth.things import Card, draw_all

SHOWN = ("thief", "back", "foreign", "bare", "skin")


@pytest.fixture(scope="module")
def table(kit):
    """A picture, and what seems to lie at each of its spots."""
    rng, spots = np.random.default_rng(3), np.array([(x, 0.0) for x in range(-200, 201, 100)])
    corners = np.array([(-260, -90), (260, 90), (260, -90), (-260, 90)])
    stage = layout.empty_stage(rng, Stock(), layout.camera_on(rng, corners, (1280, 720), 10, 0.95), plain=True)
    arts = (kit.tiles[0][1], kit.back, invent(rng, Stock()).tiles[0][1])
    tile, *_ = draw_all(stage, [Card(xy, 0.0, kit, art) for xy, art in zip(spots, arts, strict=False)])
    arm = people.Arm(people.Person.invent(rng), np.r_[spots[-1], 14], np.array([300, -500, 90]), "flat")
    people.draw_body(stage, arm.parts(), 1)
    image, radius = Pyramid(stage.picture), Outline.of_polygon(tile.outline_px).radius
    found = inspect(image, [Proposal(at, radius) for at in stage.camera.project(np.c_[spots, np.zeros(5)])])
    return stage.picture, dict(zip(SHOWN, found, strict=True))


@pytest.mark.parametrize("shown", SHOWN)
def test_a_picture_is_learned_only_as_what_it_shows(table, kit, kit_box, shown):
    picture, found = table
    labels = set(learnable(picture, Observation(Unknown(), found[shown].outline), kit_box))
    assert labels == ({kit.tiles[0][0]} if shown == "thief" else set())


def test_stored_additions_that_show_something_else_do_not_count_unless_vouched_for(table, kit, kit_box):
    picture, found = table
    cutouts = [Cutout.of(Pyramid(picture), found[shown], "tile") for shown in SHOWN]
    good, *bad = (cutout.taught(kit.tiles[0][0]) for cutout in cutouts)
    for kind in ("thief", "die", "house"):
        one, *others = (piece for piece in kit_box.pieces if piece.label.kind == kind)
        other = next(piece for piece in reversed(others) if piece.label != one.label)
        bad.append(replace(one, jpeg=one.jpeg + b"again", label=other.label))
    box = with_additions(kit_box, [good, *bad])
    assert len(additions(box)) == 1 + len(bad)
    assert [piece.jpeg for piece in box.counted if piece.added] == [good.jpeg]
    vouched = unpack_box(zipped(box_files(vouched_for(box, picture_key(bad[0].jpeg)))), "box")
    assert {piece.jpeg for piece in vouched.counted if piece.added} == {good.jpeg, bad[0].jpeg}


def test_backs_are_stored_and_outlast_additions(kit_box):
    back = Back(kit_box.pieces[0].jpeg + b"back", kit_box.pieces[0].outline)
    box = with_additions(replace(kit_box, backs=(back,)), kit_box.pieces[:1])
    assert [one.jpeg for one in unpack_box(zipped(box_files(box)), "box").backs] == [back.jpeg]
