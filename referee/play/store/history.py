"""What the stored games say: each one's score and rounds, and one player's progress through them all."""

from __future__ import annotations

from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from referee.errors import RefereeError
from referee.judging.state import GameState
from referee.play.coaching.recap import recap_of
from referee.play.store.log import LOG_NAME, load_game, saved_games
from referee.play.store.roster import Member
from referee.play.viewing import may_tell, shown_scores
from referee.rules.mistakes import Topic
from referee.rules.players import Animal, with_animals
from referee.rules.race import Lead, Result, finishes, lead_of
from referee.rules.round import Round

_GAMES_CACHED = 2000  # a summary takes a few kB
_GAMES_THAT_STEER = 2  # mistakes of earlier games no longer choose a child's exercises


@dataclass(frozen=True)
class RoundSummary:
    number: int
    winner: str | None
    seconds: float | None  # that the winner took
    lead: Lead | None
    mistakes: tuple[tuple[str | None, Topic], ...]
    is_void: bool
    has_table: bool


@dataclass(frozen=True)
class Summary:
    scores: dict[str, int]
    animals: dict[str, Animal | None]  # of all who took part
    winners: tuple[str, ...] | None  # None until the game is over
    thrown: int
    rounds: tuple[RoundSummary, ...]  # without one whose answer is still a secret


@dataclass(frozen=True)
class Progress:
    tiles: tuple[int, ...]  # won in each game, oldest first
    wins: int
    best_s: float | None
    mistakes: tuple[Topic, ...]  # the latest


def summary_of(folder: Path) -> Summary | None:
    """None for a log that cannot be read."""
    try:
        return _summary(folder, (folder / LOG_NAME).stat().st_size)
    except (RefereeError, OSError):
        return None


@lru_cache(maxsize=_GAMES_CACHED)
def _summary(folder: Path, size: int) -> Summary:
    """A log only grows, so its size tells whether it has changed."""
    game = (state := load_game(folder)).game
    scores, everyone = shown_scores(game), [*(played.settings for played in game.rounds), game.settings]
    return Summary(
        scores,
        {player.name: player.animal for settings in everyone for player in with_animals(settings.players)},
        tuple(game.leaders_at(scores)) if game.is_over_at(scores) else None,
        len(game.rounds),
        tuple(_round(state, played) for played in game.rounds if may_tell(game, played)),
    )


def _round(state: GameState, played: Round) -> RoundSummary:
    race = finishes(played)
    recap = recap_of(state, played.number) if played.standing.missed and not played.is_void else None
    return RoundSummary(
        played.number,
        played.winner,
        next((finish.seconds for finish in race if finish.result == Result.WON), None),
        lead_of(race),
        tuple((finish.player, mistake.topic) for finish, _, mistake in recap.mistakes()) if recap else (),
        played.is_void,
        played.number in state.tables,
    )


def games_of(player: Member) -> list[tuple[Path, Summary, str]]:
    """Oldest first, each with the name as it was spelt there."""
    games = ((folder, summary_of(folder)) for folder in reversed(saved_games()) if folder.name >= player.since)
    return [
        (folder, game, name)
        for folder, game in games
        if game
        for name in game.animals
        if name.casefold() == player.name.casefold()
    ]


def progress_of(player: Member) -> Progress:
    games = [(game, name) for _, game, name in games_of(player) if game.rounds]
    won = [[one for one in game.rounds if one.winner == name] for game, name in games]
    latest = [(one, name) for game, name in games[-_GAMES_THAT_STEER:] for one in game.rounds]
    return Progress(
        tuple(map(len, won)),
        sum(name in (game.winners or ()) for game, name in games),
        min((one.seconds for rounds in won for one in rounds if one.seconds), default=None),
        tuple(topic for one, name in latest for who, topic in one.mistakes if who == name),
    )
