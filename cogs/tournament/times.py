"""Offering and accepting times for a game, and /tournament times: who has not answered."""

import discord
from discord import app_commands

from bot.tournaments.scheduling import appointments
from bot.tournaments.scheduling.appointments import Appointment, may_arrange
from cogs.common import routes
from cogs.common.events import suggest_events
from cogs.common.organisers import reading
from cogs.common.people import club_of, server_of
from cogs.common.replies import (
    Reply,
    add_field,
    embed,
    form,
    note,
    on_the_clock,
    plain,
    relative,
    with_box,
)
from cogs.common.responding import all_typed, responds_privately
from cogs.common.routes import Interaction
from cogs.tournament.group import name_of_all, sections_called, tournament
from cogs.tournament.notices import names_of
from cogs.tournament.threads import PairingThreads


@routes.OFFER_TIMES.handler
async def _offer_times(interaction: Interaction, event_id: int, board_id: int) -> None:
    async with club_of(interaction) as reader:
        await appointments.own_appointment(reader, event_id, board_id, interaction.user.id)
        zone = await appointments.zone_of(reader, interaction.user.id)
    box = form(
        "Offer times",
        routes.OFFERED_TIMES.id(event_id, board_id),
        "When can you play? Up to four, one to a line",
        style=discord.TextStyle.paragraph,
        placeholder="Tue 19:30\ntomorrow 7pm\nSat 10:00",
        max_length=300,
    )
    with_box(box, "zone", "Your time zone, or a large city in it", default=zone, max_length=40)
    await interaction.response.send_modal(box)


@routes.OFFERED_TIMES.handler
@responds_privately
async def _offered(interaction: Interaction, event_id: int, board_id: int) -> Reply:
    ledger, server_id = interaction.client.services.ledger, server_of(interaction)
    text, zone = all_typed(interaction)
    found = await appointments.offer(
        ledger, server_id, interaction.user.id, (event_id, board_id), text, zone
    )
    threads = interaction.client.cog(PairingThreads)
    await threads.show(server_id, server_id)
    place = await threads.place_of(server_id, board_id)
    where = f"is asked in <#{place}>" if place else "will be asked once I may post there"
    lines = [*map(on_the_clock, found.offers), f"{names_of(found.awaited)} {where}."]
    return Reply(
        embed(
            "You have offered",
            *lines,
            footer="If a time looks wrong, offer again with another time zone.",
        )
    )


@routes.ACCEPT_TIME.handler
@responds_privately
async def _accept(interaction: Interaction, event_id: int, board_id: int, timestamp: int) -> Reply:
    ledger, server_id = interaction.client.services.ledger, server_of(interaction)
    await appointments.accept(
        ledger, server_id, interaction.user.id, (event_id, board_id), timestamp
    )
    await interaction.client.cog(PairingThreads).show(server_id, server_id)
    return note("Agreed. You both get a reminder an hour before.")


@tournament.command()
@app_commands.autocomplete(event=suggest_events)
@responds_privately
async def times(interaction: Interaction, event: str | None = None) -> Reply:
    """Organisers: see which games have a time, and who has not answered

    Args:
        event: Which tournament, if several are running
    """
    async with reading(interaction) as reader:
        sections = await sections_called(reader, event)
        found = [
            each for own in sections for each in await appointments.appointments_in(reader, own)
        ]
    shown = embed(f"{plain(name_of_all(sections))}: games to play", None if found else "None.")
    here = [each for each in found if may_arrange(each.event, each.its_round, each.board)]
    unanswered = [
        f"**{names_of(each.awaited)}** · {_game(each)}, offered {relative(each.offered_at)}"
        for each in here
        if each.offers and each.offered_at
    ]
    add_field(shown, "Has not answered an offer", unanswered)
    add_field(
        shown, "Neither has offered a time", [_game(a) for a in here if not (a.offers or a.agreed)]
    )
    add_field(shown, "Agreed", [f"{_game(a)}: {on_the_clock(a.agreed)}" for a in here if a.agreed])
    elsewhere = [
        _game(each) for each in found if not may_arrange(each.event, each.its_round, each.board)
    ]
    add_field(shown, "With a guest or no deadline, so not arranged here", elsewhere)
    return Reply(shown)


def _game(found: Appointment) -> str:
    names = " v ".join(plain(player.name) for player in found.players)
    return f"{names} (round {found.its_round.number})"
