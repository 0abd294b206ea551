"""What the players may be shown of a game. This is the one place that keeps spoilers back."""

from __future__ import annotations

from dataclasses import dataclass, field

from referee.play.match import Play
from referee.play.session import Session
from referee.rules.game import Claim, Round
from referee.rules.pieces import Unknown
from referee.show.wording import Wording
from referee.table.reading import Observation
from referee.table.ruling import Ruling


@dataclass
class Display:
    mood: str  # wait, search, wrong, ask, unsure, thief, vanished or over
    headline: str
    lines: list[str] = field(default_factory=list)
    ruling: Ruling | None = None  # of the round; only its dice may be shown unless `shows_answer`
    shows_answer: bool = False
    marks: tuple[Observation, ...] = ()
    scores: dict[str, int] = field(default_factory=dict)
    out: list[str] = field(default_factory=list)
    question: Claim | None = None
    may_call: bool = False


def display(session: Session) -> Display:
    say, game, play = session.setup.say, session.match.game, session.match.play
    if play and game.round and not game.round.void:
        shown = _round(session, play, game.round)
    else:
        shown = Display(
            "wait", say("throw", name=game.thrower) if game.thrower else say("throw_anyone"), scores=game.scores
        )
    if game.is_over and shown.scores == game.scores:
        names = " & ".join(game.winners)
        shown.mood, shown.lines = "over", []
        shown.headline = say("wins" if len(game.winners) == 1 else "win_together", name=names) if names else say("over")
    elif session.to_ask:
        shown.lines.append(say("ask_hands"))
    shown.lines += session.notices
    return shown


def _round(session: Session, play: Play, current: Round) -> Display:
    say, game, verdict = session.setup.say, session.match.game, play.ruling.verdict
    is_decided = not current.is_open
    shows_answer = play.is_revealed or session.reveal == "always" or (session.reveal == "decided" and is_decided)
    shown = Display("search", say("search"), [], play.ruling, shows_answer, play.ruling.marks, game.scores, current.out)
    shown.may_call = not is_decided or not shows_answer
    if shows_answer:
        shown.mood, shown.headline = verdict.status, say.headline(verdict)
        shown.lines = [say.doubt(verdict.doubt)] if verdict.doubt else []
    else:
        _hide_trail(shown, play, say)
    if session.reveal == "key" and not shows_answer:
        shown.scores, shown.out = session.scores_at_throw, []
        shown.lines += [say("check_first")] * bool(current.claims)
    elif question := current.open_claim:
        is_close = question.correct is None or any(player.hour is not None for player in session.match.players)
        shown.mood, shown.question = "ask", question
        judged = "too_close" if is_close else "right" if question.correct else "wrong"
        shown.headline = say("taken" if question.how == "taken" else judged)
        shown.lines = [
            say("who_won" if question.correct else "was_it_right" if question.correct is None else "who_missed")
        ]
    elif is_decided:
        shown.lines += (
            [say("scores", name=current.winner)]
            if current.winner
            else [say("right" if current.is_caught else "nobody")]
        )
        shown.lines += [say("throw", name=game.thrower)] if game.thrower else []
    elif current.claims and current.claims[-1].correct is False:
        if not shows_answer:
            shown.mood, shown.headline = "wrong", say("wrong")
        shown.lines += [say("is_out", name=name) for name in current.out] or [say("wrong_slap")] * shows_answer
    return shown


def _hide_trail(shown: Display, play: Play, say: Wording) -> None:
    """All unread places are marked alike, whether or not the trail depends on them."""
    doubt = play.ruling.verdict.doubt
    shown.marks = tuple(seen for seen in play.ruling.reading.ring if isinstance(seen.piece, Unknown))
    if doubt and doubt.cause not in ("place", "gap", "switch_colour"):
        shown.mood, shown.headline, shown.lines = "unsure", say("unsure"), [say.doubt(doubt)]
        shown.marks += tuple(seen for seen in play.ruling.marks if seen.form == "die")
    elif shown.marks:
        shown.lines = [say("doubt.hidden")]
