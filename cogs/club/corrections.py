"""/club edit, void, undo and history."""

from datetime import UTC
from functools import partial
from typing import Literal

from discord import ButtonStyle, app_commands
from discord.utils import format_dt

from bot.club.dates import read_date, spelt_out
from bot.club.ledger import history
from bot.club.ledger.actions import Action
from bot.club.ledger.undo import MOST_LISTED, CorrectedSinceError, LaterGames, undo
from bot.club.results import corrections
from bot.club.values import name_key
from bot.games.game import WHITE_SCORES
from bot.text import counted, one_line
from cogs.club.group import club, person_called
from cogs.common import routes
from cogs.common.organisers import changing, for_organisers, reading
from cogs.common.people import club_of, manages_server, suggest_players, suggest_pools
from cogs.common.replies import (
    AMBER,
    MOST_OPTIONS,
    Reply,
    add_field,
    button,
    embed,
    listed,
    pager,
    plain,
)
from cogs.common.responding import respond, responds, update
from cogs.common.results import change_reply, result_line
from cogs.common.routes import Interaction

_PAGE, _SEARCHED = 8, 500


async def _suggest_results(interaction: Interaction, text: str) -> list[app_commands.Choice[int]]:
    async with club_of(interaction) as reader:
        latest = await reader.results(limit=_SEARCHED)
    labels = {r.id: f"{r.label}, {spelt_out(r.played_on)}, {r.state}" for r in latest}
    words = name_key(text).split()
    return [
        app_commands.Choice(name=one_line(label, 100), value=result_id)
        for result_id, label in labels.items()
        if all(word in label.casefold() for word in words)
    ][:MOST_OPTIONS]


@club.command()
@app_commands.autocomplete(id=for_organisers(_suggest_results))
@app_commands.autocomplete(
    first=for_organisers(suggest_players),
    second=for_organisers(suggest_players),
    pool=for_organisers(suggest_pools),
)
@responds
async def edit(
    interaction: Interaction,
    id: int,
    result: Literal["1-0", "1/2-1/2", "0-1"] | None = None,
    first: str | None = None,
    second: str | None = None,
    date: str | None = None,
    pool: str | None = None,
) -> Reply:
    """Correct a past result. Later games are replayed

    Args:
        id: The result's number; type a name to search
        result: The right score, first-named player first
        first: The right first-named player
        second: The right second-named player
        date: The right date
        pool: The right pool
    """
    one, other = [await person_called(interaction, n) if n else None for n in (first, second)]
    async with changing(interaction, Action.EDIT) as change:
        before, settings = await change.result(id), change.settings
        await corrections.edit_result(
            change,
            id,
            first=one,
            second=other,
            score=WHITE_SCORES[result] if result else None,
            played_on=read_date(date, settings.today, settings.date_order) if date else None,
            pool=pool,
        )
        after = await change.result(id)
    lines = [f"Was {result_line(before)}", f"Now {result_line(after)}"]
    if after.has_a_guest and before.played_on != after.played_on:
        lines.append("Its date has changed. A guest's dates are in /club history.")
    return change_reply(change, "Corrected", *lines)


@club.command()
@app_commands.autocomplete(id=for_organisers(_suggest_results))
@responds
async def void(interaction: Interaction, id: int) -> Reply:
    """Stop a result from counting. Later games are replayed

    Args:
        id: The result's number; type a name to search
    """
    async with changing(interaction, Action.VOID) as change:
        await corrections.void_result(change, id)
        voided = await change.result(id)
    return change_reply(change, "Voided", result_line(voided))


@club.command(name="undo")
async def undo_change(interaction: Interaction, change: app_commands.Range[int, 1]) -> None:
    """Undo a change

    Args:
        change: Its number in /club history
    """
    await respond(interaction, _undone(interaction, change))


@routes.UNDO.handler
async def _undo(interaction: Interaction, change_id: int) -> None:
    await respond(interaction, _undone(interaction, change_id))


@routes.UNDO_ANYWAY.handler
async def _undo_anyway(interaction: Interaction, change_id: int) -> None:
    await respond(interaction, _undone(interaction, change_id, routes.drawn_at(interaction)))


async def _undone(interaction: Interaction, change_id: int, asked_at: int = 0) -> Reply:
    try:
        async with changing(interaction, Action.UNDO) as change:
            undone = await undo(change, change_id, manages_server(interaction), asked_at)
    except CorrectedSinceError as error:
        return _corrected_since(change_id, error)
    said = f"Change {change_id}: {undone.action} ({counted(undone.edits, 'entry', 'entries')})"
    lines = [said, *map(later_games_line, undone.later_games)]
    return change_reply(change, "Undone", *map(plain, lines))


def later_games_line(games: LaterGames) -> str:
    ids = ", ".join(f"#{each}" for each in games.result_ids[:MOST_LISTED])
    more = " and more" if len(games.result_ids) > MOST_LISTED else ""
    return (
        f"Recorded since, and still with {games.kept_by}: {ids}{more}. Move any that the guest "
        f"{games.guest} played with /club edit."
    )


def _corrected_since(change_id: int, error: CorrectedSinceError) -> Reply:
    shown = embed(
        f"Undo change {change_id}?",
        f"{error} Undoing takes them out too:",
        listed((result_line(result, may_date_guests=True) for result in error.games), 3000),
        colour=AMBER,
        footer="Nothing is undone yet.",
    )
    anyway = routes.as_of(routes.UNDO_ANYWAY.id(change_id), error.as_of)
    row = [
        button("Undo all of it", anyway, ButtonStyle.danger),
        button("Cancel", routes.NEVER_MIND.id()),
    ]
    return Reply(shown, [row], private=True)


@club.command(name="history")
@app_commands.autocomplete(id=for_organisers(_suggest_results))
async def show_history(interaction: Interaction, id: int | None = None) -> None:
    """See who changed what, and when

    Args:
        id: Only this result's history
    """
    await respond(interaction, _history_reply(interaction, id or 0, 0), private=True)


@routes.HISTORY.handler
async def _turn_history(interaction: Interaction, result_id: int, page: int) -> None:
    await update(interaction, _history_reply(interaction, result_id, page))


async def _history_reply(interaction: Interaction, result_id: int, page: int) -> Reply:
    async with reading(interaction) as reader:
        changes = await history.history(reader, result_id, _PAGE + 1, page * _PAGE)
    shown = embed(
        f"History of result #{result_id}" if result_id else "History",
        None if changes else "Nothing yet.",
        footer="/club undo takes a change's number.",
    )
    for past in changes[:_PAGE]:
        who = f" by <@{past.actor_id}>" if past.actor_id else ""
        undone = f" (undone by change {past.undone_by})" if past.undone_by else ""
        details = [plain(one_line(detail, 140)) for detail in past.details]
        lines = [format_dt(past.at.replace(tzinfo=UTC), "f") + who, *details]
        add_field(shown, f"Change {past.id}: {past.action}{undone}", lines)
    return Reply(shown, [pager(partial(routes.HISTORY.id, result_id), page, len(changes) > _PAGE)])
