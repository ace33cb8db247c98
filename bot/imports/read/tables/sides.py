"""What a row says beyond its game that helps to tell whether another row has the same one."""

import json
import re
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from bot.imports.read.dates import ROUND
from bot.imports.read.tables.columns import Columns, Row, cell_at
from bot.imports.read.tables.headings import folded

_OPPONENT = re.compile("opp|gegner|adversaire|against|(?:who|your)")
_LABEL = re.compile(rf"^(?:{ROUND}|r|game|#)\W*(?=\d)", re.IGNORECASE)
_SENT_AT = ("timestamp", "zeitstempel", "horodateur", "completiontime")  # as forms head it


class RowSide(NamedTuple):
    has_a_player: bool  # whose row it is, which a table of White and Black does not say
    is_a_log: bool  # the other column is the Opponent, and not just Player 2
    is_a_form: bool
    is_turned: bool  # the row's player had Black, so is the entry's second
    only_did_not_win: bool  # which leaves a draw open
    game: str
    round: str

    @staticmethod
    @lru_cache(maxsize=1024)
    def unpacked(text: str) -> "RowSide":
        return RowSide(*json.loads(text))


def side_reader(columns: Columns) -> Callable[[Row, bool, bool], str] | None:
    """Gives a row's side, packed. None for a table whose rows are each a game."""
    assert columns.players
    has_a_player = columns.players[0] == "player"
    is_a_form = any(folded(columns.header[i]) in _SENT_AT for i in columns.all("timestamp"))
    if not (has_a_player or is_a_form):
        return None
    is_a_log = has_a_player and bool(
        _OPPONENT.match(folded(columns.cell(columns.header, "opponent")))
    )
    game, round_ = (next(iter(columns.all(meaning)), None) for meaning in ("game", "round"))
    columns.used.update(index for index in (game, round_) if index is not None)

    @lru_cache(maxsize=1024)
    def packed(*own: bool | str) -> str:
        return json.dumps([has_a_player, is_a_log, is_a_form, *own])

    def side(row: Row, is_turned: bool, only_did_not_win: bool) -> str:
        numbers = (_number(cell_at(row, index)) for index in (game, round_))
        return packed(is_turned, only_did_not_win, *numbers)

    return side


def _number(text: str) -> str:
    """The same for R1, Round 1 and 1."""
    return _LABEL.sub("", text)
