"""Ask each squad who is free, two weeks ahead, and keep that message true down to the card."""

from contextlib import suppress
from dataclasses import replace

from discord.ext import tasks

from bot.app import Kibitz
from bot.storage.database import StorageError
from bot.storage.notes import posts_of
from bot.teams.organising import DAYS_AHEAD
from bot.teams.store import has_had_teams, load_teams, servers_with_fixtures
from bot.teams.values import ClubTeams, TeamMatch
from cogs.common.replies import GREY, MOST_PINGED, Reply, embed, plain
from cogs.common.results import mentions
from cogs.common.standing_messages import Drawing, Keeper
from cogs.team.notices import match_reply

_KIND = "matches"


class MatchNoticeboard(Keeper):
    """Its keys are servers. A post's subject is a match's id, and the day that it asked about."""

    def __init__(self, bot: Kibitz) -> None:
        super().__init__(bot, _KIND, settle_seconds=1)
        bot.services.ledger.subscribe(self.changed)

    async def cog_load(self) -> None:
        self._hourly.start()

    async def cog_unload(self) -> None:
        self._hourly.cancel()
        await super().cog_unload()

    @tasks.loop(hours=1)
    async def _hourly(self) -> None:
        await self.bot.wait_until_ready()
        with suppress(StorageError):
            for server_id in await servers_with_fixtures(self.database, DAYS_AHEAD + 1):
                self.changed(server_id)

    async def draw(self, server_id: int, drawing: Drawing) -> None:
        if not await has_had_teams(self.database, server_id):
            return
        async with self.bot.services.ledger.read(server_id) as reader:
            club, today = await load_teams(reader), reader.settings.today
        posts = await posts_of(self.database, server_id, f"{_KIND} {server_id}")
        by_id = {str(match.id): match for match in club.matches}
        for subject, post in posts.items():
            match = by_id.get(subject.split()[0])
            if match and (match.has_begun or subject == _subject(match)):
                reply = _call(club, match)
            else:
                said = f"It is now {plain(match.dated_title)}." if match else "It is called off."
                reply = Reply(embed("This fixture has changed", said, colour=GREY))
            await drawing.replace_all([post], reply)
        for match in club.matches:
            is_due = match.day and 0 <= (match.day - today).days <= DAYS_AHEAD
            noted = posts.get(_subject(match))
            if is_due and match.is_known and not (match.has_begun or (noted and noted.message_id)):
                channel_id = (club.event_of(match) or match.own_teams[0]).channel_id
                await drawing.post(channel_id, _subject(match), noted, _call(club, match))


def _subject(match: TeamMatch) -> str:
    return f"{match.id} {match.day}"


def _call(club: ClubTeams, match: TeamMatch) -> Reply:
    squad = (player.user_id for team in match.own_teams for player in team.squad)
    asked = [] if match.has_begun else list(dict.fromkeys(filter(None, squad)))[:MOST_PINGED]
    text = f"{mentions(asked)}, are you free?" if asked else ""
    return replace(match_reply(club, match), text=text, ping=asked)
