"""What one line is after, short of winning something by force."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import chess

from bot.tactics import features
from bot.tactics.continuation import Continuation
from bot.tactics.findings import VALUES, Finding, Kind
from bot.tactics.material import exchange, is_recapture, lead
from bot.tactics.positional import gains
from bot.tactics.pressure import defences, pressure
from bot.tactics.threats import is_forcing, winning_captures
from bot.tactics.weights import weight_of

FURTHEST = 8  # plies
_FORCEFUL = 33  # a weight
_LASTING = (
    Kind.BISHOP_PAIR,
    Kind.ACTIVE_KING,
    Kind.OUTPOST,
    Kind.SEVENTH_RANK,
    Kind.WEAK_PAWNS,
    Kind.CRAMP,
)
_BREAKS = (Kind.KING_OPENED, Kind.PAWN_BREAK)  # further off, their pawns may not be there yet
_BY_CHANCE = (
    Kind.CAPTURE,
    Kind.CAPTURING_DEFENDER,
    Kind.CHASING_DEFENDER,
    Kind.OVERLOADING,
    Kind.DEFLECTION,
    Kind.FORK_THREAT,
    Kind.KING_CHASED,
    Kind.QUEENS_OFF,
)


def purposes(line: Continuation, defending: bool = True) -> list[Finding]:
    """What the line's first move does, short of winning something."""
    if not line.moves or line.boards[1].is_checkmate():
        return []
    found = [*pressure(line), *gains(line), *(defences(line) if defending else ())]
    found = [replace(finding, weight=weight_of(finding)) for finding in found]
    if len(line.moves) > 2 and any(finding.kind is Kind.KING_DRAWN_OUT for finding in found):
        sequels = purposes(from_ply(line, 2), defending=False)
        found += [behind(line.moves[:2], sequel) for sequel in sequels if not sequel.index]
    return found


def plans(line: Continuation, defending: bool) -> list[Finding]:
    """Where the first move only prepares something, what the next ones do."""
    found = purposes(line, defending)
    is_endgame = features.is_endgame(line.boards[0])
    chance = (*_BY_CHANCE, *(() if is_endgame else (Kind.PASSED_PAWN, Kind.PAWN_ADVANCE)))
    if len(line.moves) > 1 and not is_recapture(line.boards[1], line.moves[1]):
        chance = (*chance, Kind.DISCOVERED_ATTACK, Kind.DOUBLE_ATTACK)
    for ply in (2, 4):
        if len(line.moves) <= ply or any(finding.weight >= _FORCEFUL for finding in found):
            break
        # A tactic further on depends on a reply that nothing forces.
        is_forced = ply == 2 and is_forcing(line.boards[0], line.moves[0])
        for sequel in purposes(from_ply(line, ply), defending=False):
            is_forceful = sequel.weight >= _FORCEFUL and sequel.kind not in chance and ply == 2
            is_lasting = sequel.kind in _LASTING or (sequel.kind in _BREAKS and ply == 2)
            if is_lasting or (is_forceful and not sequel.index):
                weight = sequel.weight * (0.8 if is_forced else 0.6)
                found.append(replace(behind(line.moves[:ply], sequel), weight=weight))
    return found


def behind(moves: Sequence[chess.Move], found: Finding) -> Finding:
    """The same finding, in a line that starts with those moves."""
    return replace(found, line=(*moves, *found.line), index=found.index + len(moves))


def target(line: Continuation, rival: Continuation | None = None) -> Iterator[Finding]:
    """The first pawn or minor piece that stands still until the line wins it."""
    for ply in range(2, min(FURTHEST, len(line.moves)), 2):
        board, ready, square = line.boards[0], line.boards[ply], line.moves[ply].to_square
        piece = board.piece_at(square)
        stays = all(each.piece_at(square) == piece for each in line.boards[1 : ply + 1])
        if not (piece and stays) or VALUES[piece.piece_type] > 3:
            continue
        if ply == 2:
            is_won = exchange(ready, line.moves[ply]) > 0
        else:
            end = settled(line, min(ply + 2, len(line.moves)))
            is_won = lead(end, line.winner) > lead(board, line.winner) and _aims_at(line, ply)
        falls_anyway = rival and _falls_in(rival, square, piece)
        if is_won and not falls_anyway and square not in winning_captures(board):
            found = Finding.on(board, Kind.TARGET, line.moves[: ply + 1], square)
            yield replace(found, weight=(38 if piece.piece_type == chess.PAWN else 50) - ply + 2)
            return


def _aims_at(line: Continuation, ply: int) -> bool:
    """The piece that moves first attacks what is taken at `ply`, or walks up to it in an ending."""
    square = line.moves[0].to_square
    if line.moves[ply].to_square in line.boards[1].attacks(square):
        return line.moves[1].to_square != square
    if line.boards[0].is_capture(line.moves[0]) or not features.is_endgame(line.boards[0]):
        return False
    for move in line.moves[2:ply:2]:
        square = move.to_square if move.from_square == square else square
    return line.moves[ply].from_square == square


def _falls_in(line: Continuation, square: chess.Square, piece: chess.Piece) -> bool:
    return any(
        move.to_square == square and line.boards[ply].piece_at(square) == piece
        for ply, move in enumerate(line.moves[:FURTHEST])
    )


def from_ply(line: Continuation, ply: int) -> Continuation:
    return Continuation(line.boards[ply], line.moves[ply:])


def settled(line: Continuation, plies: int) -> chess.Board:
    """Not in the middle of a trade."""
    while plies < len(line.moves) and is_recapture(line.boards[plies], line.moves[plies]):
        plies += 1
    return line.boards[plies]
