"""Add club formats, ladders, appointments and friendlies"""

import sqlalchemy as sa
from alembic import op

revision = "0010"
down_revision = "0009"


def upgrade() -> None:
    for column in (
        _one("games"),
        _one("win_points"),
        _flag("is_accelerated"),
        sa.Column("last_accelerated", sa.Integer),
        _flag("has_threads"),
        sa.Column("format_rules", sa.JSON),
        sa.Column("prizes", sa.JSON),
        sa.Column("series", sa.Text),
        sa.Column("group_id", sa.Integer),
        sa.Column("section", sa.Text),
        sa.Column("lowest_rating", sa.Integer),
    ):
        op.add_column("tournaments", column)
    op.add_column("boards", _one("game"))
    op.add_column("boards", _flag("is_plate"))
    for name in ("stage", "pool", "clock"):
        op.add_column("boards", sa.Column(name, sa.Text))

    op.create_table(
        "ladder_steps",
        sa.Column("id", sa.Integer, primary_key=True),
        _server(),
        sa.Column(
            "tournament_id", sa.Integer, sa.ForeignKey("tournaments.id"), nullable=False, index=True
        ),
        sa.Column("kind", sa.Text, nullable=False),
        sa.Column("is_listed", sa.Boolean, nullable=False),
        sa.Column("entrant_id", sa.Integer, sa.ForeignKey("entrants.id")),
        sa.Column("board_id", sa.Integer, sa.ForeignKey("boards.id")),
        sa.Column("figure", sa.Integer),
        sa.Column("at", sa.DateTime, nullable=False),
        sa.Column("day", sa.Integer, nullable=False),
        sa.Column("last_result_id", sa.Integer, nullable=False),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "appointments",
        sa.Column("board_id", sa.Integer, sa.ForeignKey("boards.id"), primary_key=True),
        _server(),
        sa.Column("offered_by", sa.Integer),
        sa.Column("offered_at", sa.DateTime),
        sa.Column("offers", sa.JSON),
        sa.Column("agreed", sa.DateTime),
        _flag("is_closed"),
        sa.Index("open_appointments", "is_closed", "server_id"),
    )
    op.create_table(
        "time_zones",
        sa.Column("user_id", sa.BigInteger, primary_key=True, autoincrement=False),
        sa.Column("zone", sa.Text, nullable=False),
    )
    op.create_table(
        "friendlies",
        sa.Column("id", sa.Integer, primary_key=True),
        _server(),
        sa.Column("channel_id", sa.BigInteger, nullable=False),
        sa.Column("state", sa.Text, nullable=False),
        sa.Column("challenger_id", sa.BigInteger, nullable=False, index=True),
        sa.Column("opponent_id", sa.BigInteger, index=True),
        sa.Column("challenger", sa.Text, nullable=False),
        sa.Column("opponent", sa.Text),
        sa.Column("clock", sa.Text, nullable=False),
        sa.Column("pool", sa.Text, nullable=False),
        sa.Column("challenger_is_white", sa.Boolean, nullable=False),
        sa.Column("due_at", sa.DateTime, nullable=False),
        sa.Column("game_id", sa.Text),
        sa.Column("white", sa.Text),
        sa.Column("black", sa.Text),
        sa.Column("last_result_id", sa.Integer),
        sa.Column("result_id", sa.Integer, index=True),
        _flag("is_closed"),
        sa.Index("open_friendlies", "is_closed", "server_id"),
        sqlite_autoincrement=True,
    )


def _server() -> sa.Column[int]:
    return sa.Column("server_id", sa.BigInteger, sa.ForeignKey("servers.id"), nullable=False)


def _one(name: str) -> sa.Column[int]:
    return sa.Column(name, sa.Integer, nullable=False, server_default="1")


def _flag(name: str) -> sa.Column[bool]:
    return sa.Column(name, sa.Boolean, nullable=False, server_default=sa.false())
