"""Line charts of a figure over a player's games."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from bot.pictures.canvas import BLUE, FAINT, GRID, PANEL, Canvas

_WIDTH, _PANEL_HEIGHT = 720, 230
_LEFT, _RIGHT = 72, 700
_MOST_POINTS = 400


@dataclass(frozen=True)
class Trend:
    title: str
    points: Sequence[tuple[date, float]]  # one for each game, in order; at least two
    is_dated: bool = True


def trends(*panels: Trend) -> bytes:
    canvas = Canvas(_WIDTH, _PANEL_HEIGHT * len(panels) + 6)
    for index, trend in enumerate(panels):
        y = index * _PANEL_HEIGHT
        _panel(canvas, trend, top=y + 42, bottom=y + _PANEL_HEIGHT - 30)
    return canvas.png()


def _panel(canvas: Canvas, trend: Trend, top: float, bottom: float) -> None:
    values = [value for _, value in trend.points]
    steps = (1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 5000)
    step = next(step for step in steps if (max(values) - min(values)) / step <= 4)
    low = math.floor(min(values) / step) * step
    high = max(math.ceil(max(values) / step) * step, low + step)

    def y(value: float) -> float:
        return bottom - (bottom - top) * (value - low) / (high - low)

    canvas.text((_LEFT, top - 22), trend.title, 21, anchor="lm")
    canvas.box((_LEFT, top), (_RIGHT, bottom), PANEL)
    for level in range(low, high + 1, step):
        canvas.line([(_LEFT, y(level)), (_RIGHT, y(level))], GRID)
        canvas.text((_LEFT - 8, y(level)), str(level), 18, FAINT, "rm")
    last = len(values) - 1
    shown = sorted({*range(0, last, 1 + last // _MOST_POINTS), last})
    points = [(_LEFT + 8 + (_RIGHT - _LEFT - 16) * i / last, y(values[i])) for i in shown]
    canvas.line(points, BLUE, 3)
    for point in points if len(points) <= 40 else points[-1:]:
        canvas.disc(point, 4.5, BLUE)
    for x, anchor, index, which in ((_LEFT, "lm", 0, "First"), (_RIGHT, "rm", -1, "Latest")):
        day = trend.points[index][0]
        label = f"{day.day} {day:%b %Y}" if trend.is_dated else f"{which} game"
        canvas.text((x, bottom + 16), label, 18, FAINT, anchor)
