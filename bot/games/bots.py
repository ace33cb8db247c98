"""Games against a site's coach or bots, by the tags that the sites give them."""

import re
from collections.abc import Mapping

COACH_EVENT = "Play vs Coach"
_CHESSCOM_EVENTS = (COACH_EVENT, "Play vs Bot", "vs. Computer", "Computer Opponent")
_CHESSCOM_LINK = re.compile(r"chess\.com/(?:analysis/)?game/(?:computer|coach)/")
_LICHESS_COMPUTER = re.compile(r"(?:lichess AI|Stockfish) level [0-9]+")


def is_against_a_bot(tags: Mapping[str, str], *names: str) -> bool:
    """They allow hints and takebacks, and a bot's rating is nominal."""
    return (
        tags.get("Event") in _CHESSCOM_EVENTS
        or bool(_CHESSCOM_LINK.search(tags.get("Link", "")))
        or "BOT" in (tags.get("WhiteTitle"), tags.get("BlackTitle"))
        or any(map(_LICHESS_COMPUTER.fullmatch, names))
    )
