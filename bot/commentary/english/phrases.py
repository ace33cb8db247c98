"""A reason in words: its outcome first, then how that comes about, then the moves."""

from dataclasses import dataclass

import chess

from bot.commentary.english import pieces
from bot.games.notation import line_text
from bot.tactics.continuation import Continuation
from bot.tactics.findings import DRAWS, SIMPLE_CAPTURES, Finding, Kind, Reason
from bot.tactics.material import after, is_recapture
from bot.tactics.outcomes import SURE_MATE


@dataclass(frozen=True)
class Voice:
    board: chess.Board  # where the reasons' lines start
    viewer: chess.Color | None = None  # the side that is "you"

    def quoted(self, reason: Reason, start: int, end: int) -> str:
        return line_text(after(self.board, *reason.line[:start]), reason.visible[start:end])

    def placed(self, board: chess.Board, square: chess.Square) -> str:
        """Such as "your knight on f6", or "the king"."""
        whose = "your" if board.color_at(square) == self.viewer else "the"
        is_a_king = board.piece_type_at(square) == chess.KING
        return f"{whose} king" if is_a_king else pieces.placed(board, square, whose)

    def named(self, reason: Reason, found: Finding) -> list[str]:
        board = after(self.board, *reason.line[: found.plies])
        return [self.placed(board, square) for square in found.squares]


# Each reads on from "wins a rook".
_MEANS = {
    Kind.FORK: "by forking {0} and {1}",
    Kind.PIN: "because {0} is pinned to {1}",
    Kind.PINNED_DEFENDER: "because {0} is pinned to {1}",
    Kind.SKEWER: "by skewering {0} and {1}",
    Kind.DISCOVERED_ATTACK: "with a discovered attack on {0}",
    Kind.TRAPPED_PIECE: "by trapping {0}",
    Kind.CAPTURING_DEFENDER: "by removing the defender of {1}",
    Kind.CHASING_DEFENDER: "by driving {0} from the defence of {1}",
    Kind.OVERLOADING: "because {0} cannot both take back and guard {1}",
    Kind.DEFLECTION: "by drawing {0} away from the defence of {1}",
    Kind.MATE_THREAT: "with the help of a mate threat",
    Kind.PASSED_PAWN: "with the help of a passed pawn",
}
# Where it is not the first move that does it.
_LATER_MEANS = {
    Kind.FORK: "with a later fork of {0} and {1}",
    Kind.SKEWER: "with a later skewer of {0} and {1}",
    Kind.DISCOVERED_ATTACK: "with a later discovered attack on {0}",
    Kind.TRAPPED_PIECE: "because {0} ends up trapped",
    Kind.CAPTURING_DEFENDER: "by later removing the defender of {1}",
    Kind.CHASING_DEFENDER: "by later driving {0} from the defence of {1}",
    Kind.DEFLECTION: "by later drawing {0} away from the defence of {1}",
}
# Each reads on from the move played.
_CAUSES = {
    Kind.LEAVES_ATTACKED: "leaves {0} under attack",
    Kind.STOPS_GUARDING: "stops guarding {0}",
    Kind.BLOCKS_GUARD: "cuts {1} off from guarding {0}",
    Kind.OPENS_LINE: "exposes {0} to {1}",
}
_DRAWS = {
    Kind.PERPETUAL_CHECK: "a draw by perpetual check",
    Kind.STALEMATE: "a draw by stalemate",
    Kind.INSUFFICIENT_MATERIAL: "a draw, with too little left to mate",
    Kind.REPETITION: "a draw by repetition",
    Kind.FIFTY_MOVES: "a draw by the fifty-move rule",
}
_DRAWS_AT_ONCE = {
    Kind.STALEMATE: "gives stalemate",
    Kind.INSUFFICIENT_MATERIAL: "leaves too little to mate with",
}


def side_name(colour: chess.Color, viewer: chess.Color | None = None) -> str:
    if viewer is None:
        return chess.COLOR_NAMES[colour].title()
    return "you" if colour == viewer else "your opponent"


def allowing(reason: Reason, voice: Voice) -> str:
    """Reads on from the move that allows it."""
    kind, cause = reason.outcome.kind, reason.cause
    if reason.told == 1:
        return _DRAWS_AT_ONCE.get(kind) or f"allows {_DRAWS[kind]}"
    if cause is None:
        return f"allows {chance(reason, voice)}"
    if cause.kind is Kind.IGNORES_THREAT:
        return f"ignores the threat of {chance(reason, voice)}"
    names, moves = voice.named(reason, cause), voice.quoted(reason, 1, reason.told)
    if cause.kind is Kind.MOVES_INTO_ATTACK:
        verb = "hangs" if _is_one_capture(reason) else "loses"
        return f"{verb} {_prize(reason, voice)} to {moves}{_aside(reason, voice)}"
    why = _CAUSES[cause.kind].format(*names)
    if _is_one_capture(reason):
        return f"{why}: {moves} wins it{_aside(reason, voice)}"
    return f"{why}, and loses {_prize(reason, voice)} to {moves}{_aside(reason, voice)}"


