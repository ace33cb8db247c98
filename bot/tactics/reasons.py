"""The findings against a move or in its favour, the weightiest first."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import chess
from chess.engine import Cp, Mate, Score

from bot.analysis import Line
from bot.tactics import outcomes
from bot.tactics.continuation import Continuation
from bot.tactics.decision import Decision, centipawns
from bot.tactics.differences import contrasts, remedy
from bot.tactics.findings import Finding, Kind, Role
from bot.tactics.flaws import cause
from bot.tactics.material import after, is_recapture, takings, value_at
from bot.tactics.plans import behind, purposes, target
from bot.tactics.threats import PASS

_WORTH_AVOIDING, _DECISIVE = 24, 72  # weights
_A_REAL_THREAT = 100  # centipawns that a pass would cost


def faults(decision: Decision) -> tuple[Finding, ...]:
    """For an error."""
    found = [*outcomes.allowed(decision), *outcomes.missed(decision), *outcomes.threats(decision)]
    found += contrasts(decision, {finding.role for finding in found if _says_it_all(finding)})
    allowed = [f for f in _ranked(found) if f.role is Role.ALLOWED and f.is_certain]
    if allowed and len((blow := allowed[0]).line) > 1:
        line = Continuation(decision.board, blow.line[:2])
        if why := cause(line, blow, _threat(decision)):
            found.append(replace(why, role=Role.FLAW, weight=blow.weight - 0.01))
        found += filter(None, [remedy(decision, blow)])
    ranked = _ranked(found)
    first = next((finding for finding in ranked if finding.role is not Role.FLAW), None)
    return (*ranked, *_poisoned(decision, first)) if first else ranked


def blunders(decision: Decision) -> tuple[Finding, ...]:
    """Only the mates and material, for a move in a game that is decided anyway."""
    return _ranked([*outcomes.allowed(decision), *outcomes.missed(decision)])


def merits(decision: Decision, offered: chess.Square | None) -> tuple[Finding, ...]:
    """For a good move. `offered` is where a sacrifice leaves its piece."""
    board, line, found = decision.board, decision.played, list[Finding]()
    if (mate := decision.after.mate()) is not None and decision.after > Cp(0):
        found += outcomes.mating(line, Mate(mate + 1))
    elif line.gain > 0:
        found += [outcomes.as_recapture(board, f) for f in outcomes.winning(line)]
    elif is_recapture(board, decision.move):
        taken = Finding.on(board, Kind.RECAPTURE, (decision.move,), decision.move.to_square)
        found.append(replace(taken, weight=40))
    found += outcomes.drawing(line, decision.after, weight=71)
    found += [*purposes(line), *target(line), *outcomes.racing(line, decision.after)]
    if offered is None:
        ranked = _ranked(found)
        return (*ranked, *_poisoned(decision, ranked[0])) if ranked else ()
    sacrifice = Finding.on(line.boards[1], Kind.SACRIFICE, (decision.move,), offered)
    for tried in (*decision.probes, Line(decision.after, line.moves)):
        moves = tried.moves
        if len(moves) > 2 and moves[0] == decision.move and moves[1].to_square == offered:
            return (sacrifice, *_refutation(board, moves, 1, tried.score), *_ranked(found))
    return (sacrifice, *_ranked(found))


def avoided(other: Decision) -> tuple[Finding, ...]:
    """For a move that is better than all others: what the next best, `other`, would allow."""
    found = (f for f in faults(other) if f.role is Role.ALLOWED and f.is_certain)
    return tuple(replace(f, role=Role.AVOIDED) for f in found if f.weight >= _WORTH_AVOIDING)[:1]


def _says_it_all(found: Finding) -> bool:
    """It wins a piece or mates, and its point is within a sentence's reach."""
    return found.is_certain and found.weight >= _DECISIVE and found.index <= 2


def _ranked(found: Iterable[Finding]) -> tuple[Finding, ...]:
    ranked = sorted(found, key=lambda finding: (not finding.is_certain, -finding.weight))
    first = {(f.kind, f.role, f.squares, f.motif): f for f in reversed(ranked)}
    return tuple(f for f in ranked if first[f.kind, f.role, f.squares, f.motif] is f)


def _threat(decision: Decision) -> tuple[chess.Move, ...]:
    line = decision.probe(PASS)
    is_real = line and centipawns(decision.before) - centipawns(line.score) >= _A_REAL_THREAT
    return line.moves[1:] if line and is_real else ()


def _poisoned(decision: Decision, first: Finding) -> Iterator[Finding]:
    """Why the piece that the key move seems to leave hanging cannot be taken."""
    if not first.is_certain or first.kind is Kind.MATE or not first.line[0]:
        return
    start = first.line[: 1 + (first.role is Role.ALLOWED)]
    lines = (p for p in decision.probes if p.moves[: len(start)] == start and all(p.moves))
    line = next((p for p in lines if p.moves[len(start)].to_square == start[-1].to_square), None)
    if line and len(line.moves) > len(start) + 1:
        score = -line.score if first.role is Role.ALLOWED else line.score
        for found in _refutation(decision.board, line.moves, len(start), score)[:1]:
            if found.pays:
                yield replace(found, role=first.role)


def _refutation(
    root: chess.Board, moves: tuple[chess.Move, ...], index: int, score: Score
) -> list[Finding]:
    """What follows the capture at `index`: a POISONED finding, then how it works.

    `score` is that of the side whose piece is taken.
    """
    board = after(root, *moves[: index - 1])
    offer, capture = moves[index - 1 : index + 1]
    offered = after(board, offer)
    sequel = Continuation(after(offered, capture), moves[index + 1 :])
    cost = takings(offered, capture) - takings(board, offer)
    found = outcomes.mating(sequel, score) + outcomes.drawing(sequel, score, weight=71)
    if not found and sequel.gain >= cost:
        found = [replace(finding, trade=None) for finding in outcomes.winning(sequel)]
    how = [f for f in _ranked([*found, *purposes(sequel, defending=False)]) if f.is_certain][:1]
    if how and how[0].weight < 33:
        return []
    points = [behind(moves[: index + 1], finding) for finding in how]
    answer, squares = sequel.moves[0], [capture.to_square]
    uncovered = capture.from_square in chess.SquareSet.between(answer.from_square, answer.to_square)
    if uncovered and value_at(offered, answer.to_square) > value_at(offered, capture.from_square):
        squares += [capture.from_square, answer.to_square]  # the taker was pinned
    taken = Finding.on(offered, Kind.POISONED, (), *squares, index=index)
    whole = Continuation(board, moves[index - 1 :])
    net = whole.forced.trade()
    taken = replace(taken, trade=net if net and net.worth > 0 and whole.gain > 0 else None)
    return [replace(taken, line=p.line, mate_in=p.mate_in, pays=p.pays) for p in points] + points
