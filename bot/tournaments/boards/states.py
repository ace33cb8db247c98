"""The states of a tournament, an entry and a played board, as they are stored."""

from enum import StrEnum

PLAYED = {1.0: "10", 0.5: "==", 0.0: "01"}  # a tournament board's marks, by White's score
LADDER = "ladder"  # the format whose events /ladder runs


class EventState(StrEnum):
    OPEN = "open"  # which it stays once every round is played, so that a void can reopen a board
    STOPPED = "stopped"  # finished early
    CANCELLED = "cancelled"
    UNDONE = "undone"


class EntryState(StrEnum):
    PLAYING = "playing"
    WITHDRAWN = "withdrawn"  # their results stay
    REMOVED = "removed"  # before they were ever paired
