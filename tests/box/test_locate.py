"""Each click is taught as its own piece."""

import numpy as np

from referee.box.locate import locate
from referee.box.review import picture_remarks
from referee.imaging.outline import Outline
from referee.imaging.pyramid import Pyramid
from scripts.synth import layout, paint
from scripts.synth.stock import Stock
from scripts.synth.things import Card, draw_all


def located(things, sheet_mm=None):
    rng = np.random.default_rng(0)
    camera = layout.camera_on(rng, paint.rectangle(-220, -160, 220, 160), (1400, 1000), 10, 1)
    stage = layout.empty_stage(rng, Stock(), camera, plain=True)
    if sheet_mm:
        stage.fill(camera.project(np.c_[paint.rectangle(*sheet_mm), np.zeros(4)]), (150, 190, 210), 0)
    truths = draw_all(stage, things)
    image, outlines = Pyramid(stage.picture), [Outline.of_polygon(truth.outline_px) for truth in truths]
    return image, outlines, locate(image, [(truth.kind, o.centre) for truth, o in zip(truths, outlines, strict=True)])


def test_dice_on_a_sheet_of_card_are_not_taught_as_the_sheet(kit):
    rng = np.random.default_rng(1)
    dice = [layout.thrown_die(rng, kit, faces, 0, np.array([45.0 * (i - 1), 0])) for i, faces in enumerate(kit.dice)]
    _, outlines, found = located(dice, (-80, -55, 80, 55))
    assert all(0.8 < one.outline.side / true.side < 1.2 for one, true in zip(found, outlines, strict=True))


def test_tiles_without_a_seam_are_never_taught_as_the_board(kit):
    art, width = paint.canvas(64, (60, 150, 90)), kit.tile_mm[0]
    image, outlines, found = located(
        [Card(np.array(cell) * width, 0, kit, art) for cell in np.indices((3, 3)).reshape(2, -1).T - 1.0]
    )
    for one, own in zip(found, outlines, strict=True):
        assert all(one.outline.reach(other.centre) >= 1 for other in outlines if other is not own)
        assert 0.8 < one.outline.side / own.side < 1.2 or "no_outline" in picture_remarks(image, one)
