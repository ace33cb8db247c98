"""How many what-if answers a member gets in an hour."""

import math
from collections import deque
from time import monotonic

from cachetools import TTLCache

from bot.errors import KibitzError
from bot.text import counted

_HOUR = 3600


class SpentError(KibitzError):
    pass


class Allowance:
    def __init__(self, an_hour: int) -> None:
        self.an_hour = an_hour
        self._spent: TTLCache[int, deque[float]] = TTLCache(math.inf, _HOUR)

    def spend(self, member: int) -> None:
        now, times = monotonic(), self._spent.get(member, deque(maxlen=self.an_hour))
        if len(times) == self.an_hour and (wait := times[0] + _HOUR - now) > 0:
            raise SpentError(
                f"You have had your {counted(self.an_hour, 'what-if answer')} for this hour. The "
                f"next is free in {counted(math.ceil(wait / 60), 'minute')}."
            )
        times.append(now)
        self._spent[member] = times
