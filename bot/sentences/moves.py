"""What is said about a move. Each text reads on from it: "18…Qd7??" and "allows Nf6+, …"."""

from collections.abc import Sequence

import chess
from chess.engine import Score

from bot.findings import CAUSES, Finding, Kind, Role
from bot.scoring.chances import win_percent
from bot.sentences import pieces
from bot.sentences.notation import line_text
from bot.sentences.phrases import MOST_PLIES, Voice, phrase, side_name

_SHORT_MATE_PLIES = 5
_SURE_MATE = 5  # a short search may not find the quickest way to a longer one
# Weights: from the first, only reasons from the second are worth adding. The third is a difference.
_DECISIVE, _TELLING, _AS_TELLING = 60, 40, 10
_TAKING = (Kind.HANGING_PIECE, Kind.CAPTURE)
_INCLUDE_THE_REPLY = (Kind.HELPFUL_TRADE, Kind.DRIVES_KING_FORWARD, Kind.TWO_PIECES_FOR_A_ROOK)
_WORTH_A_SECOND = 22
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
_LATER = {
    Kind.FORK: "a fork",
    Kind.PIN: "a pin",
    Kind.PINNED_DEFENDER: "a pin",
    Kind.PINNED_TARGET: "a pin",
    Kind.SKEWER: "a skewer",
    Kind.DISCOVERED_ATTACK: "a discovered attack",
    Kind.PASSED_PAWN: "a passed pawn",
    Kind.PERPETUAL_CHECK: "a perpetual check",
}
_STANDINGS = (
    (85, "winning"),
    (66, "clearly better"),
    (56, "slightly better"),
    (44, "level"),
    (34, "slightly worse"),
    (15, "clearly worse"),
    (0, "lost"),
)


def standing(score: Score) -> str:
    return next(words for floor, words in _STANDINGS if win_percent(score) >= floor)


def error_text(findings: Sequence[Finding], voice: Voice, better: chess.Move | None) -> str:
    sure = [found for found in findings if found.is_certain and found.kind is not Kind.POISONED]
    missed = next((found for found in sure if found.role is Role.MISSED), None)
    worst = next((found for found in sure if found.role is not Role.MISSED), None)
    instead = line_text(voice.board, [better]) if better else None
    if missed and missed is sure[0]:
        sure = [found for found in sure if found.kind is not Kind.WRONG_CAPTURE]
        worst = next((found for found in sure if found.role is not Role.MISSED), None)
        text = f"misses {_shown(missed, voice, findings)}.{_poisoned(findings, voice)}"
        is_at_hand = worst and (worst.role is Role.FLAW or worst.index <= 1 or worst.pays)
        least = 50 if missed.weight >= _DECISIVE else 18
        is_worth_adding = worst and is_at_hand and worst.weight >= least
        return f"{text} It also {_wrong(sure, findings, voice)}." if is_worth_adding else text
    if worst is None:
        hint = f", which prefers {instead}" if instead else ""
        return f"loses ground according to the engine{hint}. I found no simple reason."
    text = f"{_wrong(sure, findings, voice)}.{_poisoned(findings, voice)}"
    if any(f.kind is Kind.MATE and f.role is Role.ALLOWED and f is not worst for f in sure):
        text += " Mate follows."
    if instead is None:
        return text
    is_minor = missed and (missed.weight < _TELLING or missed.kind is Kind.THREAT)
    if not missed or worst.kind is Kind.DELAYS_CAPTURE or (worst.weight >= _DECISIVE and is_minor):
        return f"{text} Better was {instead}."
    if missed.kind is Kind.MATE:
        return f"{text} There was {_shown(missed, voice, findings)}."
    if missed.kind is Kind.PREVENTION:
        stops = "which prevents that" if missed.line[0] else phrase(missed, voice)
        return f"{text} Better was {instead}, {stops}."
    if missed.kind is worst.kind and missed.kind in (Kind.CENTRE, Kind.PAWN_BREAK):
        return f"{text} Better was {instead}."
    return f"{text} Better was {_shown(missed, voice, findings)}."


