"""Which of a move's findings are told, how much of each line is shown, and in what construction."""

from collections.abc import Sequence

import chess
from chess.engine import Cp, Score

from bot.analysis import Line
from bot.commentary import comments
from bot.commentary.comments import Excuse, HowLost, Payback, Point, Prospects, Quote
from bot.commentary.evidence import Evidence
from bot.scoring.chances import win_percent
from bot.scoring.labels import ERRORS, Label
from bot.tactics.findings import CAUSES, Finding, Kind, Role, Trade

_DECISIVE, _WORTH_A_SECOND = 60, 22  # weights
_TELLING, _AS_TELLING = 40, 10  # a weight worth adding to a decisive one, and a difference
_MOST_PLIES, _SHORT_MATE_PLIES = 3, 5
_SURE_MATE = 5  # a short search may not find the quickest way to a longer one
_A_PAWN = 100  # centipawns
_HOPELESS = Cp(-700)
_TAKING = (Kind.HANGING_PIECE, Kind.CAPTURE)
_INCLUDE_THE_REPLY = (Kind.HELPFUL_TRADE, Kind.DRIVES_KING_FORWARD, Kind.TWO_PIECES_FOR_A_ROOK)
_SPEAK_FOR_THEMSELVES = (
    Kind.HANGING_PIECE,
    Kind.FORK,
    Kind.SKEWER,
    Kind.TRAPPED_PIECE,
    Kind.PINNED_TARGET,
    Kind.PROMOTION,
    Kind.THREAT,
    Kind.INTERMEZZO,
)
_NEVER_SECOND = (
    Kind.INTERMEZZO,
    Kind.COMBINATION,
    Kind.POISONED,
    Kind.PREVENTION,
    Kind.MATE,
    Kind.THREAT,
)
_NO_IDEAS = (*_NEVER_SECOND, Kind.TARGET, Kind.KEEPS_GUARD, Kind.KING_ATTACK)
_WORTH_FORESEEING = (
    Kind.FORK,
    Kind.PIN,
    Kind.PINNED_DEFENDER,
    Kind.PINNED_TARGET,
    Kind.SKEWER,
    Kind.DISCOVERED_ATTACK,
    Kind.PASSED_PAWN,
    Kind.PERPETUAL_CHECK,
)
_NEED_AN_ASIDE = (Kind.PINNED_TARGET, Kind.OVERLOADING)
# Two of one group, said together, would sound like a repeat.
_ALIKE = (
    {*_TAKING, Kind.RECAPTURE, Kind.CENTRE, Kind.OPEN_FILE, Kind.OPPOSITION},
    {Kind.FORK, Kind.DOUBLE_ATTACK},
    {Kind.CAPTURING_DEFENDER, Kind.REMOVES_ATTACKER},
    {Kind.MATE_THREAT, Kind.FORK_THREAT},
    {Kind.UNPINNING, Kind.KING_OPENED},
    {Kind.QUEENS_OFF, Kind.CASTLING, Kind.SEVENTH_RANK},
    {Kind.KING_ATTACK, Kind.ACTIVE_KING},
    {Kind.STOPS_CASTLING, Kind.PREVENTION},
    {Kind.PASSED_PAWN, Kind.ACTIVE_PIECE},
    {Kind.SIMPLIFICATION, Kind.PAWN_ENDING, Kind.TRADES_ACTIVE_PIECE, Kind.TRADE},
)


