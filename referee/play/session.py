"""One sitting at the table: frames and the players' commands in, a game out. Window and page both use it."""

from __future__ import annotations

import weakref
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import pairwise
from pathlib import Path

from referee.arrays import Array
from referee.box.box import Box
from referee.calibrate.directions import Directions
from referee.calibrate.profile import Profile
from referee.calibrate.quality import assess
from referee.files.photos import jpeg
from referee.play.log import GameLog, load_game
from referee.play.match import Event, Match
from referee.play.watcher import Watcher
from referee.rules.game import Game, Move, Start
from referee.rules.pieces import Piece, Way
from referee.rules.players import Player, throwing_order
from referee.show.wording import Wording
from referee.sources.frames import Fault, Frame
from referee.table.reading import Reading

REPLAY_S, _REPLAY_FPS = 3.0, 31
_IDLE_AFTER_S, _NOTICE_S, _FRAMES_TIMED = 1.0, 15.0, 10


@dataclass
class Setup:
    box: Box
    say: Wording
    players: Sequence[Player] = ()
    directions: Directions = field(default_factory=Directions)
    reveal: str | None = None  # always, decided or key
    target: int | None = None
    first: str | None = None
    profile: Profile | None = None
    camera: str | None = None
    resume: Path | None = None
    keeps_log: bool = True
    is_live: bool = False
    has_screen: bool = False


class Session:
    def __init__(self, setup: Setup, on_event: Callable[[Event], None] = lambda event: None) -> None:
        self.setup, self._on_event = setup, on_event
        self.t, self.fault = 0.0, ""
        self.frame: Frame | None = None
        self.replay: list[tuple[float, bytes]] = []  # the seconds before a close call, as JPEG to save memory
        self.replay_since: float | None = None
        self._recent: deque[tuple[float, bytes]] = deque()
        self._moved_at = 0.0
        self._first_times: list[float] = []
        self._advice: list[str] | None = None  # keys of the wording, since each phone has its own language
        self._noticed_at = 0.0
        self._begin()

    def _begin(self) -> None:
        setup = self.setup
        if setup.resume:
            saved = load_game(setup.resume)
            seats = {player.name: player for player in setup.players}
            players = [seats.get(player.name, player) for player in saved.players]
            game, log = saved.game, GameLog(saved.folder, setup.say)
        else:
            players, game = list(setup.players), Game(Start(throwing_order(setup.players, setup.first), setup.target))
            log = GameLog.begin(game.start, players, setup.say)
        heard = partial(Session._heard, weakref.proxy(self))  # a cycle would keep an ended game's frames in memory
        self.match = Match(setup.box, game, players, setup.directions.given, log if setup.keeps_log else None, heard)
        self._watcher = Watcher(setup.box, self.match, threaded=setup.is_live)
        self.reveal = setup.reveal or ("decided" if players else "always")
        self.scores_at_throw = game.scores

    @property
    def reading(self) -> Reading | None:
        """The table as it is now, which may differ from the round's."""
        return self._watcher.look.reading if self._watcher.look else None

    @property
    def is_idle(self) -> bool:
        return self.t - self._moved_at > _IDLE_AFTER_S

    @property
    def to_ask(self) -> dict[str, Way]:
        return self.setup.directions.to_ask(self.reading) if self.reading and self.setup.has_screen else {}

    @property
    def notices(self) -> list[str]:
        say, log = self.setup.say, self.match.log
        lines = [say(f"camera.{self.fault}")] if self.fault else []
        lines += [say("disk_trouble", cause=log.trouble)] if log and log.trouble else []
        return lines + [say(key) for key in self._advice or () if self.t - self._noticed_at < _NOTICE_S]

    def update(self, item: Frame | Fault) -> None:
        self.t = item.t
        cause = item.cause if isinstance(item, Fault) else ""
        if cause != self.fault:
            self.fault = cause
            self._on_event({"event": "camera", "t": round(item.t, 3), "fault": cause or None})
        if isinstance(item, Fault):
            return
        if self.frame and self.frame.picture.shape != item.picture.shape:  # another camera, or another mode
            self._watcher.close()
            self._watcher = Watcher(self.setup.box, self.match, threaded=self.setup.is_live)
            self.match.play = None
        self.frame = item
        if len(self._first_times) < _FRAMES_TIMED:
            self._first_times.append(item.t)
        moment = self._watcher.update(item)
        if moment.is_moving or len(self._first_times) < _FRAMES_TIMED:
            self._moved_at = item.t
        if self.setup.has_screen and (not self._recent or item.t - self._recent[-1][0] >= 1 / _REPLAY_FPS):
            is_new = moment.is_moving or not self._recent
            self._recent.append((item.t, jpeg(item.shrunk.preview, 80) if is_new else self._recent[-1][1]))
            while self._recent[0][0] < item.t - REPLAY_S:
                self._recent.popleft()
        is_timed = len(self._first_times) == _FRAMES_TIMED
        if self._advice is None and is_timed and (look := self._watcher.look) and look.reading.ring:
            self._check_view(look.moment.frame, look.reading)

    def _check_view(self, frame: Frame, reading: Reading) -> None:
        setup = self.setup
        fps = 1 / max(min(b - a for a, b in pairwise(self._first_times)), 1e-3) if setup.is_live else None
        view = assess(frame.picture, reading, box_is_theirs=False, fps=fps)
        mismatch = setup.profile and setup.profile.mismatch(view, setup.camera)
        self._advice = [f"advice.{key}" for key in (*([mismatch] if mismatch else []), *view.advice)]
        self._noticed_at = self.t
        for key in self._advice:
            self._on_event({"event": "notice", "t": round(self.t, 3), "text": setup.say(key)})

    def _heard(self, event: Event) -> None:
        if event["event"] == "roll":
            self.replay_since = None
            if self.match.game.round and not self.match.game.round.claims:
                self.scores_at_throw = self.match.game.scores
        elif event["event"] == "slap":
            self.replay = list(self._recent)
            seated = any(player.hour is not None for player in self.match.players)
            if event["correct"] is None or (seated and event["player"] is None):
                self.replay_since = self.t
        self._on_event(event)

    def move(self, move: Move) -> None:
        self.replay_since = None
        self.match.move(self.t, move)

    def call(self, player: str) -> None:
        self.match.call(self.t, player)

    def correct(self, piece: Piece, point: Array | None) -> None:
        self.match.correct(self.t, piece, point)

    def show_answer(self) -> None:
        if self.match.play:
            self.match.play.is_revealed = True

    def toggle_replay(self) -> None:
        if self.replay_since is None and not (self.match.game.round and self.match.game.round.claims):
            self.replay = list(self._recent)
        self.replay_since = self.t if self.replay_since is None else None

    def turn_house(self, point: Array) -> None:
        if self.reading:
            self.setup.directions.turn(self.reading, point)
            self.match.set_hands(self.t, self.setup.directions.given)

    def confirm_houses(self) -> None:
        if self.reading:
            self.setup.directions.confirm(self.reading)
            self.match.set_hands(self.t, self.setup.directions.given)

    def new_game(self) -> None:
        self.close()
        players, directions = self.match.players, self.setup.directions.for_next_game()
        self.setup = replace(self.setup, players=players, directions=directions, resume=None)
        self._begin()
        self._watcher.ignore_lying_dice()

    def close(self) -> None:
        self._watcher.close()
        self.match.finish(self.t)
        if self.match.log:
            self.match.log.close()
