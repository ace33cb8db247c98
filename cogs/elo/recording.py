"""/elo: record a club game."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Literal, NamedTuple

import discord
from discord import app_commands
from discord.ext import commands

from bot.club.results.linked_games import TypedReport
from bot.club.results.posted import ResultMessage
from bot.club.results.questions import Handled, WhichPlayer
from bot.club.results.reporting import RatedResult, ResultReport
from bot.club.results.second_reports import Fate
from bot.club.values import WAITING, Member, Person, Result
from bot.tournaments.board_results import report_for
from bot.tournaments.store import load
from cogs.common import routes
from cogs.common.claim_offers import with_offers
from cogs.common.people import (
    acting_member,
    member,
    members_among,
    person,
    server_of,
    suggest_guests,
    suggest_pools,
)
from cogs.common.replies import Reply, note
from cogs.common.responding import edit, in_time, is_private, one_at_a_time, send
from cogs.common.results import result_reply
from cogs.common.routes import Interaction
from cogs.common.telling_players import note_told
from cogs.elo.questions import second_report_reply, which_player_reply
from cogs.elo.results import SCORES, Ending, WaitingResults


class Recording(commands.Cog):
    @app_commands.command()
    @app_commands.autocomplete(guest=suggest_guests, pool=suggest_pools)
    async def elo(
        self,
        interaction: Interaction,
        opponent: discord.User | None = None,
        result: Ending | None = None,
        guest: str | None = None,
        game: str | None = None,
        colour: Literal["white", "black"] | None = None,
        date: str | None = None,
        pool: str | None = None,
        player: discord.User | None = None,
    ) -> None:
        """Record a club game

        Args:
            opponent: The member you played
            result: Your result
            guest: The name of an opponent who is not on Discord
            game: A Lichess or Chess.com link to take the result from
            colour: The colour you had
            date: When it was played, such as yesterday or 2026-03-14
            pool: The rating pool, if the club has several
            player: For organisers: record it for this member instead of yourself
        """
        typed = TypedReport(
            member(player or interaction.user),
            person(opponent, guest),
            None if result is None else SCORES[result],
            None if colour is None else colour == "white",
            date,
            pool,
        )
        await _record(interaction, _report(interaction, typed, game or None))


async def _report(interaction: Interaction, typed: TypedReport, link: str | None) -> ResultReport:
    services, server_id = interaction.client.services, server_of(interaction)
    if link is None:
        return typed.as_report(await services.ledger.settings(server_id), f"event {interaction.id}")
    if typed.player.id == interaction.user.id:
        typed = replace(typed, player=await acting_member(interaction))
    members = partial(members_among, interaction.guild)
    return await services.club.linked_games.report(server_id, link, typed, members)


async def _record(interaction: Interaction, game: Awaitable[ResultReport]) -> None:
    async def answer() -> _Answer:
        reported, reporter = await game, await acting_member(interaction)
        reports = interaction.client.services.club.reports
        taken = await reports.take(server_of(interaction), reporter, reported)
        if isinstance(taken, WhichPlayer):
            return _Answer(which_player_reply(taken), None)
        return await _answer(interaction, taken, [reported.player, reported.opponent])

    await _post(interaction, await in_time(interaction, answer()))


class _Answer(NamedTuple):
    reply: Reply
    new_result: Result | None
    waits_again: RatedResult | None = None


async def _answer(interaction: Interaction, handled: Handled, people: Sequence[Person]) -> _Answer:
    filed = handled.filed
    if filed.fate is Fate.NEW:
        reply = await with_offers(interaction, result_reply(filed.outcome), people)
        return _Answer(reply, filed.outcome.result, filed.waits_again)
    reply = await second_report_reply(interaction, handled)
    if filed.fate is not Fate.UNCLEAR:
        reply = await with_offers(interaction, reply, [member(interaction.user)])
    return _Answer(reply, None)


async def _post(interaction: Interaction, answer: _Answer) -> None:
    if answer.new_result:
        note_told(interaction, answer.new_result.id)
    await _watch(interaction, await send(interaction, answer.reply), answer.new_result)


async def _watch(interaction: Interaction, message_id: int | None, result: Result | None) -> None:
    if result and result.state in WAITING and message_id and (channel_id := interaction.channel_id):
        server_id = server_of(interaction)
        posted = ResultMessage(server_id, result.id, channel_id, message_id, result.state)
        await interaction.client.cog(WaitingResults).now_shows(posted, result.state)


async def _follow_up(
    interaction: Interaction, question: str, handle: Callable[[int, Member], Awaitable[Handled]]
) -> None:
    """The question gives way to a word, and the result is posted for everyone."""

    async def answer() -> _Answer:
        reporter = await acting_member(interaction)
        handled = await handle(server_of(interaction), reporter)
        return await _answer(interaction, handled, [reporter])

    with one_at_a_time(question):
        answered = await in_time(interaction, answer(), in_place=True)
        if answered.reply.private and is_private(interaction):
            await edit(interaction, answered.reply)
            return
        if (earlier := answered.waits_again) and interaction.message:
            await edit(interaction, result_reply(earlier))
            await _watch(interaction, interaction.message.id, earlier.result)
        elif is_private(interaction):
            await edit(interaction, note("Reported."))
        else:
            await edit(interaction, note("That was another game. It follows below."))
        await _post(interaction, answered)


@routes.WHICH_PLAYER.handler
async def _which_player(interaction: Interaction, draft_id: str, player_id: int) -> None:
    reports = interaction.client.services.club.reports
    handle = partial(reports.identify, draft_id=draft_id, player_id=player_id)
    await _follow_up(interaction, draft_id, handle)


@routes.SAME_GAME.handler
async def _same_game(interaction: Interaction, draft_id: str, is_same_game: bool) -> None:
    reports = interaction.client.services.club.reports
    handle = partial(reports.answer, draft_id=draft_id, is_same_game=is_same_game)
    await _follow_up(interaction, draft_id, handle)


@routes.BOARD_RESULT.handler
async def _board_result(
    interaction: Interaction, event_id: int, board_id: int, score: float
) -> None:
    services, source = interaction.client.services, f"event {interaction.id}"

    async def handle(server_id: int, reporter: Member) -> Handled:
        async with services.ledger.read(server_id) as reader:
            event = await load(reader, event_id)
            game = report_for(reader, event, board_id, reporter, score, source)
        return await services.club.reports.file(server_id, reporter, game)

    await _follow_up(interaction, f"board {board_id} {interaction.user.id}", handle)


@routes.RATE.handler
async def _rate(interaction: Interaction, review_id: str) -> None:
    async def reported() -> ResultReport:
        stored = await interaction.client.services.review.reviewer.stored(review_id)
        # The site is asked again: a PGN can name any link and any result.
        typed = TypedReport(member(interaction.user))
        return await _report(interaction, typed, stored.game.url or "")

    await _record(interaction, reported())