def comment(board: chess.Board, move: chess.Move, evidence: Evidence) -> comments.Comment:
    """`board` is the position before the move."""
    findings, facts, other = evidence.findings, evidence.facts, evidence.other
    if evidence.label in ERRORS:
        if facts.before <= _HOPELESS:
            # Where every move loses, the engine's choice among them means little.
            return comments.Excused(error(findings), Excuse.LOST_ALREADY)
        told = error(findings, Quote(other.moves) if other else None)
        return comments.Excused(told, Excuse.BOOK_MOVE) if facts.is_book else told
    if findings and findings[0].kind is Kind.SACRIFICE:
        return _sacrifice(findings, facts.after)
    if other:
        return _only_move(findings, facts.after, other)
    allowed = [found for found in findings if found.role is Role.ALLOWED and found.is_certain]
    is_forced = board.legal_moves.count() == 1 and not board.gives_checkmate(move)
    if is_forced or allowed or (facts.centipawns_lost >= _A_PAWN and not facts.is_best):
        return comments.Unpraised(is_forced, _fault(allowed, allowed))
    has_merit = any(found.role is Role.MADE and found.is_certain for found in findings)
    if (facts.misses_mate and not has_merit) or any(f.role is Role.MISSED for f in findings):
        return comments.Excused(error(findings), Excuse.STILL_ENOUGH)
    if findings and findings[0].mate_in == 1:
        return comments.Checkmate()
    return comments.Praise(_praise(evidence), _aim(findings))


def prospects(score: Score) -> Prospects:
    return next(each for each in Prospects if win_percent(score) >= each.value)


# Errors.


def error(findings: Sequence[Finding], better: Quote | None = None) -> comments.Error:
    sure = [found for found in findings if found.is_certain and found.kind is not Kind.POISONED]
    if sure and sure[0].role is Role.MISSED:
        return _miss([found for found in sure if found.kind is not Kind.WRONG_CAPTURE], findings)
    if (fault := _fault(sure, findings)) is None:
        return comments.Unexplained(better)
    worst, missed = sure[0], next((found for found in sure if found.role is Role.MISSED), None)
    return comments.Mistake(
        fault,
        _poisoned(findings),
        any(found.kind is Kind.MATE and found.role is Role.ALLOWED for found in sure[1:]),
        _better(better, missed, worst, findings) if better and missed else better,
    )


def _miss(sure: Sequence[Finding], findings: Sequence[Finding]) -> comments.Miss:
    missed, worst = sure[0], next((found for found in sure if found.role is not Role.MISSED), None)
    is_at_hand = worst and (worst.role is Role.FLAW or worst.index <= 1 or worst.pays)
    least = 50 if missed.weight >= _DECISIVE else 18
    also = _fault(sure, findings) if worst and is_at_hand and worst.weight >= least else None
    return comments.Miss(_variation(missed, findings), _poisoned(findings), also)


def _better(
    move: Quote, missed: Finding, worst: Finding, findings: Sequence[Finding]
) -> Quote | comments.Prevention | comments.Variation:
    """The move alone, unless what it does is worth adding."""
    is_minor = missed.weight < _TELLING or missed.kind is Kind.THREAT
    is_a_repeat = missed.kind is worst.kind and missed.kind in (Kind.CENTRE, Kind.PAWN_BREAK)
    if worst.kind is Kind.DELAYS_CAPTURE or (worst.weight >= _DECISIVE and is_minor) or is_a_repeat:
        return move
    if missed.kind is Kind.PREVENTION:
        return comments.Prevention(move) if missed.line[0] else comments.Tactic(move, Point(missed))
    return _variation(missed, findings)


def _fault(sure: Sequence[Finding], findings: Sequence[Finding]) -> comments.Fault | None:
    """What the move spoils and what it allows, as one clause."""
    blow = next((found for found in sure if found.role is Role.ALLOWED), None)
    cause = next((found for found in sure if found.kind in CAUSES), None)
    flaws = (found for found in sure if found.role is Role.FLAW and found.kind not in CAUSES)
    flaw = next(flaws, None)
    if flaw and (blow is None or flaw.weight > blow.weight + _AS_TELLING):
        # The wrong way to take is no reason, if it can be said what is wrong with it.
        return comments.Flaw(flaw, next(flaws, None) if flaw.kind is Kind.WRONG_CAPTURE else None)
    if blow is None:
        return None
    if blow.kind in _TAKING and blow.index == 1:
        return _loss(blow, cause)
    if cause and cause.kind is Kind.IGNORES_THREAT:
        if blow.mate_in == 1:
            return comments.Flaw(cause)
    elif flaw and flaw.kind in _INCLUDE_THE_REPLY and flaw.weight > blow.weight:
        return comments.Flaw(flaw)
    elif flaw and not cause and flaw.kind is not Kind.HELPFUL_TRADE:
        concerns_the_king = blow.kind is Kind.MATE and flaw.kind is Kind.WEAKENS_KING
        cause = flaw if flaw.weight >= blow.weight - _AS_TELLING or concerns_the_king else None
    return comments.Allows(_variation(blow, findings), cause)


