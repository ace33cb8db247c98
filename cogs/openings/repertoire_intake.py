"""/repertoire: taking in a PGN or a study, for oneself or for a student."""

import asyncio
from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import islice, takewhile
from typing import Literal

import chess
import discord
from discord import ButtonStyle, app_commands
from discord.ext import commands

from bot.app import anywhere
from bot.commentary.english.phrases import side_name
from bot.errors import KibitzError
from bot.games.links import LichessMoves, LichessStudy, find_links
from bot.games.notation import line_text
from bot.games.pgn import check_size, may_have_moves
from bot.openings.repertoire.chapters import Chapter
from bot.openings.repertoire.reader import read_chapters, read_file
from bot.openings.repertoire.repertoire import Repertoire
from bot.openings.repertoire.service import KeptRepertoire, RepertoireDraft
from bot.openings.repertoire.store import RepertoirePart
from bot.openings.repertoire.wording import disagreement_text
from bot.text import counted, one_line
from cogs.common import routes
from cogs.common.files import download, suggest_encodings
from cogs.common.replies import (
    AMBER,
    BLUE,
    GREEN,
    Reply,
    Row,
    Upload,
    add_field,
    button,
    embed,
    plain,
)
from cogs.common.responding import respond, updates
from cogs.common.routes import Interaction
from cogs.common.subjects import Subject, subject_of
from cogs.openings.repertoire import both_colours, drilled_text, one_colour, part_text

_LONGEST_OPTION, _TITLE_PLIES = 6000, 14
_FEW_PROBLEMS = 4
_COLOURS = {"white": chess.WHITE, "black": chess.BLACK, "": None}


class RepertoireCommand(commands.Cog):
    @app_commands.command()
    @anywhere
    @app_commands.autocomplete(encoding=suggest_encodings)
    async def repertoire(
        self,
        interaction: Interaction,
        pgn: str | None = None,
        file: discord.Attachment | None = None,
        colour: Literal["white", "black"] | None = None,
        student: discord.User | None = None,
        encoding: str | None = None,
    ) -> None:
        """See, add to and drill the openings that you have prepared

        Args:
            pgn: Moves with variations, or the link of a public Lichess study
            file: A PGN file with variations
            colour: The side that it is for
            student: For a coach: set it for this student. With only colour, your own is set
            encoding: How the file was saved, if its comments come out wrong
        """
        if pgn and file:
            raise KibitzError("Give pgn: or file:, not both.")
        if encoding and not file:
            raise KibitzError("encoding: says how a file was saved, so give file: with it.")

        async def reply() -> Reply:
            side, sender = _COLOURS[colour or ""], interaction.user.id
            subject = await subject_of(interaction, student.id if student else sender)
            if file:
                draft = await _from_file(interaction, file, encoding)
            elif pgn:
                draft = await _from_text(interaction, pgn)
            elif subject.is_own:
                return await _own_page(interaction, side)
            elif side is None:
                return await _set_so_far(interaction, subject)
            else:
                draft = await _from_own(interaction, side)
            return await _offer(interaction, subject, draft, side)

        await respond(interaction, reply(), private=True)


async def _own_page(interaction: Interaction, colour: chess.Color | None, *news: str) -> Reply:
    await interaction.client.services.following.histories.want(interaction.user.id)
    if colour is None:
        return await both_colours(interaction, *news)
    return await one_colour(interaction, colour, *news)


async def _from_file(
    interaction: Interaction, file: discord.Attachment, encoding: str | None
) -> RepertoireDraft:
    check_size(file.size)
    processes, sender = interaction.client.services.processes, interaction.user.id
    async with processes.admitting(sender):
        data = await download(file)
        read = await processes.charged_to(sender)(len(data), read_file, data, encoding)
    title = read.study or one_line(file.filename)
    return RepertoireDraft(read.chapters, title, f"file {title}", read.problems, read.remarks)


