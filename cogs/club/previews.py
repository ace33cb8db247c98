"""The preview of a sheet or an import, and the green button that commits it."""

import asyncio
from datetime import date
from typing import Any

import discord
from discord import ButtonStyle

from bot.club.bulk.batch import Batch, Entry
from bot.club.bulk.entering import NEW, Preview, enter, preview
from bot.club.dates import spelt_out
from bot.club.values import score_text
from bot.errors import KibitzError
from bot.text import counted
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
from cogs.club.group import change_card, changing, reading

# Together with the headings, these stay under the 6,000 characters of an embed.
_GAMES_ROOM, _SECTION_ROOM = 2000, 450


async def start_preview(
    interaction: Interaction, batch: Batch, sheet: tuple[int, str, str] | None = None
) -> Card:
    draft = {
        "batch": batch.to_json(),
        "choices": {},
        "sheet": sheet,
        "server": interaction.guild_id,
    }
    draft_id = await interaction.client.services.drafts.put(interaction.user.id, draft)
    return await _card(interaction, draft_id, draft, batch)


async def _load(interaction: Interaction, draft_id: str) -> tuple[dict[str, Any], Batch]:
    draft = await interaction.client.services.drafts.get(draft_id, interaction.user.id)
    if draft["server"] != interaction.guild_id:
        raise KibitzError("That preview belongs to another server.")
    return draft, await asyncio.to_thread(Batch.from_json, draft["batch"])


async def _card(
    interaction: Interaction, draft_id: str, draft: dict[str, Any], batch: Batch
) -> Card:
    async with reading(interaction) as book:
        plan = await preview(book, batch, draft["choices"])
    sections = await asyncio.to_thread(_sections, batch, plan)
    shown, complete = await asyncio.to_thread(_embed, batch, plan, sections)
    everything = "\n\n".join(f"{name}\n" + "\n".join(lines) for name, lines in sections.items())
    whole = Upload("preview.txt", everything.encode()[:8_000_000], "The whole preview")
    return Card(shown, _rows(draft_id, plan, bool(draft["sheet"])), None if complete else whole)


def _sections(batch: Batch, plan: Preview) -> dict[str, list[str]]:
    def line(entry: Entry) -> str:
        day = f" · {date.fromordinal(entry.day)}" if entry.day else ""
        return (
            f"{plan.shown(entry.first)} {score_text(entry.score)} {plan.shown(entry.second)}{day}"
        )

    doubts = [
        f"{doubt.name.text}: is that {' or '.join(p.name for p in doubt.candidates)}? "
        + ("Choose below." if doubt.blocks else "Unless you choose below, it is a new guest.")
        for doubt in plan.doubts
    ]
    twins = [f"{one} and {other} look alike, and are both new." for one, other in plan.lookalikes]
    sections = {
        "Fix these first": plan.problems,
        "Check these names": doubts + twins,
        "New guests": [name.text for name in plan.new.values() if not name.user_id],
        "Starting ratings": [f"{plan.shown(name)} {rating:g}" for name, rating in plan.ratings],
        "Settings": [f"{key}: {value}" for key, value in plan.settings.items()],
        "Already recorded, so left out": list(map(line, plan.repeats)),
        "Not rated": batch.skipped,
        "Assumed": batch.notes,
        "Games": [line(entry) for entry, _ in plan.games],
    }
    return {name: lines for name, lines in sections.items() if lines}


def _embed(
    batch: Batch, plan: Preview, sections: dict[str, list[str]]
) -> tuple[discord.Embed, bool]:
    """The embed, and whether everything fitted."""
    shown = embed(
        "Nothing new to record" if plan.is_empty else f"Preview: {_amount(plan)}",
        colour=AMBER if plan.is_blocked or plan.doubts else BLUE,
        footer="Nothing is recorded yet.",
    )
    if any(entry.day is None for entry, _ in plan.games):
        shown.set_footer(
            text=f"Played {spelt_out(date.fromordinal(batch.day))}. Nothing is recorded yet."
        )
    complete = True
    for name, lines in sections.items():
        escaped = list(map(plain, lines))
        text = listed(escaped, _GAMES_ROOM if name == "Games" else _SECTION_ROOM)
        complete &= text == "\n".join(escaped)
        if name == "Games":
            shown.description = text
        else:
            shown.add_field(name=f"{name} ({len(lines):,})", value=text, inline=False)
    return shown, complete


def _amount(plan: Preview) -> str:
    parts = ((plan.games, "game"), (plan.ratings, "starting rating"), (plan.settings, "setting"))
    return ", ".join(counted(len(items), noun) for items, noun in parts if items) or "nothing new"


def _rows(draft_id: str, plan: Preview, is_sheet: bool) -> list[Row]:
    options = []
    for doubt in plan.doubts:
        for player in doubt.candidates:
            kind = "member" if player.user_id else "guest"
            label = f"{doubt.name.text} is {player.name} ({kind}, player {player.id})"
            options.append((label, f"{player.id}:{doubt.key[:80]}"))
        if not doubt.blocks:
            options.append((f"{doubt.name.text} is a new guest", f"{NEW}:{doubt.key[:80]}"))
    actions = []
    if not (plan.is_blocked or plan.is_empty):
        actions.append(button("Record", routes.COMMIT.id(draft_id, False), ButtonStyle.success))
    if plan.repeats and not plan.is_blocked:
        actions.append(button("Record the repeats too", routes.COMMIT.id(draft_id, True)))
    actions += [button("Edit", routes.EDIT_SHEET.id(draft_id))] * is_sheet
    actions.append(button("Discard", routes.DISCARD.id(draft_id)))
    who = menu("Say who a name is", routes.IDENTIFY.id(draft_id), options[:MOST_OPTIONS])
    return [who if options else [], actions]


@routes.IDENTIFY.handler
async def _identify(interaction: Interaction, draft_id: str) -> None:
    async def card() -> Card:
        draft, batch = await _load(interaction, draft_id)
        player_id, _, key = chosen(interaction).partition(":")
        draft["choices"][key] = int(player_id)
        await interaction.client.services.drafts.rewrite(draft_id, draft)
        return await _card(interaction, draft_id, draft, batch)

    with one_at_a_time(draft_id):
        await update(interaction, card())


@routes.COMMIT.handler
async def _commit(interaction: Interaction, draft_id: str, count_repeats: bool) -> None:
    async def card() -> Card:
        draft, batch = await _load(interaction, draft_id)
        async with changing(interaction, "results" if draft["sheet"] else "import") as change:
            await interaction.client.services.drafts.use_up(draft_id, change.connection)
            plan = await enter(change, batch, draft["choices"], count_repeats)
        return change_card(change, f"Recorded: {_amount(plan)}")

    with one_at_a_time(draft_id):
        recorded = await in_time(interaction, card(), in_place=True)
        await edit(interaction, note("Recorded."))
        await send(interaction, recorded)


@routes.DISCARD.handler
async def _discard(interaction: Interaction, draft_id: str) -> None:
    async def card() -> Card:
        services = interaction.client.services
        async with services.database.write() as connection:
            await services.drafts.use_up(draft_id, connection)
        return note("Discarded. Nothing was recorded.")

    await update(interaction, card())
