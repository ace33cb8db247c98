"""How a line ends, where the other line does not: in mate, a draw, a new queen or a capture."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import chess
from chess.engine import Cp, Score

from bot.scoring.chances import mates
from bot.tactics import means
from bot.tactics.continuation import Continuation
from bot.tactics.decision import Tried
from bot.tactics.defences import defended, is_as_good
from bot.tactics.findings import Finding, Kind, Reason, Role
from bot.tactics.gains import OVERWHELMING, Gain, gains
from bot.tactics.material import takings

SHORT_MATE, SURE_MATE = 3, 5  # a short search may not find the quickest way to a longer one
_MATE, _LONG_MATE, _DRAW, _NEW_QUEEN = 100, 7, 7, 8  # sizes
_DRAWN = 15  # centipawns
_DECISIVE = Cp(200)
_CHECKS = 3  # to show that they go on
_QUOTED = 5  # plies of a line that is too long to quote whole


class Outcome(NamedTuple):
    reason: Reason
    size: int  # in pawns, so that one can be weighed against another and against the score


@dataclass(frozen=True)
class Contrast:
    """Searches of one line, for the side that gains in it, beside searches of the other line."""

    board: chess.Board
    role: Role
    tries: Sequence[Tried]  # scores are that side's
    others: Sequence[Tried]
    asides: Sequence[Tried]
    is_final: bool  # no more will be searched
    is_supposed: bool = False  # the answer to the key move is given, as when a sacrifice is taken

    @property
    def start(self) -> int:
        return int(self.role in (Role.ALLOWED, Role.AVOIDED))

    @property
    def side(self) -> chess.Color:
        return self.board.turn != self.start

    @property
    def first_choice(self) -> int:
        """The index of the first move that is up to the other side."""
        return self.start + (3 if self.is_supposed else 1)


def outcomes(contrast: Contrast) -> list[Outcome]:
    """Those of one kind come with the deepest search's first, and its earliest."""
    mate, won = list(_mate(contrast)), [*_materials(contrast), *_promotion(contrast)]
    if mate and mate[0].size == _LONG_MATE:
        # A far-off mate comes of the piece that goes first, and that is the lesson.
        soon = (each for each in won if _comes_first(each, contrast.start))
        return [Outcome(each.reason, max(each.size, _LONG_MATE)) for each in soon] or mate
    # What is won or lost on the way to a draw is beside the point.
    return [*mate, *(list(_draw(contrast)) or won)]


def _comes_first(won: Outcome, start: int) -> bool:
    """A piece that is only given to put off the mate does not."""
    reason = won.reason
    is_given = reason.means is not None and reason.means.kind is Kind.MATE_THREAT
    return won.size >= 3 and reason.outcome.plies <= start + _QUOTED and not is_given


def _materials(contrast: Contrast) -> list[Outcome]:
    """From the deepest search that shows any, or else from a defence that loses less."""
    others, first_choice = [e.line for e in contrast.others], contrast.first_choice
    stubborn = [
        each
        for main in contrast.tries[:1]
        for each in contrast.asides
        if each.line.moves[:first_choice] == main.line.moves[:first_choice]
        and is_as_good(each, main.score)
    ]
    for tried in (*contrast.tries, *stubborn):
        seconds = [each.line for each in contrast.tries if each is not tried]
        found = (
            defended(g, (*contrast.tries, *contrast.asides), first_choice)
            for g in gains(contrast.side, tried, seconds, others)
            if tried in contrast.tries or g.told <= contrast.start + _QUOTED + 1
        )
        sure = (g for g in found if g and not (g.questions and contrast.is_final))
        if told := [_material(contrast, gain) for gain in sure]:
            return told
    return []


