"""Find the games that links point to. Only ids are kept, so no pasted address is ever fetched."""

import re
from dataclasses import dataclass, field
from urllib.parse import unquote

import chess

from bot.games.addresses import LANGUAGE, LICHESS, Address, addresses_in

USERNAME = re.compile(r"[A-Za-z0-9_][A-Za-z0-9_-]{1,29}")

_ID = "[A-Za-z0-9]{8}"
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


def find_links(text: str) -> list[Link]:
    """The distinct games linked in a text, in order."""
    return list(dict.fromkeys(filter(None, map(link_at, addresses_in(text)))))


def link_at(address: Address) -> Link | None:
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
