"""The referee's part in a game: rule on each throw once, judge slaps and calls, and keep the score."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace

from referee.arrays import Array
from referee.box.box import Box
from referee.errors import RefereeError
from referee.play.log import GameLog
from referee.play.slaps import Attempt, slap_of, with_ties
from referee.rules.game import Claim, End, Game, Move, Rejudge, Throw
from referee.rules.pieces import Face, Piece, Unknown, Way
from referee.rules.players import Player
from referee.rules.trail import unsure
from referee.table.reading import Observation, Reading
from referee.table.ruling import Ruling, rule, with_piece
from referee.tracking.dice import by_die
from referee.tracking.knuckles import Touch

Event = dict[str, object]


@dataclass
class Play:
    """The round on the table. Its ring and roll are fixed, apart from what could not be read."""

    rested_at: float
    ruling: Ruling
    picture: Array
    empty: set[int] = field(default_factory=set)  # places seen bare; a hand there is filling the gap
    waiting: list[Attempt] = field(default_factory=list)  # for a verdict
    judged: list[Attempt] = field(default_factory=list)
    is_revealed: bool = False
    was_asked: bool = False  # who took the thief's tile


class Match:
    def __init__(
        self,
        box: Box,
        game: Game,
        players: Sequence[Player] = (),
        hands: Mapping[str, Way] | None = None,
        log: GameLog | None = None,
        on_event: Callable[[Event], None] = lambda event: None,
    ) -> None:
        self.box, self.game, self.players, self.hands, self.log = box, game, list(players), dict(hands or {}), log
        self._on_event = on_event
        self.play: Play | None = None
        self._early: list[Touch] = []

    @property
    def is_unsure(self) -> bool:
        return bool(self.play and self.play.ruling.verdict.status == "unsure" and self.game.counts(None))

    @property
    def lacks_roll(self) -> bool:
        return bool(self.is_unsure and self.play and self.play.ruling.roll is None)

    def throw(self, now: float, rested_at: float, reading: Reading, picture: Array) -> None:
        if self.game.is_over:
            return
        self.move(now, Throw(rested_at))
        self.play = Play(rested_at, self._rule(reading), picture)
        self._announce(now, self.play)
        early, self._early = self._early, []
        self.touch(now, early)

    def see(self, now: float, reading: Reading, picture: Array) -> None:
        """A later look at the same round."""
        play = self.play
        if play is None:
            return
        if self.is_unsure:
            play.ruling = self._rule(_completed(play.ruling, reading))
            if play.ruling.verdict.status != "unsure":
                play.picture = picture
                self._announce(now, play)

    def note_gaps(self, now: float, gaps: Sequence[Observation], is_hidden: Callable[[Observation], bool]) -> None:
        """A place stays empty from when it is seen bare until a tile is seen there."""
        if self.play:
            places = {self.play.ruling.reading.place_at(gap.outline.centre, 1.2): gap for gap in gaps}
            self.play.empty = {
                i for i, gap in places.items() if i is not None and (i in self.play.empty or not is_hidden(gap))
            }
            self._judge_snatches(now, self.play)

    def _judge_snatches(self, now: float, play: Play) -> None:
        """What passed for a feint was a slap if its tile has gone."""
        for attempt in [a for a in play.judged if a.is_feint(play.ruling.verdict) and a.places[0] in play.empty]:
            play.judged.remove(attempt)
            play.waiting.append(replace(attempt, is_glancing=False))
        self._judge(now, play)

    def note_taking(self, now: float, seen_at: float, reading: Reading) -> None:
        """If the thief's tile has left a clear table, a slap was overlooked. The players say whose it was."""
        play = self.play
        if not play or play.ruling.verdict.thief is None or play.was_asked or not self.players:
            return
        thief = play.ruling.reading.ring[play.ruling.verdict.thief]
        index = reading.place_at(thief.outline.centre, 1.2)
        if index is None or not self.game.counts(None) or seen_at <= play.rested_at:
            return
        there = reading.ring[index]
        if not there.found or (there.options and not set(there.options) & set(thief.options)):
            play.was_asked = True
            self.move(now, Claim(seen_at, "taken", None, True), thief.at)

    def shift(self, affine: Array) -> None:
        if self.play:
            ruling = self.play.ruling
            self.play.ruling = replace(
                ruling, reading=ruling.reading.moved(affine), marks=tuple(s.moved(affine) for s in ruling.marks)
            )

    def touch(self, now: float, landings: Sequence[Touch], dice_are_up: bool = False) -> None:
        """Once all dice are picked up, a hand that pauses over a tile is throwing them."""
        # A hand may land before the reader has reported the throw, so recent ones are kept for it.
        self._early = [landing for landing in (*self._early, *landings) if now - landing.t < 3]
        play = self.play
        if play is None or dice_are_up:
            return
        slaps = [
            slap_of(landing, play.ruling.reading, self.players) for landing in landings if landing.t > play.rested_at
        ]
        counted = [
            slap for slap in slaps if slap and slap.places[0] not in play.empty and self.game.counts(slap.player)
        ]
        play.waiting += with_ties(counted)
        self._judge(now, play)

    def call(self, now: float, player: str) -> None:
        """ "Spurlos verschwunden!" """
        if player not in self.game.start.players:
            raise RefereeError(f"{player!r} is not playing")
        if self.play and self.game.counts(player):
            self.play.waiting.append(Attempt(now, player))
            self._judge(now, self.play)

    def move(self, now: float, move: Move, at: list[int] | None = None) -> None:
        """A move is in the log before anyone hears of it. `at` is a slapped tile's pixel."""
        was_over = self.game.is_over
        self.game.play(move)
        if self.log:
            self.log.append(move)
        if isinstance(move, Claim):
            self._emit(move.how, now, player=move.player, at=at, correct=move.correct, landed=round(move.t, 3))
        elif not isinstance(move, Throw):
            self._emit(
                "stop" if isinstance(move, End) else type(move).__name__.lower(),
                now,
                **asdict(move),
                scores=self.game.scores,
            )
        if self.game.is_over and not was_over:
            self._emit("won", now, winners=self.game.winners, scores=self.game.scores)

    def set_hands(self, now: float, hands: Mapping[str, Way]) -> None:
        self.hands = dict(hands)
        if self.play and self.game.counts(None):
            self._rule_again(now, self.play, self.play.ruling.reading)

    def correct(self, now: float, piece: Piece, point: Array | None) -> None:
        """A player says what a tile or die really is; the round's slaps are judged again."""
        if self.play is None:
            raise RefereeError("there is no round to correct")
        self._rule_again(now, self.play, with_piece(self.play.ruling.reading, piece, point))

    def finish(self, now: float) -> None:
        self._emit("end", now, scores=self.game.scores)

    def _rule_again(self, now: float, play: Play, reading: Reading) -> None:
        before, play.ruling = play.ruling, self._rule(reading)
        if (before.verdict, before.roll) == (play.ruling.verdict, play.ruling.roll):
            return
        if play.judged and (before.verdict.status, before.verdict.thief) != (
            play.ruling.verdict.status,
            play.ruling.verdict.thief,
        ):
            self.move(now, Rejudge())
            play.waiting, play.judged = play.judged + play.waiting, []
        self._announce(now, play)

    def _rule(self, reading: Reading) -> Ruling:
        ruling = rule(reading, self.box, self.hands)
        if ruling.roll is None and ruling.verdict.status != "unsure":
            return replace(
                ruling,
                verdict=unsure("die_unclear"),
                marks=tuple(s for s in reading.dice if isinstance(s.piece, Unknown)),
            )
        return ruling

    def _announce(self, now: float, play: Play) -> None:
        ruling = play.ruling
        doubt = ruling.verdict.doubt
        self._emit(
            "roll",
            now,
            roll=ruling.roll and asdict(ruling.roll),
            status=ruling.verdict.status,
            at=ruling.thief_at,
            doubt=doubt and doubt.cause,
        )
        if self.log:
            self.log.keep_round(len(self.game.rounds), ruling, play.picture, self.box)
        self._judge(now, play)

    def _judge(self, now: float, play: Play) -> None:
        """In order of time. Without a verdict, only slaps that are wrong in any case are judged."""
        play.waiting.sort(key=lambda attempt: attempt.t)
        while play.waiting:
            places = play.waiting[0].places
            if play.ruling.verdict.status == "unsure" and not (places and all(map(play.ruling.clears, places))):
                return
            attempt = play.waiting.pop(0)
            play.judged.append(attempt)
            if self.game.counts(attempt.player) and not attempt.is_feint(play.ruling.verdict):
                claim = attempt.judged(play.ruling.verdict)
                at = play.ruling.reading.ring[attempt.places[0]].at if attempt.places else None
                self.move(now, claim, at)

    def _emit(self, name: str, now: float, **values: object) -> None:
        self._on_event({"event": name, "t": round(now, 3), **values})


def _completed(ruling: Ruling, later: Reading) -> Reading:
    """The round's reading with what a later look adds to it, and nothing that it would change."""
    fixed = ruling.reading
    known = (
        {}
        if ruling.verdict.doubt and ruling.verdict.doubt.cause == "die_extra"
        else by_die([s for s in fixed.dice if isinstance(s.piece, Face)])
    )
    dice = (
        fixed.dice if ruling.roll else (*known.values(), *(s for s in later.dice if not set(by_die([s])) & set(known)))
    )
    unread = sum(isinstance(seen.piece, Unknown) for seen in fixed.ring)
    if later.ring and (
        not fixed.ring or unread > len(fixed.ring) / 4 or (unread and len(later.ring) != len(fixed.ring))
    ):
        return replace(later, dice=dice)
    for seen in later.ring:
        index = fixed.place_at(seen.outline.centre, 1.2)
        if index is not None and isinstance(fixed.ring[index].piece, Unknown) and seen.options:
            fixed = fixed.with_place(index, seen)
    return replace(fixed, dice=dice, hands=later.hands | fixed.hands)
