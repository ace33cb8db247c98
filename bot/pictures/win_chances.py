"""White's chances through a game, with each side's errors marked and phases shaded."""

from itertools import groupby

import chess

from bot.pictures.canvas import FAINT, GRID, INK, LABEL_COLOURS, Canvas, Point
from bot.review.review import GLYPHS, Review
from bot.scoring.chances import win_percent
from bot.scoring.labels import Label
from bot.scoring.phases import Phase

_WIDTH, _HEIGHT = 640, 330
_LEFT, _RIGHT, _TOP, _BOTTOM = 78, 622, 70, 260
# Each side's marks, clear of the curve.
_LANES = {chess.BLACK: _TOP - 20, chess.WHITE: _BOTTOM + 20}
_WHITE, _BLACK = "#e8e6e1", "#141416"
_BADGE = 14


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
            canvas.line([(start, 4), (start, _BOTTOM)], GRID, 1.5)
        if end - start > 12.5 * len(phase):
            canvas.text(((start + end) / 2, 16), phase.title(), 22, FAINT)
    middle = (_TOP + _BOTTOM) / 2
    canvas.line([(_LEFT, middle), (_RIGHT, middle)], "#8a8d93", 1)
    for colour, y in _LANES.items():
        canvas.text((4, y), chess.COLOR_NAMES[colour].title(), 22, INK, "lm")
    every = next(step for step in (1, 2, 5, 10, 20, 50) if plies / 2 / step <= 9)
    for move in review.moves:
        if move.colour == chess.WHITE and move.board.fullmove_number % every == 0:
            canvas.text((x(move.ply), _BOTTOM + 53), str(move.board.fullmove_number), 22, FAINT)
    _mark_moves(canvas, review, points)
    canvas.line(points, "#8a8d93", 1.5)
    if review.analysis.provisional:
        canvas.box((_RIGHT - 136, _TOP + 6), (_RIGHT - 6, _TOP + 36), GRID, 6)
        canvas.text((_RIGHT - 71, _TOP + 21), "Provisional", 20, INK)
    return canvas.png()


def _mark_moves(canvas: Canvas, review: Review, points: list[Point]) -> None:
    """Where badges would overlap, the move that matters most keeps its own."""
    marked = [(move, move.mark) for move in review.moves if move.mark]
    marked.sort(key=lambda pair: -(pair[0].facts.points_lost if pair[0].is_error else 12))
    badges: list[tuple[Point, Label]] = []
    for move, mark in marked:
        x, y = points[move.ply][0], _LANES[move.colour]
        edge = _BOTTOM if move.colour else _TOP
        if all(abs(x - other) > 1.7 * _BADGE or y != lane for (other, lane), _ in badges):
            badges.append(((x, y), mark))
            canvas.line([(x, edge), points[move.ply]], LABEL_COLOURS[mark] + "b0", 1.5)
        else:
            inward = -9 if move.colour else 9
            canvas.line([(x, edge - inward), (x, edge + inward)], LABEL_COLOURS[mark], 3)
    for centre, mark in reversed(badges):
        canvas.badge(centre, GLYPHS[mark], LABEL_COLOURS[mark], _BADGE)
