"""Ask the members on a card whether an entry on the roster is theirs."""

from collections.abc import Sequence
from dataclasses import replace

from discord import ButtonStyle

from bot.club.players.claims import entry_to_offer
from bot.club.values import Member, Person
from cogs.common import routes
from cogs.common.people import named, server_of
from cogs.common.replies import Reply, add_field, button, embed
from cogs.common.routes import Interaction

_TITLE = "On the club's roster"


async def with_offers(interaction: Interaction, reply: Reply, people: Sequence[Person]) -> Reply:
    if not interaction.is_guild_integration() or interaction.guild_id is None:
        return reply
    async with interaction.client.services.ledger.read(server_of(interaction)) as reader:
        offers = [
            (person.id, entry)
            for person in people
            if isinstance(person, Member) and (entry := await entry_to_offer(reader, person))
        ]
    if not offers:
        return reply
    lines = [f"<@{user_id}>, are you {named(entry)}?" for user_id, entry in offers]
    lines.append("Say so, and you get that entry's rating and games.")
    if reply.embed:
        add_field(reply.embed, _TITLE, lines)
    else:
        reply = replace(reply, embed=embed(_TITLE, *lines))
    row = [
        button(f"I am {entry.name}", routes.I_AM.id(user_id, entry.id), ButtonStyle.primary)
        for user_id, entry in offers
    ]
    row.append(button("Not me", routes.NOT_ME.id(offers[0][0], offers[-1][0])))
    return replace(reply, rows=[*reply.rows, row])
