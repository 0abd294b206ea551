"""Whole games on a table, with their truth: photos to teach from, and photos to rule on."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from numpy.random import Generator

from referee.arrays import Array
from referee.files import document
from referee.files.photos import jpeg
from referee.imaging.outline import Outline
from referee.rules.pieces import (
    FeatureFace,
    GemFace,
    House,
    Place,
    StartFace,
    Subway,
    Switch,
    Thief,
    Unknown,
    Way,
    as_label,
)
from referee.rules.ring import Ring, Roll
from referee.rules.trail import Verdict, solve
from scripts.synth import layout, mishaps, people
from scripts.synth.edition import Edition
from scripts.synth.film import Film
from scripts.synth.paint import pick
from scripts.synth.response import Response
from scripts.synth.stage import Stage
from scripts.synth.stock import Stock
from scripts.synth.things import Card, Cottage, Die, Thing, Truth, draw_all

_PILE = 10  # tiles that the stack is high
_CLEAR_OF_A_DIE = 1.42  # sides between centres; nearer, two dice may pierce each other


@dataclass(frozen=True)
class Conditions:
    size_wh: tuple[int, int]
    tilt_deg: tuple[float, float]
    harshness: tuple[float, float]
    plain_table: bool = False


TIERS = {
    "plain": Conditions((1920, 1080), (0, 20), (0, 0.15), plain_table=True),
    "phone": Conditions((2016, 1512), (5, 42), (0, 0.4)),
    "hard": Conditions((1280, 720), (0, 25), (0.5, 1)),
    "steep": Conditions((1920, 1080), (48, 60), (0, 0.3), plain_table=True),
    "busy": Conditions((1920, 1080), (0, 25), (0, 0.3)),
    "blocked": Conditions((1920, 1080), (0, 25), (0, 0.3)),
    "heaped": Conditions((1920, 1080), (0, 35), (0, 0.3)),
    "lid": Conditions((1920, 1080), (0, 20), (0, 0.3)),
    "beside": Conditions((1920, 1080), (0, 25), (0, 0.3)),
    "die on tile": Conditions((1920, 1080), (0, 25), (0, 0.3)),
    "screen": Conditions((1920, 1080), (0, 25), (0, 0.3)),
    "two games": Conditions((1920, 1080), (0, 10), (0, 0.3)),
}


@dataclass
class Table:
    """A ring laid out, and what lies around it."""

    edition: Edition
    places: list[Card | Cottage]
    hands: dict[str, Way]
    stack: list[Card]
    extras: list[Thing]

    @property
    def reach_mm(self) -> Array:
        return np.abs([place.xy for place in self.places]).max(0)

    @property
    def stack_mm(self) -> float:
        return _PILE * self.edition.tile_mm[2]

    def ring(self) -> Ring:
        places: list[Place] = [
            p.label if isinstance(p.label, Thief | Switch | Subway | House) else Unknown() for p in self.places
        ]
        return Ring(tuple(places), self.hands)

    def throw(self, rng: Generator) -> tuple[Roll, list[Die]]:
        width = self.edition.tile_mm[0]
        taken, inner = [place.xy for place in self.places], self.reach_mm - 2 * self.edition.tile_mm[1]
        dice: list[Die] = []
        for faces in self.edition.dice:
            top, spot = int(rng.integers(6)), layout.free_spot(rng, taken, 0 * inner, inner, width)
            while any(np.hypot(*(spot - die.xy)) < _CLEAR_OF_A_DIE * self.edition.die_mm for die in dice):
                spot = taken[-1] = spot + rng.normal(0, 0.2 * width, 2)  # a narrow ring has no free spot
            dice.append(layout.thrown_die(rng, self.edition, faces, top, spot))
        start, gem, feature = (die.label for die in dice)
        assert isinstance(start, StartFace)
        assert isinstance(gem, GemFace)
        assert isinstance(feature, FeatureFace)
        return Roll(start.house, start.print, gem.gem, feature.feature), dice

    def stage(self, rng: Generator, conditions: Conditions) -> tuple[Stage, Film]:
        """The bare table under a camera that sees the whole ring."""
        spots = np.array([place.xy for place in self.places]) * (1 + 0.9 * self.edition.tile_mm[1] / self.reach_mm)
        camera = layout.camera_on(
            rng, spots, conditions.size_wh, rng.uniform(*conditions.tilt_deg), rng.uniform(0.88, 1)
        )
        film = Film.invent(rng, conditions.size_wh, rng.uniform(*conditions.harshness))
        return layout.empty_stage(rng, Stock(), camera, conditions.plain_table), film


@dataclass
class Scene:
    picture: Array
    ring: Ring
    roll: Roll
    verdict: Verdict
    centres_px: Array
    hands_visible: bool
    truths: list[Truth]


def lay_table(rng: Generator, edition: Edition, is_oblong: bool = False) -> Table:
    cards = [Card(np.zeros(2), 0.0, edition, art, tile) for tile, art in edition.tiles]
    thieves = [cards[i] for i in rng.permutation(len(cards)) if isinstance(cards[i].label, Thief)]
    kinds = pick(rng, [(), (Switch,), (Subway,), (Switch, Subway), (Switch, Subway)])
    specials = [cards[i] for i in rng.permutation(len(cards)) if isinstance(cards[i].label, kinds)]
    places: list[Card | Cottage] = []
    for third, colour in enumerate(map(str, rng.permutation(list(edition.houses)))):
        places += [Cottage(np.zeros(2), 0.0, edition, edition.houses[colour], House(colour))]
        run = thieves[6 * third : 6 * third + 6]
        for i, special in enumerate(specials[third::3]):
            run.insert(2 + 3 * i, special)
        places += run
    width, height, _ = edition.tile_mm
    spots, headings = layout.ring_spots(rng, len(places), (width + 0.2 * height) * rng.uniform(1.0, 1.15), is_oblong)
    hands: dict[str, Way] = {}
    feet = pick(rng, [0, np.pi])
    for place, spot, heading in zip(places, spots, headings, strict=True):
        place.xy, place.turn = spot, heading + feet + rng.normal(0, 0.08)
        if isinstance(place.label, House):
            hands[place.label.colour] = "cw" if rng.random() < 0.5 else "ccw"
            place.turn += np.pi * (hands[place.label.colour] == "ccw") - feet
    table = Table(edition, places, hands, thieves[18:], [])
    taken, reach = list(spots), table.reach_mm + 2 * height

    def outside(clear: float) -> Array:
        return layout.free_spot(rng, taken, reach, reach + 2 * height, clear)

    table.extras = [Card(outside(1.8 * height), rng.uniform(0, 7), edition, edition.back, pile=_PILE)]
    table.extras += [
        replace(won, xy=outside(1.8 * height), turn=rng.uniform(0, 7)) for won in thieves[-3:] if rng.random() < 0.5
    ]
    table.extras += [layout.clutter(rng, outside(130) * 1.2) for _ in range(rng.integers(3))]
    return table


def game_scene(
    rng: Generator, edition: Edition, tier: str, stranger: Edition | None = None, home: Sequence[int] | None = None
) -> Scene:
    """`stranger` lends a tile that was never taught, as one way to block the trail.

    `home` is the seed of a family's table, lamp and camera. There, toys lie about and tiles overlap.
    """
    table = lay_table(rng, edition, home is not None and rng.random() < 0.12)
    roll, dice = table.throw(rng)
    ring, verdict = table.ring(), solve(table.ring(), roll)
    setting = rng if home is None else np.random.default_rng(home)
    stage, film = table.stage(setting, TIERS[tier])
    if home is not None:
        kind = "phone" if tier == "phone" else pick(setting, ["webcam", "webcam", "phone"])
        film.response = Response.invent(setting, kind, TIERS[tier].harshness[1])
        _untidy(rng, table, dice, verdict.trail if tier == "heaped" else [])
    centres = stage.camera.project(np.array([(*place.xy, 0) for place in table.places]))
    places, covered = list[Thing](table.places), None
    if tier == "blocked":
        index = pick(rng, [i for i in verdict.trail if isinstance(ring.places[i], Thief)] or verdict.trail)
        fault = pick(rng, ["hand", "gap", "back", "die", "stranger", *["toy", "toy"] * (home is not None)])
        if fault == "die":
            del dice[rng.integers(3)]
        elif fault == "gap":
            del places[index]
        elif fault == "toy":
            places[index] = layout.toy(rng, places[index].xy, edition.tile_mm[0])
        elif fault == "hand":
            covered = places[index].xy
        else:
            art = stranger.tiles[0][1] if stranger and fault == "stranger" else edition.back
            places[index] = Card(places[index].xy, places[index].turn, edition, art)
        verdict = Verdict("unsure")
    elif tier == "busy":
        covered = _harmless_spot(table, verdict)
    elif tier == "lid":
        beside = np.array([table.reach_mm[0] + 2.6 * edition.tile_mm[1], 0])
        has_room = stage.camera.project(np.array([beside[0] + 50, 0, 0]))[0] < stage.camera.size_wh[0]
        table.extras = []
        mishaps.throw_into_lid(rng, stage, dice, beside * has_room, 2.6 * edition.tile_mm[0])
    elif tier == "beside":
        won = places[pick(rng, [i for i in verdict.trail if isinstance(ring.places[i], Thief)] or verdict.trail)]
        won.xy = won.xy * (1 + rng.uniform(0.9, 1.8) * edition.tile_mm[0] / np.hypot(*won.xy))
        won.turn, verdict = won.turn + rng.normal(0, 0.4), Verdict("unsure")
    elif tier == "die on tile":
        cards = [i for i, place in enumerate(places) if isinstance(place, Card)]
        under = places[pick(rng, [i for i in cards if i not in verdict.trail] or cards)]
        dice[rng.integers(3)].xy = under.xy + rng.uniform(-0.2, 0.2, 2) * edition.tile_mm[0]
    truths = draw_all(stage, [*places, *dice, *table.extras])
    shows_prints = "roof" in edition.house.prints_on and all(t.prints for t in truths if t.kind == "house")
    if covered is not None:
        arm = people.Arm(
            people.Person.invent(rng),
            np.r_[covered * 0.93, 14],
            np.r_[covered * 5, 90],
            "fist" if tier == "busy" else "flat",
        )
        people.draw_body(stage, arm.parts(), arm.person.seed)
    picture = film.photograph(rng, stage.picture)
    if tier == "screen":
        picture = mishaps.with_screen(rng, picture)
    elif tier == "two games":
        other = game_scene(rng, edition, "busy", stranger, home)
        picture, verdict = mishaps.side_by_side(picture, centres, other.picture, other.centres_px), Verdict("unsure")
    return Scene(picture, ring, roll, verdict, centres, shows_prints, truths)


def _untidy(rng: Generator, table: Table, dice: list[Die], heaped: list[int]) -> None:
    """Toys inside the ring, and a tile pushed onto its neighbour: a little, or half if it is one of `heaped`."""
    width, height, thickness = table.edition.tile_mm
    taken, inner = [thing.xy for thing in (*table.places, *dice)], table.reach_mm - 1.6 * height
    for _ in range(pick(rng, [0, 0, 1, 2])):
        spot = layout.free_spot(rng, taken, 0 * inner, inner, 1.5 * width)
        if np.sort(np.linalg.norm(np.array(taken) - spot, axis=1))[1] > 1.5 * width:
            table.extras.append(pick(rng, [layout.toy(rng, spot, width), layout.toy(rng, spot, 0.4 * width)]))
    index = pick(rng, heaped) if heaped else int(rng.integers(len(table.places)))
    under, over = table.places[index], table.places[(index + pick(rng, [-1, 1])) % len(table.places)]
    if isinstance(under, Card) and isinstance(over, Card) and (heaped or rng.random() < 0.4):
        apart_mm = width * (rng.uniform(0.4, 0.75) if heaped else rng.uniform(0.85, 0.97))
        over.xy = under.xy + (over.xy - under.xy) * apart_mm / np.linalg.norm(over.xy - under.xy)
        over.lift_mm = thickness


def _harmless_spot(table: Table, verdict: Verdict) -> Array | None:
    """The place farthest from the trail, if a hand there leaves the trail and all stations free."""
    needed = [
        p.xy
        for i, p in enumerate(table.places)
        if i in verdict.trail or (isinstance(p.label, Subway) and len(verdict.trail) > 3)
    ]
    distances = [min(float(np.linalg.norm(place.xy - xy)) for xy in needed) for place in table.places]
    return table.places[int(np.argmax(distances))].xy if max(distances) > 105 else None


def write_lesson(
    rng: Generator, edition: Edition, folder: Path, upright_dice: bool = False, by_phone: bool = False
) -> Path:
    """Photos of all pieces and a labels file with rough clicks, as an owner would make them."""
    width, height, _ = edition.tile_mm
    groups: list[list[Thing]] = []
    for first in range(0, len(edition.tiles), 21):
        groups.append(
            [
                Card(
                    np.array([(i % 6 - 2.5) * width, (1.5 - i // 6) * height]) * 1.3,
                    rng.normal(0, 0.06),
                    edition,
                    art,
                    tile,
                )
                for i, (tile, art) in enumerate(edition.tiles[first : first + 21])
            ]
        )
    for top in range(6):
        columns = [(i - 1) * 2.0 * width for i in range(3)]
        groups.append(
            [
                *(
                    layout.thrown_die(rng, edition, faces, top, np.array([x, -width]))
                    for x, faces in zip(columns, edition.dice, strict=True)
                ),
                *(
                    Cottage(np.array([x, width]), rng.uniform(0, 7), edition, paint, House(name))
                    for x, (name, paint) in zip(columns, edition.houses.items(), strict=True)
                ),
            ]
        )
    for die in (thing for things in groups for thing in things if upright_dice and isinstance(thing, Die)):
        die.turn = rng.normal(0, 0.2)
    size, corners = (2016, 1512), np.array([(-1, -1), (-1, 1), (1, -1), (1, 1)]) * (4.2 * width, 2.9 * height)
    bare = layout.empty_stage(rng, Stock(), layout.camera_on(rng, corners, size, rng.uniform(0, 15), 0.95), plain=True)
    film, photos = Film.invent(rng, size, 0.1), []
    film.response = Response.invent(rng, "phone", 0.2) if by_phone else None
    folder.mkdir(parents=True, exist_ok=True)
    for number, things in enumerate(groups, 1):
        stage = Stage(bare.camera, bare.light, bare.picture.copy())
        photos.append(
            {"image": f"photo_{number}.jpg", "pieces": [_click(rng, truth) for truth in draw_all(stage, things)]}
        )
        (folder / f"photo_{number}.jpg").write_bytes(jpeg(film.photograph(rng, stage.picture)))
    (folder / "labels.yaml").write_bytes(document.dump({"photos": photos}))
    return folder / "labels.yaml"


def _click(rng: Generator, truth: Truth) -> dict[str, object]:
    assert truth.label
    outline = Outline.of_polygon(truth.outline_px)
    at = outline.centre + outline.axes @ rng.uniform(-0.25, 0.25, 2)
    click = as_label(truth.label) | {"at": at.round().astype(int).tolist()}
    if truth.hand_way_px is not None:
        click["hand_at"] = (at + truth.hand_way_px * outline.radius * 0.7).round().astype(int).tolist()
    return click
