"""/follow, and its choices."""

from discord import ButtonStyle, app_commands
from discord.ext import commands

from bot.app import anywhere
from bot.following.followers import FollowedAccount, Followers, Status
from bot.games.speeds import Speed
from bot.sites.finder import SITE_NAMES
from bot.text import counted
from cogs.common import routes
from cogs.common.proofs import proof_buttons
from cogs.common.replies import (
    Reply,
    add_field,
    button,
    embed,
    multiple_choice,
    note,
    plain,
    relative,
)
from cogs.common.responding import all_chosen, browses, responds_privately
from cogs.common.routes import Interaction


class Following(commands.Cog):
    @app_commands.command()
    @anywhere
    @responds_privately
    async def follow(self, interaction: Interaction) -> Reply:
        """Have your new online games reviewed quietly, or change or stop that"""
        await _followers(interaction).follow(interaction.user.id)
        return await _reply(interaction)


def _followers(interaction: Interaction) -> Followers:
    return interaction.client.services.following.followers


@routes.FOLLOW.handler
@browses
async def _follow(interaction: Interaction) -> Reply:
    await _followers(interaction).follow(interaction.user.id)
    return await _reply(interaction)


@routes.FOLLOW_STATUS.handler
@browses
async def _refresh(interaction: Interaction) -> Reply:
    await _followers(interaction).nudge(interaction.user.id)
    return await _reply(interaction)


@routes.FOLLOW_SPEEDS.handler
@browses
async def _speeds(interaction: Interaction) -> Reply:
    speeds = list(map(Speed, all_chosen(interaction)))
    await _followers(interaction).choose_speeds(interaction.user.id, speeds)
    return await _reply(interaction)


@routes.FOLLOW_DM.handler
@browses
async def _daily(interaction: Interaction, is_wanted: bool) -> Reply:
    await _followers(interaction).set_daily_message(interaction.user.id, is_wanted)
    return await _reply(interaction)


@routes.UNFOLLOW.handler
@browses
async def _stop(interaction: Interaction) -> Reply:
    await _followers(interaction).stop(interaction.user.id)
    said = "Stopped. Your /progress and /train stay as they are; /privacy erases them."
    return note(said, [button("Follow again", routes.FOLLOW.id())])


async def _reply(interaction: Interaction) -> Reply:
    member = interaction.user.id
    status = await _followers(interaction).status(member)
    proven = await interaction.client.services.accounts.proven(member)
    shown = embed("Following your games", *_summary(status))
    for account in status.accounts:
        is_proven = f"{account.site}:{account.name}" in proven
        title = f"{SITE_NAMES[account.site]}: {plain(account.name)}"
        add_field(shown, title + (" ✓ proven" if is_proven else ""), [_state(account)])
    add_field(shown, "Time controls", [", ".join(status.speeds).capitalize()], inline=True)
    add_field(shown, "Daily DM", [_daily_state(status)], inline=True)
    proofs = proof_buttons({account.site: account.name for account in status.accounts}, proven)
    if proofs:
        shown.set_footer(text="Prove an account so that a club can praise your games by name.")
    speeds = [(speed.title(), speed.value) for speed in Speed]
    daily = "Stop the daily DM" if status.wants_dm else "Send me a daily DM"
    rows = [
        [
            button("My progress", routes.PROGRESS.id(member), ButtonStyle.primary),
            button("Train", routes.TRAIN.id("")),
            button("Refresh", routes.FOLLOW_STATUS.id()),
        ],
        multiple_choice("Time controls", routes.FOLLOW_SPEEDS.id(), speeds, status.speeds),
        proofs,
        [
            button(daily, routes.FOLLOW_DM.id(not status.wants_dm)),
            button("Stop following", routes.UNFOLLOW.id(), ButtonStyle.danger),
        ],
    ]
    return Reply(shown, rows)


def _summary(status: Status) -> list[str]:
    if not status.has_a_place:
        return ["Paused: this bot's host now follows fewer members, or none. You keep your turn."]
    lines = ["Each finished game is reviewed quietly, for your /progress and /train."]
    if status.reviewed or status.waiting:
        lines.append(f"**{counted(status.reviewed, 'game')}** reviewed, {status.waiting} waiting.")
    return lines


def _state(account: FollowedAccount) -> str:
    if account.problem:
        return f"⚠ {plain(account.problem)}"
    if account.asked_at is None:
        return "Fetching your last 30 games. They take a few minutes to review."
    return f"Last looked {relative(account.asked_at)}."


def _daily_state(status: Status) -> str:
    if status.dm_refused:
        return "Off: your DMs were closed to me."
    return "On, when there is news" if status.wants_dm else "Off"