def _loss(capture: Finding, cause: Finding | None) -> comments.Loss:
    piece, trade, kind = capture.pieces[0], capture.trade, cause.kind if cause else None
    is_more = trade and trade.won != (piece.piece_type if piece else chess.PAWN,)
    if kind is Kind.LOSING_CAPTURE:
        return comments.Loss(HowLost.BY_A_CAPTURE, capture, None if is_more else trade)
    if is_more:
        is_apart = kind not in (Kind.LEAVES_ATTACKED, Kind.MOVES_INTO_ATTACK)
        return comments.Loss(HowLost.WITH_MORE, capture, trade, cause if is_apart else None)
    match kind:
        case None | Kind.IGNORES_THREAT:
            how = HowLost.UNPROMPTED
        case Kind.MOVES_INTO_ATTACK if trade and trade.won != (chess.PAWN,):
            how = HowLost.FOR_LESS if trade.lost else HowLost.HUNG
        case Kind.MOVES_INTO_ATTACK:
            how = HowLost.GIVEN_UP
        case Kind.OPENS_LINE:
            how = HowLost.ON_AN_OPENED_LINE
        case Kind.LEAVES_ATTACKED if not trade:
            how = HowLost.LEFT_HANGING
        case _:
            how = HowLost.UNGUARDED
    return comments.Loss(how, capture, trade, cause)


# Good moves.


def _sacrifice(findings: Sequence[Finding], score: Score) -> comments.Sacrifice:
    offer, *rest = (found for found in findings if found.is_certain)
    if mate := next((found for found in rest if found.kind is Kind.MATE and not found.index), None):
        plies = len(mate.line)
        moves = Quote(mate.line, 1, plies) if 1 < plies <= _SHORT_MATE_PLIES else None
        return comments.ForcingSacrifice(offer, comments.ForcedMate(_distance(mate), moves))
    if any(found.kind is Kind.PERPETUAL_CHECK for found in rest):
        return comments.ForcingSacrifice(offer, None)
    if len(rest) > 1 and rest[0].kind is Kind.POISONED and len(rest[1].line) > 2:
        return _refuted_capture(offer, rest[0], rest[1])
    aim = _aim([found for found in rest if found.kind is not Kind.POISONED])
    return comments.SoundSacrifice(offer, aim, prospects(score))


def _refuted_capture(offer: Finding, capture: Finding, answer: Finding) -> comments.RefutedCapture:
    if answer.kind is Kind.MATE:
        return comments.RefutedCapture(offer, capture, _mate(answer, 2, ()))
    is_direct = answer.index == 2 and answer.kind is not Kind.COMBINATION
    payback: Trade | Payback | None = None
    if answer.kind is Kind.PROMOTION and not is_direct:
        payback = Payback.PROMOTION
    elif capture.trade:
        payback = _roughly(capture.trade)
    elif capture.pays and answer.kind is not Kind.PROMOTION:
        payback = Payback.MATERIAL
    is_pinned = len(capture.squares) > 1
    return comments.RefutedCapture(offer, capture, answer, is_pinned, is_direct, payback)


