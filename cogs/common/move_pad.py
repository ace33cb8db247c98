"""The one way to move on any board: press a piece and then its square, or type the move.

A key is a button's part of a route. It is "" for the pieces, a piece's letter for its squares,
and a move in UCI to play that.
"""

import asyncio
import math
import re
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import chess
from discord import ButtonStyle

from bot.errors import KibitzError
from bot.games.pgn import read_move
from bot.pictures.board import position_picture
from bot.text import one_line
from bot.what_if.question.descriptions import DESCRIBED, described
from cogs.common.replies import Component, Reply, Row, Upload, button, form
from cogs.common.responding import edit, edit_rows, in_time
from cogs.common.routes import Interaction

_PIECES = ""
_MOST_SQUARES = 23  # five rows of five, with the way back and typing
_WIDEST, _ON_A_PHONE = 5, 4  # squares in a row, and pieces


class _PieceKey(NamedTuple):
    label: str
    moves: Sequence[chess.Move]


@dataclass(frozen=True)
class MovePad:
    board: chess.Board
    key_id: Callable[[str], str]
    typing_id: str  # of the button that calls `ask_for_a_move`
    controls: Sequence[Row] = ()  # at most two rows

    def rows(self, key: str = _PIECES) -> list[Row]:
        pieces = _pieces(self.board)
        typing = button("Type a move", self.typing_id)
        if key in pieces:
            squares = [self._square(move) for move in pieces[key].moves]
            others = [button("‹ Pieces", self.key_id(_PIECES)), typing]
            fits_below = len(squares) <= 4 * _WIDEST
            return [*_spread(squares, _WIDEST), others] if fits_below else _spread(squares + others)
        keys = [
            button(piece.label, self.key_id(each), ButtonStyle.primary, enabled=bool(piece.moves))
            for each, piece in pieces.items()
        ]
        width = _ON_A_PHONE if len(keys) < 3 * _ON_A_PHONE else _WIDEST
        return [*_spread([*keys, typing], width), *self.controls]

    def _square(self, move: chess.Move) -> Component:
        # A mark for check would be a hint.
        label = self.board.san(move).rstrip("+#")
        return button(label, self.key_id(move.uci()), ButtonStyle.primary)


def _pieces(board: chess.Board) -> dict[str, _PieceKey]:
    """By key. A kind of piece with too many moves for one pad is split by where they go."""
    found = {}
    for kind in chess.PIECE_TYPES:
        own = board.generate_legal_moves(board.pieces_mask(kind, board.turn))
        moves = sorted(own, key=lambda move: (_target(move), move.uci()))
        name, letter = chess.piece_name(kind).title(), chess.piece_symbol(kind)
        if len(moves) <= _MOST_SQUARES:
            found[letter] = _PieceKey(name, moves)
            continue
        size = math.ceil(len(moves) / math.ceil(len(moves) / _MOST_SQUARES))
        for number, start in enumerate(range(0, len(moves), size)):
            part = moves[start : start + size]
            label = f"{name} {_target(part[0])}–{_target(part[-1])}"
            found[f"{letter}{number}"] = _PieceKey(label, part)
    return found


def _target(move: chess.Move) -> str:
    return chess.square_name(move.to_square)


def _spread(buttons: Sequence[Component], width: int = _WIDEST) -> list[Row]:
    return [buttons[start : start + width] for start in range(0, len(buttons), width)]


def is_a_move(key: str) -> bool:
    return len(key) >= len("e2e4")


async def turn_pad(interaction: Interaction, key: str, pad: Awaitable[MovePad | Reply]) -> None:
    """The picture stays, so nothing flickers. A reply is for a board that has changed since."""
    found = await in_time(interaction, pad, in_place=True)
    if isinstance(found, Reply):
        await edit(interaction, found)
    else:
        await edit_rows(interaction, found.rows(key))


async def ask_for_a_move(interaction: Interaction, form_id: str) -> None:
    box = form("Your move", form_id, "Move", placeholder="Nf3, exd5, O-O or e2e4", max_length=100)
    await interaction.response.send_modal(box)


def move_on(board: chess.Board, typed: str) -> chess.Move:
    """From a key, or as typed: in notation, or in words such as "rook to d8"."""
    if not re.fullmatch(DESCRIBED, words := " ".join(typed.split())):
        return read_move(board, typed)
    if len(moves := described(words).moves(board)) > 1:
        meant = " or ".join(board.san(move).rstrip("+#") for move in moves)
        raise KibitzError(f"“{one_line(typed)}” could be several moves. Did you mean {meant}?")
    return moves[0] if moves else read_move(board, typed)


async def board_upload(
    board: chess.Board,
    side: chess.Color,
    names: Sequence[str] = ("White", "Black"),
    arrows: Sequence[chess.Move] = (),
) -> Upload:
    picture = await asyncio.to_thread(position_picture, board, side, arrows, names)
    alt = f"{chess.COLOR_NAMES[board.turn].title()} to move. FEN: {board.fen()}"
    return Upload("board.png", picture, alt)
