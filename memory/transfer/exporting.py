"""Writing a user's rows as an export file, one row a line."""

import json
from datetime import datetime
from typing import Any

from sqlalchemy import Connection

from memory import schema
from memory.rows import rows_of
from memory.transfer.format import FORMAT, VERSION
from memory.transfer.numbering import Numbering

NUMBERED = ("conversations", "messages", "summaries", "facts")
TABLES = (*NUMBERED, "checkpoints", "receipts", "unread", "forgotten")  # vectors can be made again
DERIVED = ("user_id", "length", "size")


def export(sql: Connection, user: int, name: str) -> str:
    """Ids count from 1, so the same memory gives the same file from any database."""
    tables = {table: rows_of(sql, schema.metadata.tables[table], user) for table in TABLES}
    tables["forgotten"] = sorted(set(tables["forgotten"]))
    numbering = Numbering()
    for table in NUMBERED:
        numbering.ids[table] = {row.id: id for id, row in enumerate(tables[table], 1)}
    ranks = {recency: rank for rank, recency in enumerate(sorted(row.recency for row in tables["conversations"]), 1)}
    write = json.JSONEncoder(ensure_ascii=False, default=datetime.isoformat).encode

    def line(table: str, id: int, row: Any) -> str:
        columns = numbering.follow({name: value for name, value in row._asdict().items() if name not in DERIVED})
        if table == "conversations":
            columns["recency"] = ranks[row.recency]
        return "\n  " + write({"id": id, **columns} if table in NUMBERED else columns)

    sections = [write({"format": FORMAT, "version": VERSION, "user": name}).removesuffix("}")]
    for table, rows in tables.items():
        sections.append(f' "{table}": [' + ",".join(line(table, id, row) for id, row in enumerate(rows, 1)) + "]")
    return ",\n".join(sections) + "}"
