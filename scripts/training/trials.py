"""The reader's own trials on rendered sheets, with the truth about each."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.random import Generator

from referee.arrays import Array
from referee.imaging.outline import Outline
from referee.imaging.plane import Plane
from referee.imaging.pyramid import Pyramid
from referee.rules.pieces import StartFace
from referee.vision.detect.close_up import inspect, look_again
from referee.vision.detect.detection import Detection, Proposal
from referee.vision.form import Form
from referee.vision.naming.gallery import Exemplar, Gallery
from referee.vision.naming.inquiry import Region
from referee.vision.naming.matcher import Conditions, Matcher
from referee.vision.naming.regions import beside, visible_region
from referee.vision.naming.trial import Trial
from scripts.synth.dice import recut_dice
from scripts.synth.edition import invent
from scripts.synth.materials import glassy, of_any_stuff
from scripts.synth.paint import pick
from scripts.synth.sheets import Sheet, Shown, sheet, slip
from scripts.synth.stock import Stock
from scripts.training.lures import lures
from scripts.training.real_difference import lies_askew, real_difference
from scripts.training.shards import Source

_MOST_PAIRS = 3  # of a piece; further rivals are easy
_TILES_FOR_DICE = 15
_PIECE_REACH = {Form.TILE: 1.0, Form.DIE: 2.2}  # half sides; a die's sides lie beside its top
_ON_THE_PIECE = 0.6  # half sides; an outline that is further off shows something else


@dataclass
class Tried:
    """The tiles or the dice of one picture."""

    flags: tuple[bool, bool]
    trials: list[list[Trial[object]]]
    labels: list[object]  # the true ones; None for a back or the cloth
    askew: list[list[bool]]  # of each trial: whether it is the right picture, lying wrongly
    differences: list[list[Array | None]]  # where each trial really differs


def render_trials(rng: Generator, stock: Stock) -> dict[str, list[Any]]:
    pictures = list(tried_pictures(rng, stock, 20))
    pairs = [
        (trial.pair, target)
        for picture in pictures
        for some in picture
        for trials, targets in zip(some.trials, some.differences, strict=True)
        for trial, target in zip(trials, targets, strict=False)
        if target is not None
    ]
    return {"difference": pairs, "duel": pictures}


def _render_fresh_trials(rng: Generator, stock: Stock) -> dict[str, list[Any]]:
    return {"acceptance": [*tried_pictures(rng, stock, 20), *tried_pictures(rng, stock, 8, for_dice=True)]}


TRIALS = Source("trials", render_trials, shards=26)
# The acceptance model must learn how far to trust the others on pictures that they have not seen.
FRESH_TRIALS = Source("fresh_trials", _render_fresh_trials, shards=24)


def tried_pictures(rng: Generator, stock: Stock, editions: int, for_dice: bool = False) -> Iterator[list[Tried]]:
    """With `for_dice`, all faces are tried, mostly under a poor camera, and only the tiles that tell its response."""
    for number in range(editions):
        is_wild = number % (4 if for_dice else 2) == 1
        lesson, confirmed, plays = _sheets(rng.spawn(1)[0], stock, is_wild, for_dice)
        taught = _exemplars(rng, lesson, lesson.pieces, None)
        labels = list(dict.fromkeys(piece.label for piece in taught.values()))
        is_complete = not is_wild and rng.random() < 0.8
        untaught = {None, *(label for label in labels if rng.random() < 0.1 and not (is_complete and _is_face(label)))}
        if confirmed:
            share = pick(rng, [0.05, 0.15, 0.4])
            taught |= _exemplars(rng, confirmed, [one for one in confirmed.pieces if rng.random() < share], "added")
        taught = {exemplar: piece for exemplar, piece in taught.items() if piece.label not in untaught}
        tiles, dice = ([one for one, piece in taught.items() if piece.form == form] for form in (Form.TILE, Form.DIE))
        galleries = {Form.TILE: Gallery(tiles), Form.DIE: Gallery(dice, True, is_complete)}
        for play in plays:
            yield list(_play(rng, play, galleries, taught, is_wild, for_dice))


def _sheets(rng: Generator, stock: Stock, is_wild: bool, for_dice: bool) -> tuple[Sheet, Sheet | None, list[Sheet]]:
    """The lesson; perhaps one of which a person confirms some pieces; and those to read, some from that one's home.

    They are rougher than what the ranker has seen, as real pictures are, so that it is not trusted too far.
    """
    edition, depth = of_any_stuff(rng, invent(rng, stock, is_wild), is_wild)
    if for_dice:
        dice = pick(rng, [edition.dice, edition.dice, recut_dice(rng)])
        edition = replace(edition, tiles=edition.tiles[:_TILES_FOR_DICE], dice=dice)
    if not isinstance(edition.dice[0][0][0], StartFace):  # or one die's six would be a stranger beside another's
        edition = replace(edition, dice=edition.dice[:1] * 3)
    home = int(rng.integers(1 << 30)) if rng.random() < 0.3 else None
    mildest = 0.45 * for_dice
    lesson, first, *others = (
        sheet(rng, stock, glassy(rng, edition, depth), i == 0, home if 0 < i < 4 else None, True, mildest * (i > 0))
        for i in range(4 if home is None else 5)
    )
    return (lesson, None, [first, *others]) if home is None else (lesson, first, others)


def _is_face(label: object) -> bool:
    return getattr(label, "kind", None) == "die"


def _detected(rng: Generator, image: Pyramid, outlines: Sequence[Outline]) -> list[Detection]:
    """From proposals that are as rough as the finder's."""
    proposals = [
        Proposal(one.centre + rng.normal(0, 0.07 * one.radius, 2), one.radius * np.exp(rng.normal(0, 0.06)))
        for one in outlines
    ]
    return inspect(image, proposals)


