"""Keeps the last two rounds in memory, so that the players can still report one after it has gone wrong."""

from __future__ import annotations

import json
import logging
import threading
import weakref
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from functools import partial

import numpy as np

from referee.arrays import Image
from referee.assets import versions
from referee.files.disk import MB
from referee.imaging.pyramid import mapped
from referee.play.announcer import Announcement
from referee.play.loop import Observer
from referee.play.reporting.footage import Encoder, Scene, between, without_dullest
from referee.play.reporting.round_file import Facts, Listened, PackedRound, Pressed
from referee.play.session import Session
from referee.rules.moves import Attempt, Choice, Correction, How, Redo, Turned, Undo, Void
from referee.sound.samples import Sound
from referee.sound.thuds import Heard
from referee.sources.frames import Frame

MOST_BYTES = 32 * MB
_MOST_WAITING_PIXELS = 8_500_000  # four frames of 1080p
_ROUNDS_KEPT = 2
_LEAD_IN_S, _THROW_S = 8.0, 0.3  # a round's frames begin at most, and at least, this long before its dice rest
_UNTHROWN_S = 30.0  # are kept while no throw has been seen
_MOST_SOUND_BYTES, _STRETCHES_KEPT = 6 * MB, 6000  # a minute at 48 kHz; the thuds of three minutes
_log = logging.getLogger(__name__)


