"""Going through a repertoire's moves on a board."""

import chess
from discord import ButtonStyle

from bot.commentary.english.phrases import side_name
from bot.errors import KibitzError
from bot.games.notation import line_text
from bot.games.positions import key_of
from bot.text import one_line
from cogs.common import routes
from cogs.common.move_pad import board_upload
from cogs.common.replies import MOST_OPTIONS, Reply, add_field, button, embed, menu, plain
from cogs.common.responding import browse, chosen
from cogs.common.routes import Interaction

_BUTTONS, _LONGEST_NOTE = 5, 200


@routes.REPERTOIRE_MOVES.handler
async def _go_to(interaction: Interaction, colour: bool, position: str) -> None:
    await browse(interaction, _position(interaction, colour, position))


@routes.PICK_REPERTOIRE_MOVE.handler
async def _picked(interaction: Interaction, colour: bool) -> None:
    await browse(interaction, _position(interaction, colour, chosen(interaction)))


async def _position(interaction: Interaction, colour: chess.Color, position: str) -> Reply:
    own = await interaction.client.services.openings.repertoires.of(interaction.user.id, colour)
    if position not in own.moves:
        raise KibitzError("Your repertoire no longer has that position. See /repertoire.")
    board, moves = own.board_at(position), own.moves[position].values()
    shown = embed(
        f"Your repertoire as {side_name(colour)}",
        f"**{line_text(board.root(), board.move_stack)}**" if board.move_stack else None,
        footer=own.chapter_at(position).name if board.root() != chess.Board() else "",
    )
    choices = [(line_text(board, [chess.Move.from_uci(m.uci)]), m.leads_to) for m in moves]
    lines = [
        f"**{written}**" + f" · “{plain(one_line(move.note, _LONGEST_NOTE))}”" * bool(move.note)
        for (written, _), move in zip(choices, moves, strict=True)
    ]
    heading = "You play" if board.turn == colour else "You are ready for"
    add_field(shown, heading, lines or ["The line ends here."])
    onward = [
        button(written, routes.REPERTOIRE_MOVES.id(colour, key), ButtonStyle.primary)
        for written, key in choices[:_BUTTONS]
    ]
    others, back = choices[_BUTTONS:], [button("Repertoire", routes.REPERTOIRE.id(colour))]
    upload = await board_upload(board.copy(), colour)
    if board.move_stack:
        board.pop()
        back.insert(0, button("‹ Back", routes.REPERTOIRE_MOVES.id(colour, key_of(board))))
    else:
        starts = {each.start: each.name for each in reversed(own.chapters)}
        taken = {position, *(key for _, key in choices)}
        others += [(name, start) for start, name in reversed(starts.items()) if start not in taken]
    picker = routes.PICK_REPERTOIRE_MOVE.id(colour)
    more = menu("Other moves and chapters", picker, others[:MOST_OPTIONS]) if others else []
    return Reply(shown, [onward, more, back], upload)
