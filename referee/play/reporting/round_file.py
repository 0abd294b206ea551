"""A packed round, and the zip file that holds it."""

from __future__ import annotations

import io
import json
import wave
import zipfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from pathlib import Path

import numpy as np

from referee.box.box import Box
from referee.box.store import Reader, box_files, unpack_box, zip_reader, zipped
from referee.errors import RefereeError
from referee.files.disk import MB, read_bytes
from referee.files.versioned import Format
from referee.play.reporting.footage import Change, Scene, joined, without_dullest
from referee.rules.moves import Settings
from referee.rules.pieces import Way
from referee.sound.samples import Sound
from referee.sound.thuds import Heard
from referee.sources.video import MOST_FRAME_PIXELS
from referee.tracking.learned import Learned

SUFFIX = ".refround"  # Safari would unpack a download whose name ends in .zip
MOST_BYTES = 24 * MB  # so that it can be sent by mail
_LEAST_FOOTAGE_BYTES, _MOST_READ_BYTES = 6 * MB, 130 * MB  # beside a very large box
_INDEX, _SOUND = "round.json", "sound.wav"
_MOST_FRAMES, _LONGEST_S = 60_000, 1e7


@dataclass(frozen=True)
class Said:
    """What the players say was right. What they leave out is not checked."""

    winner: str | None = None  # "" for nobody
    thief: tuple[float, ...] | None = None  # the pixel of its tile; empty if the trail vanished
    wrongly_out: tuple[str, ...] = ()
    note: str = ""


@dataclass(frozen=True)
class Pressed:
    """A call by key or button."""

    t: float
    player: str


@dataclass(frozen=True)
class Listened:
    after: float  # the frame that came before it
    heard: Heard


@dataclass(frozen=True)
class Facts:
    """Times are the stream's, and pixels those of the frames as they were captured."""

    settings: Settings
    hands: Mapping[str, Way]
    thrown_at: float | None  # None if no throw was seen
    events: tuple[str, ...] = ()  # as lines of `--events`
    ring: tuple[tuple[float, ...], ...] = ()  # the pixel of each place
    stepped_in_at: float | None = None  # when the players first corrected or decided something
    call_at: tuple[float, ...] = ()
    learned: Learned = field(default_factory=Learned)
    pressed: tuple[Pressed, ...] = ()
    listened: tuple[Listened, ...] = ()
    said: Said = Said()
    versions: Mapping[str, str] | None = None

    @property
    def moments(self) -> list[float]:
        return [*([] if self.thrown_at is None else [self.thrown_at]), *(json.loads(line)["t"] for line in self.events)]


@dataclass(frozen=True)
class PackedRound:
    facts: Facts
    box: Box
    scenes: Sequence[Scene]
    sound: Sound | None = None

    @property
    def is_whole(self) -> bool:
        """Whether no frames were left out in its middle."""
        return all(scene.follows in (None, before.until) for before, scene in pairwise(self.scenes))

    def byte_count(self) -> int:
        return self._other_bytes() + _bytes_of(self.scenes)

    def fitted(self) -> PackedRound:
        """A round that is too large loses the stretches in which the least happened."""
        scenes, room = self.scenes, max(MOST_BYTES - self._other_bytes(), _LEAST_FOOTAGE_BYTES)
        moments = [scenes[0].since, *self.facts.moments, scenes[-1].until]  # what was overlooked may lie at the end
        while len(scenes) > 1 and _bytes_of(scenes) > room:
            scenes = without_dullest(scenes, moments)
        return replace(self, scenes=scenes)

    def _other_bytes(self) -> int:
        pictures = sum(len(piece.jpeg) + 1000 for piece in self.box.pieces)
        return pictures + 120 * len(self.facts.listened) + (self.sound.samples.nbytes if self.sound else 0)


def _bytes_of(scenes: Sequence[Scene]) -> int:
    return sum(scene.byte_count for scene in joined(scenes))


@dataclass(frozen=True)
class _Frame:
    t: float
    blocks: str = ""  # in hexadecimal
    length: int = 0  # of their JPEG


