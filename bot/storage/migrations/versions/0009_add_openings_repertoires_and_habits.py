"""Add openings, repertoires and habits"""

import sqlalchemy as sa
from alembic import op

revision = "0009"
down_revision = "0008"


def upgrade() -> None:
    op.add_column("cards", sa.Column("origin", sa.Text, nullable=False, server_default="game"))
    op.add_column("played", sa.Column("opening", sa.JSON))
    for name in ("awaits_moves", "awaits_repertoire"):
        flag = sa.Column(name, sa.Boolean, nullable=False, server_default=sa.false())
        op.add_column("played", flag)
        op.create_index(f"ix_played_{name}", "played", [name])
    played = sa.table("played", sa.column("awaits_moves"))
    op.execute(played.update().values(awaits_moves=sa.true()))

    op.create_table("habits", _member(), sa.Column("habit", sa.JSON, nullable=False))
    op.create_table(
        "history_feeds",
        _member(),
        sa.Column("site", sa.Text, primary_key=True),
        sa.Column("name", sa.Text, primary_key=True),
        sa.Column("wanted_at", sa.DateTime, nullable=False),
        sa.Column("due_at", sa.DateTime, index=True),
        sa.Column("mark", sa.JSON),
        sa.Column("problem", sa.Text),
    )
    op.create_table(
        "history",
        _member(),
        sa.Column("digest", sa.Text, primary_key=True),
        sa.Column("account", sa.Text, nullable=False),
        sa.Column("url", sa.Text),
        sa.Column("fingerprint", sa.Text, nullable=False),
        sa.Column("ended_at", sa.DateTime, nullable=False),
        sa.Column("opponent", sa.Text, nullable=False),
        sa.Column("rating", sa.Integer),
        sa.Column("score", sa.Double),
        sa.Column("opening", sa.JSON, nullable=False),
    )
    op.create_table(
        "on_purpose",
        _member(),
        sa.Column("position", sa.Text, primary_key=True),
        sa.Column("move", sa.Text, primary_key=True),
    )
    op.create_table(
        "repertoire_parts",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("user_id", sa.BigInteger, nullable=False, index=True),
        sa.Column("is_white", sa.Boolean, nullable=False),
        sa.Column("title", sa.Text, nullable=False),
        sa.Column("source", sa.Text),
        sa.Column("plies", sa.Integer, nullable=False),
        sa.Column("content", sa.LargeBinary, nullable=False),
        sa.Column("chosen", sa.Text, nullable=False),
        sa.Column("server_id", sa.BigInteger, index=True),
        sa.Column("coach_id", sa.BigInteger, index=True),
        sqlite_autoincrement=True,
    )
    server = sa.Column("server_id", sa.BigInteger, sa.ForeignKey("servers.id"), primary_key=True)
    op.create_table("shared_openings", server, _member())


def _member() -> sa.Column[int]:
    return sa.Column("user_id", sa.BigInteger, primary_key=True, autoincrement=False)
