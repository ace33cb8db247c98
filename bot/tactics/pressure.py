"""What a line's first move threatens or wards off, where no material changes hands yet."""

from collections.abc import Iterator
from dataclasses import replace

import chess

from bot.tactics import features
from bot.tactics.combinations import intermezzo, undermining
from bot.tactics.continuation import Continuation
from bot.tactics.findings import Finding, Kind
from bot.tactics.material import after, exchange, is_exposed, is_recapture, takings, value_at
from bot.tactics.positional import is_traded
from bot.tactics.threats import (
    PASS,
    is_trapped,
    knight_fork,
    mate_threat,
    new_targets,
    pins,
    threatened,
    winning_captures,
)

_FEWEST_PERPETUAL_CHECKS = 3


def pressure(line: Continuation) -> Iterator[Finding]:
    yield from _threats(line)
    if len(line.moves) > 2:
        ideas = (*undermining(line, 0), *intermezzo(line))
        yield from (replace(found, pays=False) for found in ideas)
    if features.has_queen(line.boards[:8][-1], line.winner):
        yield from _against_the_king(line)


def perpetual_check(line: Continuation) -> Finding | None:
    """For a line that is scored as a draw: checks to its end, which lead nowhere."""
    checks = [board.is_check() for board in line.boards[1::2]]
    # One move may be needed to get the checks started.
    # An engine's line stops at the first repetition, so a short one needs fewer.
    fewest = _FEWEST_PERPETUAL_CHECKS - (len(line.moves) <= 5 and all(checks))
    if sum(checks) < fewest or not all(checks[1:4]):
        return None
    # Checks that pick up material are a way to level the game, not a perpetual.
    if any(takings(line.boards[ply], line.moves[ply]) > 1 for ply in range(2, len(line.moves), 2)):
        return None
    index = 0 if checks[0] else 2
    king = features.king_of(line.boards[index + 1], not line.winner)
    return Finding.on(line.boards[index + 1], Kind.PERPETUAL_CHECK, line.moves, king, index=index)


def defences(line: Continuation) -> Iterator[Finding]:
    board, child, move = line.boards[0], line.boards[1], line.moves[0]
    if board.is_check():
        return
    if mate := mate_threat(board):
        yield Finding.on(board, Kind.PREVENTION, (PASS, mate), mate.to_square, index=1)
    still_pinned = {pin.pinned for pin in pins(child, board.turn)}
    for pin in pins(board, board.turn):
        if pin.pinned not in (*still_pinned, move.from_square) and value_at(board, pin.pinned) > 1:
            yield Finding.on(board, Kind.UNPINNING, (move,), pin.pinned)
    had, has = threatened(board), winning_captures(child)
    for square, (gain, _) in sorted(had.items(), key=lambda item: -item[1][0])[:1]:
        if square == move.from_square:
            if move.to_square not in has and not board.is_capture(move):
                yield Finding.on(board, Kind.ESCAPE, (move,), square)
        elif has.get(square, (0,))[0] < gain and not child.is_check():
            is_taken = move.to_square in board.attackers(not board.turn, square)
            kind = Kind.REMOVES_ATTACKER if is_taken else Kind.DEFENCE
            yield Finding.on(board, kind, (move,), square)


def _threats(line: Continuation) -> Iterator[Finding]:
    board, child, move = line.boards[0], line.boards[1], line.moves[0]
    landed, reply = move.to_square, line.moves[1] if len(line.moves) > 1 else None
    if not is_traded(line) and (mate := mate_threat(child)):
        yield Finding.on(child, Kind.MATE_THREAT, (move, PASS, mate), mate.to_square)
    is_free = board.is_capture(move) and exchange(board, move) >= min(2, takings(board, move))
    if is_free and not is_recapture(board, move):
        yield Finding.on(board, Kind.CAPTURE, line.moves[:2], landed)
    targets = new_targets(board, move)
    uncovered = [t for t in targets if t not in child.attacks(landed) and _uncovers(child, move, t)]
    is_taken = reply is not None and reply.to_square == landed
    if uncovered and (child.is_check() or board.is_capture(move) or len(targets) > 1):
        yield Finding.on(child, Kind.DISCOVERED_ATTACK, line.moves[:3], uncovered[0])
    elif child.checkers_mask() & ~chess.BB_SQUARES[landed] and not board.is_castling(move):
        king = features.king_of(child, child.turn)
        yield Finding.on(child, Kind.DISCOVERED_ATTACK, line.moves[:3], king)
    is_a_trade = board.is_capture(move) and exchange(board, move) < takings(board, move)
    if is_a_trade or (is_taken and value_at(child, landed) > 1):
        return
    if not is_taken:
        yield from _pinning(line)
        yield from _threatening_a_fork(line)
    for target in targets[:1]:
        falls = target in (later.to_square for later in line.moves[2:9:2])
        if value_at(child, target) > 1 and falls and not is_taken and is_trapped(child, target):
            yield Finding.on(child, Kind.TRAPPED_PIECE, line.moves[:3], target)
    checked = [features.king_of(child, child.turn)] * (landed in child.checkers())
    own = (target for target in targets if target in child.attacks(landed))
    hit = checked + [t for t in own if exchange(after(child, PASS), chess.Move(landed, t)) > 0]
    collects = [later.to_square for later in line.moves[2:3]]
    hit = [t for t in hit if value_at(child, t) > 1 or t in collects]
    if len(hit) > 1 and not (is_taken and (board.is_capture(move) or exchange(board, move) < 0)):
        yield Finding.on(child, Kind.DOUBLE_ATTACK, line.moves[:3], *hit[:2])
    elif targets and not checked:
        flees = reply and reply.from_square == targets[0] and not child.is_capture(reply)
        kind = Kind.TEMPO if flees and value_at(child, targets[0]) > 1 else Kind.ATTACK
        yield Finding.on(child, kind, line.moves[:2], targets[0])


