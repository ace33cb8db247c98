"""The quiet reasons: what really differs between the line played and the best one."""

from collections.abc import Container, Iterator
from dataclasses import replace

import chess

from bot.tactics import features
from bot.tactics.continuation import Continuation
from bot.tactics.decision import Decision
from bot.tactics.findings import Finding, Kind, Role
from bot.tactics.flaws import flaws
from bot.tactics.material import after, exchange, is_recapture, lead, takings, value_at
from bot.tactics.plans import FURTHEST, behind, from_ply, plans, purposes, settled, target
from bot.tactics.positional import is_traded
from bot.tactics.threats import winning_captures
from bot.tactics.weights import ABOUT_A_TARGET, RESCUES, WEIGHTS

_HORIZON, _FAR = 4, 6  # plies
_SMALL, _MOST_FOR_A_SMALL_REASON = 25, 300  # a weight, and centipawns
_ROUTINE = (Kind.TRADE, Kind.DEVELOPMENT, Kind.ACTIVE_PIECE)  # no move allows these


def contrasts(decision: Decision, settled_roles: Container[Role]) -> list[Finding]:
    """A role that a tactic has settled needs no quiet reason."""
    if not decision.best_moves:
        return []
    found = list(_flawed(decision))
    found += () if Role.ALLOWED in settled_roles else _allowed(decision)
    found += () if Role.MISSED in settled_roles else _missed(decision)
    found += _targets(decision)
    # A small thing does not explain a collapse.
    is_lopsided = abs(decision.after.score(mate_score=999)) > 150
    is_large = is_lopsided and decision.drop > _MOST_FOR_A_SMALL_REASON
    return [
        replace(finding, is_certain=False) if is_large and finding.weight <= _SMALL else finding
        for finding in found
    ]


def _flawed(decision: Decision) -> Iterator[Finding]:
    shared = {found.kind for found in flaws(decision.best)}
    move, better = decision.move, decision.best_moves[0]
    is_another_taker = better.to_square == move.to_square and better.from_square != move.from_square
    if decision.took and is_another_taker:
        found = Finding.on(decision.board, Kind.WRONG_CAPTURE, [move], move.to_square)
        yield replace(found, role=Role.FLAW, weight=WEIGHTS[found.kind][0])
    is_a_kings_move = decision.board.piece_type_at(better.from_square) == chess.KING
    for found in flaws(decision.played):
        if found.kind is Kind.PASSIVE_KING and not is_a_kings_move:
            continue
        if found.kind not in shared and _differs(decision, found, decision.board.turn):
            is_idle = found.kind is Kind.WEAKENS_KING and not _is_exploited(decision)
            yield replace(found, role=Role.FLAW, weight=17 if is_idle else WEIGHTS[found.kind][0])


def _is_exploited(decision: Decision) -> bool:
    """The opponent's line goes for the king."""
    boards, colour = decision.reply.boards[:_FAR], decision.reply.winner
    had, *has = (features.king_attackers(board, colour).bit_count() for board in boards)
    return max(has, default=0) > had or any(board.is_check() for board in boards[1::2])


