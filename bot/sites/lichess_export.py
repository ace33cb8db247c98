"""Read a game as Lichess's API and its JSON exports give it."""

import logging
from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Any

from bot.errors import KibitzError, SiteError
from bot.games.game import DRAW, MAX_PLIES, UNKNOWN_RESULT, FoundGame, Game, GamePlayer
from bot.games.lichess_scores import imported_analysis
from bot.games.links import LICHESS_ID, LichessGame
from bot.games.numbers import LATEST_SECOND, sensible
from bot.games.starting_position import starting_board
from bot.text import one_line

_log = logging.getLogger(__name__)
STILL_PLAYING = "That game is still being played. Send it again once it has finished."
_MOST_RATING, _MOST_SECONDS = 9999, 10**8
DRAWN = frozenset(("draw", "stalemate", "outoftime", "timeout", "insufficientMaterialClaim"))
UNPLAYED = ("aborted", "noStart")
_FINISHED = DRAWN | {*UNPLAYED, "mate", "resign", "cheat", "unknownFinish", "variantEnd"}


def is_being_played(export: Mapping[str, Any]) -> bool:
    """An unknown status counts as unfinished. An import with no result only looks unfinished."""
    return str(export.get("status")) not in _FINISHED and export.get("source") != "import"


def has_a_bot(export: Mapping[str, Any]) -> bool:
    return any(map(_is_a_bot, export["players"].values()))


def _is_a_bot(player: Mapping[str, Any]) -> bool:
    """Lichess's own computer, or an account that a program plays on."""
    return "aiLevel" in player or (player.get("user") or {}).get("title") == "BOT"


def read_export(export: Mapping[str, Any]) -> FoundGame:
    if is_being_played(export):
        raise KibitzError(STILL_PLAYING)
    try:
        game = _game(export)
        entries = export.get("analysis") or ()
        summary = export["players"]["white"].get("analysis", {})
        judged = "blunder" in summary or any("judgment" in entry for entry in entries)
        return FoundGame(game, imported_analysis(game, entries, judged=judged))
    except (LookupError, TypeError, ValueError, AttributeError, OverflowError) as error:
        _log.warning("A Lichess export cannot be read: %s", one_line(repr(error), 200))
        raise SiteError(
            "That Lichess game cannot be read: part of it is missing or makes no sense.",
            "Try its PGN.",
        ) from error


def _game(export: Mapping[str, Any]) -> Game:
    board = starting_board(export.get("variant", ""), export.get("initialFen"))
    fen, written = board.fen(), export["moves"].split()
    if not written or export["status"] in UNPLAYED:
        raise KibitzError("That game was aborted: there are no moves to review.")
    if len(written) > MAX_PLIES:
        raise KibitzError(f"That game is over the limit of {MAX_PLIES // 2} moves.")
    for san in written:
        if not board.push_san(san):
            raise ValueError("null move")
    game_id = str(export.get("id"))
    url = LichessGame(game_id).url if LICHESS_ID.fullmatch(game_id) else None
    undecided = DRAW if export["status"] in DRAWN else UNKNOWN_RESULT
    result = {"white": "1-0", "black": "0-1"}.get(export.get("winner", ""), undecided)
    return Game(
        moves=tuple(board.move_stack),
        white=_player(export["players"]["white"]),
        black=_player(export["players"]["black"]),
        result=board.result() if result == UNKNOWN_RESULT else result,
        fen=fen,
        chess960=board.chess960,
        clocks=tuple(
            sensible(left, _MOST_SECONDS * 100) / 100
            for left in export.get("clocks", ())[: len(written)]
        ),
        tags=_tags(export, url),
        url=url,
    )


def _player(data: Mapping[str, Any]) -> GamePlayer:
    rating = int(sensible(data["rating"], _MOST_RATING)) if data.get("rating") else None
    if user := data.get("user"):
        name = one_line(user.get("name") or user["id"])
        return GamePlayer(name, rating, f"lichess:{name.lower()}")
    if "aiLevel" in data:
        return GamePlayer(f"Stockfish level {sensible(data['aiLevel'], 99):.0f}")
    return GamePlayer(one_line(data.get("name", "")) or "Anonymous", rating)


def _tags(export: Mapping[str, Any], url: str | None) -> dict[str, str]:
    tags = {"Site": url or "lichess.org"}
    if millis := export.get("createdAt"):
        seconds = sensible(millis, LATEST_SECOND * 1000) / 1000
        began = datetime.fromtimestamp(seconds, UTC)
        tags["Date"] = tags["UTCDate"] = f"{began:%Y.%m.%d}"
        tags["UTCTime"] = f"{began:%H:%M:%S}"
    if clock := export.get("clock"):
        initial, increment = (sensible(clock[k], _MOST_SECONDS) for k in ("initial", "increment"))
        tags["TimeControl"] = f"{int(initial)}+{int(increment)}"
    if opening := export.get("opening"):
        tags["Opening"] = one_line(opening["name"], 120)
    for side in ("white", "black"):
        if _is_a_bot(export["players"][side]):
            tags[f"{side.title()}Title"] = "BOT"
    return tags
