"""/tournament create, edit, apart and finish."""

from typing import Literal

import discord
from discord import ButtonStyle, app_commands
from discord.app_commands import Range

from bot.club.ledger.actions import Action
from bot.errors import KibitzError
from bot.tournaments import rules
from bot.tournaments.event import MOST_ROUNDS, Event
from bot.tournaments.formats.registry import FORMATS
from bot.tournaments.formats.swiss import Swiss
from bot.tournaments.published_rounds import require_same_rounds
from bot.tournaments.store import sections_with
from cogs.common import routes
from cogs.common.events import done, suggest_events
from cogs.common.organisers import changing
from cogs.common.people import server_of, suggest_pools
from cogs.common.permissions import require_posting
from cogs.common.replies import AMBER, Reply, add_field, button, embed, plain
from cogs.common.responding import in_time, one_at_a_time, respond, responds_privately, send
from cogs.common.routes import Interaction
from cogs.tournament.group import (
    Which,
    entrants_called,
    has_players,
    name_of_all,
    organising,
    organising_sections,
    tournament,
)
from cogs.tournament.noticeboard import ENTRIES, Noticeboard
from cogs.tournament.notices import entries_reply, names_of, rule_lines

ByePoints = Literal["1", "½", "0"]
_FORMATS = [app_commands.Choice(name=f.name, value=f.id) for f in FORMATS.values() if f.is_run_here]
_BYE_POINTS = {"1": 1.0, "½": 0.5, "0": 0.0, None: None}
_OPTIONS = {
    "rounds": "Swiss: how many (5 at first)",
    "pool": "The rating pool, if the club has several",
    "rated": "False: its games move no rating",
    "bye_points": "Swiss: for whoever is left over in a round (1 at first)",
    "half_byes": "Swiss: how many rounds off each player may book for half a point (0 at first)",
    "tiebreaks": "Swiss or round robin: in order, such as BH/C1, BH, SB, DE, WIN",
    "clock": "To play on Lichess, such as 10+5",
    "days": "To play a round in, before a reminder (7 at first, or 28 in a knockout; 0 for none)",
    "first_colour": "Swiss: the top seed's colour in round 1 (drawn by lot at first)",
}


def require_channel(interaction: Interaction, channel_id: int | None) -> None:
    require_posting(
        interaction.client, channel_id, "in the tournament's channel, to post its rounds"
    )


@tournament.command()
@app_commands.describe(name="What it is called", format="Swiss, if left out", **_OPTIONS)
@app_commands.choices(format=_FORMATS)
@app_commands.autocomplete(pool=suggest_pools)
async def create(
    interaction: Interaction,
    name: str,
    format: str = Swiss.id,
    rounds: Range[int, 1, MOST_ROUNDS] | None = None,
    pool: str | None = None,
    rated: bool | None = None,
    bye_points: ByePoints | None = None,
    half_byes: Range[int, 0, MOST_ROUNDS] | None = None,
    tiebreaks: str | None = None,
    clock: str | None = None,
    days: Range[int, 0, 365] | None = None,
    first_colour: Literal["white", "black"] | None = None,
) -> None:
    """Organisers: open a tournament for entries in this channel"""
    wishes = rules.Wishes(
        *(name, format, rounds, pool, rated, _BYE_POINTS[bye_points], half_byes),
        *(tiebreaks, clock, days, first_colour and first_colour == "white", interaction.channel_id),
    )

    async def created() -> Event:
        async with changing(interaction, Action.TOURNAMENT) as change:
            require_channel(interaction, interaction.channel_id)
            return await rules.create(change, wishes)

    event = await in_time(interaction, created())
    if (message_id := await send(interaction, entries_reply(event))) and interaction.channel_id:
        board, where = interaction.client.cog(Noticeboard), (interaction.channel_id, message_id)
        await board.adopt(server_of(interaction), event.id, ENTRIES, where, entries_reply(event))


@tournament.command()
@app_commands.describe(
    event="Which tournament, if several are running",
    name="A new name",
    format="Until the first round is published",
    scoring="Swiss or round robin: for a win, a draw and a loss",
    threads="True: each pairing gets a thread, to agree a time in",
    channel="Where its rounds are posted from now on",
    **_OPTIONS,
)
@app_commands.choices(format=_FORMATS)
@app_commands.autocomplete(event=suggest_events, pool=suggest_pools)
async def edit(
    interaction: Interaction,
    name: str | None = None,
    format: str | None = None,
    rounds: Range[int, 1, MOST_ROUNDS] | None = None,
    pool: str | None = None,
    rated: bool | None = None,
    bye_points: ByePoints | None = None,
    half_byes: Range[int, 0, MOST_ROUNDS] | None = None,
    tiebreaks: str | None = None,
    clock: str | None = None,
    days: Range[int, 0, 365] | None = None,
    first_colour: Literal["white", "black"] | None = None,
    scoring: Literal["1-½-0", "3-1-0"] | None = None,
    threads: bool | None = None,
    channel: discord.TextChannel | discord.Thread | None = None,
    event: str | None = None,
) -> None:
    """Organisers: change a tournament's rules"""
    wishes = rules.Wishes(
        *(name, format, rounds, pool, rated, _BYE_POINTS[bye_points], half_byes),
        *(tiebreaks, clock, days, first_colour and first_colour == "white"),
        channel.id if channel else None,
        win_points=scoring and (3 if scoring == "3-1-0" else 1),
        has_threads=threads,
    )
    await respond(interaction, edited(interaction, event, wishes))


