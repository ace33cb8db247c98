"""/club claims: members who say, or seem, to be somebody on the roster."""

from collections.abc import Sequence

from discord import ActionRow, ButtonStyle, SelectMenu

from bot.club.ledger.actions import Action
from bot.club.players import claims
from bot.club.players.claims import LikelyClaim
from bot.club.settings import ClubSettings
from bot.sites.finder import SITE_NAMES
from cogs.club.group import club, update_and_post
from cogs.common import routes
from cogs.common.organisers import changing, reading
from cogs.common.replies import (
    MOST_OPTIONS,
    Reply,
    button,
    embed,
    listed,
    multiple_choice,
    pager,
    plain,
)
from cogs.common.responding import all_chosen, browse, respond
from cogs.common.results import change_reply
from cogs.common.routes import Interaction

_ROOM = 3000


@club.command(name="claims")
async def show_claims(interaction: Interaction) -> None:
    """Approve members' claims to names on the roster"""
    await respond(interaction, _claims_reply(interaction, 0), private=True)


@routes.CLAIMS.handler
async def _turn_claims(interaction: Interaction, page: int) -> None:
    await browse(interaction, _claims_reply(interaction, page))


async def _claims_reply(interaction: Interaction, page: int) -> Reply:
    async with reading(interaction) as reader:
        waiting = (await claims.claims_to_settle(reader))[page * MOST_OPTIONS :]
    on_page = waiting[:MOST_OPTIONS]
    shown = embed(
        "Claims",
        listed((_line(each, reader.settings) for each in on_page), _ROOM) or "Nothing is waiting.",
        footer="Approving gives the member that entry's name, rating and games, or that site name. "
        "Anybody can choose any nickname, so check who it is.",
    )
    options = [
        (f"{each.member.name} is {_whom(each)}", "{}:{}".format(*each.key)) for each in on_page
    ]
    routine = sum(each.is_routine(reader.settings) for each in on_page)
    everyone = button(f"Approve all {routine}", routes.APPROVE_SHOWN.id(), ButtonStyle.success)
    rows = [
        multiple_choice("Approve these", routes.JUDGE_CLAIMS.id(True), options),
        multiple_choice("Reject these", routes.JUDGE_CLAIMS.id(False), options),
        [everyone] if routine else [],
        pager(routes.CLAIMS.id, page, len(waiting) > MOST_OPTIONS),
    ]
    return Reply(shown, rows)


def _line(claim: LikelyClaim, settings: ClubSettings) -> str:
    verb = "claims" if claim.is_claimed else "has the same name as the guest"
    why = ", by a link that is not proven" if claim.account else ""
    why = why if claim.is_claimed else ", and has made no claim"
    why += "".join(f" · {plain(tag)}" for tag in claim.private_tags(settings))
    why += " · ⚠ not in Approve all" * (not claim.is_routine(settings))
    return f"<@{claim.member.id}> {verb} **{plain(_whom(claim))}**{why}"


def _whom(claim: LikelyClaim) -> str:
    site, _, name = (claim.account or "").partition(":")
    return claim.guest.name if claim.guest else f"{name} on {SITE_NAMES[site]}"


@routes.JUDGE_CLAIMS.handler
async def _judge_chosen(interaction: Interaction, approves: bool) -> None:
    await _judge(interaction, all_chosen(interaction), approves)


@routes.APPROVE_SHOWN.handler
async def _approve_shown(interaction: Interaction) -> None:
    """The claims on the message itself, so that none which came in since is approved unseen."""
    assert interaction.message
    rows = (row for row in interaction.message.components if isinstance(row, ActionRow))
    first = next(each for row in rows for each in row.children if isinstance(each, SelectMenu))
    await _judge(interaction, [option.value for option in first.options], True, is_in_bulk=True)


async def _judge(
    interaction: Interaction, values: Sequence[str], approves: bool, is_in_bulk: bool = False
) -> None:
    written = (value.split(":", 1) for value in values)
    keys = [(int(user), int(whom) if whom.isdecimal() else whom) for user, whom in written]

    async def replies() -> tuple[Reply, Reply]:
        async with changing(interaction, Action.JUDGE_CLAIMS) as change:
            waiting = await claims.open_claims(change)
            meant = await claims.routine_among(change, keys) if is_in_bulk else keys
            judged = await (claims.approve if approves else claims.reject)(change, meant)
        verb = "is" if approves else "is not"
        lines = (f"<@{each.member.id}> {verb} {plain(_whom(each))}" for each in judged)
        said = listed(lines, _ROOM)
        done = Reply(embed("Claims rejected", said), private=True)
        if approves:
            others = (each.member.id for each in claims.lapsed(waiting, judged))
            notes = [f"The claim of <@{user_id}> to that name has lapsed." for user_id in others]
            done = change_reply(change, "Claims approved", said, listed(notes, 500))
        return await _claims_reply(interaction, 0), done

    await update_and_post(interaction, replies())
