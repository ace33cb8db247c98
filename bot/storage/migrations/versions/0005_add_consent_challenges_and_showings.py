"""Add consent, challenges and showings"""

import hashlib
import unicodedata
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    _create()
    connection, schema = op.get_bind(), sa.MetaData()
    schema.reflect(connection, only=lambda name, _: not name.startswith("procrastinate_"))
    for step in (_move_challenges, _keep_walks_open, _clean_names, _digest_seen_games):
        step(connection, schema.tables)
    # Podiums are drawn again, without the tags that are private now.
    op.execute(
        "UPDATE tournaments SET revision = revision + 1 WHERE id IN (SELECT tournament_id "
        "FROM entrants JOIN players ON players.id = player_id "
        "WHERE CAST(tags AS TEXT) LIKE '[%')"
    )
    op.drop_index("ix_boards_watched_until", "boards")
    # Not as a batch, which on SQLite would rebuild a table that others refer to.
    for column in ("challenge", "watched_until"):
        op.execute(f"ALTER TABLE boards DROP COLUMN {column}")


def _create() -> None:
    for name in ("needs_organiser", "is_questioned"):
        op.add_column("results", _flag(name))
    op.add_column("seasons", sa.Column("k", sa.Float))
    op.add_column("puzzles", sa.Column("review_id", sa.Text))
    op.create_table(
        "challenges",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("server_id", sa.BigInteger, sa.ForeignKey("servers.id"), nullable=False),
        sa.Column("board_id", sa.Integer, sa.ForeignKey("boards.id"), nullable=False, index=True),
        sa.Column("white", sa.Text, nullable=False),
        sa.Column("black", sa.Text, nullable=False),
        sa.Column("white_id", sa.Integer, nullable=False),
        sa.Column("clock", sa.Text, nullable=False),
        sa.Column("watched_until", sa.DateTime, index=True),
    )
    op.create_table(
        "season_starts",
        sa.Column("season_id", sa.Integer, sa.ForeignKey("seasons.id"), primary_key=True),
        sa.Column("player_id", sa.Integer, sa.ForeignKey("players.id"), primary_key=True),
        sa.Column("pool", sa.Text, primary_key=True),
        sa.Column("start", sa.JSON, nullable=False),
    )
    op.create_table(
        "link_claims",
        sa.Column("server_id", sa.BigInteger, sa.ForeignKey("servers.id"), primary_key=True),
        sa.Column("user_id", sa.BigInteger, primary_key=True, autoincrement=False),
        sa.Column("account", sa.Text, primary_key=True),
        sa.Column("name", sa.Text, nullable=False),
        _flag("is_rejected"),
    )
    op.create_table(
        "showings",
        sa.Column("review_id", sa.Text, primary_key=True),
        sa.Column("place_id", sa.BigInteger, primary_key=True, autoincrement=False),
    )


def _flag(name: str) -> sa.Column[bool]:
    return sa.Column(name, sa.Boolean, server_default=sa.false(), nullable=False)


def _move_challenges(connection: sa.Connection, tables: Any) -> None:
    """A board had only a digest of the two names, which says who had White if they still fit it.

    Where they do not, the board takes no result from that game, as was the case before.
    """
    boards, entrants, players, accounts = (
        tables[name] for name in ("boards", "entrants", "players", "accounts")
    )

    def player_of(entrant_id: int) -> Any:
        player_id = sa.select(entrants.c.player_id).filter_by(id=entrant_id).scalar_subquery()
        return connection.execute(players.select().filter_by(id=player_id)).one()

    def name_of(player: Any) -> str:
        linked = sa.select(accounts.c.name).filter_by(user_id=player.user_id, site="lichess")
        listed = [h[8:] for h in player.handles or () if h.startswith("lichess:")]
        return str(connection.scalar(linked) or next(reversed(listed), ""))

    query = sa.select(boards, tables["tournaments"].c.clock).join(tables["tournaments"])
    for board in connection.execute(query.where(boards.c.challenge.is_not(None))).all():
        game_id, *_, digest = board.challenge.split()
        sides = [(own, name_of(player_of(own))) for own in (board.white_id, board.black_id)]
        for (white_id, white), (_, black) in (sides, sides[::-1]):
            terms = f"{board.id} {white} {black} {board.clock}"
            if hashlib.sha256(terms.encode()).hexdigest()[:24] == digest:
                row = {"id": game_id, "server_id": board.server_id, "board_id": board.id}
                row |= {"white": white, "black": black, "white_id": white_id}
                row |= {"clock": board.clock, "watched_until": board.watched_until}
                connection.execute(tables["challenges"].insert(), row)


def _keep_walks_open(connection: sa.Connection, tables: Any) -> None:
    """Only a game in a member's record can have reached somebody through a coach's pages."""
    reviews, played = tables["reviews"], tables["played"]
    unrecorded = sa.select(reviews.c.id, sa.literal(0)).where(
        reviews.c.id.not_in(sa.select(played.c.review_id))
    )
    connection.execute(
        tables["showings"].insert().from_select(["review_id", "place_id"], unrecorded)
    )


def _clean_names(connection: sa.Connection, tables: Any) -> None:
    coaches = tables["coaches"].c
    for column in (tables["participants"].c.name, coaches.name, coaches.coach_name):
        for name in set(connection.scalars(sa.select(column))):
            clean = "".join(c for c in name if unicodedata.category(c) not in ("Cc", "Cf"))
            if clean != name:
                own = column.table.update().where(column == name)
                connection.execute(own, {column.name: clean.strip() or "Member"})


def _digest_seen_games(connection: sa.Connection, tables: Any) -> None:
    feeds = tables["feeds"]
    for feed in connection.execute(feeds.select().filter_by(site="chesscom")).all():
        if feed.mark:
            seen = {
                hashlib.sha256(key.encode()).hexdigest()[:16]: ended
                for key, ended in feed.mark["seen"].items()
            }
            own = feeds.update().filter_by(id=feed.id)
            connection.execute(own, {"mark": feed.mark | {"seen": seen}})
