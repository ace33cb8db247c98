"""What lies one press deeper than a walk: jumping, flipping, Lichess, sides and sharing."""

from dataclasses import replace

import chess
from discord import ButtonStyle

from bot.community.review_access import Access
from bot.games.on_lichess import on_lichess
from bot.review import insights
from bot.scoring.labels import Scheme
from cogs.common import routes
from cogs.common.replies import MOST_OPTIONS, Component, Reply, Row, button, embed, link, menu, note
from cogs.common.responding import browses, chosen, edit_rows, in_time, responds_privately
from cogs.common.review_access import Visit
from cogs.common.routes import Interaction
from cogs.review.walk import STORY, Walk, open_walk, step

_LONGEST_LINK = 512  # in a button


@routes.WALK_MORE.handler
async def _more(
    interaction: Interaction, review_id: str, scheme: Scheme, ply: int, side: bool
) -> None:
    async def rows() -> list[Row]:
        walk = await open_walk(interaction, review_id, scheme, side)
        has_moments = bool(insights.key_moments(walk.review))
        address = on_lichess(walk.review.game, ply, side)
        looking = [
            button("Back", walk.to(ply), ButtonStyle.primary),
            button("Go to…", routes.GO_TO.id(*walk.at(ply)), enabled=has_moments),
            button("Flip board", replace(walk, side=not side).to(ply)),
            link("Lichess", address)
            if len(address) <= _LONGEST_LINK
            else button("Lichess", routes.LICHESS.id(review_id, ply, side)),
        ]
        return [looking, await _theirs_to_do(interaction, walk, ply)]

    await edit_rows(interaction, await in_time(interaction, rows(), in_place=True))


async def _theirs_to_do(interaction: Interaction, walk: Walk, ply: int) -> list[Component]:
    services, member = interaction.client.services, interaction.user.id
    review_id, scheme = walk.review_id, walk.review.scheme
    is_free, may_share, may_assign = True, False, False
    if (server_id := interaction.guild_id) and interaction.is_guild_integration():
        may_assign = bool(await services.community.coaching.students_of(server_id, member))
        is_free = not may_assign or await Visit.of(interaction).access_to(review_id) is Access.FULL
        may_share = is_free and (await services.ledger.settings(server_id)).sharing
    row = list[Component]()
    if walk.own is None and is_free:
        for colour in chess.COLORS:
            label = f"I was {chess.COLOR_NAMES[colour].title()}"
            row.append(button(label, routes.I_PLAYED.id(review_id, scheme, colour)))
    elif walk.own is not None and ply != STORY:
        row.append(button("My story", walk.to(STORY)))
    if await services.review.reviewer.store.claimed_side(review_id, member) is not None:
        row.append(button("That was not me", routes.NOT_MY_SIDE.id(review_id, scheme)))
    if ply != STORY and walk.review.moves[ply - 1].mark:
        row += [button("Share", routes.SHARE.id(review_id, scheme, ply, False))] * may_share
        row += [button("Assign", routes.ASSIGN_MOMENT.id(review_id, scheme, ply))] * may_assign
    return row


@routes.GO_TO.handler
async def _go_to(
    interaction: Interaction, review_id: str, scheme: Scheme, ply: int, side: bool
) -> None:
    walk = await in_time(
        interaction, open_walk(interaction, review_id, scheme, side), in_place=True
    )
    nearest = sorted(insights.key_moments(walk.review), key=lambda m: abs(m.ply - ply))
    moments = sorted(nearest[:MOST_OPTIONS], key=lambda m: (not m.reasons, m.ply))
    options = [(f"{m.written} {m.mark}", str(m.ply)) for m in moments]
    jump = routes.JUMP.id(review_id, scheme, side)
    rows = [menu("Go to a key moment", jump, options)] if options else []
    await edit_rows(interaction, [*rows, [button("Back", walk.to(ply))]])


@routes.JUMP.handler
@browses
async def _jump(interaction: Interaction, review_id: str, scheme: Scheme, side: bool) -> Reply:
    return await step(interaction, review_id, scheme, int(chosen(interaction)), side)


@routes.LICHESS.handler
@responds_privately
async def _long_link(interaction: Interaction, review_id: str, ply: int, side: bool) -> Reply:
    game = (await interaction.client.services.review.reviewer.stored(review_id)).game
    return Reply(embed("Lichess", f"[Open the game there]({on_lichess(game, ply, side)})"))


async def _store_claim(interaction: Interaction, review_id: str, white: bool) -> str:
    """Returns what to tell them."""
    reviewer = interaction.client.services.review.reviewer
    game = (await reviewer.stored(review_id)).game
    await reviewer.store.claim(review_id, interaction.user.id, white)
    noted = f"Noted: you were {chess.COLOR_NAMES[white].title()}."
    if game.is_against_a_bot:
        return f"{noted} A game against a bot gives cards for /train, and stays out of /progress."
    return f"{noted} It is in your /progress."


@routes.CLAIM.handler
@responds_privately
async def _claim(interaction: Interaction, review_id: str, white: bool) -> Reply:
    return note(await _store_claim(interaction, review_id, white))


@routes.I_PLAYED.handler
@browses
async def _played(interaction: Interaction, review_id: str, scheme: Scheme, white: bool) -> Reply:
    noted = await _store_claim(interaction, review_id, white)
    return replace(await step(interaction, review_id, scheme, STORY, white), text=noted)


@routes.NOT_MY_SIDE.handler
@browses
async def _disown(interaction: Interaction, review_id: str, scheme: Scheme) -> Reply:
    await interaction.client.services.training.record.disown(interaction.user.id, review_id)
    start = await step(interaction, review_id, scheme, STORY, chess.WHITE)
    return replace(start, text="Taken back.")
