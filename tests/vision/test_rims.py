"""What lies at a piece's rim, or was confirmed beside it, does not decide between its twins."""

import cv2
import numpy as np
import pytest

from referee.imaging.area import Area
from referee.imaging.outline import Outline
from referee.imaging.pyramid import Pyramid
from referee.vision.naming.gallery import Exemplar, Gallery
from referee.vision.naming.matcher import Matcher, Region
from referee.vision.naming.patch import UNMOVED
from referee.vision.naming.shortlist import Ranked, View
from tests.vision.naming import named

OUTLINE = Outline(np.full(2, 79.5), np.eye(2) * 40)
RED, ORANGE = (20, 20, 220), (20, 75, 215)


def black_tile(gem, table):
    picture = cv2.rectangle(np.full((160, 160, 3), table, np.uint8), (40, 40), (119, 119), (15, 15, 15), -1)
    cv2.rectangle(picture, (66, 62), (88, 88), (160, 40, 90), -1)
    cv2.circle(picture, (77, 54), 7, (90, 190, 40), -1)
    for x in (70, 84):
        cv2.line(picture, (x, 90), (x, 108), (30, 220, 200), 4)
    return cv2.circle(picture, (106, 106), 5, gem, -1)


def beside(last_column=119):
    return Area(cv2.rectangle(np.ones((160, 160), np.float32), (40, 40), (last_column, 119), 0, -1), np.eye(3))


@pytest.mark.parametrize("too_large", [1.12, 1.18])
def test_a_picture_that_was_taught_with_some_dark_table_is_not_ruled_out_on_a_pale_one(too_large):
    red = Exemplar.cut("red", Pyramid(black_tile(RED, 18)), OUTLINE)
    orange = Exemplar.cut("orange", Pyramid(black_tile(ORANGE, 18)), Outline(OUTLINE.centre, OUTLINE.axes * too_large))
    seen = Pyramid(black_tile(ORANGE, 235))
    (options,) = named(Matcher(seen), Gallery([red, orange]), Region(OUTLINE, beside=beside()))
    assert "orange" in options


@pytest.mark.parametrize(("last_column", "labels"), [(113, {"red"}), (98, {"red", "blue"})])
def test_a_neighbour_may_lie_on_the_rim_but_not_on_the_gem(last_column, labels):
    gems = {"red": RED, "blue": (220, 90, 20)}
    gallery = Gallery([Exemplar.cut(name, Pyramid(black_tile(gem, 90)), OUTLINE) for name, gem in gems.items()])
    picture = cv2.rectangle(black_tile(RED, 90), (last_column + 1, 70), (159, 140), (240, 240, 240), -1)
    (options,) = named(Matcher(Pyramid(picture)), gallery, Region(OUTLINE, beside=beside(last_column)))
    assert set(options) == labels


def test_a_picture_from_this_table_does_not_keep_its_twins_from_being_tried():
    image = Pyramid(black_tile(RED, 90))
    sources = [("red", "today"), ("red", None), ("orange", None), ("stranger", None)]
    gallery = Gallery([Exemplar.cut(label, image, OUTLINE, source) for label, source in sources])
    log_odds = np.full((1, 16), -30.0)
    log_odds[0, ::4] = 12, 2, 3, -7
    tried = Ranked(gallery, gallery.exemplars[0].patch, [View(UNMOVED)], log_odds).shortlist()
    assert {guess.exemplar.label for guess in tried} == {"red", "orange"}
