"""Keep ladders sound, whatever a change does to their boards or their players."""

from collections.abc import Mapping
from typing import Any

import sqlalchemy as sa

from bot.club.values import LIVE, Player
from bot.errors import KibitzError
from bot.ladders.ladder import Ladder, LadderChallenge
from bot.ladders.steps import LadderStep, StepKind, add_steps
from bot.ladders.store import load_ladder
from bot.storage.database import batches
from bot.storage.tables import boards, entrants, ladder_steps, results, tournaments
from bot.tournaments.boards.links import BoardLinks
from bot.tournaments.boards.lookup import IS_A_LADDER
from bot.tournaments.boards.states import LADDER, EntryState, EventState
from bot.tournaments.store import events_of

_OPENING = (StepKind.CHALLENGE, StepKind.REOPEN)


class BoardAndLadderLinks(BoardLinks):
    """The `Hook` of one change."""

    def _forget(self) -> None:
        super()._forget()
        self._reopened: set[int] = set()  # boards, of any event, that may be open again
        self._on_purpose: set[int] = set()  # challenges that were made, or given more time
        self._undone: set[int] = set()  # ladders

    def note_edit(self, table: sa.Table, row: Mapping[Any, Any], after: Mapping[str, Any]) -> None:
        super().note_edit(table, row, after)
        if table is results and row["board_id"] and row["state"] in LIVE:
            self._reopened.add(row["board_id"])
        elif table is boards:
            self._reopened.add(row["id"])
        elif table is ladder_steps and after["is_listed"] and row["kind"] in _OPENING:
            self._on_purpose.add(row["board_id"])
        elif table is tournaments and row["system"] == LADDER:
            self._undone.update([row["id"]] * (after.get("state") == EventState.UNDONE))

    async def finish(self) -> None:
        change, reopened, on_purpose = self._change, self._reopened, self._on_purpose
        has_challenges = sa.exists().where(
            boards.c.tournament_id.in_(self._undone), boards.c.is_listed
        )
        if self._undone and await change.connection.scalar(sa.select(has_challenges)):
            raise KibitzError("That ladder has had challenges since. /ladder close ends it.")
        await super().finish()
        owners = set[int]()
        for some in batches(sorted(reopened)):
            query = (
                sa.select(tournaments.c.id).join(boards).where(boards.c.id.in_(some), IS_A_LADDER)
            )
            is_running = tournaments.c.state == EventState.OPEN.value
            owners.update(await change.connection.scalars(query.where(is_running)))
        for ladder_id in owners:
            ladder = await load_ladder(change, ladder_id)
            for each in (
                c for c in ladder.challenges if c.board.id in reopened and not c.board.has_result
            ):
                await self._reopen(ladder, each, each.board.id in on_purpose)
        await super().finish()
        self._forget()

    async def _reopen(self, ladder: Ladder, found: LadderChallenge, is_on_purpose: bool) -> None:
        """It gets time to be played or claimed in, unless one of its players has moved on."""
        board, ladder_id = found.board, ladder.event.id
        theirs = [
            c for c in ladder.challenges if c is not found and {*c.board.sides} & {*board.sides}
        ]
        if is_on_purpose:
            if other := next((each for each in theirs if each.is_open), None):
                raise KibitzError(
                    f"One of them has challenge {other.number} open. Settle that first."
                )
        elif any(each.is_open or each.number > found.number for each in theirs):
            await self._change.update(boards, {board.id: {"marks": "--"}})
        else:
            again = LadderStep(StepKind.CHALLENGE, board.white, board.id)
            await add_steps(
                self._change, ladder_id, again, LadderStep(StepKind.RESUME, None, board.id)
            )

    async def hand_over(self, guest: Player, target: Player) -> None:
        """Where both are on a ladder, the higher place is theirs."""
        change, both = self._change, {guest.id, target.id}
        for listed in await events_of(change, ladders=True):
            ladder = await load_ladder(change, listed.id)
            own = [entrant for entrant in ladder.order if entrant.player_id in both]
            if len(own) < 2:
                continue
            kept, spare = sorted(own, key=lambda entrant: entrant.id not in ladder.busy)
            if spare.id in ladder.busy:
                raise KibitzError(
                    f"{guest.name} and {target.name} both have a challenge open on {listed.name}. "
                    "If they are one person, settle one with /ladder result first."
                )
            await change.update(entrants, {spare.id: {"state": EntryState.WITHDRAWN.value}})
            await add_steps(change, listed.id, LadderStep(StepKind.MERGE, kept.id, figure=spare.id))
        await super().hand_over(guest, target)
