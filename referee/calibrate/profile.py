"""A table profile: a camera and a place, and no artwork."""

from __future__ import annotations

import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from referee.assets import data_folder
from referee.calibrate.quality import ViewQuality
from referee.errors import RefereeError
from referee.files import document
from referee.files.aside import read_or_set_aside
from referee.files.disk import write_bytes
from referee.rules.pieces import Way
from referee.rules.players import Player, checked
from referee.rules.ring import parse_way

FORMAT, VERSION = "referee-table", 1
_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Profile:
    camera: str | None  # its name; None if calibrated from a file or a stream
    size_wh: tuple[int, int]
    tile_px: float
    tilt_deg: float
    table_colour: tuple[float, ...]
    plane: tuple[float, ...]
    players: tuple[Player, ...] = ()
    hands: Mapping[str, Way] | None = None  # only ever a suggestion: houses are laid afresh for each game
    grade: str = "good"

    @classmethod
    def of(cls, view: ViewQuality, camera: str | None, players: Sequence[Player], hands: Mapping[str, Way]) -> Profile:
        if view.reading.plane is None:
            raise RefereeError("no tiles are in view, so the table cannot be measured")
        plane = view.reading.plane.to_table
        numbers = tuple(float(f"{value:.6g}") for value in (plane / np.abs(plane).max()).ravel())
        colour = tuple(round(share, 3) for share in view.table_colour)
        return cls(
            camera,
            view.reading.size_wh,
            round(view.tile_px, 1),
            round(view.tilt_deg, 1),
            colour,
            numbers,
            tuple(players),
            dict(hands),
            view.grade,
        )

    def mismatch(self, view: ViewQuality, camera: str | None) -> str | None:
        """A key of the wording if the view comes from another camera or place."""
        if view.reading.size_wh != self.size_wh or (camera and self.camera and camera != self.camera):
            return "other_camera"
        if not view.tile_px:
            return None
        moved = not 0.8 < view.tile_px / self.tile_px < 1.25 or abs(view.tilt_deg - self.tilt_deg) > 14
        return "other_place" if moved or np.abs(np.subtract(view.table_colour, self.table_colour)).max() > 0.1 else None


def default_profile_path() -> Path:
    return data_folder() / "table.yaml"


def stored_profile() -> Profile | None:
    """The data folder's profile. A damaged one is set aside, and one that cannot be used blocks nothing."""
    try:
        return read_or_set_aside(default_profile_path(), load_profile)
    except RefereeError:
        return None


def store_profile(profile: Profile) -> None:
    """In the data folder, if it has room. A later release's profile is left as it is."""
    try:
        read_or_set_aside(default_profile_path(), load_profile)
        save_profile(profile, default_profile_path())
    except RefereeError as error:
        _log.warning("the table profile was not stored: %s", error)


def require_room_for_profile(path: Path) -> None:
    if path.exists():
        document.load(path).require_format(FORMAT, VERSION)


def save_profile(profile: Profile, path: Path) -> None:
    content: dict[str, object] = {
        "format": FORMAT,
        "version": VERSION,
        "camera": profile.camera,
        "size": list(profile.size_wh),
        "grade": profile.grade,
        "tile_px": profile.tile_px,
        "tilt_deg": profile.tilt_deg,
        "table_colour": list(profile.table_colour),
        "plane": list(profile.plane),
        "players": [{"name": player.name, "hour": player.hour} for player in profile.players],
        "hands": dict(profile.hands or {}),
    }
    write_bytes(path, document.dump(content))


def load_profile(path: Path) -> Profile:
    return parse_profile(document.load(path))


def parse_profile(root: document.Node) -> Profile:
    root.require_format(FORMAT, VERSION)
    required = ["format", "version", "size", "tile_px", "tilt_deg", "table_colour", "plane"]
    fields = root.fields(required, ["camera", "grade", "players", "hands"])
    if fields["tile_px"].number() <= 0:
        raise fields["tile_px"].error("a tile's size must be above 0")
    hands: dict[str, Way] = {}
    for colour, node in fields["hands"].entries().items() if "hands" in fields else ():
        word = node.text()
        with node.blamed():
            hands[colour] = parse_way(word)
    width, height = fields["size"].numbers(2)
    return Profile(
        fields["camera"].text() if "camera" in fields else None,
        (round(width), round(height)),
        fields["tile_px"].number(),
        fields["tilt_deg"].number(),
        tuple(fields["table_colour"].numbers(3)),
        tuple(fields["plane"].numbers(9)),
        _players(fields["players"]) if "players" in fields else (),
        hands,
        fields["grade"].keyword(("good", "fair", "poor"), "grade") if "grade" in fields else "good",
    )


def _players(node: document.Node) -> tuple[Player, ...]:
    seats = [seat.fields(["name"], ["hour"]) for seat in node.items()]
    players = [Player(seat["name"].text(), seat["hour"].number() if "hour" in seat else None) for seat in seats]
    with node.blamed():
        return tuple(checked(players)) if players else ()