def _threatening_a_fork(line: Continuation) -> Iterator[Finding]:
    board, child, move = line.boards[0], line.boards[1], line.moves[0]
    fork = None if child.is_check() else knight_fork(after(child, PASS))
    if fork and not knight_fork(board):
        king = features.king_of(child, child.turn)
        yield Finding.on(child, Kind.FORK_THREAT, (move, PASS, fork[0]), king, fork[1])


def _uncovers(child: chess.Board, move: chess.Move, target: chess.Square) -> bool:
    attackers = child.attackers(not child.turn, target)
    return any(move.from_square in chess.SquareSet.between(a, target) for a in attackers)


def _pinning(line: Continuation) -> Iterator[Finding]:
    board, child, move = line.boards[0], line.boards[1], line.moves[0]
    standing = {pin.pinned for pin in pins(board, child.turn)}
    for pin in pins(child, child.turn):
        is_a_piece, behind = value_at(child, pin.pinned) > 1, value_at(child, pin.behind)
        if pin.pinner == move.to_square:
            falls = pin.pinned in (later.to_square for later in line.moves[2:5:2])
            if pin.pinned not in standing and (falls or (is_a_piece and behind >= 9)):
                yield Finding.on(child, Kind.PIN, (move,), *pin)
        elif pin.pinned in child.attacks(move.to_square) and behind > 3:
            is_by_a_pawn = value_at(child, move.to_square) == 1
            if is_a_piece or is_by_a_pawn or is_exposed(child, pin.pinned):
                yield Finding.on(child, Kind.PINNED_TARGET, (move,), *pin)


def _against_the_king(line: Continuation) -> Iterator[Finding]:
    board, child, move, loser = line.boards[0], line.boards[1], line.moves[0], not line.winner
    king, shown = features.king_of(board, loser), line.moves[:3]
    checks = sum(position.is_check() for position in line.boards[1:7:2])
    if len(line.moves) > 1:
        reply, answered = line.moves[1], line.boards[2]
        takes_back = reply.to_square == move.to_square
        gives_up = value_at(child, move.to_square) > takings(board, move) + 1
        if reply.from_square == king and takes_back and gives_up:
            yield Finding.on(board, Kind.KING_DRAWN_OUT, line.moves[:5], king, index=1)
            return
        must_move = reply.from_square == king and (child.is_check() or takes_back)
        if must_move and board.has_castling_rights(loser):
            yield Finding.on(board, Kind.STOPS_CASTLING, shown, king, index=1)
        covering = chess.SquareSet(features.cover_pawns(board, loser))
        strikes = move.to_square in covering or (takes_back and reply.from_square in covering)
        is_stripped = features.cover(answered, loser) < features.cover(board, loser)
        if strikes and is_stripped and not board.has_castling_rights(loser):
            yield Finding.on(board, Kind.KING_OPENED, shown, king, index=int(takes_back))
    attackers = features.king_attackers(child, line.winner)
    if len(line.moves) > 1 and line.moves[1].to_square == move.to_square:
        return
    if child.is_check() and checks > 1 and king in (step.from_square for step in line.moves[:4]):
        end = features.king_of(line.boards[:5][-1], loser)
        if end != king:
            yield Finding.on(board, Kind.KING_CHASED, line.moves[:5], king, end)
    elif attackers & chess.BB_SQUARES[move.to_square] and exchange(board, move) == 0:
        joins = move.from_square not in chess.SquareSet(features.king_attackers(board, line.winner))
        is_near = chess.square_distance(move.to_square, king) <= 3
        is_queen = child.piece_type_at(move.to_square) == chess.QUEEN
        is_strong = attackers.bit_count() > 1 or (is_queen and child.is_check())
        if is_strong and (joins or (is_queen and is_near)) and (checks or is_near):
            yield Finding.on(child, Kind.KING_ATTACK, line.moves[:5], king, move.to_square)
