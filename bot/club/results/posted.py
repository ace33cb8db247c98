"""Where results are on show that may yet change their state, so that no message is left behind."""

import json
from dataclasses import asdict, dataclass

from bot.club.ledger.ledger import Ledger
from bot.club.results.reporting import RatedResult, rated_result
from bot.club.values import State
from bot.storage.database import Database, batches
from bot.storage.notes import about_server, forget, recall_like, remember
from bot.storage.tables import results


@dataclass(frozen=True)
class ResultMessage:
    server_id: int
    result_id: int
    channel_id: int
    message_id: int
    state: State  # what the message says

    @property
    def _key(self) -> str:
        return about_server(self.server_id, f"card {self.result_id}")  # the stored word for it

    async def watch(self, database: Database) -> None:
        await remember(database, self._key, json.dumps(asdict(self)))

    async def let_go(self, database: Database) -> None:
        await forget(database, self._key)


async def watched(database: Database, server_id: int | None = None) -> list[ResultMessage]:
    """In one server, or in all."""
    notes = await recall_like(database, about_server(server_id or "%", "card %"))
    return [
        ResultMessage(**each | {"state": State(each["state"])}) for each in map(json.loads, notes)
    ]


async def outdated(ledger: Ledger, server_id: int) -> list[tuple[ResultMessage, RatedResult]]:
    by_id = {posted.result_id: posted for posted in await watched(ledger.database, server_id)}
    found = []
    for ids in batches(list(by_id)):
        async with ledger.read(server_id) as reader:
            for result in await reader.results(results.c.id.in_(ids), limit=len(ids)):
                if result.state is not by_id[result.id].state:
                    found.append((by_id[result.id], await rated_result(reader, result.id)))
    return found