def _only_move(findings: Sequence[Finding], score: Score, other: Line) -> comments.OnlyMove:
    own, others = win_percent(score), win_percent(other.score)
    keeps = Prospects.CLEARLY_BETTER if own >= 60 else Prospects.LEVEL
    keeps = Prospects.WINNING if own >= Prospects.WINNING.value else keeps
    is_alone = own - others >= 25 and own >= 42 and others < 56
    made = [found for found in findings if found.role is Role.MADE]
    blow = next((found for found in findings if found.role is Role.AVOIDED), None)
    allows = _variation(blow, ()) if blow else None
    return comments.OnlyMove(
        keeps if is_alone else None, _aim(made), _poisoned(made), Quote(other.moves), allows
    )


def _praise(evidence: Evidence) -> Label | None:
    """Never one that another scheme's label would contradict."""
    if evidence.label in (Label.BOOK, Label.BEST, Label.EXCELLENT, Label.GOOD):
        return evidence.label
    if evidence.facts.is_book and evidence.label is None:
        return Label.BOOK
    return Label.BEST if evidence.facts.is_best else None


def _aim(findings: Sequence[Finding]) -> comments.Aim | None:
    found = next((found for found in findings if found.is_certain), None)
    if found is None:
        return None
    if found.kind is Kind.MATE:
        return comments.ForcedMate(_distance(found))
    if found.kind is Kind.PREVENTION or not found.index:
        return _points(found, findings)
    if found.index < min(len(found.line), _MOST_PLIES) and found.kind is not Kind.COMBINATION:
        later = Quote(found.line, 2, 3) if found.index == 2 else None
        return comments.Tactic(Quote(found.line, 1, 2), _point(found), later)
    return _outlook(found, 0, ()) if found.pays or found.kind in _WORTH_FORESEEING else None


# Lines, and the points that they make.


def _variation(found: Finding, findings: Sequence[Finding]) -> comments.Variation:
    line, start = found.line, int(found.role in (Role.ALLOWED, Role.AVOIDED))
    if found.kind is Kind.MATE:
        return _mate(found, start, findings)
    if found.kind is Kind.PREVENTION:
        return comments.Threat(Quote(line, 1, 2))
    if found.index >= min(len(line), start + _MOST_PLIES):
        key = start + (found.index - start) // 2 * 2
        stands_alone = not found.pays or found.kind in (Kind.FORK, Kind.SKEWER, Kind.TRAPPED_PIECE)
        if key < len(line) and stands_alone:
            first, later = Quote(line, start, start + 1), Quote(line, key, key + 1)
            return comments.Tactic(first, _point(found), later)
        return _outlook(found, start, findings)
    if found.kind is Kind.KING_DRAWN_OUT:
        sequels = (f for f in findings if f.role is found.role and f.index == found.index + 1)
        if sequel := next((f for f in sequels if f.index < len(f.line) and f.squares), None):
            moves = Quote(sequel.line, start, sequel.index + 1)
            return comments.Tactic(moves, Point(found, also=sequel))
    return comments.Tactic(Quote(line, start, found.index + 1), _points(found, findings))


def _outlook(found: Finding, start: int, findings: Sequence[Finding]) -> comments.Outlook:
    ideas = (f for f in findings if f.role is found.role and f.index == start and f.is_certain)
    idea = next((f for f in ideas if f.kind not in _NO_IDEAS and f.weight > 20), None)
    is_news = idea and (idea.kind, found.kind) != (Kind.PAWN_ADVANCE, Kind.PROMOTION)
    is_told = is_news and idea and idea.line[start] == found.line[start]
    gain = _roughly(found.trade) if found.trade and found.kind is not Kind.PROMOTION else None
    first = Quote(found.line, start, start + 1)
    return comments.Outlook(first, Point(found, gain), idea if is_told else None)


def _mate(found: Finding, start: int, findings: Sequence[Finding]) -> comments.ForcedMate:
    assert found.mate_in
    plies = len(found.line) - start
    is_whole = plies == 2 * found.mate_in - 1 <= _SHORT_MATE_PLIES
    moves = Quote(found.line, start, start + (plies if is_whole else 1)) if plies else None
    is_back_rank = any(f.kind is Kind.BACK_RANK_MATE and f.role is found.role for f in findings)
    return comments.ForcedMate(_distance(found), moves, is_whole, is_back_rank)


