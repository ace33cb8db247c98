"""The one reason that needs no outcome. docs/benchmarks.md says which others were tried."""

from bot.tactics.continuation import Continuation
from bot.tactics.findings import Finding, Kind, Reason, Role
from bot.tactics.material import after, takings
from bot.tactics.threats import PASS, mate_threat

_SHOWN = 4  # plies after the key move


def threat_of_mate(role: Role, line: Continuation) -> Reason | None:
    """At once, or after a check or two. It takes nothing on the way but pawns."""
    start = int(role is Role.ALLOWED)
    if line.boards[start].is_check() or mate_threat(after(line.boards[start], PASS)):
        return None
    for plies in range(start + 1, min(start + 6, len(line.boards)), 2):
        board = line.boards[plies]
        if takings(line.boards[plies - 1], line.moves[plies - 1]) > 1:
            break
        if (mate := mate_threat(board)) and not mate.promotion:
            found = Finding(Kind.ATTACK, plies, (mate.from_square, mate.to_square))
            shown = line.to_a_rest(max(plies, start + _SHOWN))
            return Reason(role, shown, found, plies) if len(shown) >= plies else None
        if not board.is_check():
            break
    return None
