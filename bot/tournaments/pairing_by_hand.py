"""Boards that an organiser sets by hand."""

import re
from collections.abc import Sequence

from bot.errors import KibitzError
from bot.text import normalise, one_line
from bot.tournaments.event import Board, Entrant, Event
from bot.tournaments.points import Mark

_BETWEEN = re.compile(r"\s+(?:[-–—:]|vs?\.?)\s+|\s*[-–—]\s*", re.IGNORECASE)
_ALONE = re.compile(r"(?P<name>.+?)[\s:–—-]+(?P<word>bye|out)", re.IGNORECASE)
_LONGEST_LINE = 120


def require_allowed(event: Event) -> None:
    if not event.format.may_pair_by_hand:
        raise KibitzError(
            f"In a {event.format.name}, the bracket decides who meets. Before round 1, "
            "/tournament add with rating: changes a seeding."
        )


def read_boards(event: Event, text: str) -> list[Board]:
    """Lines such as “Ann - Ben”, “Cleo bye” and “Dev out”."""
    require_allowed(event)
    boards, seen = [], set[int]()
    for number, line in enumerate(normalise(text).split("\n"), 1):
        if not line.strip():
            continue
        try:
            boards.append(board := _read_board(event, one_line(line, _LONGEST_LINE)))
            if twice := seen.intersection(board.sides):
                raise KibitzError(f"{event.by_id[twice.pop()].name} is on an earlier line too.")
        except KibitzError as error:
            raise KibitzError(f"Line {number}, “{one_line(line)}”: {error}") from None
        seen.update(board.sides)
    return boards


def _read_board(event: Event, line: str) -> Board:
    readings, refusal = set[Board](), None
    # A name may hold a hyphen, so each dash is tried.
    for dash in _BETWEEN.finditer(line):
        try:
            sides = map(event.entrant_called, (line[: dash.start()], line[dash.end() :]))
            readings.add(board_between(*sides))
        except KibitzError as error:
            refusal = refusal or error
    if len(readings) == 1:
        return readings.pop()
    if alone := _ALONE.fullmatch(line):
        mark = event.format.spare_player_gets if alone["word"].lower() == "bye" else Mark.ZERO_BYE
        return Board(event.entrant_called(alone["name"]).id, None, mark.value)
    raise refusal or KibitzError("Write it like Ann - Ben, with White first, or Cleo bye.")


def board_between(one: Entrant, other: Entrant) -> Board:
    if one.id == other.id:
        raise KibitzError("A board needs two different players.")
    if gone := next((each for each in (one, other) if not each.is_playing), None):
        raise KibitzError(f"{gone.name} has withdrawn. /tournament add brings them back.")
    return Board(one.id, other.id)


def with_boards(event: Event, boards: Sequence[Board], wanted: Sequence[Board]) -> list[Board]:
    """Opponents who are left over meet one another. The odd one takes the bye, or its holder."""
    moved = {side for board in wanted for side in board.sides}
    kept = [board for board in boards if moved.isdisjoint(board.sides)]
    broken = [board for board in boards if not moved.isdisjoint(board.sides)]
    whites = [board.white for board in broken if board.white not in moved]
    left = whites + [board.black for board in broken if board.black and board.black not in moved]
    left = [own for own in left if event.by_id[own].is_playing]
    bye = event.format.spare_player_gets
    holders = [b for b in kept if b.marks == bye and event.by_id[b.white].is_playing]
    if len(left) % 2 and holders:
        kept.remove(holders[0])
        left.append(holders[0].white)
    odd = [Board(left.pop(), None, bye.value)] if len(left) % 2 else []
    half = len(left) // 2
    return [*kept, *wanted, *map(Board, left[:half], left[half:]), *odd]
