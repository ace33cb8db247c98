"""Rounding for display. Halves go up, where Python's `round` sends them to the even number."""

import math
from decimal import Decimal
from fractions import Fraction


def whole(value: float | Fraction) -> int:
    return math.floor(Fraction(value) + Fraction(1, 2))


def decimals(value: float | Fraction, places: int) -> Decimal:
    return Decimal(whole(Fraction(value) * 10**places)).scaleb(-places)
