"""Reading and writing many rows at once. Rows are tuples in the order of `columns`."""

import hashlib
import zlib
from collections.abc import Collection, Sequence
from contextlib import suppress
from typing import Any

import orjson
import sqlalchemy as sa
from sqlalchemy.dialects import postgresql, sqlite

Rows = Sequence[Sequence[Any]]
#: A statement that waits long for its rows is taken for that of a stalled process.
ROWS_IN_A_COPY = 50_000
_TEXT = sa.Text()
_RESERVE = sa.text("SELECT json_agg(nextval(:name)) FROM generate_series(1, :count)")


def is_postgres(connection: sa.Connection) -> bool:
    return connection.dialect.name == "postgresql"


def among(
    connection: sa.Connection, column: sa.ColumnElement[Any], values: Collection[int | str]
) -> sa.ColumnElement[bool]:
    """`column IN values` as a single parameter, however many values there are.

    Given lists for two columns of one index, a database looks up every pair of values. So give
    it one, and sift the rows for the other.
    """
    # As text, which is several times as quick to build and to compile.
    if is_postgres(connection):
        kind = column.type.compile(connection.dialect)
        among = "= ANY"
        items = f"(array(SELECT CAST(json_array_elements_text(CAST(:v AS json)) AS {kind})))"
    else:
        among, items = "IN", "(SELECT value FROM json_each(:v))"
    listed = sa.bindparam("v", orjson.dumps(list(values)).decode(), _TEXT, unique=True)
    return column.bool_op(among)(sa.text(items).bindparams(listed))


def among_near(
    connection: sa.Connection, column: sa.ColumnElement[int], ids: Collection[int]
) -> sa.ColumnElement[bool]:
    """`among`, for a batch of ids in a table that is being filled.

    Postgres has no statistics on the new rows, and would read them all for every batch.
    """
    return among(connection, column, ids) & column.between(min(ids), max(ids))


def digest(connection: sa.Connection, *columns: sa.ColumnElement[Any]) -> sa.ColumnElement[str]:
    """An aggregate that differs when any of these values does, in any row. It is no secret."""
    if not is_postgres(connection):
        return sa.cast(sa.func.sum(sa.func.row_hash(*columns)), sa.Text)
    each = sa.func.hashtextextended(sa.cast(sa.func.row(*columns), sa.Text), 0)
    return sa.cast(sa.func.sum(each), sa.Text)


def row_hash(*values: object) -> int:
    """For SQLite, which has none. It is short enough for millions to be added up."""
    return int.from_bytes(hashlib.sha256(repr(values).encode()).digest()[:5], signed=True)


def then(*conditions: sa.ColumnElement[bool]) -> sa.ColumnElement[bool]:
    """Conditions to check on the rows that others have found, and never to search by.

    Postgres takes today's rows for few. It would read them all, and try each against `among`.
    """
    return sa.case((sa.and_(*conditions), sa.true()), else_=sa.false())


def reserve_ids(connection: sa.Connection, table: sa.Table, count: int) -> Sequence[int]:
    """Ids for rows that this transaction will insert, so that other rows can point at them."""
    if not count:
        return []
    if is_postgres(connection):
        asked = {"name": f"{table.name}_id_seq", "count": count}
        ids: list[int] = connection.execute(_RESERVE, asked).scalar_one()
        return ids
    last = connection.scalar(sa.select(sa.func.max(table.c.id))) or 0
    return range(last + 1, last + 1 + count)


def insert(connection: sa.Connection, table: sa.Table, columns: Sequence[str], rows: Rows) -> None:
    if not rows:
        return
    if is_postgres(connection):
        _copy(connection, table, table.name, columns, rows)
    else:
        connection.execute(table.insert(), _named(columns, rows))


def update(connection: sa.Connection, table: sa.Table, columns: Sequence[str], rows: Rows) -> None:
    """Set `columns` of existing rows. They include the primary key, which finds each row."""
    if not rows:
        return
    keys = table.primary_key.columns
    if is_postgres(connection):
        staged = _stage(connection, table, columns, rows)
        found = table.update().where(*(key == staged.c[key.name] for key in keys))
        connection.execute(found.values({c: staged.c[c] for c in columns if c not in keys}))
    else:
        found = table.update().where(*(key == sa.bindparam(f"_{key.name}") for key in keys))
        connection.execute(found, _named([f"_{c}" if c in keys else c for c in columns], rows))


def upsert(connection: sa.Connection, table: sa.Table, columns: Sequence[str], rows: Rows) -> None:
    """Insert rows, or set `columns` of those whose primary key is there already."""
    if not rows:
        return
    statement = insert_statement(connection, table)
    keys = table.primary_key.columns
    statement = statement.on_conflict_do_update(
        index_elements=list(keys), set_={c: statement.excluded[c] for c in columns if c not in keys}
    )
    if is_postgres(connection):
        staged = _stage(connection, table, columns, rows)
        connection.execute(statement.from_select(columns, sa.select(staged)))
    else:
        connection.execute(statement, _named(columns, rows))


def upsert_new(
    connection: sa.Connection, table: sa.Table, columns: Sequence[str], rows: Rows
) -> None:
    """`upsert`, in half of Postgres's time if, as expected, none of the rows is there yet."""
    if rows and is_postgres(connection):
        with suppress(sa.exc.IntegrityError), connection.begin_nested():
            return insert(connection, table, columns, rows)
    return upsert(connection, table, columns, rows)


def insert_statement(
    connection: sa.Connection, table: sa.Table
) -> postgresql.Insert | sqlite.Insert:
    """An INSERT that can take ON CONFLICT."""
    return postgresql.insert(table) if is_postgres(connection) else sqlite.insert(table)


def _named(columns: Sequence[str], rows: Rows) -> list[dict[str, Any]]:
    return [dict(zip(columns, row, strict=True)) for row in rows]


def _stage(
    connection: sa.Connection, table: sa.Table, columns: Sequence[str], rows: Rows
) -> sa.TableClause:
    """Copy rows into a temporary table that this connection keeps for the next time."""
    # Behind a pooler the connection outlives an upgrade, after which the columns may differ.
    shape = zlib.crc32(" ".join(table.c.keys()).encode())
    name = f"staged_{table.name}_{shape}"
    connection.exec_driver_sql(
        f"CREATE TEMP TABLE IF NOT EXISTS {name} AS TABLE {table.name} WITH NO DATA;TRUNCATE {name}"
    )
    _copy(connection, table, name, columns, rows)
    return sa.table(name, *map(sa.column, columns))


def _copy(
    connection: sa.Connection, table: sa.Table, into: str, columns: Sequence[str], rows: Rows
) -> None:
    import psycopg

    names = ", ".join(map(connection.dialect.identifier_preparer.quote, columns))
    statement = f"COPY {into} ({names}) FROM STDIN (FORMAT BINARY)"
    types = [table.c[c].type.compile(connection.dialect).lower() for c in columns]
    cursor: Any = connection.connection.cursor()
    try:
        with cursor:
            for start in range(0, len(rows), ROWS_IN_A_COPY):
                with cursor.copy(statement) as copy:
                    copy.set_types(types)
                    for row in rows[start : start + ROWS_IN_A_COPY]:
                        copy.write_row(row)
    except psycopg.Error as error:
        # COPY goes past SQLAlchemy, whose errors are the ones that callers know.
        raise sa.exc.DBAPIError.instance(statement, None, error, psycopg.Error) from None
