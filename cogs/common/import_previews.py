"""The preview of a sheet or an import, with its questions and its green button."""

from collections.abc import Sequence
from functools import partial

import discord
from discord import ButtonStyle

from bot.club.dates import Order, spelt_out
from bot.imports.batch import place_key
from bot.imports.match.answers import FileQuestion, RatingsAre, RepeatAnswer
from bot.imports.match.players import NEW
from bot.imports.preview import PreviewSection, PreviewText
from bot.imports.service import FileOptions, Previewed
from bot.text import counted
from cogs.common import routes
from cogs.common.files import download
from cogs.common.handles import members_with_handles
from cogs.common.organisers import importing
from cogs.common.replies import (
    AMBER,
    BLUE,
    Reply,
    Row,
    Upload,
    button,
    embed,
    listed,
    menufuls,
    multiple_choice,
    plain,
)
from cogs.common.routes import Interaction

# With the title and the headings, this stays under the 6,000 characters of an embed.
_ROOM, GAMES_ROOM, _FIELD_ROOM = 5000, 2500, 1024
_MOST_ROWS = _MOST_BUTTONS = 5


def preview_reply(previewed: Previewed) -> Reply:
    summary = previewed.summary
    shown, complete = _embed(summary)
    whole = None if complete else Upload("preview.txt", summary.whole, "The whole preview")
    return Reply(shown, _rows(previewed.draft_id, summary), whole)


def left_out_reply(rows: Sequence[str], text: str = "") -> Reply:
    shown = embed(
        f"Left out: {counted(len(rows), 'row')}",
        listed(map(plain, rows), GAMES_ROOM),
        colour=AMBER,
        footer="Mend these and send it all again: only what is missing is added.",
    )
    whole = Upload("left-out.txt", "\n".join(rows).encode(), "Every row that was left out")
    return Reply(shown, upload=whole, text=text, private=True)


async def report_preview(
    interaction: Interaction,
    file: discord.Attachment,
    given: FileOptions,
    is_rated: bool | None = None,
) -> Reply:
    """Of a TRF file, whichever command it came with."""
    _, by = await importing(interaction)
    importer = interaction.client.services.imports.events
    fetch, find = partial(download, file), partial(members_with_handles, interaction)
    previewed = await importer.preview_file(
        by, file.filename, file.size, fetch, given, is_rated, interaction.channel_id, find
    )
    return preview_reply(previewed)


def _embed(summary: PreviewText) -> tuple[discord.Embed, bool]:
    """The embed, and whether everything fitted."""
    played = f"Played {spelt_out(summary.played_on)}. " if summary.played_on else ""
    shown = embed(
        "Nothing new to record" if summary.is_empty else f"Preview: {summary.amount}",
        colour=AMBER if summary.is_blocked else BLUE,
        footer=f"{played}Nothing is recorded yet.",
    )
    sections = [s._replace(first_lines=list(map(plain, s.first_lines))) for s in summary.sections]
    complete = True
    for (heading, lines, length, leads), room in zip(sections, _rooms(sections), strict=True):
        text = listed(lines, room, length)
        complete &= text == "\n".join(lines)
        if leads:
            shown.description = text
        else:
            shown.add_field(name=f"{heading} ({length:,})", value=text, inline=False)
    return shown, complete


