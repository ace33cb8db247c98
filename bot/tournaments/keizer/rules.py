"""What a club sets for its Keizer."""

import re
from dataclasses import dataclass
from fractions import Fraction

from bot.errors import KibitzError
from bot.text import one_line
from bot.tournaments.event import Event
from bot.tournaments.points import Mark

_SIGNS = {"½": "1/2", "⅓": "1/3", "⅔": "2/3", "¼": "1/4", "¾": "3/4"}


@dataclass(frozen=True)
class KeizerRules:
    """Stored by these names. A share is of one's own value, as `read_share` writes it."""

    rematch_after: int = 4  # rounds in between
    top_value: int = 0  # 0: by the size of the field
    bye: str = "2/3"
    duty: str = "2/3"
    excused: str = "1/3"
    absent: str = "0"
    left: str = ""  # for a win against a leaver. With none, leavers stay in the table

    @classmethod
    def of(cls, event: Event) -> "KeizerRules":
        return cls(**event.format_rules)

    @property
    def shares(self) -> dict[str, str]:
        """For a round without a game, by its mark."""
        return {
            Mark.PAIRING_BYE: self.bye,
            Mark.FULL_BYE: self.duty,
            Mark.HALF_BYE: self.excused,
            Mark.ZERO_BYE: self.absent,
        }


def read_share(text: str) -> str:
    """From 1/3, 35% or 0.35. It stays a fraction if it was one."""
    written = _SIGNS.get(text.strip(), text).replace(" ", "").replace(",", ".")
    if re.fullmatch(r"[0-9]{1,2}/[1-9][0-9]?|[0-9]{1,3}%|[01]|[01]?\.[0-9]{1,2}", written):
        share = Fraction(int(written[:-1]), 100) if "%" in written else Fraction(written)
        if share <= 1:
            return str(share) if "/" in written else f"{float(share):g}"
    raise KibitzError(f"Write “{one_line(text, 20)}” as a share from 0 to 1, such as 1/3 or 35%.")