def _mate(contrast: Contrast) -> Iterator[Outcome]:
    """One search is proof enough if its line gets there. A long one takes two."""
    start, mating = contrast.start, [each for each in contrast.tries if mates(each.score)]
    if not mating:
        return

    def distance(tried: Tried) -> tuple[bool, int]:
        is_whole = tried.line.boards[-1].is_checkmate()
        plies = len(tried.line.moves) - start
        return not is_whole, (plies + 1) // 2 if is_whole else tried.score.mate() or 0

    line = (quickest := min(mating, key=distance)).line
    is_cut, moves = distance(quickest)
    if (is_cut or moves > SURE_MATE) and len(mating) < 2:
        return
    # Where the other line is all but mated too, only a mate that can be seen teaches anything.
    for other in contrast.others[:1]:
        limit = SHORT_MATE if mates(other.score) else SURE_MATE
        if other.score >= OVERWHELMING and moves > limit:
            return
    shown = line.to_a_rest(start + 2 * SHORT_MATE) if is_cut else line.moves
    told = len(shown) if moves <= SHORT_MATE and not is_cut else start + 1
    king = tuple(line.boards[told].pieces(chess.KING, not contrast.side))
    how = means.of_mate(line, start)
    reason = Reason(
        contrast.role,
        shown if len(shown) >= told else line.moves,
        Finding(Kind.MATE, told, king),
        told,
        mate_in=moves,
        means=next((found for found in how if found.kind is Kind.BACK_RANK_MATE), None),
        motifs=(Kind.MATE.value, *means.motifs(line, how)),
    )
    yield Outcome(reason, _MATE if moves <= SURE_MATE else _LONG_MATE)


def _material(contrast: Contrast, gain: Gain) -> Outcome:
    line, prize, start = gain.line, gain.prize, contrast.start
    how = means.of_gain(contrast.board, gain, start)
    # The move itself is not quoted, so what it takes needs no mention if the other line takes it.
    quoted = [c for c in line.captures if c.ply < gain.told]
    quoted = [c for c in quoted if c.ply >= start or c.origin not in gain.shared]
    reason = Reason(
        contrast.role,
        line.to_a_rest(gain.told),
        Finding(Kind.MATERIAL, prize.ply, (prize.square,)),
        gain.told,
        gain.trade,
        is_net=len(quoted) > len(gain.captures),
        means=how[0] if how else None,
        motifs=means.motifs(line, how),
        aside=gain.aside,
        questions=gain.questions,
    )
    # A piece decides a game, even if it costs a pawn or two.
    is_outright = set(gain.trade.lost) <= {chess.PAWN} and not gain.conceded
    return Outcome(reason, max(gain.worth, (2 + is_outright) * (prize.piece != chess.PAWN)))


