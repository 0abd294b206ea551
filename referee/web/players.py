"""Routes for the roster: who plays in this family, with which animal and chances, and how they are getting on."""

from __future__ import annotations

from collections import Counter
from contextlib import suppress
from dataclasses import replace

from flask import Blueprint

from referee.errors import RefereeError
from referee.play.session import Session
from referee.play.store import album, roster
from referee.play.store.history import games_of, progress_of
from referee.play.store.roster import Member
from referee.rules.moves import Join, Leave, Rename
from referee.rules.names import clean_name, name_key
from referee.rules.players import MOST_PLAYERS, Animal, Player, checked, with_animals
from referee.rules.practice import LESSON
from referee.rules.words import keyword
from referee.show.game_view import GameView, PlayerView
from referee.show.wording import LANGUAGES, Wording
from referee.web.exchange import Explained, Json, explained, given, home, say

routes = Blueprint("players", __name__)
_GAMES_CHARTED = 10


def _session() -> Session | None:
    return None if home().station.is_demo else home().station.session


def _running_since() -> str | None:
    session = _session()
    return session.log.folder.name if session and session.log else None


def _remembered(player: Player) -> Player:
    """Whoever plays under a name of their own is on the roster next week. A roster in trouble stops no game."""
    numbered = {Wording(code)("player", number=n + 1) for code in LANGUAGES for n in range(MOST_PLAYERS)}
    with suppress(RefereeError):
        known = roster.find(player.name) if player.name in numbered else roster.enrol(player.name, _running_since())
        if known:
            return replace(roster.as_player(known, player.hour), name=player.name)
    return player


def given_players() -> list[Player]:
    """Of a request that starts a game. Each has a seat or none, and an `id` or a `name`."""
    entries = given("players", list)
    if not all(isinstance(entry, dict) and isinstance(entry.get("hour"), int | float | None) for entry in entries):
        raise Explained("bad_players")
    with explained("bad_players"):
        players = [Player(_name_in(entry), entry.get("hour")) for entry in entries]
        return checked(players) if players else []


def _name_in(entry: Json) -> str:
    if "id" in entry and (one := roster.with_id(entry["id"])):
        return one.name
    if entry.get("id") or not isinstance(entry.get("name"), str):
        raise RefereeError("one of them is not among the players", de="jemand gehört nicht mehr zu den Spielern")
    return clean_name(entry["name"])


def seated(players: list[Player]) -> tuple[Player, ...]:
    """With the ids, animals and chances that the roster has for them."""
    return with_animals([_remembered(player) for player in players])


def joining(view: GameView) -> Player:
    """Someone who is playing already keeps their seat unless another is given."""
    name = clean_name(given("player", str))
    playing = next((player for player in view.players if name_key(player.name) == name_key(name)), None)
    hour = given("hour", int, 0) or (playing.hour if playing else None)
    return _remembered(Player(playing.name if playing else name, hour))


def follow_renaming(session: Session) -> None:
    """For a game that has been resumed."""
    for player in session.view().players:
        with suppress(RefereeError):
            if one := roster.with_id(player.id):
                session.apply(Rename(player.name, one.name))


def _playing(one: Member) -> tuple[Session, PlayerView] | None:
    if session := _session():
        for player in session.view().players:
            if player.id == one.id or (player.id is None and name_key(player.name) == name_key(one.name)):
                return session, player
    return None


def _card(one: Member) -> Json:
    keys = ("id", "name", "animal", "head_start_s", "second_try", "stars", "best_s")
    return {key: getattr(one, key) for key in keys}


@routes.get("/players")
def everyone() -> Json:
    return {"players": [_card(one) for one in roster.members()], "animals": list(Animal)}


@routes.post("/players/save")
def save() -> Json:
    """With an `id`, it changes what is given, in a running game too. Without one it adds a player."""
    animal = Animal(keyword(word, Animal, "animal")) if (word := given("animal", str, "")) else None
    if not (member_id := given("id", str, "")):
        name = given("name", str, say()(f"animal.{animal}") if animal else "")
        before = roster.add(name, animal, _running_since())
    elif found := roster.with_id(member_id):
        before = found
    else:
        raise RefereeError("that player has been deleted", de="dieser Spieler wurde gelöscht")

    def changed(one: Member) -> Member:
        return replace(
            one,
            name=clean_name(given("name", str, one.name)),
            animal=animal or one.animal,
            head_start_s=int(given("head_start_s", int, one.head_start_s)),
            second_try=given("second_try", bool, one.second_try),
        )

    after = roster.change(before.name, changed)
    if after != before and (playing := _playing(before)):
        session, player = playing
        session.apply(Rename(player.name, after.name))
        if renamed := _playing(after):
            session.apply(Join(replace(roster.as_player(after, player.hour), name=renamed[1].name)))
    return _card(after)


@routes.post("/players/delete")
def delete() -> Json:
    """With the pictures of every game that was played under their name. They leave a running game, or it stops."""
    if one := roster.find(given("name", str)):
        if playing := _playing(one):
            with suppress(RefereeError):  # too few would be left
                playing[0].apply(Leave(playing[1].name))
            if _playing(one):
                home().station.end_game()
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
