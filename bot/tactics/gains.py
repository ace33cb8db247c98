"""Material that falls in one line, at two depths, and not in the other line."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import median_high

import chess
from chess.engine import Cp, Score

from bot.tactics.continuation import Capture, Continuation
from bot.tactics.decision import Tried
from bot.tactics.findings import Query, Trade
from bot.tactics.material import VALUES, best_exchange, exchange
from bot.tactics.threats import is_forcing, pins, threatened

WITHIN = 8  # plies after the key move; deeper captures are seldom forced
_PAWN_WITHIN = 5  # plies; in a longer line, the loser gives a pawn by choice half of the time
_COMPARED = 11  # plies of the other line
_LATER, _TAIL = 3, 5  # plies
PLENTY = 4  # pawns
OVERWHELMING = Cp(700)
_MOST_CHOICES = 3
_MOST_NAMED = 4  # pieces and pawns
_MOST_PAWNS = 2  # more go only when the loser has stopped caring


@dataclass(frozen=True)
class Gain:
    """What `side` has won after `told` moves of the line."""

    side: chess.Color
    score: Score  # that side's
    line: Continuation
    told: int
    shared: frozenset[chess.Square]  # pieces that fall in the other line too, by where they start
    conceded: int  # what the other line gives that side besides
    owed: frozenset[chess.Square] = frozenset()  # what the other move takes at once
    or_mated: int | None = None  # the index of a move that gives it up, since a rescue is mated
    aside: tuple[chess.Move, ...] = ()  # a recapture, and what is wrong with it
    questions: tuple[Query, ...] = ()

    @property
    def worth(self) -> int:
        """In pawns, beyond the other line."""
        return self.line.kept(self.side, self.told, self.shared) - self.conceded

    @cached_property
    def captures(self) -> list[Capture]:
        return self.line.unmatched(self.told, self.shared)

    @property
    def least(self) -> int:
        """What another line has to win to agree. Beside a piece, a pawn is a matter of taste."""
        return max(1, self.trade.worth - (self.prize.piece != chess.PAWN))

    def is_matched_by(self, line: Continuation, within: int, least: int) -> bool:
        """That line wins at least so much. Pawns, or the exchange, are no match for a piece."""
        for end in (end for end in line.ends_of_exchanges if end <= within):
            trade = _trade(self.side, line.unmatched(end, self.shared))
            is_alike = self.prize.piece == chess.PAWN or max(trade.won, default=0) > chess.PAWN
            is_less = trade.pieces < self.trade.pieces and trade.worth < min(3, self.trade.worth)
            if is_alike and not is_less and line.kept(self.side, end, self.shared) >= least:
                return True
        return False

    def is_more_than_owed(self, line: Continuation, plies: int) -> bool:
        """A trade before a capture that was there anyway wins nothing."""
        return not self.owed or line.kept(self.side, plies, self.shared | self.owed) > 0

    @property
    def prize(self) -> Capture:
        won = (capture for capture in self.captures if capture.taker == self.side)
        return max(won, key=lambda capture: VALUES[capture.piece])

    @property
    def trade(self) -> Trade:
        return _trade(self.side, self.captures)


def _trade(side: chess.Color, captures: Sequence[Capture]) -> Trade:
    def taken(by: chess.Color) -> tuple[chess.PieceType, ...]:
        return tuple(sorted((c.piece for c in captures if c.taker == by), reverse=True))

    return Trade(taken(side), taken(not side))


def gains(
    side: chess.Color, tried: Tried, seconds: Sequence[Continuation], others: Sequence[Continuation]
) -> Iterator[Gain]:
    """Those of one search that another of the same first moves bears out, the earliest first."""
    start = int(tried.line.boards[0].turn != side)
    line = _before_simplifying(tried, side, start)
    shared = _lost_anyway(side, line, others[0]) if others else frozenset()
    # Pawns, and whatever the line costs, are counted as they fall.
    later = (each for each in line.captures if each.ply >= start)
    own = shared - {c.origin for c in later if c.taker != side or c.piece == chess.PAWN}
    owed, counted = frozenset() if start else _won_at_once(others), set[Trade]()
    for told in (end for end in line.ends_of_exchanges if end <= start + WITHIN + 1):
        if any(start <= each.ply < told and each.origin in own for each in line.captures):
            return  # a count from here on would include something that was lost anyway
        won = line.lead(side, told, own)
        # What is counted in this line's favour is counted in the other's too.
        rest = shared - {c.origin for c in line.captures if c.taker == side and c.ply < told} | own
        given = median_high([each.most_kept(side, told + _LATER, rest) for each in others] or [0])
        gain = Gain(side, tried.score, line, told, own, given, owed)
        # A new queen is another outcome.
        if won <= 0 or gain.trade.worth != won or len(gain.captures) > _MOST_NAMED:
            continue
        if gain.prize.piece == chess.PAWN and won > _MOST_PAWNS:
            continue
        # A pawn that goes with the very next move belongs in the count.
        soon = max(line.lead(side, min(told + plies, len(line.moves)), own) for plies in (1, 2))
        holds = soon >= won and line.kept(side, told, own) >= gain.least
        if not holds or gain.prize.origin in shared or _is_no_gain(gain) or _stops_short(gain):
            continue
        is_news = 2 * gain.worth >= won and gain.trade not in counted
        if is_news and _is_agreed(gain, seconds) and _is_sure(gain, seconds):
            counted.add(gain.trade)
            yield gain


def _lost_anyway(
    side: chess.Color, line: Continuation, other: Continuation
) -> frozenset[chess.Square]:
    """A piece for which the other line gets as much back is only traded there."""
    in_both = {origin for origin, _ in _falling(line) & _falling(other)}
    if not other.most_kept(side, _COMPARED):
        in_both -= {c.origin for c in line.captures if c.taker == side and c.piece != chess.PAWN}
    return frozenset(in_both)


def _won_at_once(others: Sequence[Continuation]) -> frozenset[chess.Square]:
    free = (e for e in others if 1 in e.ends_of_exchanges and exchange(e.boards[0], e.moves[0]) > 0)
    return frozenset(c.origin for each in free for c in each.captures if c.ply == 0)


def _is_agreed(gain: Gain, seconds: Sequence[Continuation]) -> bool:
    """A search in which the winner chooses to go another way says nothing against it."""
    least, line = min(gain.least, PLENTY), gain.line
    against = [each for each in seconds if not gain.is_matched_by(each, _COMPARED, least)]
    agreeing = len(seconds) - len(against)
    objecting = sum(line.boards[line.in_common(each)].turn != gain.side for each in against)
    # A pawn that takes some getting is too easily lost again for a vote to settle it.
    is_frail = gain.prize.piece == chess.PAWN and gain.prize.ply > 1
    return agreeing >= max(1, objecting) and not (is_frail and objecting)


def _before_simplifying(tried: Tried, side: chess.Color, start: int) -> Continuation:
    """An engine that is far ahead gives some back to end the game, which no player need do."""
    line = tried.line
    for index in range(start + 2, len(line.moves), 2) if tried.score >= OVERWHELMING else ():
        if line.lead(side, index) > 2 * PLENTY and _gives_back(line, index):
            return Continuation(line.boards[0], line.moves[:index])
    return line


def _gives_back(line: Continuation, index: int) -> bool:
    return exchange(line.boards[index], line.moves[index]) < -1


def _is_no_gain(gain: Gain) -> bool:
    """The other move takes it too, or it is paid for with a capture that the count leaves out."""
    line, prize = gain.line, gain.prize
    if prize.origin in gain.owed or not gain.is_more_than_owed(line, gain.told):
        return True
    first = line.captures[0]
    return (first.ply, first.square) == (0, prize.square) and first.origin in gain.shared


def _stops_short(gain: Gain) -> bool:
    """The count would end on what the loser takes, with another of their pieces about to fall."""
    line, told, side = gain.line, gain.told, gain.side
    if line.boards[told].turn != side:
        return False
    landed = chess.BB_SQUARES[line.moves[told - 1].to_square]
    more = line.kept(side, min(told + 1, len(line.moves))) - line.lead(side, told)
    return max(more, best_exchange(line.boards[told], landed)) >= 2


def _is_sure(gain: Gain, seconds: Sequence[Continuation]) -> bool:
    """The less forcing the line, the more searches have to win the very same piece."""
    line, prize, told = gain.line, gain.prize, gain.told
    start = int(line.boards[0].turn != gain.side)
    last = max(each.ply for each in gain.captures if each.taker == gain.side)
    if told > last + _TAIL or not line.until_quiet(told):
        return False
    if any(_gives_back(line, index) for index in range(prize.ply + 2, told, 2)):
        return False
    blows = [(line.boards[index], line.moves[index]) for index in range(start, prize.ply, 2)]
    if blows and _leaves_a_free_hand(gain, start):
        return False
    is_pushed = blows and line.moves[prize.ply - 1].to_square == prize.square
    if prize.piece == chess.PAWN and is_pushed and not is_forcing(*blows[-1]):
        return False  # it is given away with no need
    if prize.piece == chess.PAWN and (told > start + _PAWN_WITHIN or _is_a_swap(gain)):
        return False
    # Each quiet move leaves the loser a choice, and a pawn is easily given for something else.
    quiet = sum(not (board.is_capture(move) or board.gives_check(move)) for board, move in blows)
    choices = quiet + max(0, len(blows) - 2) + (prize.piece == chess.PAWN and len(blows) > 1)
    agreeing = sum(prize.origin in (c.origin for c in each.captures) for each in seconds)
    return choices <= _MOST_CHOICES and agreeing >= choices - 1


def _leaves_a_free_hand(gain: Gain, start: int) -> bool:
    """After a move that threatens nothing, a longer search too often finds a defence."""
    line, prize = gain.line, gain.prize
    board, child = line.boards[start : start + 2]
    if board.is_check() or is_forcing(board, line.moves[start]):
        return False
    at_stake = [*threatened(child), *(pin.pinned for pin in pins(child, child.turn))]
    return line.square_at(start + 1, prize.square, prize.ply) not in at_stake


def _is_a_swap(gain: Gain) -> bool:
    """The loser can at once take as much on another square."""
    board, last = gain.line.boards[gain.told], gain.line.moves[gain.told - 1]
    elsewhere = chess.BB_ALL & ~chess.BB_SQUARES[last.to_square]
    return board.turn != gain.side and best_exchange(board, elsewhere) >= gain.trade.worth


def _falling(line: Continuation) -> frozenset[tuple[chess.Square, int]]:
    """Each piece that is lost, with what is given or got for it on its square."""
    plies = max((end for end in line.ends_of_exchanges if end <= _COMPARED), default=0)
    taken, unmatched = [each for each in line.captures if each.ply < plies], line.unmatched(plies)

    def price(capture: Capture) -> int:
        beside = (c for c in taken if c.square == capture.square and c.taker != capture.taker)
        return sum(VALUES[each.piece] for each in beside)

    prices = {capture: price(capture) for capture in taken}
    return frozenset((c.origin, cost) for c, cost in prices.items() if c in unmatched or not cost)
