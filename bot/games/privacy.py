"""Taking a site name, and the link that leads to it, out of a stored game."""

import re
from typing import Any

FORMER_MEMBER = "Former member"


def game_without(game: dict[str, Any], account: str) -> dict[str, Any]:
    """Tags and comments repeat both, as in “ann won by resignation”."""
    words = [account.partition(":")[2], (game["url"] or "").rpartition("/")[2]]
    telling = re.compile(
        "|".join(rf"\b{re.escape(word)}\b" for word in words if word), re.IGNORECASE
    )
    left = game | {"url": None}
    left["tags"] = {key: text for key, text in game["tags"].items() if not telling.search(text)}
    for side in (side for side in ("white", "black") if game[side]["account"] == account):
        left[side] = game[side] | {"name": FORMER_MEMBER, "account": None}
    if notes := game.get("notes"):
        entries = [
            (ply, kind, telling.sub("…", text) if kind == "{" else text)
            for ply, kind, text in notes["entries"]
        ]
        left["notes"] = notes | {"entries": entries}
    return left
