"""The tactical motifs by which a line wins what it wins."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import chess

from bot.tactics.continuation import Continuation
from bot.tactics.features import king_of
from bot.tactics.findings import Finding, Kind
from bot.tactics.material import exchange, is_defended, is_exposed, value_at, victim
from bot.tactics.threats import is_trapped, pins, winning_captures


def combinations(line: Continuation, just_took: int) -> list[Finding]:
    """Earliest first. `just_took` is the worth of a capture on the square where the line starts."""
    found = list(_hanging_piece(line, just_took))
    for finder in _FINDERS:
        found += [finding for index in line.turns for finding in finder(line, index)][:1]
    if line.mates and _is_back_rank_mate(line.boards[-1]):
        found.append(_at(line, line.length - 1, Kind.BACK_RANK_MATE))
    return sorted(found, key=lambda finding: finding.index)


def _at(
    line: Continuation, index: int, kind: Kind, *squares: chess.Square, before: bool = False
) -> Finding:
    """With the pieces as they stand after that move, or `before` it."""
    board = line.boards[index + (not before)]
    found = Finding.on(board, kind, line.moves[: max(3, line.length)], *squares, index=index)
    return replace(found, pays=True)


def _hanging_piece(line: Continuation, just_took: int) -> Iterator[Finding]:
    if not line.moves:
        return
    board, square = line.boards[0], line.moves[0].to_square
    worth = value_at(board, square) if board.is_capture(line.moves[0]) else 0
    keeps_it = line.mates or line.gain >= worth - 1
    if worth > max(1, just_took) and keeps_it and not is_defended(board, square):
        yield _at(line, 0, Kind.HANGING_PIECE, square, before=True)


def _fork(line: Continuation, index: int) -> Iterator[Finding]:
    move, board = line.moves[index], line.boards[index + 1]
    square = move.to_square
    is_a_king = board.piece_type_at(square) == chess.KING
    # Chess960 writes castling as a move to the rook's square, which may be left empty.
    if index + 2 >= line.length or move.promotion or is_a_king or not board.piece_at(square):
        return
    if is_exposed(board, square) or (_is_taken_for_nothing(line, index) and not line.mates):
        return
    enemies = board.attacks(square) & board.occupied_co[not line.winner] & ~board.pawns
    targets = [
        target
        for target in enemies
        if value_at(board, target) > value_at(board, square)
        or not (is_defended(board, target) or square in board.attacks(target))
    ]
    # Deep in a line, a double attack that nothing comes of is chance.
    pays = index == 0 or line.mates or line.moves[index + 2].to_square in (*targets, square)
    if len(targets) > 1 and pays:
        targets.sort(key=lambda target: -value_at(board, target))
        yield _at(line, index, Kind.FORK, *targets[:2])


def _is_taken_for_nothing(line: Continuation, index: int) -> bool:
    own, reply, following = (move.to_square for move in line.moves[index : index + 3])
    return own == reply != following


def _pin(line: Continuation, index: int, to_king: bool) -> Iterator[Finding]:
    board, landed = line.boards[index + 1], line.moves[index].to_square
    later = [move.to_square for move in line.moves[index + 2 : line.length : 2]]
    for pin in pins(board, not line.winner):
        square, ray = pin.pinned, chess.SquareSet.ray(pin.pinned, pin.behind)
        if to_king != (board.piece_type_at(pin.behind) == chess.KING):
            continue
        worth = value_at(board, square)
        if landed in board.attacks(square) & ~ray and _would_be_lost(board, landed, square):
            is_taken = line.moves[index + 1 : index + 2] == (chess.Move(square, landed),)
            if to_king or not is_taken or later[:1] == [pin.behind]:
                yield _at(line, index, Kind.PINNED_DEFENDER, *pin)
        if landed == pin.pinner:
            collects = square in later or (later[:1] == [pin.behind] and not to_king)
            if collects or (later[:1] == [landed] and value_at(board, landed) < worth):
                yield _at(line, index, Kind.PIN, *pin)
        elif square in later and is_exposed(board, square) and (worth > 1 or to_king):
            if square in board.attacks(landed):
                yield _at(line, index, Kind.PINNED_TARGET, *pin)
            elif to_king and worth > 1:
                yield _at(line, index, Kind.PIN, *pin)


def _would_be_lost(board: chess.Board, square: chess.Square, taker: chess.Square) -> bool:
    return value_at(board, square) > value_at(board, taker) or not is_defended(board, square)


def _collects(line: Continuation, index: int) -> chess.SquareSet:
    """The squares that the winner's next move crosses to capture something that stood still."""
    if index + 2 >= line.length:
        return chess.SquareSet()
    reply, move, board = line.moves[index + 1], line.moves[index + 2], line.boards[index + 2]
    if not board.is_capture(move) or reply.to_square == move.to_square:
        return chess.SquareSet()
    return chess.SquareSet(chess.between(move.from_square, move.to_square))


