"""What a column or a setting goes back to, when other changes have come since."""

from typing import Any


class ChangedAgainError(Exception):
    pass


def reverted(current: Any, before: Any, after: Any) -> Any:
    """Lists and dicts go back item by item, so that a later tag or pool stays."""
    if current == after:
        return before
    if isinstance(current, list):
        kept = [item for item in current if item in before or item not in after]
        return kept + [item for item in before if item not in after and item not in kept]
    if isinstance(current, dict):
        changed = {key for key in (*before, *after) if before.get(key) != after.get(key)}
        if all(current.get(key) == after.get(key) for key in changed):
            kept_items = {key: value for key, value in current.items() if key not in changed}
            return kept_items | {key: before[key] for key in before if key in changed}
    raise ChangedAgainError
