"""What a TRF file says besides its players: dates, type, scoring and rules."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, datetime
from itertools import combinations

from bot.club.dates import AmbiguousDateError, Order, possible_orders, readings
from bot.errors import KibitzError
from bot.text import one_line
from bot.tournaments.event import MOST_ROUNDS
from bot.tournaments.points import Scoring

_WINS, _DRAWS, _LOSSES = ("W", "WW", "BW"), ("D", "WD", "BD"), ("L", "A", "Z")
_LARGEST_GROUP = 40


class TrfHeaders:
    def __init__(self) -> None:
        self._records: dict[str, list[tuple[int, str]]] = {}

    def add(self, line: int, text: str) -> None:
        if text[3:].strip():
            self._records.setdefault(text[:3].upper(), []).append((line, text))

    def each(self, *codes: str) -> Iterator[tuple[int, str]]:
        """Their lines, and what follows their codes."""
        for code in codes:
            yield from ((line, text[3:].strip()) for line, text in self._records.get(code, ()))

    def text(self, *codes: str) -> str:
        return next((text for _, text in self.each(*codes)), "")

    def line(self, *codes: str) -> int:
        return next(line for line, _ in self.each(*codes))

    def remarks(self, word: str) -> list[str]:
        """Of Kibitz's own, which other programs take for comments."""
        start = f"Kibitz {word}"
        return [
            text[len(start) :].strip() for _, text in self.each("###") if text.startswith(start)
        ]

    def planned(self) -> int | None:
        for line, text in self.each("142", "XXR"):
            if not re.fullmatch("[0-9]{1,3}", text) or int(text) > MOST_ROUNDS:
                raise KibitzError(f"Line {line}: it should give up to {MOST_ROUNDS} rounds.")
            return int(text) or None
        return None

    def cycles(self) -> int:
        """How often all are said to play all, or 0."""
        said = f"{self.text('192')} {self.text('092')}".lower()
        if re.search("team|mannschaft|scheveningen", said) or self.text("310"):
            raise KibitzError("That is a team event. I take only events of single players.")
        if not re.search("robin|berger|rundenturnier|all.play.all", said):
            return 0
        return 2 if "double" in said else 1

    def top_has_white(self) -> bool | None:
        said = f"{self.text('152')} {self.text('XXC')}".lower()
        found = re.search(r"\b([wb])(?:hite1?|lack1?)?\b", said)
        return found[1] == "w" if found else None

    def scoring(self) -> tuple[int, float | None]:
        """The points for a win, and the pairing bye's as 1, ½ or 0 if that is given.

        Raises for any scoring but that, or 3, 1 and 0.
        """
        scored = [*self.each("162", "XXS")]
        scored += [(line, f"{k} {text}") for k in "WDLZU" for line, text in self.each(f"BB{k}")]
        given = [
            (line, key, float(figure))
            for line, text in scored
            for key, figure in re.findall(r"\b([A-Z]{1,3})[ =]{0,4}([0-9]{1,2}(?:\.[0-9])?)", text)
        ]
        win_points = 3 if any(key in _WINS and figure == 3 for _, key, figure in given) else 1
        (win, draw, _), bye = Scoring.of(win_points, 0), None
        worth = dict.fromkeys(_WINS, win) | dict.fromkeys(_DRAWS, draw) | dict.fromkeys(_LOSSES, 0)
        for line, key, figure in given:
            if key in ("P", "PAB", "U") and figure in (0, draw, win):
                bye = {0: 0.0, draw: 0.5, win: 1.0}[figure]
            elif key in ("P", "PAB", "U") or worth.get(key, figure) != figure:
                raise KibitzError(
                    f"Line {line}: I take only events scored 1, ½ and 0, or 3, 1 and 0."
                )
        return win_points, bye

    def acceleration(self) -> list[list[float]]:
        """Each record's points, first and last round, and first and last player."""
        written = (re.findall(r"[0-9]{1,4}(?:\.[0-9])?", text) for _, text in self.each("250"))
        return [list(map(float, figures[-5:])) for figures in written]

    def kept_apart(self, since: int) -> Iterator[tuple[int, tuple[int, int]]]:
        """Each pair that must not meet in that round or a later one, with its line."""
        for code, skipped in (("260", 2), ("XXP", 0)):
            for line, text in self.each(code):
                figures = _numbers(line, text)
                if len(figures) > _LARGEST_GROUP:
                    raise KibitzError(f"Line {line}: it keeps over {_LARGEST_GROUP} players apart.")
                if not skipped or max(figures[:2]) >= since:
                    yield from ((line, p) for p in combinations(sorted({*figures[skipped:]}), 2))

    def booked(self, coming: int) -> Iterator[tuple[int, int, int, str]]:
        """Byes given apart from the players' lines: line, player, round and mark."""
        for line, text in self.each("240"):
            mark = text[0].upper() if text[0].upper() in "FHZ" else "Z"
            number, *players = _numbers(line, text.lstrip("FHZfhz"))
            yield from ((line, player, number, mark) for player in players)
        for line, text in self.each("XXZ"):
            yield from ((line, player, coming, "Z") for player in _numbers(line, text))

    def span(self, order: Order | None, usual: Order | None) -> list[date | None]:
        """The first and the last day, each if it can be read."""
        texts = [self.text("042"), self.text("052")]
        orders = [order] if order else list(possible_orders(texts)) or list(Order)
        spans = {o: [readings(text).get(o) for text in texts] for o in orders}
        forwards = {o: s for o, s in spans.items() if not (s[0] and s[1] and s[1] < s[0])} or spans
        if len({span[0] for span in forwards.values()}) == 1:
            return max(forwards.values(), key=lambda span: span[1] or date.min)
        if usual:
            return forwards[usual]
        raise AmbiguousDateError(
            f"Line {self.line('042')}: “{one_line(texts[0])}” could have the day or the month "
            "first. Say which, with dates:."
        )

    def round_days(self) -> dict[int, date]:
        """Each stands as YY/MM/DD above its round."""
        days = {}
        for _, text in self._records.get("132", ())[:1]:
            for number, start in enumerate(range(91, 91 + 10 * MOST_ROUNDS, 10), 1):
                with suppress(ValueError):
                    written = re.sub("[.-]", "/", text[start : start + 8])
                    days[number] = datetime.strptime(written, "%y/%m/%d").date()
        return days


def _numbers(line: int, text: str) -> list[int]:
    if not (words := text.split()) or not all(re.fullmatch("[0-9]{1,4}", w) for w in words):
        raise KibitzError(f"Line {line}: it should hold only numbers.")
    return list(map(int, words))
