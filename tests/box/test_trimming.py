import cv2
import numpy as np

from referee.box.trimming import trimmed
from referee.imaging.outline import Outline
from referee.imaging.pyramid import Pyramid

CENTRES = [np.array([100.0 + 130 * column, 100 + 90 * row]) for row in range(3) for column in range(4)]
HALF = np.array([60, 40])


def cards(frame_px=0):
    """Pale cards in rows on a dark table, which a dark frame melts into."""
    picture = np.full((400, 600, 3), 30, np.uint8)
    for centre in CENTRES:
        corners = (centre - HALF + frame_px).astype(int), (centre + HALF - frame_px - 1).astype(int)
        cv2.rectangle(picture, *map(tuple, corners), (220, 220, 220), -1)
        cv2.circle(picture, centre.astype(int), 20, (40, 40, 200), -1)
    return Pyramid(picture)


def outlines(extra_px):
    """Those of the top row reach this far above their cards."""
    extras = [np.array([0, extra_px / 2 * (i < 4)]) for i in range(len(CENTRES))]
    return [Outline(at - 0.5 - extra, np.diag(HALF + extra)) for at, extra in zip(CENTRES, extras, strict=True)]


def test_an_outline_that_has_taken_in_the_table_is_cut_back_to_its_card():
    found, true = ([one.polygon() for one in some] for some in (trimmed(cards(), outlines(10)), outlines(0)))
    assert np.abs(np.subtract(found, true)).max() < 1.5


def test_a_frame_of_the_table_s_colour_is_not_cut_off():
    given = outlines(10)
    assert all(new is old for new, old in zip(trimmed(cards(frame_px=6), given), given, strict=True))
