"""Ruling on one photo."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from referee.box.box import Box
from referee.box.store import load_box
from referee.files.photos import Photo, load_photo
from referee.rules.pieces import Way
from referee.rules.ring import Roll
from referee.rules.trail import Verdict
from referee.ruling import Ruling, rule
from referee.show.wording import Wording
from referee.vision.reader import read


@dataclass(frozen=True)
class Checked:
    photo: Photo
    ruling: Ruling

    @property
    def verdict(self) -> Verdict:
        return self.ruling.verdict

    def as_json(self, language: str | None = None) -> dict[str, object]:
        """What `referee check --json` prints, apart from the file's name."""
        doubt = self.verdict.doubt
        reason = {"reason": Wording(language).doubt(doubt) if doubt else None, "doubt": doubt.cause if doubt else None}
        return self.ruling.as_json(self.photo.scale) | reason


def check(
    photo: str | Path, box: Box | None = None, hands: Mapping[str, Way] | None = None, roll: Roll | None = None
) -> Checked:
    """Rule on a photo, by default with the kit's box."""
    box, loaded = box or load_box(), load_photo(Path(photo))
    return Checked(loaded, rule(read(loaded.pixels, box.knowledge), box, hands, roll))