def _wrong(sure: Sequence[Finding], findings: Sequence[Finding], voice: Voice) -> str:
    """What the move spoils and what it allows, as one clause."""
    blow = next((found for found in sure if found.role is Role.ALLOWED), None)
    flaws = [found for found in sure if found.role is Role.FLAW]
    cause = next((found for found in flaws if found.kind in CAUSES), None)
    flaw = next((found for found in flaws if found.kind not in CAUSES), None)
    if blow is None or (flaw and flaw.weight > blow.weight + _AS_TELLING):
        return phrase(flaw, voice) if flaw else ""
    if blow.kind in _TAKING and blow.index == 1:
        return _taken(blow, cause, voice)
    shown = _shown(blow, voice, findings)
    if cause and cause.kind is Kind.IGNORES_THREAT:
        return phrase(cause, voice) if blow.mate_in == 1 else f"ignores the threat of {shown}"
    if flaw and flaw.kind in _INCLUDE_THE_REPLY and flaw.weight > blow.weight:
        return phrase(flaw, voice)
    if flaw and not cause and flaw.kind is not Kind.HELPFUL_TRADE:
        is_relevant = flaw.weight >= blow.weight - _AS_TELLING or _concerns_the_king(flaw, blow)
        cause = flaw if is_relevant else None
    return f"{phrase(cause, voice)} and allows {shown}" if cause else f"allows {shown}"


def _concerns_the_king(flaw: Finding, blow: Finding) -> bool:
    return blow.kind is Kind.MATE and flaw.kind is Kind.WEAKENS_KING


def _taken(blow: Finding, cause: Finding | None, voice: Voice) -> str:
    capture, piece, trade = voice.san(blow, 1), blow.pieces[0], blow.trade
    target = pieces.placed(piece, blow.squares[0], voice.whose(piece))
    is_alone = trade and trade.won == (piece.piece_type if piece else chess.PAWN,)
    price = f" for {pieces.listed(trade.lost)}" if trade and is_alone and trade.lost else ""
    if cause and cause.kind is Kind.LOSING_CAPTURE:
        deal = pieces.spelt_out(trade) if trade and is_alone else target
        return f"gives up {deal} after {capture}"
    if trade and not is_alone:
        is_apart = cause and cause.kind not in (Kind.LEAVES_ATTACKED, Kind.MOVES_INTO_ATTACK)
        start = f"{phrase(cause, voice)}, and loses" if cause and is_apart else "loses"
        return f"{start} {pieces.traded(trade)} after {capture}"
    wins, winning = ("wins", "winning") if trade else ("takes", "taking")
    if cause is None or cause.kind is Kind.IGNORES_THREAT:
        return f"allows {capture}, {winning} {target}{price}"
    if cause.kind is Kind.MOVES_INTO_ATTACK:
        if not trade or trade.won == (chess.PAWN,):
            return f"gives up {target} to {capture}"
        return f"loses {target}{price} to {capture}" if price else f"hangs {target} to {capture}"
    if cause.kind is Kind.OPENS_LINE:
        return f"{phrase(cause, voice)}: {capture} {wins} {target}{price}"
    if cause.kind is Kind.LEAVES_ATTACKED and not trade:
        return f"{phrase(cause, voice)} to {capture}"
    return f"{phrase(cause, voice)}: {capture} {wins} it{price}"


def _shown(found: Finding, voice: Voice, findings: Sequence[Finding]) -> str:
    """The moves up to the point, and the point: "Nf6+, forking king and queen"."""
    start = int(found.role in (Role.ALLOWED, Role.AVOIDED))
    if found.kind is Kind.MATE:
        return _mate(found, voice, start, findings)
    is_in_reach = found.index < min(len(found.line), start + MOST_PLIES)
    if found.kind is Kind.PREVENTION:
        return f"the threat of {voice.san(found, 1)}"
    key = start + (found.index - start) // 2 * 2
    if not is_in_reach and key < len(found.line) and _can_be_told_alone(found):
        first, then = voice.quoted(found, start, start + 1), voice.quoted(found, key, key + 1)
        return f"{first} and later {then}, {_point(found, voice)}"
    if not is_in_reach:
        ideas = (f for f in findings if f.role is found.role and f.index == start and f.is_certain)
        idea = next((f for f in ideas if f.kind not in _NO_IDEAS and f.weight > 20), None)
        is_news = idea and (idea.kind, found.kind) != (Kind.PAWN_ADVANCE, Kind.PROMOTION)
        is_the_start = idea and idea.line[start] == found.line[start]
        how = f"{phrase(idea, voice)}, " if idea and is_news and is_the_start else ""
        return f"{voice.quoted(found, start, start + 1)}, {how}{_leading_to(found)}"
    if found.kind is Kind.KING_DRAWN_OUT:
        later = (f for f in findings if f.role is found.role and f.index == found.index + 1)
        if sequel := next((f for f in later if f.index < len(f.line) and f.squares), None):
            moves = voice.quoted(sequel, start, sequel.index + 1)
            return f"{moves}, {phrase(found, voice)} and {phrase(sequel, voice)}"
    return f"{voice.quoted(found, start, found.index + 1)}, {_points(found, voice, findings)}"


