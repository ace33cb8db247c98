"""/ladder challenge, and the buttons on a challenge."""

from dataclasses import replace

from discord import ButtonStyle, app_commands

from bot.errors import KibitzError
from bot.ladders import challenging
from bot.ladders.ladder import Ladder, LadderChallenge
from bot.tournaments.board_results import BoardResult
from cogs.common import routes
from cogs.common.events import pinging
from cogs.common.organisers import calling_organisers
from cogs.common.people import server_of
from cogs.common.replies import MOST_OPTIONS, Reply, button, menu, note, plain
from cogs.common.responding import chosen, responds, responds_privately, updates
from cogs.common.routes import Interaction
from cogs.ladder.group import (
    WhichLadder,
    ladder_group,
    ladder_of,
    on_the_ladder,
    suggest_climbers,
    suggest_ladders,
)
from cogs.ladder.noticeboard import LadderNoticeboard
from cogs.ladder.notices import challenge_reply


@ladder_group.command()
@app_commands.autocomplete(
    ladder=suggest_ladders, opponent=suggest_climbers, player=suggest_climbers
)
@responds_privately
async def challenge(
    interaction: Interaction,
    opponent: str | None = None,
    player: str | None = None,
    ladder: str | None = None,
) -> Reply:
    """Challenge somebody above you

    Args:
        opponent: Leave it out to see whom you can challenge
        player: For organisers: challenge for this player, such as a guest
        ladder: Which one, if several are running
    """
    if not opponent:
        if player:
            raise KibitzError("Give opponent: too.")
        return _whom(await ladder_of(interaction, ladder), interaction.user.id)
    return await _challenged(interaction, ladder, opponent, player)


@routes.LADDER_WHOM.handler
@responds_privately
async def _show_whom(interaction: Interaction, ladder_id: int) -> Reply:
    return _whom(await ladder_of(interaction, ladder_id), interaction.user.id)


def _whom(ladder: Ladder, user_id: int) -> Reply:
    own = ladder.own_entry(user_id)
    if not (free := challenging.may_be_challenged(ladder, own, MOST_OPTIONS + 1)):
        if ladder.places[own.id] == 1:
            raise KibitzError("You are at the top, so the challenges come to you.")
        raise KibitzError(
            "Everybody in your range has a challenge, is on a break, or met you lately. Try later."
        )
    options = [(f"{ladder.places[e.id]}. {e.name}", str(e.id)) for e in free[:MOST_OPTIONS][::-1]]
    more = " /ladder challenge opponent: reaches further up." * (len(free) > MOST_OPTIONS)
    row = menu("Whom do you challenge?", routes.LADDER_CHALLENGE.id(ladder.event.id), options)
    return note(f"You are in place {ladder.places[own.id]}.{more}", row)


@routes.LADDER_CHALLENGE.handler
@updates
async def _pick(interaction: Interaction, ladder_id: int) -> Reply:
    return await _challenged(interaction, ladder_id, int(chosen(interaction)), None)


async def _challenged(
    interaction: Interaction, which: WhichLadder, opponent: str | int, player: str | None
) -> Reply:
    async with on_the_ladder(interaction, which, as_organiser=bool(player)) as (change, ladder):
        own = ladder.called(player) if player else ladder.own_entry(interaction.user.id)
        other = (
            ladder.called(opponent)
            if isinstance(opponent, str)
            else ladder.event.by_id.get(opponent)
        )
        if other is None:
            raise KibitzError("That player has left the ladder.")
        await challenging.challenge(change, ladder, own, other)
    server_id = server_of(interaction)
    await interaction.client.cog(LadderNoticeboard).show(server_id, server_id)
    said = f"{plain(own.name)} challenges {plain(other.name)}, in <#{ladder.event.channel_id}>."
    return Reply(text=said, private=True)


async def _now(
    interaction: Interaction, ladder_id: int, board_id: int
) -> tuple[Ladder, LadderChallenge]:
    ladder = await ladder_of(interaction, ladder_id)
    return ladder, ladder.challenge_on(board_id)


@routes.LADDER_ACCEPT.handler
@responds
async def _accept(interaction: Interaction, ladder_id: int, board_id: int) -> Reply:
    async with on_the_ladder(interaction, ladder_id) as (change, ladder):
        await challenging.accept(change, ladder, board_id, interaction.user.id)
    ladder, found = await _now(interaction, ladder_id, board_id)
    accepted = challenge_reply(ladder, found, f"{plain(found.defender.name)} accepts")
    return pinging([found.challenger], "your challenge is on.", accepted)


@routes.LADDER_DECLINE.handler
@responds_privately
async def _decline(interaction: Interaction, ladder_id: int, board_id: int, is_sure: bool) -> Reply:
    async with on_the_ladder(interaction, ladder_id) as (change, ladder):
        found = challenging.unanswered(ladder, board_id, interaction.user.id, as_defender=True)
        if is_sure:
            await challenging.decline(change, ladder, board_id, interaction.user.id)
    if is_sure:
        return note(f"You have forfeited, and {found.challenger.name} takes your place.")
    sure = button(
        "Decline and forfeit",
        routes.LADDER_DECLINE.id(ladder_id, board_id, True),
        ButtonStyle.danger,
    )
    return note(f"If you decline, {found.challenger.name} takes your place.", [sure])


@routes.LADDER_WITHDRAW.handler
@responds_privately
async def _withdraw(interaction: Interaction, ladder_id: int, board_id: int) -> Reply:
    async with on_the_ladder(interaction, ladder_id) as (change, ladder):
        await challenging.withdraw(change, ladder, board_id, interaction.user.id)
    return note("Your challenge is withdrawn.")


@routes.LADDER_CLAIM.handler
@responds
async def _claim(interaction: Interaction, ladder_id: int, board_id: int) -> Reply:
    async with on_the_ladder(interaction, ladder_id) as (change, ladder):
        is_for_an_organiser = await challenging.claim(change, ladder, board_id, interaction.user.id)
    if is_for_an_organiser:
        return await _for_a_ruling(interaction, ladder_id, board_id, "claims a forfeit")
    return note("The forfeit is yours in 24 hours, unless your opponent disputes it.")


@routes.LADDER_DISPUTE.handler
@responds
async def _dispute(interaction: Interaction, ladder_id: int, board_id: int) -> Reply:
    async with on_the_ladder(interaction, ladder_id) as (change, ladder):
        await challenging.dispute(change, ladder, board_id, interaction.user.id)
    return await _for_a_ruling(interaction, ladder_id, board_id, "disputes a forfeit")


async def _for_a_ruling(
    interaction: Interaction, ladder_id: int, board_id: int, verb: str
) -> Reply:
    ladder, found = await _now(interaction, ladder_id, board_id)
    rulings = {
        BoardResult.BLACK_FORFEITS: f"{found.challenger.name} wins by forfeit",
        BoardResult.WHITE_FORFEITS: f"{found.defender.name} wins by forfeit",
        BoardResult.NONE: "Give them more time",
    }
    if found.board.marks:
        rulings[BoardResult(found.board.marks)] = "Let the forfeit stand"
    row = [
        button(
            label,
            routes.as_of(routes.LADDER_RULING.id(ladder_id, board_id, marks), ladder.event.as_of),
        )
        for marks, label in rulings.items()
    ]
    shown = challenge_reply(ladder, found, f"{plain(interaction.user.display_name)} {verb}")
    return await calling_organisers(
        interaction, replace(shown, rows=[row]), "a challenge needs your ruling."
    )
