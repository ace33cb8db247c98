"""/tournament sections: split a tournament, or move a player."""

from collections.abc import Sequence

from discord import app_commands

from bot.errors import KibitzError
from bot.tournaments import sections
from bot.tournaments.event import Event
from bot.tournaments.store import sections_with
from cogs.common.events import done, suggest_events
from cogs.common.people import club_of
from cogs.common.replies import Reply, add_field, embed, plain
from cogs.common.responding import responds
from cogs.common.routes import Interaction
from cogs.tournament.group import (
    organising_sections,
    sections_called,
    suggest_entrants,
    tournament,
)
from cogs.tournament.notices import names_of


@tournament.command(name="sections")
@app_commands.autocomplete(event=suggest_events, move=suggest_entrants)
@responds
async def change_sections(
    interaction: Interaction,
    split: str | None = None,
    move: str | None = None,
    to: str | None = None,
    event: str | None = None,
) -> Reply:
    """Organisers: split a tournament into sections, or move a player to another

    Args:
        split: From the top, each with its lowest rating: Open 1600, Minor. Or only names, or none
        move: A player
        to: The section to move them to
        event: Which tournament, if several are running
    """
    if bool(move) != bool(to) or (split and move):
        raise KibitzError("Give split:, or else move: with to:.")
    if not (split or move):
        async with club_of(interaction) as reader:
            found = await sections_with(reader, (await sections_called(reader, event))[0])
        return _with_players(Reply(embed(plain(found[0].whole_name)), private=True), found)
    async with organising_sections(interaction, event) as (change, found):
        if split:
            found = await sections.split(change, found[0], sections.read_sections(split))
        else:
            entrant, target = await sections.move(change, found[0], move or "", to or "")
    if split:
        return _with_players(done(change, f"Sections of {plain(found[0].whole_name)}"), found)
    lines = ["Their results so far stay in the section that they left."] * bool(target.rounds)
    return done(change, f"{plain(entrant.name)} moves to {plain(target.name)}", *lines)


def _with_players(reply: Reply, found: Sequence[Event]) -> Reply:
    assert reply.embed
    for each in found:
        playing = [entrant for entrant in each.entrants if entrant.is_playing]
        band = f", from {each.lowest_rating}" * bool(each.lowest_rating)
        heading = f"{plain(each.section or 'One section')}{band} ({len(playing)})"
        add_field(reply.embed, heading, [names_of(playing) or "Nobody yet."])
    return reply
