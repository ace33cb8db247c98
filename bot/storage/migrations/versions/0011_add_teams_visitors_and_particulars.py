"""Add teams, visitors and particulars"""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0011"
down_revision = "0010"


def upgrade() -> None:
    op.add_column("players", _flag("is_visitor"))
    op.add_column("players", sa.Column("particulars", sa.JSON))
    op.add_column("players", _flag("is_off_page"))
    op.add_column("tournaments", sa.Column("report", sa.JSON))
    op.add_column("entrants", sa.Column("as_reported", sa.JSON))

    _create(
        "teams",
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("is_listed", sa.Boolean, nullable=False),
        _flag("is_retired"),
        sa.Column("captain_id", sa.Integer),
        sa.Column("boards", sa.Integer, nullable=False),
        sa.Column("tolerance", sa.Integer),
        sa.Column("order_by", sa.Text, nullable=False),
        sa.Column("pool", sa.Text, nullable=False),
        sa.Column("channel_id", sa.BigInteger),
    )
    op.create_index("teams_by_server", "teams", ["server_id"])
    _create(
        "squads",
        sa.Column("team_id", sa.Integer, sa.ForeignKey("teams.id"), nullable=False, index=True),
        sa.Column("player_id", sa.Integer, nullable=False, index=True),
        sa.Column("is_listed", sa.Boolean, nullable=False),
    )
    _create(
        "team_events",
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("is_listed", sa.Boolean, nullable=False),
        sa.Column("system", sa.Text, nullable=False),
        sa.Column("team_ids", sa.JSON, nullable=False),
        sa.Column("pool", sa.Text, nullable=False),
        sa.Column("day", sa.Integer, nullable=False),
        sa.Column("tiebreaks", sa.JSON, nullable=False),
        sa.Column("channel_id", sa.BigInteger),
    )
    _create(
        "matches",
        sa.Column("is_listed", sa.Boolean, nullable=False),
        sa.Column("home_id", sa.Integer, sa.ForeignKey("teams.id")),
        sa.Column("away_id", sa.Integer, sa.ForeignKey("teams.id")),
        sa.Column("opponent", sa.Text),
        sa.Column("day", sa.Integer),
        sa.Column("details", sa.Text),
        sa.Column("boards", sa.Integer, nullable=False),
        sa.Column("home_has_white", sa.Boolean),
        sa.Column("event_id", sa.Integer, sa.ForeignKey("team_events.id")),
        sa.Column("round", sa.Integer),
        sa.Column("pool", sa.Text),
    )
    op.create_index("matches_by_server", "matches", ["server_id"])
    _create(
        "match_boards",
        sa.Column("match_id", sa.Integer, sa.ForeignKey("matches.id"), nullable=False, index=True),
        sa.Column("number", sa.Integer, nullable=False),
        sa.Column("home_id", sa.Integer, index=True),
        sa.Column("away_id", sa.Integer, index=True),
        sa.Column("result_id", sa.Integer, index=True),
        sa.Column("marks", sa.Text),
    )
    op.create_table(
        "availability",
        sa.Column("match_id", sa.Integer, sa.ForeignKey("matches.id"), primary_key=True),
        sa.Column("player_id", sa.Integer, primary_key=True, autoincrement=False, index=True),
        _server(),
        sa.Column("answer", sa.Text, nullable=False),
    )


def _create(name: str, *columns: sa.Column[Any]) -> None:
    number = sa.Column("id", sa.Integer, primary_key=True)
    op.create_table(name, number, _server(), *columns, sqlite_autoincrement=True)


def _server() -> sa.Column[int]:
    return sa.Column("server_id", sa.BigInteger, sa.ForeignKey("servers.id"), nullable=False)


def _flag(name: str) -> sa.Column[bool]:
    return sa.Column(name, sa.Boolean, nullable=False, server_default=sa.false())