class RoundRecorder(Observer):
    """Frames are packed on a thread of its own. If that falls behind a camera, it is the recorder that skips some."""

    def __init__(self) -> None:
        self._lock, self._packer = threading.Lock(), ThreadPoolExecutor(1, "round-recorder")
        self._waiting: deque[Future[None]] = deque()
        self._session: Callable[[], Session | None] = lambda: None  # weak, so that an ended game is freed
        self._forget()

    def _forget(self) -> None:
        self._encoder, self._t = Encoder(), 0.0
        self._scenes: list[Scene] = []
        self._rounds: dict[int, tuple[float, Facts]] = {}  # each with the time at which its frames begin
        self._clear_at: deque[float] = deque(maxlen=20)
        self._listened: deque[Listened] = deque(maxlen=_STRETCHES_KEPT)
        self._sounds: deque[Sound] = deque()
        self._sound_bytes = self._entries_seen = 0

    def begin(self, session: Session) -> None:
        with self._lock:
            self._forget()
            self._session, self._entries_seen = weakref.ref(session), len(session.state.entries)
        session.listeners.append(partial(self._hear, self._session))

    def frame(self, frame: Frame) -> None:
        with self._lock:
            self._t, table = frame.t, session.clear_table if (session := self._session()) else None
            if table and (table.dice_lie or not table.reading.dice) and table.seen_at not in self._clear_at:
                self._clear_at.append(table.seen_at)
        picture, waiting = frame.captured, self._waiting
        most = max(2, _MOST_WAITING_PIXELS // (picture.size // 3)) if frame.arrived else 1
        while waiting and (waiting[0].done() or (not frame.arrived and len(waiting) >= most)):  # a file can wait
            if error := waiting.popleft().exception():
                _log.error("a frame could not be kept", exc_info=error)
        if len(waiting) < most:
            waiting.append(self._packer.submit(self._keep, self._encoder, frame.t, picture))

    def heard(self, heard: Heard) -> None:
        with self._lock:
            self._listened.append(Listened(self._t, heard))

    def sound(self, sound: Sound) -> None:
        with self._lock:
            if len(sound.samples):
                self._sounds.append(sound)
                self._sound_bytes += sound.samples.nbytes
            while self._sound_bytes > _MOST_SOUND_BYTES:
                self._sound_bytes -= self._sounds.popleft().samples.nbytes

    @property
    def numbers(self) -> list[int]:
        """Of the rounds that can be packed, oldest first."""
        return list(self._rounds)

    def packed(self, number: int) -> PackedRound | None:
        """Up to the next throw, which may settle it, or to now. For any other round it gives the last seconds."""
        self._packer.submit(bool).result()  # after the frames that wait
        with self._lock:
            session, scenes, listened, sounds = self._session(), self._scenes, list(self._listened), list(self._sounds)
            if session is None:
                return None
            since, facts = self._rounds.get(number) or (self._t - _UNTHROWN_S, _facts(session, None))
            following = self._rounds.get(number + 1) if number in self._rounds else None
            until = max(following[1].moments[:2]) + _THROW_S if following else self._t
        if not (scenes := between(scenes, since, until)):
            return None
        listened = [one for one in listened if scenes[0].since <= one.after <= until]
        facts = replace(facts, listened=tuple(listened), versions=versions())
        return PackedRound(facts, session.setup.box, scenes, _recording(sounds, scenes[0].since, until))

    def _keep(self, encoder: Encoder, t: float, picture: Image) -> None:
        scene = encoder.add(t, picture)
        with self._lock:
            if encoder is not self._encoder:
                return
            if len(scene.changes) > 1:
                self._scenes = [*self._scenes[:-1], scene]
                return
            starts = [since for since, _ in self._rounds.values()]
            moments = [t, *starts, *(at for _, facts in self._rounds.values() for at in facts.moments)]
            scenes = [one for one in self._scenes if one.until >= min([t - _UNTHROWN_S, *starts])]
            while sum(one.byte_count for one in scenes) > MOST_BYTES:
                scenes = without_dullest(scenes, moments)
            self._scenes = [*scenes, scene]

    def _hear(self, speaker: Callable[[], Session | None], event: Announcement) -> None:
        with self._lock:
            if speaker is not self._session or (session := speaker()) is None:
                return
            if event["event"] == "end":
                self._forget()
                return
            current = session.state.game.round
            if event["event"] == "roll" and current and current.number != max(self._rounds, default=0):
                self._begin_round(session, current.number, current.rested_at - session.lead_s)
            entries, self._entries_seen = session.state.entries[self._entries_seen :], len(session.state.entries)
            if not self._rounds:
                return
            number = max(self._rounds)
            since, facts = self._rounds[number]
            for entry in entries:
                if isinstance(entry, Attempt) and entry.how == How.CALL and not entry.frame_s and entry.player:
                    facts = replace(facts, pressed=(*facts.pressed, Pressed(entry.t - session.lead_s, entry.player)))
                elif isinstance(entry, Choice | Correction | Turned | Void | Undo | Redo):
                    facts = replace(facts, stepped_in_at=facts.stepped_in_at or session.t)
            if event["event"] == "roll" and (reading := session.reading_of(number)):
                facts = replace(facts, ring=tuple(_captured(seen.at, session) for seen in reading.ring))
            self._rounds[number] = since, replace(facts, events=(*facts.events, json.dumps(event)))

    def _begin_round(self, session: Session, number: int, thrown_at: float) -> None:
        """A replay has to see the table before the throw, and best with nobody in the picture."""
        earlier = {n: kept for n, kept in self._rounds.items() if number - _ROUNDS_KEPT < n < number}
        last_throws = ((facts.thrown_at or 0) + _THROW_S for _, facts in earlier.values())
        since = max([thrown_at - _LEAD_IN_S, *last_throws, *(t for t in self._clear_at if t < thrown_at - _THROW_S)])
        self._rounds = earlier | {number: (since, _facts(session, thrown_at))}


def _facts(session: Session, thrown_at: float | None) -> Facts:
    game, stack = session.state.game, session.view().marks.call_spot
    call_at = _captured(stack, session) if stack else ()
    return Facts(game.settings, game.hands, thrown_at, call_at=call_at, learned=session.learned)


def _captured(point_px: Sequence[float], session: Session) -> tuple[float, ...]:
    to_camera = np.eye(3) if session.to_camera is None else session.to_camera
    return tuple(mapped(to_camera, np.array(point_px, float))[0].round().tolist())


def _recording(sounds: list[Sound], since: float, until: float) -> Sound | None:
    """In one piece, with silence where the microphone gave nothing."""
    sounds = [one for one in sounds if one.until > since and one.t < until and one.rate == sounds[-1].rate]
    if not sounds:
        return None
    first, rate = min(one.t for one in sounds), sounds[0].rate
    samples = np.zeros(min(round((until - first) * rate), _MOST_SOUND_BYTES // 2), np.int16)
    for one in sounds:
        part = samples[round((one.t - first) * rate) :][: len(one.samples)]
        part[:] = one.samples[: len(part)]
    return Sound(first, samples, rate)
