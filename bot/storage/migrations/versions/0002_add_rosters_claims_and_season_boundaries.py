"""Add rosters, claims and season boundaries"""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.create_table(
        "claims",
        sa.Column("server_id", sa.BigInteger, sa.ForeignKey("servers.id"), primary_key=True),
        sa.Column("user_id", sa.BigInteger, primary_key=True, autoincrement=False),
        sa.Column("player_id", sa.Integer),
        sa.Column("name", sa.Text, nullable=False),
    )
    # Not as a batch, which on SQLite would rebuild tables that others refer to.
    for table, column in (
        ("players", sa.Column("on_roster", sa.Boolean, server_default=sa.false(), nullable=False)),
        ("players", sa.Column("erased", sa.Boolean, server_default=sa.false(), nullable=False)),
        ("players", sa.Column("prior_games", sa.Integer)),
        ("players", sa.Column("pool_starts", sa.JSON)),
        ("players", sa.Column("spellings", sa.JSON)),
        ("players", sa.Column("tags", sa.JSON)),
        ("players", sa.Column("handles", sa.JSON)),
        ("results", sa.Column("second_score", sa.Double)),
        ("seasons", sa.Column("last_day", sa.Integer)),
        ("seasons", sa.Column("is_closed", sa.Boolean, server_default=sa.true(), nullable=False)),
        ("seasons", sa.Column("minimum_games", sa.Integer, server_default="0", nullable=False)),
    ):
        op.add_column(table, column)
