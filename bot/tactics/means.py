"""How a line wins what it wins. Each detector starts from the capture that decides it."""

from collections.abc import Iterator
from dataclasses import dataclass

import chess

from bot.tactics.continuation import Capture, Continuation
from bot.tactics.findings import Finding, Kind
from bot.tactics.gains import Gain
from bot.tactics.material import exchange, is_defended, is_exposed, is_recapture, value_at
from bot.tactics.threats import (
    Pin,
    evident_capture,
    is_trapped,
    mate_threat,
    new_targets,
    pins,
    relative_rank,
)

_THEMES = {
    Kind.BACK_RANK_MATE: Kind.BACK_RANK_MATE,
    Kind.HANGING_PIECE: Kind.HANGING_PIECE,
    Kind.FORK: Kind.FORK,
    Kind.PIN: Kind.PIN,
    Kind.PINNED_DEFENDER: Kind.PIN,
    Kind.SKEWER: Kind.SKEWER,
    Kind.DISCOVERED_ATTACK: Kind.DISCOVERED_ATTACK,
    Kind.TRAPPED_PIECE: Kind.TRAPPED_PIECE,
    Kind.PASSED_PAWN: Kind.PROMOTION,
}
MOTIFS = tuple(dict.fromkeys(kind.value for kind in (Kind.MATE, *_THEMES.values())))
_PREPARED_WITHIN = 4  # plies before the capture


@dataclass(frozen=True)
class _Blow:
    """One of the winner's moves, on the way to the prize."""

    line: Continuation
    index: int
    prize: Capture

    @property
    def move(self) -> chess.Move:
        return self.line.moves[self.index]

    @property
    def board(self) -> chess.Board:
        """After the move."""
        return self.line.boards[self.index + 1]

    @property
    def victim(self) -> chess.Square:
        return self.line.square_at(self.index + 1, self.prize.square, self.prize.ply)

    @property
    def taker(self) -> chess.Square:
        start = self.line.moves[self.prize.ply].from_square
        return self.line.square_at(self.index + 1, start, self.prize.ply)

    @property
    def victim_stays(self) -> bool:
        """Or it only sells itself."""
        fled = self.line.boards[self.prize.ply - 1], self.line.moves[self.prize.ply - 1]
        is_sold = fled[1].from_square == self.victim and fled[0].is_capture(fled[1])
        return self.victim == self.prize.square or is_sold

    @property
    def victim_has_just_come(self) -> bool:
        """Then whatever brought it there is the point."""
        return self.victim in (each.to_square for each in self.line.moves[1 : self.index])

    def found(self, kind: Kind, *squares: chess.Square) -> Finding:
        return Finding(kind, self.index + 1, squares)


def of_gain(board: chess.Board, gain: Gain, start: int) -> list[Finding]:
    """The most telling first. `board` knows its last move, and the winner moves at `start`."""
    line, prize = gain.line, _decisive(gain)
    found = list(_pinned_defender(line, prize.ply, prize))
    first, position = line.moves[start], line.boards[start]
    on_one_square = all(move.to_square == first.to_square for move in line.moves[start : gain.told])
    is_plain = position.is_capture(first) and exchange(position, first) >= gain.trade.worth
    if is_plain and (prize.ply == start or on_one_square):
        takes_back = not start and is_recapture(board, first)
        return [*found, _capture(line, start, takes_back), *_discovered_check(line, start)]
    blows = [_Blow(line, index, prize) for index in range(start, prize.ply, 2)]
    if prize.piece == chess.PAWN and len(blows) > 2:
        return []  # whatever finally takes it is not why it fell
    found += [each for blow in blows[:1] for each in _mate_threat(blow)]
    for blow in reversed(blows):
        if prize.ply - blow.index <= _PREPARED_WITHIN and not blow.victim_has_just_come:
            for detector in (_discovery, _fork, _skewer, _pin, _trap):
                found += detector(blow)
            found += _pinned_defender(line, blow.index, prize)
    found += _discovered_check(line, prize.ply)
    found += _passed_pawn(line, prize)
    if prize.piece != chess.PAWN:
        found += [each for blow in blows[:1] for each in _fork_that_is_bought_off(blow)]
    # Later than the second move, a guard is a detail of one line among many.
    found += _undermining(blows[-1]) if 0 < len(blows) <= 2 else ()
    found += [each for blow in blows[-1:] for each in _mate_threat(blow)]
    found += [Finding(Kind.MATE_THREAT, gain.or_mated)] if gain.or_mated else []
    if not found and prize.ply == start and exchange(position, first) > 0:
        found.append(_capture(line, start, not start and is_recapture(board, first)))
    return found


def _decisive(gain: Gain) -> Capture:
    """The prize, unless that is only bought, and a later capture makes the profit."""
    line = gain.line

    def profit(capture: Capture) -> int:
        return exchange(line.boards[capture.ply], line.moves[capture.ply])

    own = (each for each in line.captures if each.taker == gain.side and each.ply < gain.told)
    return gain.prize if profit(gain.prize) > 0 else max(own, key=profit)


