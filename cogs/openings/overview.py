"""/openings: what to fix first, and then what the member plays with each colour."""

import asyncio
from collections.abc import Sequence

import chess
import discord
from discord import ButtonStyle, app_commands
from discord.ext import commands

from bot.app import anywhere
from bot.commentary.english.phrases import side_name
from bot.errors import KibitzError
from bot.following.histories import Fetching
from bot.games.opening_line import board_after
from bot.games.positions import START
from bot.openings.repeats import RepeatedError
from bot.openings.service import MemberOpenings
from bot.openings.tree import OpeningTree
from bot.openings.weak_lines import FEWEST_IN_A_LINE, WeakLine, weak_lines
from bot.pictures.board import pair_picture
from bot.review.board_views import BoardView
from bot.scoring.rounding import whole
from bot.sites.finder import SITE_NAMES
from bot.text import counted
from cogs.common import routes
from cogs.common.past_games import moves_text, tally_text
from cogs.common.people import server_of
from cogs.common.replies import GREEN, Reply, Row, Upload, add_field, button, embed
from cogs.common.responding import browse, browses, respond
from cogs.common.routes import Interaction
from cogs.common.subjects import Subject, subject_of
from cogs.openings.repeated_errors import error_line, to_fix

_MOST_ERRORS, _MOST_WEAK_LINES, _MOST_MOVES = 3, 2, 3
_SHARING = (
    "Shared openings show this server's members the moves that you play, with counts and scores, "
    "through /rating versus:. They can then prepare against you. They never see your errors, your "
    "repertoire or your opponents."
)


class OpeningsCommand(commands.Cog):
    @app_commands.command()
    @anywhere
    async def openings(self, interaction: Interaction) -> None:
        """See what you play with each colour, how it scores, and the errors that you repeat"""
        await respond(interaction, _overview(interaction, interaction.user.id), private=True)


@routes.OPENINGS.handler
async def _first_page(interaction: Interaction, member_id: int) -> None:
    await browse(interaction, _overview(interaction, member_id))


async def _overview(interaction: Interaction, member_id: int) -> Reply:
    subject, services = await subject_of(interaction, member_id), interaction.client.services
    fetching = Fetching(is_linked=True)
    if subject.is_own:
        await services.following.followers.nudge(member_id)
        fetching = await services.following.histories.want(member_id)
    openings = await services.openings.played.of(member_id)
    news = _news(fetching, openings)
    refresh = [button("Refresh", routes.OPENINGS.id(member_id))] * bool(news)
    if not openings.games:
        if not news:
            raise KibitzError(_why_none(subject, fetching))
        return Reply(embed(f"{subject.whose} openings", *news), [refresh])
    errors = await to_fix(interaction, subject, openings)
    weak = (await asyncio.to_thread(weak_lines, list(openings.trees.values())))[:_MOST_WEAK_LINES]
    reviewed = sum(game.review_id is not None for game in openings.games)
    shown = embed(
        f"{subject.whose} openings: {counted(len(openings.games), 'game')}",
        *news,
        footer=f"A score counts a draw as half a win. A line is called bad only from "
        f"{FEWEST_IN_A_LINE} games, and beyond bad luck. The boards show the usual lines.",
    )
    _add_errors(shown, subject, errors, reviewed)
    add_field(shown, "Lines that score badly", map(_weak_line, weak))
    for tree in openings.trees.values():
        add_field(shown, f"As {side_name(tree.colour)}: {tally_text(tree.games)}", _moves(tree))
    rows = _rows(interaction, subject, openings, weak, refresh)
    return Reply(shown, rows, await _boards(subject, openings))


def _news(fetching: Fetching, openings: MemberOpenings) -> list[str]:
    lines = [f"⚠ {problem}" for problem in fetching.problems]
    if sites := " and ".join(SITE_NAMES[site] for site in fetching.sites):
        lines.append(f"Fetching your games from {sites}. Press Refresh in a minute.")
    elif fetching.is_topping_up:
        lines.append("Looking for newer games. Refresh adds any that I find.")
    if openings.incomplete:
        lines.append(f"{counted(openings.incomplete, 'reviewed game')} still to be added.")
    return lines


def _why_none(subject: Subject, fetching: Fetching) -> str:
    if not subject.is_own:
        return f"No game from the usual start is known to be {subject.member.name}'s yet."
    claiming = "open a review's Key moments and press “I was White” or “I was Black” under More"
    if fetching.is_linked:
        return (
            f"I have no game of yours against a person, from the usual start. You can {claiming}."
        )
    return f"Give your Lichess or Chess.com name with /link, and try again. Or {claiming}."


