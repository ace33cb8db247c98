"""Moves that leave a reviewed game, and the position that they lead to."""

import string
from dataclasses import dataclass
from typing import Self

import chess

from bot.games.game import Game
from bot.games.notation import line_text

MOST_PLIES = 12
TOO_LONG = f"A line runs at most {MOST_PLIES} half-moves from the game."
_SQUARES = string.ascii_letters + string.digits + "-_"
_PROMOTIONS = {chess.KNIGHT: "(", chess.BISHOP: ")", chess.ROOK: "+", chess.QUEEN: "="}


@dataclass(frozen=True)
class SideLine:
    """With no moves it is a position of the game. Its first move is never the game's."""

    ply: int  # the game's moves before it
    moves: tuple[chess.Move, ...] = ()

    def then(self, game: Game, *moves: chess.Move) -> Self:
        ply, own = self.ply, self.moves
        for move in moves:
            if not own and game.moves[ply : ply + 1] == (move,):
                ply += 1
            else:
                own += (move,)
        return type(self)(ply, own)

    @property
    def plies(self) -> int:
        """From the start of the game."""
        return self.ply + len(self.moves)

    def at(self, plies: int) -> Self:
        """An earlier position on the way."""
        return type(self)(min(plies, self.ply), self.moves[: max(0, plies - self.ply)])

    @property
    def previous(self) -> Self:
        return self.at(max(0, self.plies - 1))

    def board(self, game: Game) -> chess.Board:
        """With its history."""
        board = game.board(self.ply)
        for move in self.moves:
            board.push(move)
        return board

    def written(self, game: Game) -> str:
        """A position of the game goes by the move that led to it."""
        if self.moves or not self.ply:
            return line_text(game.board(self.ply), self.moves)
        return line_text(game.board(self.ply - 1), game.moves[self.ply - 1 : self.ply])

    def __str__(self) -> str:
        """Two characters a move, since a button's id has room for few. Buttons keep it for ever."""
        moves = (
            _SQUARES[m.from_square] + _SQUARES[m.to_square] + _PROMOTIONS.get(m.promotion or 0, "")
            for m in self.moves
        )
        return f"{self.ply}.{''.join(moves)}"

    @classmethod
    def parse(cls, text: str) -> Self:
        ply, _, rest = text.partition(".")
        pieces, moves = {sign: piece for piece, sign in _PROMOTIONS.items()}, []
        while rest:
            start, end = map(_SQUARES.index, rest[:2])
            moves.append(chess.Move(start, end, promotion := pieces.get(rest[2:3])))
            rest = rest[3 if promotion else 2 :]
        return cls(int(ply), tuple(moves))


def has_ended(board: chess.Board) -> bool:
    """For a position off the game, where a draw that can be claimed is."""
    return board.is_game_over() or board.is_repetition() or board.is_fifty_moves()
