"""Find the games that links point to. Only ids are kept, so no pasted address is ever fetched."""

import re
from dataclasses import dataclass, field
from urllib.parse import parse_qs, unquote

import chess

USERNAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9_-]{1,29}")

_ADDRESS = re.compile(
    r"(?<![\w.@/=-])(?i:(?:https?://)?(?:(?:www|m|[a-z]{2})\.)?(lichess\.org|chess\.com))"
    r"(/[^\s<>\"'`|*()\[\]{}]{0,4000})"
)
_ID = "[A-Za-z0-9]{8}"
_SIDE = "(?P<side>white|black)"
_LICHESS_GAMES = (
    rf"(?P<id>{_ID})(?:[\w-]{{4}}|/{_SIDE}(?:/analysis)?)?",
    rf"embed/(?:game/)?(?P<id>{_ID})(?:/{_SIDE})?",
    rf"(?:game/export|api/game)/(?P<id>{_ID})(?:\.pgn)?",
    rf"game/export/gif/(?:{_SIDE}/|thumbnail/)?(?P<id>{_ID})\.gif",
)
# Pages whose names have the shape of a game's id.
_LICHESS_PAGES = re.compile(
    "analysis|training|practice|streamer|features|timeline|insights|settings|tutorial|password"
    "|checkout|variants|download|explorer|contacts|openings|leaderboards|verification",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class LichessGame:
    id: str
    ply: int | None = field(default=None, compare=False)
    side: chess.Color | None = field(default=None, compare=False)

    @property
    def url(self) -> str:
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
    kind: str | None = None  # live, daily or computer: each numbers its games separately
    username: str | None = field(default=None, compare=False)

    @property
    def url(self) -> str:
        return f"https://www.chess.com/game/{f'{self.kind}/' if self.kind else ''}{self.id}"


Link = LichessGame | LichessStudy | LichessMoves | ChesscomGame


def find_links(text: str) -> list[Link]:
    """The distinct games linked in a text, in order."""
    found = (
        (_lichess if host.lower() == "lichess.org" else _chesscom)(rest.rstrip(".,;:!?~_…"))
        for host, rest in _ADDRESS.findall(text)
    )
    return list(dict.fromkeys(link for link in found if link))


def _lichess(address: str) -> Link | None:
    address, _, fragment = address.partition("#")
    path = address.partition("?")[0].strip("/")
    ply = int(fragment) if re.fullmatch("[0-9]{1,4}", fragment) else None
    if not _LICHESS_PAGES.fullmatch(path.split("/")[0]):
        for pattern in _LICHESS_GAMES:
            if match := re.fullmatch(pattern, path, re.ASCII):
                side = match.groupdict().get("side")
                return LichessGame(match["id"], ply, side == "white" if side else None)
    if match := re.fullmatch(rf"study/(?:embed/)?({_ID})(?:/({_ID}))?(?:\.pgn|\.gif)?", path):
        return LichessStudy(match[1], match[2], ply=ply)
    if match := re.fullmatch(rf"broadcast/[^/]+/[^/]+/({_ID})(?:/({_ID}))?", path):
        return LichessStudy(match[1], match[2], broadcast=True, ply=ply)
    if match := re.fullmatch("analysis/pgn/(.+)", path):
        return LichessMoves(re.sub("[_+]", " ", unquote(match[1])))
    return None


def _chesscom(address: str) -> Link | None:
    number, kind = "(?P<id>[1-9][0-9]{0,15})", "(?P<kind>live|daily|computer)"
    patterns = (
        rf"(?:(?:analysis|share)/)?game/(?:{kind}/)?(?:default/)?{number}",
        rf"{kind}/game/{number}",
        rf"{kind}#g={number}",
        rf"(?P<kind>livechess|echess)/game(?:\.html)?\?id={number}",
    )
    for pattern in patterns:
        if match := re.match(rf"/(?:[a-z]{{2}}(?:-[A-Za-z]{{2}})?/)?{pattern}(?!\w)", address):
            query = parse_qs(address.partition("?")[2].partition("#")[0])
            name = query.get("username", [""])[0]
            named = {"livechess": "live", "echess": "daily"}.get(match["kind"], match["kind"])
            return ChesscomGame(int(match["id"]), named, name if USERNAME.fullmatch(name) else None)
    return None
