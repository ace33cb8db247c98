"""All that a comment on a move rests on, besides the board. Stored positions keep it."""

from dataclasses import dataclass
from typing import Any, Self

import chess

from bot.analysis import Line, parse_score
from bot.scoring.labels import Label, MoveFacts
from bot.tactics.findings import Reason


@dataclass(frozen=True)
class Evidence:
    """Scores are the mover's."""

    reasons: tuple[Reason, ...]
    facts: MoveFacts  # only the scores, `is_best` and `is_book` count
    label: Label | None
    other: Line | None  # for an error the better move, and for a highlight the next best
    offered: chess.Square | None = None  # where a sacrifice leaves its piece
    is_checked: bool = True  # False while no reason has been looked for

    def to_json(self) -> dict[str, Any]:
        facts = self.facts
        return vars(self) | {
            "reasons": [reason.to_json() for reason in self.reasons],
            "facts": [str(facts.before), str(facts.after), facts.is_best, facts.is_book],
            "other": self.other and self.other.to_json(),
        }

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Self:
        before, after, is_best, is_book = data["facts"]
        return cls(
            tuple(map(Reason.from_json, data.get("reasons", ()))),
            MoveFacts(parse_score(before), parse_score(after), is_best, is_book),
            data["label"] and Label(data["label"]),
            data["other"] and Line.from_json(data["other"]),
            data.get("offered"),
            data.get("is_checked", False),
        )
