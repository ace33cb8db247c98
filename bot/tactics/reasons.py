"""The reasons against a move or in its favour: outcomes that account for the score."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import chess
from chess.engine import Cp

from bot.scoring.chances import gets_mated, is_decided
from bot.tactics.causes import cause, could_have_been_a_threat
from bot.tactics.decision import Decision, Tried
from bot.tactics.findings import SIMPLE_CAPTURES, Kind, Reason, Role
from bot.tactics.gains import WITHIN
from bot.tactics.material import follows_a_capture, is_recapture, pieces_left
from bot.tactics.outcomes import Contrast, Outcome, outcomes
from bot.tactics.positional import threat_of_mate

_A_PIECE = 3  # pawns
# The most centipawns that one pawn, two pawns and a piece are seen to swing in club games.
_EXPLAINS_UP_TO = (400, 560, 1200)
_AN_ENDING = 4  # pieces; with so few, a pawn counts double
_A_LEAD, _WON = 100, 700  # centipawns
_AN_ATTACK = 130  # centipawns, both for the attacker's lead and for the swing
_MORE_THAN_A_PAWN = 280  # centipawns
_SHORT, _IN_SIGHT, _FAR = 3, 14, 22  # plies
_PRAISED = {Role.MISSED: Role.MADE, Role.ALLOWED: Role.AVOIDED}


def faults(decision: Decision) -> tuple[Reason, ...]:
    """What an error allows and what it misses, the greater first. There may be neither."""
    found = _accounting(decision)
    if not found:
        return tuple(_positional(decision))[:1]
    return tuple(_with_cause(decision, each.reason) for each in found)


def merits(decision: Decision, offered: chess.Square | None = None) -> tuple[Reason, ...]:
    """What a good move achieves that the next best does not, and what that one would allow."""
    if offered is not None and (taken := _if_taken(decision, offered)):
        return (taken,)
    if not (others := decision.better_lines):
        return ()
    best, worse = decision.after, others[0].score
    turned = replace(decision.against_sound_replies(), before=best, after=worse)
    turned = replace(turned, move=others[0].line.moves[0], other=decision.move)
    found = _accounting(turned) if worse < best else []
    if offered is not None:
        found = [each for each in found if each.reason.role is Role.MISSED]
    told = (_with_cause(turned, each.reason) for each in found)
    return tuple(replace(reason, role=_PRAISED[reason.role]) for reason in told)


def achievement(decision: Decision) -> tuple[Reason, ...]:
    """What a move wins, where there is no other line to set beside it."""
    board, tries = decision.board, decision.against_sound_replies().tried(decision.move)
    found = _outcomes(decision, Role.MADE, tries)
    if follows_a_capture(board):
        # With no line to compare, what is merely won back would pass for a gain.
        takes_back = is_recapture(board, decision.move)
        found = [f for f in found if f.reason.mate_in or (takes_back and f.reason.told == 1)]
    return (_plainest(found, 1).reason,) if found else ()


def _if_taken(decision: Decision, offered: chess.Square) -> Reason | None:
    for tries in decision.answers:
        is_taken = tries[0].line.moves[1].to_square == offered
        found = _outcomes(decision, Role.MADE, tries, is_supposed=True) if is_taken else []
        if found:
            return _plainest(found, 1).reason
    return None


def _accounting(decision: Decision) -> list[Outcome]:
    """The plainest outcome of the line that has more, and the other's if it is news or needed."""
    needed = _needed(decision)
    both = [_allowed(decision), _missed(decision)]
    if any(both) and decision.drop > _MORE_THAN_A_PAWN and _a_piece_is_at_stake(decision):
        both = list(map(_without_pawns, both))
    is_mated, would_mate = (any(each.reason.mate_in for each in found) for found in both)
    # However far off, being mated outweighs any piece that could have been won.
    main, lesser = both if is_mated > would_mate else sorted(both, key=_greatest, reverse=True)
    if not main or _greatest(main) + _greatest(lesser) < needed:
        return []
    first = _plainest(main, min(needed, _greatest(main)))
    if not lesser:
        return [first]
    second = _plainest(lesser, min(needed - first.size, _greatest(lesser)))
    is_short = second.reason.told <= second.reason.start + _SHORT
    is_news = (
        second.size >= _A_PIECE and is_short and not is_decided(decision.before, decision.after)
    )
    is_news |= second.reason.mate_in is not None
    return [first, second] if is_news or first.size < needed else [first]


def _a_piece_is_at_stake(decision: Decision) -> bool:
    """Some search wins one, however far off, where the other line does not."""
    return any(
        tried.line.most_kept(side, _IN_SIGHT) >= others[0].line.most_kept(side, _IN_SIGHT) + 2
        and any(c.taker == side and c.piece != chess.PAWN for c in tried.line.unmatched(_IN_SIGHT))
        for _, side, own, others in _both_ways(decision)
        for tried in (own if others else ())
    )


def _without_pawns(found: Sequence[Outcome]) -> list[Outcome]:
    return [e for e in found if not (e.reason.trade and e.reason.trade.won[0] == chess.PAWN)]


