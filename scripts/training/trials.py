"""What the reader shows its networks on rendered sheets, with the truth about each candidate."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.random import Generator

from referee.arrays import Array, Image
from referee.imaging.outline import Outline
from referee.imaging.plane import Plane
from referee.imaging.pyramid import Pyramid
from referee.rules.pieces import StartFace
from referee.vision.detect.close_up import inspect, look_again
from referee.vision.detect.detection import Detection, Proposal
from referee.vision.detect.die import as_die
from referee.vision.form import Form
from referee.vision.naming.gallery import Exemplar, Gallery
from referee.vision.naming.lighting import Conditions
from referee.vision.naming.matcher import Matcher, Region
from referee.vision.naming.prints import Ink, is_legible, print_frame
from scripts.synth.dice import recut_dice, resin_die
from scripts.synth.edition import Edition, invent
from scripts.synth.materials import glassy, of_any_stuff
from scripts.synth.paint import pick
from scripts.synth.sheets import Sheet, Shown, close_sheet, sheet, slip
from scripts.synth.stock import Stock
from scripts.training.flaws import Flawed
from scripts.training.lures import lures
from scripts.training.shards import Source

LEVELS = 32  # of a stored byte, for a value of 1 in the verifier's pictures
_TILES_FOR_DICE = 14
_PIECE_REACH = {Form.TILE: 1.0, Form.DIE: 2.2}  # half sides; a die's sides lie beside its top
_ON_THE_PIECE = 0.6  # half sides; an outline that is further off shows something else


@dataclass
class Tried:
    """One batch of the reader, with one row for each candidate."""

    pictures: Array
    cues: Array
    is_first: Array  # of its piece
    is_right: Array
    symbols: list[Image]


def render_trials(rng: Generator, stock: Stock) -> dict[str, list[Any]]:
    makers = (_game, _other_game, game_dice, _other_game, _game, _other_dice, game_dice, _prints, _other_game)
    return {"verifier": [replace(tried, symbols=[]) for make in makers for tried in make(rng.spawn(1)[0], stock)]}


TRIALS = Source("trials", render_trials, 38, ("finder", "close_up", "house", "die", "ranker"))


def _game(rng: Generator, stock: Stock) -> Iterator[Tried]:
    return _played(rng, stock, invent(rng, stock), is_wild=False)


def _other_game(rng: Generator, stock: Stock) -> Iterator[Tried]:
    return _played(rng, stock, invent(rng, stock, wild=True), is_wild=True)


def game_dice(rng: Generator, stock: Stock) -> Iterator[Tried]:
    """Mostly under a poor camera, and with only the tiles that tell its response."""
    edition = invent(rng, stock)
    dice = pick(rng, [edition.dice, edition.dice, recut_dice(rng)])
    return _played(rng, stock, replace(edition, tiles=edition.tiles[:_TILES_FOR_DICE], dice=dice), False, True)


def _played(rng: Generator, stock: Stock, edition: Edition, is_wild: bool, for_dice: bool = False) -> Iterator[Tried]:
    """A lesson; perhaps a sheet of which a person confirms some pieces; and those to read, some from its home.

    They are rougher than what the ranker has seen, as real pictures are, so that it is not trusted too far.
    """
    edition, depth = of_any_stuff(rng, edition, is_wild)
    if not isinstance(edition.dice[0][0][0], StartFace):  # or one die's six would be untaught beside another's
        edition = replace(edition, dice=edition.dice[:1] * 3)
    home = int(rng.integers(1 << 30)) if rng.random() < 0.25 else None
    lesson, *plays = (
        sheet(
            rng, stock, glassy(rng, edition, depth), i == 0, home if 0 < i < 4 else None, True, 0.4 * for_dice * (i > 0)
        )
        for i in range(4 if home is None else 5)
    )
    taught = _exemplars(rng, lesson, lesson.pieces)
    if home is not None:
        confirmed, share = plays.pop(0), pick(rng, [0.05, 0.15, 0.4])
        taught += _exemplars(rng, confirmed, [one for one in confirmed.pieces if rng.random() < share], "added")
    galleries = _galleries(rng, taught)
    for play in plays:
        image, matcher = _reader(rng, play)
        tiles, dice = ([one for one in play.pieces if one.form == form] for form in (Form.TILE, Form.DIE))
        has_tiles = not is_wild or rng.random() < 0.85
        if has_tiles:
            found = _detected(rng, image, [*_some(rng, tiles, pick(rng, [25, 25, 25, 10, 3])), *play.houses])
            houses = [one.silhouette for one in found if one.silhouette]
            regions = [Region.of(one, houses) for one in found if one.form != Form.HOUSE]
            yield from _tried(rng, matcher, galleries[Form.TILE], regions, play, tiles)
        outlines = _some(rng, dice, 18 if for_dice else 6)
        outlines += [replace(outlines[0], centre=at) for at in _lures_on_cloth(play, outlines[0].radius)[:4]]
        tops = [as_die(image, one) for one in _detected(rng, image, outlines)]
        if has_tiles:
            plane = Plane.fit([one.outline for one in tiles])
            tops = [replace(one, outline=plane.squared(one.outline)) for one in tops]
        yield from _tried(rng, matcher, galleries[Form.DIE], list(map(Region.of_top, tops)), play, dice)


def _other_dice(rng: Generator, stock: Stock) -> Iterator[Tried]:
    """Glossy, engraved or clear, from close by and with no tiles to tell the light."""
    edition = invent(rng, stock, wild=True)
    edition = replace(edition, dice=[pick(rng, [edition.dice[0], resin_die(rng)])])
    stuff, depth = int(rng.integers(1 << 30)), pick(rng, [0, 0, rng.uniform(0.05, 0.3)])
    lesson, *plays = (close_sheet(rng, stock, glassy(rng, edition, depth), Form.DIE, i == 0, stuff) for i in range(5))
    gallery = _galleries(rng, _exemplars(rng, lesson, lesson.pieces))[Form.DIE]
    for play in plays:
        image, matcher = _reader(rng, play)
        tops = [as_die(image, one) for one in _detected(rng, image, _some(rng, play.pieces, pick(rng, [3, 6, 6])))]
        yield from _tried(rng, matcher, gallery, list(map(Region.of_top, tops)), play, play.pieces)


def _prints(rng: Generator, stock: Stock) -> Iterator[Tried]:
    edition, gallery = invent(rng, stock), Gallery[object]([])
    for _ in range(10):
        play = close_sheet(rng, stock, edition, Form.HOUSE, not gallery.is_complete)
        image = Pyramid(play.picture)
        seen = [one for house in _detected(rng, image, play.houses) for one in house.prints if is_legible(one, image)]
        if not gallery.is_complete:
            facing = (one for one in seen if one.outline.side > 0.9 * one.outline.radius)
            truths = ((one, _truth(one.outline, play.pieces)) for one in facing)
            taught = [Exemplar.cut(truth.label, Ink(image), print_frame(one.outline)) for one, truth in truths if truth]
            gallery = Gallery(taught, True, len({one.label for one in taught}) == 2, any_size=False)
            continue
        for first in range(0, len(seen), 6):
            regions = [Region(print_frame(one.outline)) for one in seen[first : first + 6]]
            yield from _tried(rng, Matcher(Ink(image), Conditions(mirrored=False)), gallery, regions, play, play.pieces)


def _reader(rng: Generator, play: Sheet) -> tuple[Pyramid, Matcher]:
    image = Pyramid(play.picture)
    return image, Matcher(Flawed(image, rng, pick(rng, [0, 0.2, 0.5])), Conditions(mirrored=False))


def _some(rng: Generator, pieces: Sequence[Shown], count: int) -> list[Outline]:
    return [pieces[i].outline for i in rng.permutation(len(pieces))[:count]]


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


def _exemplars(
    rng: Generator, lesson: Sheet, pieces: list[Shown], source: str | None = None
) -> list[tuple[Form, Exemplar[object]]]:
    image, error = Pyramid(lesson.picture), pick(rng, [0, 0.015, 0.03])
    found = _detected(rng, image, [piece.outline for piece in pieces])
    found = [
        as_die(image, one) if p.form == Form.DIE else look_again(image, [one])[0]
        for p, one in zip(pieces, found, strict=True)
    ]
    flawed = Flawed(image, rng, pick(rng, [0, 0, 0.25]))
    return [
        (piece.form, Exemplar.cut(piece.label, flawed, _slipped(rng, one.outline, error), source))
        for piece, one in zip(pieces, found, strict=True)
        if piece.label is not None and _truth(one.outline, [piece]) and one.share_of_face(one.covered) < 0.05
    ]


def _galleries(rng: Generator, taught: list[tuple[Form, Exemplar[object]]]) -> dict[Form, Gallery[object]]:
    """Some labels are left untaught."""
    share = pick(rng, [0.03, 0.1, 0.1, 0.3])
    kept = {label for label in dict.fromkeys(one.label for _, one in taught) if rng.random() > share}
    return {
        form: Gallery([one for its, one in taught if its == form and one.label in kept], form == Form.DIE)
        for form in (Form.TILE, Form.DIE)
    }


def _truth(outline: Outline, pieces: Sequence[Shown]) -> Shown | None:
    near = (one for one in pieces if one.outline.reach(outline.centre) < _ON_THE_PIECE)
    return next((one for one in near if 0.5 < outline.side / one.outline.side < 2), None)


def _can_be_told(outline: Outline, play: Sheet) -> bool:
    """A die's side, or a gem on a tile, may look just like a taught face. Only its place says that it is none."""
    return all(piece.outline.reach(outline.centre) > _PIECE_REACH.get(piece.form, 1) for piece in play.pieces)


