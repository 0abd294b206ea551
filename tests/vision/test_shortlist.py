"""A poor outline is corrected by the pictures that a piece may be."""

import cv2
import numpy as np

from referee.imaging.outline import Outline
from referee.imaging.pyramid import Pyramid
from referee.vision.naming.gallery import Exemplar, Gallery
from referee.vision.naming.patch import UNMOVED, Patch
from referee.vision.naming.shortlist import Ranked, View, ranked_again


def test_a_tile_with_one_big_emblem_is_also_straightened_at_its_second_likeliest_turn():
    """The emblem lies off the middle, so on a shifted outline another turn looks right."""
    picture = np.full((160, 160, 3), 70, np.uint8)
    picture[40:120, 40:120] = (210, 60, 230)
    cv2.circle(picture, (75, 72), 21, (240, 250, 250), -1)
    cv2.fillConvexPoly(picture, np.array([(68, 62), (82, 62), (88, 69), (75, 85), (62, 69)]), (170, 20, 130))
    cv2.circle(picture, (107, 107), 5, (20, 110, 220), -1)
    image, outline = Pyramid(picture), Outline(np.array([79.5, 79.5]), np.eye(2) * 40)
    gallery = Gallery([Exemplar.cut(label, image, outline) for label in ("switch", "twin")])
    patch = Patch.cut(image, Outline(outline.centre - (8, 0), outline.axes).matrix)
    log_odds = np.array([[3.5, 5.9, -4, -4, 0, 0, -4, -4]])
    [piece] = ranked_again([Ranked(gallery, patch, [View(UNMOVED)], log_odds)], np.ones(3))
    centres = [Outline.of_frame(patch.frame @ view.pose, 1).centre for view in piece.views]
    assert min(np.hypot(*(centre - outline.centre)) for centre in centres) < 1.5