def chance(reason: Reason, voice: Voice) -> str:
    """Reads on from "allows" or "misses"."""
    kind, start = reason.outcome.kind, reason.start
    first, whole = (voice.quoted(reason, start, end) for end in (start + 1, reason.told))
    if kind in DRAWS:
        return f"{_DRAWS[kind]}: {whole}"
    if kind is not Kind.MATE:
        return f"{first}, which {achieving(reason, voice)}"
    if reason.mate_in == 1 and not reason.means:
        return whole
    is_whole = reason.told - start == 2 * (reason.mate_in or 0) - 1
    is_whole &= len(reason.visible) >= reason.told
    return f"{_mate(reason)}: {whole}" if is_whole else f"{_mate(reason)}, starting with {first}"


def achieving(reason: Reason, voice: Voice) -> str:
    """Reads on from the first move of the side that gains."""
    kind, means = reason.outcome.kind, reason.means
    rest = voice.quoted(reason, reason.start + 1, reason.told)
    rest = rest and f": {rest}"
    if kind is Kind.MATE:
        return f"forces {_mate(reason).removeprefix('a forced ')}{rest}"
    if kind in DRAWS:
        return f"forces {_DRAWS[kind]}{rest}"
    if kind is Kind.PROMOTION:
        return _promoting(reason, voice, rest)
    if kind is Kind.ATTACK:
        lead_up = rest and f" after{rest[1:]}"
        return f"starts an attack on the king, threatening {_threatened(reason, voice)}{lead_up}"
    if not reason.start and _is_one_capture(reason) and is_recapture(voice.board, reason.line[0]):
        return f"takes back {_prize(reason, voice)}{_aside(reason, voice)}"
    how = "" if means is None or means.kind in SIMPLE_CAPTURES else f" {_how(reason, means, voice)}"
    return f"wins {_prize(reason, voice)}{how}{rest}{_aside(reason, voice)}"


def _how(reason: Reason, means: Finding, voice: Voice) -> str:
    is_later = means.plies > reason.start + 1
    if means.kind is Kind.DISCOVERED_ATTACK and _is_a_king(reason, means, voice):
        return f"with a {'later ' * is_later}discovered check"
    wording = _MEANS | _LATER_MEANS if is_later else _MEANS
    return wording[means.kind].format(*voice.named(reason, means))


def _is_a_king(reason: Reason, found: Finding, voice: Voice) -> bool:
    board = after(voice.board, *reason.line[: found.plies])
    return board.piece_type_at(found.squares[0]) == chess.KING


def _threatened(reason: Reason, voice: Voice) -> str:
    board = after(voice.board, *reason.line[: reason.outcome.plies], chess.Move.null())
    return board.san(board.find_move(*reason.outcome.squares))


def _mate(reason: Reason) -> str:
    assert reason.mate_in
    if reason.mate_in > SURE_MATE:
        return "a forced mate"
    return f"{'a back-rank ' * bool(reason.means)}mate in {reason.mate_in}"


def _promoting(reason: Reason, voice: Voice, rest: str) -> str:
    plies, (square,) = reason.outcome.plies, reason.outcome.squares
    start = Continuation(voice.board, reason.line).square_at(reason.start, square, plies)
    pawn = f"the {chess.FILE_NAMES[chess.square_file(start)]}-pawn"
    if plies > reason.told:
        return f"goes on to promote {pawn}{rest}{', and so on' * bool(rest)}"
    board = after(voice.board, *reason.line[: plies - 1])
    taken = f", taking {voice.placed(board, square)}" if board.piece_at(square) else ""
    return (
        f"{'promotes' if plies == reason.start + 1 else 'goes on to promote'} {pawn}{taken}{rest}"
    )


def _is_one_capture(reason: Reason) -> bool:
    """The first move takes it, and that is all."""
    assert reason.trade
    is_all = len(reason.trade.won) == 1 and not (reason.trade.lost or reason.is_net)
    return is_all and reason.told == reason.start + 1


def _prize(reason: Reason, voice: Voice) -> str:
    assert reason.trade
    if _is_one_capture(reason):
        return voice.named(reason, reason.outcome)[0]
    return pieces.traded(reason.trade) + " on balance" * reason.is_net


def _aside(reason: Reason, voice: Voice) -> str:
    if not reason.aside:
        return ""
    board, (recapture, *answer) = after(voice.board, *reason.line[: reason.told]), reason.aside
    return (
        f" (if {line_text(board, [recapture])}, then {line_text(after(board, recapture), answer)})"
    )