def of_mate(line: Continuation, start: int) -> list[Finding]:
    end, found = line.boards[-1], []
    if end.is_checkmate() and _is_back_rank_mate(end):
        found.append(Finding(Kind.BACK_RANK_MATE, len(line.moves)))
    if any(capture.ply == start for capture in line.captures):
        first = line.captures[0]
        is_a_trade = first.ply < start and first.square == line.moves[start].to_square
        found.append(_capture(line, start, takes_back=is_a_trade))
    for index in range(start, len(line.moves), 2):
        found += _discovered_check(line, index)
        if line.moves[index].promotion:
            found.append(Finding(Kind.PASSED_PAWN, index + 1, (line.moves[index].to_square,)))
    return found


def motifs(line: Continuation, means: list[Finding]) -> tuple[str, ...]:
    """Lichess's themes, in which a pin is against the king, and a double check no discovery."""

    def counts(found: Finding) -> bool:
        if found.kind is Kind.DISCOVERED_ATTACK:
            return len(line.boards[found.plies].checkers()) < 2
        if _THEMES.get(found.kind) is not Kind.PIN:
            return found.kind in _THEMES
        return line.boards[found.plies].piece_type_at(found.squares[1]) == chess.KING

    return tuple(dict.fromkeys(_THEMES[found.kind].value for found in means if counts(found)))


def _capture(line: Continuation, index: int, takes_back: bool) -> Finding:
    capture = next(each for each in line.captures if each.ply == index)
    board, kind = line.boards[index], Kind.CAPTURE
    if board.piece_type_at(capture.square) == chess.PAWN:
        kind = Kind.PAWN_CAPTURE
    elif takes_back:
        kind = Kind.RECAPTURE
    elif not is_defended(board, capture.square):
        kind = Kind.HANGING_PIECE
    return Finding(kind, index, (capture.square,))


def _fork(blow: _Blow) -> Iterator[Finding]:
    board, square, victim = blow.board, blow.move.to_square, blow.victim
    if blow.taker != square or victim not in board.attacks(square) or not blow.victim_stays:
        return
    enemies = board.attacks(square) & board.occupied_co[board.turn] & ~chess.BB_SQUARES[victim]
    others = [
        target
        for target in enemies
        if board.piece_type_at(target) != chess.PAWN
        and (value_at(board, target) > value_at(board, square) or not is_defended(board, target))
    ]
    # A piece that could have been taken at once needed no fork.
    before, start = blow.line.boards[blow.index], blow.move.from_square
    was_attacked = before.attacks(start) if is_exposed(before, victim) else chess.SquareSet()
    is_a_target = value_at(board, victim) > value_at(board, square) or not is_defended(
        board, victim
    )
    if others and is_a_target and victim not in was_attacked and not evident_capture(board, square):
        pair = (max(others, key=lambda target: value_at(board, target)), victim)
        yield blow.found(Kind.FORK, *sorted(pair, key=lambda target: -value_at(board, target)))


def _fork_that_is_bought_off(blow: _Blow) -> Iterator[Finding]:
    """Both pieces are at stake, whichever the loser then chooses to give."""
    board, square = blow.board, blow.move.to_square
    targets = new_targets(blow.line.boards[blow.index], blow.move) if not board.is_check() else []
    forked = [
        each for each in targets if each in board.attacks(square) and value_at(board, each) > 1
    ]
    if len(forked) > 1 and not evident_capture(board, square):
        yield blow.found(Kind.FORK, *sorted(forked[:2], key=lambda each: -value_at(board, each)))


def _skewer(blow: _Blow) -> Iterator[Finding]:
    board, square, victim = blow.board, blow.move.to_square, blow.victim
    crossed = chess.SquareSet(chess.between(square, victim) & board.occupied)
    if blow.taker != square or len(crossed) != 1 or victim != blow.prize.square:
        return
    front = crossed.pop()
    is_attacked = front in board.attacks(square) and board.color_at(front) == board.turn
    goes_straight = blow.line.moves[blow.prize.ply].from_square == square
    if is_attacked and goes_straight and value_at(board, front) > value_at(board, victim):
        yield blow.found(Kind.SKEWER, front, victim)


def _discovery(blow: _Blow) -> Iterator[Finding]:
    move, board, victim, taker = blow.move, blow.board, blow.victim, blow.taker
    if blow.line.boards[blow.index].is_castling(move) or not blow.victim_stays:
        return
    if taker == move.to_square:
        yield from _discovered_check(blow.line, blow.index)
    elif victim in board.attacks(taker) and move.from_square in _between(taker, victim):
        yield blow.found(Kind.DISCOVERED_ATTACK, victim)


def _discovered_check(line: Continuation, index: int) -> Iterator[Finding]:
    move, board = line.moves[index], line.boards[index + 1]
    is_uncovered = board.checkers_mask() & ~chess.BB_SQUARES[move.to_square]
    if is_uncovered and not line.boards[index].is_castling(move):
        kings = board.pieces(chess.KING, board.turn)
        yield Finding(Kind.DISCOVERED_ATTACK, index + 1, tuple(kings))


