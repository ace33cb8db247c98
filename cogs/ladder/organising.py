"""/ladder create, edit, order, add, result, pin and close."""

from collections.abc import Sequence
from functools import partial

import discord
from discord import app_commands
from discord.app_commands import Range

from bot.club.ledger.actions import Action
from bot.club.ledger.change import Change
from bot.club.standings import known_players
from bot.errors import KibitzError
from bot.ladders import members, organising
from bot.ladders.ladder import LadderChallenge
from bot.ladders.organising import LadderWishes
from bot.ladders.pasted_order import read_order
from bot.text import one_line
from bot.tournaments.board_results import BoardResult
from bot.tournaments.entries import whom_to_enter
from bot.tournaments.event import MOST_PLAYERS
from cogs.common import routes
from cogs.common.events import ask_opponent, done, pinging
from cogs.common.organisers import changing, for_organisers, organiser, reading
from cogs.common.people import members_among, server_of, suggest_players, suggest_pools
from cogs.common.permissions import may_pin, require_posting
from cogs.common.replies import Reply, form, listed, plain
from cogs.common.responding import in_time, responds, responds_privately, send, typed
from cogs.common.routes import Interaction
from cogs.common.telling_players import note_board_told
from cogs.ladder.group import (
    WhichLadder,
    ladder_group,
    ladder_of,
    on_the_ladder,
    suggest_climbers,
    suggest_ladders,
)
from cogs.ladder.noticeboard import LadderNoticeboard
from cogs.ladder.notices import PAGE, outcome_line, place_line, rule_lines

_WHICH = "Which one, if several are running"
_RULINGS = {
    "The challenger wins": BoardResult.WHITE_WINS,
    "Draw": BoardResult.DRAW,
    "The defender wins": BoardResult.BLACK_WINS,
    "The challenger wins by forfeit": BoardResult.BLACK_FORFEITS,
    "The defender wins by forfeit": BoardResult.WHITE_FORFEITS,
    "No result: give them more time": BoardResult.NONE,
}
_CALL_OFF = "Call it off"


async def _posted(interaction: Interaction) -> str:
    server_id = server_of(interaction)
    await interaction.client.cog(LadderNoticeboard).show(server_id, server_id)
    if may_pin(interaction.client, interaction.channel_id or 0):
        return "Its table is pinned here, and keeps itself up to date."
    return "Its table keeps itself up to date, but pin it yourself: I need Pin Messages."


@ladder_group.command()
@app_commands.autocomplete(pool=suggest_pools)
@responds_privately
async def create(
    interaction: Interaction,
    name: str = "Club ladder",
    challenges: bool = True,
    pool: str | None = None,
) -> Reply:
    """Organisers: start a ladder, with its table pinned in this channel

    Args:
        name: What it is called
        challenges: False: any game between two of its players counts
        pool: The rating pool, if the club has several
    """
    async with changing(interaction, Action.LADDER) as change:
        require_posting(interaction.client, interaction.channel_id, "here, to post the ladder")
        await organising.create(
            change, LadderWishes(name, pool=pool), challenges, interaction.channel_id
        )
    return done(
        change,
        f"{plain(one_line(name))} is open",
        await _posted(interaction),
        "`/ladder order` takes an order that you have already.",
    )


@ladder_group.command()
@app_commands.autocomplete(ladder=suggest_ladders, pool=suggest_pools)
@responds
async def edit(
    interaction: Interaction,
    name: str | None = None,
    reach: Range[int, 0, MOST_PLAYERS] | None = None,
    answer_hours: Range[int, 1, 720] | None = None,
    play_days: Range[int, 1, 365] | None = None,
    rematch_days: Range[int, 0, 365] | None = None,
    clock: str | None = None,
    pool: str | None = None,
    rated: bool | None = None,
    first_anywhere: bool | None = None,
    ladder: str | None = None,
) -> Reply:
    """Organisers: change a ladder's rules

    Args:
        name: A new name
        reach: How many places up a challenge may go (4 at first, or a tenth of a large ladder)
        answer_hours: To answer a challenge in (36 at first)
        play_days: To play it in (14 at first)
        rematch_days: Before the same two meet again (7 at first)
        clock: To play on Lichess, such as 10+5
        pool: The rating pool, if the club has several
        rated: False: its games move no rating
        first_anywhere: False: a newcomer's first challenge keeps to the reach too
        ladder: Which one, if several are running
    """
    wishes = LadderWishes(
        name, reach, answer_hours, play_days, rematch_days, clock, pool, rated, first_anywhere
    )
    async with on_the_ladder(interaction, ladder, as_organiser=True) as (change, found):
        await organising.edit(change, found, wishes)
    found = await ladder_of(interaction, found.event.id)
    return done(change, f"Changed: {plain(found.event.name)}", *rule_lines(found))


@ladder_group.command()
@app_commands.describe(ladder=_WHICH)
@app_commands.autocomplete(ladder=suggest_ladders)
@responds_privately
async def pin(interaction: Interaction, ladder: str | None = None) -> Reply:
    """Organisers: pin a ladder's table afresh, and post its challenges in this channel"""
    async with on_the_ladder(interaction, ladder, as_organiser=True) as (change, found):
        require_posting(interaction.client, interaction.channel_id, "here, to post the ladder")
        await organising.move_to(change, found, interaction.channel_id)
    return Reply(text=await _posted(interaction))


