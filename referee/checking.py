"""Ruling on one photo."""

from __future__ import annotations

from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from referee.box.box import Box
from referee.box.store import load_box
from referee.files.photos import Photo, load_photo
from referee.rules.pieces import Way
from referee.rules.ring import Roll
from referee.rules.trail import Verdict
from referee.show.wording import Wording
from referee.table.reader import interpret, sight
from referee.table.ruling import Ruling, rule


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
    box = box or load_box()
    with ThreadPoolExecutor(1) as worker:  # preparing a box for its first use takes as long as finding the pieces
        prepared = worker.submit(box.prepare)
        loaded = load_photo(Path(photo))
        sighting = sight(loaded.pixels)
        prepared.result()
    reads_prints = not box.house_colours <= set(hands or ())
    return Checked(loaded, rule(interpret(sighting, box, reads_prints=reads_prints), box, hands, roll))
