"""The results in a PGN file."""

import re

from bot.club.dates import local_day
from bot.club.players.names import Name
from bot.games.links import USERNAME
from bot.games.pgn import GameText, tagged_games
from bot.games.results import read_result
from bot.imports.batch import Batch, StoredPlace, Unit
from bot.imports.read.dates import DateRules, calendars
from bot.imports.read.tables import results
from bot.imports.read.tables.cells import header_separator
from bot.imports.read.tables.columns import Columns, TableKind
from bot.imports.read.tables.tables import FileTable
from bot.imports.read.unrated import Unrated, why_unrated
from bot.text import counted, one_line

_TAG = re.compile(
    r"""\[[ \t]{0,9}(?:Event|Site|Date|White|Black|Result|Round|Variant|FEN)[ \t]{0,9}["“”„«'‘’]""",
    re.I,
)
_HEADER = ("White", "Black", "Result", "Date", "Link")
_TIME_TAGS = (("UTCDate", "UTCTime"), ("", "StartTime"), ("", "Time"), ("EndDate", "EndTime"))
_NEVER_FINISHED = re.compile(r"abandoned|unplayed|unterminated|no ?start|aborted", re.IGNORECASE)
_SITE = re.compile(
    r"(?:https?://)?(?:www\.)?(lichess)(?:\.org)?/?|(?:https?://)?(?:www\.)?chess\.com/?"
)
_When = tuple[str, int, int, int]


def is_pgn(text: str) -> bool:
    """A table may have a game's tags in a cell."""
    tag = _TAG.search(text)
    return tag is not None and header_separator(text[: tag.start()]) is None


def read_pgn(batch: Batch, text: str, rules: DateRules) -> None:
    table = FileTable(TableKind.RESULTS, Columns(_HEADER), [], unit=Unit.GAME)
    times, moveless, part_dated = dict[StoredPlace, _When](), set[StoredPlace](), set[StoredPlace]()
    for number, game in enumerate(tagged_games(text), 1):
        place, white, black = table.place(number), game.tag("White"), game.tag("Black")
        if why := _why_unrated(game):
            batch.skipped.append(f"{place}: {why} ({one_line(white)} – {one_line(black)})")
            continue
        if not (white or black):
            said = batch.skipped if _result(game) == "*" else batch.unread
            said.append(f"{place}: the players' names are missing.")
            continue
        link = _link(game)
        # A study's UTCDate is that of its writing.
        is_online = link or _SITE.fullmatch(game.tag("Site").lower())
        local = is_online and local_day(game.tag("UTCDate"), game.tag("UTCTime"), rules.zone)
        written = str(local or game.tag("Date") or game.tag("UTCDate"))
        # PGN writes an unknown month or day as ??, and the year alone still orders the games.
        day = written.replace("??", "01")
        table.rows.append((number, (white, black, _result(game), day, link)))
        _add_accounts(batch, game, link)
        if link:
            batch.clocks[place] = one_line(game.tag("TimeControl"), 20)
        if when := _when(game):
            times[place] = when
        if not game.plies:
            moveless.add(place)
        if "??" in written:
            part_dated.add(place)
    [calendar] = calendars(batch, [results.date_texts(table, rules.today)], rules)
    results.ResultsReader(batch, table, calendar).read()
    dated = {e.place: times[e.place] for e in batch.entries if e.day and e.place in times}
    batch.entries = results.in_time_order(batch.entries, dated)
    rated = {game.place for game in batch.entries}
    if games := len(rated & part_dated):
        batch.notes.append(f"An unknown day or month is the first, for {counted(games, 'game')}.")
    if 0 < (games := len(rated & moveless)) < len(rated):
        batch.notes.append(f"A result without moves is taken as played: {counted(games, 'game')}.")


def _result(game: GameText) -> str:
    said = dict.fromkeys(read_result(r) or r for r in (game.tag("Result"), game.closing_result))
    return " or ".join(r for r in said if r.strip("*")) or "*"


def _why_unrated(game: GameText) -> str | None:
    if variant := results.why_not_chess(game.tag("Variant") or game.tag("Rules")):
        return variant
    ending = game.tag("Termination")
    if _NEVER_FINISHED.fullmatch(ending):
        return ending.lower()
    # Chess.com says "won - game abandoned" also of a player who walks away from a lost game.
    if game.plies < 2 and _NEVER_FINISHED.search(ending):
        return "abandoned"
    return Unrated.FORFEIT if game.plies < 2 and why_unrated(ending) is Unrated.FORFEIT else None


def _link(game: GameText) -> str:
    written = map(game.tag, ("Link", "GameURL", "Site", "LichessURL"))
    return next(filter(None, map(results.game_link, written)), "")


def _add_accounts(batch: Batch, game: GameText, link: str) -> None:
    """Not for a study or a broadcast, whose players have their real names."""
    source = link or game.tag("Site").lower()
    if not (link or _SITE.fullmatch(source)):
        return
    site = "lichess" if "lichess" in source else "chesscom"
    for side in ("White", "Black"):
        if USERNAME.fullmatch(name := Name.read(game.tag(side)).text):
            batch.accounts[name] = f"{site}:{name.lower()}"


def _when(game: GameText) -> _When | None:
    for day, time in _TIME_TAGS:
        if clock := re.match(r"(\d\d?):(\d\d)(?::(\d\d))?(?! ?[ap]m|[:\d])", game.tag(time), re.I):
            return game.tag(day), int(clock[1]), int(clock[2]), int(clock[3] or 0)
    return None
