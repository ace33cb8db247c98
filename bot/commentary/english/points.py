"""A line and the point that it makes: "Nf6+, forking king and queen"."""

from collections.abc import Sequence

import chess

from bot.commentary.english import pieces
from bot.commentary.english.notation import line_text
from bot.commentary.english.phrases import MOST_PLIES, Voice, phrase
from bot.tactics.findings import Finding, Kind, Role

DECISIVE = 60  # a weight
_SHORT_MATE_PLIES = 5
_SURE_MATE = 5  # a short search may not find the quickest way to a longer one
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
LATER = {
    Kind.FORK: "a fork",
    Kind.PIN: "a pin",
    Kind.PINNED_DEFENDER: "a pin",
    Kind.PINNED_TARGET: "a pin",
    Kind.SKEWER: "a skewer",
    Kind.DISCOVERED_ATTACK: "a discovered attack",
    Kind.PASSED_PAWN: "a passed pawn",
    Kind.PERPETUAL_CHECK: "a perpetual check",
}


def shown_text(found: Finding, voice: Voice, findings: Sequence[Finding]) -> str:
    """The moves up to the point, and the point: "Nf6+, forking king and queen"."""
    start = int(found.role in (Role.ALLOWED, Role.AVOIDED))
    if found.kind is Kind.MATE:
        return mate_text(found, voice, start, findings)
    is_in_reach = found.index < min(len(found.line), start + MOST_PLIES)
    if found.kind is Kind.PREVENTION:
        return f"the threat of {voice.san(found, 1)}"
    key = start + (found.index - start) // 2 * 2
    if not is_in_reach and key < len(found.line) and _can_be_told_alone(found):
        first, then = voice.quoted(found, start, start + 1), voice.quoted(found, key, key + 1)
        return f"{first} and later {then}, {point_text(found, voice)}"
    if not is_in_reach:
        ideas = (f for f in findings if f.role is found.role and f.index == start and f.is_certain)
        idea = next((f for f in ideas if f.kind not in _NO_IDEAS and f.weight > 20), None)
        is_news = idea and (idea.kind, found.kind) != (Kind.PAWN_ADVANCE, Kind.PROMOTION)
        is_the_start = idea and idea.line[start] == found.line[start]
        how = f"{phrase(idea, voice)}, " if idea and is_news and is_the_start else ""
        return f"{voice.quoted(found, start, start + 1)}, {how}{leading_to(found)}"
    if found.kind is Kind.KING_DRAWN_OUT:
        later = (f for f in findings if f.role is found.role and f.index == found.index + 1)
        if sequel := next((f for f in later if f.index < len(f.line) and f.squares), None):
            moves = voice.quoted(sequel, start, sequel.index + 1)
            return f"{moves}, {phrase(found, voice)} and {phrase(sequel, voice)}"
    return f"{voice.quoted(found, start, found.index + 1)}, {points_text(found, voice, findings)}"


def _can_be_told_alone(found: Finding) -> bool:
    """Without the moves that lead up to it."""
    return not found.pays or found.kind in (Kind.FORK, Kind.SKEWER, Kind.TRAPPED_PIECE)


def points_text(found: Finding, voice: Voice, findings: Sequence[Finding]) -> str:
    """A quiet move is seldom about one thing, so it gets a second, if it has one."""
    text, moves = point_text(found, voice), found.line[: found.index + 1]
    if found.kind is Kind.THREAT:
        ways = (f for f in findings if f.line[: found.index + 3] == found.line and f is not found)
        way = next((f for f in ways if f.index == found.index + 2), None)
        if way and way.kind not in (Kind.PROMOTION, Kind.MATE_THREAT):
            return f"threatening {voice.san(way, way.index)}, {phrase(way, voice)}"
        return text
    if found.weight >= DECISIVE or " and " in text or "," in text or found.kind is Kind.INTERMEZZO:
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
        repeats = more.split()[0] == text.split()[0]
        if not (set(other.squares) & set(found.squares) or "," in more or repeats):
            return f"{text} and {more}"
    return text


def point_text(found: Finding, voice: Voice) -> str:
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


def leading_to(found: Finding) -> str:
    how = LATER.get(found.kind)
    if found.kind is Kind.PROMOTION:
        return f"after which a pawn gets through to {chess.square_name(found.squares[0])}"
    if found.trade:
        return f"which goes on to win {pieces.roughly(found.trade)}"
    if found.kind is Kind.TRAPPED_PIECE:
        return f"which goes on to trap the {pieces.name(found.pieces[0])}"
    return f"which leads to {how}" if how else "which goes on to win material"


def mate_text(found: Finding, voice: Voice, start: int, findings: Sequence[Finding]) -> str:
    assert found.mate_in
    back_rank = any(f.kind is Kind.BACK_RANK_MATE and f.role is found.role for f in findings)
    text = f"{'a back-rank mate' if back_rank else 'mate'} in {found.mate_in}"
    if found.mate_in > _SURE_MATE:
        text = "a forced mate"
    plies = len(found.line) - start
    if plies == 2 * found.mate_in - 1 <= _SHORT_MATE_PLIES:
        return f"{text}: {voice.quoted(found, start, len(found.line))}"
    return f"{text}, starting with {voice.quoted(found, start, start + 1)}" if plies else text


def mate_in_text(found: Finding) -> str:
    return "mate" if (found.mate_in or 0) > _SURE_MATE else f"mate in {found.mate_in}"


def poisoned_text(findings: Sequence[Finding], voice: Voice) -> str:
    for found in findings:
        if found.kind is Kind.POISONED and len(found.line) > found.index + 1:
            capture = line_text(voice.position(found, found.index), found.line[found.index :][:1])
            answer = voice.san(found, found.index + 1)
            is_brief = found.trade and len(found.trade.won + found.trade.lost) <= 3
            spoils = pieces.roughly(found.trade) if found.trade and is_brief else "material"
            cost = f" wins {spoils}" if found.trade else " follows"
            cost = ", and mate follows" * (found.mate_in != 1) if found.mate_in else cost
            return f" If {capture}, then {answer}{cost}."
    return ""
