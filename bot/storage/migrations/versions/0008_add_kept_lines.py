"""Add kept lines"""

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    op.create_table(
        "kept_lines",
        sa.Column("user_id", sa.BigInteger, primary_key=True, autoincrement=False),
        sa.Column("review_id", sa.Text, primary_key=True, index=True),
        sa.Column("line", sa.Text, primary_key=True),
        sa.Column("created_at", sa.DateTime, nullable=False),
    )
