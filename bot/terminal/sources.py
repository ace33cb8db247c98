"""The games in a file. The terminal takes files as they are: no site is asked about them."""

import json
import re
import sys
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path

from bot.errors import Answers, KibitzError, remarking
from bot.games.examine import pick
from bot.games.game import FoundGame
from bot.games.pgn import MAX_BYTES, MAX_GAMES, check_size, clean_pgn, read_game, split_games
from bot.sites.lichess_export import read_export
from bot.terminal.refusals import complain
from bot.text import decode_file, one_line

Unread = Callable[[], FoundGame]
_MOST_EXPORT_BYTES = 10 * MAX_BYTES  # with their analysis, exports are far wordier than PGN
_EXPORT = re.compile(r'\s*\[?\s*\{\s*"\w+"\s*:')
_BETWEEN_EXPORTS = re.compile(r"[\s,\[\]]*")


def games_in(
    source: str, answers: Answers, *, every: bool, encoding: str | None = None
) -> list[Unread]:
    """The chosen games, each to be read when its turn comes."""
    data = _read(source)
    decoded = decode_file(data, encoding)
    remarks = decoded.remarks("give --encoding")
    with remarking(remarks):
        games = _games(decoded.text, len(data), answers)
        chosen = games if every else [games[pick([""] * len(games), "game", answers)]]
    for remark in remarks:
        print("kibitz:", remark, file=sys.stderr)
    return chosen


def _games(text: str, size: int, answers: Answers) -> list[Unread]:
    if not _EXPORT.match(text):
        check_size(size)
        return [partial(read_game, game, answers) for game in split_games(text)]
    if size > _MOST_EXPORT_BYTES:
        raise KibitzError(f"That export is over the limit of {_MOST_EXPORT_BYTES // 10**6} MB.")
    games: list[Unread] = [partial(_read_export, export) for export in _exports(text)]
    if len(games) > MAX_GAMES:
        raise KibitzError(f"That holds over {MAX_GAMES:,} games, the limit. Split the file.")
    return games


def subject(games: Sequence[object], number: int) -> str:
    return f"game {number}: " if len(games) > 1 else ""


def print_pgn(source: str, answers: Answers, encoding: str | None) -> bool:
    """Whether every game could be read."""
    games = games_in(source, answers, every="game" not in answers, encoding=encoding)
    all_read = True
    for number, read in enumerate(games, 1):
        try:
            print(clean_pgn(read().game), end="\n\n")
        except KibitzError as error:
            complain(error, subject(games, number))
            all_read = False
    return all_read


def _read(source: str) -> bytes:
    try:
        with sys.stdin.buffer if source == "-" else Path(source).open("rb") as file:
            return file.read(_MOST_EXPORT_BYTES + 1)
    except OSError as error:
        raise KibitzError(
            f"{one_line(source, 200)} is neither a game's link nor a file that can be read "
            f"({error.strerror})."
        ) from None


def _exports(text: str) -> Iterator[str]:
    """The text of each game: one alone, one a line, or an array of them."""
    decoder, position = json.JSONDecoder(), 0
    while (gap := _BETWEEN_EXPORTS.match(text, position)) and gap.end() < len(text):
        try:
            position = decoder.raw_decode(text, gap.end())[1]
        except (ValueError, RecursionError) as error:
            raise KibitzError(f"That Lichess export is not valid JSON: {error}.") from None
        yield text[gap.end() : position]


def _read_export(text: str) -> FoundGame:
    export = json.loads(text)
    if not isinstance(export, dict) or not {"moves", "players", "status"} <= export.keys():
        raise KibitzError("That JSON is not a Lichess game: it needs moves, players and status.")
    return read_export(export)
