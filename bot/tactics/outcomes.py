"""Mates, material and perpetual checks that a move allows, misses or makes."""

from collections.abc import Iterator
from dataclasses import replace

import chess
from chess.engine import Cp, Score

from bot.tactics.combinations import combinations
from bot.tactics.continuation import Continuation
from bot.tactics.decision import Decision, centipawns
from bot.tactics.differences import ends_with_less, falls_anyway, takes_more
from bot.tactics.features import king_of, passed_pawns
from bot.tactics.findings import Finding, Kind, Role, Trade
from bot.tactics.material import (
    after,
    exchange,
    is_exposed,
    is_recapture,
    lead,
    takings,
    value_at,
    victim,
)
from bot.tactics.plans import behind
from bot.tactics.pressure import perpetual_check
from bot.tactics.probes import declined_recapture
from bot.tactics.threats import PASS, is_trapped, mate_threat, threatened, winning_captures

_SHORT_MATE = 3
_TAKING = (Kind.CAPTURE, Kind.HANGING_PIECE, Kind.RECAPTURE)
_CENTIPAWNS_A_PAWN = 40  # the least that the score must fall, for material to be the reason
_SEEN, _FOR_A_FAR_PAWN = 3, 85  # plies; past them, the score must bear out each pawn
_MOST_FOR_A_PAWN = 400  # past that, something else is going on
_DRAWN, _DECIDED, _A_REAL_THREAT = 15, 150, 150


def mating(line: Continuation, score: Score, just_took: int = 0) -> list[Finding]:
    """`score` is the winner's."""
    distance = score.mate()
    if distance is None or score < Cp(0):
        return []
    end = line.boards[-1]
    mate = Finding.on(end, Kind.MATE, line.moves, king_of(end, not line.winner))
    weight = 100 if distance <= _SHORT_MATE else 70
    tactics = combinations(line, just_took) if line.mates else []
    return [
        replace(mate, mate_in=distance, weight=weight, pays=True),
        *(replace(tactic, weight=weight - 40, is_certain=False) for tactic in tactics),
    ]


def winning(
    line: Continuation, owed: int = 0, given: chess.PieceType | None = None, just_took: int = 0
) -> list[Finding]:
    """How the line wins material. `owed` is how much of it, in pawns, only evens the score."""
    forced = line.forced
    tactics = [t for t in combinations(line, just_took) if line.gain >= 2 or t.index == 0]
    trade = forced.trade(given)
    worth = _worth(forced.gain - owed, trade)
    if not _is_convincing(forced, worth, trade):
        return [replace(tactic, weight=5, is_certain=False) for tactic in tactics if line.gain >= 2]
    trade = trade if trade and trade.worth > 0 and len(trade.won + trade.lost) <= 3 else None
    weight = 72 + min(worth, 9) - 6 * forced.quiet_moves if worth > 1 else 52 - forced.length
    found = [
        replace(tactic, trade=trade, weight=weight - tactic.index / 10)
        if tactic.index < forced.length
        else replace(tactic, weight=5, is_certain=False)
        for tactic in tactics
    ]
    if forced.length > 1 and (mate := mate_threat(line.boards[1])):
        threat = Finding(Kind.MATE_THREAT, (line.moves[0], PASS, mate), trade=trade)
        found.append(replace(threat, weight=weight - 0.1))
    return [*found, _plainly(forced, trade, weight, just_took)]


def _worth(pawns: int, trade: Trade | None) -> int:
    """A piece for two pawns counts for more than a pawn."""
    is_a_piece = trade and max(trade.won, default=0) > chess.PAWN == max(trade.lost, default=0)
    return max(pawns, 2) if is_a_piece and pawns > 0 else pawns


def _is_convincing(line: Continuation, worth: int, trade: Trade | None) -> bool:
    """Each move of a long line is a choice, and a pawn is easily given for something else."""
    if line.gain < 1 or worth < 1:
        return False
    if worth == 1 or (trade and set(trade.won) == {chess.PAWN}):
        takes = all(line.boards[index].is_capture(line.moves[index]) for index in line.turns)
        longest = 5 if takes else 3
        return bool(trade and trade.worth > 0) and line.length <= longest and not line.quiet_moves
    first, child = line.moves[0], line.boards[1]
    starts_by_force = line.boards[0].is_capture(first) or child.is_check()
    if not starts_by_force and line.length > 3 and _is_volunteered(line.boards[3], line.moves[3]):
        return False
    longest = (7 if line.quiet_moves else 9) if starts_by_force else 5
    return line.length <= longest and line.quiet_moves <= 1