def _rooms(sections: Sequence[PreviewSection]) -> list[int]:
    """Short sections get what they need, and long ones share the rest."""
    rooms = [
        min(len("\n".join(each.first_lines)) + 30, GAMES_ROOM if each.leads else _FIELD_ROOM)
        for each in sections
    ]
    left = _ROOM
    for served, index in enumerate(sorted(range(len(rooms)), key=rooms.__getitem__)):
        rooms[index] = min(rooms[index], left // (len(rooms) - served))
        left -= rooms[index]
    return rooms


def _rows(draft_id: str, summary: PreviewText) -> list[Row]:
    """One kind of question at a time, since who is who decides which game is which."""
    rows: list[Row] = []
    if summary.needs_date_order:
        rows = [date_order_buttons(draft_id)] if summary.is_sheet else []
    elif summary.questions:
        rows = _set_answers(draft_id, summary.questions, menus=1)
    elif summary.doubts:
        rows = _name_questions(draft_id, summary)
    elif summary.clashes:
        rows = _game_questions(draft_id, summary)
    elif summary.may_place_ratings:
        rows = [_rating_answers(draft_id, summary.must_place_ratings)]
    if summary.offered_ratings and not summary.is_blocked:
        label = f"Use the table's ratings for {counted(summary.offered_ratings, 'new player')}"
        rows.append([button(label, routes.TAKE_RATINGS.id(draft_id))])
    if summary.offers and not summary.is_blocked:
        rows += _set_answers(draft_id, summary.offers, menus=_MOST_ROWS - 2 - len(rows))
    actions = []
    if not (summary.is_blocked or summary.is_empty):
        actions.append(button("Record", routes.COMMIT.id(draft_id, False), ButtonStyle.success))
    if summary.has_repeats and not summary.is_blocked:
        actions.append(button("Record the repeats too", routes.COMMIT.id(draft_id, True)))
    if summary.may_void and not summary.is_blocked:
        label = f"Void the {summary.may_void:,} no longer listed"
        actions.append(button(label, routes.VOID_DROPPED.id(draft_id)))
    if summary.is_sheet:
        actions.append(button("Edit", routes.EDIT_SHEET.id(draft_id)))
    return [*rows, [*actions, button("Discard", routes.DISCARD.id(draft_id))]]


def date_order_buttons(asked_in: str) -> Row:
    return [
        button("Day first: 31/12", routes.DATE_ORDER.id(Order.DAY_FIRST, asked_in)),
        button("Month first: 12/31", routes.DATE_ORDER.id(Order.MONTH_FIRST, asked_in)),
    ]


def _set_answers(draft_id: str, questions: Sequence[FileQuestion], menus: int) -> list[Row]:
    """Buttons for one question or for all, and menus to answer several one by one."""
    topic, is_one = questions[0].topic, len(questions) == 1
    answers = {answer: words for each in questions for answer, words in each.answers.items()}
    at_once = [
        button(words if is_one else f"All: {words}", routes.CHOOSE_FOR_ALL.id(draft_id, topic, a))
        for a, words in answers.items()
    ]
    if is_one and len(at_once) <= _MOST_BUTTONS:
        return [at_once]
    options = [
        (": ".join(filter(None, (str(each.subject), words, each.about))), f"{answer}:{each.key}")
        for each in questions
        for answer, words in each.answers.items()
    ]
    rows = [
        multiple_choice("Answer one by one", routes.CHOOSE.id(draft_id, topic), some)
        for some in menufuls(options)[:menus]
    ]
    return [*rows, at_once[:_MOST_BUTTONS]]


def _name_questions(draft_id: str, summary: PreviewText) -> list[Row]:
    options = []
    # Proposals have a button of their own, so the menu's room goes to the others first.
    for doubt in sorted(summary.doubts, key=lambda doubt: doubt.proposal is not None):
        for player in doubt.candidates:
            kind = "member" if player.user_id else "guest"
            which = f"{kind}, player {player.id}" if player.id > 0 else "also new"
            label = f"{doubt.name.text} is {player.name} ({which})"
            options.append((label, f"{player.id}:{doubt.key[:80]}"))
        if doubt.may_be_new:
            other = "somebody else" if doubt.is_a_member else "a new guest"
            options.append((f"{doubt.name.text} is {other}", f"{NEW}:{doubt.key[:80]}"))
    at_once = []
    if summary.proposals:
        label = f"Accept {counted(summary.proposals, 'proposal')}"
        at_once.append(button(label, routes.ALL_NAMES.id(draft_id, True), ButtonStyle.primary))
    if summary.may_be_new:
        label = f"All {summary.may_be_new:,} are other people"
        label = "It is somebody else" if summary.may_be_new == 1 else label
        at_once.append(button(label, routes.ALL_NAMES.id(draft_id, False)))
    return [multiple_choice("Say who a name is", routes.IDENTIFY.id(draft_id), options), at_once]


def _game_questions(draft_id: str, summary: PreviewText) -> list[Row]:
    of_the_ledger = {
        RepeatAnswer.CORRECT: "Same game: correct the ledger",
        RepeatAnswer.KEEP: "Same game: keep the ledger's",
        RepeatAnswer.ANOTHER: "Another game: add it",
    }
    of_the_file = {
        RepeatAnswer.KEEP: "Same game: count it once",
        RepeatAnswer.ANOTHER: "Another game: add it",
    }
    options = [
        (f"{clash.place}: {words} ({clash.game})", f"{answer}:{place_key(clash.place)}")
        for clash in summary.clashes
        for answer, words in (of_the_ledger if clash.is_recorded else of_the_file).items()
    ]
    answers = of_the_ledger if any(clash.is_recorded for clash in summary.clashes) else of_the_file
    at_once = [button(words, routes.ALL_GAMES.id(draft_id, v)) for v, words in answers.items()]
    if len(summary.clashes) == 1:
        return [at_once]
    placeholder = "Answer game by game, or for all below"
    return [multiple_choice(placeholder, routes.VERDICTS.id(draft_id), options), at_once]


def _rating_answers(draft_id: str, is_required: bool) -> Row:
    answers = {RatingsAre.AFTER: "The ratings include these games"}
    if is_required:
        answers = {
            RatingsAre.BEFORE: "Ratings from before the games",
            RatingsAre.AFTER: "Current ratings: they include the games",
            RatingsAre.IGNORED: "Leave those ratings out",
        }
    return [button(words, routes.RATINGS_ARE.id(draft_id, are)) for are, words in answers.items()]
