"""From the game to what the players may be shown. This is the one place that keeps spoilers back."""

from __future__ import annotations

from dataclasses import replace

from referee.play.state import GameState
from referee.rules.game import Game, Step, leaders
from referee.rules.moves import Adjust, Attempt, Choice, Claim, Correction, How, Reveal, Void
from referee.rules.pieces import Face, Unknown
from referee.rules.round import Round
from referee.show.game_view import GameView, Marks, Mood, PlayerView, Question, StepView
from referee.show.wording import Wording
from referee.table.ruling import Ruling, faces_of
from referee.vision.form import Form

_DOUBTS_OF_THE_TRAIL = ("place", "gap", "switch_colour")  # naming them would tell where it runs
_Banner = tuple[Mood, str, list[str]]


def shown_round(game: Game) -> Round | None:
    return game.round if game.round and not (game.round.is_void or game.round.is_past) else None


def shows_answer(game: Game, current: Round) -> bool:
    reveal = game.settings.reveal
    return current.is_shown or reveal == Reveal.ALWAYS or (reveal == Reveal.DECIDED and not current.is_open)


def secret_round(game: Game) -> Round | None:
    """The round whose very slaps are not told, because the players check them first."""
    current = shown_round(game)
    is_secret = current and game.settings.reveal == Reveal.KEY and not (current.is_shown or game.is_ended)
    return current if is_secret else None


def shown_scores(game: Game) -> dict[str, int]:
    secret = secret_round(game)
    return {name: max(0, score - bool(secret and secret.winner == name)) for name, score in game.scores.items()}


def view_of(state: GameState, ruling: Ruling | None, say: Wording) -> GameView:
    """`ruling` is the last round's, if it has a table; its verdict is replaced by the logged one."""
    game = state.game
    current = shown_round(game) if ruling else None
    scores, secret = shown_scores(game), secret_round(game)
    is_shown = bool(current and shows_answer(game, current))
    asked = next(((step, claim) for step, claim in game.questions if not secret or claim.round != secret.number), None)
    question = asked and _question(game, *asked, say)
    mood, headline, lines = _round_banner(game, current, question, say) if current else _wait_banner(game, say)
    winners = tuple(leaders(scores)) if game.is_over_at(scores) else None
    if winners is not None:
        key = "over" if not winners else "wins" if len(winners) == 1 else "win_together"
        mood, headline, lines = Mood.OVER, say(key, name=" & ".join(winners)), []
    out = current.out if current and not secret else []
    waiting = {attempt.player for attempt in current.standing.waiting} if current and not secret else set()
    may_call = bool(current and winners is None and (current.is_open or not is_shown))
    players = tuple(
        PlayerView(
            p.name,
            p.hour,
            scores[p.name],
            p.name in out,
            p.name == game.thrower,
            may_call and p.name not in out,
            p.name in waiting,
        )
        for p in game.settings.players
    )
    return GameView(
        language=say.language,
        mood=mood,
        headline=headline,
        lines=tuple(lines),
        notices=(say("undone", what=_words(state.just_undone, say)),) if state.just_undone else (),
        round=len(game.rounds),
        dice=_dice(current, ruling) if current and ruling else None,
        players=players,
        stack=game.stack_at(scores),
        question=question,
        undo=_step_view(game.to_undo, say),
        redo=_step_view(game.to_redo, say),
        is_hidden=bool(current) and not is_shown,
        can_void=bool(game.round and not game.round.is_void),
        winners=winners,
        marks=_marks(current, ruling, is_shown) if current and ruling else Marks(),
    )


def _wait_banner(game: Game, say: Wording) -> _Banner:
    return Mood.WAIT, say("throw", name=game.thrower) if game.thrower else say("throw_anyone"), []


