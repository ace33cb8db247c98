"""Moves and scores as players write them."""

from collections.abc import Sequence

import chess
from chess.engine import Cp, Score


def move_number(board: chess.Board) -> str:
    """What goes before the next move: "18." for White, "18…" for Black."""
    return f"{board.fullmove_number}{'.' if board.turn == chess.WHITE else '…'}"


def line_text(position: chess.Board, moves: Sequence[chess.Move]) -> str:
    """Such as "18…Kh8 19.Nf5 Rd8"."""
    board, words = position.copy(stack=False), list[str]()
    for move in moves:
        number = move_number(board) if board.turn == chess.WHITE or not words else ""
        words.append(number + board.san_and_push(move))
    return " ".join(words)


def choices_text(position: chess.Board, moves: Sequence[chess.Move]) -> str:
    """Such as "3.Bb5, 3.Bc4 or 3.d4"."""
    written = [line_text(position, [move]) for move in moves]
    return " or ".join(filter(None, (", ".join(written[:-1]), *written[-1:])))


def score_text(score: Score) -> str:
    """White's score as players write it: +0.3, −1.2, #4 or #−2."""
    if (centipawns := score.score()) is not None:
        return f"{centipawns / 100:+.1f}".replace("-", "−") if abs(centipawns) >= 5 else "0.0"
    if mate := score.mate():
        return f"#{mate}".replace("-", "−")
    return "1–0" if score > Cp(0) else "0–1"
