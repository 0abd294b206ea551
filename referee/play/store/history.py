"""What the stored games say: each one's score and rounds, and one player's progress through them all."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from referee import __version__
from referee.errors import RefereeError
from referee.files.disk import MB, naming, read_bytes
from referee.files.versioned import Format
from referee.play.coaching.recap import recap_of
from referee.play.store.log import LOG_NAME, load_game, saved_games
from referee.play.store.roster import Member
from referee.play.viewing import may_tell, shown_scores
from referee.rules.mistakes import Topic
from referee.rules.names import name_key
from referee.rules.players import Animal, with_animals
from referee.rules.race import Lead, Result, finishes, lead_of
from referee.rules.round import Round

_GAMES_CACHED = 2000  # a summary takes a few kB
_GAMES_THAT_STEER = 2  # mistakes of earlier games no longer choose a child's exercises


@dataclass(frozen=True)
class RoundSummary:
    number: int
    winner: str | None = None
    seconds: float | None = None  # that the winner took
    lead: Lead | None = None
    is_void: bool = False
    has_table: bool = True


@dataclass(frozen=True)
class Summary:
    scores: Mapping[str, int]
    animals: Mapping[str, Animal | None]  # of all who took part
    ids: Mapping[str, str | None]
    winners: tuple[str, ...] | None  # None until the game is over
    thrown: int
    rounds: tuple[RoundSummary, ...]  # without one whose answer is still a secret
    box: str | None


@dataclass(frozen=True)
class _Cached:
    log: str  # the log's size and time, and the release that read it
    summary: Summary


@dataclass(frozen=True)
class Progress:
    tiles: tuple[int, ...]  # won in each game, oldest first
    wins: int
    best_s: float | None
    mistakes: tuple[Topic, ...]  # the latest


_CACHE = Format("referee-summary", 1, _Cached)


def read_summary(folder: Path) -> Summary:
    with naming(folder / LOG_NAME):
        stat = (folder / LOG_NAME).stat()
    return _summary(folder, f"{stat.st_size} {stat.st_mtime_ns} {__version__}")


def summary_of(folder: Path) -> Summary | None:
    """None for a log that cannot be read."""
    with suppress(RefereeError):
        return read_summary(folder)
    return None


def sum_up_all() -> None:
    """After an upgrade this takes seconds, so it is done before a page asks."""
    for folder in saved_games():
        summary_of(folder)


@lru_cache(maxsize=_GAMES_CACHED)
def _summary(folder: Path, log: str) -> Summary:
    """Playing hundreds of logs again takes seconds, so each one's summary is cached beside it."""
    path = folder / "summary.json"
    with suppress(RefereeError):
        if (cached := _CACHE.parse(read_bytes(path, MB), path)).log == log:
            return cached.summary
    summary = _summed_up(folder)
    with suppress(OSError):
        path.write_bytes(_CACHE.dump(_Cached(log, summary)))
    return summary


def _summed_up(folder: Path) -> Summary:
    game = (state := load_game(folder)).game
    scores, stages = shown_scores(game), [*(played.settings for played in game.rounds), game.settings]
    everyone = [player for settings in stages for player in with_animals(settings.players)]
    return Summary(
        scores,
        {player.name: player.animal for player in everyone},
        {player.name: player.id for player in everyone},
        tuple(game.leaders_at(scores)) if game.is_over_at(scores) else None,
        len(game.rounds),
        tuple(_round(played, played.number in state.tables) for played in game.rounds if may_tell(game, played)),
        game.settings.box,
    )


def _round(played: Round, has_table: bool) -> RoundSummary:
    race = finishes(played)
    seconds = next((finish.seconds for finish in race if finish.result == Result.WON), None)
    return RoundSummary(played.number, played.winner, seconds, lead_of(race), played.is_void, has_table)


def games_of(player: Member) -> list[tuple[Path, Summary, str]]:
    """Oldest first, each with the player's name in it. A game that knows no ids goes by the name of that time."""

    def is_them(folder: Path, name: str, player_id: str | None) -> bool:
        if player_id:
            return player_id == player.id
        return folder.name >= player.since and name_key(name) == name_key(player.name_at(folder.name))

    games = ((folder, summary_of(folder)) for folder in reversed(saved_games()))
    return [
        (folder, game, name)
        for folder, game in games
        if game
        for name, player_id in game.ids.items()
        if is_them(folder, name, player_id)
    ]


def progress_of(player: Member) -> Progress:
    games = [(folder, game, name) for folder, game, name in games_of(player) if game.rounds]
    won = [[one for one in game.rounds if one.winner == name] for _, game, name in games]
    return Progress(
        tuple(map(len, won)),
        sum(name in (game.winners or ()) for _, game, name in games),
        min((one.seconds for rounds in won for one in rounds if one.seconds), default=None),
        tuple(topic for folder, _, name in games[-_GAMES_THAT_STEER:] for topic in _mistakes(folder, name)),
    )


def _mistakes(folder: Path, name: str) -> list[Topic]:
    state = load_game(folder)
    missed = (one for one in state.game.rounds if name in one.standing.missed.values() and not one.is_void)
    recaps = filter(None, (recap_of(state, played.number) for played in missed))
    found = (mistake for recap in recaps for finish, _, mistake in recap.mistakes() if finish.player == name)
    return [mistake.topic for mistake in found if mistake.topic]