def _round_banner(game: Game, current: Round, question: Question | None, say: Wording) -> _Banner:
    is_shown, standing = shows_answer(game, current), current.standing
    mood, headline, lines = _verdict_banner(current, is_shown, say)
    if secret_round(game):
        return mood, headline, lines + [say("check_first")] * bool(standing.heard or standing.waiting)
    if question and question.round == current.number:
        return Mood.ASK, question.headline, [question.prompt]
    if not current.is_open:
        lines.append(
            say("scores", name=current.winner) if current.winner else say("right" if current.is_caught else "nobody")
        )
        return mood, headline, lines + ([say("throw", name=game.thrower)] if game.thrower else [])
    if current.out or any(claim.correct is False for claim in list(standing.heard.values())[-1:]):
        lines += [say("is_out", name=name) for name in current.out] or [say("wrong_slap")] * is_shown
        mood, headline = (mood, headline) if is_shown else (Mood.WRONG, say("wrong"))
    lines += [
        say(f"waits.{attempt.how}", name=attempt.player or say("someone"))
        for attempt in standing.waiting
        if not attempt.is_glancing
    ]
    return mood, headline, list(dict.fromkeys(lines))


def _verdict_banner(current: Round, is_shown: bool, say: Wording) -> _Banner:
    verdict = current.answer.verdict
    if is_shown:
        return Mood(verdict.status), say.headline(verdict), [say.doubt(verdict.doubt)] if verdict.doubt else []
    if verdict.doubt and verdict.doubt.cause not in _DOUBTS_OF_THE_TRAIL:
        return Mood.UNSURE, say("unsure"), [say.doubt(verdict.doubt)]
    return Mood.SEARCH, say("search"), []


def _marks(current: Round, ruling: Ruling, is_shown: bool) -> Marks:
    """While the answer is hidden, all unread places are marked alike, whether or not the trail depends on them."""
    if is_shown:
        return Marks(
            answer=replace(ruling, verdict=current.answer.verdict, roll=current.answer.roll), doubts=ruling.marks
        )
    unread = (seen for seen in ruling.reading.ring if isinstance(seen.piece, Unknown))
    return Marks(doubts=(*unread, *(seen for seen in ruling.marks if seen.form == Form.DIE)))


def _dice(current: Round, ruling: Ruling) -> tuple[Face, ...]:
    if roll := current.answer.roll:
        return tuple(faces_of(roll))
    return tuple({seen.piece.die: seen.piece for seen in ruling.reading.dice if isinstance(seen.piece, Face)}.values())


def _question(game: Game, step: int, claim: Claim, say: Wording) -> Question:
    played = game.rounds[claim.round - 1]
    attempt = played.attempts[step]
    prompt = "who_won" if claim.correct else "was_it_right" if claim.correct is None else "who_missed"
    if claim.how == How.TAKEN:
        headline, prompt = "taken", "who_won"
    elif isinstance(attempt, Attempt) and claim.correct is None and len(attempt.places) < 2:
        headline, prompt = "unruled", "who_if_any"
    elif isinstance(attempt, Attempt) and attempt.after_gap and claim.player is None:
        headline = "blinked"
    elif claim.correct is None or game.settings.has_seats:
        headline = "too_close"
    else:
        headline = "right" if claim.correct else "wrong"
    candidates = tuple(name for name in played.players if name not in played.out and claim.player in (None, name))
    return Question(claim.round, step, say(headline), say(prompt), candidates, claim.player, claim.correct)


def _step_view(step: Step | None, say: Wording) -> StepView | None:
    return StepView(step.number, _words(step, say)) if step else None


def _words(step: Step, say: Wording) -> str:
    """What a move was, and not whether it was right."""
    match move := step.move:
        case Attempt() | Claim():
            return say(f"step_was.{move.how}", name=move.player or say("someone_of"), round=move.round)
        case Choice():
            return say("step_was.choice", round=move.round)
        case Correction():
            return say("step_was.correction", piece=say.piece(move.piece), round=move.round)
        case Void():
            return say("step_was.void", round=move.round)
        case Adjust():
            return say("step_was.plus" if move.by > 0 else "step_was.minus", name=move.player)
    return say("step_was.end")