def _can_be_told_alone(found: Finding) -> bool:
    """Without the moves that lead up to it."""
    return not found.pays or found.kind in (Kind.FORK, Kind.SKEWER, Kind.TRAPPED_PIECE)


def _points(found: Finding, voice: Voice, findings: Sequence[Finding]) -> str:
    """A quiet move is seldom about one thing, so it gets a second, if it has one."""
    text, moves = _point(found, voice), found.line[: found.index + 1]
    if found.kind is Kind.THREAT:
        ways = (f for f in findings if f.line[: found.index + 3] == found.line and f is not found)
        way = next((f for f in ways if f.index == found.index + 2), None)
        if way and way.kind is not Kind.PROMOTION:
            return f"threatening {voice.san(way, way.index)}, {phrase(way, voice)}"
        return text
    if found.weight >= _DECISIVE or " and " in text or "," in text or found.kind is Kind.INTERMEZZO:
        return text
    for other in findings:
        is_alike = other.role is found.role and other.line[: other.index + 1] == moves
        if not (is_alike and other.is_certain) or other.kind in (found.kind, *_NEVER_SECOND):
            continue
        more = phrase(other, voice)
        if not _WORTH_A_SECOND <= other.weight <= found.weight or " and " in more:
            continue
        if found.kind is Kind.TARGET and other.squares[:1] == found.squares:
            return more  # it says how
        if not set(other.squares) & set(found.squares) and "," not in more:
            return f"{text} and {more}"
    return text


def _point(found: Finding, voice: Voice) -> str:
    spoils = pieces.traded(found.trade) if found.trade else ""
    if found.kind is Kind.COMBINATION:
        return f"winning {pieces.roughly(found.trade) if found.trade else 'material'}"
    text = phrase(found, voice)
    if not found.trade or found.kind in _SPEAK_FOR_THEMSELVES:
        return text
    target = found.pieces[0] if found.pieces else None
    is_that_piece = target is not None and found.trade.won == (target.piece_type,)
    price = f" for {pieces.listed(found.trade.lost)}" if found.trade.lost else ""
    if found.kind is Kind.CAPTURE:
        taken = pieces.placed(target, found.squares[0], voice.whose(target))
        return f"winning {taken}{price}" if is_that_piece else f"winning {spoils}"
    if is_that_piece and found.kind in (Kind.DISCOVERED_ATTACK, Kind.PIN):
        return f"{text} and winning it{price}"
    is_a_clause = text.startswith("with ")
    spoils = pieces.roughly(found.trade)
    if is_a_clause:
        return f"{text} that wins {spoils}"
    return f"{text}{',' * (',' in text)} and winning {spoils}"


def _leading_to(found: Finding) -> str:
    how = _LATER.get(found.kind)
    if found.kind is Kind.PROMOTION:
        return f"which gets the pawn through to {chess.square_name(found.squares[0])}"
    if found.trade:
        return f"which goes on to win {pieces.roughly(found.trade)}"
    if found.kind is Kind.TRAPPED_PIECE:
        return f"which goes on to trap the {pieces.name(found.pieces[0])}"
    return f"which leads to {how}" if how else "which goes on to win material"


def _mate(found: Finding, voice: Voice, start: int, findings: Sequence[Finding]) -> str:
    assert found.mate_in
    back_rank = any(f.kind is Kind.BACK_RANK_MATE and f.role is found.role for f in findings)
    text = f"{'a back-rank mate' if back_rank else 'mate'} in {found.mate_in}"
    if found.mate_in > _SURE_MATE:
        text = "a forced mate"
    plies = len(found.line) - start
    if plies == 2 * found.mate_in - 1 <= _SHORT_MATE_PLIES:
        return f"{text}: {voice.quoted(found, start, len(found.line))}"
    return f"{text}, starting with {voice.quoted(found, start, start + 1)}" if plies else text


def _mate_in(found: Finding) -> str:
    return "mate" if (found.mate_in or 0) > _SURE_MATE else f"mate in {found.mate_in}"


def _poisoned(findings: Sequence[Finding], voice: Voice) -> str:
    for found in findings:
        if found.kind is Kind.POISONED and len(found.line) > found.index + 1:
            capture = line_text(voice.position(found, found.index), found.line[found.index :][:1])
            answer = voice.san(found, found.index + 1)
            is_brief = found.trade and len(found.trade.won + found.trade.lost) <= 3
            spoils = pieces.roughly(found.trade) if found.trade and is_brief else "material"
            cost = f" wins {spoils}" if found.trade else " wins it back"
            cost = ", and mate follows" * (found.mate_in != 1) if found.mate_in else cost
            return f" If {capture}, then {answer}{cost}."
    return ""