async def _from_text(interaction: Interaction, text: str) -> RepertoireDraft:
    services, source = interaction.client.services, None
    if len(text) >= _LONGEST_OPTION:
        raise KibitzError("That fills the box, so it may have been cut off. Send it with file:.")
    links = find_links(text)
    if links and isinstance(links[0], LichessMoves):
        text = links[0].moves
    elif links and not may_have_moves(text):
        if links[1:] or not isinstance(link := links[0], LichessStudy) or link.broadcast:
            raise KibitzError("That is not the link of one Lichess study. For a game, use /review.")
        text, source = await services.finder.lichess.study(link, with_sides=True), link.url
    read = await services.processes.charged_to(interaction.user.id)(len(text), read_chapters, text)
    title = read.study or (read.chapters[0].name if source else _first_moves(read.chapters[0]))
    return RepertoireDraft(read.chapters, title, source, read.problems)


def _first_moves(chapter: Chapter) -> str:
    main_line = takewhile(lambda pair: pair[1].follows == pair[0] - 1, enumerate(chapter.moves))
    moves = [chess.Move.from_uci(move.uci) for _, move in islice(main_line, _TITLE_PLIES)]
    return line_text(chess.Board(chapter.fen), moves)


async def _from_own(interaction: Interaction, colour: chess.Color) -> RepertoireDraft:
    own = await interaction.client.services.openings.repertoires.of(interaction.user.id, colour)
    if not own:
        raise KibitzError(f"You have no repertoire as {side_name(colour)}. Give file: or pgn:.")
    chapters = [replace(chapter, side="", is_adopted=False) for chapter in own.chapters]
    return RepertoireDraft(chapters, "A coach's repertoire", "own", ())


async def _offer(
    interaction: Interaction, subject: Subject, draft: RepertoireDraft, colour: chess.Color | None
) -> Reply:
    """It is kept at once if there is nothing to ask."""
    services, sender = interaction.client.services, interaction.user.id
    repertoires = services.openings.repertoires
    sides = chess.COLORS if colour is None or draft.has_both_sides else [colour]
    own = await repertoires.colours(sender) if subject.is_own else []
    existing = {side: await repertoires.kept(sender, side) for side in sides if side in own}
    if not subject.is_own:
        draft = replace(draft, student=subject.member.id, server_id=interaction.guild_id)
    draft_id = await services.drafts.put(sender, draft)
    if not (colour is None or colour in existing or draft.has_both_sides):
        return await _kept(interaction, draft_id, colour, False, 0)
    plies = counted(sum(len(chapter.moves) for chapter in draft.chapters), "half-move")
    shown = embed(
        plain(draft.title),
        f"{counted(len(draft.chapters), 'chapter')}, {plies}. Nothing is kept until you choose.",
        "Some chapters are viewed from White's side, and some from Black's."
        if draft.has_both_sides
        else None,
        *map(plain, draft.remarks),
        colour=AMBER if draft.problems else BLUE,
    )
    for side, kept in existing.items():
        lines = await asyncio.to_thread(_consequences, draft, side, kept)
        add_field(shown, f"Your repertoire as {side_name(side)}", lines)
    return _with_problems(Reply(shown, _choices(draft, draft_id, sides, existing)), draft)


def _consequences(draft: RepertoireDraft, side: chess.Color, kept: KeptRepertoire) -> list[str]:
    if _is_an_update(draft, kept):
        lines = [f"**Update** puts this in the place of your earlier “{plain(draft.title)}”."]
    else:
        lines = [disagreement_text(Repertoire(side, draft.chapters), kept.repertoire) or ""]
    if own := _replaceable(kept):
        lines += ["**Replace** removes these for good, with their cards:", *map(part_text, own)]
    return list(filter(None, lines))


def _replaceable(kept: KeptRepertoire) -> list[RepertoirePart]:
    return [part for part in kept.parts if not part.coach_id]


