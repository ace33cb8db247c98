"""A member's repertoire for each colour: how their games kept to it, and what it lacks."""

from itertools import count

import chess
from discord import ButtonStyle

from bot.commentary.english.phrases import side_name
from bot.errors import KibitzError
from bot.games.opening_line import board_after
from bot.games.positions import START
from bot.openings.repertoire.chapters import chapters_pgn
from bot.openings.repertoire.drill import Drilled
from bot.openings.repertoire.repertoire import Gap
from bot.openings.repertoire.store import RepertoirePart
from bot.openings.repertoire.wording import disagreement_text, warnings_text
from bot.text import counted
from bot.training.past_games import past_games
from bot.training.piles import Pile
from cogs.common import routes
from cogs.common.move_pad import board_upload
from cogs.common.past_games import departure_line, moves_text, tally_text
from cogs.common.replies import Reply, Upload, add_field, button, embed, menu, note, plain
from cogs.common.responding import browse, browses, chosen, responds_privately
from cogs.common.routes import Interaction

_MOST_GAPS, _LATEST = 4, 5
_BYTES_A_PLY = 10
_HOW = (
    "To add one, type `/repertoire` with `file:` for a PGN with variations, or with `pgn:` for "
    "moves or the link of a public Lichess study. **Adopt** takes the moves that you already play."
)


def drilled_text(drilled: Drilled) -> str:
    counts = f"{drilled.tried:,} tried, {drilled.learnt:,} learnt, {drilled.due:,} due"
    return f"{counted(drilled.positions, 'position')} to know: {counts}"


def part_text(part: RepertoirePart) -> str:
    coach = f", set by your coach {plain(part.coach_name)}" if part.coach_name else ""
    return f"{plain(part.title)} ({counted(part.plies, 'half-move')}{coach})"


async def both_colours(interaction: Interaction, *news: str) -> Reply:
    repertoires, member = interaction.client.services.openings.repertoires, interaction.user.id
    await repertoires.note_slips(member)
    shown, row = embed("Your repertoire", *news, _HOW), []
    for colour in chess.COLORS:
        kept, name = await repertoires.kept(member, colour), side_name(colour)
        lines = [drilled_text(kept.drilled), *map(part_text, kept.parts)]
        add_field(shown, f"As {name}", lines if kept.parts else ["None yet."])
        if kept.parts:
            row.append(button(f"As {name}", routes.REPERTOIRE.id(colour), ButtonStyle.primary))
        else:
            row.append(button(f"Adopt {name}", routes.ADOPT.id(colour)))
    return Reply(shown, [[*row, button("Openings", routes.OPENINGS.id(member))]])


@routes.REPERTOIRES.handler
async def _both(interaction: Interaction) -> None:
    await browse(interaction, both_colours(interaction))


@routes.REPERTOIRE.handler
async def _one(interaction: Interaction, colour: bool) -> None:
    await browse(interaction, one_colour(interaction, colour))


async def one_colour(interaction: Interaction, colour: chess.Color, *news: str) -> Reply:
    services, member = interaction.client.services, interaction.user.id
    await services.training.record.catch_up(member)
    await services.openings.repertoires.note_slips(member)
    kept = await services.openings.repertoires.kept(member, colour)
    if not (repertoire := kept.repertoire):
        return await both_colours(interaction, *news)
    games = [g for g in await past_games(services.database, member) if g.line.is_white == colour]
    gaps = repertoire.gaps(games)[:_MOST_GAPS]
    title, drilled = f"Your repertoire as {side_name(colour)}", drilled_text(kept.drilled)
    clash = None
    if any(part.coach_id for part in kept.parts):
        both = await services.openings.repertoires.by_hand(member, colour)
        clash = disagreement_text(*both, name="What your coach set")
    shown = embed(title, *news, drilled, clash, footer=warnings_text(repertoire))
    latest = (departure_line(game, repertoire.departure(game.line)) for game in games[:_LATEST])
    add_field(shown, "Your latest games", latest if games else ["None yet: use /link and /follow."])
    add_field(shown, "Replies that you meet with nothing prepared", map(_gap_line, count(1), gaps))
    start = START if START in repertoire.moves else repertoire.chapters[0].start
    drill = routes.TRAIN.id(Pile.of_repertoire(colour).key)
    row = [
        button("Drill", drill, ButtonStyle.primary, enabled=bool(kept.drilled.positions)),
        button("Moves", routes.REPERTOIRE_MOVES.id(colour, start)),
        button("Export", routes.EXPORT_REPERTOIRE.id(colour)),
        button("Change", routes.REPERTOIRE_PARTS.id(colour)),
        button("Back", routes.REPERTOIRES.id()),
    ]
    if not gaps:
        return Reply(shown, [row])
    to_gaps = [
        button(f"Reply {number}", routes.TREE.id(member, colour, gap.position))
        for number, gap in enumerate(gaps, 1)
    ]
    return Reply(shown, [row, to_gaps], await board_upload(board_after(gaps[0].moves), colour))


