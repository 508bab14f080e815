"""The statements of every turn: compiled once, and sent to a server many at a time.

A distant server costs a round trip for each thing that is waited for, and on SQLite the work round a statement
costs more than the statement. Rarer work, such as forgetting and importing, uses SQLAlchemy as it comes.
"""

from collections import namedtuple
from collections.abc import Mapping
from functools import partial
from typing import Any

from sqlalchemy import ClauseElement, Connection, Dialect, text

Rows = list[Any]  # a query's, as named tuples; any other statement gives an empty one for each row that it changed


class Statement:
    """Call it with its parameters, and hand the result to `together`. An INSERT or UPDATE also takes its columns so."""

    def __init__(self, clause: ClauseElement) -> None:
        self._clause = clause
        self._compiled: dict[tuple[str, ...], _Compiled] = {}

    def __call__(self, **values: Any) -> "Call":
        return self, values

    def compiled(self, dialect: Dialect, values: Mapping[str, Any]) -> "_Compiled":
        key = dialect.name, *values
        if key not in self._compiled:
            self._compiled[key] = _Compiled(self._clause, dialect, list(values))
        return self._compiled[key]


Call = tuple[Statement, Mapping[str, Any]]

COMMIT = Statement(text("COMMIT"))()  # as the last of a block's statements, it saves the trip that ending would take


class _Compiled:
    """A statement's SQL, and how its values pass to and from the driver."""

    def __init__(self, clause: ClauseElement, dialect: Dialect, names: list[str]) -> None:
        compiled: Any = clause.compile(dialect=dialect, column_keys=names)
        self.sql = str(compiled)
        self._order = compiled.positiontup
        self._constants = {name: bind.value for bind, name in compiled.bind_names.items() if not bind.required}
        writers = (
            (name, bind.type.dialect_impl(dialect).bind_processor(dialect))
            for bind, name in compiled.bind_names.items()
        )
        self._writers = {name: write for name, write in writers if write}
        columns = getattr(clause, "selected_columns", None)
        self._row: Any = columns is not None and partial(tuple.__new__, namedtuple("Row", columns.keys(), rename=True))
        readers = (column.type.dialect_impl(dialect).result_processor(dialect, None) for column in columns or ())
        self._readers = [(place, read) for place, read in enumerate(readers) if read]

    def parameters(self, values: Mapping[str, Any]) -> Any:
        values = {**self._constants, **values}
        for name, write in self._writers.items():
            values[name] = write(values[name])
        return values if self._order is None else [values[name] for name in self._order]

    def rows(self, cursor: Any) -> Rows:
        if not self._row:
            return [()] * cursor.rowcount
        rows = cursor.fetchall()
        if rows and self._readers:
            columns: list[Any] = list(zip(*rows, strict=True))
            for place, read in self._readers:
                columns[place] = map(read, columns[place])
            rows = zip(*columns, strict=True)
        return list(map(self._row, rows))


def together(sql: Connection, *calls: Call) -> list[Rows]:
    """Run statements in order, in one round trip, and give the rows of each."""
    driver: Any = sql.connection.dbapi_connection
    ready = [(statement.compiled(sql.dialect, values), values) for statement, values in calls]
    if sql.dialect.name == "sqlite" or not ready:
        return [each.rows(driver.execute(each.sql, each.parameters(values))) for each, values in ready]

    from psycopg import ClientCursor  # it quotes the values itself, as several statements can only be sent as text

    try:
        with ClientCursor(driver) as cursor:
            cursor.execute(";\n".join(cursor.mogrify(each.sql, each.parameters(values)) for each, values in ready))
            return [each.rows(cursor) for (each, _), _ in zip(ready, cursor.results(), strict=True)]
    finally:
        if driver.closed:
            sql.invalidate()
