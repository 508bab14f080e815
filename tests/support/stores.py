"""Plain parts for testing the store, so that its tests do not hang on how well English is understood."""

import re

import numpy as np
from sqlalchemy import select

from memory import Claim, Store
from memory.database import Database
from memory.schema import metadata

SINGLE = ("name", "home", "address")


def extractor(text, background):
    """Reads "my home is Leeds" and "my sister's home is York". Only a name, a home or an address is single."""
    return [
        Claim(found[0], found[1] or "user", found[2], found[3], single=found[2] in SINGLE)
        for found in re.finditer(r"[Mm]y (?:(\w+)'s )?(\w+) is ([^.;]+)", text)
    ]


def summarizer(summary, messages, tokens):
    """Keeps the user's words, dropping the oldest when there are too many."""
    return " | ".join(filter(None, [summary, *(m.text for m in messages if m.role == "user")]))[-4 * tokens :]


def embedder(batch):
    return np.full((len(batch), 4), 0.5, dtype=np.float32)


def open_store(location, **options):
    return Store(location, **{"embedder": None, "extractor": extractor, "summarizer": summarizer, **options})


def dump(location):
    """Every row of every table."""
    database = Database(location)
    with database.read() as sql:
        rows = {
            name: sorted(map(tuple, sql.execute(select(table))), key=repr) for name, table in metadata.tables.items()
        }
    database.close()
    return rows


def texts(items):
    return [item.text for item in items]
