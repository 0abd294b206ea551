"""One sitting at the table: events and commands in, a frozen view out. Any thread may use it."""

from __future__ import annotations

import threading
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from referee.arrays import Array, Homography
from referee.box.box import Box
from referee.calibrate.directions import Directions
from referee.calibrate.profile import Profile
from referee.judging.round_table import same_ring
from referee.judging.state import GameState
from referee.judging.umpire import Umpire
from referee.play.announcer import Announcement, Announcer
from referee.play.coaching.pace import Pace, next_hint
from referee.play.coaching.recap import Recap, recap_of
from referee.play.commands import (
    AskHint,
    Call,
    Command,
    ConfirmHouses,
    Correct,
    NewGame,
    Plain,
    TurnHouse,
    UseBox,
)
from referee.play.spoilers import Spoilers
from referee.play.store.films import Films
from referee.play.store.log import GameLog
from referee.play.store.played_boxes import key_of
from referee.play.viewing import shown_scores, view_of
from referee.rules.moves import (
    STACK,
    Adjust,
    Amend,
    Attempt,
    Correction,
    Directed,
    How,
    Lapse,
    Redo,
    Reveal,
    Settings,
    Turned,
    Undo,
)
from referee.rules.pieces import Thief, Way
from referee.rules.players import Player, throwing_order
from referee.show.game_view import GameView, Marks, Mood
from referee.show.replay import Replay
from referee.show.wording import Wording
from referee.show.zoom import WHOLE, zoom_on
from referee.sources.frames import Cause, Fault
from referee.table.reading import Reading
from referee.table.ruling import Ruling
from referee.tracking.events import Contact, DiceRested, FrameSeen, TableEvent, TableRead, ViewChanged
from referee.tracking.learned import Learned
from referee.tracking.tracker import Need

_NOTICE_S = 15.0
_RACE_S = 0.5  # after the deciding hand, one that landed before it may still be reported
_MOST_LOST = 6  # thieves; a box that lacks more was taught in part, which says nothing about the stack


def stack_of(box: Box) -> int:
    """The thieves that are left once the ring is laid."""
    lost = 2 * STACK - sum(isinstance(piece.label, Thief) and not piece.added for piece in box.pieces)
    return STACK - lost if 0 < lost <= _MOST_LOST else STACK


@dataclass
class Setup:
    """When a game is resumed, its log's settings hold except where these are given."""

    box: Box
    language: str | None = None  # of announcements and freeze frames; each view has its own
    players: Sequence[Player] = ()
    directions: Directions = field(default_factory=Directions)
    reveal: Reveal | None = None
    target: int | None = None
    first: str | None = None
    profile: Profile | None = None
    resume: Path | None = None
    keeps_log: bool = True
    has_screen: bool = False
    chase_s: int | None = None
    hint_after_s: int | None = None
    call_at: Array | None = None  # the stack's pixel; without it the stack is looked for
    stack: int | None = None  # without it, the stack follows the box
    learned: Learned = field(default_factory=Learned)  # of the players' hands and the room, before the game

    def settings(self, stored: Settings | None = None) -> Settings:
        if stored is None:
            reveal = self.reveal or (Reveal.DECIDED if self.players else Reveal.ALWAYS)
            chase_s = self.chase_s if self.players else None
            reveal = Reveal.DECIDED if chase_s else reveal  # the thief's clock would give a secret away
            players = throwing_order(self.players, self.first)
            stack = self.stack or stack_of(self.box)
            return Settings(players, self.target, reveal, stack, chase_s, self.hint_after_s, key_of(self.box))
        seats = {player.name: player.hour for player in self.players}
        players = tuple(replace(player, hour=seats.get(player.name, player.hour)) for player in stored.players)
        if len({player.hour is None for player in players}) > 1 or len({player.hour for player in players}) not in (
            1,
            len(players),
        ):
            players = stored.players  # the given seats do not go with the others
        reveal = stored.reveal if stored.is_together else self.reveal or stored.reveal
        target, stack = self.target or stored.target, self.stack or stored.stack
        box = stored.box or key_of(self.box)
        return replace(stored, players=players, reveal=reveal, target=target, stack=stack, box=box)


@dataclass(frozen=True)
class Notice:
    """Something for the adults to know for a while. `key` is a phrase."""

    key: str


