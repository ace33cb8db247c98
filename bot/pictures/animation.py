"""Boards in motion, as GIFs: the one animated format that an embed plays everywhere."""

import io
import math
from collections.abc import Sequence
from functools import cache

import chess
from chess.engine import Cp
from PIL import Image

from bot.pictures.board import Diagram
from bot.pictures.canvas import LABEL_COLOURS
from bot.review.board_views import BoardView
from bot.review.review import GLYPHS

_LINE_SQUARE, _GAME_SQUARE = 60, 48
_MOST_FRAMES = 170  # keeps the longest game under a second and 1 MB
_COLOURS = 63


def line_animation(views: Sequence[BoardView], side: chess.Color, names: Sequence[str]) -> bytes:
    milliseconds = [2200, *[1400] * (len(views) - 2), 3200]
    return _gif(Diagram(side, names, True, _LINE_SQUARE), views, milliseconds)


def game_animation(views: Sequence[BoardView], side: chess.Color, names: Sequence[str]) -> bytes:
    """It lingers on marked moves. A very long game shows several plies at a time."""
    stride = math.ceil(len(views) / _MOST_FRAMES)
    groups = [views[start : start + stride] for start in range(0, len(views) - 1, stride)]
    shown = [next((view for view in group if view.mark), group[0]) for group in groups]
    shown = [*(view for view in shown if view is not views[-1]), views[-1]]
    milliseconds = [1600 if view.mark else 700 for view in shown[:-1]] + [4000]
    return _gif(Diagram(side, names, True, _GAME_SQUARE), shown, milliseconds)


def _gif(diagram: Diagram, views: Sequence[BoardView], milliseconds: Sequence[int]) -> bytes:
    first, *rest = (
        diagram.draw(view).quantize(palette=_palette(), dither=Image.Dither.NONE) for view in views
    )
    buffer = io.BytesIO()
    first.save(buffer, "GIF", save_all=True, append_images=rest, duration=milliseconds, loop=0)
    return buffer.getvalue()


@cache
def _palette() -> Image.Image:
    """One for every frame, so that only what changes is stored. A sample has all the colours."""
    board, arrow = chess.Board(), chess.Move.from_uci
    diagram = Diagram(chess.WHITE, ("White", "Black"), True, _GAME_SQUARE)
    arrows = [arrow("a2a7"), arrow("b1c6")], [arrow("h2h7"), arrow("g1f6")]
    sample = diagram.draw(BoardView(board, Cp(0), "1.e4", arrow("d1e8"), None, *arrows, [chess.D2]))
    swatches = Image.new("RGB", (sample.width, sample.height + 20 * len(GLYPHS)))
    swatches.paste(sample)
    for row, mark in enumerate(GLYPHS):
        top = sample.height + 20 * row
        swatches.paste(LABEL_COLOURS[mark], (0, top, swatches.width, top + 20))
    return swatches.quantize(_COLOURS)
