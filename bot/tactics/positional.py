"""The quiet gains of a line's first move: in development, the centre, pawns, pieces and trades."""

from collections.abc import Iterator

import chess

from bot.tactics import features
from bot.tactics.continuation import Continuation
from bot.tactics.findings import Finding, Kind
from bot.tactics.material import is_recapture, lead, takings, value_at
from bot.tactics.threats import new_targets, relative_rank

_FREER_BY, _CRAMPED_BY = 3, 3  # squares
_LASTING = 4  # plies
_EARLY = 25  # moves; later, a piece on its first square has probably been out


def gains(line: Continuation) -> Iterator[Finding]:
    board, move = line.boards[0], line.moves[0]
    piece = board.piece_type_at(move.from_square)
    if board.is_castling(move):
        yield Finding.on(board, Kind.CASTLING, (move,), move.from_square)
    elif piece == chess.PAWN:
        yield from _by_a_pawn(line)
    elif piece == chess.KING:
        yield from _by_the_king(line)
    elif not is_traded(line):
        yield from _by_a_piece(line)
    yield from _queens_off(line)
    if is_traded(line):
        yield from _by_a_trade(line)
    elif piece != chess.PAWN and not board.is_capture(move):
        yield from _stops_a_pawn(line)


def is_traded(line: Continuation) -> bool:
    """The first move takes, or offers, a piece of its own worth, and is taken."""
    if len(line.moves) < 2 or line.moves[1].to_square != line.moves[0].to_square:
        return False
    end = 2 if takings(line.boards[0], line.moves[0]) else 3
    return end < len(line.boards) and lead(line.boards[end], True) == lead(line.boards[0], True)


def traded_position(line: Continuation) -> chess.Board:
    return line.boards[2 if takings(line.boards[0], line.moves[0]) else 3]


def _queens_off(line: Continuation) -> Iterator[Finding]:
    """It suits the side that is ahead, or whose king is in the more danger."""
    board, colour, shown = line.boards[0], line.winner, line.moves[:3]
    if board.queens.bit_count() != 2 or line.boards[:4][-1].queens:
        return
    own, other = (features.king_attackers(board, side).bit_count() for side in (colour, not colour))
    if lead(board, colour) > 0 or other > max(1, own):
        yield Finding.on(board, Kind.QUEENS_OFF, shown, *chess.SquareSet(board.queens))


def _by_a_pawn(line: Continuation) -> Iterator[Finding]:
    board, child, move, colour = line.boards[0], line.boards[1], line.moves[0], line.winner
    landed, had = move.to_square, features.passed_pawns(board, colour)
    is_taken = len(line.moves) > 1 and line.moves[1].to_square == landed
    if move.from_square in had and not is_taken and not move.promotion:
        yield Finding.on(child, Kind.PAWN_ADVANCE, (move,), landed)
    for plies in (1, 3):
        if plies < len(line.boards) and not (plies == 1 and is_taken):
            has = features.passed_pawns(line.boards[plies], colour)
            files = {chess.square_file(square) for square in had}
            made = [square for square in has if chess.square_file(square) not in files]
            if len(has) > len(had) and made:
                end, shown = line.boards[plies], line.moves[:plies]
                yield Finding.on(end, Kind.PASSED_PAWN, shown, made[0], index=plies - 1)
                break
    if features.is_endgame(board):
        return
    holds_the_centre = landed in features.CENTRE and not is_taken
    if board.is_capture(move):
        if holds_the_centre and is_recapture(board, move):
            yield Finding.on(child, Kind.CENTRE, (move,), landed)
        return
    king, own_king = (features.king_of(board, side) for side in (not colour, colour))
    apart = [abs(chess.square_file(sq) - chess.square_file(king)) for sq in (landed, own_king)]
    is_a_storm = apart[0] <= 1 and apart[1] >= 4 and chess.square_file(landed) not in (3, 4)
    is_a_storm = is_a_storm and relative_rank(landed, colour) >= 3
    if is_a_storm and features.has_queen(board, colour) and not new_targets(board, move):
        yield Finding.on(child, Kind.PAWN_STORM, line.moves[:3], king)
    had_room, has_room = (features.mobility(b, not colour) for b in (board, child))
    if relative_rank(landed, colour) >= 4 and not is_taken and has_room <= had_room - _CRAMPED_BY:
        yield Finding.on(child, Kind.CRAMP, (move,), king)
    struck = child.attacks(landed) & child.pieces(chess.PAWN, not colour) & features.CENTRE
    if struck:
        yield Finding.on(child, Kind.PAWN_BREAK, line.moves[:3], struck.pop())
    elif holds_the_centre and board.queens:
        yield Finding.on(child, Kind.CENTRE, (move,), landed)


def _by_the_king(line: Continuation) -> Iterator[Finding]:
    board, child, move, colour = line.boards[0], line.boards[1], line.moves[0], line.winner
    if not features.is_endgame(board) or board.is_capture(move):
        return
    other = features.king_of(board, not colour)
    distances = chess.square_distance, chess.square_manhattan_distance
    faces = all(distance(move.to_square, other) == 2 for distance in distances)
    was, now = (relative_rank(square, colour) for square in (move.from_square, move.to_square))
    is_nearer = features.king_activity(child, colour) > features.king_activity(board, colour)
    if faces and board.occupied == board.kings | board.pawns:
        yield Finding.on(child, Kind.OPPOSITION, line.moves[:3], move.to_square, other)
    elif is_nearer and now >= min(2, was):
        yield Finding.on(child, Kind.ACTIVE_KING, line.moves[:3], move.to_square)


