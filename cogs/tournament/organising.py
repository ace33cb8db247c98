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
from cogs.common import routes
from cogs.common.organisers import changing
from cogs.common.people import server_of, suggest_pools
from cogs.common.permissions import blocking
from cogs.common.replies import AMBER, Reply, add_field, button, embed, plain
from cogs.common.responding import in_time, one_at_a_time, respond, responds_privately, send
from cogs.common.routes import Interaction
from cogs.tournament.group import (
    Which,
    done,
    entrants_called,
    organising,
    suggest_events,
    tournament,
)
from cogs.tournament.noticeboard import Noticeboard
from cogs.tournament.notices import entries_reply, names_of, rule_lines

ByePoints = Literal["1", "½", "0"]
_FORMATS = [app_commands.Choice(name=f.name, value=f.id) for f in FORMATS.values() if f.is_run_here]
_BYE_POINTS = {"1": 1.0, "½": 0.5, "0": 0.0, None: None}
_OPTIONS = {
    "rounds": "For a Swiss (5 at first)",
    "pool": "The rating pool, if the club has several",
    "rated": "False: its games move no rating",
    "bye_points": "For whoever is left over in a round (1 at first)",
    "half_byes": "How many rounds off each player may book for half a point (0 at first)",
    "tiebreaks": "In order, such as BH/C1, BH, SB, DE, WIN",
    "clock": "To play on Lichess, such as 10+5",
    "days": "After which an open board gets its reminder (7 at first; 0 for none)",
    "first_colour": "The top seed's colour in a Swiss's first round (drawn by lot at first)",
}


def require_posting(interaction: Interaction, channel_id: int | None) -> None:
    if channel_id and (missing := blocking(interaction.client, channel_id)):
        raise KibitzError(
            f"I need {' and '.join(missing)} in the tournament's channel, to post its rounds."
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
            require_posting(interaction, interaction.channel_id)
            return await rules.create(change, wishes)

    event = await in_time(interaction, created())
    if (message_id := await send(interaction, entries_reply(event))) and interaction.channel_id:
        board = interaction.client.cog(Noticeboard)
        await board.adopt(server_of(interaction), event, interaction.channel_id, message_id)


@tournament.command()
@app_commands.describe(
    event="Which tournament, if several are running",
    name="A new name",
    format="Until the first round is published",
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
    channel: discord.TextChannel | discord.Thread | None = None,
    event: str | None = None,
) -> None:
    """Organisers: change a tournament's rules"""
    wishes = rules.Wishes(
        *(name, format, rounds, pool, rated, _BYE_POINTS[bye_points], half_byes),
        *(tiebreaks, clock, days, first_colour and first_colour == "white"),
        channel.id if channel else None,
    )
    await respond(interaction, _edited(interaction, event, wishes))


@routes.CHANGE_RULES.handler
async def _change_rules(interaction: Interaction, draft_id: str) -> None:
    async def reply() -> Reply:
        drafts = interaction.client.services.drafts
        draft = await drafts.get(rules.RulesDraft, draft_id, interaction.user.id)
        asked_at = routes.drawn_at(interaction)
        shown = await _edited(interaction, draft.event_id, draft.wishes, asked_at)
        await drafts.discard(draft_id)
        return shown

    with one_at_a_time(draft_id):
        await respond(interaction, reply())


async def _edited(
    interaction: Interaction, which: Which, wishes: rules.Wishes, asked_at: int | None = None
) -> Reply:
    try:
        async with organising(interaction, which) as (change, found):
            require_posting(interaction, wishes.channel_id)
            edited = await rules.edit(change, found, wishes, asked_at)
    except rules.UnderWayError as error:
        return await _under_way(interaction, wishes, error)
    warning = filter(None, [edited.format.dead_end_warning(edited)])
    return done(change, f"Changed: {plain(edited.name)}", *rule_lines(edited), *warning)


async def _under_way(
    interaction: Interaction, wishes: rules.Wishes, error: rules.UnderWayError
) -> Reply:
    event, draft = error.event, rules.RulesDraft(error.event.id, wishes)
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
    async with organising(interaction, event) as (change, found):
        group = entrants_called(found, players)
        await rules.keep_apart(change, found, group, action == "keep apart")
    return done(change, "Kept apart" if action == "keep apart" else "May meet", names_of(group))


@tournament.command()
@app_commands.autocomplete(event=suggest_events)
async def finish(interaction: Interaction, cancel: bool = False, event: str | None = None) -> None:
    """Organisers: end a tournament early. After its last result it ends by itself

    Args:
        cancel: True: call it off, with no podium. Its games stay rated
        event: Which tournament, if several are running
    """
    await respond(interaction, _finished(interaction, event, cancel))


@routes.FINISH.handler
async def _finish(interaction: Interaction, event_id: int) -> None:
    drawn_at = routes.drawn_at(interaction)
    await respond(interaction, _finished(interaction, event_id, False, drawn_at))


async def _finished(
    interaction: Interaction, which: Which, is_cancelled: bool, drawn_at: int | None = None
) -> Reply:
    async with organising(interaction, which) as (change, event):
        if drawn_at is not None:
            await require_same_rounds(change, event, drawn_at)
        await rules.finish(change, event, is_cancelled)
    if is_cancelled:
        return done(change, f"Called off: {plain(event.name)}", "Its games stay in the ledger.")
    is_open = any(each.unsettled for each in event.rounds)
    lines = ["Boards without a result score nothing, until /tournament result gives one."] * is_open
    return done(change, f"{plain(event.name)} ends after round {len(event.rounds)}", *lines)
