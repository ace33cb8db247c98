"""The tables of an export, as CSV or XLSX. Nothing here needs the database."""

import csv
import io
from collections.abc import Collection, Iterator, Sequence
from datetime import date
from typing import Any, NamedTuple

from bot.club.players.particulars import LABELS
from bot.club.settings import LISTS, PORTABLE, ClubSettings
from bot.club.values import Player, as_merged, name_key, score_text
from bot.imports.batch import ClosedSeason
from bot.imports.match.recorded import BYTES_A_PLAYER, unpack_rows
from bot.imports.parcels import Parcel, as_cells
from bot.imports.read.tables import own_workbook
from bot.spreadsheets import Cells, guarded, write_workbook

COLUMNS = ("id", "day", "first_id", "second_id", "score", "pool", "state", "first_is_white", "url")


class ExportedResults(NamedTuple):
    settings: ClubSettings
    people: list[Player]
    parts: list[bytes]  # packed rows of COLUMNS

    @property
    def size(self) -> int:
        return BYTES_A_PLAYER * len(self.people) + sum(map(len, self.parts))


class ExportedPlayer(NamedTuple):
    player: Player
    rating: int | None  # now, in the main pool
    earlier_names: list[str]  # of the guests who were merged into them
    games_included: dict[str, int]  # in their starting rating, by pool


def as_csv(results: ExportedResults) -> bytes:
    rows = _results(results, with_ids=any("national_id" in p.particulars for p in results.people))
    # Excel needs the mark to read UTF-8.
    with io.TextIOWrapper(file := io.BytesIO(), "utf-8-sig", newline="") as text:
        csv.writer(text).writerows([guarded(str(c)) for c in row] for row in rows)
        text.flush()
        return file.getvalue()


def as_workbook(
    results: ExportedResults,
    roster: Sequence[ExportedPlayer],
    seasons: Sequence[ClosedSeason],
    parcels: Sequence[Parcel],
    in_parcels: Collection[int],
) -> bytes:
    """`in_parcels` has the ids of the players whom those name."""
    settings = results.settings.model_dump(mode="json")
    settings |= {key: ", ".join(settings[key]) for key in LISTS}
    tables: dict[str, Cells] = {
        "Results": _results(results, with_numbers=bool(parcels)),
        "Roster": _roster(roster),
        "Settings": [("Setting", "Value"), *((key, settings[key]) for key in PORTABLE)],
        "Pool starts": _pool_starts(roster, results.settings.pools),
        "Spellings": _spellings(roster),
        "Seasons": [
            (*own_workbook.SEASONS, "K"),
            *((name, date.fromordinal(day), *rest, k) for name, day, *rest, _, k in seasons),
        ],
    }
    if starts := [
        (name, f"<@{user_id}>" if user_id else "", season.name, *rest)
        for season in seasons
        for name, user_id, *rest in season.starts
    ]:
        tables["Season starts"] = [own_workbook.SEASON_STARTS, *starts]
    listed = (each.player for each in roster)
    noted = [player for player in listed if player.particulars or player.is_off_page]
    if noted := noted + [p for p in results.people if p.is_visitor and p.is_off_page]:
        tables["Particulars"] = [own_workbook.PARTICULARS, *map(_particulars, noted)]
    if parcels:
        tables["Event players"] = _event_players(results.people, in_parcels)
        tables["Events"] = [
            own_workbook.EVENTS,
            *(
                (n, each.title, cell)
                for n, each in enumerate(parcels, 1)
                for cell in as_cells(each)
            ),
        ]
    return write_workbook(tables)


def _particulars(player: Player) -> Sequence[Any]:
    facts = (str(player.particulars.get(key, "")) for key in LABELS)
    return player.name, _mention(player), *facts, "yes" * player.is_off_page, _visiting(player)


def _event_players(people: Sequence[Player], ids: Collection[int]) -> Iterator[Sequence[Any]]:
    yield own_workbook.EVENT_PLAYERS
    now = as_merged(people)
    for number in sorted(ids):
        player = now[number]
        yield player.name, _mention(player), number, _visiting(player)


def _visiting(player: Player) -> int | str:
    return player.visiting or "unrated" * player.is_visitor


def _roster(roster: Sequence[ExportedPlayer]) -> Iterator[Sequence[Any]]:
    yield own_workbook.ROSTER
    for player, rating, *_ in roster:
        listed = "erased" if player.erased else "yes" if player.on_roster else "no"
        yield (
            *(player.name, _mention(player), player.start_rating, rating, player.prior_games),
            *(", ".join(player.tags), ", ".join(player.handles), listed),
        )


def _pool_starts(roster: Sequence[ExportedPlayer], pools: Sequence[str]) -> Iterator[Sequence[Any]]:
    yield own_workbook.POOL_STARTS
    for player, _, _, included in roster:
        for pool in filter(player.pool_starts.__contains__, pools):
            rating, games, _ = player.pool_starts[pool]
            yield player.name, _mention(player), pool, rating, games, included.get(pool)


def _spellings(roster: Sequence[ExportedPlayer]) -> Iterator[Sequence[Any]]:
    yield own_workbook.SPELLINGS
    for player, _, earlier_names, _ in roster:
        for spelling in dict.fromkeys((*earlier_names, *player.spellings)):
            if name_key(spelling) != name_key(player.name):
                yield player.name, _mention(player), spelling


def _mention(player: Player) -> str:
    """As a bare number, a spreadsheet would round the id."""
    return f"<@{player.user_id}>" if player.user_id else ""


def _results(
    results: ExportedResults, with_ids: bool = False, with_numbers: bool = False
) -> Iterator[Sequence[Any]]:
    """The last columns are there only for a club that needs them."""
    people = {player.id: player for player in results.people}
    with_visitors = any(player.is_visitor for player in results.people)
    yield (
        *("Date", "White", "Black", "Result", "Pool", "State", "Colours known"),
        *("White Discord ID", "Black Discord ID", "Link"),
        *("White visitor rating", "Black visitor rating") * with_visitors,
        *("White national ID", "Black national ID") * with_ids,
        *("Result number",) * with_numbers,
    )
    for number, day, one, other, score, pool, state, has_colours, url in unpack_rows(results.parts):
        both = first, second = people[one], people[other]
        # The result has an en dash, which no spreadsheet takes for a date.
        yield (
            *(date.fromordinal(day), first.name, second.name, score_text(score)),
            *(pool, state, "yes" if has_colours else "no"),
            *(_mention(first), _mention(second), url or ""),
            *(map(_visiting, both) if with_visitors else ()),
            *(player.particulars.get("national_id", "") for player in both if with_ids),
            *(number,) * with_numbers,
        )
