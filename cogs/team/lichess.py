"""/team follow: a Lichess team's events are announced, and offered for import when they end."""

import logging
from functools import partial

from discord.ext import tasks

from bot.app import Kibitz
from bot.club.ledger.actions import Action
from bot.errors import KibitzError
from bot.games.links import LICHESS
from bot.runtime.tasks import Spacing, Tasks
from bot.storage.notes import posts_of
from bot.teams import on_lichess
from bot.teams.on_lichess import TeamsEvent
from bot.text import counted
from cogs.common import routes
from cogs.common.handles import members_with_handles, with_link_claims
from cogs.common.import_previews import preview_reply
from cogs.common.organisers import changing, importing, organiser
from cogs.common.permissions import require_posting
from cogs.common.replies import GREEN, Reply, button, embed, link, on_the_clock, plain, relative
from cogs.common.responding import responds, responds_privately
from cogs.common.results import change_reply
from cogs.common.routes import Interaction
from cogs.common.standing_messages import Drawing, Keeper
from cogs.team.group import team_group

_log = logging.getLogger(__name__)
_KIND = "lichess events"
_MOST_AT_ONCE = 5  # new posts, for a team that has several events a day


@team_group.command()
@responds
async def follow(interaction: Interaction, lichess: str, stop: bool = False) -> Reply:
    """Organisers: announce a Lichess team's events here, and offer each for import

    Args:
        lichess: The link of the team's page on Lichess
        stop: True: follow it no longer
    """
    await organiser(interaction)
    team_id, bot = on_lichess.team_id_in(lichess), interaction.client
    if stop:
        async with changing(interaction, Action.SETTINGS) as change:
            name = await on_lichess.unfollow(change, team_id)
        return change_reply(change, f"No longer following {plain(name)}", with_ratings=False)
    require_posting(bot, interaction.channel_id, "here, to announce its events")
    name = await on_lichess.name_on_lichess(bot.services.finder.lichess, team_id)
    async with changing(interaction, Action.SETTINGS) as change:
        await on_lichess.follow(change, team_id, name, interaction.channel_id or 0)
    bot.cog(LichessTeams).look_soon(team_id, change.server_id)
    said = "Its arenas and Swisses are announced here a week ahead, and offered when they end."
    return change_reply(change, f"Following {plain(name)}", said, with_ratings=False)


@routes.IMPORT_LICHESS.handler
@responds_privately
async def _import(interaction: Interaction, path: str, event_id: str) -> Reply:
    _, by = await importing(interaction)
    importer, url = interaction.client.services.imports.events, f"{LICHESS}/{path}/{event_id}"
    find = partial(members_with_handles, interaction)
    previewed = await importer.preview_link(by, url, None, None, interaction.channel_id, find)
    return await with_link_claims(interaction, preview_reply(previewed))


class LichessTeams(Keeper):
    """Its keys are servers. A post's subject is an event's id, and whether it has ended."""

    def __init__(self, bot: Kibitz) -> None:
        super().__init__(bot, _KIND, settle_seconds=0)
        self._pace = bot.services.settings.following
        self._spacing, self._tasks = Spacing(self._pace.request_seconds), Tasks()
        self._events: dict[str, list[TeamsEvent]] = {}  # by team

    async def cog_load(self) -> None:
        self._tick.change_interval(seconds=self._pace.poll_seconds)
        self._tick.start()

    async def cog_unload(self) -> None:
        self._tick.cancel()
        await self._tasks.close()
        await super().cog_unload()

    def look_soon(self, team_id: str, server_id: int) -> None:
        self._tasks.start(self._look(team_id, [server_id]))

    @tasks.loop()
    async def _tick(self) -> None:
        await self.bot.wait_until_ready()
        try:
            for team_id, servers in (await on_lichess.followers_of_teams(self.database)).items():
                await self._look(team_id, servers)
        except Exception:
            _log.exception("Looking at the Lichess teams failed")

    async def _look(self, team_id: str, servers: list[int]) -> None:
        lichess = self.bot.services.finder.lichess
        try:
            self._events[team_id] = await on_lichess.events_on_lichess(
                lichess, team_id, self._spacing
            )
        except KibitzError as error:
            _log.warning("The Lichess team %s cannot be read just now: %s", team_id, error)
            return
        for server_id in servers:
            self.changed(server_id)

    async def draw(self, server_id: int, drawing: Drawing) -> None:
        followed = (await self.bot.services.ledger.settings(server_id)).lichess_teams
        posts, room = (
            await posts_of(self.database, server_id, f"{_KIND} {server_id}"),
            _MOST_AT_ONCE,
        )
        for team_id, team in followed.items():
            announced = {subject.split()[0] for subject in posts}
            for event in on_lichess.news(self._events.get(team_id, ()), team, announced):
                subject = f"{event.id} {'ended' if event.is_finished else 'coming'}"
                if subject in posts or (room := room - 1) >= 0:
                    reply = _announcement(team.name, event)
                    if sent := await drawing.post(
                        team.channel_id, subject, posts.get(subject), reply
                    ):
                        posts[subject] = sent  # two teams may share an event


def _announcement(team: str, event: TeamsEvent) -> Reply:
    kind = f"{plain(team)}'s {'Swiss' if event.path == 'swiss' else 'arena'}"
    if not event.is_finished:
        when = f"{on_the_clock(event.starts)}, {relative(event.starts)}"
        return Reply(
            embed(plain(event.name), f"{kind} on Lichess", when), [[link("Join", event.url)]]
        )
    said = f"{kind} had {counted(event.players, 'player')}. An organiser can import it."
    offer = button("Import", routes.IMPORT_LICHESS.id(event.path, event.id))
    shown = embed(f"{plain(event.name)} is over", said, colour=GREEN)
    return Reply(shown, [[link("Standings", event.url), offer]])
