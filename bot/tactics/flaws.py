"""What a move itself does wrong: how it lets a blow land, and what it quietly spoils."""

from collections.abc import Iterator, Sequence

import chess

from bot.tactics import features
from bot.tactics.continuation import Continuation
from bot.tactics.findings import VALUES, Finding, Kind, Trade
from bot.tactics.material import after, exchange, is_exposed, lead, value_at, victim
from bot.tactics.positional import is_traded, lasting_weakness, traded_position, watching
from bot.tactics.threats import PASS, relative_rank

_CRAMPED_BY = 3  # squares
_OPENING_MOVES = 14
_A_THREAT = 40  # the least weight of something that deserves the name


def cause(played: Continuation, blow: Finding, threat: Sequence[chess.Move]) -> Finding | None:
    """Why the reply works. `threat` is what the opponent would have played after a pass."""
    board, child, (move, reply) = played.boards[0], played.boards[1], played.moves[:2]
    target, shown = reply.to_square, played.moves[:2]
    just_takes = blow.kind in (Kind.CAPTURE, Kind.HANGING_PIECE)
    if target == move.to_square:
        kind = Kind.LOSING_CAPTURE if board.is_capture(move) else Kind.MOVES_INTO_ATTACK
        is_lost = just_takes and exchange(board, move) < 0
        return Finding.on(child, kind, shown, target) if is_lost else None
    passed = after(board, PASS)
    if was_possible := not board.is_check() and passed.is_legal(reply):
        was_on = exchange(passed, reply) >= max(1, exchange(child, reply))
        if was_on and just_takes:
            return Finding.on(child, Kind.LEAVES_ATTACKED, shown, target)
        is_threat = tuple(threat[:1]) == (reply,) or (was_on and blow.pays and not blow.mate_in)
        if after(passed, reply).is_checkmate() or (is_threat and _is_unchanged(passed, blow)):
            return Finding.on(child, Kind.IGNORES_THREAT, shown, target)
    if move.from_square in chess.SquareSet.between(reply.from_square, target):
        return Finding.on(child, Kind.OPENS_LINE, shown, target, reply.from_square)
    for guard in board.attackers(board.turn, target) & ~chess.BB_SQUARES[move.from_square]:
        if just_takes and move.to_square in chess.SquareSet.between(guard, target):
            return Finding.on(child, Kind.BLOCKS_GUARD, shown, target, guard)
    guarded = target in board.attacks(move.from_square) and not board.is_castling(move)
    if guarded and target not in child.attacks(move.to_square):
        was_safe = not was_possible or exchange(passed, reply) < exchange(child, reply)
        is_by_the_king = child.piece_type_at(reply.from_square) == chess.KING
        if was_safe and (just_takes or (blow.weight >= _A_THREAT and not is_by_the_king)):
            return Finding.on(child, Kind.STOPS_GUARDING, shown, target)
    return None


def _is_unchanged(passed: chess.Board, blow: Finding) -> bool:
    """It would have gone just the same without the move, which did nothing about it."""
    move, played = blow.line[0], after(passed, PASS)
    is_itself_a_threat = blow.kind in (Kind.THREAT, Kind.MATE_THREAT, Kind.TARGET)
    if blow.weight < _A_THREAT or is_itself_a_threat or move.to_square in blow.squares:
        return False
    played.push(move)
    for step in blow.line[1 : blow.index + 1]:
        if not passed.is_legal(step):
            return False
        passed, played = after(passed, step), after(played, step)
        if passed.checkers() != played.checkers():
            return False
    return move.from_square not in passed.attacks(blow.line[1].to_square)


def flaws(played: Continuation) -> Iterator[Finding]:
    board = played.boards[0]
    if is_traded(played):
        yield from _of_a_trade(played)
    elif not board.is_castling(played.moves[0]):
        yield from _of_a_placing(played)
    yield from _of_the_pawns(played)
    yield from _two_for_one(played)
    if features.has_queen(played.boards[min(2, len(played.moves))], not played.winner):
        yield from _of_the_king(played)


