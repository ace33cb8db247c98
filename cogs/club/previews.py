"""The preview of a sheet or an import, and the green button that commits it."""

import discord
from discord import ButtonStyle

from bot.club.bulk.entering import NEW
from bot.club.bulk.summary import GAMES, Summary
from bot.club.bulk.transfers import Previewed
from bot.club.dates import spelt_out
from cogs import _routes as routes
from cogs._cards import (
    AMBER,
    BLUE,
    MOST_OPTIONS,
    Card,
    Row,
    Upload,
    button,
    embed,
    listed,
    menu,
    note,
    plain,
)
from cogs._replies import chosen, edit, in_time, one_at_a_time, send, update
from cogs._routes import Interaction
from cogs.club.group import change_card, transferring

# Together with the headings, these stay under the 6,000 characters of an embed.
_GAMES_ROOM, _SECTION_ROOM = 2000, 450


def preview_card(previewed: Previewed) -> Card:
    summary = previewed.summary
    shown, complete = _embed(summary)
    whole = None if complete else Upload("preview.txt", summary.whole, "The whole preview")
    return Card(shown, _rows(previewed.draft_id, summary), whole)


def _embed(summary: Summary) -> tuple[discord.Embed, bool]:
    """The embed, and whether everything fitted."""
    played = f"Played {spelt_out(summary.played_on)}. " if summary.played_on else ""
    shown = embed(
        "Nothing new to record" if summary.is_empty else f"Preview: {summary.amount}",
        colour=AMBER if summary.is_blocked or summary.doubts else BLUE,
        footer=f"{played}Nothing is recorded yet.",
    )
    complete = True
    for name, section in summary.sections.items():
        escaped = list(map(plain, section.first_lines))
        text = listed(escaped, _GAMES_ROOM if name == GAMES else _SECTION_ROOM, section.length)
        complete &= text == "\n".join(escaped)
        if name == GAMES:
            shown.description = text
        else:
            shown.add_field(name=f"{name} ({section.length:,})", value=text, inline=False)
    return shown, complete


def _rows(draft_id: str, summary: Summary) -> list[Row]:
    options = []
    for doubt in summary.doubts:
        for player in doubt.candidates:
            kind = "member" if player.user_id else "guest"
            label = f"{doubt.name.text} is {player.name} ({kind}, player {player.id})"
            options.append((label, f"{player.id}:{doubt.key[:80]}"))
        if not doubt.blocks:
            options.append((f"{doubt.name.text} is a new guest", f"{NEW}:{doubt.key[:80]}"))
    actions = []
    if not (summary.is_blocked or summary.is_empty):
        actions.append(button("Record", routes.COMMIT.id(draft_id, False), ButtonStyle.success))
    if summary.has_repeats and not summary.is_blocked:
        actions.append(button("Record the repeats too", routes.COMMIT.id(draft_id, True)))
    actions += [button("Edit", routes.EDIT_SHEET.id(draft_id))] * summary.is_sheet
    actions.append(button("Discard", routes.DISCARD.id(draft_id)))
    who = menu("Say who a name is", routes.IDENTIFY.id(draft_id), options[:MOST_OPTIONS])
    return [who if options else [], actions]


@routes.IDENTIFY.handler
async def _identify(interaction: Interaction, draft_id: str) -> None:
    async def card() -> Card:
        player_id, _, name = chosen(interaction).partition(":")
        transfers, by = await transferring(interaction)
        return preview_card(await transfers.identify(by, draft_id, name, int(player_id)))

    with one_at_a_time(draft_id):
        await update(interaction, card())


@routes.COMMIT.handler
async def _commit(interaction: Interaction, draft_id: str, count_repeats: bool) -> None:
    async def card() -> Card:
        transfers, by = await transferring(interaction)
        change, amount = await transfers.record(by, draft_id, count_repeats)
        return change_card(change, f"Recorded: {amount}")

    with one_at_a_time(draft_id):
        recorded = await in_time(interaction, card(), in_place=True)
        await edit(interaction, note("Recorded."))
        await send(interaction, recorded)


@routes.DISCARD.handler
async def _discard(interaction: Interaction, draft_id: str) -> None:
    async def card() -> Card:
        await interaction.client.services.drafts.discard(draft_id)
        return note("Discarded. Nothing was recorded.")

    await update(interaction, card())
