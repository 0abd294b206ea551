"""From the game to what the players may be shown. This is the one place that keeps spoilers back."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import replace

import numpy as np

from referee.judging.state import GameState
from referee.play.coaching.pace import Countdown, next_hint
from referee.rules.game import Game, Step
from referee.rules.moves import (
    Adjust,
    Attempt,
    Choice,
    Claim,
    Correction,
    Escaped,
    Hint,
    How,
    Join,
    Leave,
    Reveal,
    Turned,
    Void,
)
from referee.rules.pieces import Face, House, Thief, Tile, Unknown, opposite
from referee.rules.players import Player, with_animals
from referee.rules.race import Result, finishes
from referee.rules.round import Round
from referee.show.game_view import Chase, GameView, HintMarks, Marks, Mood, PlayerView, Question, StepView
from referee.show.walk import roll_words, seconds_words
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


def may_tell(game: Game, played: Round) -> bool:
    """Whether its trail, its slaps and its pictures may be looked at."""
    return played is not shown_round(game) or shows_answer(game, played)


def secret_round(game: Game) -> Round | None:
    """The round whose very slaps are not told, because the players check them first."""
    current = shown_round(game)
    is_secret = current and game.settings.reveal == Reveal.KEY and not (current.is_shown or game.is_ended)
    return current if is_secret else None


def shown_scores(game: Game) -> dict[str, int]:
    secret = secret_round(game)
    return {name: max(0, score - bool(secret and secret.winner == name)) for name, score in game.scores.items()}


def view_of(
    state: GameState, ruling: Ruling | None, countdown: Countdown, bare: Collection[int], say: Wording
) -> GameView:
    """`ruling` is the last round's, if it has a table; its verdict is replaced by the logged one.

    `bare` are the places of its ring that are empty now.
    """
    game = state.game
    current = shown_round(game) if ruling else None
    scores, secret = shown_scores(game), secret_round(game)
    is_shown = bool(current and shows_answer(game, current))
    asked = next(((step, claim) for step, claim in game.questions if not secret or claim.round != secret.number), None)
    question = asked and _question(game, *asked, say)
    mood, headline, lines = (
        _round_banner(game, current, question, countdown, bare, say) if current else _wait_banner(game, say)
    )
    winners = tuple(game.leaders_at(scores)) if game.is_over_at(scores) else None
    if winners is not None:
        mood, headline, lines = Mood.OVER, _ending(game, winners, say), []
    may_call = bool(current and winners is None and (current.is_open or not is_shown))
    told = None if secret or winners is not None else current
    players = tuple(
        _player(player, game, scores[player.name], told, may_call, countdown)
        for player in with_animals(game.settings.players)
    )
    roll, thief = (current.answer.roll, current.answer.verdict.thief) if current else (None, None)
    advice = current and (doubt := current.answer.verdict.doubt) and say.doubt(doubt)
    is_on = bool(current and current.is_open and winners is None)
    undone = (say("undone", what=_words(state.just_undone, say)),) if state.just_undone else ()
    return GameView(
        language=say.language,
        mood=mood,
        headline=headline,
        lines=tuple(lines),
        notices=undone,
        alerts=undone,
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
        speech=" ".join([headline, *(line for line in lines if line != advice)]),
        roll_speech=roll_words(roll, say) if roll else "",
        caught=_caught(ruling, thief) if is_shown else None,
        hint=current.hint if current and is_on else Hint.NONE,
        can_hint=bool(current and is_on and not is_shown and next_hint(current)),
        can_explain=bool(current and is_shown and roll and current.answer.verdict.status != "unsure"),
        checks_first=secret is not None,
        chase=_chase(game, countdown),
        marks=_marks(current, ruling, is_shown) if current and ruling else Marks(),
    )


def _player(
    player: Player, game: Game, score: int, told: Round | None, may_call: bool, countdown: Countdown
) -> PlayerView:
    """`told` is the round whose slaps may be seen."""
    name, wait_s = player.name, dict(countdown.waits_s).get(player.name, 0)
    is_out = bool(told and name in told.out)
    return PlayerView(
        name,
        player.hour,
        score,
        is_out=is_out,
        throws=name == game.thrower,
        may_call=may_call and not is_out and not wait_s,
        is_waiting=bool(told and any(attempt.player == name for attempt in told.standing.waiting)),
        id=player.id,
        animal=player.animal,
        has_won=bool(told and told.winner == name),
        wait_s=wait_s,
        head_start_s=player.head_start_s,
        spare_tries=None if not player.second_try else told.spare_tries(name) if told and told.is_open else 1,
    )


def _caught(ruling: Ruling | None, thief: int | None) -> Thief | None:
    piece = ruling.ring.places[thief] if ruling and thief is not None else None
    return piece if isinstance(piece, Thief) else None


def _chase(game: Game, countdown: Countdown) -> Chase | None:
    settings = game.settings
    if settings.chase_s is None:
        return None
    to_win = settings.target or settings.stack
    return Chase(game.caught_at(game.scores), game.escaped, to_win, settings.chase_s, countdown.left_s)


def _ending(game: Game, winners: tuple[str, ...], say: Wording) -> str:
    if game.settings.is_together and len(winners) != 1:
        return say("team_wins" if winners else "thief_wins")
    return say("over" if not winners else "wins" if len(winners) == 1 else "win_together", name=" & ".join(winners))


def _wait_banner(game: Game, say: Wording) -> _Banner:
    return Mood.WAIT, say("throw", name=game.thrower) if game.thrower else say("throw_anyone"), []


def _round_banner(
    game: Game, current: Round, question: Question | None, countdown: Countdown, bare: Collection[int], say: Wording
) -> _Banner:
    is_shown, standing = shows_answer(game, current), current.standing
    mood, headline, lines = _verdict_banner(current, is_shown, say)
    if secret_round(game):
        return mood, headline, lines + [say("check_first")] * bool(standing.heard or standing.waiting)
    if question and question.round == current.number and not question.is_yes_or_no:
        return Mood.ASK, question.headline, [question.prompt]
    if not current.is_open:
        mood, headline = (Mood.ESCAPED, say("escaped")) if current.has_escaped else (mood, headline)
        turn = [say("throw", name=game.thrower)] if game.thrower else []
        return mood, headline, [*lines, *_award(current, say), *turn]
    if standing.missed or any(claim.correct is False for claim in list(standing.heard.values())[-1:]):
        missed = dict.fromkeys(standing.missed.values())
        told = [say("is_out" if name in current.out else "tries_again", name=name) for name in missed]
        lines += told or [say("wrong_slap")] * is_shown
        mood, headline = (mood, headline) if is_shown else (Mood.WRONG, say("wrong"))
    if name := _must_return(current, bare):
        mood, headline = (mood, headline) if is_shown else (Mood.WRONG, say("goes_back"))
        lines += [say("put_back", name=name)]
    lines += [
        say("too_early", name=one.player) for one in standing.early.values() if one.player in dict(countdown.waits_s)
    ]
    lines += [say(f"hint.{current.hint.name.lower()}")] if current.hint else []
    lines += [
        say(f"waits.{attempt.how}", name=attempt.player or say("someone"))
        for attempt in standing.waiting
        if not attempt.is_glancing
    ]
    return mood, headline, list(dict.fromkeys(lines))


def _must_return(current: Round, bare: Collection[int]) -> str | None:
    """Who has a tile of an open round's ring. The words are the same whether or not it is the thief's."""
    judged = (one for one in current.attempts.values() if one not in current.standing.waiting)
    takers = [one.player for one in judged if isinstance(one, Attempt) and one.places and one.places[0] in bare]
    return takers[-1] if takers else None


def _award(current: Round, say: Wording) -> list[str]:
    if not current.winner:
        return [say("right" if current.is_caught else "thief_scores" if current.has_escaped else "nobody")]
    race, lines = finishes(current), [say("scores", name=current.winner)]
    for name in {one.player for one in current.carried.values() if not current.is_feint(one)} - {current.winner}:
        lines += [say("hand_over", name=name, winner=current.winner)]
    if len(current.players) == 1:
        lines += [say("took", seconds=seconds_words(one.seconds, say)) for one in race if one.result == Result.WON]
    return lines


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
    doubts = (*unread, *(seen for seen in ruling.marks if seen.form == Form.DIE))
    return Marks(doubts=doubts, hint=_hint_marks(current, ruling) if current.is_open else None)


def _hint_marks(current: Round, ruling: Ruling) -> HintMarks | None:
    """They follow from the dice alone, and not from the trail."""
    roll, ring = current.answer.roll, ruling.reading.ring
    if not current.hint or roll is None or House(roll.house) not in ruling.ring.places:
        return None
    start, hand = ruling.ring.places.index(House(roll.house)), ruling.ring.hands.get(roll.house)
    way = hand and (hand if roll.print == "hand" else opposite(hand))
    towards = ring[(start + (1 if way == "cw" else -1)) % len(ring)] if way and current.hint >= Hint.DIRECTION else None
    gems = (seen for seen in ring if isinstance(seen.piece, Tile) and roll.gem in seen.piece.gems)
    inward = np.mean([seen.outline.centre for seen in ring], axis=0) - ring[start].outline.centre
    return HintMarks(ring[start], inward, towards, tuple(gems) if current.hint >= Hint.GEM else ())


def _dice(current: Round, ruling: Ruling) -> tuple[Face, ...]:
    if roll := current.answer.roll:
        return tuple(faces_of(roll))
    return tuple({seen.piece.die: seen.piece for seen in ruling.reading.dice if isinstance(seen.piece, Face)}.values())


def _question(game: Game, step: int, claim: Claim, say: Wording) -> Question:
    played = game.rounds[claim.round - 1]
    attempt = played.attempts[step]
    prompt = "who_won" if claim.correct else "was_it_right" if claim.correct is None else "who_missed"
    if isinstance(attempt, Attempt) and attempt.is_unsure and claim.player:
        prompt = say("touched_first" if claim.correct else "touched_wrongly", name=claim.player)
        return Question(claim.round, step, say("not_seen"), prompt, (claim.player,), claim.player, claim.correct, True)
    if claim.how == How.TAKEN:
        headline, prompt = "taken", "who_won"
    elif claim.how == How.DRAWN:
        headline, prompt = "no_call_seen", "who_called"
    elif isinstance(attempt, Attempt) and claim.correct is None and len(attempt.places) < 2:
        headline, prompt = "unruled", "who_if_any"
    elif isinstance(attempt, Attempt) and attempt.after_gap and claim.player is None:
        headline = "blinked"
    elif claim.correct is None or game.settings.has_seats:
        headline = "too_close"
    else:
        headline = "right" if claim.correct else "wrong"
    if headline in ("blinked", "too_close") and claim.correct and claim.how == How.SLAP and not played.is_past:
        prompt = "who_was_first" if game.settings.has_seats else prompt
    present = (name for name in played.players if name in game.settings.names and name not in played.out)
    candidates = tuple(name for name in present if claim.player in (None, name))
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
        case Escaped():
            return say("step_was.escape", round=move.round)
        case Adjust():
            return say("step_was.plus" if move.by > 0 else "step_was.minus", name=move.player)
        case Join():
            return say("step_was.join", name=move.player.name)
        case Leave():
            return say("step_was.leave", name=move.name)
        case Turned():
            return say("step_was.turn")
    return say("step_was.end")
