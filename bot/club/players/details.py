"""A player's spellings, tags and site names, and what becomes of them when two players are one."""

import re
from collections.abc import Iterable
from typing import Any

from bot.club.players.likeness import spelling_key
from bot.club.players.particulars import with_facts
from bot.club.settings import MAIN_POOL
from bot.club.values import Player
from bot.errors import KibitzError
from bot.text import one_line

_MOST_SPELLINGS, _MOST_TAGS, _MOST_HANDLES = 20, 10, 10


def tag_called(text: str) -> str:
    tag = " ".join(text.lower().split())
    if not re.fullmatch(r"\w[\w +'./-]{0,19}", tag):
        raise KibitzError(f"“{one_line(text, 30)}” is not a tag of up to 20 letters or digits.")
    return tag


def with_tags(player: Player, tags: Iterable[str]) -> list[str]:
    if len(joined := sorted({*player.tags, *tags})) > _MOST_TAGS:
        raise KibitzError(f"{player.name} would have over {_MOST_TAGS} tags, the limit.")
    return joined


def with_handles(player: Player, handles: Iterable[str]) -> list[str]:
    return list(dict.fromkeys((*player.handles, *handles)))[-_MOST_HANDLES:]


def with_spellings(player: Player, spellings: Iterable[str], name: str | None = None) -> list[str]:
    """The latest ones, without the name that the player has or is getting."""
    by_key = {spelling_key(text): text for text in (*player.spellings, *spellings) if text}
    by_key.pop(spelling_key(name or player.name), None)
    return list(by_key.values())[-_MOST_SPELLINGS:]


def renamed(player: Player, name: str) -> dict[str, Any]:
    """The old name still finds them, and Discord no longer changes a member's."""
    return {
        "name": name,
        "spellings": with_spellings(player, [player.name], name),
        "on_roster": player.on_roster or player.user_id is not None,
    }


def merged(target: Player, guest: Player, takes_name: bool) -> dict[str, Any]:
    """The target's columns with the guest joined. Where both have a rating, its own stays."""
    name = guest.name if takes_name else target.name
    rated = guest if target.start_rating is None else target
    starts = dict(guest.pool_starts)
    if rated is target:
        starts.pop(MAIN_POOL, None)
    return {
        "name": name,
        "on_roster": target.on_roster or guest.on_roster or takes_name,
        "start_rating": rated.start_rating,
        "prior_games": rated.prior_games or target.prior_games,
        "pool_starts": {**starts, **target.pool_starts},
        "spellings": with_spellings(target, [*guest.spellings, target.name], name),
        "tags": sorted({*target.tags, *guest.tags})[:_MOST_TAGS],
        "handles": with_handles(target, guest.handles),
        "particulars": with_facts(guest.particulars, target.particulars),
        "is_off_page": target.is_off_page or guest.is_off_page,
    }
