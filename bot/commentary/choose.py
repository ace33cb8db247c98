"""Which of a move's reasons are told, and in what construction."""

from collections.abc import Sequence

import chess
from chess.engine import Cp

from bot.analysis import Line
from bot.commentary import comments
from bot.commentary.comments import Excuse
from bot.commentary.evidence import Evidence
from bot.scoring.chances import Prospects, prospects, win_percent
from bot.scoring.labels import ERRORS, Label
from bot.tactics.findings import Reason, Role

_A_PAWN = 100  # centipawns
_HOPELESS = Cp(-700)


def comment(board: chess.Board, move: chess.Move, evidence: Evidence) -> comments.Comment:
    """`board` is the position before the move."""
    reasons, facts = evidence.reasons, evidence.facts
    if evidence.label in ERRORS:
        if facts.before <= _HOPELESS:
            # Where every move loses, the engine's choice among them means little.
            return comments.Excused(_error(evidence, None), Excuse.LOST_ALREADY)
        told = _error(evidence, evidence.other)
        return comments.Excused(told, Excuse.BOOK_MOVE) if facts.is_book else told
    if board.gives_checkmate(move):
        return comments.Checkmate()
    made, allowed = _in_role(reasons, Role.MADE), _in_role(reasons, Role.ALLOWED)
    if evidence.offered is not None:
        return comments.Sacrifice(move, evidence.offered, made, prospects(facts.after))
    if evidence.other:
        return _only_move(evidence, evidence.other)
    if _in_role(reasons, Role.MISSED) and not allowed:
        is_enough = prospects(facts.after) is Prospects.WINNING
        if is_enough:
            return comments.Excused(_error(evidence, None), Excuse.STILL_ENOUGH)
    is_forced = board.legal_moves.count() == 1
    is_unsound = facts.centipawns_lost >= _A_PAWN or prospects(facts.after) is Prospects.LOST
    if is_forced or allowed or (is_unsound and not facts.is_best):
        return comments.Unpraised(is_forced, allowed)
    return comments.Praise(_praise(evidence), made)


def _in_role(reasons: Sequence[Reason], role: Role) -> Reason | None:
    return next((reason for reason in reasons if reason.role is role), None)


def _error(evidence: Evidence, better: Line | None) -> comments.Error:
    reasons, facts, move = evidence.reasons, evidence.facts, better.moves[0] if better else None
    if not reasons:
        was, now = prospects(facts.before), prospects(facts.after)
        return comments.Unexplained(was, now, move, evidence.is_checked)
    if reasons[0].role is Role.MISSED:
        return comments.Miss(reasons[0], _in_role(reasons, Role.ALLOWED))
    return comments.Mistake(reasons[0], _in_role(reasons, Role.MISSED) or move)


def _only_move(evidence: Evidence, other: Line) -> comments.OnlyMove:
    own, others = win_percent(evidence.facts.after), win_percent(other.score)
    keeps = Prospects.CLEARLY_BETTER if own >= 60 else Prospects.LEVEL
    keeps = Prospects.WINNING if own >= Prospects.WINNING.value else keeps
    is_alone = own - others >= 25 and own >= 42 and others < 56
    made, avoided = (_in_role(evidence.reasons, role) for role in (Role.MADE, Role.AVOIDED))
    return comments.OnlyMove(keeps if is_alone else None, made, other.moves[0], avoided)


def _praise(evidence: Evidence) -> Label | None:
    """Never one that another scheme's label would contradict."""
    if evidence.label in (Label.BOOK, Label.BEST, Label.EXCELLENT, Label.GOOD):
        return evidence.label
    if evidence.facts.is_book and evidence.label is None:
        return Label.BOOK
    return Label.BEST if evidence.facts.is_best else None
