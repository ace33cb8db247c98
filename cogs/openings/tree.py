"""One position of a member's openings, with the moves that were played from it."""

import asyncio
from collections.abc import Sequence

import chess
from discord import ButtonStyle

from bot.commentary.english.phrases import side_name
from bot.errors import KibitzError
from bot.games.notation import line_text
from bot.games.opening_line import OPENING_PLIES, board_after
from bot.games.openings import name_of
from bot.games.positions import START, key_of
from bot.openings.service import MemberOpenings
from bot.openings.tree import Branch
from bot.pictures.board import position_picture
from bot.review.review import GLYPHS
from cogs.common import routes
from cogs.common.past_games import game_line, moves_text, tally_text
from cogs.common.replies import (
    MOST_OPTIONS,
    Reply,
    Row,
    Upload,
    add_field,
    button,
    embed,
    menu,
    plain,
)
from cogs.common.responding import browse, chosen
from cogs.common.routes import Interaction
from cogs.common.subjects import Subject, subject_of

_BUTTONS, _LISTED, _ARROWS, _FEW_GAMES = 5, 8, 3, 3


def move_text(before: Sequence[str], move: str) -> str:
    return line_text(board_after(before), [chess.Move.from_uci(move)])


@routes.TREE.handler
async def _go_to(interaction: Interaction, member_id: int, colour: bool, position: str) -> None:
    await browse(interaction, _position(interaction, member_id, colour, position))


@routes.PICK_BRANCH.handler
async def _picked(interaction: Interaction, member_id: int, colour: bool) -> None:
    await browse(interaction, _position(interaction, member_id, colour, chosen(interaction)))


async def _viewer_of(interaction: Interaction, member_id: int) -> Subject | None:
    """None for a clubmate, who is shown moves and scores alone."""
    try:
        return await subject_of(interaction, member_id)
    except KibitzError:
        clubmates = interaction.client.services.openings.clubmates
        if await clubmates.shares(interaction.guild_id or 0, member_id):
            return None
    raise KibitzError("That member does not let you see their openings.")


async def _position(
    interaction: Interaction, member_id: int, colour: chess.Color, position: str
) -> Reply:
    subject, services = await _viewer_of(interaction, member_id), interaction.client.services
    openings = await services.openings.played.of(member_id)
    tree = openings.trees[colour]
    if not (orders := tree.move_orders(position)):
        raise KibitzError(f"No stored game as {side_name(colour)} reaches that position.")
    moves, games, branches = orders[0], tree.games_at(position), tree.branches(position)
    board = board_after(moves)
    whose = subject.whose if subject else "Their"
    shown = embed(
        f"{whose} games as {side_name(colour)}: {plain(name_of(board) or 'the start')}",
        None if subject else f"<@{member_id}> lets this server see these.",
        f"**{moves_text(moves)}**" if moves else None,
        f"Reached by {len(orders)} move orders. This is the commonest." if orders[1:] else None,
        tally_text(games),
        footer=f"Scores are {side_name(colour)}'s."
        + " The arrows are the most played moves, not the best." * (len(branches) > 1),
    )
    marks = await _marks(interaction, subject, openings, colour, position)
    lines = [
        f"**{move_text(moves, each.move)}** · {tally_text(each.games)}{marks.get(each.move, '')}"
        for each in branches[:_LISTED]
    ]
    lines += [f"…and {len(branches) - _LISTED} more in the menu"] * (len(branches) > _LISTED)
    end = f"Moves are kept up to move {OPENING_PLIES // 2}." if len(moves) == OPENING_PLIES else ""
    heading = f"{whose} moves" if board.turn == colour else "The opponents' moves"
    add_field(shown, heading, lines or [end or "No game went on from here."])
    if subject and len(games) <= _FEW_GAMES:
        add_field(shown, "The games", map(game_line, games))
    arrows = [chess.Move.from_uci(each.move) for each in branches[:_ARROWS] if branches[1:]]
    picture = await asyncio.to_thread(position_picture, board, colour, arrows)
    upload = Upload(
        "board.png", picture, f"After {moves_text(moves) or 'no move'}. FEN: {board.fen()}"
    )
    way_out = [button("Openings", routes.OPENINGS.id(member_id))] if subject else []
    if subject and subject.is_own:
        way_out.append(button("Repertoire", routes.REPERTOIRE.id(colour)))
    return Reply(shown, _rows(member_id, colour, moves, branches, way_out), upload)


async def _marks(
    interaction: Interaction,
    subject: Subject | None,
    openings: MemberOpenings,
    colour: chess.Color,
    position: str,
) -> dict[str, str]:
    """What is said after a move, by its UCI."""
    if subject is None:
        return {}
    marks = {
        each.move: f" · {GLYPHS[each.label]} a repeated error"
        for each in openings.repeated
        if each.position == position and each.colour == colour and not openings.is_on_purpose(each)
    }
    if subject.is_own:
        repertoire = await interaction.client.services.openings.repertoires.of(
            subject.member.id, colour
        )
        marks |= dict.fromkeys(repertoire.moves.get(position, ()), " · in your repertoire")
    return marks


def _rows(
    member_id: int,
    colour: chess.Color,
    moves: Sequence[str],
    branches: Sequence[Branch],
    way_out: Row,
) -> list[Row]:
    def to(position: str) -> str:
        return routes.TREE.id(member_id, colour, position)

    choices = [(move_text(moves, each.move), each.leads_to) for each in branches]
    onward = [button(label, to(key), ButtonStyle.primary) for label, key in choices[:_BUTTONS]]
    rarer = choices[_BUTTONS:][:MOST_OPTIONS]
    others = menu("A rarer move", routes.PICK_BRANCH.id(member_id, colour), rarer) if rarer else []
    other_colour = routes.TREE.id(member_id, not colour, START)
    back = [button(f"As {side_name(not colour)}", other_colour)]
    if moves:
        back = [button("‹ Back", to(key_of(board_after(moves[:-1])))), button("Start", to(START))]
    return [onward, others, [*back, *way_out]]
