"""Addresses that look like a game's, but give no link to follow."""

import re
from dataclasses import dataclass

from bot.errors import UnusableLinkError
from bot.games.addresses import CHESSCOM, LANGUAGE, LICHESS, Address, addresses_in
from bot.games.links import link_at

_MOST = 3
_LONGEST_PATH = 120
_UNPUBLISHED = re.compile(
    r"/(?:events/.|a/.|games/view/|analysis/(?:game/(?:pgn|master)|library|collection)/"
    r"|variants/.*game/)"
)
# Pages with ids or names of their own, for things that are not games.
_OTHER_PAGES = {
    LICHESS: re.compile(
        r"/(?:@|analysis|blog|challenge|class|coach|editor|forum|inbox|insights|learn|opening|page"
        r"|practice|racer|simul|storm|streamer|swiss|team|tournament|training|ublog|variant|video"
        r"|study/(?:by|topic)|broadcast/by)/|/broadcast/[^/]+/[^/]+/?$"
    ),
    CHESSCOM: re.compile(
        r"/(?:article|blog|clubs?|courses|forum|leagues|lessons?|member|news|openings|play"
        r"|puzzles?|stats|tournament|video|votechess)/"
    ),
}
_LOOKS_LIKE_A_GAME = {
    # An id has 8 or 12 characters, and unlike a word it has a digit or a capital inside.
    LICHESS: re.compile(
        r"^/game/.|/(?=[A-Za-z0-9]+?[A-Z0-9])[A-Za-z0-9]{8}(?:[A-Za-z0-9]{4})?(?![A-Za-z0-9])"
    ),
    CHESSCOM: re.compile(r"/game/.|/[0-9]{8,}(?![0-9])"),
}


@dataclass(frozen=True)
class OddLink:
    host: str
    path: str
    is_unpublished: bool  # understood, and not served by the site's API

    def refusal(self) -> UnusableLinkError:
        if self.is_unpublished:
            return UnusableLinkError(
                "That kind of Chess.com link cannot be fetched: Chess.com publishes only its "
                "members' live and daily games. Paste the game's PGN instead."
            )
        return UnusableLinkError(
            f"That {self.host} address looks like a game, but I do not know its form. It may be "
            "cut short, or the site may have changed its links. Paste the game's PGN instead."
        )


def odd_links(text: str) -> list[OddLink]:
    """The first few."""
    found: list[OddLink] = []
    for address in addresses_in(text):
        if (odd := _odd_link(address)) and odd not in found:
            found.append(odd)
        if len(found) == _MOST:
            break
    return found


def _odd_link(address: Address) -> OddLink | None:
    path = re.split(r"[^A-Za-z0-9_/@.-]", address.rest[:_LONGEST_PATH])[0].rstrip(".")
    page = re.sub(f"^{LANGUAGE}", "", path)
    if link_at(address) or _OTHER_PAGES[address.host].match(page):
        return None
    if address.host == CHESSCOM and _UNPUBLISHED.match(page):
        return OddLink(address.host, path, is_unpublished=True)
    if not _LOOKS_LIKE_A_GAME[address.host].search(page):
        return None
    if address.host == LICHESS:
        # The last 4 characters of a player's own link are that player's secret.
        path = re.sub(r"(?<=/[A-Za-z0-9]{8})[\w-]{4}(?![\w-])", "****", path)
    return OddLink(address.host, path, is_unpublished=False)
