"""Run by a release's own code: a club, its backup, its workbook, and what it showed."""

import asyncio
import json
from datetime import date
from pathlib import Path

from bot.club import reporting, roster
from bot.club.bulk.entering import enter
from bot.club.bulk.export import export_workbook
from bot.club.bulk.files import read_file
from bot.club.ledger import Ledger
from bot.club.seasons import archived_table, close_season
from bot.club.standings import leaderboard
from bot.club.values import Guest, Member
from bot.storage.backup import back_up
from bot.storage.database import Database
from bot.storage.migrate import migrate

ANN, BEN = Member(10**17 + 1, "Ann"), Member(10**17 + 2, "Bye")
ROSTER = 'Name,Rating\n"Diaz, Cleo",1712.5\nIdle,1900'
SPRING = (
    'Date,White,Black,Result,Pool\n2026-03-14,"Diaz, Cleo",Dev,1-0,\n'
    "2026-03-14,Cleo Diaz,Davy,1/2,\n2026-03-21,Dev,Eve,0-1,blitz"
)
LATER = "White,Black,Result\nEve,Dev,1-0\nEve,Dev,1-0"


async def tables(book):
    found = [await leaderboard(book, pool) for pool in ("main", "blitz")]
    found.append((await archived_table(book, 1, "main"))[1])
    return [[[r.name, r.user_id, r.rating, r.record.games] for r in table] for table in found]


async def main():
    database = Database("sqlite:///kibitz.db")
    await migrate(database)
    ledger = Ledger(database)

    async def load(text, today):
        async with ledger.change(1, "import", 9) as change:
            await enter(change, read_file(text.encode(), "main", today), {})

    async def report(player, opponent, score):
        game = reporting.Report(player, opponent, score, date(2026, 3, 15), f"event {opponent}")
        await reporting.report(ledger, 1, player, game)

    await load(ROSTER, date(2026, 4, 1))
    await load(SPRING, date(2026, 4, 1))
    await report(ANN, BEN, 1)
    await report(BEN, Guest("Bob\uffff"), 0)
    async with ledger.change(1, "season", 9) as change:
        await change.configure(fixed_k=24, timezone="Europe/Berlin")
        await roster.merge_guest(change, "Davy", ANN)
        await change.finish()
        await close_season(change, "Spring")
    await load(LATER, date(2026, 3, 1))  # earlier by date, yet in the next season
    async with ledger.read(1) as book:
        Path("club.xlsx").write_bytes(await export_workbook(book))
        Path("tables.json").write_text(json.dumps(await tables(book)))
    await back_up(database, Path("backup.db"))
    await database.close()


if __name__ == "__main__":
    asyncio.run(main())
