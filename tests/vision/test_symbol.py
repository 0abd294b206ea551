"""The symbol model reads small, dim dice by itself."""

from referee.imaging import nets
from referee.imaging.outline import Outline
from referee.imaging.pyramid import Pyramid
from referee.rules.pieces import Face
from referee.vision.naming.inquiry import Region
from referee.vision.naming.matcher import Conditions, Matcher
from scripts.evaluate.photos import held_out_edition, scenes_at_home, taught


def test_the_face_that_a_die_shows_gets_the_best_odds():
    dice = taught(held_out_edition(2), 2).knowledge.dice
    for scene in scenes_at_home(2, "hard", 3):
        truths = [truth for truth in scene.truths if isinstance(truth.label, Face)]
        regions = [Region(Outline.of_polygon(truth.outline_px)) for truth in truths]
        inquiries = Matcher(Pyramid(scene.picture), Conditions(mirrored=False)).fitted(dice, regions)
        odds = [nets.run_in_batches("symbol", [trial.symbol for trial in one.trials]) for one in inquiries]
        best = [one.trials[some.argmax()].label for one, some in zip(inquiries, odds, strict=True)]
        assert len(best) == 3
        assert best == [truth.label for truth in truths]
