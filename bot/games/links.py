"""Find the games that links point to, and odd links that look like a game's but lead to none.

Only ids are kept, so no pasted address is ever fetched.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain, pairwise
from typing import NamedTuple
from urllib.parse import unquote

import chess

from bot.errors import UnusableLinkError

LICHESS, CHESSCOM = "lichess.org", "chess.com"
LANGUAGE = "/[a-z]{2}(?:-[A-Za-z]{2})?(?=/)"  # may come first in a path
USERNAME = re.compile(r"[A-Za-z0-9_][A-Za-z0-9_-]{1,29}")
LICHESS_ID = re.compile("[A-Za-z0-9]{8}")

_HOST = re.compile(
    # Without its scheme, it must not be the end of another host's name or path.
    r"(?:https?://|(?<![a-z0-9@])(?<![a-z0-9][./-]))"
    r"(?:(?:www|m|[a-z]{2})\.)?(lichess\.org|chess\.com)(?=/)",
    re.ASCII | re.IGNORECASE,
)
_UNBROKEN = re.compile(r"[^\s<>`|]*")
_LEAD_CHARACTERS = 100

_ID = LICHESS_ID.pattern
_OWN_ID = rf"(?P<id>{_ID})(?:[\w-]{{4}})?"  # a player's own link has four more characters
_SIDE = "(?P<side>white|black)"
# A path ends at anything but a letter, a digit or a further part.
_END = r"(?!/?[A-Za-z0-9])/?"
_LICHESS_GAMES = (
    rf"/game/export/gif/(?:{_SIDE}/|thumbnail/)?(?P<id>{_ID})\.gif",
    rf"/(?:game/export|api/game)/{_OWN_ID}(?:\.pgn)?{_END}",
    rf"/(?:embed/|[a-z]{{2}}/)?game/{_OWN_ID}(?:/{_SIDE})?(?:/[a-z]+)*{_END}",
    rf"/(?:embed/)?{_OWN_ID}(?:/{_SIDE})?(?:/analysis)?{_END}",
)
_PLY = r"(?:(?:\?[\w=&%.+-]*)?#(?P<ply>[0-9]{1,4})(?![0-9]))?"
_STUDY = rf"/study/(?:embed/)?(?P<id>{_ID})(?:/(?P<chapter>{_ID}))?(?:\.pgn|\.gif)?"
_BROADCAST = rf"/broadcast/[^/]+/[^/]+/(?P<id>{_ID})(?:/(?P<chapter>{_ID}))?"
_MOVES = "/analysis/pgn/"
# In moves, ? and # are marks, unless a query or a ply follows.
_AFTER_MOVES = re.compile(r"\?[a-z_]{3,}=|#(?:[0-9]+|last)[^A-Za-z0-9]*$")
# As Chess.com's apps share a game: "Check out this #chess game: ann vs ben - LINK".
_SHARED_BY = re.compile(rf"(?<![\w-])({USERNAME.pattern}) vs\.? ({USERNAME.pattern})\s+[-–—]\s*<?$")
# Pages whose names have the shape of a game's id.
_LICHESS_PAGES = re.compile(
    "analysis|training|practice|streamer|features|timeline|insights|settings|tutorial|password"
    "|checkout|variants|download|explorer|contacts|openings|leaderboards|verification|manifest",
    re.IGNORECASE,
)

_MOST_ODD_LINKS, _LONGEST_PATH = 3, 120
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
class LichessGame:
    id: str
    ply: int | None = field(default=None, compare=False)
    side: chess.Color | None = field(default=None, compare=False)

    @property
    def url(self) -> str:
        """The short form, which redirects. Stored results and reviews are filed under it."""
        return f"https://lichess.org/{self.id}"


@dataclass(frozen=True)
class LichessStudy:
    """A study or a broadcast round, or one chapter or game of it."""

    id: str
    chapter: str | None = None
    broadcast: bool = False
    ply: int | None = field(default=None, compare=False)

    @property
    def url(self) -> str:
        section = "broadcast/-/-" if self.broadcast else "study"
        return f"https://lichess.org/{section}/{self.id}/{self.chapter or ''}".rstrip("/")


@dataclass(frozen=True)
class LichessMoves:
    """An analysis board with the moves in its address."""

    moves: str

    @property
    def url(self) -> str:
        return "https://lichess.org/analysis"


@dataclass(frozen=True)
class ChesscomGame:
    id: int
    kind: str | None = None  # live, daily, computer or coach: each numbers its games separately
    username: str | None = field(default=None, compare=False)
    players: tuple[str, ...] = field(default=(), compare=False)  # by the words before the link

    @property
    def url(self) -> str:
        return f"https://www.chess.com/game/{f'{self.kind}/' if self.kind else ''}{self.id}"


Link = LichessGame | LichessStudy | LichessMoves | ChesscomGame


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


class Address(NamedTuple):
    host: str
    rest: str  # from the first slash, and perhaps into the words that follow
    lead: str  # the words just before it


def addresses_in(text: str) -> Iterator[Address]:
    for host, following in pairwise(chain(_HOST.finditer(text), [None])):
        assert host
        rest = _UNBROKEN.match(text, host.end(), following.start() if following else len(text))
        assert rest
        lead = text[max(0, host.start() - _LEAD_CHARACTERS) : host.start()]
        # Markdown's underscores come in pairs, and the closing ones are no part of a name.
        underscores = lead[len(lead.rstrip("_")) :]
        yield Address(host[1].lower(), rest[0].removesuffix(underscores), lead)


def find_links(text: str) -> list[Link]:
    """The distinct games linked in a text, in order."""
    return list(dict.fromkeys(filter(None, map(_link_at, addresses_in(text)))))


def odd_links(text: str) -> list[OddLink]:
    """The first few."""
    found: list[OddLink] = []
    for address in addresses_in(text):
        if (odd := _odd_link(address)) and odd not in found:
            found.append(odd)
        if len(found) == _MOST_ODD_LINKS:
            break
    return found


def _link_at(address: Address) -> Link | None:
    return _lichess(address.rest) if address.host == LICHESS else _chesscom(address)


def _lichess(address: str) -> Link | None:
    if address.startswith(_MOVES):
        moves = _moves_in(address.removeprefix(_MOVES))
        return LichessMoves(moves) if moves else None
    for pattern in _LICHESS_GAMES:
        if match := re.match(pattern + _PLY, address, re.ASCII):
            if _LICHESS_PAGES.match(address, match.start("id")):
                return None
            side = match.groupdict().get("side")
            return LichessGame(match["id"], _ply(match), side == "white" if side else None)
    for pattern in (_STUDY, _BROADCAST):
        if match := re.match(pattern + _END + _PLY, address, re.ASCII):
            return LichessStudy(match["id"], match["chapter"], pattern == _BROADCAST, _ply(match))
    return None


def _ply(match: re.Match[str]) -> int | None:
    return int(match["ply"]) if match["ply"] else None


def _moves_in(address: str) -> str:
    """Up to a bracket that was opened before the link: the others belong to the moves."""
    depth = 0
    for bracket in re.finditer(r"[()\[\]]", address):
        depth += 1 if bracket[0] in "([" else -1
        if depth < 0:
            address = address[: bracket.start()]
            break
    written = _AFTER_MOVES.split(address)[0]
    # After the last square or castling, another script is the sentence going on.
    if moves := re.match(r".*[0-9O][!-~½]*", written):
        written = moves[0]
    return re.sub("[_+]", " ", unquote(written.rstrip("/.,;:~_*")))


def _chesscom(address: Address) -> Link | None:
    number, kind = "(?P<id>[1-9][0-9]{0,15})", "(?P<kind>live|daily|computer|coach)"
    patterns = (
        rf"(?:(?:analysis|share)/)?game/(?:{kind}/)?(?:default/)?{number}",
        rf"{kind}/game/{number}",
        rf"{kind}#g={number}",
        rf"(?P<kind>livechess|echess)/game(?:\.html)?\?id={number}",
    )
    for pattern in patterns:
        if match := re.match(rf"(?:{LANGUAGE})?/{pattern}(?![A-Za-z0-9])", address.rest):
            name = re.search(rf"[?&;]username=({USERNAME.pattern})", address.rest)
            shared = _SHARED_BY.search(address.lead)
            return ChesscomGame(
                int(match["id"]),
                {"livechess": "live", "echess": "daily"}.get(match["kind"], match["kind"]),
                name[1] if name else None,
                shared.groups() if shared else (),
            )
    return None


def _odd_link(address: Address) -> OddLink | None:
    path = re.split(r"[^A-Za-z0-9_/@.-]", address.rest[:_LONGEST_PATH])[0].rstrip(".")
    page = re.sub(f"^{LANGUAGE}", "", path)
    if _link_at(address) or _OTHER_PAGES[address.host].match(page):
        return None
    if address.host == CHESSCOM and _UNPUBLISHED.match(page):
        return OddLink(address.host, path, is_unpublished=True)
    if not _LOOKS_LIKE_A_GAME[address.host].search(page):
        return None
    if address.host == LICHESS:
        # The last 4 characters of a player's own link are that player's secret.
        path = re.sub(r"(?<=/[A-Za-z0-9]{8})[\w-]{4}(?![\w-])", "****", path)
    return OddLink(address.host, path, is_unpublished=False)