def _allowed(decision: Decision) -> Iterator[Finding]:
    if not decision.reply_moves:
        return
    reply, best = decision.reply_moves[0], decision.best
    anyway = purposes(from_ply(best, 1), defending=False) if reply in best.moves[1:2] else []
    takes_back = reply.to_square == decision.move.to_square and decision.took > 0
    for found in plans(decision.reply, defending=False):
        if found.kind in _ROUTINE or (takes_back and found.kind is Kind.TRADES_ACTIVE_PIECE):
            continue
        if found.kind is Kind.CAPTURE and (takes_back or not _is_a_loss(decision)):
            if not takes_back and decision.took == takings(decision.reply.boards[0], reply) > 1:
                squares, line = (decision.move.to_square, reply.to_square), (decision.move, reply)
                trade = Finding.on(decision.board, Kind.TRADE, line, *squares, index=1)
                yield replace(trade, role=Role.ALLOWED, weight=WEIGHTS[Kind.TRADE][0])
            continue
        is_new = not any((found.kind, found.squares) == (f.kind, f.squares) for f in anyway)
        key = found.line[found.index // 2 * 2]
        comes_anyway = key in best.moves[1:4:2] and found.weight < 40
        if is_new and not comes_anyway and _differs(decision, found, not decision.board.turn):
            # What a recapture happens to attack is seldom the point.
            weight = found.weight + 1 - 10 * (takes_back and found.kind in ABOUT_A_TARGET)
            yield replace(behind([decision.move], found), role=Role.ALLOWED, weight=weight)


def falls_anyway(decision: Decision, index: int = 0) -> bool:
    """What the reply's line takes with that move is taken after the better move as well."""
    target, best = decision.reply_moves[index].to_square, decision.best
    piece = decision.reply.boards[index].piece_at(target)
    if piece is None or target in (decision.move.to_square, *(m.to_square for m in best.moves[:1])):
        return False
    takes = (ply for ply in (1, 3)[: len(best.moves) // 2] if best.moves[ply].to_square == target)
    return any(
        best.boards[ply].piece_at(target) == piece
        and exchange(best.boards[ply], best.moves[ply]) > 0
        for ply in takes
    )


def _is_a_loss(decision: Decision) -> bool:
    """The reply takes more than the move did, and the material or the score shows it."""
    takes = exchange(decision.reply.boards[0], decision.reply_moves[0])
    is_shared = takings(decision.board, decision.best_moves[0]) >= decision.took
    counts = ends_with_less(decision) or (takes > decision.took and decision.is_a_collapse)
    return (is_shared or takes > decision.took) and counts and not falls_anyway(decision)


def ends_with_less(decision: Decision, horizon: int = _FAR) -> bool:
    plies = min(horizon, len(decision.best.moves), len(decision.played.moves))
    colour = decision.board.turn

    def material(line: Continuation) -> float:
        """A piece is worth a little more than three pawns."""
        board = settled(line, plies)
        own, other = (board.occupied_co[side] & ~board.pawns for side in (colour, not colour))
        return lead(board, colour) + (own.bit_count() - other.bit_count()) / 2

    return material(decision.played) < material(decision.best)


def _gist(found: Finding) -> object:
    """Two moves that develop the same piece do the same thing."""
    return found.kind, found.squares if found.kind in ABOUT_A_TARGET else found.pieces


def _missed(decision: Decision) -> Iterator[Finding]:
    own = set(map(_gist, purposes(decision.played)))
    is_put_off = decision.best_moves[0] in decision.reply_moves[1:2]
    board, better = decision.board, decision.best_moves[0]
    takes_a_piece = board.is_capture(better) and value_at(board, better.to_square) > 1
    is_passed_up = takes_a_piece and takes_more(decision, better) and not is_put_off
    if is_passed_up and not is_traded(decision.best):
        kind = Kind.RECAPTURE if is_recapture(board, better) else Kind.CAPTURE
        weight = WEIGHTS[Kind.CAPTURE][0] if exchange(board, better) > 1 else _SMALL + 1
        found = Finding.on(board, kind, (better,), better.to_square)
        yield replace(found, role=Role.MISSED, weight=weight)
    child = decision.played.boards[1]
    for found in plans(decision.best, defending=True):
        if found.kind is Kind.CAPTURE and not takes_more(decision, found.line[0]):
            continue
        if found.kind in RESCUES and found.squares[0] not in winning_captures(child):
            continue
        if _gist(found) not in own and _differs(decision, found, decision.board.turn):
            yield replace(found, role=Role.MISSED, weight=found.weight - 12 * is_put_off)


def takes_more(decision: Decision, capture: chess.Move) -> bool:
    """Than the move played: a dearer piece, or one for nothing where that was a trade."""
    board, is_elsewhere = decision.board, capture.to_square != decision.move.to_square
    is_cheaper = exchange(board, capture) >= max(0, exchange(board, decision.move)) + 2
    return decision.captured < takings(board, capture) or (is_elsewhere and is_cheaper)


def _targets(decision: Decision) -> Iterator[Finding]:
    """What one line goes for and the other does not, though neither is forced."""
    discount = 1 if ends_with_less(decision) or ends_with_less(decision, FURTHEST) else 0.7
    if discount < 1 and not features.is_endgame(decision.board):
        return
    for found in target(decision.reply, decision.best):
        found = behind([decision.move], found)
        yield replace(found, role=Role.ALLOWED, weight=found.weight * discount)
    for found in target(decision.best, decision.played):
        yield replace(found, role=Role.MISSED, weight=found.weight * discount)


def _differs(decision: Decision, found: Finding, colour: chess.Color) -> bool:
    """That side has more of it in the line that favours it."""
    if (measure := WEIGHTS[found.kind][1]) is None:
        return True
    lines = decision.best, decision.played
    plies = min(max(_HORIZON, found.index + 2), *(len(line.moves) for line in lines))
    best, played = (measure(settled(line, plies), colour) for line in lines)
    return best > played if colour == decision.board.turn else played > best


def remedy(decision: Decision, blow: Finding) -> Finding | None:
    """How the better move would have dealt with what this one allows."""
    if not decision.best_moves or len(blow.line) < 2:
        return None
    board, better, reply = decision.board, decision.best_moves[0], blow.line[1]
    other, target = decision.best.boards[1], reply.to_square
    is_immediate = blow.index == 1 and blow.kind not in (Kind.THREAT, Kind.TARGET)
    if other.is_check() or target == decision.move.to_square or not is_immediate:
        return None
    is_on = other.is_legal(reply)
    if blow.mate_in == 1:
        is_on = is_on and after(other, reply).is_checkmate()
    elif is_on:
        is_on = exchange(other, reply) >= exchange(decision.reply.boards[0], reply)
    if is_on or (is_traded(decision.best) and better.from_square != target and not blow.mate_in):
        return None
    if better.from_square == target and not blow.mate_in:
        if decision.move.from_square == target:
            return None
        is_trade = is_traded(decision.best) and board.is_capture(better)
        if board.is_capture(better) and not is_trade:
            return None
        kind, squares = (Kind.TRADE, [better.to_square]) if is_trade else (Kind.ESCAPE, [])
        found = Finding.on(board, kind, (better,), target, *squares)
    elif decision.move.from_square in (other.attackers(board.turn, target)) and (
        target not in decision.reply.boards[0].attacks(decision.move.to_square)
    ):
        found = Finding.on(other, Kind.KEEPS_GUARD, (better,), target)
    elif other.is_legal(reply) and other.is_capture(reply) and not blow.mate_in:
        is_added = other.attackers(board.turn, target) - board.attackers(board.turn, target)
        kind = Kind.DEFENCE if is_added else Kind.KEEPS_GUARD
        found = Finding.on(other, kind, (better,), target)
    else:
        found = Finding.on(board, Kind.PREVENTION, (decision.move, reply), target, index=1)
    return replace(found, role=Role.MISSED, weight=min(blow.weight - 2, 49))
