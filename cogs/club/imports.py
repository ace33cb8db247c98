"""/club results, import and export, and the buttons of an import's preview."""

from dataclasses import replace
from functools import partial
from typing import Literal

import discord
from discord import app_commands

from bot.club.dates import AmbiguousDateError, Order, read_date
from bot.errors import KibitzError
from bot.imports.draft import OrganiserAnswer
from bot.imports.match.answers import QuestionKind, RatingsAre, RepeatAnswer
from bot.imports.read.files import NoTableError, TournamentReportError
from bot.imports.read.sheets.sheet import BOX
from bot.imports.service import FileOptions, Previewed
from cogs.club.group import club
from cogs.common import routes
from cogs.common.files import download, suggest_encodings
from cogs.common.handles import members_with_handles, with_link_claims
from cogs.common.import_previews import (
    GAMES_ROOM,
    date_order_buttons,
    left_out_reply,
    preview_reply,
    report_preview,
)
from cogs.common.match_cards import card_preview
from cogs.common.organisers import for_organisers, importing, organiser
from cogs.common.pages import pages_file, what_it_names
from cogs.common.people import server_of, settings_of, suggest_pools
from cogs.common.replies import Reply, Upload, button, form, listed, note, plain
from cogs.common.responding import (
    all_chosen,
    browses,
    edit,
    in_time,
    one_at_a_time,
    responds_privately,
    send,
    typed,
    update,
    updates,
)
from cogs.common.results import change_reply
from cogs.common.routes import Interaction


@club.command()
@app_commands.autocomplete(pool=for_organisers(suggest_pools))
async def results(
    interaction: Interaction, date: str | None = None, pool: str | None = None
) -> None:
    """Enter a club night's results: one game a line, with a preview

    Args:
        date: When they were played (today, or a date in the title, if left out)
        pool: The rating pool, if the club has several
    """
    await organiser(interaction)
    settings = await settings_of(interaction)
    day = read_date(date, settings.today, settings.date_order).toordinal() if date else 0
    await _open_sheet(interaction, day, settings.pool(pool) if pool else "", "")


@routes.EDIT_SHEET.handler
async def _edit_sheet(interaction: Interaction, draft_id: str) -> None:
    imports, by = await importing(interaction)
    await _open_sheet(interaction, *await imports.sheet(by, draft_id))


async def _open_sheet(interaction: Interaction, day: int, pool: str, text: str) -> None:
    box = form(
        "Results",
        routes.SHEET.id(day, pool),
        "One game a line",
        style=discord.TextStyle.paragraph,
        placeholder="Ann - Ben 1-0\nCleo ½-½ Dev\nEve bye",
        default=text or None,
        max_length=BOX,
    )
    await interaction.response.send_modal(box)


@routes.SHEET.handler
@browses
async def _sheet(interaction: Interaction, day: int, pool: str) -> Reply:
    imports, by = await importing(interaction)
    return preview_reply(await imports.preview_sheet(by, day, pool, typed(interaction)))


@club.command(name="import")
@app_commands.autocomplete(
    pool=for_organisers(suggest_pools), encoding=for_organisers(suggest_encodings)
)
@responds_privately
async def import_file(
    interaction: Interaction,
    file: discord.Attachment,
    dates: Literal["day-first", "month-first"] | None = None,
    date: str | None = None,
    pool: str | None = None,
    encoding: str | None = None,
) -> Reply:
    """Import past results or a roster from CSV, XLSX, PGN or a web page, with a preview

    Args:
        file: Results (White, Black, Result, Date) or a roster (Name, Rating)
        dates: How to read a date such as 03/04/2026
        date: The date for games that have none
        pool: The pool for games that name none, and the only one that ratings are for
        encoding: How a CSV or PGN file was saved, if its names come out wrong
    """
    imports, by = await importing(interaction)
    given = FileOptions(pool, Order(dates) if dates else None, date, encoding)
    fetch = partial(download, file)
    find = partial(members_with_handles, interaction)
    try:
        return preview_reply(await imports.preview_file(by, file.size, fetch, given, find))
    except TournamentReportError:
        return await report_preview(interaction, file, given)
    except NoTableError as error:
        return await _as_a_match_card(interaction, file, given, error)
    except AmbiguousDateError as error:
        return note(str(error), date_order_buttons("file"))


async def _as_a_match_card(
    interaction: Interaction, file: discord.Attachment, given: FileOptions, refusal: NoTableError
) -> Reply:
    cards, by = interaction.client.services.imports.cards, await organiser(interaction)
    try:
        card = await cards.read_file(by, file.size, partial(download, file), given.encoding)
    except KibitzError:
        raise refusal from None
    if not (all(card.teams) and any(line.number for line in card.lines)):
        raise refusal
    return card_preview(await cards.preview(server_of(interaction), by, card, 0, given))


