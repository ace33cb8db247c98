"""Ask the members named in a reply whether they are a guest on the roster."""

from collections.abc import Sequence
from dataclasses import replace

from discord import ButtonStyle

from bot.club.players.claims import guest_to_offer
from bot.club.values import Member, Person
from cogs.common import routes
from cogs.common.people import club_of, named
from cogs.common.replies import Reply, add_field, button, embed
from cogs.common.routes import Interaction

_TITLE = "On the club's roster"


async def with_offers(interaction: Interaction, reply: Reply, people: Sequence[Person]) -> Reply:
    if not interaction.is_guild_integration() or interaction.guild_id is None:
        return reply
    async with club_of(interaction) as reader:
        offers = [
            (person.id, guest)
            for person in people
            if isinstance(person, Member) and (guest := await guest_to_offer(reader, person))
        ]
    if not offers:
        return reply
    lines = [f"<@{user_id}>, are you {named(guest)}?" for user_id, guest in offers]
    lines.append("Say so, and you get that entry's rating and games.")
    if reply.embed:
        add_field(reply.embed, _TITLE, lines)
    else:
        reply = replace(reply, embed=embed(_TITLE, *lines))
    row = [
        button(f"I am {guest.name}", routes.I_AM.id(user_id, guest.id), ButtonStyle.primary)
        for user_id, guest in offers
    ]
    row.append(button("Not me", routes.NOT_ME.id(offers[0][0], offers[-1][0])))
    return replace(reply, rows=[*reply.rows, row])
