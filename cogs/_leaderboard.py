"""The leaderboard as a card, for whoever asks and for the pinned copy."""

from bot.club.ledger import Ledger
from bot.club.seasons import archived_table
from bot.club.settings import MAIN_POOL
from bot.club.standings import Record, Standing, leaderboard
from bot.ratings.elo import PROVISIONAL_GAMES
from bot.scoring.rounding import whole
from bot.text import counted
from cogs import _routes as routes
from cogs._cards import Card, add_field, embed, pager, plain

_PAGE = 15


async def table_card(
    ledger: Ledger, server_id: int, pool: str, season_id: int, page: int, reader_id: int | None
) -> Card:
    async with ledger.read(server_id) as book:
        if season_id:
            title, table = await archived_table(book, season_id, pool)
        else:
            title, table = "Leaderboard", await leaderboard(book, pool)
    active = [row for row in table if row.active]
    last_page = max(0, len(active) - 1) // _PAGE
    page = min(page, last_page)
    places = list(enumerate(active, 1))
    on_page = places[page * _PAGE : (page + 1) * _PAGE]
    footer = [f"Page {page + 1} of {last_page + 1}"] * bool(last_page)
    if any(row.provisional for _, row in on_page):
        footer.append(f"? provisional: under {PROVISIONAL_GAMES} games")
    if hidden := len(table) - len(active):
        footer.append(f"{counted(hidden, 'inactive player')} hidden")
    shown = embed(
        plain(title if pool == MAIN_POOL else f"{title} · {pool}"),
        *[_table_line(*placed) for placed in on_page] or ["No games yet. Record one with /elo."],
        footer=" · ".join(footer),
    )
    own = [
        _table_line(*placed) for placed in places if reader_id and placed[1].user_id == reader_id
    ]
    add_field(shown, "Your place", own)
    turn = pager(lambda to: routes.LEADERBOARD.id(pool, season_id, to), page, page < last_page)
    return Card(shown, [turn])


def _table_line(place: int, row: Standing) -> str:
    rating = f"{whole(row.rating)}{'?' * row.provisional}"
    return f"`{place:>2}` **{rating}** {plain(row.name)} · {record_text(row.record)}"


def record_text(record: Record) -> str:
    return f"+{record.wins} ={record.draws} −{record.losses}"
