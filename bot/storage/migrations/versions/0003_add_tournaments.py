"""Add tournaments"""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.create_table(
        "tournaments",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("server_id", sa.BigInteger(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("state", sa.Text(), nullable=False),
        sa.Column("system", sa.Text(), nullable=False),
        sa.Column("rounds", sa.Integer(), nullable=False),
        sa.Column("pool", sa.Text(), nullable=False),
        sa.Column("day", sa.Integer(), nullable=False),
        sa.Column("bye_points", sa.Double(), nullable=False),
        sa.Column("half_byes", sa.Integer(), nullable=False),
        sa.Column("tiebreaks", sa.JSON(), nullable=False),
        sa.Column("top_has_white", sa.Boolean(), nullable=False),
        sa.Column("round_days", sa.Integer(), nullable=False),
        sa.Column("check_in", sa.Integer(), nullable=False),
        sa.Column("apart", sa.JSON(), nullable=False),
        sa.Column("clock", sa.Text()),
        sa.Column("url", sa.Text()),
        sa.Column("channel_id", sa.BigInteger()),
        sa.Column("revision", sa.Integer(), server_default="0", nullable=False),
        sa.Column("shown_revision", sa.Integer(), server_default="0", nullable=False),
        sa.ForeignKeyConstraint(["server_id"], ["servers.id"]),
        sa.PrimaryKeyConstraint("id"),
        sqlite_autoincrement=True,
    )
    op.create_index("tournaments_by_server", "tournaments", ["server_id"])

    op.create_table(
        "entrants",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("server_id", sa.BigInteger(), nullable=False),
        sa.Column("tournament_id", sa.Integer(), nullable=False),
        sa.Column("player_id", sa.Integer()),
        sa.Column("name", sa.Text()),
        sa.Column("state", sa.Text(), nullable=False),
        sa.Column("rating", sa.Integer()),
        sa.Column("seed", sa.Integer()),
        sa.Column("byes", sa.JSON()),
        sa.Column("checked_in", sa.Integer()),
        sa.Column("final", sa.JSON()),
        sa.ForeignKeyConstraint(["server_id"], ["servers.id"]),
        sa.ForeignKeyConstraint(["tournament_id"], ["tournaments.id"]),
        sa.PrimaryKeyConstraint("id"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_entrants_player_id", "entrants", ["player_id"])
    op.create_index("ix_entrants_tournament_id", "entrants", ["tournament_id"])

    op.create_table(
        "rounds",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("server_id", sa.BigInteger(), nullable=False),
        sa.Column("tournament_id", sa.Integer(), nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("is_published", sa.Boolean(), nullable=False),
        sa.Column("day", sa.Integer(), nullable=False),
        sa.Column("last_result_id", sa.Integer(), nullable=False),
        sa.Column("published_at", sa.DateTime()),
        sa.Column("is_overdue", sa.Boolean(), server_default=sa.false(), nullable=False),
        sa.ForeignKeyConstraint(["server_id"], ["servers.id"]),
        sa.ForeignKeyConstraint(["tournament_id"], ["tournaments.id"]),
        sa.PrimaryKeyConstraint("id"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_rounds_tournament_id", "rounds", ["tournament_id"])

    op.create_table(
        "boards",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("server_id", sa.BigInteger(), nullable=False),
        sa.Column("tournament_id", sa.Integer(), nullable=False),
        sa.Column("round_id", sa.Integer(), nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("is_listed", sa.Boolean(), nullable=False),
        sa.Column("white_id", sa.Integer(), nullable=False),
        sa.Column("black_id", sa.Integer()),
        sa.Column("marks", sa.Text()),
        sa.Column("challenge", sa.Text()),
        sa.Column("watched_until", sa.DateTime()),
        sa.ForeignKeyConstraint(["black_id"], ["entrants.id"]),
        sa.ForeignKeyConstraint(["round_id"], ["rounds.id"]),
        sa.ForeignKeyConstraint(["server_id"], ["servers.id"]),
        sa.ForeignKeyConstraint(["tournament_id"], ["tournaments.id"]),
        sa.ForeignKeyConstraint(["white_id"], ["entrants.id"]),
        sa.PrimaryKeyConstraint("id"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_boards_black_id", "boards", ["black_id"])
    op.create_index("ix_boards_round_id", "boards", ["round_id"])
    op.create_index("ix_boards_tournament_id", "boards", ["tournament_id"])
    op.create_index("ix_boards_watched_until", "boards", ["watched_until"])
    op.create_index("ix_boards_white_id", "boards", ["white_id"])

    op.add_column("results", sa.Column("board_id", sa.Integer()))
    op.create_index("ix_results_board_id", "results", ["board_id"])