def _pin(blow: _Blow) -> Iterator[Finding]:
    """The prize cannot run, or it stands behind a piece that had to."""
    board, landed, victim = blow.board, blow.move.to_square, blow.victim
    for pin in () if blow.move.promotion else _firmest_pins(board):
        is_new = landed == pin.pinner or pin.pinned in board.attacks(landed)
        ways_out = board.generate_pseudo_legal_moves(chess.BB_SQUARES[pin.pinned])
        ray = chess.SquareSet.ray(pin.pinned, pin.behind)
        matters = any(move.to_square not in ray for move in ways_out)
        is_collected = (pin.behind, pin.pinner, landed) == (victim, blow.taker, pin.pinner)
        if is_new and matters and (pin.pinned == victim or is_collected) and blow.victim_stays:
            yield blow.found(Kind.PIN, pin.pinned, pin.behind)


def _pinned_defender(line: Continuation, index: int, prize: Capture) -> Iterator[Finding]:
    """A capture that would lose material, but for a pin."""
    board, move = line.boards[index + 1], line.moves[index]
    landed, taken = move.to_square, value_at(line.boards[index], move.to_square)
    for pin in _firmest_pins(board):
        reaches = board.attacks(pin.pinned) & ~chess.SquareSet.ray(pin.pinned, pin.behind)
        price = value_at(board, pin.pinned) if is_defended(board, landed) else 0
        is_shown = [each.from_square for each in line.moves[index + 1 : index + 2]] == [pin.pinned]
        is_point = index == prize.ply or (is_shown and pin.behind == prize.square)
        if is_point and landed in reaches and value_at(board, landed) - price >= max(1, taken):
            yield Finding(Kind.PINNED_DEFENDER, index + 1, (pin.pinned, pin.behind))


def _firmest_pins(board: chess.Board) -> list[Pin]:
    """Of the side to move. A piece that is pinned twice counts as pinned to the dearer one."""
    found = sorted(pins(board, board.turn), key=lambda pin: value_at(board, pin.behind))
    return list({pin.pinned: pin for pin in found}.values())


def _trap(blow: _Blow) -> Iterator[Finding]:
    victim = blow.victim
    is_a_piece = blow.board.piece_type_at(victim) != chess.PAWN
    is_next = blow.prize.ply - blow.index == 2
    has_taken = blow.index and blow.line.moves[blow.index - 1].to_square == victim
    was_loose = has_taken and is_exposed(blow.line.boards[blow.index], victim)
    if is_a_piece and is_next and not was_loose and is_trapped(blow.board, victim):
        yield blow.found(Kind.TRAPPED_PIECE, victim)


def _undermining(blow: _Blow) -> Iterator[Finding]:
    """The prize was guarded until this move dealt with the guard."""
    line, index, move = blow.line, blow.index, blow.move
    board, ready, target = line.boards[index], line.boards[index + 2], blow.prize.square
    reply, capture = line.moves[index + 1 : index + 3]
    guards = board.attackers(not board.turn, target)
    if target in (move.to_square, reply.to_square) or exchange(ready, capture) <= 0:
        return
    if not board.is_legal(capture) or exchange(board, capture) > 0:
        return
    if move.to_square in guards:
        yield Finding(Kind.CAPTURING_DEFENDER, index, (move.to_square, target))
    elif reply.from_square in guards and target not in ready.attacks(reply.to_square):
        if reply.to_square == move.to_square:
            kind = Kind.OVERLOADING if board.is_capture(move) else Kind.DEFLECTION
        elif reply.from_square in blow.board.attacks(move.to_square):
            kind = Kind.CHASING_DEFENDER
        elif blow.board.is_check():
            kind = Kind.DEFLECTION
        else:
            return
        yield Finding(kind, index, (reply.from_square, target))


def _mate_threat(blow: _Blow) -> Iterator[Finding]:
    is_met = not blow.line.boards[blow.index + 2].is_check()
    if is_met and not blow.line.boards[blow.index].is_check() and mate_threat(blow.board):
        yield blow.found(Kind.MATE_THREAT)


def _passed_pawn(line: Continuation, prize: Capture) -> Iterator[Finding]:
    """The prize is given for a pawn that was about to queen, or just had."""
    for stopped in (each for each in line.captures if each.ply == prize.ply - 1):
        is_far = stopped.piece == chess.PAWN and relative_rank(stopped.square, prize.taker) >= 6
        if is_far and stopped.square == prize.square and prize.piece != chess.PAWN:
            yield Finding(Kind.PASSED_PAWN, stopped.ply, (stopped.square,))


def _between(one: chess.Square, other: chess.Square) -> chess.SquareSet:
    return chess.SquareSet(chess.between(one, other))


def _is_back_rank_mate(board: chess.Board) -> bool:
    loser = board.turn
    home = chess.BB_RANK_1 if loser else chess.BB_RANK_8
    front = chess.BB_RANK_2 if loser else chess.BB_RANK_7
    king = board.pieces_mask(chess.KING, loser)
    if not (king & home and board.checkers_mask() & home):
        return False
    return not chess.BB_KING_ATTACKS[chess.msb(king)] & front & ~board.occupied_co[loser]