def _is_volunteered(board: chess.Board, move: chess.Move) -> bool:
    """A piece that was safe is given for a pawn."""
    is_free_to_choose = not (board.is_check() or is_exposed(board, move.from_square))
    return is_free_to_choose and takings(board, move) == 1 and exchange(board, move) < 0


def _plainly(line: Continuation, trade: Trade | None, weight: float, just_took: int) -> Finding:
    """The win without a motif's name. A simple capture needs none."""
    board, first, moves = line.boards[0], line.moves[0], line.moves[: line.length + 1]
    simple = exchange(board, first) if board.is_capture(first) else 0
    if simple > just_took and simple >= line.gain - 1:
        found = Finding.on(board, Kind.CAPTURE, moves, first.to_square)
        weight += 0.05 if line.length == 1 and not first.promotion else -0.05
        return replace(found, trade=trade, weight=weight, pays=True)
    # Three plies would stop in the middle of a longer line, at no point in particular.
    index = line.length - 1
    found = Finding.on(line.boards[index], Kind.COMBINATION, moves, index=index)
    return replace(found, trade=trade, weight=weight - 0.9, pays=True)


def threats(decision: Decision) -> Iterator[Finding]:
    """What the reply, or the better move, would win if it were left unanswered."""
    reply, better = (decision.move, *decision.reply_moves[:1]), tuple(decision.best_moves[:1])
    for start, role in ((reply, Role.ALLOWED), (better, Role.MISSED)):
        if not (probe := decision.probe(*start, PASS)) or not start:
            continue
        line = Continuation(after(decision.board, *start, PASS), probe.moves[len(start) + 1 :])
        answered = decision.before if role is Role.MISSED else -decision.after
        score = probe.score if role is Role.MISSED else -probe.score
        if centipawns(score) - centipawns(answered) < _A_REAL_THREAT:
            continue
        mate = next(iter(mating(line, score)), None)
        ways = [] if mate else [f for f in winning(line) if f.is_certain and f.weight > 60]
        is_news = ways and ways[-1].kind is Kind.COMBINATION and not line.quiet_moves
        if (is_news and line.length <= 5) or (mate and 1 < (mate.mate_in or 0) <= _SHORT_MATE + 1):
            found = Finding(Kind.THREAT, probe.moves[: len(start) + 2], len(start) - 1)
            yield replace(found, mate_in=mate.mate_in if mate else None, role=role, weight=48)
            for how in (way for way in ways[:-1] if not way.index):
                how = behind((*start, PASS), how)
                yield replace(how, role=role, weight=47, pays=False, trade=None)


def allowed(decision: Decision) -> list[Finding]:
    reply = decision.reply
    found = mating(reply, -decision.after, decision.took * _is_taken(decision))
    if not reply.mates:
        found += _material_allowed(decision)
    found += _queen_or_piece_left(decision) + _given_up(decision)
    found += racing(reply, -decision.after, decision.best)
    found += drawing(reply, decision.after, weight=85)
    return [replace(behind([decision.move], finding), role=Role.ALLOWED) for finding in found]


def _is_taken(decision: Decision) -> bool:
    """The reply takes the piece that moved."""
    return any(reply.to_square == decision.move.to_square for reply in decision.reply_moves[:1])


def _material_allowed(decision: Decision) -> list[Finding]:
    best, reply, forced = decision.best, decision.reply, decision.reply.forced
    if forced.gain < 1:
        return []
    # What the better move takes too is no gain of this one's.
    is_shared = best.gain >= decision.took > 0 and not _is_taken(decision)
    owed = 0 if is_shared else decision.took + _lost_anyway(decision)
    given = None if is_shared else victim(decision.board, decision.move)
    found = winning(reply, owed, given, decision.took * _is_taken(decision))
    if is_shared and forced.gain <= decision.took:
        found = [replace(finding, trade=None) for finding in found]
    for index in forced.turns:
        is_all_of_it = forced.gain <= takings(reply.boards[index], reply.moves[index])
        if is_all_of_it and falls_anyway(decision, index):
            return _doubted(found)
    return _weighed(decision, reply, found, forced.gain - owed)


def _lost_anyway(decision: Decision) -> int:
    """What the best line has to give as well. A pawn there, somewhere else, is by choice."""
    cost = -decision.best.gain
    return cost if cost > 1 and len(decision.best.moves) > 1 and threatened(decision.board) else 0