def _gap_line(number: int, gap: Gap) -> str:
    earlier, _, last = moves_text(gap.moves).rpartition(" ")
    shown = " (shown)" if number == 1 else ""
    return f"**{number}.** {earlier} **{last}** · {tally_text(gap.games)}{shown}"


@routes.ADOPT.handler
@browses
async def _adopt(interaction: Interaction, colour: bool) -> Reply:
    services, member = interaction.client.services, interaction.user.id
    fetching = await services.following.histories.want(member)
    openings = await services.openings.played.of(member)
    if fetching.sites and not openings.games:
        raise KibitzError("I am fetching your games. Press that again in a minute.")
    errors = await services.openings.repertoires.adopt(member, colour, openings)
    news = [
        f"✓ Adopted your usual moves, from {counted(len(openings.trees[colour].games), 'game')}."
    ]
    if errors:
        news.append(f"It leaves out {counted(errors, 'repeated error')}: see /openings.")
    if fetching.sites:
        news.append("More games are on their way. To include them, adopt again under Change.")
    return await one_colour(interaction, colour, *news)


@routes.EXPORT_REPERTOIRE.handler
@responds_privately
async def _export(interaction: Interaction, colour: bool) -> Reply:
    services, member = interaction.client.services, interaction.user.id
    if not (chapters := (await services.openings.repertoires.of(member, colour)).chapters):
        raise KibitzError(f"You have no repertoire as {side_name(colour)} now.")
    size = _BYTES_A_PLY * sum(len(chapter.moves) for chapter in chapters)
    pgn = await services.processes.charged_to(member)(size, chapters_pgn, chapters, colour)
    what = f"Your repertoire as {side_name(colour)}, in {counted(len(chapters), 'chapter')}."
    upload = Upload(f"repertoire-{chess.COLOR_NAMES[colour]}.pgn", pgn.encode(), what)
    return Reply(text=f"{what} A Lichess study can import it.", upload=upload)


@routes.REPERTOIRE_PARTS.handler
@browses
async def _parts(interaction: Interaction, colour: bool) -> Reply:
    kept = await interaction.client.services.openings.repertoires.kept(interaction.user.id, colour)
    shown = embed(f"Change your repertoire as {side_name(colour)}", _HOW)
    add_field(shown, "It is made of", map(part_text, kept.parts))
    options = [(f"{p.title} ({counted(p.plies, 'half-move')})", str(p.id)) for p in kept.parts]
    back = button("Back", routes.REPERTOIRE.id(colour), ButtonStyle.primary)
    removing = menu("Remove a part", routes.PICK_PART.id(colour), options) if options else []
    return Reply(shown, [removing, [back, button("Adopt", routes.ADOPT.id(colour))]])


@routes.PICK_PART.handler
@browses
async def _ask_to_remove(interaction: Interaction, colour: bool) -> Reply:
    kept = await interaction.client.services.openings.repertoires.kept(interaction.user.id, colour)
    if (part := next((p for p in kept.parts if str(p.id) == chosen(interaction)), None)) is None:
        raise KibitzError("That part is gone already, or a newer one has taken its place.")
    row = [
        button("Remove it", routes.REMOVE_PART.id(colour, part.id), ButtonStyle.danger),
        button("Keep it", routes.REPERTOIRE.id(colour)),
    ]
    return note(f"Remove “{part.title}”, with its cards? This cannot be undone.", row)


@routes.REMOVE_PART.handler
@browses
async def _remove(interaction: Interaction, colour: bool, part_id: int) -> Reply:
    repertoires = interaction.client.services.openings.repertoires
    await repertoires.remove(interaction.user.id, colour, part_id)
    return await one_colour(interaction, colour, "✓ Removed.")
