"""What stands before a tile is left out when the tile is named."""

import cv2
import numpy as np
import pytest

from referee.imaging.area import Area
from referee.imaging.outline import Outline
from referee.imaging.pyramid import Pyramid
from referee.vision.detect.detection import Detection, Proposal, Silhouette
from referee.vision.form import Form
from referee.vision.naming.matcher import Matcher, Region
from tests.vision.naming import named

OUTLINE = Outline(np.array([15.5, 15.5]), np.eye(2) * 8)


@pytest.mark.parametrize(("apart_px", "is_covered"), [(-3, True), (0, True), (5, False)])
def test_a_tile_whose_outline_stops_at_a_house_may_go_on_behind_it(apart_px, is_covered):
    whole, house = np.zeros((32, 32), np.float32), np.zeros((64, 64), np.float32)
    whole[8:24, 8:24] = house[8:24, 24 + apart_px : 40 + apart_px] = 1
    tile = Detection(
        Proposal(OUTLINE.centre, 8), {Form.TILE: 1}, OUTLINE, OUTLINE.centre, 1, np.eye(3), 0 * whole, whole
    )
    silhouette = Silhouette(Outline(np.array([31.5 + apart_px, 15.5]), np.eye(2) * 8), house, np.eye(3))
    assert (Region.of(tile, [silhouette]).cover is not None) == is_covered


def test_a_house_hides_what_is_behind_it_however_little_it_looks_like_one():
    chances, mask = {Form.TILE: 0.0, Form.DIE: 0.0, Form.HOUSE: 0.8}, np.ones((32, 32), np.float32)
    faint = Proposal(OUTLINE.centre, 8, 0.2, Form.HOUSE)
    assert Detection(faint, chances, OUTLINE, OUTLINE.centre, 1, np.eye(3), mask, mask).silhouette


def test_bare_wood_beside_a_house_is_no_covered_tile(kit_box):
    grain = cv2.resize(np.random.default_rng(0).uniform(0.8, 1.1, (4, 40)), (96, 96))
    wood = Pyramid((grain[..., None] * (90, 120, 150)).astype(np.uint8))
    house = np.zeros((96, 96), np.float32)
    house[66:] = 1
    region = Region(Outline(np.full(2, 47.5), np.eye(2) * 28), Area(house, np.eye(3)))
    assert named(Matcher(wood), kit_box.knowledge.tiles, region) == [()]