def sacrifice_text(findings: Sequence[Finding], voice: Voice, score: Score) -> str:
    """The findings start with the sacrifice. `score` is the mover's."""
    offer, *rest = (found for found in findings if found.is_certain)
    piece = pieces.placed(offer.pieces[0], offer.squares[0], voice.whose(offer.pieces[0]))
    mate = next((found for found in rest if found.kind is Kind.MATE and not found.index), None)
    if mate:
        ending = f": {voice.quoted(mate, 1, len(mate.line))}" if 1 < len(mate.line) <= 5 else ""
        return f"offers {piece} and forces {_mate_in(mate)}{ending}."
    if any(found.kind is Kind.PERPETUAL_CHECK for found in rest):
        return f"offers {piece} to force a draw by perpetual check."
    if len(rest) > 1 and rest[0].kind is Kind.POISONED and len(rest[1].line) > 2:
        point, capture = rest[1], voice.san(rest[0], 1)
        if point.kind is Kind.MATE:
            return f"offers {piece}: {capture} runs into {_mate(point, voice, 2, ())}."
        is_direct = point.index == 2 and point.kind is not Kind.COMBINATION
        does = f", {phrase(point, voice)}" * is_direct
        if net := rest[0].trade:
            does += f". In all, that would win {pieces.roughly(net)}"
        elif rest[0].pays and point.kind is not Kind.PROMOTION:
            does += ", and the material comes back"
        since = f", but {phrase(rest[0], voice)}" if len(rest[0].squares) > 1 else ""
        return f"offers {piece}{since}: {capture} is met by {voice.san(point, 2)}{does}."
    aim = _aim([found for found in rest if found.kind is not Kind.POISONED], voice)
    side = _side(voice, voice.board.turn)
    return (
        f"offers {piece}{aim}; {side} {'are' if side == 'you' else 'is'} still {standing(score)}."
    )


def only_move_text(
    findings: Sequence[Finding], voice: Voice, score: Score, other: chess.Move, other_score: Score
) -> str:
    """Both scores are the mover's."""
    own, other_chances = win_percent(score), win_percent(other_score)
    aim = "keeps the win" if own >= 85 else "stays on top" if own >= 60 else "holds"
    is_alone = own - other_chances >= 25 and own >= 42 and other_chances < 56
    opening = f"is the one move that {aim}" if is_alone else "is clearly the best move"
    made = [found for found in findings if found.role is Role.MADE]
    text = f"{opening}{_aim(made, voice)}.{_poisoned(made, voice)}"
    instead = line_text(voice.board, [other])
    if blow := next((found for found in findings if found.role is Role.AVOIDED), None):
        return f"{text} The next best, {instead}, allows {_shown(blow, voice, ())}."
    return f"{text} The next best, {instead}, is much weaker."


def good_text(findings: Sequence[Finding], voice: Voice, praise: str) -> str:
    """`praise` is such as "the best move"."""
    if findings and findings[0].mate_in == 1:
        return "is checkmate."
    return f"is {praise}{_aim(findings, voice)}."


def unpraised_text(allowed: Sequence[Finding], voice: Voice, verdict: str) -> str:
    """For a move that is no error only because nothing much was left to lose."""
    return f"{verdict}, but {_wrong(allowed, allowed, voice)}." if allowed else f"{verdict}."


def _aim(findings: Sequence[Finding], voice: Voice) -> str:
    """What a good move does, after a comma, if anything can be said."""
    found = next((found for found in findings if found.is_certain), None)
    if found is None:
        return ""
    if found.kind is Kind.MATE:
        return f", forcing {_mate_in(found)}"
    if found.kind is Kind.PREVENTION or not found.index:
        return f", {_points(found, voice, findings)}"
    if found.index < min(len(found.line), MOST_PLIES) and found.kind is not Kind.COMBINATION:
        reply, point = voice.san(found, 1), _point(found, voice)
        if found.index == 1:
            return f", {point} after {reply}"
        return f": after {reply} comes {voice.san(found, 2)}, {point}"
    leads = found.pays or found.kind in _LATER
    return f", and {_leading_to(found).removeprefix('which ')}" if leads else ""


def _side(voice: Voice, colour: chess.Color) -> str:
    if voice.reader is None:
        return side_name(colour)
    return "you" if colour == voice.reader else "your opponent"