@ladder_group.command()
@app_commands.autocomplete(ladder=suggest_ladders)
async def order(interaction: Interaction, new: bool = False, ladder: str | None = None) -> None:
    """Organisers: paste the ladder's order, from the top down

    Args:
        new: True: a name that is like a known one is a new guest all the same
        ladder: Which one, if several are running
    """
    await organiser(interaction)
    found = await ladder_of(interaction, ladder)
    box = form(
        "The ladder's order",
        routes.LADDER_ORDER.id(found.event.id, new),
        "One name to a line, from the top",
        style=discord.TextStyle.paragraph,
        placeholder="1. Ann Lee\n2. Ben Ray\n(Whoever you leave out stays, below these.)",
    )
    await interaction.response.send_modal(box)


@routes.LADDER_ORDER.handler
@responds
async def _ordered(interaction: Interaction, ladder_id: int, are_new: bool) -> Reply:
    async with reading(interaction) as reader:
        known = [player.name for player in await known_players(reader)]
    return await _entered(interaction, ladder_id, read_order(typed(interaction), known), are_new, 1)


@ladder_group.command()
@app_commands.autocomplete(ladder=suggest_ladders, players=for_organisers(suggest_players))
@responds
async def add(
    interaction: Interaction,
    players: str,
    place: Range[int, 1, MOST_PLAYERS] | None = None,
    new: bool = False,
    ladder: str | None = None,
) -> Reply:
    """Organisers: put members or guests on the ladder, or move them

    Args:
        players: Names or mentions, with commas between them. A new name becomes a guest
        place: Where the first of them goes. The bottom, if left out
        new: True: a name that is like a known one is a new guest all the same
        ladder: Which one, if several are running
    """
    await organiser(interaction)
    return await _entered(interaction, ladder, players, new, place)


async def _entered(
    interaction: Interaction,
    which: WhichLadder,
    names: str | Sequence[str],
    are_new: bool,
    place: int | None,
) -> Reply:
    ledger, among = interaction.client.services.ledger, partial(members_among, interaction.guild)
    named = await whom_to_enter(ledger, server_of(interaction), names, None, are_new, among)
    if named.unclear:
        doubts = (
            f"Is “{one_line(name)}” {' or '.join(p.name for p in near)}?"
            for name, near in named.unclear.items()
        )
        raise KibitzError(
            f"Nothing is changed yet.\n{listed(doubts, 1500)}\nWrite those names as the club has "
            "them. If they are other people, add new:True."
        )
    async with on_the_ladder(interaction, which, as_organiser=True) as (change, ladder):
        if place:
            await members.place(change, ladder, named.people, place)
        else:
            await members.join(change, ladder, named.people)
    after = await ladder_of(interaction, ladder.event.id)
    moved = [e for e in after.order if place or e.id not in ladder.places][(place or 1) - 1 :][
        : len(named.people)
    ]
    lines = [listed((place_line(after, entrant) for entrant in moved[:PAGE]), 2500, len(moved))]
    lines += [f"New guests: {plain(one_line(', '.join(named.new_guests), 900))}"] * bool(
        named.new_guests
    )
    return done(change, f"On {plain(after.event.name)}", *lines)


@ladder_group.command()
@app_commands.choices(
    result=[app_commands.Choice(name=each, value=each) for each in (*_RULINGS, _CALL_OFF)]
)
@app_commands.autocomplete(ladder=suggest_ladders, challenge=suggest_climbers)
async def result(
    interaction: Interaction, challenge: str, result: str, ladder: str | None = None
) -> None:
    """Organisers: enter, correct or clear a challenge's result

    Args:
        challenge: Its number, or one of its players
        result: What came of it
        ladder: Which one, if several are running
    """

    async def reply() -> Reply | int:
        by = await organiser(interaction)
        async with on_the_ladder(interaction, ladder, as_organiser=True) as (change, found):
            meant = organising.challenge_called(found, challenge)
            waiting = await organising.rule(change, by, found, meant, _RULINGS.get(result))
        return waiting or await _ruled(interaction, change, found.event.id, meant)

    if isinstance(answer := await in_time(interaction, reply()), int):
        await ask_opponent(interaction, answer)
    else:
        await send(interaction, answer)


@routes.LADDER_RULING.handler
@responds
async def _ruling(interaction: Interaction, ladder_id: int, board_id: int, marks: str) -> Reply:
    by = await organiser(interaction)
    async with on_the_ladder(interaction, ladder_id, as_organiser=True) as (change, ladder):
        found = ladder.challenge_on(board_id)
        await organising.require_as_drawn(change, found, routes.drawn_at(interaction))
        await organising.rule(change, by, ladder, found, BoardResult(marks))
    return await _ruled(interaction, change, ladder_id, found)


async def _ruled(
    interaction: Interaction, change: Change, ladder_id: int, was: LadderChallenge
) -> Reply:
    """It tells the players itself, with more than the usual notice of a forfeit has."""
    note_board_told(interaction, was.board.id)
    ladder = await ladder_of(interaction, ladder_id)
    found = next((each for each in ladder.challenges if each.number == was.number), None)
    names = " v ".join(plain(player.name) for player in was.players)
    outcome = outcome_line(found) if found else "It is called off."
    shown = done(change, f"{plain(ladder.event.name)}: challenge {was.number}", names, outcome)
    is_a_game = found and found.board.result_id
    return shown if is_a_game else pinging(list(was.players), "an organiser has ruled.", shown)


@ladder_group.command()
@app_commands.describe(ladder=_WHICH)
@app_commands.autocomplete(ladder=suggest_ladders)
@responds
async def close(interaction: Interaction, ladder: str | None = None) -> Reply:
    """Organisers: end a ladder, and keep its final order"""
    async with on_the_ladder(interaction, ladder, as_organiser=True) as (change, found):
        await organising.close(change, found)
    top = (f"`{place}` {plain(entrant.name)}" for place, entrant in enumerate(found.order[:3], 1))
    return done(change, f"{plain(found.event.name)} is closed", *top)
