"""Bar charts, for the two calculators and the digest."""

from collections.abc import Sequence
from functools import lru_cache

from bot.club.ratings.elo import RatingChange
from bot.pictures.canvas import BLUE, FAINT, GREEN, GRID, LABEL_COLOURS, PANEL, RED, Canvas, legible
from bot.scoring.counts import MoveCounts
from bot.scoring.labels import Label
from bot.scoring.rounding import decimals, whole
from bot.text import one_line

_WIDTH, _ROW, _LEFT, _RIGHT = 560, 40, 150, 430
_NAME_LETTERS = 11
_COUNTED = [
    ("Best", Label.BEST),
    ("Good", Label.GOOD),
    ("Inaccuracies", Label.INACCURACY),
    ("Mistakes", Label.MISTAKE),
    ("Blunders", Label.BLUNDER),
]


@lru_cache(maxsize=32)
def breakdown(counts: MoveCounts) -> bytes:
    named = zip(_COUNTED, counts.each, strict=True)
    rows = [(name, count, LABEL_COLOURS[label]) for (name, label), count in named]
    if counts.unclassified:
        rows.append(("Unclassified", counts.unclassified, GRID))
    most = max(count for _, count, _ in rows)
    bars = [(name, n / most, f"{n}  ({whole(100 * n / counts.moves)}%)", c) for name, n, c in rows]
    return _bars(bars)


def old_and_new(rating: RatingChange) -> bytes:
    # From zero the two bars would look alike, so the axis starts nearby and says so.
    floor = (min(rating.before, rating.after) - 20) // 50 * 50
    span = max(rating.before, rating.after) + 10 - floor
    colour = GREEN if rating.change > 0 else RED if rating.change < 0 else BLUE
    rows = [("Old", rating.before, GRID), ("New", rating.after, colour)]
    bars = [(name, (value - floor) / span, f"{decimals(value, 1)}", c) for name, value, c in rows]
    return _bars(bars, note=f"Bars start at {floor:.0f}")


def rating_gains(gains: Sequence[tuple[str, float]]) -> bytes:
    """Each is a name and the points gained. A name that the font lacks is shown by its place."""
    most, rows = max(gain for _, gain in gains), []
    for place, (name, gain) in enumerate(gains, 1):
        label = one_line(name, _NAME_LETTERS) if legible(name) else f"No. {place}"
        rows.append((label, gain / most, f"+{whole(gain)}", GREEN))
    return _bars(rows)


def _bars(rows: Sequence[tuple[str, float, str, str]], note: str = "") -> bytes:
    """Each row is a name, a length from 0 to 1, a figure and a colour."""
    canvas = Canvas(_WIDTH, _ROW * len(rows) + (44 if note else 20))
    for index, (name, length, figure, colour) in enumerate(rows):
        y = 10 + _ROW * (index + 0.5)
        canvas.text((_LEFT - 12, y), name, 21, anchor="rm")
        canvas.box((_LEFT, y - 13), (_RIGHT, y + 13), PANEL, 4)
        if length:
            end = _LEFT + max(4, length * (_RIGHT - _LEFT))
            canvas.box((_LEFT, y - 13), (end, y + 13), colour, 4)
        canvas.text((_RIGHT + 12, y), figure, 21, anchor="lm")
    if note:
        canvas.text((_LEFT, _ROW * len(rows) + 26), note, 17, FAINT, anchor="lm")
    return canvas.png()
