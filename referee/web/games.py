"""Routes for earlier games: their scores, their rounds explained and replayed, and the pictures kept of them."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from pathlib import Path

from flask import Blueprint, Response, abort, send_file

from referee.box.box import Box
from referee.errors import RefereeError
from referee.files.disk import MB
from referee.judging.state import GameState
from referee.play.coaching.recap import Recap, recap_of
from referee.play.store import album, played_boxes
from referee.play.store.history import Summary, read_summary, summary_of
from referee.play.store.log import (
    delete_game,
    game_folders,
    latest_game,
    load_game,
    round_photo,
    round_picture,
    saved_games,
)
from referee.rules.race import Finish, lead_of
from referee.show.walk import lead_words, seconds_words, told, walk
from referee.show.zoom import zoom_on
from referee.table.ruling import faces_of
from referee.web import board
from referee.web.exchange import Explained, Json, given, home, say
from referee.web.shelf import KIT

routes = Blueprint("games", __name__)
_MOST_UNFINISHED = 3
_NOW = "now"  # in place of a game's name: the running one, which as a demo has no folder


def can_resume() -> bool:
    return any((summary := summary_of(folder)) and summary.winners is None for folder in saved_games()[:1])


def folder_of(name: str) -> Path:
    """The game of that name, or with no name the latest."""
    folder = next((one for one in game_folders() if one.name == name), None) if name else latest_game()
    if folder is None:
        raise Explained("no_game")
    return folder


def box_of_game(state: GameState) -> Box:
    shelf, boxes = home().shelf, []
    for box_id in dict.fromkeys([shelf.chosen, *shelf.names, KIT]):
        with suppress(RefereeError):  # it is still being taught, or damaged
            boxes.append(shelf.box(box_id))
    return played_boxes.box_of(state, boxes or [Box(())])


def _running() -> Path | None:
    session = home().station.session
    return session.log.folder if session and session.log else None


def _players(game: Summary) -> list[Json]:
    return [{"name": name, "score": score, "animal": game.animals[name]} for name, score in game.scores.items()]


@routes.get("/games")
def unfinished() -> Json:
    """The latest few. All others are resumed from the list of past games."""
    games = ((folder, summary_of(folder)) for folder in saved_games() if folder != _running())
    listed = (
        {"id": folder.name, "rounds": game.thrown, "players": _players(game)}
        for folder, game in games
        if game and game.winners is None
    )
    return {"games": list(islice(listed, _MOST_UNFINISHED))}


@routes.get("/rounds")
def past_games() -> Json:
    """Every game, newest first."""
    return {"games": [_listed(folder) for folder in game_folders()]}


def _listed(folder: Path) -> Json:
    entry: Json = {"id": folder.name, "is_running": folder == _running(), "players": [], "rounds": []}
    try:
        game = read_summary(folder)
    except RefereeError as error:
        return entry | {"trouble": error.worded(say().language)}
    numbers = [one.number for one in reversed(game.rounds)]
    return entry | {"players": _players(game), "rounds": numbers, "is_over": game.winners is not None}


@routes.get("/rounds/<game>")
def rounds(game: str) -> Json:
    """Newest first, without a round whose answer is still a secret."""
    folder = folder_of(game)
    return {"told": list(_rounds_told(folder, read_summary(folder)))}


def _rounds_told(folder: Path, game: Summary) -> Iterator[Json]:
    for one in reversed(game.rounds):
        yield {
            "number": one.number,
            "winner": one.winner and {"name": one.winner, "animal": game.animals.get(one.winner)},
            "lead": one.lead and lead_words(one.lead, say()),
            "is_void": one.is_void,
            "has_table": one.has_table,
            "has_picture": round_picture(folder, one.number).exists(),
        }


def _told_folder(game: str, number: int) -> Path:
    for folder in game_folders():
        if folder.name == game and (summary := summary_of(folder)) and any(r.number == number for r in summary.rounds):
            return folder
    abort(404)


@routes.get("/rounds/<game>/<int:number>")
def picture(game: str, number: int) -> Response:
    return _file(round_picture(_told_folder(game, number), number))


@routes.get("/rounds/<game>/<int:number>/photo")
def photo(game: str, number: int) -> Response:
    return _file(round_photo(_told_folder(game, number), number))


def _file(path: Path) -> Response:
    return send_file(path.resolve()) if path.exists() else abort(404)


@routes.get("/rounds/<game>/<int:number>/film/<int(signed=True):time_ms>")
def film_frame(game: str, number: int, time_ms: int) -> Response:
    content = album.film_frame(_told_folder(game, number), number, time_ms)
    return Response(content, mimetype="image/jpeg") if content else abort(404)


def _recap(game: str, number: int) -> tuple[Recap, Box]:
    if game == _NOW:
        session = home().station.session or abort(404)
        return session.recap(number) or abort(404), session.setup.box
    state = load_game(_told_folder(game, number))
    return recap_of(state, number) or abort(404), box_of_game(state)


@routes.get("/rounds/<game>/<int:number>/walk")
def explained(game: str, number: int) -> Json:
    recap, box = _recap(game, number)
    roll, verdict = recap.answer.roll, recap.answer.verdict
    if roll is None or verdict.status == "unsure":
        raise RefereeError("I could not rule on that round", de="über diese Runde konnte ich nicht urteilen")
    beats = walk(recap.ring, roll, verdict, say())
    for finish, place, mistake in recap.mistakes():
        beat = told(mistake, recap.ring, roll, place, say())
        words = say()(f"tried.{finish.attempt.how}", name=finish.player, why=beat.words)
        beats.append(replace(beat, words=words, player=finish.player))
    return {
        "board": board.laid_out(box, recap.ring, recap.reading),
        "dice": [board.piece(box, face) for face in faces_of(roll)],
        "beats": board.told(box, beats),
        "animals": _animals(recap),
    }


def _animals(recap: Recap) -> list[Json]:
    return [{"name": player.name, "animal": player.animal} for player in recap.players]


@routes.get("/rounds/<game>/<int:number>/race")
def race(game: str, number: int) -> Json:
    (recap, box), folder = _recap(game, number), _told_folder(game, number)
    lead = lead_of(recap.race)
    return {
        "finishes": [_finish(recap, box, finish) for finish in recap.race],
        "lead": lead and lead_words(lead, say()),
        "is_void": recap.is_void,
        "winner": recap.winner,
        "has_trail": bool(recap.answer.roll) and recap.answer.verdict.status != "unsure",
        "in_force": list(_in_force(recap)),
        "animals": _animals(recap),
        "frames": list(album.film_frames(folder, number)),
        "has_photo": round_photo(folder, number).exists(),
        "size": recap.reading.size_wh,
        "zoom": zoom_on(recap.reading),
    }


def _finish(recap: Recap, box: Box, finish: Finish) -> Json:
    attempt, places = finish.attempt, board.tappable(box, recap.reading)
    return {
        "player": finish.player,
        "result": finish.result,
        "seconds": seconds_words(finish.seconds, say()),
        "time_ms": round(1000 * attempt.t),
        "tile": places[attempt.places[0]] if attempt.places else None,
    }


def _in_force(recap: Recap) -> Iterator[str]:
    """All that was not by the printed rules."""
    words, settings = say(), recap.settings
    if settings.chase_s:
        yield words("force.together", seconds=settings.chase_s)
    for player in settings.players:
        if player.head_start_s:
            yield words("force.head_start", name=player.name, seconds=player.head_start_s)
        if player.second_try:
            yield words("force.second_try", name=player.name)
    if recap.hints:
        yield words("force.hints", count=recap.hints)


@routes.post("/games/delete")
def delete() -> Json:
    if (folder := folder_of(given("game", str) or _NOW)) == _running():
        raise Explained("game_running")
    delete_game(folder)
    games = [summary_of(other) for other in saved_games()]
    if None not in games:  # a log that cannot be read may need any of the boxes
        session = home().station.session
        playing = played_boxes.key_of(session.setup.box) if session else None
        played_boxes.keep_only([playing, *(game.box for game in games if game)])
    return {}


@routes.get("/album")
def kept() -> Json:
    used_mb = round(sum(album.pictures().values()) / MB, 1)
    return {"keep": album.is_kept(), "used_mb": used_mb, "most_mb": album.MOST_BYTES // MB}


@routes.post("/album/keep")
def keep() -> Json:
    album.set_kept(given("keep", bool))
    return kept()


@routes.post("/album/delete")
def delete_pictures() -> Json:
    """Of one game, or of all."""
    name = given("game", str, "")
    album.delete(album.pictures([folder_of(name)] if name else None))
    return kept()