def _two_for_one(played: Continuation) -> Iterator[Finding]:
    for plies in (4, 6)[: max(0, len(played.moves) // 2 - 1)]:
        taken = [victim(played.boards[ply], played.moves[ply]) for ply in range(plies)]
        won, lost = ([p for p in taken[side::2] if p and p != chess.PAWN] for side in (0, 1))
        net = Trade.net(won, lost)
        gives_two_pieces = [VALUES[piece] for piece in net.lost] == [3, 3]
        if all(taken[1::2]) and net.won == (chess.ROOK,) and gives_two_pieces:
            yield Finding(Kind.TWO_PIECES_FOR_A_ROOK, played.moves[:plies], plies - 1)
            return


def _of_the_king(played: Continuation) -> Iterator[Finding]:
    board, child, move, colour = played.boards[0], played.boards[1], played.moves[0], played.winner
    king, shown = features.king_of(child, colour), (move,)
    if board.is_castling(move):
        if features.cover(child, colour) <= 3 or features.faces_a_rook(child, colour):
            yield Finding.on(child, Kind.EXPOSES_KING, shown, king)
    elif board.has_castling_rights(colour) and not child.has_castling_rights(colour):
        yield Finding.on(child, Kind.GIVES_UP_CASTLING, shown, king)
    elif move.to_square == king:
        steps_up = relative_rank(king, colour) > max(1, relative_rank(move.from_square, colour))
        if steps_up and features.cover(child, colour) <= 2:
            yield Finding.on(child, Kind.EXPOSES_KING, shown, king)
    elif features.cover_pawns(board, colour) & chess.BB_SQUARES[move.from_square]:
        # Before castling, the centre pawns are meant to move.
        is_central = chess.square_file(move.from_square) in (2, 3, 4)
        loosens = features.cover(child, colour) < features.cover(board, colour)
        if loosens and not (is_central and board.has_castling_rights(colour)):
            yield Finding.on(child, Kind.WEAKENS_KING, shown, king)


def _of_the_pawns(played: Continuation) -> Iterator[Finding]:
    board, move, colour = played.boards[0], played.moves[0], played.winner
    if board.piece_type_at(move.from_square) != chess.PAWN or not board.is_capture(move):
        return
    if is_traded(played):
        if features.centre_pawns(played.boards[2], colour) < features.centre_pawns(board, colour):
            yield Finding.on(board, Kind.GIVES_UP_CENTRE, played.moves[:2], move.from_square)
    elif weak := lasting_weakness(played, 0):
        yield Finding.on(played.boards[1], Kind.WEAKENS_PAWNS, (move,), *weak)


def _of_a_placing(played: Continuation) -> Iterator[Finding]:
    board, child, move, colour = played.boards[0], played.boards[1], played.moves[0], played.winner
    start, landed, piece = move.from_square, move.to_square, board.piece_type_at(move.from_square)
    if board.is_capture(move):
        return
    at_home = features.undeveloped(child, colour)
    develops = features.undeveloped(board, colour) & chess.BB_SQUARES[start]
    is_idle = piece != chess.PAWN or chess.square_file(start) not in (2, 3, 4)
    is_opening = board.fullmove_number <= _OPENING_MOVES and not board.is_check()
    had_to_move = piece != chess.PAWN and is_exposed(board, start)
    if is_opening and at_home.bit_count() >= 2 and is_idle and not (develops or had_to_move):
        yield Finding.on(child, Kind.SLOW_DEVELOPMENT, (move,), landed, *chess.SquareSet(at_home))
    for bishop in child.pieces(chess.BISHOP, colour) & ~chess.BB_SQUARES[landed]:
        had, has = (features.reach(b, bishop) for b in (board, child))
        if has <= 2 and had - has >= _CRAMPED_BY:
            yield Finding.on(child, Kind.BLOCKS_PIECE, (move,), bishop)
    for pawn in features.passed_pawns(child, not colour)[:1]:
        runs = pawn in (reply.from_square for reply in played.moves[1:6:2])
        if runs and piece != chess.PAWN and watching(played, pawn) == (True, False):
            yield Finding.on(child, Kind.FREES_PAWN, (move,), pawn)
    if child.is_check() and features.is_endgame(board) and len(played.boards) > 2:
        was, now = (features.king_activity(b, not colour) for b in (child, played.boards[2]))
        if now > was:
            king = features.king_of(child, not colour)
            yield Finding.on(child, Kind.DRIVES_KING_FORWARD, played.moves[:2], king)
    if piece == chess.KING:
        drifts = features.king_activity(child, colour) < features.king_activity(board, colour)
        if features.is_endgame(board) and drifts:
            yield Finding.on(child, Kind.PASSIVE_KING, (move,), landed)
    elif piece != chess.PAWN:
        retreats = relative_rank(landed, colour) < relative_rank(start, colour)
        on_the_rim = piece == chess.KNIGHT and chess.square_file(landed) in (0, 7)
        had, has = features.reach(board, start), features.reach(child, landed)
        if (retreats or on_the_rim) and has <= had - _CRAMPED_BY + on_the_rim:
            yield Finding.on(child, Kind.PASSIVE_PIECE, (move,), landed)


def _of_a_trade(played: Continuation) -> Iterator[Finding]:
    board, (move, reply), colour = played.boards[0], played.moves[:2], played.winner
    done, shown, start = traded_position(played), played.moves[:2], move.from_square
    piece, takes = board.piece_type_at(start), board.is_capture(move)
    if piece != chess.PAWN:
        if done.occupied == done.kings | done.pawns:
            yield Finding.on(board, Kind.TRADES_INTO_PAWN_ENDING, shown, start)
        elif lead(board, colour) <= (-1 if piece == chess.QUEEN else -2):
            yield Finding.on(board, Kind.TRADES_WHEN_BEHIND, shown, start)
        attackers = features.king_attackers(board, colour)
        if piece == chess.QUEEN and attackers.bit_count() > 1 and attackers & board.queens:
            king = features.king_of(board, not colour)
            yield Finding.on(board, Kind.TRADES_ATTACKER, shown, start, king)
        elif piece == chess.QUEEN:
            yield Finding.on(board, Kind.TRADES_QUEENS, shown, start)
        king = features.king_of(board, colour)
        is_fianchettoed = chess.square_file(start) in (1, 6) and relative_rank(start, colour) == 1
        guards = is_fianchettoed and chess.square_distance(start, king) == 1
        takes_a_knight = victim(board, move) == chess.KNIGHT
        if piece == chess.BISHOP and guards and takes_a_knight:
            yield Finding.on(board, Kind.GIVES_UP_FIANCHETTO, shown, start, king)
        if features.has_bishop_pair(board, colour) and not features.has_bishop_pair(done, colour):
            keeps_theirs = features.has_bishop_pair(done, not colour)
            if takes_a_knight and keeps_theirs:
                yield Finding.on(board, Kind.GIVES_UP_BISHOP_PAIR, shown, start)
    is_traded_too = any(step.to_square == reply.to_square for step in played.moves[2:3])
    if takes and value_at(done, reply.to_square) in (3, 5, 9) and not is_traded_too:
        had, has = features.reach(board, reply.from_square), features.reach(done, reply.to_square)
        was_home = relative_rank(reply.from_square, not colour) == 0
        is_freed = has >= had + _CRAMPED_BY and value_at(done, reply.to_square) < 9
        if is_freed or (was_home and has > had):
            yield Finding.on(done, Kind.HELPFUL_TRADE, shown, reply.to_square, index=1)
