"""Routes for the roster: who plays in this family, with which animal and chances, and how they are getting on."""

from __future__ import annotations

from collections import Counter
from contextlib import suppress
from dataclasses import replace

from flask import Blueprint

from referee.errors import RefereeError
from referee.play.store import album, roster
from referee.play.store.history import games_of, progress_of
from referee.play.store.roster import Member
from referee.rules.players import MOST_PLAYERS, Animal, Player
from referee.rules.practice import LESSON
from referee.rules.words import keyword
from referee.show.game_view import GameView
from referee.show.wording import LANGUAGES, Wording
from referee.web import board
from referee.web.exchange import Json, given, home

routes = Blueprint("players", __name__)
_GAMES_CHARTED = 10


def _enrolled(name: str) -> Member:
    session = home().station.session
    return roster.enrol(name, session.log.folder.name if session and session.log else None)


def remembered(player: Player) -> Player:
    """Whoever plays under a name of their own is on the roster next week. A roster in trouble stops no game."""
    numbered = {Wording(code)("player", number=n + 1) for code in LANGUAGES for n in range(MOST_PLAYERS)}
    with suppress(RefereeError):
        if player.name not in numbered:
            _enrolled(player.name)
        return roster.as_known(player)
    return player


def joining(view: GameView) -> Player:
    """Someone who is playing already keeps their seat unless another is given."""
    name = given("player", str).strip()
    playing = next((player for player in view.players if player.name.casefold() == name.casefold()), None)
    hour = given("hour", int, 0) or (playing.hour if playing else None)
    return remembered(Player(playing.name if playing else name, hour))


def _card(one: Member) -> Json:
    return {key: getattr(one, key) for key in ("name", "animal", "head_start_s", "second_try", "stars", "best_s")}


@routes.get("/players")
def everyone() -> Json:
    return {"players": [_card(one) for one in roster.members()], "animals": list(Animal)}


@routes.post("/players/save")
def save() -> Json:
    """Adds the player if need be, and changes what is given."""

    def changed(one: Member) -> Member:
        return replace(
            one,
            animal=Animal(keyword(given("animal", str, one.animal), Animal, "animal")),
            head_start_s=int(given("head_start_s", int, one.head_start_s)),
            second_try=given("second_try", bool, one.second_try),
        )

    return _card(roster.change(_enrolled(given("name", str).strip()).name, changed))


@routes.post("/players/delete")
def delete() -> Json:
    """With the pictures of every game that was played under their name."""
    if one := roster.find(given("name", str)):
        album.delete(album.pictures(folder for folder, _, _ in games_of(replace(one, since=""))))
        roster.remove(one.name)
    return everyone()


@routes.post("/players/progress")
def progress() -> Json:
    one = roster.member(given("name", str))
    played = progress_of(one)
    mistakes = Counter([*filter(None, one.recent), *played.mistakes])
    return _card(one) | {
        "games": len(played.tiles),
        "caught": sum(played.tiles),
        "wins": played.wins,
        "table_best_s": played.best_s,
        "tiles": played.tiles[-_GAMES_CHARTED:],
        "lesson": [{"topic": topic, "learnt": topic in one.learnt} for topic in LESSON],
        "to_practise": [topic for topic, _ in mistakes.most_common(2)],
    }


@routes.get("/players/houses")
def houses() -> Json:
    """Those of the table that is being set up, so that a keyboard can turn them."""
    grader = home().station.grader
    graded = grader.graded if grader else None
    places = board.tappable(home().shelf.box(), graded[0].reading if graded else None)
    return {"houses": [place for place in places if place["kind"] == "house"]}
