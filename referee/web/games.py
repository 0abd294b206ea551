"""Routes for earlier games: their scores, and their rounds' freeze frames."""

from __future__ import annotations

from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from flask import Blueprint, Response, abort, send_file

from referee.errors import RefereeError
from referee.play.log import LOG_NAME, load_game, round_picture, saved_games
from referee.play.viewing import shown_round, shown_scores, shows_answer
from referee.web.exchange import Explained, Json, home

routes = Blueprint("games", __name__)
_MOST_PICTURED = 5  # games
_MOST_LISTED = 50


@dataclass(frozen=True)
class _Summary:
    scores: dict[str, int]
    rounds: int
    is_over: bool
    is_secret: bool  # the last round's answer


def _summary(folder: Path) -> _Summary | None:
    return _summary_of(folder, (folder / LOG_NAME).stat().st_size)


@lru_cache(maxsize=2 * _MOST_LISTED)
def _summary_of(folder: Path, size: int) -> _Summary | None:
    """A log only grows, so its size tells whether it has changed."""
    try:
        game = load_game(folder).game
    except RefereeError:
        return None
    current, scores = shown_round(game), shown_scores(game)
    return _Summary(
        scores, len(game.rounds), game.is_over_at(scores), bool(current and not shows_answer(game, current))
    )


def can_resume() -> bool:
    return any((summary := _summary(folder)) and not summary.is_over for folder in saved_games()[:1])


def folder_of(name: str) -> Path:
    """The game of that name, or with no name the latest."""
    folder = next((folder for folder in saved_games() if name in ("", folder.name)), None)
    if folder is None:
        raise Explained("no_game")
    return folder


@routes.get("/games")
def unfinished() -> Json:
    session = home().station.session
    running = session.log.folder if session and session.log else None
    summaries = {folder.name: _summary(folder) for folder in saved_games()[:_MOST_LISTED] if folder != running}
    return {
        "games": [
            {"id": name, "rounds": game.rounds, "players": [{"name": n, "score": s} for n, s in game.scores.items()]}
            for name, game in summaries.items()
            if game and not game.is_over
        ]
    }


def _pictured(folder: Path) -> list[int]:
    """Newest first, without a round whose answer is still a secret."""
    summary = _summary(folder)
    last = summary.rounds - summary.is_secret if summary else 0
    return [number for number in range(last, 0, -1) if round_picture(folder, number).exists()]


@routes.get("/rounds")
def rounds() -> Json:
    past = {folder.name: _pictured(folder) for folder in saved_games()[:_MOST_PICTURED]}
    return {"games": [{"id": game, "rounds": numbers} for game, numbers in past.items() if numbers]}


@routes.get("/rounds/<game>/<int:number>")
def picture(game: str, number: int) -> Response:
    for folder in saved_games():
        if folder.name == game and number in _pictured(folder):
            return send_file(round_picture(folder, number).resolve())
    abort(404)
