"""Each pairing's thread: what is on offer there, what is agreed, and the reminder."""

from typing import Final

import discord
from discord import ButtonStyle

from bot.app import Kibitz
from bot.storage.notes import Post
from bot.text import one_line
from bot.tournaments.scheduling import appointments
from bot.tournaments.scheduling.appointments import Appointment
from cogs.common import routes
from cogs.common.events import pinging
from cogs.common.permissions import HAS_A_THREAD, may_open_threads
from cogs.common.replies import (
    GREEN,
    GREY,
    Reply,
    Row,
    button,
    embed,
    on_the_clock,
    plain,
    relative,
)
from cogs.common.standing_messages import Drawing, PollingKeeper

_KIND, _STARTER, _CARD = "pairings", "starter", "card"
_A_WEEK: Final = 10080  # minutes: the longest that a quiet thread stays in Discord's list


class PairingThreads(PollingKeeper):
    """Its keys are servers. A post's subject is a board's id, and then what it is."""

    def __init__(self, bot: Kibitz) -> None:
        super().__init__(bot, _KIND, settle_seconds=1)
        self._ledger = bot.services.ledger
        self._ledger.subscribe(self.changed)

    async def look(self, is_first: bool) -> None:
        due = await appointments.servers_with_appointments(
            self.database, only_imminent=not is_first
        )
        for server_id in due:
            self.changed(server_id)

    async def place_of(self, server_id: int, board_id: int) -> int | None:
        card = (await self.posts_about(server_id, board_id)).get(_CARD)
        return card.channel_id if card else None

    async def draw(self, server_id: int, drawing: Drawing) -> None:
        for board_id, found in (await appointments.to_show(self._ledger, server_id)).items():
            posts = await self.posts_about(server_id, board_id)
            if found and (posts or found.is_needed):
                await self._draw(drawing, found, posts)
            elif not found:
                gone = Reply(
                    embed("No game", "This pairing was taken back or changed.", colour=GREY)
                )
                await drawing.replace_all(posts.values(), gone)
            if not (drawing.is_owed or (found and found.is_needed)):
                await appointments.close(self.database, board_id)

    async def _draw(self, drawing: Drawing, found: Appointment, posts: dict[str, Post]) -> None:
        async def post(channel_id: int | None, what: str, reply: Reply) -> Post | None:
            subject = f"{found.board.id} {what}"
            return await drawing.post(channel_id, subject, posts.get(what), reply) or posts.get(
                what
            )

        channel_id = found.event.channel_id or 0
        if _STARTER in posts or (_CARD not in posts and may_open_threads(self.bot, channel_id)):
            starter = await post(channel_id, _STARTER, Reply(embed(_title(found), _where(found))))
            if _CARD not in posts and starter and starter.message_id:
                channel_id = await self._thread_from(starter, found) or channel_id
        if not (card := await post(channel_id, _CARD, card_reply(found))):
            return
        # An edit pings nobody, so each piece of news is a message of its own.
        for what, reply in _news(found).items():
            if what not in posts or not posts[what].message_id:
                await post(card.channel_id, what, reply)

    async def _thread_from(self, starter: Post, found: Appointment) -> int | None:
        """A thread has the id of the message that it starts from."""
        name = one_line(" v ".join(player.name for player in found.players), 100)
        try:
            await self.bot.http.start_thread_with_message(
                starter.channel_id,
                starter.message_id or 0,
                name=name,
                auto_archive_duration=_A_WEEK,
            )
        except (discord.Forbidden, discord.NotFound):
            return None
        except discord.HTTPException as error:
            if error.code != HAS_A_THREAD:
                raise
        return starter.message_id


def _title(found: Appointment) -> str:
    return " v ".join(plain(player.name) for player in found.players)


def _where(found: Appointment) -> str:
    event, board = found.event, found.board
    return f"{plain(event.name)}, {event.round_name(found.its_round.number)}, board {board.number}"


def _offer_lines(found: Appointment) -> list[str]:
    return [
        f"**{number}.** {on_the_clock(moment)}"
        + " (after the deadline)" * bool(found.due and moment > found.due)
        for number, moment in enumerate(found.offers, 1)
    ]


def _answers(found: Appointment) -> list[Row]:
    ids = found.event.id, found.board.id
    accept = [
        button(
            f"Accept {number}",
            routes.ACCEPT_TIME.id(*ids, int(moment.timestamp())),
            ButtonStyle.success,
        )
        for number, moment in enumerate(found.offers, 1)
    ]
    label = "Offer other times" if found.offers or found.agreed else "Offer times"
    own_game = button("My game", routes.MY_GAME.id(found.event.id, found.its_round.number))
    return [accept, [button(label, routes.OFFER_TIMES.id(*ids)), own_game]]


def card_reply(found: Appointment) -> Reply:
    title = f"{_title(found)}: find a time"
    if not found.is_needed:
        return Reply(embed(title, _where(found), "There is nothing left to arrange.", colour=GREY))
    lines = [_where(found), f"Play by {on_the_clock(found.due)}." if found.due else None]
    if found.agreed:
        lines.append(f"**Agreed: {on_the_clock(found.agreed)}**, {relative(found.agreed)}.")
    if found.offers and found.offered_by:
        instead = " instead" * bool(found.agreed)
        lines += [
            f"{plain(found.event.by_id[found.offered_by].name)} offers{instead}:",
            *_offer_lines(found),
        ]
    shown = embed(title, *lines, footer="Times are shown in your own time zone.")
    if found.agreed:
        shown.colour = GREEN
    return pinging(found.players, "when can you play?", Reply(shown, _answers(found)))


def _news(found: Appointment) -> dict[str, Reply]:
    news: dict[str, Reply] = {}
    if not found.is_needed:
        return news
    if found.offers and found.offered_at:
        shown = embed("Times on offer", *_offer_lines(found))
        asked = pinging(found.awaited, "does one of these suit you?", Reply(shown, _answers(found)))
        news[f"offer {found.offered_at.timestamp()}"] = asked
    if found.agreed:
        when = f"{on_the_clock(found.agreed)}, {relative(found.agreed)}"
        agreed = Reply(embed("Agreed", when, colour=GREEN))
        news[f"agreed {found.agreed.timestamp()}"] = pinging(
            found.players, "your time is set.", agreed
        )
        if found.is_imminent:
            own_game = button("My game", routes.MY_GAME.id(found.event.id, found.its_round.number))
            soon = Reply(embed("Your game is soon", _where(found), when), [[own_game]])
            news[f"reminder {found.agreed.timestamp()}"] = pinging(
                found.players, "a reminder.", soon
            )
    return news
