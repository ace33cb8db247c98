"""Decisions from lines that a test writes out, with no engine."""

from dataclasses import replace

import chess
from chess.engine import Cp

from bot.analysis import Line, parse_score
from bot.commentary import choose
from bot.commentary.english.phrases import Voice
from bot.commentary.english.sentences import worded
from bot.commentary.evidence import Evidence
from bot.scoring.labels import Label, MoveFacts
from bot.tactics import reasons
from bot.tactics.continuation import Continuation
from bot.tactics.decision import Decision, Tried

NO_REASON = "I found no simple reason."


def moves_of(fen, text):
    board = chess.Board(fen)
    return tuple(board.push_san(san) for san in text.split())


def decision_of(*lines, **more):
    """Any defence that is asked about, and is not among the `asides`, turns out far worse."""
    decision = unanswered(*lines, **more)
    while questions := [
        (reason, question)
        for reason in reasons.faults(replace(decision, is_final=False))
        for question in reason.questions
    ]:
        answers = [
            Tried(Cp(-3000 if r.start else 3000), Continuation(decision.board, (*moves, among[0])))
            for r, (moves, among) in questions
        ]
        decision = replace(decision, asides=[*decision.asides, *answers])
    return decision


def unanswered(fen, played, best, scores, *, passed=None, asides=()):
    """A line that stands alone was found at two depths. In a list, each is one search's."""
    before, after = map(parse_score, scores.split())
    searched = [[lines] * 2 if isinstance(lines, str) else lines for lines in (played, best)]
    lines = [
        Line(score, moves_of(fen, text))
        for texts, score in zip(searched, (after, before), strict=True)
        for text in texts
    ]
    move, other = lines[0].moves[0], lines[-1].moves[0]
    lines += [Line(Cp(passed[0]), moves_of(fen, passed[1]))] if passed else []
    board = chess.Board(fen)
    tried = [Tried(Cp(score), Continuation(board, moves_of(fen, text))) for score, text in asides]
    return Decision(board, move, before, after, other, lines, tried)


def said(decision):
    facts, better = MoveFacts(decision.before, decision.after), Line(Cp(0), (decision.other,))
    evidence = Evidence(reasons.faults(decision), facts, Label.BLUNDER, better)
    return worded(choose.comment(decision.board, decision.move, evidence), Voice(decision.board))
