"""The second format: exact user ids, keys, tool calls, receipts, and marks of what was forgotten."""

import sqlalchemy as sa
from alembic import op

from memory.migrations.versions.r0001_first_tables import ID, optional, owned_by, required

revision = "0002"
down_revision = "0001"

TABLES = """
    workspaces users conversations messages unread summaries receipts facts checkpoints forgotten vectors counters
    memlens_version
"""


def add(table: str, name: str, kind: type, default: str | sa.ColumnElement[bool] | None = None) -> None:
    op.add_column(table, sa.Column(name, kind, nullable=default is None, server_default=default))


def of_a_message() -> sa.Column[int]:
    return sa.Column("message_id", ID, sa.ForeignKey("messages.id", ondelete="CASCADE"), primary_key=True)


def upgrade() -> None:
    # The unique column held the folded name and now holds the exact one, so the two trade places.
    op.execute("UPDATE users SET key = name, name = key")
    op.execute("ALTER TABLE users RENAME COLUMN name TO folded")
    op.execute("ALTER TABLE users RENAME COLUMN key TO name")
    add("users", "touched_at", sa.DateTime)

    add("conversations", "old_tools", sa.Boolean, sa.true())
    add("conversations", "key", sa.Text)
    add("conversations", "source", sa.Text, "")
    add("conversations", "erased", sa.Boolean, sa.false())
    op.create_index("conversations_by_key", "conversations", ["user_id", "app", "key"], unique=True)
    add("checkpoints", "old_tools", sa.Boolean, sa.true())
    add("messages", "utc_offset", sa.Integer, "0")
    add("messages", "extra", sa.Text)
    add("summaries", "sent", sa.Boolean, sa.false())
    op.drop_index("summaries_by_conversation")
    op.create_index("summaries_by_conversation", "summaries", ["conversation_id", "sent", "id"])
    change_facts()

    op.create_table("unread", of_a_message(), *owned_by("user"), sa.Index("unread_by_user", "user_id"))
    op.create_table(
        "receipts",
        of_a_message(),
        *owned_by("user"),
        *required(budget=sa.Integer, tokens=sa.Integer),
        *optional(summary_id=ID),
        *required(lines=sa.Text),
        sa.Index("receipts_by_user", "user_id"),
    )
    op.create_table(
        "forgotten", *owned_by("user"), *required(kind=sa.Text, mark=sa.Text), sa.Index("forgotten_by_user", "user_id")
    )

    # With no policy, only the tables' owner sees a row. Supabase would else serve them to anyone with its public key.
    if op.get_bind().dialect.name == "postgresql":
        for table in TABLES.split():
            op.execute(f"ALTER TABLE {table} ENABLE ROW LEVEL SECURITY")


def change_facts() -> None:
    """SQLite 3.34 drops a column by copying the table, which loses the highest id ever given out. We put it back."""
    on_sqlite = op.get_bind().dialect.name == "sqlite"
    if on_sqlite:
        op.execute("UPDATE sqlite_sequence SET name = 'old facts' WHERE name = 'facts'")
    op.drop_index("facts_by_meaning")
    with op.batch_alter_table("facts", table_kwargs={"sqlite_autoincrement": True}) as facts:
        facts.drop_column("gist")
    if on_sqlite:
        op.execute("DELETE FROM sqlite_sequence WHERE name = 'facts'")
        op.execute("UPDATE sqlite_sequence SET name = 'facts' WHERE name = 'old facts'")
    add("facts", "utc_offset", sa.Integer, "0")
    op.create_index("facts_by_successor", "facts", ["user_id", "replaced_by"])
