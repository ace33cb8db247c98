"""Which tournament board a game is. Nothing here needs the database."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from bot.games.speeds import Speed, speed_of_control


class PairedBoard(NamedTuple):
    """A published board, in the ledger's terms."""

    board_id: int
    white: int  # a player's id
    black: int
    pool: str
    day: int  # no earlier game is this board's
    last_result_id: int  # nor one recorded before it was published
    label: str
    is_open: bool
    result_id: int | None  # of the result that settles it, or waits to
    clock: str | None = None  # such as "10+5", if its event is played on Lichess
    is_dated: bool = False  # its round was played on `day`, and not over the days since
    entered_on: int | None = None  # the day on which its result came, if that has the round's date
    event_id: int = 0
    event_name: str = ""
    is_a_challenge: bool = False  # on a ladder
    is_a_tiebreak: bool = False

    def day_of_game(self, today: int) -> int:
        """For a result that comes without a date."""
        return min(self.day, today) if self.is_dated else today

    def suits(self, control: str | None) -> bool:
        """Whether a game from a site, with this TimeControl, can be the board's."""
        if not self.clock:
            return speed_of_control(control or "") is not Speed.BULLET
        minutes, increment = map(int, self.clock.split("+"))
        seconds, _, added = (control or "").partition("+")
        return (seconds, added or "0") == (str(60 * minutes), str(increment))

    def is_reverse_of(self, other: "PairedBoard") -> bool:
        """Whether the two were published together, with the colours reversed."""
        is_together = (self.day, self.last_result_id) == (other.day, other.last_result_id)
        return is_together and (self.white, self.black) == (other.black, other.white)

    @property
    def pair(self) -> frozenset[int]:
        return frozenset((self.white, self.black))


def open_board(
    boards: Iterable[PairedBoard], day: int, pool: str | None, white: int | None
) -> PairedBoard | None:
    """Of one pair's boards, a tournament's before a ladder's, and then one with these colours.

    Then it is of the event that paired them last, such as tonight's, and its first that is open.
    """
    fitting = [b for b in boards if b.is_open and b.day <= day and pool in (None, b.pool)]
    paired_last = {b.event_id: b.board_id for b in sorted(fitting, key=lambda b: b.board_id)}

    def precedence(board: PairedBoard) -> tuple[bool, bool, int, int]:
        return (
            board.is_a_challenge,
            board.white != white,
            -paired_last[board.event_id],
            board.board_id,
        )

    return min(fitting, key=precedence, default=None)


def open_by_pair(
    boards: Iterable[PairedBoard], joined: Mapping[int, int | str] | None = None
) -> dict[frozenset[int | str], list[PairedBoard]]:
    """`joined` has whom some players turn out to be."""
    by_pair: dict[frozenset[int | str], list[PairedBoard]] = {}
    joined = joined or {}
    for board in boards:
        if board.is_open:
            pair = frozenset(joined.get(own, own) for own in board.pair)
            by_pair.setdefault(pair, []).append(board)
    return by_pair