def _slipped(rng: Generator, outline: Outline, size: float) -> Outline:
    """The outlines of real pieces are worse than those of rendered ones."""
    return Outline.of_frame(outline.matrix @ slip(rng, size), outline.squareness)


def _exemplars(rng: Generator, lesson: Sheet, pieces: list[Shown], source: str | None) -> dict[Exemplar[object], Shown]:
    image, error = Pyramid(lesson.picture), pick(rng, [0, 0.015, 0.03])
    detections = look_again(image, _detected(rng, image, [piece.outline for piece in pieces]))
    return {
        Exemplar.cut(piece.label, image, _slipped(rng, detection.outline, error), source): piece
        for piece, detection in zip(pieces, detections, strict=True)
        if _lies_on(detection.outline, piece) and detection.share_of_face(detection.covered) < 0.05
    }


def _lies_on(outline: Outline, piece: Shown) -> bool:
    return piece.outline.reach(outline.centre) < _ON_THE_PIECE and 0.55 < outline.side / piece.outline.side < 1.6


def _can_be_told(outline: Outline, play: Sheet, sought: Sequence[Shown]) -> bool:
    """A die's side, or a gem on a tile, may look just like a taught face. Only its place says that it is none."""
    is_on_a_piece = any(piece.outline.reach(outline.centre) < _PIECE_REACH[piece.form] for piece in play.pieces)
    return not is_on_a_piece or any(_lies_on(outline, piece) for piece in sought)


def _lures_on_cloth(play: Sheet, radius: float) -> list[Array]:
    return [
        centre
        for centre, size in lures(play.picture, 1.0)
        if 0.5 < size / radius < 2 and all(piece.outline.reach(centre) > 2 for piece in play.pieces)
    ]


def _play(
    rng: Generator,
    play: Sheet,
    galleries: dict[Form, Gallery[object]],
    taught: dict[Exemplar[object], Shown],
    may_lack_tiles: bool,
    for_dice: bool,
) -> Iterator[Tried]:
    image = Pyramid(play.picture)
    matcher, error = Matcher(image, Conditions(mirrored=False)), pick(rng, [0, 0, 0.02, 0.04])
    tiles = [piece.outline for piece in play.pieces if piece.form == Form.TILE]
    has_tiles = not may_lack_tiles or rng.random() < 0.7
    plane = Plane.fit(tiles) if has_tiles else None
    for form in (Form.TILE, Form.DIE)[not has_tiles :]:
        pieces = [piece for piece in play.pieces if piece.form == form]
        count = pick(rng, [25, 25, 25, 10, 3] if form == Form.TILE else [4, 12, 18])
        count = len(pieces) if for_dice else count
        outlines = [pieces[i].outline for i in rng.permutation(len(pieces))[:count]]
        detections = _detected(rng, image, outlines)
        if form == Form.DIE:  # with prints on tiles and the cloth, taken for dice
            decoys = 4 if for_dice else count
            spots = [tile.centre + tile.axes @ rng.uniform(-1.3, 1.3, 2) for tile in tiles[: decoys // 4]]
            spots += _lures_on_cloth(play, outlines[0].radius)[: decoys // 2]
            detections += _detected(rng, image, [replace(outlines[0], centre=at) for at in spots])
            found = [Region(plane.squared(d.outline) if plane else d.outline, beside=beside(d)) for d in detections]
        else:
            found = list(filter(None, map(visible_region, detections)))
        regions = [replace(one, outline=_slipped(rng, one.outline, error)) for one in found]
        if regions and galleries[form].exemplars:
            inquiries = matcher.fitted(galleries[form], regions)
            inquiries = [one for one in inquiries if one.trials and _can_be_told(one.region.outline, play, pieces)]
            truths = [next((p for p in pieces if _lies_on(one.region.outline, p)), None) for one in inquiries]
            differences = [
                [
                    real_difference(play, candidate, trial, truth, taught[candidate.exemplar])
                    for candidate, trial in list(zip(one.candidates, one.trials, strict=True))[:_MOST_PAIRS]
                    if truth and not for_dice
                ]
                for one, truth in zip(inquiries, truths, strict=True)
            ]
            askew = [
                [truth is not None and lies_askew(one, truth, taught[one.exemplar]) for one in inquiry.candidates]
                for inquiry, truth in zip(inquiries, truths, strict=True)
            ]
            if inquiries:
                labels = [truth and truth.label for truth in truths]
                yield Tried(galleries[form].flags, [one.trials for one in inquiries], labels, askew, differences)
