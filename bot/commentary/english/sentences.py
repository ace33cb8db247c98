"""What is said about a move. Each text reads on from it: "18…Qd7??" and "allows Nf6+, …"."""

from collections.abc import Sequence

import chess
from chess.engine import Score

from bot.commentary.english import pieces
from bot.commentary.english.notation import line_text
from bot.commentary.english.phrases import MOST_PLIES, Voice, phrase, side_name
from bot.commentary.english.points import (
    DECISIVE,
    LATER,
    leading_to,
    mate_in_text,
    mate_text,
    point_text,
    points_text,
    poisoned_text,
    shown_text,
)
from bot.scoring.chances import win_percent
from bot.tactics.findings import CAUSES, Finding, Kind, Role

_TELLING, _AS_TELLING = 40, 10  # a weight worth adding to a decisive one, and a difference
_TAKING = (Kind.HANGING_PIECE, Kind.CAPTURE)
_INCLUDE_THE_REPLY = (Kind.HELPFUL_TRADE, Kind.DRIVES_KING_FORWARD, Kind.TWO_PIECES_FOR_A_ROOK)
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
        text = f"misses {shown_text(missed, voice, findings)}.{poisoned_text(findings, voice)}"
        is_at_hand = worst and (worst.role is Role.FLAW or worst.index <= 1 or worst.pays)
        least = 50 if missed.weight >= DECISIVE else 18
        is_worth_adding = worst and is_at_hand and worst.weight >= least
        return f"{text} It also {_wrong(sure, findings, voice)}." if is_worth_adding else text
    if worst is None:
        hint = f", which prefers {instead}" if instead else ""
        return f"loses ground according to the engine{hint}. I found no simple reason."
    text = f"{_wrong(sure, findings, voice)}.{poisoned_text(findings, voice)}"
    if any(f.kind is Kind.MATE and f.role is Role.ALLOWED and f is not worst for f in sure):
        text += " Mate follows."
    if instead is None:
        return text
    is_minor = missed and (missed.weight < _TELLING or missed.kind is Kind.THREAT)
    if not missed or worst.kind is Kind.DELAYS_CAPTURE or (worst.weight >= DECISIVE and is_minor):
        return f"{text} Better was {instead}."
    if missed.kind is Kind.MATE:
        return f"{text} There was {shown_text(missed, voice, findings)}."
    if missed.kind is Kind.PREVENTION:
        stops = "which prevents that" if missed.line[0] else phrase(missed, voice)
        return f"{text} Better was {instead}, {stops}."
    if missed.kind is worst.kind and missed.kind in (Kind.CENTRE, Kind.PAWN_BREAK):
        return f"{text} Better was {instead}."
    return f"{text} Better was {shown_text(missed, voice, findings)}."


def _wrong(sure: Sequence[Finding], findings: Sequence[Finding], voice: Voice) -> str:
    """What the move spoils and what it allows, as one clause."""
    blow = next((found for found in sure if found.role is Role.ALLOWED), None)
    flaws = [found for found in sure if found.role is Role.FLAW]
    cause = next((found for found in flaws if found.kind in CAUSES), None)
    flaw = next((found for found in flaws if found.kind not in CAUSES), None)
    if blow is None or (flaw and flaw.weight > blow.weight + _AS_TELLING):
        return _spoils(flaws, flaw, voice) if flaw else ""
    if blow.kind in _TAKING and blow.index == 1:
        return _taken(blow, cause, voice)
    shown = shown_text(blow, voice, findings)
    if cause and cause.kind is Kind.IGNORES_THREAT:
        return phrase(cause, voice) if blow.mate_in == 1 else f"ignores the threat of {shown}"
    if flaw and flaw.kind in _INCLUDE_THE_REPLY and flaw.weight > blow.weight:
        return phrase(flaw, voice)
    if flaw and not cause and flaw.kind is not Kind.HELPFUL_TRADE:
        is_relevant = flaw.weight >= blow.weight - _AS_TELLING or _concerns_the_king(flaw, blow)
        cause = flaw if is_relevant else None
    return f"{phrase(cause, voice)} and allows {shown}" if cause else f"allows {shown}"


def _spoils(flaws: Sequence[Finding], first: Finding, voice: Voice) -> str:
    """The wrong way to take is no reason, if it can be said what is wrong with it."""
    other = next((f for f in flaws if f is not first and f.kind not in CAUSES), None)
    since = f": it {phrase(other, voice)}" if other and first.kind is Kind.WRONG_CAPTURE else ""
    return phrase(first, voice) + since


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


def sacrifice_text(findings: Sequence[Finding], voice: Voice, score: Score) -> str:
    """The findings start with the sacrifice. `score` is the mover's."""
    offer, *rest = (found for found in findings if found.is_certain)
    piece = pieces.placed(offer.pieces[0], offer.squares[0], voice.whose(offer.pieces[0]))
    mate = next((found for found in rest if found.kind is Kind.MATE and not found.index), None)
    if mate:
        ending = f": {voice.quoted(mate, 1, len(mate.line))}" if 1 < len(mate.line) <= 5 else ""
        return f"offers {piece} and forces {mate_in_text(mate)}{ending}."
    if any(found.kind is Kind.PERPETUAL_CHECK for found in rest):
        return f"offers {piece} to force a draw by perpetual check."
    if len(rest) > 1 and rest[0].kind is Kind.POISONED and len(rest[1].line) > 2:
        point, capture = rest[1], voice.san(rest[0], 1)
        if point.kind is Kind.MATE:
            return f"offers {piece}: {capture} runs into {mate_text(point, voice, 2, ())}."
        is_direct = point.index == 2 and point.kind is not Kind.COMBINATION
        does = f", {phrase(point, voice)}" * is_direct
        if point.kind is Kind.PROMOTION and not is_direct:
            does += f", and the pawn gets through to {chess.square_name(point.squares[0])}"
        elif net := rest[0].trade:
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
    text = f"{opening}{_aim(made, voice)}.{poisoned_text(made, voice)}"
    instead = line_text(voice.board, [other])
    if blow := next((found for found in findings if found.role is Role.AVOIDED), None):
        return f"{text} The next best, {instead}, allows {shown_text(blow, voice, ())}."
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
        return f", forcing {mate_in_text(found)}"
    if found.kind is Kind.PREVENTION or not found.index:
        return f", {points_text(found, voice, findings)}"
    if found.index < min(len(found.line), MOST_PLIES) and found.kind is not Kind.COMBINATION:
        reply, point = voice.san(found, 1), point_text(found, voice)
        if found.index == 1:
            return f", {point} after {reply}"
        return f": after {reply} comes {voice.san(found, 2)}, {point}"
    leads = found.pays or found.kind in LATER
    return f", and {leading_to(found).removeprefix('which ')}" if leads else ""


def _side(voice: Voice, colour: chess.Color) -> str:
    if voice.viewer is None:
        return side_name(colour)
    return "you" if colour == voice.viewer else "your opponent"