def _weighed(
    decision: Decision, line: Continuation, found: list[Finding], worth: int
) -> list[Finding]:
    """Material is the reason only if the score agrees. It moves less in a decided game."""
    drop = decision.drop * (2 if abs(centipawns(decision.before)) > _MOST_FOR_A_PAWN else 1)
    score = decision.before if line is decision.best else -decision.after
    ahead = lead(line.boards[0], line.winner) + line.forced.gain
    # Far ahead in material and yet worse: the other side has given it on purpose.
    is_a_gambit = line.length > 1 and centipawns(score) < min(0, 70 * ahead - 300)
    # The engine may only be putting off a recapture.
    is_on_loan = _could_be_taken_back(line) and centipawns(score) < min(150, 70 * ahead - 100)
    is_unforced = is_a_gambit or is_on_loan or _taking_back_holds(decision, line, score)
    if drop < _CENTIPAWNS_A_PAWN * min(worth, 5) or is_unforced:
        return _doubted(found)
    trade = found[-1].trade if found else None
    claimed = max(worth, 3) if trade and max(trade.won) > chess.PAWN else worth
    if line.forced.length > _SEEN and decision.drop < _FOR_A_FAR_PAWN * min(claimed, 5):
        # The loser may well have a cheaper way out than the one in the line.
        found = [replace(finding, trade=None) for finding in found]
    if decision.drop > _MOST_FOR_A_PAWN:
        return [replace(f, weight=min(f.weight, 36)) if f.weight < 60 else f for f in found]
    return found


def _could_be_taken_back(line: Continuation) -> bool:
    return line.length == 1 and exchange(line.boards[0], line.moves[0]) <= line.gain - 2


def _taking_back_holds(decision: Decision, line: Continuation, score: Score) -> bool:
    """The loser has a recapture that costs less material, and scores about as well."""
    start = () if line is decision.best else (decision.move,)
    for capture in declined_recapture(line.boards[0], line.moves):
        if probe := decision.probe(*start, *capture):
            other = Continuation(line.boards[0], probe.moves[len(start) :])
            scored = centipawns(-probe.score if start else probe.score)
            return other.gain < line.forced.gain and scored < centipawns(score) + _A_REAL_THREAT
    return False


def _doubted(found: list[Finding]) -> list[Finding]:
    return [replace(f, trade=None, weight=5, is_certain=False) for f in found if f.motif]


def _queen_or_piece_left(decision: Decision) -> list[Finding]:
    """A piece simply there to be taken, though the engine's line has more, or another order."""
    lines = [(decision.reply_moves, decision.after)] if decision.reply.mates else []
    probes = (p for p in decision.probes if p.moves[0] == decision.move and all(p.moves))
    lines += [(p.moves[1:], p.score) for p in probes if p.moves[1:2] != decision.reply_moves[:1]]
    for moves, score in lines:
        board, drop = decision.reply.boards[0], centipawns(decision.before) - centipawns(score)
        if not board.is_capture(moves[0]) or (score > Cp(-200) and drop < 0.7 * decision.drop):
            continue
        worth = exchange(board, moves[0]) - decision.took
        line = Continuation(board, moves)
        if worth >= 2 and drop >= 100 * min(worth, 3) and (line.mates or line.gain >= worth - 1):
            is_taken_back = worth + decision.took < value_at(board, moves[0].to_square)
            simple = Continuation(board, moves[: 1 + is_taken_back])
            trade = simple.trade(victim(decision.board, decision.move))
            found = Finding.on(board, Kind.CAPTURE, simple.moves, moves[0].to_square)
            return [replace(found, trade=trade, weight=71.5 + min(worth, 9), pays=True)]
    return []


def _given_up(decision: Decision) -> list[Finding]:
    """The piece that moved is taken for too little, whatever comes back later."""
    board, move = decision.board, decision.move
    given, taken = board.piece_type_at(move.from_square), victim(board, move)
    if not (given and _is_taken(decision)):
        return []
    child = decision.reply.boards[0]
    found = Finding.on(child, Kind.CAPTURE, decision.reply_moves[:1], move.to_square)
    if move.promotion and not taken:
        return [replace(found, weight=62)] if exchange(board, move) < 0 else []
    if exchange(board, move) > -2 or is_trapped(board, move.from_square):
        return []
    # What could be taken before the move does not pay for it.
    known = (move.to_square, *winning_captures(board))
    sequel = [each for each in decision.played.moves[2:3] if each.to_square not in known]
    elsewhere = [takings(decision.played.boards[2], each) for each in sequel]
    is_paid_for = sum(elsewhere) >= -exchange(board, move)
    if is_paid_for or not (ends_with_less(decision) or decision.drop >= 200):
        return []
    return [replace(found, trade=Trade((given,), (taken,)) if taken else None, weight=62)]


