"""What players tell the referee about pieces during a game: it holds for the round, and the box learns it."""

from __future__ import annotations

import weakref
from dataclasses import replace
from functools import partial

from flask import Blueprint, Response, abort

from referee.box.box import Box
from referee.imaging.pyramid import Pyramid
from referee.play.commands import Correct, UseBox
from referee.play.session import Session
from referee.rules.pieces import Face, Unknown
from referee.show.game_view import GameView, Mood
from referee.table.reading import Observation, Reading
from referee.tracking.dice import by_die
from referee.web import confirm
from referee.web.exchange import Explained, Json, choices, close_up, correction, given, home, meant

routes = Blueprint("corrections", __name__)


def running_session() -> Session:
    if (session := home().station.session) is None:
        raise Explained("no_game")
    return session


def _round_meant(session: Session) -> tuple[int, Reading]:
    number = given("round", int, session.view().round)
    if (reading := session.reading_of(number)) is None:
        raise Explained("no_round")
    return number, reading


def _as_thrown(session: Session, number: int, reading: Reading) -> Observation | None:
    """The piece that the request points to, in the picture that its round began with."""
    throw, seen = session.throw_of(number), meant(reading)
    if throw is None or seen is None or home().station.is_demo:
        return None
    place = next((i for i, other in enumerate(reading.ring) if other is seen), None)
    if place is None:
        seen = meant(throw.reading)
    else:
        seen = throw.reading.ring[place] if len(throw.reading.ring) == len(reading.ring) else None
    return seen if seen and seen.found else None


@routes.post("/play/choices")
def what_else() -> Json:
    session = running_session()
    number, reading = _round_meant(session)
    box, throw, seen = session.setup.box, session.throw_of(number), _as_thrown(session, number, reading)
    answer: Json = {"choices": confirm.offered(choices(box, reading), throw.picture if throw else None, seen, box)}
    if throw and seen:
        index = next(i for i, other in enumerate(throw.reading.ring + throw.reading.dice) if other is seen)
        answer["picture"] = f"/api/play/piece/{number}/{index}?thrown={throw.rested_at}"  # browsers keep it
    return answer


@routes.get("/play/piece/<int:number>/<int:index>")
def piece_picture(number: int, index: int) -> Response:
    throw = running_session().throw_of(number)
    if throw is None or index >= len(pieces := throw.reading.ring + throw.reading.dice):
        abort(404)
    return close_up(Pyramid(throw.picture), pieces[index].outline)


def correct(session: Session) -> None:
    number, reading = _round_meant(session)
    label, point = correction(session.setup.box, reading)
    throw, seen = session.throw_of(number), _as_thrown(session, number, reading)
    session.apply(Correct(number, label, None if point is None else reading.place_at(point, 2.0)))
    if throw and seen and given("remember", bool, False):
        session.apply(UseBox(confirm.learn(throw.picture, [(seen, label)], session.setup.box)[0]))


def doubts(session: Session, view: GameView) -> Json | None:
    """During a round, those of its own pieces that are still unread; otherwise those of the table as it lies."""
    throw, now = session.throw_of(view.round), session.reading_of(view.round)
    then = partial(_answered, weakref.ref(session))  # an unanswered question must not keep an ended game's frames
    if throw and now and (view.mood in (Mood.SEARCH, Mood.UNSURE, Mood.WRONG) or any(p.may_call for p in view.players)):
        is_same_ring = len(now.ring) == len(throw.reading.ring)
        ring = zip(throw.reading.ring, now.ring, strict=True) if is_same_ring else ()
        read = set(by_die([seen for seen in now.dice if isinstance(seen.piece, Face)]))
        unread = replace(
            throw.reading,
            ring=tuple(seen for seen, since in ring if isinstance(since.piece, Unknown)),
            dice=tuple(s for s in throw.reading.dice if s.guesses and getattr(s.guesses[0], "die", "") not in read),
        )
        topic = f"round {view.round} at {throw.rested_at}"
        return confirm.ask(topic, throw.picture, unread, session.setup.box, partial(then, view.round, throw.reading))
    if (table := session.clear_table) is None:
        return None
    return confirm.ask(f"game {id(session)}", table.picture, table.reading, session.setup.box, partial(then, 0, None))


def _answered(
    game: weakref.ref[Session], number: int, thrown: Reading | None, answers: confirm.Answers, box: Box
) -> None:
    if (session := game()) is None:
        return
    now = session.reading_of(number)
    is_same_ring = thrown and now and len(thrown.ring) == len(now.ring)
    places = {id(seen): i for i, seen in enumerate(thrown.ring)} if thrown and is_same_ring else {}
    named = [(label, places.get(id(seen))) for seen, label in answers if now]
    session.apply(
        UseBox(box), *(Correct(number, label, i) for label, i in named if isinstance(label, Face) or i is not None)
    )
