import numpy as np
import pytest

from referee.table.gaps import with_gaps
from referee.table.order import ring_order


def circle(count=21):
    angles = np.arange(count) * 2 * np.pi / count
    return np.c_[np.cos(angles), np.sin(angles)] * count * 1.2 / (2 * np.pi)


def order_of(points):
    order = ring_order(points, np.ones(len(points)))
    return np.roll(order, -order.index(0)).tolist() if order else []


@pytest.mark.parametrize("strays", [[], [(5.8, 0)], [(6, 0), (6, 1.1), (7.1, 0.5)], [(0, 0), (-9, 3)]])
def test_won_tiles_are_no_part_of_the_ring(strays):
    assert order_of(np.vstack([circle(), *strays])) == list(range(21))


def test_a_ring_may_be_a_rectangle():
    sides = (
        [(x, 0) for x in range(8)]
        + [(8, y) for y in range(4)]
        + [(8 - x, 4) for x in range(8)]
        + [(0, 4 - y) for y in range(4)]
    )
    assert order_of(np.array(sides) * 1.2) == list(range(24))


def test_a_rectangles_corner_stays_in_the_ring_beside_a_hidden_tile():
    sides = [(x, 0) for x in range(8)] + [(8, y) for y in range(4)] + [(8 - x, 4) for x in range(8)] + [(0, 4), (0, 3)]
    points = np.array([(-0.1, 0), *sides[1:], (0, 2)]) * 1.2
    assert order_of(points) == list(range(23))


@pytest.mark.parametrize("shape", [(4, 4), (5, 6), (1, 20), (2, 10)])
def test_a_grid_or_a_row_is_no_ring(shape):
    assert order_of(np.indices(shape).reshape(2, -1).T * 1.2) == []


@pytest.mark.parametrize("taken", [[], [4], [4, 5, 6], [3, 12]])
def test_missing_pieces_leave_gaps(taken):
    points = np.delete(circle(), taken, axis=0)
    slots = with_gaps(points, order_of(points))
    assert [i for i, slot in enumerate(slots) if slot.piece is None] == taken


@pytest.mark.parametrize(("wide", "gaps"), [([4], 0), ([4, 12], 2), ([4, 12, 20], 3)])
def test_a_whole_layout_is_only_untidy_unless_a_larger_one_would_fit(wide, gaps):
    points = np.delete(circle(21 + len(wide)), wide, axis=0)
    assert len(with_gaps(points, order_of(points))) == 21 + gaps


@pytest.mark.parametrize("count", [19, 20, 22, 23, 26])
def test_an_even_ring_that_was_miscounted_has_no_gap(count):
    points = circle(count) + np.random.default_rng(count).normal(0, 0.05, (count, 2))
    assert len(with_gaps(points, order_of(points))) == count


def test_a_piece_that_is_not_named_keeps_a_corner():
    sides = [(x, 0) for x in range(8)] + [(8, y) for y in range(4)]
    points = np.array(sides + [(8 - x, 4 - y) for x, y in sides]) * 1.2
    assert len(ring_order(points, np.r_[0.7, np.ones(23)])) == 24


def test_a_missing_tile_may_lie_under_the_neighbour_of_its_gap():
    points = circle()
    points[5] += 0.6 * (points[4] - points[5])
    points = np.delete(points, 4, axis=0)
    slots = with_gaps(points, order_of(points))
    assert [slot.piece for slot in slots[3:8]] == [3, None, 4, None, 5]


@pytest.mark.parametrize("hidden", [[8], [8, 20], []])
def test_a_hidden_corner_of_a_rectangle_leaves_a_gap_there(hidden):
    sides = [(x, 0) for x in range(8)] + [(8, y) for y in range(4)]
    whole = np.array(sides + [(8 - x, 4 - y) for x, y in sides]) * 1.2
    points = np.delete(whole, hidden, axis=0)
    slots = with_gaps(points, order_of(points))
    assert [i for i, slot in enumerate(slots) if slot.piece is None] == hidden
    assert np.allclose([slot.at for slot in slots], whole)
