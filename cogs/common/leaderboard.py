"""The leaderboard and a season's table as replies, for whoever asks and for the pinned copy."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import discord

from bot.club.ledger.ledger import Ledger
from bot.club.players.roster import known_tag
from bot.club.ratings.elo import PROVISIONAL_GAMES
from bot.club.seasons import season_numbered, season_table
from bot.club.settings import MAIN_POOL
from bot.club.standings import Standing, WinsDrawsLosses, leaderboard, placed
from bot.club.values import Member
from bot.scoring.rounding import whole
from bot.text import counted
from cogs.common import routes
from cogs.common.replies import Reply, add_field, button, embed, pager, plain

OPEN_SEASON = -1
_PAGE = 15
_RANKINGS = ("points", "gain", "games", "rating")
_Places = Sequence[tuple[int | None, Standing]]


class View(NamedTuple):
    pool: str
    season_id: int = 0  # 0: the ratings of today
    by: str = "points"  # what a season is ranked by
    tag: str = ""


async def table_reply(
    ledger: Ledger, server_id: int, view: View, page: int, viewer: Member | None
) -> Reply:
    async with ledger.read(server_id) as reader:
        if view.tag:
            await known_tag(reader, view.tag, for_organiser=bool(viewer and viewer.is_organiser))
        is_private = bool(view.tag) and view.tag not in reader.settings.public_tags
        season = await season_numbered(reader, max(0, view.season_id)) if view.season_id else None
        table = await (
            season_table(reader, season, view.pool) if season else leaderboard(reader, view.pool)
        )
    table = [row for row in table if not view.tag or view.tag in row.tags]
    if season:
        places: _Places = placed(table, view.by, season.minimum_games)
        notes = season_notes(view.by, season.minimum_games)
    else:
        places = list(enumerate((row for row in table if row.active), 1))
        hidden = len(table) - len(places)
        notes = [f"{counted(hidden, 'inactive player')} hidden"] if hidden else []
    titles = [season.name if season else "Leaderboard", view.pool, view.tag]
    title = " · ".join(part for part in titles if part not in ("", MAIN_POOL))
    last_page = max(0, len(places) - 1) // _PAGE
    page, line = min(page, last_page), season_line if season else _table_line
    shown = table_embed(title or MAIN_POOL, places, line, page, notes)
    own = [line(*each) for each in places if viewer and each[1].user_id == viewer.id]
    add_field(shown, "Your place", own)
    rankings = [
        button(by.title(), routes.TABLE.id(*view._replace(by=by), 0), enabled=by != view.by)
        for by in (_RANKINGS if season and places else ())
    ]
    turn = pager(lambda to: routes.TABLE.id(*view, to), page, page < last_page)
    text = "Only you see this, as the tag is private. /club tag can make it public." * is_private
    return Reply(shown, [turn, rankings], text=text, private=is_private)


def table_embed(
    title: str,
    places: _Places,
    line: Callable[[int | None, Standing], str],
    page: int,
    notes: Sequence[str],
) -> discord.Embed:
    pages, on_page = -(-len(places) // _PAGE), places[page * _PAGE : (page + 1) * _PAGE]
    footer = [f"Page {page + 1} of {pages}"] if pages > 1 else []
    if any(row.provisional for _, row in on_page):
        footer.append(f"? provisional: under {PROVISIONAL_GAMES} games")
    lines = [line(*each) for each in on_page] or ["No games yet. Record one with /elo."]
    return embed(plain(title), *lines, footer=" · ".join((*footer, *notes)))


def season_notes(by: str, minimum_games: int) -> list[str]:
    notes = [f"Ranked by {by}", "points/games, rating (gain)"]
    return [*notes, f"A place takes {counted(minimum_games, 'game')}"] if minimum_games else notes


def _table_line(place: int | None, row: Standing) -> str:
    return f"`{place:>2}` **{_rating(row)}** {plain(row.name)} · {record_text(row.record)}"


def season_line(place: int | None, row: Standing) -> str:
    wholes, half = divmod(round(2 * row.record.points), 2)
    points = f"{wholes or ''}½" if half else str(wholes)
    gain = f"{whole(row.gain):+}".replace("-", "−")
    score = f"{points}/{row.record.games}"
    return f"`{place or '–':>2}` **{score}** {plain(row.name)} · {_rating(row)} ({gain})"


def _rating(row: Standing) -> str:
    return f"{whole(row.rating)}{'?' * row.provisional}"


def record_text(record: WinsDrawsLosses) -> str:
    return f"+{record.wins} ={record.draws} −{record.losses}"