def missed(decision: Decision) -> Iterator[Finding]:
    board, best = decision.board, decision.best
    if not best.moves or best.moves[0] == decision.move:
        return
    found = mating(best, decision.before) if decision.after < decision.before else []
    if decision.after < Cp(0):
        # Throwing a win away is one thing, and losing the game another.
        found = [replace(finding, weight=min(finding.weight, 73)) for finding in found]
    kept = max(0, decision.took - max(0, decision.reply.gain))
    if not best.mates and best.forced.gain > kept:
        found += _weighed(decision, best, winning(best, kept), best.forced.gain - kept)
    found += racing(best, decision.before, decision.played)
    found += drawing(best, decision.before, weight=71)
    for finding in (as_recapture(board, finding) for finding in found):
        is_passed_up = _is_passed_up(decision, finding)
        if is_passed_up and finding.kind in _TAKING and _is_only_put_off(decision):
            delay = Finding.on(board, Kind.DELAYS_CAPTURE, (decision.move,), *finding.squares)
            yield replace(delay, role=Role.FLAW, weight=55)
        else:
            yield replace(finding, role=Role.MISSED, is_certain=is_passed_up)


def _is_only_put_off(decision: Decision) -> bool:
    square, played = decision.best_moves[0].to_square, decision.played
    is_taken_next = [move.to_square for move in played.moves[2:3]] == [square]
    stays = played.boards[:3][-1].piece_at(square) == decision.board.piece_at(square)
    return is_taken_next and stays and value_at(decision.board, square) > 1


def _is_passed_up(decision: Decision, found: Finding) -> bool:
    """The move played does not take as much, or promote, itself."""
    if found.kind in _TAKING:
        return found.is_certain and takes_more(decision, found.line[0])
    move, wins = decision.move, exchange(decision.board, decision.move)
    if found.trade and wins > found.trade.worth:
        return False
    last_taken = found.line[found.index].to_square if found.kind is Kind.COMBINATION else None
    takes_it_now = wins > 0 and last_taken == move.to_square
    promotes = found.kind is Kind.PROMOTION and move.promotion
    played = [each.to_square for each in decision.played.moves[:3:2]]
    best = [each.to_square for each in decision.best.moves[:3:2]]
    takes_the_same = decision.captured and played == best and found.index <= 2 and not found.mate_in
    return found.is_certain and not (takes_it_now or promotes or takes_the_same)


def as_recapture(board: chess.Board, found: Finding) -> Finding:
    """Taking back wins nothing, whatever the count from here says."""
    if found.kind is Kind.MATE or not is_recapture(board, found.line[0]):
        return found
    if found.kind in (Kind.HANGING_PIECE, Kind.CAPTURE, Kind.COMBINATION):
        taken = Finding.on(board, Kind.RECAPTURE, found.line[:1], found.line[0].to_square)
        return replace(taken, weight=found.weight, is_certain=found.is_certain)
    return replace(found, trade=None)


def racing(line: Continuation, score: Score, rival: Continuation | None = None) -> list[Finding]:
    """A pawn that promotes first and decides the game, as it does not in the `rival` line."""
    promotions = _promotions(line)
    if not promotions or promotions[0] % 2 or centipawns(score) < _DECIDED or line.mates:
        return []
    index, board = promotions[0], line.boards[promotions[0]]
    others = [rival.boards[ply].turn for ply in _promotions(rival)] if rival else []
    is_a_race = not line.boards[0].queens or passed_pawns(line.boards[1], line.winner)
    pays = exchange(board, line.moves[index]) >= 2 or line.gain >= 2
    if others[:1] == [line.winner] or not (pays and is_a_race):
        return []
    square = line.moves[index].to_square
    found = Finding.on(line.boards[index + 1], Kind.PROMOTION, line.moves, square, index=index)
    return [replace(found, weight=61, pays=True)]


def _promotions(line: Continuation) -> list[int]:
    return [index for index, move in enumerate(line.moves) if move.promotion]


def drawing(line: Continuation, score: Score, weight: float) -> list[Finding]:
    found = perpetual_check(line) if abs(centipawns(score)) <= _DRAWN else None
    return [replace(found, weight=weight)] if found else []
