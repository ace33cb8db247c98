"""Add following, training and puzzles"""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.create_table(
        "backlog",
        sa.Column("user_id", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("url", sa.Text(), nullable=False),
        sa.Column("account", sa.Text(), nullable=False),
        sa.Column("speed", sa.Text(), nullable=False),
        sa.Column("ended_at", sa.DateTime(), nullable=False),
        sa.Column("failures", sa.Integer(), nullable=False),
        sa.Column("due_at", sa.DateTime(), nullable=False),
        sa.Column("content", sa.LargeBinary(), nullable=False),
        sa.PrimaryKeyConstraint("user_id", "url"),
    )
    op.create_table(
        "cards",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("user_id", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("position", sa.Text(), nullable=False),
        sa.Column("played_id", sa.Integer()),
        sa.Column("account", sa.Text()),
        sa.Column("kind", sa.Text()),
        sa.Column("is_missed", sa.Boolean(), nullable=False),
        sa.Column("dated", sa.DateTime(), nullable=False),
        sa.Column("tried_at", sa.DateTime()),
        sa.Column("due_at", sa.DateTime()),
        sa.Column("stability", sa.Double(), nullable=False),
        sa.Column("is_solved", sa.Boolean(), nullable=False),
        sa.Column("memory", sa.JSON()),
        sa.Column("attempt", sa.JSON()),
        sa.Column("exercise", sa.JSON(), nullable=False),
        sa.PrimaryKeyConstraint("id"),
        sa.UniqueConstraint("user_id", "position", name="one_card_per_position"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "feeds",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("user_id", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("site", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("mark", sa.JSON()),
        sa.Column("speeds_read", sa.JSON()),
        sa.Column("due_at", sa.DateTime()),
        sa.Column("asked_at", sa.DateTime()),
        sa.Column("idle", sa.Integer(), nullable=False),
        sa.Column("problem", sa.Text()),
        sa.PrimaryKeyConstraint("id"),
        sa.UniqueConstraint("user_id", "site", name="one_feed_per_site"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_feeds_due_at", "feeds", ["due_at"])

    op.create_table(
        "followers",
        sa.Column("user_id", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("since", sa.DateTime(), nullable=False),
        sa.Column("speeds", sa.JSON(), nullable=False),
        sa.Column("served_at", sa.DateTime(), nullable=False),
        sa.Column("dm_at", sa.DateTime()),
        sa.Column("told_at", sa.DateTime()),
        sa.Column("dm_refused", sa.Boolean(), server_default=sa.false(), nullable=False),
        sa.PrimaryKeyConstraint("user_id"),
    )
    op.create_table(
        "played",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("user_id", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("review_id", sa.Text(), nullable=False),
        sa.Column("fingerprint", sa.Text(), nullable=False),
        sa.Column("depth", sa.Integer(), nullable=False),
        sa.Column("account", sa.Text()),
        sa.Column("is_claimed", sa.Boolean(), nullable=False),
        sa.Column("is_followed", sa.Boolean(), nullable=False),
        sa.Column("added_at", sa.DateTime(), nullable=False),
        sa.Column("ended_at", sa.DateTime(), nullable=False),
        sa.Column("url", sa.Text()),
        sa.Column("figures", sa.JSON(), nullable=False),
        sa.Column("best_move", sa.JSON()),
        sa.PrimaryKeyConstraint("id"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_played_review_id", "played", ["review_id"])
    op.create_index("played_by_member", "played", ["user_id", "ended_at"])
    op.create_index("played_by_moves", "played", ["user_id", "fingerprint"])

    op.create_table(
        "unread",
        sa.Column("user_id", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("review_id", sa.Text(), nullable=False),
        sa.Column("stamp", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("user_id", "review_id"),
    )
    op.create_table(
        "assignments",
        sa.Column("server_id", sa.BigInteger(), nullable=False),
        sa.Column("coach_id", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("card_id", sa.Integer(), nullable=False),
        sa.Column("user_id", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("title", sa.Text(), nullable=False),
        sa.Column("at", sa.DateTime(), nullable=False),
        sa.Column("outcome", sa.Text()),
        sa.ForeignKeyConstraint(["card_id"], ["cards.id"]),
        sa.ForeignKeyConstraint(["server_id"], ["servers.id"]),
        sa.PrimaryKeyConstraint("server_id", "coach_id", "card_id"),
    )
    op.create_index("ix_assignments_card_id", "assignments", ["card_id"])
    op.create_index("ix_assignments_user_id", "assignments", ["user_id"])

    op.create_table(
        "coaches",
        sa.Column("server_id", sa.BigInteger(), nullable=False),
        sa.Column("user_id", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("coach_id", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("coach_name", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["server_id"], ["servers.id"]),
        sa.PrimaryKeyConstraint("server_id", "user_id", "coach_id"),
    )
    op.create_index("ix_coaches_coach_id", "coaches", ["coach_id"])

    op.create_table(
        "mistakes",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("played_id", sa.Integer(), nullable=False),
        sa.Column("kind", sa.Text()),
        sa.Column("is_missed", sa.Boolean(), nullable=False),
        sa.Column("points", sa.Double(), nullable=False),
        sa.Column("awaits_search", sa.Boolean(), nullable=False),
        sa.Column("moment", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(["played_id"], ["played.id"]),
        sa.PrimaryKeyConstraint("id"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_mistakes_awaits_search", "mistakes", ["awaits_search"])
    op.create_index("ix_mistakes_played_id", "mistakes", ["played_id"])

    op.create_table(
        "participants",
        sa.Column("server_id", sa.BigInteger(), nullable=False),
        sa.Column("user_id", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["server_id"], ["servers.id"]),
        sa.PrimaryKeyConstraint("server_id", "user_id"),
    )
    op.create_table(
        "puzzles",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("server_id", sa.BigInteger(), nullable=False),
        sa.Column("user_id", sa.BigInteger()),
        sa.Column("position", sa.Text(), nullable=False),
        sa.Column("day", sa.Integer()),
        sa.Column("account", sa.Text()),
        sa.Column("channel_id", sa.BigInteger(), nullable=False),
        sa.Column("message_id", sa.BigInteger()),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.Column("exercise", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(["server_id"], ["servers.id"]),
        sa.PrimaryKeyConstraint("id"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_puzzles_user_id", "puzzles", ["user_id"])
    op.create_index("puzzles_by_server", "puzzles", ["server_id", "id"])

    op.create_table(
        "solvers",
        sa.Column("puzzle_id", sa.Integer(), nullable=False),
        sa.Column("user_id", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("outcome", sa.Text()),
        sa.Column("at", sa.DateTime(), nullable=False),
        sa.Column("attempt", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(["puzzle_id"], ["puzzles.id"]),
        sa.PrimaryKeyConstraint("puzzle_id", "user_id"),
    )
    op.create_index("ix_solvers_user_id", "solvers", ["user_id"])

    op.add_column("accounts", sa.Column("code", sa.Text()))
    op.add_column(
        "accounts", sa.Column("is_proven", sa.Boolean(), server_default=sa.false(), nullable=False)
    )

    # The games that were each member's so far: by their own word, or by a linked name.
    op.execute(
        "INSERT INTO unread (user_id, review_id, stamp) "
        "SELECT user_id, review_id, '' FROM readers WHERE played_white IS NOT NULL "
        "UNION SELECT user_id, id, '' FROM accounts JOIN reviews "
        "ON white_account = site || ':' || name "
        "UNION SELECT user_id, id, '' FROM accounts JOIN reviews "
        "ON black_account = site || ':' || name"
    )