@dataclass(frozen=True)
class _Scene:
    """Its whole picture is `scene_N.jpg`, and the JPEGs of its frames lie end to end in `scene_N.changes`."""

    size: tuple[int, ...]
    frames: tuple[_Frame, ...]
    follows: float | None = None


@dataclass(frozen=True)
class _Index:
    facts: Facts
    scenes: tuple[_Scene, ...]
    sound_starts_at: float | None = None


_FORMAT = Format("referee-round", 1, _Index)


def dump(packed: PackedRound) -> bytes:
    files, listed, scenes = box_files(packed.box), [], joined(packed.scenes)
    for number, scene in enumerate(scenes):
        frames = tuple(_Frame(change.t, change.blocks.hex(), len(change.picture)) for change in scene.changes)
        listed.append(_Scene(scene.size_wh, frames, scene.follows))
        files[f"scene_{number}.jpg"] = scene.picture
    if packed.sound:
        files[_SOUND] = _wav(packed.sound)
    index = _Index(packed.facts, tuple(listed), packed.sound.t if packed.sound else None)
    content = io.BytesIO(zipped({_INDEX: _FORMAT.dump(index)} | files))
    with zipfile.ZipFile(content, "a") as archive:  # frame by frame, so that the film is not copied twice
        for number, scene in enumerate(scenes):
            with archive.open(zipfile.ZipInfo(f"scene_{number}.changes"), "w") as member:
                member.writelines(change.picture for change in scene.changes)
    return content.getvalue()


def _wav(sound: Sound) -> bytes:
    content = io.BytesIO()
    with wave.open(content, "wb") as file:
        file.setparams((1, 2, sound.rate, 0, "NONE", ""))
        file.writeframes(np.asarray(sound.samples, np.int16).tobytes())
    return content.getvalue()


def is_round(path: Path) -> bool:
    """Or else it may be the report of a photo."""
    try:
        with zipfile.ZipFile(io.BytesIO(read_bytes(path, _MOST_READ_BYTES))) as archive:
            return _INDEX in archive.namelist()
    except (zipfile.BadZipFile, ValueError, NotImplementedError):
        raise RefereeError("not a report, or cut off", de="kein Bericht, oder unvollständig").about(path) from None


def load(path: Path) -> PackedRound:
    """Without the raw sound, which a replay does not need."""
    content = read_bytes(path, _MOST_READ_BYTES)
    member = zip_reader(content, str(path))
    index = _FORMAT.parse(member(_INDEX, 16 * MB), f"{path}/{_INDEX}")
    times = [frame.t for scene in index.scenes for frame in scene.frames]
    is_timed = 0 < len(times) <= _MOST_FRAMES and all(0 < b - a < _LONGEST_S for a, b in pairwise(times))
    scenes, room = [], len(content)  # JPEGs hardly pack, so the scenes of a sound file are no larger than it is
    try:
        for number, scene in enumerate(index.scenes):
            scenes.append(_scene(scene, f"scene_{number}", member))
            room -= len(scenes[-1].picture) // 4 + sum(len(change.picture) for change in scenes[-1].changes) // 4
            if not is_timed or room < 0:
                raise ValueError("the frames do not fit their index")
    except ValueError:
        raise damaged(path) from None
    if not scenes:
        raise damaged(path)
    return PackedRound(index.facts, unpack_box(content, str(path)), scenes)


def _scene(listed: _Scene, name: str, member: Reader) -> Scene:
    width, height = listed.size
    if not (listed.frames and min(width, height) > 0 and width * height <= MOST_FRAME_PIXELS):
        raise ValueError("no scene")
    pictures = io.BytesIO(member(f"{name}.changes", MOST_BYTES))
    changes = tuple(
        Change(frame.t, bytes.fromhex(frame.blocks), pictures.read(frame.length)) for frame in listed.frames
    )
    return Scene(listed.size, member(f"{name}.jpg", MOST_BYTES), changes, listed.follows)


def damaged(path: Path) -> RefereeError:
    return RefereeError("the round in it is damaged", de="die Runde darin ist beschädigt").about(path)
