"""Which pages a club has, and making one of them or all."""

import asyncio
import zlib
from collections.abc import Awaitable, Callable
from functools import partial

import sqlalchemy as sa

from bot.club.dates import spelt_out
from bot.club.ledger.closed_seasons import closed_seasons
from bot.club.ledger.ledger import Ledger
from bot.ladders.store import load_ladder
from bot.pages import events, ratings, teams
from bot.pages.club_view import ClubView
from bot.pages.html import as_live_page, as_one_file
from bot.pages.page import HOME, Page, PageFrame, PageGrid, PageLink, PagePart
from bot.runtime.processes import Processes
from bot.storage.tables import servers
from bot.teams.events import team_table
from bot.teams.store import load_teams
from bot.teams.values import ClubTeams, TeamEvent, TeamSystem
from bot.tournaments import series
from bot.tournaments.event import EventTable
from bot.tournaments.pairing import Director
from bot.tournaments.store import load

_Makers = dict[str, Callable[[], Awaitable[Page] | Page]]  # by key
_MENU = {
    HOME: "Ratings",
    "seasons": "Seasons",
    "ladders": "Ladders",
    "events": "Events",
    "teams": "Teams",
}
_BYTES_A_ROW = 100


class Publisher:
    def __init__(self, ledger: Ledger, director: Director, processes: Processes) -> None:
        self._ledger, self._director, self._processes = ledger, director, processes

    async def file(
        self, server_id: int, club: str, payer: int, in_full: bool | None = None
    ) -> bytes:
        """With None, names are as the club has chosen."""
        async with self._processes.admitting(payer), self._ledger.read(server_id) as reader:
            in_full = reader.settings.page_has_full_names if in_full is None else in_full
            view = await ClubView.of(reader, in_full)
            makers = await self._makers(view)
            pages = [await _made(make) for make in makers.values()]
            games = await ratings.latest_games(view)
            pages += await asyncio.to_thread(ratings.player_pages, view, view.with_pages, games)
        rows = sum(len(part.grid.rows) for page in pages for part in page.parts if part.grid)
        run = self._processes.charged_to(payer, server_id)
        return await run(_BYTES_A_ROW * rows, as_one_file, _frame(view, club, makers), pages)

    async def live(self, server_id: int, club: str, key: str) -> bytes | None:
        """None if there is no such page, or the bot has left that server."""
        async with self._ledger.read(server_id) as reader:
            if await reader.connection.scalar(sa.select(servers.c.left_at).filter_by(id=server_id)):
                return None
            view = await ClubView.of(reader, reader.settings.page_has_full_names)
            makers = await self._makers(view)
            if key in makers:
                page = await _made(makers[key])
            elif own := {f"player-{own}": own for own in view.with_pages}.get(key):
                [page] = ratings.player_pages(view, [own], await ratings.latest_games(view, own))
            else:
                return None
        return await asyncio.to_thread(as_live_page, _frame(view, club, makers), page)

    async def _makers(self, view: ClubView) -> _Makers:
        """For every page but the players'."""
        seasons = await ratings.season_links(view)
        in_a_list = [PagePart(grid=PageGrid(("Season",), [*zip(seasons)], (0,)))]
        makers: _Makers = {
            HOME: partial(ratings.ratings_page, view),
            "seasons": partial(Page, "seasons", "Seasons", in_a_list),
        }
        for link in seasons:
            makers[link.key] = partial(ratings.season_page, view, int(link.key.split("-")[1]))
        club = await load_teams(view.reader)
        return makers | await self._of_events(view) | await self._of_teams(view, club)

    async def _of_events(self, view: ClubView) -> _Makers:
        reader, makers = view.reader, _Makers()

        async def table(event_id: int) -> EventTable:
            return await self._director.table(
                view.renamed(await load(reader, event_id)), reader.server_id
            )

        async def event(event_id: int) -> Page:
            return await asyncio.to_thread(events.event_page, view, await table(event_id))

        async def added_up(link: PageLink) -> Page:
            tables = [await table(each.id) for each in await series.events_in(reader, link.text)]
            return events.series_page(view, link.key, link.text, tables)

        async def all_ladders() -> Page:
            return events.ladders_page(
                view, [await load_ladder(reader, each.id) for each in ladders]
            )

        if ladders := await events.listed_events(view, ladders=True):
            makers["ladders"] = all_ladders
        if listed := await events.listed_events(view):
            names = await series.series_of(reader)
            links = [PageLink(name, f"series-{zlib.crc32(name.encode())}") for name in names]
            makers["events"] = partial(events.events_page, listed, links)
            makers |= {f"event-{each.id}": partial(event, each.id) for each in listed}
            makers |= {link.key: partial(added_up, link) for link in links}
        return makers

    async def _of_teams(self, view: ClubView, club: ClubTeams) -> _Makers:
        if not club.teams:
            return {}
        closed, run = (
            await closed_seasons(view.reader),
            self._processes.charged_to(view.reader.server_id),
        )

        async def event(own: TeamEvent) -> Page:
            table = [] if own.system is TeamSystem.KNOCKOUT else await team_table(own, run)
            return teams.team_event_page(own, table)

        played = filter(teams.is_public, club.matches)
        return {
            "teams": partial(teams.teams_page, club),
            **{f"team-{t.id}": partial(teams.team_page, view, club, t, closed) for t in club.teams},
            **{f"match-{m.id}": partial(teams.match_page, view, m) for m in played},
            **{f"team-event-{each.id}": partial(event, each) for each in club.events},
        }


async def _made(make: Callable[[], Awaitable[Page] | Page]) -> Page:
    return page if isinstance(page := make(), Page) else await page


def _frame(view: ClubView, club: str, makers: _Makers) -> PageFrame:
    menu = [PageLink(text, key) for key, text in _MENU.items() if key in makers]
    return PageFrame(club, menu, spelt_out(view.reader.settings.today))