Item = TableEvent | Fault | Notice | Command


class Session:
    def __init__(self, setup: Setup) -> None:
        self.setup, self.t = setup, 0.0
        self.table: TableRead | None = None  # as it is now, which may differ from the round's
        self.clear_table: TableRead | None = None  # when nobody was last in the picture
        self.learned = setup.learned  # the loop keeps it up to date
        self.listeners: list[Callable[[Announcement], None]] = []  # they hear of a move once it is on the disk
        self._turn, self._lock = threading.RLock(), threading.Lock()  # one writer; views wait for no disk
        self._say, self._is_closed = Wording(setup.language), False
        self._fault: Cause | None = None
        self.to_camera: Homography | None = None  # from the view's pixels to those of the latest frame
        self._zoom = WHOLE
        self._notices: dict[str, float] = {}
        self._news: list[Announcement] = []
        self._views: dict[str, GameView] = {}
        self._suggested = dict(setup.directions.suggested)
        self._left_with: Reading | None = None  # a resumed game's last ring, until the table has been compared with it
        if setup.resume:
            self._resume(setup.resume)
        else:
            self._begin_anew(setup.settings(), setup.directions.given)

    def _resume(self, folder: Path) -> None:
        self._begin(*GameLog.resume(folder))
        game = self.state.game
        self._umpire.commit(Amend(self.setup.settings(game.settings)))
        if self._umpire.commit(Directed(game.hands | self.setup.directions.given)):
            self._umpire.follow_directions(len(game.rounds) + (not (game.round and game.round.is_open)))
        if last := self.state.tables.get(len(game.rounds)):
            self._left_with = last.reading

    def _begin_anew(self, settings: Settings, hands: Mapping[str, Way]) -> None:
        opening = [Directed(dict(hands))] if hands else []
        self._begin(GameLog.begin(settings, opening) if self.setup.keeps_log else None, GameState(settings, opening))

    def _begin(self, log: GameLog | None, state: GameState) -> None:
        self.log, self.state = log, state
        if log:
            log.keep_box(self.setup.box)
        self._umpire = Umpire(state, self.setup.box, self.setup.call_at)
        self._announcer, self._spoilers = Announcer(state), Spoilers()
        self._pace, self._films = Pace(), Films()

    @property
    def directions(self) -> Directions:
        """A copy: the players' word is changed by commands, so that it is logged."""
        return Directions(dict(self.state.game.hands), dict(self._suggested))

    @property
    def lead_s(self) -> float:
        """Of the game's time, which the log holds, over the stream's."""
        return self._umpire.lead_s

    @property
    def need(self) -> Need:
        with self._lock:
            current = self.state.game.round
            if self._umpire.wants_more:
                return Need.READING
            is_fresh = self.t + self._umpire.lead_s < self.state.t + _RACE_S
            return Need.TOUCHES if current and (current.is_open or is_fresh or current.standing.unclear) else Need.THROW

    def apply(self, *items: Item) -> None:
        """Items that are given together are announced together, so that two hands in one frame are a tie."""
        with self._turn:
            if self._is_closed:
                return
            try:
                with self._lock:
                    for item in items:
                        self._take(item)
                    self._keep_time()
            finally:
                self._publish()

    def view(self, language: str | None = None) -> GameView:
        say = Wording(language or self._say.language)
        with self._lock:
            views = self._views
            if say.language not in views:
                views[say.language] = self._view(say)
            return views[say.language]

    def reading_of(self, number: int) -> Reading | None:
        """A round's pieces, for telling which one a player has tapped. It holds no verdict."""
        with self._lock:
            played = self.state.game.round_numbered(number)
            return self._umpire.ruling(played).reading if played and number in self.state.tables else None

    def throw_of(self, number: int) -> DiceRested | None:
        """The picture and reading that one of the latest rounds began with."""
        return self._umpire.throws.get(number)

    def recap(self, number: int) -> Recap | None:
        with self._lock:
            return recap_of(self.state, number)

    def keep_films(self, replay: Replay) -> None:
        """Of the slaps that lie far enough back."""
        with self._turn:
            if self.log and not self._is_closed:
                for number, clip in self._films.ready(replay, self.t, self._umpire.lead_s):
                    self.log.keep_film(number, clip)

    def close(self) -> None:
        with self._turn:
            if not self._is_closed:
                self._is_closed = True
                self._finish()
                self._publish()

    def _take(self, item: Item) -> None:
        if not isinstance(item, FrameSeen | Fault | Contact):
            self._views.clear()
        if isinstance(item, Fault):
            self._tick(item.t, item.cause)
        elif isinstance(item, FrameSeen):
            self._tick(item.t, item.fault)
            self.to_camera = item.to_camera
        elif isinstance(item, Notice):
            self._notice(item.key)
        elif isinstance(item, Command):
            self._obey(item)
        elif isinstance(item, TableRead):
            self.table, self.clear_table = item, item if item.is_clear else self.clear_table
            self._zoom = zoom_on(item.reading, self._zoom) if item.is_clear or self._zoom == WHOLE else self._zoom
        elif isinstance(item, ViewChanged):
            self.table = self.clear_table = None
            self._zoom = WHOLE
        if isinstance(item, DiceRested) or (isinstance(item, TableRead) and item.is_clear):
            self._notice_new_ring(item.reading)
        if isinstance(item, TableEvent):
            was_open = bool((current := self.state.game.round) and current.is_open)
            self._umpire.apply(item)
            if was_open and isinstance(item, TableRead) and any(isinstance(e, Lapse) for e in self._umpire.added):
                self._notice("lapsed")
        if self._umpire.added:
            self._views.clear()

    def _notice_new_ring(self, reading: Reading) -> None:
        """If the ring was laid anew while the game rested, the houses may stand the other way round."""
        if self._left_with is None or not reading.ring:
            return
        game, before, self._left_with = self.state.game, self._left_with, None
        if before.ring and not same_ring(before, reading):
            self._suggested |= game.hands
            if self._umpire.commit(Directed(dict(self.setup.directions.given))):
                self._notice("relaid")

    def _keep_time(self) -> None:
        before, umpire = self._pace.countdown, self._umpire
        can_see = self._fault is None and umpire.placed is not None and not umpire.dice_are_up
        while (due := self._pace.tick(self.state.game, self.t + umpire.lead_s, can_see)) and umpire.commit(due):
            self._views.clear()
        if self._pace.countdown != before:
            self._views.clear()

    def _tick(self, t: float, fault: Cause | None) -> None:
        notices = {key: since for key, since in self._notices.items() if t - since < _NOTICE_S}
        if fault != self._fault:
            self._news.append({"event": "camera", "fault": fault, "text": fault and self._say(f"camera.{fault}")})
        if (fault, notices) != (self._fault, self._notices):
            self._views.clear()
        self.t, self._fault, self._notices = t, fault, notices

    def _notice(self, key: str) -> None:
        if key not in self._notices:
            self._news.append({"event": "notice", "text": self._say(key)})
        self._notices[key] = self.t

    def _obey(self, command: Command) -> None:
        umpire, game, directions = self._umpire, self.state.game, self.directions
        match command:
            case Call() if command.round in self.state.tables:
                umpire.commit(Attempt(command.round, self.t + umpire.lead_s, How.CALL, command.player))
            case Correct():
                umpire.correct(command.round, command.piece, command.place)
            case AskHint() if game.round and game.round.number == command.round:
                if hint := next_hint(game.round):
                    umpire.commit(hint)
            case Adjust() if shown_scores(game).get(command.player, 1) + command.by < 0:
                pass  # it would take a tile that the players do not know of yet
            case Undo() | Redo():
                step = game.to_undo if isinstance(command, Undo) else game.to_redo
                if umpire.commit(command) and step and isinstance(step.move, Correction):
                    umpire.rule_again(game.rounds[step.move.round - 1])
                elif step and step.number == command.step and isinstance(step.move, Turned):
                    umpire.follow_directions(step.move.round)
            case TurnHouse() if self.table:
                directions.turn(self.table.reading, command.at)
                self._turn_houses(directions.given)
            case ConfirmHouses() if self.table:
                directions.confirm(self.table.reading)
                self._turn_houses(directions.given)
            case UseBox():
                self.setup.box = umpire.box = command.box
                self.clear_table = None  # its doubts have been answered
            case NewGame() if game.is_over:
                self._finish()
                self._suggested, self._left_with = directions.for_next_game().suggested, None
                self.setup.call_at = None if self.setup.call_at is None else umpire.stack.at
                self._begin_anew(game.settings, {})
            case _ if isinstance(command, Plain):
                umpire.commit(command)

    def _turn_houses(self, hands: Mapping[str, Way]) -> None:
        """The round on the table is judged again, even if it was decided. Rounds whose dice are gone stand."""
        game = self.state.game
        first = len(game.rounds) + (game.round is None or game.round.is_past)
        changed = {house: way for house, way in hands.items() if game.hands.get(house) != way}
        if self._umpire.commit(Turned(first, changed)):
            self._umpire.follow_directions(first)
            self._notices["turned"] = self.t

    def _finish(self) -> None:
        self._news.append({"event": "end", "scores": self.state.game.scores})
        if self.log:
            self.log.append(self._umpire.added)
            self._umpire.added = []
            self.log.close()

    def _publish(self) -> None:
        umpire, log = self._umpire, self.log
        with self._lock:
            entries, news, umpire.added, self._news = umpire.added, self._news, [], []
            if entries:
                news += self._announcer.news(entries, umpire.placed, umpire.lead_s, self.to_camera)
        if log and entries:
            had_trouble = log.trouble is not None
            log.append(entries)
            if log.trouble and not had_trouble:
                news.append({"event": "notice", "text": self._warnings(self._say)[0]})
            self._films.note(entries)
            self._views = {}  # the disk may be full, or have room again
            if umpire.picture is not None and any(told["event"] == "roll" for told in news):
                log.keep_round(len(self.state.game.rounds), self._ruling(True), umpire.picture, umpire.box, self._say)
        for told in self._spoilers.marked(self.state.game, news):
            for listener in self.listeners:
                listener({"event": told["event"], "t": round(self.t, 3)} | told)

    def _ruling(self, as_logged: bool = False) -> Ruling:
        return self._umpire.ruling(self.state.game.rounds[-1], as_logged)

    def _warnings(self, say: Wording) -> list[str]:
        trouble = self.log.trouble if self.log else None
        return [say("disk_trouble", cause=trouble.worded(say.language))] if trouble else []

    @property
    def _lacks_ring(self) -> bool:
        return bool(self.table and self.table.is_clear and not self.table.reading.ring)

    def _view(self, say: Wording) -> GameView:
        game = self.state.game
        ruling = self._ruling() if len(game.rounds) in self.state.tables else None
        view = view_of(self.state, ruling, self._pace.countdown, self._umpire.bare, say)
        table, directions = self.table.reading if self.table else None, self.directions
        asked = directions.to_ask(table) if table and self.setup.has_screen and view.winners is None else {}
        ways = directions.shown(table) if table else {}
        arrows = ways if asked or "turned" in self._notices else {}
        gap = self._umpire.gap_to_fill if view.mood == Mood.THIEF else None
        zoom = WHOLE if view.mood == Mood.UNSURE or self._fault else self._zoom  # a die may lie anywhere
        marks = replace(view.marks if self._umpire.placed else Marks(), table=table, arrows=arrows, gap=gap, zoom=zoom)
        spot = self._umpire.stack.at
        marks = replace(marks, directions=ways, call_spot=None if spot is None else (round(spot[0]), round(spot[1])))
        lines = [say("doubt.hidden")] * bool(view.mood == Mood.SEARCH and view.is_hidden and view.marks.doubts)
        lines += [say("advice.no_ring")] * bool(view.mood == Mood.WAIT and self._lacks_ring)
        can_confirm = bool(table and asked and directions.can_confirm(table))
        questions = [say("ask_hands" if can_confirm else "ask_hand_side")] * bool(asked)
        warnings = self._warnings(say)
        view = replace(
            view,
            lines=(*lines, *view.lines, *questions),
            notices=(*view.notices, *map(say, self._notices), *warnings),
            alerts=(*view.alerts, *warnings),
            asks_hands=bool(asked),
            can_confirm=can_confirm,
            marks=marks,
        )
        if self._fault and view.winners is None:
            headline, *remedy = say(f"camera.{self._fault}").split(". ", 1)
            return replace(view, mood=Mood.FAULT, headline=headline.rstrip(".") + ".", lines=tuple(remedy), speech="")
        return view
