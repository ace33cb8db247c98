"""White's chances through a game, with errors marked and phases shaded."""

from itertools import groupby

import chess

from bot.pictures._canvas import FAINT, GRID, INK, LABEL_COLOURS, Canvas, Point
from bot.review.review import GLYPHS, Review
from bot.scoring.chances import win_percent
from bot.scoring.labels import Label
from bot.scoring.phases import Phase

_WIDTH, _HEIGHT = 720, 300
_LEFT, _RIGHT, _TOP, _BOTTOM = 16, 704, 36, 266
_WHITE, _BLACK = "#e8e6e1", "#141416"
_MOST_BADGES = 14


def win_chances(review: Review) -> bytes:
    canvas, plies = Canvas(_WIDTH, _HEIGHT), len(review.moves)

    def x(ply: float) -> float:
        return _LEFT + (_RIGHT - _LEFT) * ply / plies

    points: list[Point] = [
        (x(ply), _BOTTOM - (_BOTTOM - _TOP) * win_percent(score) / 100)
        for ply, score in enumerate(review.scores)
    ]
    canvas.box((_LEFT, _TOP), (_RIGHT, _BOTTOM), _BLACK)
    canvas.polygon([(_LEFT, _BOTTOM), *points, (_RIGHT, _BOTTOM)], _WHITE)
    for phase, group in groupby(range(1, plies + 1), review.division.phase):
        span = list(group)
        start, end = x(span[0] - 1), x(span[-1])
        if phase is Phase.MIDDLEGAME:
            canvas.box((start, _TOP), (end, _BOTTOM), "#6f8fc030")
        if span[0] > 1:
            canvas.line([(start, _TOP - 26), (start, _BOTTOM)], GRID, 1.5)
        if end - start > 12 * len(phase):
            canvas.text(((start + end) / 2, _TOP - 17), phase.title(), 20, FAINT)
    middle = (_TOP + _BOTTOM) / 2
    canvas.line([(_LEFT, middle), (_RIGHT, middle)], "#8a8d93", 1)
    canvas.text((_LEFT + 8, _TOP + 16), "Black", 19, FAINT, "lm")
    canvas.text((_LEFT + 8, _BOTTOM - 16), "White", 19, GRID, "lm")
    every = next(step for step in (1, 2, 5, 10, 20, 50) if plies / 2 / step <= 9)
    for move in review.moves:
        if move.colour == chess.WHITE and move.board.fullmove_number % every == 0:
            canvas.text((x(move.ply), _BOTTOM + 17), str(move.board.fullmove_number), 19, FAINT)
    _mark_moves(canvas, review, points)
    if review.analysis.provisional:
        canvas.box((_RIGHT - 136, _TOP + 6), (_RIGHT - 6, _TOP + 36), GRID, 6)
        canvas.text((_RIGHT - 71, _TOP + 21), "Provisional", 20, INK)
    return canvas.png()


def _mark_moves(canvas: Canvas, review: Review, points: list[Point]) -> None:
    """Badges for the moves that matter most, drawn last; in a wild game the rest get dots."""
    marked = [(move, move.mark) for move in review.moves if move.mark]
    marked.sort(key=lambda pair: pair[0].facts.points_lost if pair[0].is_error else 12)
    for rank, (move, mark) in enumerate(marked):
        if rank < len(marked) - _MOST_BADGES:
            canvas.disc(points[move.ply], 4, LABEL_COLOURS[mark])
        else:
            radius = 10 if mark is Label.INACCURACY else 13
            canvas.badge(points[move.ply], GLYPHS[mark], LABEL_COLOURS[mark], radius)
