"""A club as the public may see it: its ledger, read through the public names."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import sqlalchemy as sa

from bot.club.ledger.reader import LedgerReader
from bot.club.standings import Standing, leaderboard
from bot.club.values import Player, as_merged, name_key
from bot.pages.names import STRANGER, PublicName, public_names
from bot.pages.page import PageCell, PageLink
from bot.storage.database import fetch_all
from bot.storage.tables import accounts, entrants, players, results, tournaments
from bot.tournaments.event import Event


@dataclass(frozen=True)
class ClubView:
    reader: LedgerReader
    people: Mapping[int, Player]  # whom each id stands for now
    names: Mapping[int, PublicName]
    tables: Mapping[str, Sequence[Standing]]  # by pool

    @classmethod
    async def of(cls, reader: LedgerReader, in_full: bool) -> Self:
        people, settings = await reader.players(), reader.settings
        in_a_report = sa.select(entrants.c.player_id).join(tournaments)
        in_a_report = in_a_report.where(
            reader.own(tournaments), entrants.c.as_reported.is_not(None)
        )
        known = await _site_names(reader), set(await reader.connection.scalars(in_a_report))
        names = public_names(people, *known, settings.public_tags, settings.today, in_full)
        tables = {pool: await leaderboard(reader, pool) for pool in settings.pools}
        return cls(reader, as_merged(people), names, tables)

    @cached_property
    def with_pages(self) -> set[int]:
        rated = {row.player_id for table in self.tables.values() for row in table}
        return {own for own in rated if self.names[own].has_a_page}

    def cell(self, player_id: int | None) -> PageCell:
        """With a link to their page, if they have one."""
        if player_id is None:
            return STRANGER
        player_id = self.people[player_id].id
        text = self.names[player_id].text
        return PageLink(text, f"player-{player_id}") if player_id in self.with_pages else text

    def text(self, player_id: int | None) -> str:
        return cell if isinstance(cell := self.cell(player_id), str) else cell.text

    def renamed(self, event: Event) -> Event:
        """So that nothing which is drawn from it can hold another name."""
        entrants = [replace(each, name=self.text(each.player_id)) for each in event.entrants]
        return replace(event, entrants=entrants, url=None)


async def _site_names(reader: LedgerReader) -> set[str]:
    """Members' linked names, and one-word names that came with a game from a site."""
    members = sa.select(players.c.user_id).where(reader.own(players))
    linked = sa.select(accounts.c.name).where(accounts.c.user_id.in_(members))
    # An erasure takes a game's link, and leaves its source.
    from_a_site = results.c.url.is_not(None) | results.c.source.startswith("game ")
    has_a_link = (
        sa.exists().where(side == players.c.id, from_a_site)
        for side in results.c["first_id", "second_id"]
    )
    online = sa.select(players.c.name).where(
        *(reader.own(players), players.c.user_id.is_(None), ~players.c.name.contains(" ")),
        sa.or_(*has_a_link),
    )
    from_lichess = (
        sa.select(players.c.name)
        .join(entrants, entrants.c.player_id == players.c.id)
        .join(tournaments)
        .where(reader.own(players), ~players.c.name.contains(" "), players.c.user_id.is_(None))
        .where(sa.cast(tournaments.c.report, sa.Text).contains("lichess.org"))
    )
    rows = await fetch_all(reader.connection, sa.union(linked, online, from_lichess))
    return {name_key(name) for [name] in rows}
