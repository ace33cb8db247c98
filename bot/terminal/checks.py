"""One line of `kibitz doctor`."""

from enum import StrEnum
from typing import NamedTuple


class Severity(StrEnum):
    OK = "ok"
    TIP = "tip"
    FAIL = "FAIL"


class Diagnosis(NamedTuple):
    severity: Severity
    subject: str
    text: str

    def __str__(self) -> str:
        return f"{self.severity:<5} {self.subject:<9} {self.text}"