def _by_a_piece(line: Continuation) -> Iterator[Finding]:
    board, child, move, colour = line.boards[0], line.boards[1], line.moves[0], line.winner
    start, landed, piece = move.from_square, move.to_square, board.piece_type_at(move.from_square)
    if value_at(board, landed) or (len(line.moves) > 1 and line.moves[1].to_square == landed):
        return
    reaches_seventh = relative_rank(landed, colour) == 6 != relative_rank(start, colour)
    changes_file = chess.square_file(start) != chess.square_file(landed)
    is_home = features.undeveloped(board, colour) & chess.BB_SQUARES[start]
    if is_home and board.fullmove_number <= _EARLY:
        yield Finding.on(child, Kind.DEVELOPMENT, (move,), landed)
    elif piece == chess.ROOK and reaches_seventh and _has_prey(child, landed):
        yield Finding.on(child, Kind.SEVENTH_RANK, (move,), landed)
    elif piece == chess.ROOK and changes_file and _takes_a_file(board, move):
        yield Finding.on(child, Kind.OPEN_FILE, (move,), landed)
    elif child.is_check():
        return
    elif piece == chess.KNIGHT and features.is_outpost(child, landed, colour):
        yield Finding.on(child, Kind.OUTPOST, (move,), landed)
    elif features.reach(child, landed) >= features.reach(board, start) + _FREER_BY:
        yield Finding.on(child, Kind.ACTIVE_PIECE, (move,), landed)


def _has_prey(board: chess.Board, rook: chess.Square) -> bool:
    rank = chess.BB_RANKS[chess.square_rank(rook)]
    return bool(board.pieces_mask(chess.PAWN, board.turn) & rank)


def _takes_a_file(board: chess.Board, move: chess.Move) -> bool:
    open_files = sum(not board.pawns & file for file in chess.BB_FILES)
    was_open, is_open = (features.is_open(board, sq) for sq in (move.from_square, move.to_square))
    return is_open and not was_open and open_files <= 3


def _stops_a_pawn(line: Continuation) -> Iterator[Finding]:
    for pawn in features.passed_pawns(line.boards[1], not line.winner)[:1]:
        if watching(line, pawn) == (False, True):
            yield Finding.on(line.boards[1], Kind.STOPS_PAWN, line.moves[:1], pawn)


def watching(line: Continuation, pawn: chess.Square) -> tuple[bool, bool]:
    """Whether the piece that moves covers an advanced pawn's path, before and after."""
    board, child, move, other = line.boards[0], line.boards[1], line.moves[0], not line.winner
    ahead = range(pawn + 8, 64, 8) if other else range(pawn - 8, -1, -8)
    path = chess.SquareSet(ahead if relative_rank(pawn, other) >= 4 else ())
    covered = board.attacks(move.from_square) | [move.from_square]
    return bool(path & covered), bool(path & (child.attacks(move.to_square) | [move.to_square]))


def lasting_weakness(line: Continuation, ply: int) -> list[chess.Square]:
    """The doubled or isolated pawns that the capture at `ply` makes, if the line keeps them."""
    square, colour = line.moves[ply].to_square, line.boards[ply].turn
    boards = line.boards[ply], line.boards[ply + 1], line.boards[: ply + _LASTING + 1][-1]
    before, made, later = (features.weak_pawns(board, colour) for board in boards)
    file = chess.square_file(square)
    weak, kept = ([sq for sq in each if chess.square_file(sq) == file] for each in (made, later))
    is_lasting = len(made) > len(before) and square in made and len(kept) >= len(weak)
    return weak[:2] if is_lasting else []


def _by_a_trade(line: Continuation) -> Iterator[Finding]:
    board, move, colour = line.boards[0], line.moves[0], line.winner
    done, shown = traded_position(line), line.moves[:2]
    if board.is_capture(move) and (weak := lasting_weakness(line, 1)):
        yield Finding.on(done, Kind.WEAK_PAWNS, shown, *weak, index=1)
    if value_at(board, move.from_square) == 1:
        return
    other = move.to_square if board.is_capture(move) else line.moves[1].from_square
    yield Finding.on(board, Kind.TRADE, shown, move.from_square, other)
    if done.occupied == done.kings | done.pawns and lead(board, colour) > 0:
        yield Finding.on(board, Kind.PAWN_ENDING, shown, move.from_square)
    elif lead(board, colour) >= 2:
        yield Finding.on(board, Kind.SIMPLIFICATION, shown, move.from_square)
    pairs = [features.has_bishop_pair(b, c) for b in (board, done) for c in (colour, not colour)]
    if pairs == [True, True, True, False]:
        yield Finding.on(board, Kind.BISHOP_PAIR, shown, move.to_square)
    is_inside = relative_rank(move.to_square, colour) <= 3
    bears_on_king = features.king_attackers(board, not colour) & chess.BB_SQUARES[move.to_square]
    if board.is_capture(move) and (is_inside or bears_on_king) and not board.is_check():
        yield Finding.on(board, Kind.TRADES_ACTIVE_PIECE, shown, move.to_square)
