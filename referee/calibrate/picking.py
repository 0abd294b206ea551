"""Which of the taught boxes the tiles on the table are from."""

from __future__ import annotations

from collections.abc import Mapping

from referee.arrays import Image
from referee.box.box import Box
from referee.imaging.pyramid import Pyramid
from referee.table.reader import read
from referee.table.reading import Observation, Reading

FEWEST_TILES = 8  # in view, before anything is concluded from them
_KNOWN_SHARE = 0.6  # of the tiles that are named; another box names next to none


def tiles_in(reading: Reading) -> list[Observation]:
    return [seen for seen in (*reading.ring, *reading.loose) if seen.form == "tile"]


def is_known(reading: Reading) -> bool:
    """Whether the box that was read with knows the tiles. Beside a ring, piles may lie face down."""
    tiles = [seen for seen in reading.ring if seen.form == "tile"] or tiles_in(reading)
    return len(tiles) >= FEWEST_TILES and sum(bool(seen.options) for seen in tiles) >= _KNOWN_SHARE * len(tiles)


def box_on_table(picture: Image, boxes: Mapping[str, Box]) -> str | None:
    """The key of the first box that knows the tiles."""
    image = Pyramid(picture)
    return next((key for key, box in boxes.items() if is_known(read(image, box))), None)
