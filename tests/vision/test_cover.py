"""What stands before a tile is left out when the tile is named."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

from referee.imaging.outline import Outline
from referee.imaging.pyramid import Pyramid
from referee.table.reader import read
from referee.vision.detect.detection import Detection, Proposal, Silhouette
from referee.vision.form import Form
from referee.vision.naming.inquiry import Region
from referee.vision.naming.matcher import Matcher
from referee.vision.naming.naming import Naming, Reason
from referee.vision.naming.patch import Cover
from referee.vision.naming.regions import beside, clear_of_neighbours, reaches_under_something, visible_region
from scripts.evaluate.photos import held_out_edition, scenes_at_home, taught, true_label


def tile_without_a_corner(bite_px=0):
    """It fills columns 8 to 23 of its masks, which are laid out as the picture is."""
    outline, whole = Outline(np.array([15.5, 15.5]), np.eye(2) * 8), np.zeros((32, 32), np.float32)
    whole[8:24, 8:24] = 1
    whole[8 : 8 + bite_px, 8 : 8 + bite_px] = 0
    chances, masks = {Form.TILE: 1.0, Form.DIE: 0.0, Form.HOUSE: 0.0}, (0 * whole, whole)
    return Detection(Proposal(outline.centre, 8), chances, 1, outline, outline.centre, 1, np.eye(3), *masks)


def region_beside_a_house(apart_px):
    tile = tile_without_a_corner()
    house = np.zeros((64, 64), np.float32)
    house[8:24, 24 + apart_px : 40 + apart_px] = 1
    return visible_region(
        tile, [Silhouette(Outline(np.array([31.5 + apart_px, 15.5]), np.eye(2) * 8), house, np.eye(3))]
    )


@pytest.mark.parametrize("apart_px", [-3, 0, 2])
def test_a_tile_whose_outline_stops_at_a_house_may_go_on_behind_it(apart_px):
    assert region_beside_a_house(apart_px).cover is not None


def test_a_house_that_stands_clear_covers_nothing():
    assert region_beside_a_house(5).cover is None


def test_a_house_hides_what_is_behind_it_however_little_it_looks_like_one():
    outline, mask = Outline(np.array([15.5, 15.5]), np.eye(2) * 8), np.ones((32, 32), np.float32)
    chances = {Form.TILE: 0.0, Form.DIE: 0.0, Form.HOUSE: 0.8}
    faint = Proposal(outline.centre, 8, 0.2, Form.HOUSE)
    assert Detection(faint, chances, 0.8, outline, outline.centre, 1, np.eye(3), mask, mask).silhouette


@pytest.mark.parametrize(("bite_px", "is_covered"), [(2, False), (4, True)])
def test_a_fingertip_that_is_left_out_of_a_tiles_shape_covers_it_and_a_round_corner_does_not(bite_px, is_covered):
    assert (visible_region(tile_without_a_corner(bite_px)).cover is not None) == is_covered


@pytest.mark.parametrize(("bite_px", "chance", "is_suspect"), [(4, 0.1, True), (4, 1.0, False), (0, 0.1, False)])
def test_half_a_tile_that_hardly_looks_like_one_must_match_better(bite_px, chance, is_suspect):
    tile = tile_without_a_corner(bite_px)
    tile.chances[Form.TILE] = chance
    assert (visible_region(tile).stranger_odds > 1) == is_suspect


def test_a_faint_find_under_a_tile_must_match_better_too():
    """Half a flower is much like a switch's emblem."""
    tile = tile_without_a_corner(4)
    assert visible_region(replace(tile, proposal=replace(tile.proposal, score=0.2))).stranger_odds > 1


@pytest.mark.parametrize(
    ("bite_px", "are_all_taught", "is_trusted"), [(0, True, True), (0, False, False), (4, True, False)]
)
def test_a_whole_box_vouches_for_a_tile_in_plain_view_alone(bite_px, are_all_taught, is_trusted):
    assert (visible_region(tile_without_a_corner(bite_px), (), are_all_taught).stranger_odds < -1) == is_trusted


@pytest.mark.parametrize(("neighbour_at", "is_covered"), [(5.5, True), (-1.5, False)])
def test_a_corner_that_is_not_seen_is_covered_if_another_tile_lies_there(neighbour_at, is_covered):
    """On a like neighbour the close-up marks no cover, and ends the tile a little early."""
    tile = tile_without_a_corner(5)
    tiles = [tile.outline, Outline(np.full(2, neighbour_at), np.eye(2) * 8)]
    assert reaches_under_something(Region(tile.outline, beside=beside(tile)), tile.outline, tiles) == is_covered


def test_the_tile_that_lies_on_top_is_not_covered():
    tile = tile_without_a_corner()
    tiles = [Outline(np.full(2, 5.5), np.eye(2) * 8)]
    assert not reaches_under_something(Region(tile.outline, beside=beside(tile)), tile.outline, tiles)


@pytest.mark.parametrize(("neighbour_x", "is_tried_again"), [(29.5, True), (33.5, False), (20.5, False)])
def test_an_unnamed_tile_is_compared_without_the_place_of_a_neighbour_that_leaves_enough(neighbour_x, is_tried_again):
    tile = tile_without_a_corner()
    tiles = [tile.outline, Outline(np.array([neighbour_x, 15.5]), np.eye(2) * 8)]
    region = clear_of_neighbours(tile, visible_region(tile), Naming(tile.outline), tiles)
    assert (region is not None) == is_tried_again
    if region:
        assert region.cover.mask[15, [10, 22]].tolist() == [0, 1]


def test_a_tile_whose_edge_lies_under_a_like_neighbour_keeps_its_picture_among_its_options():
    *_, scene = scenes_at_home(1272, "plain", 14)
    ring = read(scene.picture, taught(held_out_edition(1272), 1272)).ring
    assert [seen for seen in ring if true_label(scene, seen) not in seen.options] == []


def test_bare_wood_beside_a_house_is_no_covered_tile(kit_box):
    grain = cv2.resize(np.random.default_rng(0).uniform(0.8, 1.1, (4, 40)), (96, 96))
    wood = Pyramid((grain[..., None] * (90, 120, 150)).astype(np.uint8))
    house = np.zeros((96, 96), np.float32)
    house[66:] = 1
    region = Region(Outline(np.full(2, 47.5), np.eye(2) * 28), Cover(house, np.eye(3)))
    assert Matcher(wood).name(kit_box.knowledge.tiles, [region])[0].reason == Reason.UNLIKE