@club.command()
@responds_privately
async def export(
    interaction: Interaction, format: Literal["xlsx", "csv", "html"] = "xlsx"
) -> Reply:
    """Download the club's ledger

    Args:
        format: xlsx has everything, to move a club; csv has the results; html is a public page
    """
    if format == "html":
        file = await pages_file(interaction)
        names = what_it_names((await settings_of(interaction)).page_has_full_names)
        return Reply(upload=file, text=f"Look at it before you publish it. {names}")
    imports, by = await importing(interaction)
    data = await imports.export(by, format)
    if len(data) > interaction.filesize_limit:
        advice = "Try format:xlsx." if format == "csv" else "Ask the bot's host for a backup."
        raise KibitzError(f"The export is too large for Discord. {advice}")
    today = (await interaction.client.services.ledger.settings(by.server)).today
    return Reply(upload=Upload(f"kibitz-{today}.{format}", data, "The club's ledger"))


async def _answer(interaction: Interaction, draft_id: str, answer: OrganiserAnswer) -> None:
    async def reply() -> Reply:
        imports, by = await importing(interaction)
        return preview_reply(await imports.answer(by, draft_id, answer))

    with one_at_a_time(draft_id):
        await update(interaction, reply())


def _picked(interaction: Interaction) -> dict[str, str]:
    """The answers picked in a menu, by question. Two answers to one question are none."""
    pairs = [value.partition(":") for value in all_chosen(interaction)]
    questions = [question for *_, question in pairs]
    return {question: answer for answer, _, question in pairs if questions.count(question) == 1}


@routes.IDENTIFY.handler
async def _identify(interaction: Interaction, draft_id: str) -> None:
    names = {name: int(player_id) for name, player_id in _picked(interaction).items()}
    await _answer(interaction, draft_id, OrganiserAnswer(names=names))


@routes.ALL_NAMES.handler
async def _all_names(interaction: Interaction, draft_id: str, as_proposed: bool) -> None:
    answer = OrganiserAnswer(accepts_proposals=as_proposed, rest_are_new=not as_proposed)
    await _answer(interaction, draft_id, answer)


@routes.VERDICTS.handler
async def _verdicts(interaction: Interaction, draft_id: str) -> None:
    await _answer(interaction, draft_id, OrganiserAnswer(games=_picked(interaction)))


@routes.ALL_GAMES.handler
async def _all_games(interaction: Interaction, draft_id: str, verdict: RepeatAnswer) -> None:
    await _answer(interaction, draft_id, OrganiserAnswer(all_games=verdict))


@routes.VOID_DROPPED.handler
async def _void_dropped(interaction: Interaction, draft_id: str) -> None:
    await _answer(interaction, draft_id, OrganiserAnswer(voids_dropped=True))


@routes.TAKE_RATINGS.handler
async def _take_ratings(interaction: Interaction, draft_id: str) -> None:
    await _answer(interaction, draft_id, OrganiserAnswer(takes_side_ratings=True))


@routes.RATINGS_ARE.handler
async def _ratings_are(interaction: Interaction, draft_id: str, are: RatingsAre) -> None:
    await _answer(interaction, draft_id, OrganiserAnswer(ratings=are))


@routes.CHOOSE.handler
async def _choose(interaction: Interaction, draft_id: str, topic: QuestionKind) -> None:
    await _answer(interaction, draft_id, OrganiserAnswer(topic=topic, chosen=_picked(interaction)))


@routes.CHOOSE_FOR_ALL.handler
async def _choose_for_all(
    interaction: Interaction, draft_id: str, topic: QuestionKind, answer: str
) -> None:
    await _answer(interaction, draft_id, OrganiserAnswer(topic=topic, for_all=answer))


@routes.COMMIT.handler
async def _commit(interaction: Interaction, draft_id: str, count_repeats: bool) -> None:
    async def replies() -> tuple[Reply, Reply | None]:
        imports, by = await importing(interaction)
        entered = await imports.record_or_ask(by, draft_id, count_repeats)
        if isinstance(entered, Previewed):
            return preview_reply(entered), None
        games = listed(map(plain, entered.games.first_lines), GAMES_ROOM, entered.games.length)
        own = note("Recorded.")
        public = change_reply(entered.change, f"Recorded: {entered.amount}", games)
        if entered.left_out_id:
            own = left_out_reply(entered.left_out, own.text)
            again = button("Rows left out", routes.LEFT_OUT.id(entered.left_out_id))
            public = replace(public, rows=[*public.rows, [again]])
        return await with_link_claims(interaction, own), public

    with one_at_a_time(draft_id):
        in_its_place, recorded = await in_time(interaction, replies(), in_place=True)
        await edit(interaction, in_its_place)
        if recorded:
            await send(interaction, recorded)


@routes.LEFT_OUT.handler
@responds_privately
async def _left_out(interaction: Interaction, draft_id: str) -> Reply:
    imports, by = await importing(interaction)
    return left_out_reply(await imports.left_out(by, draft_id))


@routes.DISCARD.handler
@updates
async def _discard(interaction: Interaction, draft_id: str) -> Reply:
    await interaction.client.services.imports.files.discard(interaction.user.id, draft_id)
    return note("Discarded. Nothing was recorded.")
