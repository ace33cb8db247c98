"""Whether whoever is behind a request can be told that it waits for a site, and so lets it wait."""

import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from typing import NamedTuple

from bot.errors import PausedError

_LONGEST_WAIT_SECONDS = 600  # Discord lets a command be answered for 15 minutes
Tell = Callable[[PausedError], None]


class _Patience(NamedTuple):
    tell: Tell
    until: float


_patience = ContextVar[_Patience | None]("patience", default=None)


def patience(tell: Tell) -> AbstractContextManager[None]:
    """For the requests made here, and by tasks begun here."""
    return _with(_Patience(tell, time.monotonic() + _LONGEST_WAIT_SECONDS))


def impatience(*, unless: bool = False) -> AbstractContextManager[None]:
    """For requests that can be done without: they fail at once during a pause."""
    return _with(_patience.get() if unless else None)


@contextmanager
def _with(own: _Patience | None) -> Iterator[None]:
    token = _patience.set(own)
    try:
        yield
    finally:
        _patience.reset(token)


def will_wait(pause: PausedError) -> bool:
    """If so, they have been told."""
    own = _patience.get()
    if own is None or time.monotonic() + pause.seconds > own.until:
        return False
    own.tell(pause)
    return True
