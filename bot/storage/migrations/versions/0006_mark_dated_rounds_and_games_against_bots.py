"""Mark dated rounds and games against bots"""

import re
from datetime import UTC, datetime
from typing import Any
from zoneinfo import ZoneInfo

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"

_COACH_EVENT = "Play vs Coach"
_EVENTS = (_COACH_EVENT, "Play vs Bot", "vs. Computer", "Computer Opponent")
_BOTS_LINK = re.compile(r"chess\.com/(?:analysis/)?game/(?:computer|coach)/")
_COMPUTER = re.compile(r"(?:lichess AI|Stockfish) level [0-9]+")


def upgrade() -> None:
    for table, name in (("rounds", "is_dated"), ("played", "is_against_a_bot")):
        op.add_column(table, sa.Column(name, sa.Boolean, nullable=False, server_default=sa.false()))
    connection, schema = op.get_bind(), sa.MetaData()
    schema.reflect(connection, only=lambda name, _: not name.startswith("procrastinate_"))
    for step in (_mark_rounds, _mark_games, _unlink_coach_games, _ask_again):
        step(connection, schema.tables)


def _mark_rounds(connection: sa.Connection, tables: Any) -> None:
    """One that was given no date has the day that it was published, or its file's first day."""
    rounds, tournaments, servers = tables["rounds"], tables["tournaments"], tables["servers"]
    start, zone = tournaments.c.day.label("start"), servers.c.settings["timezone"].label("zone")
    query = sa.select(rounds, start, zone).join(
        tournaments, tournaments.c.id == rounds.c.tournament_id
    )
    for row in connection.execute(query.join(servers, servers.c.id == rounds.c.server_id)).all():
        is_dated = row.number == 1 or row.day != row.start
        if row.published_at:
            published = row.published_at.replace(tzinfo=UTC)
            is_dated = row.day != published.astimezone(ZoneInfo(row.zone or "UTC")).toordinal()
        connection.execute(rounds.update().filter_by(id=row.id), {"is_dated": is_dated})


def _mark_games(connection: sa.Connection, tables: Any) -> None:
    played, reviews = tables["played"], tables["reviews"]
    columns = (played.c.id, played.c.url, played.c.figures["opponent"], reviews.c.game["tags"])
    games = sa.select(*columns).outerjoin(reviews, reviews.c.id == played.c.review_id)
    rows = connection.execute(games)
    for id_ in [id_ for id_, url, opponent, tags in rows if _has_a_bot(url, opponent, tags or {})]:
        connection.execute(played.update().filter_by(id=id_), {"is_against_a_bot": True})


def _has_a_bot(url: str | None, opponent: str | None, tags: dict[str, str]) -> bool:
    is_titled = "BOT" in (tags.get("WhiteTitle"), tags.get("BlackTitle"))
    is_named = _COMPUTER.fullmatch(opponent or "") or _BOTS_LINK.search(url or "")
    return bool(is_titled or is_named or tags.get("Event") in _EVENTS)


def _unlink_coach_games(connection: sa.Connection, tables: Any) -> None:
    """The address that Chess.com's archives give them opens somebody else's game."""
    reviews, played, urls = tables["reviews"], tables["played"], set[str]()
    coached = reviews.c.game["tags"]["Event"].as_string() == _COACH_EVENT
    for review in connection.execute(sa.select(*reviews.c["id", "game"]).where(coached)).all():
        own = reviews.update().filter_by(id=review.id)
        connection.execute(own, {"game": review.game | {"url": None}})
        connection.execute(played.update().filter_by(review_id=review.id), {"url": None})
        urls.add(review.game["url"])
    if not urls:
        return
    mistakes, cards = tables["mistakes"], tables["cards"]
    for id_, url in connection.execute(sa.select(mistakes.c.id, mistakes.c.moment["url"])).all():
        if url and url in urls:
            moment = connection.scalars(sa.select(mistakes.c.moment).filter_by(id=id_)).one()
            own = mistakes.update().filter_by(id=id_)
            connection.execute(own, {"moment": moment | {"url": None}})
    links = sa.select(cards.c.id, cards.c.exercise["moment", "url"])
    for id_, url in connection.execute(links).all():
        if url and url in urls:
            exercise = connection.scalars(sa.select(cards.c.exercise).filter_by(id=id_)).one()
            exercise["moment"]["url"] = None
            connection.execute(cards.update().filter_by(id=id_), {"exercise": exercise})


def _ask_again(connection: sa.Connection, tables: Any) -> None:
    """An account may have been called gone when the site only turned the bot away."""
    feeds, now = tables["feeds"], datetime.now(UTC).replace(tzinfo=None)
    connection.execute(feeds.update().where(feeds.c.due_at.is_(None)), {"due_at": now})