def _both_ways(decision: Decision) -> Iterator[tuple[Role, chess.Color, list[Tried], list[Tried]]]:
    """Each role, with the side that gains in it, the searches of its line, and the other line's."""
    mover, better, played = decision.board.turn, decision.better_lines, decision.main_lines
    yield Role.MISSED, mover, better, played
    yield Role.ALLOWED, not mover, played, better


def _allowed(decision: Decision) -> list[Outcome]:
    return [
        outcome
        for tries in decision.answers
        if decision.is_as_bad(tries[0].score) or gets_mated(tries[0].score)
        for outcome in _outcomes(decision, Role.ALLOWED, tries, decision.better_lines)
        if not (outcome.reason.trade and _is_a_sound_offer(decision, tries))
    ]


def _is_a_sound_offer(decision: Decision, tries: Sequence[Tried]) -> bool:
    """The engine declines it, and to take it only levels. So the score went on something else."""
    taker, declined = not decision.board.turn, decision.main_lines
    is_level = tries[0].score > Cp(-_A_LEAD) and decision.drop <= _MORE_THAN_A_PAWN
    if tries[0] is declined[0] or not is_level:
        return False
    return not any(each.line.most_kept(taker, _IN_SIGHT) for each in declined)


def _missed(decision: Decision) -> list[Outcome]:
    better = decision.better_lines
    if not (better and decision.is_as_good(better[0].score)):
        return []
    return _outcomes(decision, Role.MISSED, better, decision.main_lines)


def _outcomes(
    decision: Decision,
    role: Role,
    tries: Sequence[Tried],
    others: Sequence[Tried] = (),
    is_supposed: bool = False,
) -> list[Outcome]:
    asides = decision.asides
    if role is Role.ALLOWED:
        tries, others, asides = _turned(tries), _turned(others), _turned(asides)
    board, is_final = decision.board, decision.is_final
    return outcomes(Contrast(board, role, tries, others, asides, is_final, is_supposed))


def _turned(tries: Sequence[Tried]) -> list[Tried]:
    return [Tried(-score, line) for score, line in tries]


def _greatest(found: Sequence[Outcome]) -> int:
    return max((each.size for each in found), default=0)


def _plainest(found: Sequence[Outcome], needed: int) -> Outcome:
    """The one that comes soonest, of those that are most of the story."""
    most = _greatest(found)
    enough = (each for each in found if each.size >= max(needed, min(most - 1, 0.6 * most)))
    return min(enough, key=lambda each: each.reason.outcome.plies)


def _needed(decision: Decision) -> int:
    """The least material, in pawns, that would account for the score that was lost."""
    drop = decision.drop / (2 if pieces_left(decision.board) <= _AN_ENDING else 1)
    return 1 + sum(drop > limit for limit in _EXPLAINS_UP_TO)


def _with_cause(decision: Decision, reason: Reason) -> Reason:
    return replace(reason, cause=cause(decision, reason)) if _is_a_blow(reason) else reason


def _is_a_blow(reason: Reason) -> bool:
    return reason.role is Role.ALLOWED and reason.outcome.kind in (Kind.MATE, Kind.MATERIAL)


def _positional(decision: Decision) -> Iterator[Reason]:
    better, played = decision.better_lines, decision.main_lines
    if decision.drop < _AN_ATTACK or not better:
        return
    if not (decision.is_as_good(better[0].score) and decision.is_as_bad(played[0].score)):
        return
    for role, own, others in (
        (Role.MISSED, better, played),
        (Role.ALLOWED, _turned(played), better),
    ):
        start = int(role is Role.ALLOWED)
        key = own[0].line.moves[start : start + 1]
        is_news = key and not any(key[0] in other.line.moves[:4] for other in others)
        side = decision.board.turn != start
        wins_a_piece = any(each.line.most_kept(side, WITHIN) >= 2 for each in own)
        if is_news and not wins_a_piece and Cp(_AN_ATTACK) <= own[0].score <= Cp(_WON):
            yield from filter(None, [threat_of_mate(role, own[0].line)])


# What is worth another search.


def promising(decision: Decision) -> list[Role]:
    """Where some search shows mate, a draw or material that one of the other line does not."""
    found = []
    for role, side, own, others in _both_ways(decision):
        most = max((tried.line.most_kept(side, _FAR) for tried in own), default=0)
        least = min((tried.line.most_kept(side, WITHIN) for tried in others), default=0)
        if most > least or any(each.score.is_mate() or each.score == Cp(0) for each in own):
            found.append(role)
    return found


def in_doubt(decision: Decision) -> list[Role]:
    """Where another search may yet give an outcome."""
    return [] if _accounting(decision) else promising(decision)


def is_plain(decision: Decision) -> bool:
    """Its reason needs no more than the reply and one move after it."""
    found = _accounting(decision)
    return bool(found) and found[0].reason.told <= found[0].reason.start + _SHORT


def possible_threat(board: chess.Board, found: Sequence[Reason]) -> chess.Move | None:
    """The reply, if it may have been threatened before the move."""
    for reason in found:
        is_seen = reason.mate_in == 1 or reason.kind in SIMPLE_CAPTURES
        if _is_a_blow(reason) and not is_seen and could_have_been_a_threat(board, reason):
            return reason.line[1]
    return None
