"""Verdicts, reasons and remarks in German or English."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from importlib.resources.abc import Traversable
from typing import TYPE_CHECKING

import yaml

from referee.language import LANGUAGES, system_language
from referee.rules.pieces import (
    FEATURES,
    FeatureFace,
    GemFace,
    House,
    Piece,
    StartFace,
    Subway,
    Switch,
    Thief,
    Unknown,
)
from referee.rules.ring import Ring, Roll
from referee.rules.slap import SlapRuling, never_reached
from referee.rules.trail import Doubt, Verdict
from referee.rules.words import COLOURS_IN_GERMAN
from referee.show.colours import Inflecting

if TYPE_CHECKING:
    from referee.box.review import Remark


def phrases_in(folder: Traversable) -> dict[str, list[str]]:
    """Each key's [English, German], from all YAML files of a folder."""
    text = "".join(path.read_text("utf-8") for path in folder.iterdir() if path.name.endswith(".yaml"))
    return dict(yaml.load(text, getattr(yaml, "CSafeLoader", yaml.SafeLoader)))


@cache
def phrases() -> dict[str, list[str]]:
    return phrases_in(files("referee.show") / "phrases")


class Wording:
    def __init__(self, language: str | None = None) -> None:
        self.language = language or system_language()

    def __call__(self, key: str, /, **values: object) -> str:
        phrase = phrases()[key][LANGUAGES.index(self.language)]
        return Inflecting().vformat(phrase, (), values) if "{" in phrase else phrase

    def colour(self, name: str) -> str:
        return COLOURS_IN_GERMAN.get(name.lower(), name) if self.language == "de" else name

    def piece(self, piece: Piece | Unknown) -> str:
        match piece:
            case StartFace():
                return f"{self('word.' + piece.print)} {self.colour(piece.house)}"
            case GemFace():
                return self.colour(piece.gem)
            case FeatureFace():
                return self(f"word.{piece.feature}")
            case House():
                return self("piece.house", colour=self.colour(piece.colour))
            case Unknown():
                return self("kind.unknown")
        gems = " + ".join(sorted(map(self.colour, piece.gems)))
        match piece:
            case Thief():
                return ", ".join([gems, *(self(f"word.{name}") for name in FEATURES if name in piece.features)])
            case Switch():
                return f"{self('kind.switch')} {gems}" + (f" > {self.colour(piece.to)}" if piece.to else "")
            case Subway():
                return f"{self('kind.subway')} {gems}"

    def headline(self, verdict: Verdict) -> str:
        return self("caught" if verdict.status == "thief" else verdict.status)

    def doubt(self, doubt: Doubt) -> str:
        name = self(f"die.{doubt.name}") if doubt.cause == "die_missing" else self.colour(doubt.name)
        is_behind_house = name and doubt.cause in ("place", "gap")
        return self("doubt.behind_house" if is_behind_house else f"doubt.{doubt.cause}", name=name)

    def slap(self, ruling: SlapRuling) -> str:
        return self(f"slap.{ruling.why}", name=self.colour(ruling.name))

    def story(self, ring: Ring, roll: Roll | None, verdict: Verdict) -> list[tuple[int, str]]:
        """The trail in sentences, each with the number of the step that it tells of."""
        if verdict.doubt:
            both = [
                self("step.either", way=self(f"word.{answer.way}"), answer=self.story(ring, roll, answer)[-1][1])
                for answer in verdict.either
                if answer.way
            ]
            return [(0, line) for line in (self.doubt(verdict.doubt), *both)]
        lines = [(0, self._start(roll, verdict))]
        for number, step in enumerate(verdict.steps):
            if step.action in ("switch", "board", "caught"):
                piece = self.piece(ring.places[step.place])
                lines.append(
                    (number, self(f"step.{step.action}", number=number, gem=self.colour(step.gem), piece=piece))
                )
        if verdict.status == "vanished":
            key = "step.never_reached" if roll and never_reached(ring, roll, verdict) else "step.vanished"
            lines.append((len(verdict.steps) - 1, self(key)))
        return lines

    def _start(self, roll: Roll | None, verdict: Verdict) -> str:
        way = self(f"word.{verdict.way}")
        if roll is None:
            return self("step.start_plain", way=way)
        words = {"print": self(f"word.{roll.print}"), "feature": self(f"with.{roll.feature}"), "way": way}
        return self("step.start", house=self.colour(roll.house), gem=self.colour(roll.gem), **words)

    def remark(self, remark: Remark, labels: Sequence[Piece]) -> str:
        pieces = " / ".join(f"{i + 1} ({self.piece(labels[i])})" for i in remark.pieces)
        missing = ""
        if remark.missing:
            die = f"{self('kind.die')} " if remark.missing.kind == "die" else ""
            missing = die + self.piece(remark.missing)
        return self(f"remark.{remark.cause}", pieces=pieces, missing=missing, count=remark.count)
