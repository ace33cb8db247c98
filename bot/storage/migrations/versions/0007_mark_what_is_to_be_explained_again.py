"""Mark what is to be explained again"""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    for table in ("played", "cards", "puzzles"):
        flag = sa.Column("awaits_reasons", sa.Boolean, nullable=False, server_default=sa.false())
        op.add_column(table, flag)
        op.execute(sa.table(table, sa.column(flag.name)).update().values({flag.name: sa.true()}))
        op.create_index(f"ix_{table}_{flag.name}", table, [flag.name])
