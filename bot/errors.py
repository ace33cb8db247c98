"""Errors whose text is written for the person who caused them, or who can fix them."""

import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Self


class KibitzError(Exception):
    """A refusal. Its text is plain, names the cause and says what to do next."""


class NotAGameError(KibitzError):
    """The text or link holds no game. Nobody is told, unless they asked for a review."""


class UnusableLinkError(NotAGameError):
    """The link may be a game's, but cannot be followed. Whoever asked is told why."""


class SiteError(KibitzError):
    """A chess site gave no usable answer. A host is told the cause, and a member the advice too."""

    def __init__(self, cause: str, advice: str = "") -> None:
        super().__init__(f"{cause} {advice}".strip())
        self.cause = cause


class NotFoundError(SiteError):
    """A chess site says that it has no such thing."""


class UnavailableError(SiteError):
    """A chess site is down, out of reach or busy, for now."""


class NoAnswerError(UnavailableError):
    """A chess site let a request time out."""


class PausedError(UnavailableError):
    """A chess site has asked for a pause, and is sent nothing until that is over."""

    def __init__(self, site: str, seconds: float) -> None:
        super().__init__(
            f"{site} asked me to slow down.", f"Try again in {math.ceil(seconds)} seconds."
        )
        self.site, self.seconds = site, seconds


class RefusedError(SiteError):
    """A chess site is up, and turned the request away."""

    def __init__(self, cause: str, advice: str, status: int) -> None:
        super().__init__(cause, advice)
        self.status = status


class EngineError(KibitzError):
    """No engine could do the work."""


@dataclass(frozen=True)
class Option:
    label: str
    key: str
    value: str


Answers = Mapping[str, str]


class Question(KibitzError):
    """The input is ambiguous. Try again with the chosen option's key and value in the answers."""

    def __init__(self, text: str, options: Sequence[Option]) -> None:
        super().__init__(text)
        self.options = tuple(options)

    def __reduce__(self) -> tuple[type[Self], tuple[str, Sequence[Option]]]:
        """It may be raised in a worker process."""
        return type(self), (str(self), self.options)


@contextmanager
def remarking(remarks: Sequence[str]) -> Iterator[None]:
    """Add these sentences to any refusal or question."""
    try:
        yield
    except KibitzError as error:
        error.args = (" ".join([str(error), *remarks]),)
        raise