def _is_an_update(draft: RepertoireDraft, kept: KeptRepertoire) -> bool:
    return bool(draft.source) and any(part.source == draft.source for part in _replaceable(kept))


def _with_problems(reply: Reply, draft: RepertoireDraft) -> Reply:
    """Each is named, in a file if they are many."""
    assert reply.embed
    name = f"{counted(len(draft.problems), 'line')} cut short. The rest is kept"
    # A line that began with a chapter's “4.” would be renumbered as a list.
    add_field(reply.embed, name, (f"↳ {plain(each)}" for each in draft.problems))
    if len(draft.problems) <= _FEW_PROBLEMS:
        return reply
    every = Upload(
        "cut-short.txt", "\n".join(draft.problems).encode(), "Every line that was cut short."
    )
    return replace(reply, sections=[Reply(upload=every)])


def _choices(
    draft: RepertoireDraft,
    draft_id: str,
    sides: Iterable[chess.Color],
    existing: Mapping[chess.Color, KeptRepertoire],
) -> list[Row]:
    adding, replacing = [], []
    latest = max((part.id for kept in existing.values() for part in kept.parts), default=0)
    for side in sides:
        key, name = chess.COLOR_NAMES[side], side_name(side)
        label = "Set as" if draft.student else "Keep as"
        if kept := existing.get(side):
            label = "Update" if _is_an_update(draft, kept) else "Add to"
        route = routes.KEEP_REPERTOIRE.id(draft_id, key, False, latest)
        adding.append(button(f"{label} {name}", route, ButtonStyle.primary))
        if kept and _replaceable(kept):
            route = routes.KEEP_REPERTOIRE.id(draft_id, key, True, latest)
            replacing.append(button(f"Replace {name}", route, ButtonStyle.danger))
    if draft.has_both_sides:
        adding.append(
            button("Each to its own side", routes.KEEP_REPERTOIRE.id(draft_id, "", False, latest))
        )
    return [adding, [*replacing, button("Cancel", routes.NEVER_MIND.id())]]


@routes.KEEP_REPERTOIRE.handler
@updates
async def _keep(
    interaction: Interaction, draft_id: str, colour: str, replaces_all: bool, latest_seen: int
) -> Reply:
    return await _kept(interaction, draft_id, _COLOURS[colour], replaces_all, latest_seen)


async def _kept(
    interaction: Interaction,
    draft_id: str,
    colour: chess.Color | None,
    replaces_all: bool,
    latest_seen: int,
) -> Reply:
    services, sender = interaction.client.services, interaction.user.id
    draft = await services.drafts.get(RepertoireDraft, draft_id, sender)
    subject = await subject_of(interaction, draft.student or sender)
    await services.openings.repertoires.keep(
        sender, draft_id, draft, colour, replaces_all, latest_seen
    )
    news = [f"✓ Kept “{plain(draft.title)}”.", *map(plain, draft.remarks)]
    if subject.is_own:
        return _with_problems(await _own_page(interaction, colour, *news), draft)
    reply = await _set_so_far(interaction, subject, "✓ Set. Tell them to open /repertoire.")
    return _with_problems(reply, draft)


async def _set_so_far(interaction: Interaction, student: Subject, *news: str) -> Reply:
    """What the student has prepared by themselves stays their own."""
    repertoires = interaction.client.services.openings.repertoires
    shown = embed(f"What you have set for {plain(student.member.name)}", *news, colour=GREEN)
    for colour in chess.COLORS:
        kept = await repertoires.kept(student.member.id, colour, coach=interaction.user.id)
        lines = [*(plain(part.title) for part in kept.parts), drilled_text(kept.drilled)]
        add_field(shown, f"As {side_name(colour)}", lines if kept.parts else ["Nothing."])
    shown.set_footer(text="To set one, add file: or pgn:. With colour: alone, your own is set.")
    return Reply(shown)
