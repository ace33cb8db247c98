"""The kinds of change to a ledger."""

from enum import StrEnum


class Action(StrEnum):
    """The values are stored, and /club history shows them as they are."""

    REPORT = "report"
    SECOND_REPORT = "second report"
    CONFIRM = "confirm"
    DISPUTE = "dispute"
    WITHDRAW = "withdraw"
    CASUAL = "not a tournament game"
    AGREE = "agree"
    LET_STAND = "let stand"
    EXPIRE = "expire"
    SETTLE = "settle"
    EDIT = "edit"
    VOID = "void"
    UNDO = "undo"
    RESULTS = "results"
    IMPORT = "import"
    CLAIM = "claim"
    JUDGE_CLAIMS = "claims"
    RENAME = "rename"
    SPELLING = "spelling"
    TAG = "tag"
    MERGE = "merge"
    START_RATING = "start rating"
    SEASON = "season"
    SETTINGS = "settings"
    TOURNAMENT = "tournament"
    REBUILD = "rebuild"
