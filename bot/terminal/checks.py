"""One line of `kibitz doctor`."""

from enum import StrEnum
from typing import NamedTuple


class Verdict(StrEnum):
    OK = "ok"
    TIP = "tip"
    FAIL = "FAIL"


class Finding(NamedTuple):
    verdict: Verdict
    subject: str
    text: str

    def __str__(self) -> str:
        return f"{self.verdict:<5} {self.subject:<9} {self.text}"