def _skewer(line: Continuation, index: int) -> Iterator[Finding]:
    if (crossed := _collects(line, index)) and line.moves[index + 1].from_square in crossed:
        board = line.boards[index + 1]
        front, back = line.moves[index + 1].from_square, line.moves[index + 2].to_square
        outranks = value_at(board, front) > value_at(board, back)
        if outranks and is_exposed(line.boards[index + 2], back):
            yield _at(line, index, Kind.SKEWER, front, back)


def _discovered_attack(line: Continuation, index: int) -> Iterator[Finding]:
    move, board = line.moves[index], line.boards[index + 1]
    if line.boards[index].is_castling(move):
        return
    if board.checkers_mask() & ~chess.BB_SQUARES[move.to_square]:
        kind = Kind.DOUBLE_CHECK if len(board.checkers()) > 1 else Kind.DISCOVERED_ATTACK
        yield _at(line, index, kind, *board.pieces(chess.KING, board.turn))
    elif move.from_square in _collects(line, index):
        capture = line.moves[index + 2]
        if move.to_square not in (capture.from_square, capture.to_square):
            yield _at(line, index, Kind.DISCOVERED_ATTACK, capture.to_square)


def _trapped_piece(line: Continuation, index: int) -> Iterator[Finding]:
    if index + 2 >= line.length:
        return
    board, reply, capture = line.boards[index + 1], *line.moves[index + 1 : index + 3]
    square = reply.from_square if reply.to_square == capture.to_square else capture.to_square
    taken = victim(line.boards[index + 2], capture)
    if taken not in (None, chess.PAWN) and is_trapped(board, square):
        yield _at(line, index, Kind.TRAPPED_PIECE, square)


def undermining(line: Continuation, index: int) -> Iterator[Finding]:
    """The next move lands on a square that was guarded until this one dealt with the guard."""
    board, ready = line.boards[index], line.boards[index + 2]
    move, reply, blow = line.moves[index : index + 3]
    target, guards = blow.to_square, board.attackers(not line.winner, blow.to_square)
    is_mate = line.boards[index + 3].is_checkmate()
    pays = is_mate or (ready.is_capture(blow) and exchange(ready, blow) > 0)
    if not pays or target in (move.to_square, reply.to_square):
        return
    if board.is_legal(blow) and board.is_capture(blow) and exchange(board, blow) > 0:
        return
    if move.to_square in guards:
        yield _at(line, index, Kind.CAPTURING_DEFENDER, move.to_square, target, before=True)
    elif reply.from_square in guards and target not in ready.attacks(reply.to_square):
        if reply.to_square == move.to_square:
            guarded_both = value_at(board, move.to_square) > 0
            kind = Kind.OVERLOADING if guarded_both else Kind.DEFLECTION
        elif board.piece_type_at(reply.from_square) == chess.PAWN:
            return
        elif reply.from_square in line.boards[index + 1].attacks(move.to_square):
            kind = Kind.CHASING_DEFENDER
        elif line.boards[index + 1].is_check():
            kind = Kind.DEFLECTION
        else:
            return
        squares = (reply.from_square, target, move.to_square)
        yield _at(line, index, kind, *squares[: 2 + (kind is Kind.OVERLOADING)], before=True)


def intermezzo(line: Continuation) -> Iterator[Finding]:
    """A check or a capture first, and only then the piece that was there to be taken."""
    board, (move, reply, blow) = line.boards[0], line.moves[:3]
    is_forcing = line.boards[1].is_check() or board.is_capture(move)
    if not is_forcing or blow.to_square in (move.to_square, reply.to_square):
        return
    waiting, _ = winning_captures(board).get(blow.to_square, (0, None))
    if waiting >= max(2, exchange(board, move) + 1):
        yield _at(line, 0, Kind.INTERMEZZO, blow.to_square)


def _promotion(line: Continuation, index: int) -> Iterator[Finding]:
    if line.moves[index].promotion:
        yield _at(line, index, Kind.PROMOTION, line.moves[index].to_square)


def _is_back_rank_mate(board: chess.Board) -> bool:
    loser = board.turn
    home = chess.BB_RANK_1 if loser else chess.BB_RANK_8
    front = chess.BB_RANK_2 if loser else chess.BB_RANK_7
    king = king_of(board, loser)
    if not (chess.BB_SQUARES[king] & home and board.checkers_mask() & home):
        return False
    return not chess.BB_KING_ATTACKS[king] & front & ~board.occupied_co[loser]


_FINDERS: tuple[Callable[[Continuation, int], Iterator[Finding]], ...] = (
    _fork,
    _skewer,
    _discovered_attack,
    _trapped_piece,
    lambda line, index: _pin(line, index, to_king=True),
    lambda line, index: _pin(line, index, to_king=False),
    lambda line, index: undermining(line, index) if index + 2 < line.length else iter(()),
    lambda line, index: intermezzo(line) if index == 0 and line.length > 2 else iter(()),
    _promotion,
)
