"""Brings a database to today's format. Add a file to `versions/` and its id to `REVISIONS`; never edit an old one."""

import threading
from pathlib import Path

from sqlalchemy import Connection, inspect, text

from memory.errors import StorageError
from memory.schema import metadata

REVISIONS = ("0001", "0002")
VERSION_TABLE = "memlens_version"

_one_at_a_time = threading.Lock()  # Alembic keeps the running migration in module globals


def is_current(sql: Connection, name: str) -> bool:
    """Whether the database needs no migration. Refuses one that we must not touch."""
    tables = set(inspect(sql).get_table_names())
    if VERSION_TABLE not in tables:
        # A file is ours alone. A server's database may be shared with a program whose tables have other names.
        foreign = tables if sql.dialect.name == "sqlite" else tables & set(metadata.tables)
        if foreign:
            advice = "import it" if "message_store" in foreign else "choose another"
            raise StorageError(f"The database {name} is not MemLens's (it has a table {min(foreign)!r}): {advice}.")
        return False
    revision = sql.scalar(text(f"SELECT version_num FROM {VERSION_TABLE}"))
    if revision is None and sql.dialect.name == "postgresql":  # row-level security hides every row
        raise StorageError(f"The database {name} shows this role no rows: connect as the role that owns its tables.")
    if revision not in REVISIONS:
        raise StorageError(f"The database {name} is from a newer release of MemLens: upgrade MemLens to open it.")
    return bool(revision == REVISIONS[-1])


def upgrade(sql: Connection, to: str = REVISIONS[-1]) -> None:
    """Run the missing migrations inside the caller's transaction, so that a crash leaves all of them or none."""
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": sql})
    config.set_main_option("script_location", str(Path(__file__).parent).replace("%", "%%"))
    with _one_at_a_time:
        command.upgrade(config, to)