def _add_errors(
    shown: discord.Embed, subject: Subject, errors: Sequence[RepeatedError], reviewed: int
) -> None:
    lines = [f"**{n}.** {error_line(each)}" for n, each in enumerate(errors[:_MOST_ERRORS], 1)]
    if more := errors[_MOST_ERRORS:]:
        lines.append(f"…and {len(more)} more")
    if not errors:
        lines = [f"None to fix in {counted(reviewed, 'reviewed game')}."]
    if not reviewed:
        lines = ["Finding these takes reviewed games." + " Use /follow." * subject.is_own]
    add_field(shown, "Repeated errors", lines)


def _weak_line(line: WeakLine) -> str:
    tally = f"{tally_text(line.games)}, against {whole(line.usual_score)}% in all games"
    return f"**{moves_text(line.moves)}** as {side_name(line.colour)}\n↳ {tally}"


def _moves(tree: OpeningTree) -> list[str]:
    """White's first moves, or Black's answers to them."""
    ways = [([first.move], first.games) for first in tree.branches(START)]
    if tree.colour == chess.BLACK:
        ways = [
            ([first.move, answer.move], answer.games)
            for first in tree.branches(START)
            for answer in tree.branches(first.leads_to)
        ]
    ways.sort(key=lambda way: -len(way[1]))
    lines = [
        f"**{moves_text(moves)}** · {tally_text(games)}" for moves, games in ways[:_MOST_MOVES]
    ]
    if others := [game for _, games in ways[_MOST_MOVES:] for game in games]:
        lines.append(f"Others · {tally_text(others)}")
    if len(usual := tree.usual_line()) > 2:
        line = moves_text([branch.move for branch in usual])
        lines.append(f"Usual line: {line} ({counted(len(usual[-1].games), 'game')})")
    return lines


async def _boards(subject: Subject, openings: MemberOpenings) -> Upload:
    views, alt = [], []
    for colour in chess.COLORS:
        moves = [branch.move for branch in openings.trees[colour].usual_line()]
        board = board_after(moves)
        views.append(BoardView(board, last=board.peek() if moves else None))
        alt.append(f"As {side_name(colour)}: {moves_text(moves) or 'the start'}.")
    picture = await asyncio.to_thread(pair_picture, views[0], views[1], subject.member.name)
    return Upload("openings.png", picture, " ".join(alt))


def _rows(
    interaction: Interaction,
    subject: Subject,
    openings: MemberOpenings,
    weak: Sequence[WeakLine],
    refresh: Row,
) -> list[Row]:
    member_id, first = subject.member.id, []
    if openings.repeated:
        errors = routes.REPEATED_ERROR.id(member_id, "", "")
        first.append(button("Repeated errors", errors, ButtonStyle.primary))
    for colour, tree in openings.trees.items():
        to_tree = routes.TREE.id(member_id, colour, START)
        first.append(button(f"As {side_name(colour)}", to_tree, enabled=bool(tree.games)))
    for number, line in enumerate(weak, 1):
        label = f"Bad line {number}" if weak[1:] else "Bad line"
        first.append(button(label, routes.TREE.id(member_id, line.colour, line.position)))
    second = [*refresh, button("Progress", routes.PROGRESS.id(member_id))]
    if subject.is_own:
        second.append(button("Repertoire", routes.REPERTOIRES.id()))
        if interaction.client.get_guild(interaction.guild_id or 0):
            second.append(button("Who sees this", routes.OPENINGS_SHARING.id()))
    return [first, second]


@routes.OPENINGS_SHARING.handler
async def _who_sees(interaction: Interaction) -> None:
    await browse(interaction, _sharing(interaction))


@routes.SHARE_OPENINGS.handler
@browses
async def _share(interaction: Interaction, is_shared: bool) -> Reply:
    clubmates = interaction.client.services.openings.clubmates
    await clubmates.share(server_of(interaction), interaction.user.id, is_shared)
    return await _sharing(interaction)


async def _sharing(interaction: Interaction) -> Reply:
    clubmates, member_id = interaction.client.services.openings.clubmates, interaction.user.id
    if await clubmates.shares(server_of(interaction), member_id):
        shown = embed("✓ This server's members can see your openings", _SHARING, colour=GREEN)
        change = button("Hide my openings", routes.SHARE_OPENINGS.id(False))
    else:
        shown = embed("Only you, and any coach that you name, see your openings", _SHARING)
        change = button("Let clubmates see them", routes.SHARE_OPENINGS.id(True))
    return Reply(
        shown, [[button("Back", routes.OPENINGS.id(member_id), ButtonStyle.primary), change]]
    )