def _distance(mate: Finding) -> int | None:
    return mate.mate_in if mate.mate_in and mate.mate_in <= _SURE_MATE else None


def _poisoned(findings: Sequence[Finding]) -> comments.Poisoned | None:
    found = next((f for f in findings if f.kind is Kind.POISONED and f.line[f.index + 1 :]), None)
    if found is None:
        return None
    payback: Trade | Payback | None = None
    if found.mate_in:
        payback = Payback.CHECKMATE if found.mate_in == 1 else Payback.MATE_LATER
    elif trade := found.trade:
        payback = _roughly(trade) if len(trade.won + trade.lost) <= 3 else Payback.MATERIAL
    return comments.Poisoned(found, payback)


def _point(found: Finding) -> Point:
    trade, target = found.trade, found.pieces[0] if found.pieces else None
    if not trade or found.kind in _SPEAK_FOR_THEMSELVES:
        return Point(found)
    is_the_target = target is not None and trade.won == (target.piece_type,)
    if is_the_target and found.kind in (Kind.CAPTURE, Kind.DISCOVERED_ATTACK, Kind.PIN):
        return Point(found, trade, wins_the_target=True)
    return Point(found, trade if found.kind is Kind.CAPTURE else _roughly(trade))


def _points(found: Finding, findings: Sequence[Finding]) -> Point:
    """A quiet move is seldom about one thing, so it gets a second, if it has one."""
    point, moves = _point(found), found.line[: found.index + 1]
    if found.kind is Kind.THREAT:
        ways = (f for f in findings if f.line[: found.index + 3] == found.line and f is not found)
        way = next((f for f in ways if f.index == found.index + 2), None)
        is_news = way and way.kind not in (Kind.PROMOTION, Kind.MATE_THREAT)
        return Point(found, means=way if is_news else None)
    is_long = _names_two_things(point) or found.kind in (*_NEED_AN_ASIDE, Kind.INTERMEZZO)
    if found.weight >= _DECISIVE or is_long:
        return point
    for other in findings:
        is_alike = other.role is found.role and other.line[: other.index + 1] == moves
        if not (is_alike and other.is_certain) or other.kind in (found.kind, *_NEVER_SECOND):
            continue
        if not _WORTH_A_SECOND <= other.weight <= found.weight or _names_two_things(Point(other)):
            continue
        if found.kind is Kind.TARGET and other.squares[:1] == found.squares:
            return Point(other)  # it says how
        if not (other.kind in _NEED_AN_ASIDE or _repeats(point, other)):
            return Point(found, point.gain, point.wins_the_target, also=other)
    return point


def _names_two_things(point: Point) -> bool:
    found, gain = point.found, point.gain
    if gain:
        is_one_act = found.kind in (Kind.CAPTURE, Kind.COMBINATION) or found.is_check_or_mate
        return not is_one_act or len(set(gain.won)) > 1 or len(set(gain.lost)) > 1
    if found.kind in (Kind.FORK, Kind.FORK_THREAT, Kind.SKEWER):
        return found.pieces[0] != found.pieces[1]
    return found.kind in (Kind.DOUBLE_ATTACK, Kind.CRAMP)


def _repeats(point: Point, other: Finding) -> bool:
    found = point.found
    are_checks = found.is_check_or_mate and other.is_check_or_mate
    sound_alike = not point.gain and any({found.kind, other.kind} <= group for group in _ALIKE)
    return are_checks or sound_alike or not set(found.squares).isdisjoint(other.squares)


def _roughly(trade: Trade) -> Trade:
    """For a longer line, where the defender can choose which piece goes, and for which pawns."""
    won, lost = (tuple(p for p in side if p != chess.PAWN) for side in (trade.won, trade.lost))
    return Trade(won, lost) if won and len(won) >= len(lost) else trade