@routes.CHANGE_RULES.handler
async def _change_rules(interaction: Interaction, draft_id: str) -> None:
    async def reply() -> Reply:
        drafts = interaction.client.services.drafts
        draft = await drafts.get(rules.RulesDraft, draft_id, interaction.user.id)
        asked_at = routes.drawn_at(interaction)
        which = draft.event_id if draft.is_for_all_sections else f"#{draft.event_id}"
        shown = await edited(interaction, which, draft.wishes, asked_at)
        await drafts.discard(draft_id)
        return shown

    with one_at_a_time(draft_id):
        await respond(interaction, reply())


async def edited(
    interaction: Interaction, which: Which, wishes: rules.Wishes, asked_at: int | None = None
) -> Reply:
    try:
        async with organising_sections(interaction, which) as (change, found):
            require_channel(interaction, wishes.channel_id)
            if wishes.name and len(found) < len(await sections_with(change, found[0])):
                raise KibitzError("Its sections share a name. Give event: the whole tournament.")
            after = [await rules.edit(change, each, wishes, asked_at) for each in found]
    except rules.UnderWayError as error:
        return await _under_way(interaction, wishes, error, len(found) > 1)
    warning = filter(None, [after[0].format.dead_end_warning(after[0])])
    return done(change, f"Changed: {plain(name_of_all(after))}", *rule_lines(after[0]), *warning)


async def _under_way(
    interaction: Interaction, wishes: rules.Wishes, error: rules.UnderWayError, is_for_all: bool
) -> Reply:
    event, draft = error.event, rules.RulesDraft(error.event.id, wishes, is_for_all)
    draft_id = await interaction.client.services.drafts.put(interaction.user.id, draft)
    title = "Change how it is ranked?"
    shown = embed(title, plain(str(error)), colour=AMBER, footer="Nothing is changed yet.")
    add_field(shown, "Now", rule_lines(event))
    add_field(shown, "Afterwards", rule_lines(error.wanted))
    anyway = routes.as_of(routes.CHANGE_RULES.id(draft_id), event.as_of)
    row = [
        button("Change it anyway", anyway, ButtonStyle.danger),
        button("Cancel", routes.NEVER_MIND.id()),
    ]
    return Reply(shown, [row], private=True)


@tournament.command()
@app_commands.autocomplete(event=suggest_events)
@responds_privately
async def apart(
    interaction: Interaction,
    players: str,
    action: Literal["keep apart", "let meet"] = "keep apart",
    event: str | None = None,
) -> Reply:
    """Organisers: keep players, such as a family, from being paired with each other

    Args:
        players: Two or more, with commas between them
        action: Keep them apart, or let them meet again
        event: Which tournament, if several are running
    """
    async with organising(interaction, event, has_players(players)) as (change, found):
        group = entrants_called(found, players)
        await rules.keep_apart(change, found, group, action == "keep apart")
    return done(change, "Kept apart" if action == "keep apart" else "May meet", names_of(group))


@tournament.command()
@app_commands.autocomplete(event=suggest_events)
async def finish(interaction: Interaction, cancel: bool = False, event: str | None = None) -> None:
    """Organisers: end a Keizer's season, or any tournament early

    Args:
        cancel: True: call it off, with no podium. Its games stay rated
        event: Which tournament, if several are running
    """
    await respond(interaction, _finished(interaction, event, cancel))


@routes.FINISH.handler
async def _finish(interaction: Interaction, event_id: int) -> None:
    drawn_at = routes.drawn_at(interaction)
    await respond(interaction, _finished(interaction, f"#{event_id}", False, drawn_at))


async def _finished(
    interaction: Interaction, which: Which, is_cancelled: bool, drawn_at: int | None = None
) -> Reply:
    async with organising_sections(interaction, which) as (change, found):
        found = [each for each in found if is_cancelled or not each.is_over] or found
        for event in found:
            if drawn_at is not None:
                await require_same_rounds(change, event, drawn_at)
            await rules.finish(change, event, is_cancelled)
    name = plain(name_of_all(found))
    if is_cancelled:
        return done(change, f"Called off: {name}", "Its games stay in the ledger.")
    is_open = any(each.unsettled for event in found for each in event.rounds)
    lines = ["Boards without a result score nothing, until /tournament result gives one."] * is_open
    return done(change, f"{name} ends after round {max(len(e.rounds) for e in found)}", *lines)