def _lures_on_cloth(play: Sheet, radius: float) -> list[Array]:
    return [
        centre
        for centre, size in lures(play.picture, min(1, 9 / radius))
        if 0.5 < size / radius < 2 and all(piece.outline.reach(centre) > 2 for piece in play.pieces)
    ]


def _tried(
    rng: Generator, matcher: Matcher, gallery: Gallery[object], regions: list[Region], play: Sheet, sought: list[Shown]
) -> Iterator[Tried]:
    error = pick(rng, [0, 0, 0.02, 0.04])
    told = [
        (one, truth) for one in regions if (truth := _truth(one.outline, sought)) or _can_be_told(one.outline, play)
    ]
    if not told or not gallery.exemplars:
        return
    pieces = matcher.ranked(gallery, [replace(one, outline=_slipped(rng, one.outline, error)) for one, _ in told])
    for numbers, candidates, evidence in matcher.evidence(pieces):
        truths = [told[numbers[one.piece]][1] for one in candidates]
        yield Tried(
            np.rint(LEVELS * evidence.pictures).clip(-127, 127).astype(np.int8),
            evidence.cues,
            np.diff(evidence.pieces, prepend=-1) > 0,
            np.array(
                [bool(t and t.label == one.guess.exemplar.label) for t, one in zip(truths, candidates, strict=True)]
            ),
            evidence.symbols,
        )