def _promotion(contrast: Contrast) -> Iterator[Outcome]:
    """A race takes more than eight plies, but leaves few choices."""
    side = contrast.side
    is_winning = all(each.score >= _DECISIVE for each in contrast.tries[:1])
    if not is_winning or any(_promotes_anyway(other, side) for other in contrast.others[:1]):
        return
    queening = [(each.line, ply) for each in contrast.tries if (ply := _queens(each.line, side))]
    queening = [(line, plies) for line, plies in queening if _goes_straight(line, plies)]
    if len(queening) < 2:
        return
    line, plies = min(queening, key=lambda each: each[1])
    outcome = Finding(Kind.PROMOTION, plies, (line.moves[plies - 1].to_square,))
    most, fewest = contrast.start + _QUOTED + 2, contrast.start + _QUOTED - 2
    # A trade of pieces that clears the pawn's way is the point.
    traded = (c.ply + 1 for c in line.captures if c.piece != chess.PAWN and c.ply < most)
    told = plies if plies <= most else max([fewest, *set(traded) & set(line.ends_of_exchanges)])
    if told < plies and [_runner(*each) for each in queening].count(_runner(line, plies)) < 2:
        return  # something wins, but there is no telling which pawn
    if told < plies and any(each.piece != chess.PAWN for each in line.unmatched(plies)):
        return  # it is the piece that decides, and the queen is only the sequel
    reason = Reason(
        contrast.role, line.to_a_rest(plies), outcome, told, motifs=(Kind.PROMOTION.value,)
    )
    yield Outcome(reason, _NEW_QUEEN if told == plies else _NEW_QUEEN // 2)


def _runner(line: Continuation, plies: int) -> chess.Square:
    return line.square_at(0, line.moves[plies - 1].to_square, plies)


def _promotes_anyway(other: Tried, side: chess.Color) -> bool:
    """It is all one if the new queen is taken, where that loses too."""
    line = other.line
    turns = zip(line.boards, line.moves, strict=False)
    promotes = any(move.promotion and board.turn == side for board, move in turns)
    return promotes and (other.score >= _DECISIVE or _queens(line, side) is not None)


def _goes_straight(line: Continuation, plies: int) -> bool:
    """A line that goes round in circles first is no race."""
    positions = [board.epd() for board in line.boards[:plies]]
    return len(set(positions)) == plies and line.until_quiet(plies) is not None


def _queens(line: Continuation, side: chess.Color) -> int | None:
    """After how many moves that side has a new queen, if it is the better for it."""
    for index, move in enumerate(line.moves):
        if move.promotion and line.boards[index].turn == side:
            gained = line.kept(side, index + 1) - line.lead(side, index)
            return index + 1 if gained >= _NEW_QUEEN - 2 else None
    return None


def _draw(contrast: Contrast) -> Iterator[Outcome]:
    """For the side that would otherwise be worse off."""
    level = [each for each in contrast.tries if _is_drawn(each.score)]
    if len(level) < 2 or level[0] is not contrast.tries[0]:
        return
    if contrast.role is not Role.MADE and contrast.others[0].score > Cp(-100):
        return
    for tried in level:
        if reason := _perpetual(contrast, tried.line) or _by_rule(contrast, tried.line):
            yield Outcome(reason, _DRAW)
            return


def _is_drawn(score: Score) -> bool:
    return Cp(-_DRAWN) <= score <= Cp(_DRAWN)


def _perpetual(contrast: Contrast, line: Continuation) -> Reason | None:
    """Checks until a position comes up again. One or two moves may be needed to start them."""
    seen: dict[str, int] = {}
    for plies in range(contrast.start + 1, len(line.boards), 2):
        board = line.boards[plies]
        if not board.is_check() or takings(line.boards[plies - 1], line.moves[plies - 1]) > 1:
            if plies > contrast.start + 3:
                return None
            seen.clear()
        if board.is_check() and seen.setdefault(board.epd(), plies) < plies:
            told = min(plies, min(seen.values()) + 2 * _CHECKS - 2)
            king = tuple(line.boards[told].pieces(chess.KING, not contrast.side))
            found = Finding(Kind.PERPETUAL_CHECK, told, king)
            return Reason(contrast.role, line.moves[:plies], found, told)
    return None


def _by_rule(contrast: Contrast, line: Continuation) -> Reason | None:
    for plies, board in enumerate(line.boards[: contrast.start + _QUOTED + 3]):
        kind = Kind.STALEMATE if board.is_stalemate() else Kind.INSUFFICIENT_MATERIAL
        if plies and (board.is_stalemate() or board.is_insufficient_material()):
            return Reason(contrast.role, line.moves[:plies], Finding(kind, plies), plies)
    return None


def drawn_at_once(board: chess.Board, move: chess.Move) -> Reason | None:
    """`board` knows the whole game so far."""
    child = board.copy()
    child.push(move)
    rules = {
        Kind.STALEMATE: child.is_stalemate,
        Kind.INSUFFICIENT_MATERIAL: child.is_insufficient_material,
        Kind.FIFTY_MOVES: child.is_fifty_moves,
        Kind.REPETITION: child.can_claim_threefold_repetition,
    }
    kind = next((kind for kind, applies in rules.items() if applies()), None)
    return Reason(Role.ALLOWED, (move,), Finding(kind, 1), 1) if kind else None
