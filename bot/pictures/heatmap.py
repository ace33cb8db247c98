"""Where each side moved to, and where it erred."""

from collections import Counter

import chess

from bot.pictures.canvas import FAINT, LABEL_COLOURS, Canvas
from bot.review.review import GLYPHS, Review

_SQUARE, _MARGIN, _TOP = 40, 26, 38
_PANEL = 8 * _SQUARE + _MARGIN + 10


def heatmap(review: Review) -> bytes:
    canvas = Canvas(2 * _PANEL + 6, _TOP + 8 * _SQUARE + _MARGIN)
    for index, colour in enumerate(chess.COLORS):
        left = index * _PANEL + _MARGIN
        moves = [move for move in review.moves if move.colour == colour]
        visits = Counter(move.move.to_square for move in moves)
        errors = sorted((m for m in moves if m.is_error), key=lambda m: m.facts.points_lost)
        worst = {move.move.to_square: move.label for move in errors}
        canvas.text((left + 4 * _SQUARE, _TOP / 2), chess.COLOR_NAMES[colour].title(), 22)
        for square in chess.SQUARES:
            x = left + _SQUARE * chess.square_file(square)
            y = _TOP + _SQUARE * (7 - chess.square_rank(square))
            is_light = chess.BB_SQUARES[square] & chess.BB_LIGHT_SQUARES
            area = ((x, y), (x + _SQUARE, y + _SQUARE))
            centre = (x + _SQUARE / 2, y + _SQUARE / 2)
            canvas.box(*area, "#eeeeec" if is_light else "#d6d6d3")
            if visits[square]:
                heat = 70 + 160 * visits[square] // max(visits.values())
                canvas.box(*area, f"#2f7fd6{heat:02x}")
            if label := worst.get(square):
                canvas.badge(centre, GLYPHS[label], LABEL_COLOURS[label], 14)
            elif visits[square]:
                canvas.text(centre, str(visits[square]), 18, "#111111")
            file, rank = list(chess.square_name(square))
            if file == "a":
                canvas.text((x - 11, centre[1]), rank, 17, FAINT)
            if rank == "1":
                canvas.text((centre[0], y + _SQUARE + 12), file, 17, FAINT)
    return canvas.png()
