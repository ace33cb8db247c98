"""/ladder show, join, break and leave."""

from dataclasses import replace

from discord import ButtonStyle, app_commands
from discord.app_commands import Range

from bot.errors import KibitzError
from bot.ladders import challenging, members
from bot.ladders.ladder import Ladder
from bot.text import counted
from cogs.common import routes
from cogs.common.claim_offers import with_offers
from cogs.common.people import member
from cogs.common.replies import AMBER, Reply, button, embed, note, plain
from cogs.common.responding import browses, respond, responds, responds_privately, updates
from cogs.common.results import change_reply
from cogs.common.routes import Interaction
from cogs.ladder.group import (
    WhichLadder,
    ladder_group,
    ladder_of,
    on_the_ladder,
    suggest_climbers,
    suggest_ladders,
)
from cogs.ladder.notices import challenge_reply, table_reply


@ladder_group.command()
@app_commands.autocomplete(ladder=suggest_ladders)
@responds_privately
async def show(interaction: Interaction, ladder: str | None = None) -> Reply:
    """See the ladder, and your open challenge

    Args:
        ladder: Which one, if several are running
    """
    found = await ladder_of(interaction, ladder)
    reply, own = (
        table_reply(found, 0, interaction.user.id),
        found.event.entry_of(interaction.user.id),
    )
    if not (own and (challenge := found.busy.get(own.id))):
        return reply
    card = challenge_reply(found, challenge)
    return replace(reply, rows=[*card.rows, reply.rows[-1]], sections=[Reply(card.embed)])


@routes.LADDER.handler
@browses
async def _page(interaction: Interaction, ladder_id: int, page: int) -> Reply:
    return table_reply(await ladder_of(interaction, ladder_id), page, interaction.user.id)


@ladder_group.command()
@app_commands.autocomplete(ladder=suggest_ladders)
async def join(interaction: Interaction, ladder: str | None = None) -> None:
    """Join the ladder, at the bottom

    Args:
        ladder: Which one, if several are running
    """
    await respond(interaction, _joined(interaction, ladder), private=True)


@routes.LADDER_JOIN.handler
async def _join(interaction: Interaction, ladder_id: int) -> None:
    await respond(interaction, _joined(interaction, ladder_id), private=True)


async def _joined(interaction: Interaction, which: WhichLadder) -> Reply:
    who = member(interaction.user)
    async with on_the_ladder(interaction, which) as (change, ladder):
        if (own := ladder.event.entry_of(who.id)) and own.id in ladder.places:
            raise KibitzError(
                f"You are on {ladder.event.name} already, in place {ladder.places[own.id]}."
            )
        await members.join(change, ladder, [who])
    ladder = await ladder_of(interaction, ladder.event.id)
    own = ladder.own_entry(who.id)
    words = f"You are on {ladder.event.name}, in place {ladder.places[own.id]}."
    if ladder.rules.has_challenges and challenging.has_a_free_choice(ladder, own):
        words += " Your first challenge may go to anybody above you."
    return await with_offers(interaction, note(words), [who])


@ladder_group.command(name="break")
@app_commands.autocomplete(ladder=suggest_ladders, player=suggest_climbers)
@responds_privately
async def take_a_break(
    interaction: Interaction,
    days: Range[int, 0, 365],
    player: str | None = None,
    ladder: str | None = None,
) -> Reply:
    """Take a break: nobody can challenge you meanwhile

    Args:
        days: How long. 0 ends your break
        player: For organisers: give it to this player
        ladder: Which one, if several are running
    """
    async with on_the_ladder(interaction, ladder, as_organiser=bool(player)) as (change, found):
        own = found.called(player) if player else found.own_entry(interaction.user.id)
        await members.take_a_break(change, found, own, days)
    return note(
        f"{own.name} is on a break for {counted(days, 'day')}." if days else f"{own.name} is back."
    )


@ladder_group.command()
@app_commands.autocomplete(ladder=suggest_ladders, player=suggest_climbers)
@responds
async def leave(
    interaction: Interaction, player: str | None = None, ladder: str | None = None
) -> Reply:
    """Leave the ladder, and give up your place

    Args:
        player: For organisers: take this player off, in place of yourself
        ladder: Which one, if several are running
    """
    if not player:
        return _are_you_sure(await ladder_of(interaction, ladder), interaction.user.id)
    async with on_the_ladder(interaction, ladder, as_organiser=True) as (change, found):
        await members.leave(change, found, own := found.called(player))
    return change_reply(
        change, f"{plain(own.name)} has left {plain(found.event.name)}", with_ratings=False
    )


def _are_you_sure(ladder: Ladder, user_id: int) -> Reply:
    ladder.require_running()
    own = ladder.own_entry(user_id)
    shown = embed(
        f"Leave {plain(ladder.event.name)}?",
        f"You give up place {ladder.places[own.id]}, and forfeit any open challenge. If you come "
        "back, you start at the bottom.",
        colour=AMBER,
    )
    sure = button("Leave", routes.LADDER_LEAVE.id(ladder.event.id), ButtonStyle.danger)
    return Reply(shown, [[sure, button("Stay", routes.NEVER_MIND.id())]], private=True)


@routes.LADDER_LEAVE.handler
@updates
async def _leave(interaction: Interaction, ladder_id: int) -> Reply:
    async with on_the_ladder(interaction, ladder_id) as (change, ladder):
        await members.leave(change, ladder, ladder.own_entry(interaction.user.id))
    return note(f"You have left {ladder.event.name}.")
