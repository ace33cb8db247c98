"""Every edit of a result passes here: may this member make it alone, and who must be told?

Others rely on a result once a later round is published, its event is over or its season is closed.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import sqlalchemy as sa

from bot.club.ledger.closed_seasons import closed_season_at, closed_seasons
from bot.club.ledger.reader import LedgerReader
from bot.club.values import DAYS_A_ROUND, Member, Result, Season, State
from bot.errors import KibitzError
from bot.storage.tables import players, results

_SIDES = frozenset({"first_id", "second_id"})
WHAT_WAS_PLAYED = _SIDES | {"score", "day", "pool"}
_MOST_TOLD = 500  # results of one change, of each kind

# States before and after, in which a report that somebody waits on comes to nothing.
_TURNED_DOWN = (
    (State.PENDING, State.VOID),
    (State.DISPUTED, State.VOID),
    (State.DISPUTED, State.WITHDRAWN),
)

_Edit = tuple[Mapping[Any, Any], Mapping[str, Any]]  # a row as it is, and the columns that change


@dataclass
class News:
    """What players must be told of a change."""

    changed: dict[int, set[int]] = field(default_factory=dict)  # who played it before, by result
    counted: list[int] = field(default_factory=list)  # results that count on another's word
    made_casual: set[int] = field(default_factory=set)  # of the changed: taken off their boards
    boards: set[int] = field(default_factory=set)  # whose forfeits were given or taken

    def __bool__(self) -> bool:
        return bool(self.changed or self.counted or self.boards)


def alters(row: Mapping[Any, Any], after: Mapping[str, Any]) -> bool:
    """Whether an edit changes what a result that counts does to a table."""
    leaves_its_board = bool(row["board_id"]) and after.get("board_id") == 0
    is_altered = leaves_its_board or "state" in after or not WHAT_WAS_PLAYED.isdisjoint(after)
    return is_altered and row["state"] == State.COUNTED


async def is_relied_on(reader: LedgerReader, result: Result) -> bool:
    if result.state is not State.COUNTED:
        return False
    in_a_season = await closed_season_at(reader, result.played_on.toordinal(), result.id)
    return bool(in_a_season or await reader.boards.relied_on([result.board_id]))


class Consent:
    def __init__(self, reader: LedgerReader, member: Member | None) -> None:
        """With no member, the change is an organiser's or the bot's own."""
        self._reader = reader
        self._is_a_members = bool(member and not member.is_organiser)
        self.is_one_members_word = self._is_a_members
        self._news, self._moved, self._has_a_merge = News(), News(), False
        self._entered: set[int] = set()
        self._seasons: list[Season] | None = None

    def note_agreement(self) -> None:
        """Both players want what follows."""
        self.is_one_members_word = False

    def note_forfeit(self, board_id: int) -> None:
        """One was given or taken there."""
        self._news.boards.add(board_id)

    @property
    def news(self) -> News:
        """Games that only follow their player into a merge are none."""
        moved = {} if self._has_a_merge else self._moved.changed
        return replace(self._news, changed=moved | self._news.changed)

    async def check_new_results(self, added: Mapping[int, Mapping[str, Any]]) -> None:
        for result_id, row in added.items():
            if row["state"] != State.COUNTED:
                continue
            if self.is_one_members_word and await self._is_in_a_season(row["day"], result_id):
                raise KibitzError("That date is in a closed season. Ask an organiser to enter it.")
            if self._is_recent(row["day"]) and len(self._news.counted) < _MOST_TOLD:
                self._news.counted.append(result_id)
        self._entered.update(added)

    async def check_edits(self, table: sa.Table, edits: Sequence[_Edit]) -> None:
        """Call this before they are written, as they may reopen an event."""
        if table is results:
            await self._check_results([e for e in edits if e[0]["id"] not in self._entered])
        elif table is players:
            self._has_a_merge |= any("merged_into" in after for _, after in edits)

    async def _check_results(self, edits: Sequence[_Edit]) -> None:
        altered = {row["id"]: row for row, after in edits if alters(row, after)}
        settled = await self._reader.boards.relied_on(row["board_id"] for row in altered.values())
        for row, after in edits:
            is_altered = row["id"] in altered
            if not (is_altered or after.get("state") == State.COUNTED):
                if (row["state"], after.get("state")) in _TURNED_DOWN:
                    self._tell(self._news, row)
                continue
            days = {row["day"], after.get("day", row["day"])}
            in_a_season = any([await self._is_in_a_season(day, row["id"]) for day in days])
            is_relied = in_a_season or (is_altered and row["board_id"] in settled)
            if is_altered and is_relied and self.is_one_members_word:
                raise KibitzError(
                    f"Others rely on result #{row['id']} by now, so it changes only if your "
                    "opponent or an organiser agrees. Ask an organiser."
                )
            news = self._moved if _SIDES.issuperset(after) else self._news
            is_unexpected = is_altered or "score" in after  # unlike a mere confirmation
            is_topical = self._is_a_members or self._is_recent(max(days))
            if is_relied or (is_unexpected and is_topical):
                self._tell(news, row)
                if row["board_id"] and after.get("board_id") == 0:
                    news.made_casual.add(row["id"])

    def _tell(self, news: News, row: Mapping[Any, Any]) -> None:
        if len(news.changed) < _MOST_TOLD:
            news.changed.setdefault(row["id"], {row[side] for side in _SIDES})

    def _is_recent(self, day: int) -> bool:
        """An older game is from an archive, and its players have forgotten it."""
        return day >= self._reader.settings.today.toordinal() - DAYS_A_ROUND

    async def _is_in_a_season(self, day: int, result_id: int) -> bool:
        if self._seasons is None:
            self._seasons = await closed_seasons(self._reader)
        return any(season.reaches(day, result_id) for season in self._seasons)
