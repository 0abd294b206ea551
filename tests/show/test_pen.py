import numpy as np

from referee.show.pen import SKY, Pen


def test_a_tag_moves_aside_for_a_die_and_for_another_tag():
    pen, spots = Pen(np.zeros((1080, 1920, 3), np.uint8)), [np.array([x, 500]) for x in (300, 700, 1100)]
    assert pen.free_spot("Thief!", 38, spots) is spots[0]
    pen.taken.append((spots[0] + 20, 15.0))
    pen.tag("subway", spots[1] - 20, 26, SKY)
    assert pen.free_spot("Thief!", 38, spots) is spots[2]
